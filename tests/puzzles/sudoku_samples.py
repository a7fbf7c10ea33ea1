"""Sudoku of our own making, and a checker and a solver that share nothing with the product."""

from dancing.puzzles.sudoku.geometry import BOXES


def houses(n, box=None):
    height, width = box or BOXES[n]
    for key in (lambda r, c: r, lambda r, c: c, lambda r, c: (r // height, c // width)):
        groups = {}
        for cell in range(n * n):
            groups.setdefault(key(*divmod(cell, n)), []).append(divmod(cell, n))
        yield from groups.values()


def completes(grid, givens, box=None):
    n = len(grid)
    kept = all(givens[r][c] in (0, grid[r][c]) for r in range(n) for c in range(n))
    digits = list(range(1, n + 1))
    return kept and all(sorted(grid[r][c] for r, c in h) == digits for h in houses(n, box))


def full_grid(rng, n, box=None):
    height, width = box or BOXES[n]
    digits = rng.sample(range(1, n + 1), n)
    return [[digits[(r * width + r // height + c) % n] for c in range(n)] for r in range(n)]


def thinned(rng, grid, share):
    return [[0 if rng.random() < share else digit for digit in row] for row in grid]


def count_by_backtracking(givens):
    grid, groups = [row[:] for row in givens], list(houses(len(givens)))

    def count():
        filled = ([grid[r][c] for r, c in group if grid[r][c]] for group in groups)
        if any(len(digits) > len(set(digits)) for digits in filled):
            return 0
        blank = next(((row, row.index(0)) for row in grid if 0 in row), None)
        if blank is None:
            return 1
        row, column, total = *blank, 0
        for row[column] in range(1, len(grid) + 1):
            total += count()
        row[column] = 0
        return total

    return count()
