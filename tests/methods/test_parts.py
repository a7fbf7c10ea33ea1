"""Independent parts, which no search of the whole could get through."""

from collections import Counter
from itertools import combinations, product
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import dancing
from dancing.methods.method import Turn
from dancing.methods.portfolio import Portfolio
from dancing.methods.sample import bucketing
from dancing.planning import parts
from dancing.search import questions
from tests.search.samples import QUEENS, alone, job_of, leaving_out, listed, queens
from tests.support import brute_force, problems


def side_by_side(*problems):
    """The problems, tied by an option that a forced move kills, and an item that never binds."""
    builder = dancing.Builder()
    builder.primary("forced")
    builder.primary("loose", times=(0, 10**6))
    builder.secondary("paint")
    for k, problem in enumerate(problems):
        for item, times in problem.bounds.items():
            builder.primary((k, item), times=times)
        builder.secondary(*((k, item) for item in problem.secondary))
        for option in map(problem.option, range(problem.option_count)):
            builder.option([*((k, item) for item in option.items), "loose"], colors={"paint": 1})
    builder.option(
        [(k, problem.primary[0]) for k, problem in enumerate(problems)], colors={"paint": 2}
    )
    builder.option(["forced"], colors={"paint": 1})
    return builder.build()


@settings(max_examples=2 * settings().max_examples)
@given(problems(items=7), st.data())
def test_the_parts_multiply_to_the_solutions_of_brute_force(problem, data):
    if found := brute_force(problem):
        problem = problem.restrict(data.draw(st.sampled_from(found))[:1])
    with patch.object(parts, "_TINY", data.draw(st.integers(0, 1))):
        division = parts.divide(problem)
    if division:
        each = [
            [part.options[[*s]].tolist() for s in brute_force(part.problem)]
            for part in division.parts
        ]
        whole = [tuple(sorted(sum(choice, division.forced))) for choice in product(*each)]
        assert sorted(whole) == brute_force(problem)


@pytest.mark.parametrize("workers", [0, 2])
def test_counts_multiply(workers):
    problem = side_by_side(*map(queens, [10, 11, 10, 9, 11]))
    expected = (QUEENS[10] * QUEENS[11]) ** 2 * QUEENS[9]
    assert dancing.count(problem, workers=workers, timeout=60) == expected


def test_a_limit_is_reached_however_vast_the_first_part():
    assert dancing.count(side_by_side(queens(20), queens(21)), limit=10**7, timeout=60) == 10**7


def test_a_count_resumes_within_a_part(tmp_path, ticking):
    problem, stops = side_by_side(*map(queens, [8, 9, 9, 9])), 0
    while True:
        try:
            found = dancing.count(problem, timeout=0.2, checkpoint=tmp_path / "saved")
            break
        except dancing.Incomplete:
            stops += 1
            assert stops < 100
    assert (found, stops > 1) == (QUEENS[8] * QUEENS[9] ** 3, True)


def test_samples_of_parts_are_uniform_and_independent():
    tally = Counter(dancing.sample(side_by_side(queens(6), queens(6)), 1600, seed=1))
    assert len(tally) == 16
    assert chisquare(list(tally.values())).pvalue > 0.01


def test_a_sample_is_drawn_from_more_than_could_be_listed():
    problem, seed = side_by_side(*[queens(9)] * 5), 5
    drawn = dancing.sample(problem, 10, seed=seed, timeout=60)
    assert not any(dancing.check(problem, solution) for solution in drawn)
    assert dancing.sample(problem, 4, seed=seed, workers=2) == drawn[:4]


def test_a_part_that_cannot_be_sampled_is_refused_only_if_the_others_have_solutions(monkeypatch):
    monkeypatch.setattr(bucketing, "_FAIR_TRIAL", -1)
    monkeypatch.setattr(bucketing, "_MONTH", 0)
    vast = dancing.Problem.from_options(combinations(range(20), 2))
    none = dancing.Problem.from_options(["ab", "bc", "ac"] * 70)  # larger, so it comes second
    with leaving_out("weights"):
        assert dancing.sample(side_by_side(vast, none), 1, memory=0) == []
    with pytest.raises(dancing.Incomplete, match="cannot draw a uniform sample"):
        dancing.sample(side_by_side(vast, vast), 1, memory=0)


@pytest.mark.parametrize(("last", "expected"), [(queens(3), 0), (queens(6), 64)])
def test_parts_are_solved_apart(last, expected):
    problem = side_by_side(queens(6), queens(6), last)
    method = Portfolio(alone(job_of(question := questions.Listing(problem)), "parts"))
    while not method.report.done:
        question.add(method.advance(Turn(0.01)).found, 0)
    found = [tuple(row) for batch in question.held for row in batch.tolist()]
    assert len(found) == expected
    assert sorted(found) == listed(problem, kernel="links")
