import random
from itertools import islice, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles import sudoku
from dancing.puzzles.sudoku import Sudoku
from tests.puzzles import sudoku_samples as samples
from tests.support import FIELD, needs_field


def grids(puzzle):
    return [puzzle.decode(solution) for solution in dancing.solutions(puzzle.problem)]


def answers(name, **search):
    return list(sudoku.solve_each(sudoku.read_each(FIELD / "sudoku" / name), **search))


def test_there_are_288_grids_of_size_4():
    assert len(set(grids(Sudoku(4)))) == 288


@pytest.mark.parametrize(
    ("n", "box"), [*((n, None) for n in (4, 6, 8, 9, 12, 16, 25)), (6, (3, 2)), (12, (4, 3))]
)
def test_every_size_is_solved(n, box):
    rng = random.Random(n)
    givens = samples.thinned(rng, samples.full_grid(rng, n, box), 0.3)
    puzzle = Sudoku(n, givens, box=box)
    assert samples.completes(puzzle.decode(dancing.solve(puzzle.problem)).grid, givens, box)


@given(st.integers(0, 2**32).map(random.Random))
def test_counts_agree_with_backtracking(rng):
    givens = samples.thinned(rng, samples.full_grid(rng, 4), 0.7)
    givens[rng.randrange(4)][rng.randrange(4)] = rng.randint(0, 4)
    puzzle, expected = Sudoku(4, givens), samples.count_by_backtracking(givens)
    [answer] = sudoku.solve_each([puzzle], limit=None)
    assert answer.solutions == len(grids(puzzle)) == expected
    assert sum("solution" in line for line in puzzle.narrate()) == expected
    assert not expected or (samples.completes(answer.first.grid, givens) and not puzzle.explain())


def test_clashing_givens_are_named():
    puzzle = sudoku.parse("7.......7" + "." * 72)
    assert dancing.solve(puzzle.problem) is None
    assert puzzle.explain() == "r1c1 and r1c9 both hold 7"


def test_the_reasoning_is_indented_by_guesses():
    steps = list(sudoku.parse("1234 3412 2.4. 4.2.").narrate())
    assert steps[:2] == [
        "guess 1 of 2: r3c2 = 1, one of 2 digits that fit",
        "  r3c4 = 3, the only digit that fits there",
    ]
    assert steps[4:6] == ["  solution 1", "guess 2 of 2: r3c2 = 3, one of 2 digits that fit"]


def test_sizes_and_faults_keep_their_order():
    fault = dancing.InputError("no puzzle")
    small, large = sudoku.parse("1234 3412 .... ...."), Sudoku(6)
    found = list(sudoku.solve_each([fault, small, fault, large, small], limit=5))
    assert [getattr(each, "solutions", each) for each in found] == [fault, 4, fault, 5, 4]


def test_an_endless_list_is_solved_lazily():
    found = sudoku.solve_each(repeat(sudoku.parse("1234 3412 .... ....")))
    assert [answer.solutions for answer in islice(found, 3)] == [2, 2, 2]


@pytest.mark.parametrize(
    "arguments",
    [
        {"n": 5},
        {"n": 10**9},
        {"n": 4, "givens": [[1, 2, 3, 5]] * 4},
        {"n": 4, "givens": [[1, 2, 3]] * 4},
        {"n": 4, "givens": ["1234"] * 4},
        {"n": 6, "box": (1, 6)},
        {"n": 4, "symbols": "aabc"},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(dancing.InputError):
        Sudoku(**arguments)


@needs_field
class TestRealFiles:
    @pytest.mark.parametrize(
        ("name", "puzzles", "first_row"),
        [
            ("platinum.sud", 1, ""),
            ("top95.txt", 95, ""),
            ("17clue_1000.csv", 1000, ""),
            ("plb_hard20.txt", 20, ""),
            ("raenonx.ss", 1, "278145693"),
            ("peterix.sdk", 1, "428159673"),
            ("csimons1.sdk", 1, "534678912"),
            ("alphadoku_25x25.csv", 1, "x"),
        ],
    )
    def test_unique(self, name, puzzles, first_row):
        found = answers(name)
        assert [answer.solutions for answer in found] == [1] * puzzles
        assert all(samples.completes(first.grid, puzzle.givens) for puzzle, _, first in found[:100])
        assert str(found[0].first).startswith(first_row)

    def test_counts(self):
        lines = (FIELD / "sudoku" / "tdoku_counts.txt").read_text().split()
        counts = [answer.solutions for answer in answers("tdoku_counts.txt", limit=None)]
        assert counts == [int(line.split(":")[1]) for line in lines]
        assert len(grids(sudoku.read(FIELD / "sudoku" / "peterix2.sdk"))) == 2

    def test_project_euler(self):
        found = answers("p096_sudoku.txt")
        assert (len(found), sum(int(a.first.one_line()[:3]) for a in found)) == (50, 24702)

    def test_unsolvable(self):
        found = answers("invalid7.txt")
        assert [answer.solutions for answer in found] == [0] * 7
        clashes = ["both hold" in answer.puzzle.explain() for answer in found]
        assert clashes == [True] * 3 + [False] * 4

    def test_published_solutions(self):
        rows = (FIELD / "sudoku" / "kaggle_style_500.csv").read_text().split()[1:]
        found = [answer.first.one_line() for answer in answers("kaggle_style_500.csv")]
        assert found == [row.split(",")[1] for row in rows]
        [answer] = answers("janko_16x16_1051.txt")
        published = (FIELD / "sudoku" / "janko_16x16_1051.solution.txt").read_text()
        assert (answer.solutions, f"16 16\n{answer.first}") == (1, published)

    @pytest.mark.parametrize(("name", "fault"), [("8rows", "8 rows"), ("10cols", "10 cells")])
    def test_malformed(self, name, fault):
        with pytest.raises(dancing.InputError, match=fault):
            sudoku.read(FIELD / "sudoku" / f"raenonx_{name}.sdk")
