import random
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles.kakuro import Clue, Kakuro
from tests.puzzles.kakuro.boards import filled_board, lines_of, with_clues


def square(down, across, **options):
    rows = [[Clue(), *(Clue(down=total) for total in down)]]
    return Kakuro(rows + [[Clue(across=total)] + [0] * len(down) for total in across], **options)


def brute_force(rows):
    """Every solution, by trying the digits of each cell in reading order."""
    grid = [[0] * len(row) for row in rows]
    lines = [(rows[r][c][axis], cells) for (r, c), axis, cells in lines_of(rows)]
    cells = sorted({cell for _, line in lines for cell in line})

    def holds(total, line):
        digits = [grid[r][c] for r, c in line if grid[r][c]]
        adds_up = sum(digits) == total if len(digits) == len(line) else sum(digits) < total
        return len(set(digits)) == len(digits) and (adds_up or not total)

    def fill(k):
        if k == len(cells):
            yield tuple(map(tuple, grid))
            return
        r, c = cells[k]
        for digit in [rows[r][c]] if rows[r][c] else range(1, 10):
            grid[r][c] = digit
            if all(holds(total, line) for total, line in lines if (r, c) in line):
                yield from fill(k + 1)
        grid[r][c] = 0

    return list(fill(0))


def small_board(rng):
    """A board with some digits given, and some clues missing or wrong."""
    digits = filled_board(rng, rng.randint(2, 4), 4, black=0.25)
    rows = with_clues(digits)
    for r, row in enumerate(rows):
        for c, held in enumerate(row):
            if not isinstance(held, Clue):
                row[c] = rng.choices([0, digits[r][c], rng.randint(1, 9)], [30, 6, 1])[0]
            else:
                row[c] = Clue(*(t and rng.choices([t, 0, t + 1], [30, 3, 1])[0] for t in held))
    return rows


@given(st.integers(0, 2**32), st.booleans())
def test_one_cover_for_each_solution(seed, propagate):
    rows = small_board(random.Random(seed))
    puzzle = Kakuro(rows, propagate=propagate)
    grids = [puzzle.decode(solution).grid for solution in dancing.solutions(puzzle.problem)]
    assert Counter(tuple(map(tuple, grid)) for grid in grids) == Counter(brute_force(rows))
    assert not (grids and puzzle.explain())


@given(st.integers(0, 2**32))
def test_propagation_ends_with_every_candidate_supported(seed):
    rows = small_board(random.Random(seed))
    puzzle = Kakuro(rows)
    if puzzle.explain():
        assert not brute_force(rows)
        return
    candidates = puzzle.stages()[-1].candidates
    for (r, c), axis, cells in lines_of(rows):
        ways = [
            way
            for way in permutations(range(1, 10), len(cells))
            if rows[r][c][axis] in (0, sum(way))
            and all(digit in candidates[cell] for cell, digit in zip(cells, way, strict=True))
        ]
        for k, cell in enumerate(cells):
            assert {way[k] for way in ways} == set(candidates[cell])


@pytest.mark.parametrize(("total", "solutions"), [(5, 4), (4, 2)])
def test_two_by_two(total, solutions):
    assert dancing.count(square([total] * 2, [total] * 2).problem) == solutions


def test_each_stage_narrows_the_candidates():
    stages = square([4, 3], [4, 3]).stages()
    assert {stage.name: stage.candidates[1, 1] for stage in stages} == {
        "start": (1, 2, 3, 4, 5, 6, 7, 8, 9),
        "node consistency": (1, 3),
        "arc consistency": (3,),
        "region sums": (3,),
    }


def test_a_cell_that_alone_joins_two_regions_is_settled_by_their_sums():
    grid = [[0] * 5, [0, 4, 6, 0, 0], [0, 7, 3, 5, 0], [0, 0, 0, 4, 6], [0, 0, 0, 7, 3]]
    *_, arcs, regions = Kakuro(with_clues(grid)).stages()
    assert len(arcs.candidates[2, 3]) > 1
    assert regions.candidates[2, 3] == (5,)


@given(st.integers(0, 2**32))
def test_propagation_never_removes_a_solution(seed):
    rng = random.Random(seed)
    grid = filled_board(rng, 9, 9, black=0.3)
    rows = [
        [Clue() if held and rng.random() < 0.05 else held for held in row]
        for row in with_clues(grid)
    ]
    stage = Kakuro(rows).stages()[-1]
    assert stage.name == "region sums"
    assert all(grid[r][c] in digits for (r, c), digits in stage.candidates.items())


def test_long_runs_are_not_listed_as_permutations():
    puzzle = square([45] * 9, [45] * 9)
    assert puzzle.problem.option_count < 800
    grid = [row[1:] for row in puzzle.decode(dancing.solve(puzzle.problem)).grid[1:]]
    assert all(sorted(line) == [*range(1, 10)] for line in (*grid, *zip(*grid, strict=True)))


@pytest.mark.parametrize("seed", range(5))
def test_large_ambiguous_boards_are_solved(seed):
    rows = with_clues(filled_board(random.Random(seed), 11, 11, black=0.3))
    puzzle = Kakuro(rows)
    grid = puzzle.decode(dancing.solve(puzzle.problem)).grid
    assert with_clues(grid) == rows
    assert all(len({grid[r][c] for r, c in cells}) == len(cells) for *_, cells in lines_of(rows))


@pytest.mark.parametrize(
    ("puzzle", "reason"),
    [
        (square([2, 5], [3, 4]), "the 2 down at r2c2-r3c2 is out of reach: 2 cells add up to 3 to"),
        (square([0] * 10, [0]), "has 10 cells, and there are only 9 digits"),
        (square([17, 5], [3, 9]), "r2c2 can hold no digit that suits the 3 across"),
        (square([3, 3], [3, 4]), "cannot be made of the digits"),
        (square([15] * 3, [15, 15, 16]), "across add up to 1 more than the clues down"),
        (Kakuro([[7, 0, 7]]), "r1c1 and r1c3 both hold 7"),
    ],
)
def test_contradictions_are_explained(puzzle, reason):
    assert reason in puzzle.explain()
    assert dancing.count(puzzle.problem) == 0


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no white cell"),
        ([[0, 0], [0]], "row 2 has 1 cells, not 2"),
        ([[10]], "r1c1: expected a clue or 0 to 9"),
        ([[Clue(across=-1), 0]], "r1c1: expected a clue"),
        ([["0"]], "expected rows"),
        ([[0, Clue(across=3)]], "3 across at r1c2 has no white cell"),
        ([[0] * 1000] * 10**6, "too many cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_rows(rows, message):
    with pytest.raises(dancing.InputError, match=message):
        Kakuro(rows)


def test_boards_show_in_a_notebook():
    puzzle = square([16, 17], [16, 17])
    assert ">17<" in puzzle._repr_svg_() and ">9<" not in puzzle._repr_svg_()
    assert puzzle.decode(dancing.solve(puzzle.problem))._repr_svg_().count(">9<") == 2
