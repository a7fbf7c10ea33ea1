"""Declared symmetries, and counts and listings up to them."""

import math
import random
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from tests.methods.counting.boards import DOMINO, classes, symmetric_problem, tiling
from tests.support import brute_force

SWAP = {"a": "b", "b": "a"}


def queens(n):
    squares = list(product(range(n), repeat=2))
    lines = [(("r", r), ("c", c), ("a", r + c - n + 1), ("b", r - c)) for r, c in squares]
    diagonals = list(product("ab", range(1 - n, n)))
    turn, flip = {}, {}
    for (r, c), (row, column, up, down) in zip(squares, lines, strict=True):
        flip |= dict(zip((column, row, up, down), lines[c * n + r], strict=True))
        turn |= dict(zip((row, column, down, up), lines[r * n + n - 1 - c], strict=True))
    return dancing.Problem.from_options(lines, secondary=diagonals).with_symmetries(turn, flip)


@given(st.integers(0, 2**32))
def test_counts_and_classes_match_brute_force(seed):
    problem, mappings = symmetric_problem(random.Random(seed))
    solutions = brute_force(problem)
    expected = classes(problem, mappings, solutions)
    assert dancing.count(problem, kernel="plain") == len(solutions)
    assert dancing.count(problem, distinct=True, kernel="plain") == len(expected)
    listed, filtered = (
        sorted(
            s.options
            for s in dancing.solutions(problem, distinct=True, exhaustive=e, kernel="plain")
        )
        for e in (False, True)
    )
    assert listed == filtered
    assert len(listed) == len(expected)
    assert classes(problem, mappings, listed) == expected


@pytest.mark.parametrize(
    ("n", "every", "distinct"),
    [(1, 1, 1), (5, 10, 2), (6, 4, 1), (8, 92, 12), (9, 352, 46), (10, 724, 92)],
)
def test_queens_match_published_counts(n, every, distinct):
    assert dancing.count(queens(n)) == every
    assert dancing.count(queens(n), distinct=True) == distinct
    assert len(list(dancing.solutions(queens(n), distinct=True))) == distinct


def test_symmetry_prunes_the_search():
    def nodes(verb, **keywords):
        reports = []
        answer = verb(queens(10), kernel="plain", progress=reports.append, **keywords)
        assert answer if verb is dancing.count else list(answer)
        return reports[-1].stats.nodes

    whole = nodes(dancing.count, exhaustive=True)
    assert nodes(dancing.count) < whole / 6
    assert nodes(dancing.solutions, distinct=True) < whole / 6


def test_classes_too_many_to_list():
    counts = [
        dancing.count(tiling(n, n, DOMINO, symmetric=True), distinct=True) for n in (4, 6, 8, 10)
    ]
    assert counts == [9, 930, 1629189, 32324350352]


def test_a_large_group_counts_the_partitions_of_a_number():
    parts = [part for size in range(1, 7) for part in combinations(range(6), size)]
    problem = dancing.Problem.from_options(parts)
    problem = problem.with_symmetries({0: 1, 1: 0}).with_symmetries(
        {k: (k + 1) % 6 for k in range(6)}
    )
    assert len(problem._group()) == math.factorial(6)
    assert dancing.count(problem) == 203
    assert dancing.count(problem, distinct=True) == 11
    assert len(list(dancing.solutions(problem, distinct=True))) == 11


@pytest.mark.parametrize("limit", [0, 1, 5, 91, 92, 93])
def test_a_limit_counts_classes(limit):
    assert dancing.count(queens(10), distinct=True, limit=limit) == min(limit, 92)


def test_workers_list_and_count_classes():
    assert dancing.count(queens(10), distinct=True, workers=2, kernel="plain") == 92
    assert len(set(dancing.solutions(queens(10), distinct=True, workers=2, kernel="plain"))) == 92


def test_classes_survive_a_checkpoint(tmp_path):
    file, problem = tmp_path / "list", queens(8)
    first = list(dancing.solutions(problem, distinct=True, limit=5, checkpoint=file))
    rest = list(dancing.solutions(problem, distinct=True, exhaustive=True, checkpoint=file))
    assert len(first + rest) == len({*first, *rest}) == 12
    with pytest.raises(dancing.InputError, match="the checkpoint is for 'list up to"):
        list(dancing.solutions(problem, checkpoint=file))

    file = tmp_path / "count"
    with pytest.raises(dancing.Incomplete):
        dancing.count(problem, distinct=True, timeout=0, checkpoint=file)
    assert dancing.count(problem, distinct=True, limit=3, checkpoint=file) == 3
    assert [dancing.count(problem, distinct=True, checkpoint=file) for _ in range(2)] == [12, 12]


def test_a_restriction_keeps_the_symmetries_that_preserve_it():
    corner, opposite = 0, 15
    assert len(queens(4).restrict(include=[corner])._group()) == 2
    assert len(queens(4).restrict(exclude=[corner]).restrict(exclude=[opposite])._group()) == 4
    assert queens(4).restrict(include=[1])._group() is None


def two_items(times=1, **differences):
    builder = dancing.Builder()
    builder.primary("a")
    builder.primary("b", times=times)
    builder.secondary("x")
    builder.option("a", colors={"x": "red"}, cost=1)
    builder.option("b", **{"colors": {"x": "red"}, "cost": 1} | differences)
    return builder.build()


@pytest.mark.parametrize(
    ("problem", "permutation", "complaint"),
    [
        (two_items(), {"a": "z"}, "the problem has no item 'z'"),
        (two_items(), {"a": []}, "items must be hashable"),
        (two_items(), ["b", "a"], "expected a mapping from item to item, not list"),
        (two_items(), {"a": "b"}, "items 'a' and 'b' both go to 'b'"),
        (two_items(), {"a": "x", "x": "a"}, "only one of them is primary"),
        (two_items(times=(1, 2)), SWAP, "their bounds differ"),
        (two_items(cost=2), SWAP, "no such option with the same colours and cost"),
        (
            two_items(colors={"x": "blue"}),
            SWAP,
            "option 0 goes to .'b', 'x'., but there is no such",
        ),
        (dancing.Problem.from_options("aab"), SWAP, "there are too few such options"),
    ],
)
def test_a_false_symmetry_is_refused(problem, permutation, complaint):
    with pytest.raises(dancing.InputError, match=f"^symmetry 1: .*{complaint}"):
        problem.with_symmetries({}, permutation)


def test_a_group_past_the_limit_is_refused():
    problem = dancing.Problem.from_options([k] for k in range(20))
    with pytest.raises(dancing.InputError, match="limit of 50,000 symmetries"):
        problem.with_symmetries({k: (k + 1) % 20 for k in range(20)}, {0: 1, 1: 0})
