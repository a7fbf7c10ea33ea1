"""Counts by cost and by option. `test_contract.py` tries each method against brute force."""

from collections import Counter
from decimal import Decimal
from math import comb

import pytest

import dancing
from dancing.puzzles.queens import Queens
from tests.methods.counting.boards import DOMINO, matchings, tiling


def test_matchings_by_size():
    counts = dancing.count_by_cost(matchings(10))
    assert [*counts] == [*range(51)]
    assert [counts[k] for k in (0, 1, 49, 50)] == [1, 180, 72413047695040, 258584046368]
    assert sum(counts.values()) == 2172138783673094193937750015


def test_dominoes_by_option():
    problem = tiling(12, 12, DOMINO)
    counts = dancing.count_by_option(problem)
    assert counts[0] == 26530238760980000
    covering = Counter()
    for number, count in enumerate(counts):
        covering.update(dict.fromkeys(problem.option(number).items, count))
    assert {*covering.values()} == {53060477521960000}


def test_costs_may_be_negative_or_decimal():
    builder = dancing.Builder()
    builder.primary(*range(40))
    for item in range(40):
        builder.option([item], cost=Decimal("-0.25"))
        builder.option([item], cost=Decimal("0.5"))
    expected = {Decimal("0.75") * k - 10: comb(40, k) for k in range(41)}
    assert [*dancing.count_by_cost(builder.build()).items()] == [*expected.items()]


@pytest.mark.parametrize("keywords", [{}, {"workers": 2}, {"exhaustive": True, "workers": 2}])
def test_a_count_that_symmetry_prunes_gives_each_square_its_own(keywords):
    problem = Queens(10).problem
    held = Counter(k for each in dancing.solutions(problem) for k in each.options)
    assert dancing.count_by_option(problem, **keywords) == [held[k] for k in range(100)]


@pytest.mark.usefixtures("ticking")
@pytest.mark.parametrize("verb", [dancing.count_by_cost, dancing.count_by_option])
@pytest.mark.parametrize("exhaustive", [False, True])
def test_a_partial_result_says_so_and_resumes(verb, exhaustive, tmp_path):
    problem, stops = matchings(4), 0
    keywords = {"exhaustive": exhaustive, "checkpoint": tmp_path / "ck"}
    while True:
        try:
            counts = verb(problem, timeout=0.02 * 1.5**stops, **keywords)
            break
        except dancing.Incomplete as stop:
            assert not stop.stats.complete
            stops += 1
    assert stops and counts == verb(problem)


def test_a_checkpoint_keeps_to_its_question(tmp_path):
    dancing.count_by_cost(matchings(3), checkpoint=tmp_path / "ck")
    with pytest.raises(dancing.InputError, match="by cost"):
        dancing.count_by_option(matchings(3), checkpoint=tmp_path / "ck")
