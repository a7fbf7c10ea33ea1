"""No step may contradict the solution, and ratings must be those that Sudoku Explainer gives."""

import random
from functools import cache
from types import SimpleNamespace

import pytest

import dancing
from dancing import InputError
from dancing.puzzles import sudoku
from dancing.puzzles.sudoku import Cage, Sudoku, grading
from tests.cli.running import run
from tests.support import FIELD, needs_field

LIST = "examples/sudoku/list.txt"
SHAPES = {
    "plain": {"n": 9},
    "six": {"n": 6},
    "diagonal": {"n": 6, "diagonal": True},
    "jigsaw": {"n": 6, "regions": ["aaabbb", "aacbbb", "acccdd", "eccddd", "eeefdf", "eeffff"]},
    "short houses": {"n": 6, "houses": [[(k, k), (k + 1, k + 1)] for k in range(5)]},
}


@cache
def minimal(shape, count):
    """Puzzles from which no given can go, each with the options of its solution."""
    rng, empty = random.Random(1), Sudoku(**SHAPES[shape])
    n, problem = empty.n, empty.problem
    seeds = [[rng.randrange(n**3) for _ in range(4)] for _ in range(4 * count)]
    found = dancing.solve_each(problem, seeds, limit=1, kernel="plain")
    solutions = [first.options for _, first in found if first][:count]
    givens = [rng.sample(solution, n * n) for solution in solutions]
    for place in reversed(range(n * n)):
        fewer = [options[:place] + options[place + 1 :] for options in givens]
        for k, (number, _) in enumerate(dancing.solve_each(problem, fewer)):
            givens[k] = fewer[k] if number == 1 else givens[k]
    puzzles = []
    for options, solution in zip(givens, solutions, strict=True):
        digits = {option // n: option % n + 1 for option in options}
        rows = [[digits.get(r * n + c, 0) for c in range(n)] for r in range(n)]
        puzzles.append((Sudoku(givens=rows, **SHAPES[shape]), solution))
    return puzzles


def solving(puzzle):
    return grading.Solving(puzzle._geometry, puzzle._cells, puzzle.symbols)


def require_sound(step, solution):
    assert step.placed in solution or (step.removed and step.placed is None), step
    assert not any(step.removed >> option & 1 for option in solution), step


@pytest.mark.parametrize("shape", SHAPES)
def test_every_step_agrees_with_the_solution(shape):
    for puzzle, solution in minimal(shape, 12):
        person = solving(puzzle)
        steps = list(person.steps())
        for step in steps:
            require_sound(step, solution)
            assert person.tell(step).startswith(f"{step.rating:.1f} {step.technique}: ")
        blanks = sum(row.count(0) for row in puzzle.givens)
        assert sum(step.placed is not None for step in steps) == blanks
        assert puzzle.grade().rating == max(step.rating for step in steps)
        assert puzzle.grade().word == solving(puzzle).word()


def test_each_technique_is_sound_even_where_an_easier_one_would_do():
    unused = {*grading._BELOW_FIENDISH, *grading._FIENDISH}
    singles = {each for each in unused if each.__module__ == grading.singles.__name__}
    for puzzle, solution in minimal("plain", 64):
        person = solving(puzzle)
        for _ in person.steps():
            stuck = not any(grading.singles.hidden_singles(person.grid))
            stuck &= not any(grading.singles.naked_singles(person.grid))
            for technique in list(unused) if stuck else singles & unused:
                for step in technique(person.grid):
                    require_sound(step, solution)
                    unused.discard(technique)
        if not unused:
            return
    pytest.fail(f"never used: {unused}")


@needs_field
def test_ratings_are_close_to_the_published_ones():
    puzzles = sudoku.read_each(FIELD / "more" / "rated_1000.txt")
    published = (FIELD / "more" / "rated_1000.ratings.txt").read_text().split()[:30]
    gaps = [abs(next(puzzles).grade().rating - float(rating)) for rating in published]
    assert sum(gap < 0.05 for gap in gaps) >= 24
    assert max(gaps) < 0.55


@needs_field
def test_aligned_triplets_give_the_published_rating():
    puzzle = list(sudoku.read_each(FIELD / "more" / "rated_1000.txt"))[454]
    assert puzzle.grade() == (7.5, "fiendish", "aligned triplet exclusion")


def test_a_unique_loop_of_ten_cells_is_fiendish():
    """1 and 2 could swap all the way round, but for a 3 in the first cell."""
    loop = [(3, 0), (3, 7), (4, 7), (4, 3), (5, 3), (5, 1), (2, 1), (2, 6), (0, 6), (0, 0)]
    grid = solving(Sudoku()).grid
    grid.live = sum(0b11 << 9 * (9 * r + c) for r, c in loop)
    grid.live |= 0b100 << 9 * (9 * loop[0][0] + loop[0][1])
    assert {step.rating for step in grading.uniqueness.unique_loops(grid)} == {5.0}


def test_a_full_grid_needs_nothing():
    assert sudoku.parse("1243 3421 4312 2134").grade() == (0.0, "easy", "none")
    assert sudoku.parse("1243 3421 4312 213.").grade() == (1.0, "easy", "last digit")


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (Sudoku(4), "several solutions"),
        (sudoku.parse("11.. .... .... ...."), "no solution"),
        (Sudoku(4, cages=[Cage(3, [(0, 0), (0, 1)])]), "a killer has no grade"),
    ],
)
def test_what_has_no_grade_says_why(puzzle, cause):
    with pytest.raises(InputError, match=cause):
        puzzle.grade()


def test_the_command_gives_a_line_for_each_puzzle():
    grades = [puzzle.grade() for puzzle in list(sudoku.read_each(LIST))[:3]]
    assert run("sudoku --grade", LIST).out.splitlines()[:4] == [*map(str, grades), "not unique"]
    records = run("sudoku --grade --json", LIST).records[:5]
    found = [(record["rating"], record["grade"], record["technique"]) for record in records]
    assert found == grades + [(None, None, None)] * 2


def test_the_steps_come_before_the_grade():
    assert run("sudoku --grade -v", stdin="1243 3421 4312 213.").out.splitlines() == [
        "1.0 last digit: box 4 has one cell left, so r4c4 = 4",
        "1.0 easy (last digit)",
    ]


def test_grading_can_be_stopped_between_steps(monkeypatch):
    times = SimpleNamespace(monotonic=iter([0, 1, 2, 3, 4, 10]).__next__)
    monkeypatch.setattr("dancing.puzzles.sudoku.puzzle.time", times)
    result = run("sudoku --grade -v --timeout 9", LIST)
    assert (result.status, len(result.out.splitlines())) == (3, 5)


def test_grading_refuses_what_makes_no_sense():
    assert "--count does not go with --grade" in run("sudoku --grade --count", LIST).refusal
