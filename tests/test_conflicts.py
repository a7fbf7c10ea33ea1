"""Conflicts are real and least, by brute force on problems that are cut down independently."""

import contextlib
import random
from collections import Counter
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing import conflicts
from dancing.puzzles.kakuro import Clue, Kakuro
from dancing.puzzles.sudoku import Sudoku
from tests.cli.running import run
from tests.support import random_problem, restricted, weighted_problem

TALKS = "a b c d | 9 10 11\na 9\na 10\nb 9\nb 10\nc 9\nc 10\nd 11\n"
CLASHING = "12..\n..3.\n....\n..4."


def can_hold(problem, items):
    """Whether some choice of options obeys these items, whatever it does to the others."""
    options, bounds = list(map(problem.option, range(problem.option_count))), problem.bounds
    choices = [
        range(problem.included.count(k), 1 if k in problem.excluded else option.repeat + 1)
        for k, option in enumerate(options)
    ]

    def obeys(item, chosen):
        users = [option for option in chosen if item in option.items]
        if item in bounds:
            (least, most), total = bounds[item], sum(user.weights.get(item, 1) for user in users)
            return least <= total and (most is None or total <= most)
        return len({user.colors.get(item, k) for k, user in enumerate(users)}) <= 1

    return any(
        all(obeys(item, chosen) for item in items)
        for copies in product(*choices)
        for chosen in [[each for each, n in zip(options, copies, strict=True) for _ in range(n)]]
    )


def restricted_problem(rng):
    problem = random_problem(rng, items=6, options=10)
    with contextlib.suppress(dancing.InputError):
        problem = problem.restrict(*([rng.randrange(10)][: rng.randrange(2)] for _ in range(2)))
    return problem


def assert_least(problem, items):
    if items is None:
        assert can_hold(problem, problem.primary + problem.secondary)
    else:
        assert not can_hold(problem, items)
        assert all(can_hold(problem, set(items) - {item}) for item in items)


@given(st.integers(0, 2**32))
def test_a_conflict_is_real_and_least(seed):
    problem = restricted_problem(random.Random(seed))
    assert_least(problem, dancing.conflict(problem))


@given(st.integers(0, 2**32))
def test_a_conflict_among_weights_is_real_and_least(seed):
    problem = restricted(weighted_problem(rng := random.Random(seed), options=6), rng)
    assert_least(problem, dancing.conflict(problem))


def pigeons(n):
    options = [[("pigeon", p), ("hole", h)] for p in range(n + 1) for h in range(n)]
    holes = [("hole", h) for h in range(n)]
    return dancing.Problem.from_options([*options, ["idle"]], secondary=holes)


def test_hard_trials_are_put_off_and_not_lost(monkeypatch):
    rng, solvable = random.Random(0), conflicts._Narrowing._is_solvable

    def slow(self, problem, patience):
        return solvable(self, problem, patience) if patience > rng.choice((0, 5, 50)) else None

    monkeypatch.setattr(conflicts._Narrowing, "_is_solvable", slow)
    problem = pigeons(3)
    assert set(dancing.conflict(problem)) == {*problem.primary, *problem.secondary} - {"idle"}


def test_a_timeout_gives_what_is_known_to_clash(ticking):
    problem, stops = pigeons(2), []
    for timeout in (0.001 * 1.5**k for k in range(30)):
        try:
            dancing.conflict(problem, timeout=timeout)
            break
        except dancing.Incomplete as stop:
            stops.append(stop.conflict)
    assert stops[0] is None
    assert stops[-1]
    assert not any(can_hold(problem, items) for items in stops if items)


def test_a_proof_by_weights_picks_out_too_few_nights(monkeypatch, childless):
    """Four nurses with 3 nights each cannot staff 7 nights with 2."""
    builder, nurses, days = dancing.Builder(), range(4), range(7)
    builder.primary(*product(["day", "night"], days), times=2)
    builder.primary(*product(["nights"], nurses), times=(0, 3))
    builder.secondary(*product(nurses, days))
    for nurse, day in product(nurses, days):
        builder.option([("day", day), (nurse, day)])
        builder.option([("night", day), (nurse, day), ("nights", nurse)])
    tried, try_ = [], conflicts._Narrowing._try
    monkeypatch.setattr(conflicts, "_EASY", -1)
    monkeypatch.setattr(conflicts, "_LEAST_PATIENCE", 60)
    monkeypatch.setattr(conflicts._Narrowing, "_try", lambda *a: tried.append(a) or try_(*a))
    items = dancing.conflict(builder.build())
    assert Counter(kind for kind, _ in items) == {"night": 7, "nights": 4}
    assert len(tried) == 1 + len(items)


