"""Uniform samples, by both ways of numbering the solutions."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import dancing
from dancing.kernels.task import root_path
from dancing.methods.merge.steps import steps_of
from dancing.methods.sample.walk import Walk
from tests.methods.counting.boards import DOMINO, symmetric_problem, tiling
from tests.support import brute_force, problems

SMALL = problems() | st.integers(0, 2**32).map(lambda n: symmetric_problem(random.Random(n))[0])


def numbered(problem, pick, memory=1 << 20):
    """The solutions with the numbers that `pick` takes of their total, and the moves made."""
    steps = steps_of(problem._matrix, root_path(problem), 1 << 30)
    walk, moves = Walk(steps, steps.nbytes + memory, 10**9), 0
    while walk.total is None:
        moves += walk.advance()
    walk.seek(list(pick(walk.total)))
    while walk.total and not walk.is_over:
        moves += walk.advance()
    return walk.options, moves


@given(SMALL)
def test_merged_layers_give_each_solution_exactly_one_number(problem):
    found, _ = numbered(problem, range)
    assert sorted(tuple(sorted([*problem.included, *s])) for s in found) == brute_force(problem)


@given(problems())
def test_a_large_sample_has_every_solution_and_nothing_else(problem):
    expected = brute_force(problem)
    drawn = dancing.sample(problem, 25 * len(expected) + 1, seed=0)
    assert {solution.options for solution in drawn} == set(expected)


def test_the_36_tilings_are_drawn_equally_often():
    tally = Counter(dancing.sample(tiling(4, 4, DOMINO), 36_000, seed=1))
    assert len(tally) == 36
    assert chisquare(list(tally.values())).pvalue > 0.01


def test_draws_among_too_many_to_list_are_uniform():
    """How the dominoes around a corner lie must follow the exact counts."""
    problem = tiling(14, 14, DOMINO)
    drawn = dancing.sample(problem, 3000, seed=2)
    assert not any(dancing.check(problem, solution) for solution in drawn[:20])
    near = [k for k in range(problem.option_count) if (1, 2) in problem.option(k).items]
    total = dancing.count(problem)
    expected = [dancing.count(problem.restrict([k])) * len(drawn) / total for k in near]
    observed = [sum(k in solution.options for solution in drawn) for k in near]
    assert chisquare(observed, expected).pvalue > 0.01


def test_layers_made_again_give_the_same_numbering():
    problem = tiling(12, 12, DOMINO)
    roomy, cramped = (
        numbered(problem, lambda n: [0, n // 3, n - 1], m) for m in (1 << 30, 1 << 20)
    )
    assert cramped[0] == roomy[0]
    assert roomy[1] < cramped[1] < 4 * roomy[1]


@pytest.mark.parametrize(("size", "memory"), [(5, None), (5, 0), (60, None)])
@pytest.mark.parametrize("seed", [None, 4])
def test_a_sample_goes_on_from_its_checkpoint(tmp_path, ticking, childless, size, memory, seed):
    problem, stops = tiling(size, 6, DOMINO), 0
    keywords = {"seed": seed, "memory": memory, "checkpoint": tmp_path / "saved"}
    while True:
        try:
            drawn = dancing.sample(problem, 20, timeout=0.3 + stops / 5, **keywords)
            break
        except dancing.Incomplete:
            stops += 1
            assert stops < 50
    assert stops
    assert len(set(drawn)) > 15 and not any(dancing.check(problem, each) for each in drawn)
    assert dancing.sample(problem, 20, timeout=0, **keywords) == drawn
    assert seed is None or dancing.sample(problem, 20, seed=seed) == drawn
    with pytest.raises(dancing.InputError, match="is for 'sample 20"):
        dancing.sample(problem, 20, **keywords | {"seed": 5})


@pytest.mark.parametrize("size", [5, 12])
def test_a_seed_fixes_the_sample(size):
    problem = tiling(size, 6, DOMINO)
    drawn = dancing.sample(problem, 20, seed=7)
    assert dancing.sample(problem, 20, seed=8) != drawn
    assert dancing.sample(problem, 5, seed=7) == drawn[:5]
    for keywords in {"workers": 2}, {"kernel": "plain"}, {"kernel": "links"}:
        assert dancing.sample(problem, 20, seed=7, **keywords) == drawn


def test_solutions_that_do_not_fit_in_memory_are_listed_again():
    problem = tiling(5, 6, DOMINO)
    assert dancing.sample(problem, 3000, seed=3, memory=0) == dancing.sample(problem, 3000, seed=3)


def test_no_solution_gives_an_empty_sample():
    assert dancing.sample(tiling(3, 3, DOMINO), 4) == []
    assert dancing.sample(tiling(13, 13, DOMINO), 4) == []


@pytest.mark.parametrize("memory", [None, 0])
def test_a_time_limit_stops_a_sample(ticking, memory):
    with pytest.raises(dancing.Incomplete, match=r"time limit of 0\.05 s") as stopped:
        dancing.sample(tiling(30, 30, DOMINO), 1, timeout=0.05, memory=memory)
    assert not stopped.value.stats.complete


@pytest.mark.parametrize(("n", "seed"), [(-1, 0), (1.5, 0), (10**9, 0), (1, "x"), (1, -1)])
def test_bad_arguments_are_refused(n, seed):
    with pytest.raises(dancing.InputError):
        dancing.sample(tiling(2, 2, DOMINO), n, seed=seed)
