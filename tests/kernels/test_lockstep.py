"""The kernel that searches many cases at once, against brute force and against `plain`."""

import itertools
import math
import random
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import dancing
from dancing import Problem
from dancing.kernels import lockstep
from dancing.kernels.cases import OPEN
from dancing.kernels.task import root_path
from dancing.puzzles.sudoku import Sudoku
from dancing.runtime import loading
from dancing.search.cases import read_cases
from tests.support import brute_force


@pytest.fixture(scope="module", autouse=True)
def compiled():
    loading.ready(lockstep.__name__, "dancing.kernels.links", within=math.inf)


@pytest.fixture(scope="module", autouse=True)
def for_any_number_of_cases():
    with mock.patch("dancing.parallel.case_runner._fewest_for_lockstep", return_value=1):
        yield


def answer(problem, includes, limit):
    (cases,) = read_cases(problem, includes)
    return lockstep.Lockstep(problem._matrix, root_path(problem)).answer(cases, limit)


def pairs(count):
    return Problem.from_options(itertools.combinations(range(count), 2))


@given(st.integers(0, 2**32), st.sampled_from([0, 1, 2, 1000]))
def test_answers_agree_with_brute_force(seed, limit):
    rng, builder = random.Random(seed), dancing.Builder()
    builder.primary(*"abcde")
    builder.secondary(*"xy")
    for _ in range(12):
        builder.option({rng.choice("abcde"), *rng.sample("abcdexy", rng.randint(0, 2))})
    problem = builder.build()
    if rng.random() < 0.3:
        problem = problem.restrict([0], [1])
    assume(lockstep.suits(problem._matrix))
    found = brute_force(problem)
    includes = [rng.choices(range(12), k=rng.randint(0, 2)) for _ in range(60)]
    counts, _, firsts = answer(problem, includes, limit)
    assert len(counts) == 60
    assert np.count_nonzero(counts == OPEN) <= 3
    for include, count, first in zip(includes, counts, firsts, strict=True):
        expected = [solution for solution in found if set(include) <= set(solution)]
        assert count in (OPEN, len(expected[:limit]))
        assert count <= 0 or tuple(first[first >= 0]) in expected


def test_more_cases_than_slots_are_each_counted_in_full():
    counts = answer(pairs(8), [[], [0], [0, 13], [0, 1]] * 1500, 1000).counts.reshape(-1, 4)
    assert np.count_nonzero(counts != [105, 15, 3, 0]) == np.count_nonzero(counts == OPEN) <= 3


@pytest.mark.parametrize(("n", "givens"), [(6, 11), (9, 30), (12, 70)])
def test_sudokus_have_the_counts_that_plain_finds(n, givens):
    problem, rng = Sudoku(n).problem, random.Random(n)
    full = dancing.solve(problem).options
    includes = [rng.sample(full, givens) + rng.sample(range(n**3), k % 2) for k in range(100)]
    expected = [
        count for count, _ in dancing.solve_each(problem, includes, limit=9, kernel="plain")
    ]
    answers = list(dancing.solve_each(problem, includes, limit=9))
    assert [count for count, _ in answers] == expected
    assert len(set(expected)) > 3
    for include, (count, first) in zip(includes, answers, strict=True):
        assert not count or (
            set(include) <= set(first.options) and not dancing.check(problem, first)
        )


def test_a_search_too_deep_for_its_stack_is_left_to_another_kernel():
    problem = Problem.from_options([[k // 2] for k in range(140)])
    includes = [[]] * 2100
    assert OPEN in answer(problem, includes, 2).counts
    assert {count for count, _ in dancing.solve_each(problem, includes)} == {2}


def test_long_cases_among_many_short_ones_are_counted_in_full():
    includes = ([[0, 1]] * 40 + [[0]]) * 5
    answers = dancing.solve_each(pairs(16), includes, limit=None)
    assert [count for count, _ in answers] == ([0] * 40 + [135_135]) * 5