def test_why_names_the_items_and_their_rules():
    result = run("solve --why", stdin=TALKS)
    assert (result.status, result.err) == (0, "")
    assert result.out.splitlines() == [
        "No solution: the rules of these 5 items cannot hold together",
        *(f"  {talk}: exactly once" for talk in "abc"),
        *(f"  {slot}: at most once" for slot in (9, 10)),
    ]
    (summary,) = run("solve --why --json", stdin=TALKS).records
    assert summary["conflict"] == ["a", "b", "c", "9", "10"]
    assert (summary["solutions"], summary["complete"]) == (0, True)


def test_why_answers_as_usual_if_there_is_a_solution():
    (summary,) = run("solve --why --json", stdin=TALKS + "c\n").records
    assert (summary["solutions"], summary["conflict"]) == (2, None)


def test_why_leaves_no_earlier_answer_in_the_output(tmp_path):
    output = tmp_path / "roster.txt"
    run(f"solve --output {output.as_posix()}", stdin=TALKS + "c\n")
    assert output.read_text()
    run(f"solve --why --output {output.as_posix()}", stdin=TALKS)
    assert output.read_text() == ""


@pytest.mark.parametrize("status", [3, 130])
def test_why_labels_what_it_has_when_stopped(monkeypatch, status):
    def stopped(self, kept, patience):
        raise KeyboardInterrupt if status == 130 else self._incomplete("")

    monkeypatch.setattr(conflicts._Narrowing, "_try", stopped)
    result = run("solve --why", stdin=TALKS)
    assert result.status == status
    assert "cannot hold together (perhaps not least: stopped early" in result.out


@pytest.fixture
def unhurried(monkeypatch):
    """A slow machine too has time to find a clash, where there is another reason to give."""
    monkeypatch.setattr("dancing.cli.conflict._BRIEFLY", 60)


def test_a_kakuro_names_the_clues_that_clash(unhurried):
    rows = [
        [Clue(), Clue(down=4), Clue(down=4), Clue(down=9)],
        [Clue(), 0, 0, 0],
        [Clue(), 0, 0, Clue()],
    ]
    rows[2][0] = Clue(across=3)
    clues = ["the 3 across at r3c2-r3c3", "the 4 down at r2c2-r3c2", "the 4 down at r2c3-r3c3"]
    found = Kakuro(rows).clashing_clues()
    assert list(found) == clues
    assert run("kakuro -", stdin=str(Kakuro(rows))).err.splitlines()[1:] == [
        f"  {c}" for c in clues
    ]


BANDS = [
    rows[0] + rows[1]
    for rows in product(permutations(range(1, 5)), repeat=2)
    if len({*rows[0][:2], *rows[1][:2]}) == 4
]
GRIDS = [
    top + bottom
    for top, bottom in product(BANDS, repeat=2)
    if all(len({*(top + bottom)[column::4]}) == 4 for column in range(4))
]


@given(st.dictionaries(st.integers(0, 15), st.integers(1, 4), max_size=6))
def test_the_givens_of_a_sudoku_that_clash(givens):
    def fits(cells):
        return any(all(grid[cell] == givens[cell] for cell in cells) for grid in GRIDS)

    puzzle = Sudoku(4, [[givens.get(4 * r + c, 0) for c in range(4)] for r in range(4)])
    cells = {4 * int(given[1]) + int(given[3]) - 5 for given in puzzle.clashing_givens()}
    assert fits(cells or givens) == (not cells)
    assert all(fits(cells - {cell}) for cell in cells)


def test_the_command_names_the_givens_that_clash(unhurried):
    assert run("sudoku", stdin=CLASHING).err.splitlines() == [
        "No solution: no digit fits in r1c3; these 3 givens clash",
        *("  r1c1 = 1", "  r1c2 = 2", "  r2c3 = 3"),
    ]


def test_with_no_time_to_find_a_clash_the_other_reason_is_given(monkeypatch):
    monkeypatch.setattr("dancing.cli.conflict._BRIEFLY", 0)
    assert run("sudoku", stdin=CLASHING).err == "No solution: no digit fits in r1c3\n"
