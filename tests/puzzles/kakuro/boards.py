"""Random kakuro boards, made without the solver."""

from dancing.puzzles.kakuro import Clue


def filled_board(rng, height, width, black):
    """Rows of digits that differ within each run, and 0 for black. The cell (1, 1) is white."""
    grid = [[0] * width for _ in range(height)]
    for r in range(1, height):
        for c in range(1, width):
            free = set(range(1, 10))
            for line in (grid[r][:c], [row[c] for row in grid[:r]]):
                free -= set(line[::-1][: line[::-1].index(0)])
            if free and (rng.random() > black or r == c == 1):
                grid[r][c] = rng.choice(sorted(free))
    return grid


def lines_of(rows):
    """The black cell before each run, which of its clues applies, and the run's cells."""
    white = {
        (r, c)
        for r, row in enumerate(rows)
        for c, held in enumerate(row)
        if not isinstance(held, Clue)
    }
    for r, c in sorted(white):
        for axis, (dr, dc) in enumerate([(1, 0), (0, 1)]):
            if (r - dr, c - dc) not in white:
                cells = [(r, c)]
                while (beyond := (cells[-1][0] + dr, cells[-1][1] + dc)) in white:
                    cells.append(beyond)
                yield (r - dr, c - dc), axis, cells


def with_clues(grid):
    """The puzzle of which `grid` is a solution."""
    rows = [[0 if digit else Clue() for digit in row] for row in grid]
    for (r, c), axis, cells in list(lines_of(rows)):
        total = sum(grid[row][column] for row, column in cells)
        rows[r][c] = rows[r][c]._replace(**{Clue._fields[axis]: total})
    return rows
