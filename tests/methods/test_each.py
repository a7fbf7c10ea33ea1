import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing import InputError, Problem
from tests.search.samples import children
from tests.support import brute_force, problems

SMALL = Problem.from_options(["ab", "a", "b"])


def pairs(count):
    return Problem.from_options(itertools.combinations(range(count), 2))


@pytest.mark.parametrize("kernel", [None, "plain", "links"])
@given(problems(), st.sampled_from([0, 1, 2, None]), st.integers(0, 2**32))
def test_answers_agree_with_brute_force(kernel, problem, limit, seed):
    rng = random.Random(seed)
    numbers = range(problem.option_count)
    if found := brute_force(problem):
        kept = rng.choice(found)
        problem = problem.restrict(kept[:1], [k for k in numbers if k not in kept][:1])
        found = brute_force(problem)
    includes = [rng.choices(numbers, k=rng.randint(0, 3) if numbers else 0) for _ in range(20)]
    answers = dancing.solve_each(problem, includes, limit=limit, kernel=kernel)
    for include, (count, first) in zip(includes, answers, strict=True):
        expected = [solution for solution in found if set(include) <= set(solution)]
        assert count == len(expected[:limit])
        assert first.options in expected if count else first is None


def test_workers_keep_the_order():
    problem, rng = pairs(8), random.Random(1)
    includes = [rng.sample(range(28), rng.randint(0, 3)) for _ in range(3000)]
    alone = list(dancing.solve_each(problem, includes, limit=None, kernel="links"))
    assert list(dancing.solve_each(problem, includes, limit=None, workers=2)) == alone
    assert {count for count, _ in alone} == {0, 1, 3, 15, 105}


def test_a_long_case_among_short_ones_is_counted_in_full():
    answers = dancing.solve_each(pairs(16), [[0, 1], [], [0], [0, 1]], limit=None)
    assert [count for count, _ in answers] == [0, 2_027_025, 135_135, 0]


def test_any_sequence_of_numbers_will_do_and_there_may_be_no_end_to_them():
    includes = itertools.cycle([(1,), np.array([0]), range(2)])
    answers = itertools.islice(dancing.solve_each(SMALL, includes), 60)
    assert [count for count, _ in answers] == [1, 1, 0] * 20


@pytest.mark.parametrize("workers", [None, 1])
@pytest.mark.parametrize("bad", [[3], [-1], [2**40], ["a"], [0.0], 1])
def test_a_bad_list_is_reported_after_the_answers_before_it(bad, workers):
    answers = dancing.solve_each(SMALL, [[0]] * 40 + [bad], workers=workers)
    assert len(list(itertools.islice(answers, 40))) == 40
    with pytest.raises(InputError, match="list 40 of options to include"):
        next(answers)


def test_a_huge_case_can_be_stopped_and_costs_no_earlier_answer(ticking):
    answers = dancing.solve_each(pairs(26), [[0, 1], []], limit=None, timeout=0.5)
    assert next(answers) == (0, None)
    with pytest.raises(dancing.Incomplete, match="with 1 done"):
        next(answers)


def test_an_executor_answers_in_order_and_is_not_held_by_a_huge_case():
    includes = [[k] for k in range(28)] * 5
    with ThreadPoolExecutor(2) as executor:
        answers = dancing.solve_each(pairs(8), includes, limit=None, executor=executor)
        assert [
            (count, k in first.options)
            for (count, first), [k] in zip(answers, includes, strict=True)
        ] == [(15, True)] * 140
        with pytest.raises(dancing.Incomplete):
            list(dancing.solve_each(pairs(41), [[]], executor=executor, timeout=0.2))


def test_progress_is_the_share_of_the_cases(ticking):
    reports = []
    list(dancing.solve_each(pairs(8), [[]] * 300, kernel="plain", progress=reports.append))
    shares = [report.share for report in reports]
    assert shares == sorted(shares)
    assert 0 < shares[1] < shares[-1] == 1
    assert reports[-1].stats.solutions == 600


def test_a_case_outlives_its_worker():
    before, killed = children(), False
    answers = dancing.solve_each(pairs(12), [[]] * 100, limit=None, workers=2)
    for count, _ in answers:
        assert count == 10395
        if not killed:
            killed = [worker.kill() for worker in children() - before]
    assert len(killed) == 2


@pytest.mark.parametrize("settings", [{}, {"kernel": "plain"}, {"workers": 2}])
def test_batches_give_the_same_counts_and_sorted_solutions(settings):
    problem = pairs(6)
    rows = np.random.default_rng(1).integers(-1, 15, (300, 2))
    found = dancing.solve_batches(problem, [rows[:9], rows[:0], rows[9:]], limit=9, **settings)
    counts, firsts = map(np.concatenate, zip(*found, strict=True))
    solutions = brute_force(problem)
    for row, count, first in zip(rows, counts, firsts, strict=True):
        expected = [each for each in solutions if set(row) - {-1} <= set(each)]
        assert count == len(expected[:9])
        assert tuple(first) in (expected or [(-1, -1, -1)])


@pytest.mark.parametrize("bad", [[[3]], [[-2]], [[2**40]], [["a"]], [[0.0]], [0], [[0], [1, 2]]])
def test_a_bad_batch_is_reported_after_the_answers_before_it(bad):
    answers = dancing.solve_batches(SMALL, [[[0]], bad])
    assert next(answers)[0].tolist() == [1]
    with pytest.raises(InputError, match="batch 1: "):
        next(answers)
