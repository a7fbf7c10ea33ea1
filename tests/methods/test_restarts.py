"""A search for a few solutions gets out of a barren subtree, and loses nothing by leaving it."""

from itertools import combinations

import pytest

import dancing
from dancing.methods import restarts
from dancing.parallel.backlog import Backlog
from tests.search.samples import listed, queens


@pytest.mark.parametrize("kernel", ["plain", "links", "bitset", "sweep"])
def test_a_solution_is_found_beside_a_subtree_that_would_take_years(kernel):
    odd = range(41)  # no pairs cover these, which a search never sees
    options = [["first"], ["first", *odd], ["first"], *combinations(odd, 2)]
    problem = dancing.Problem.from_options(options)
    assert dancing.solve(problem, kernel=kernel, timeout=120).options == (1,)


def test_restarts_neither_lose_nor_repeat_a_solution(monkeypatch, ticking):
    problem, postponed, postpone = queens(8), [], Backlog.postpone
    expected = listed(problem)
    monkeypatch.setattr(restarts, "_FIRST_PATIENCE", 0)
    monkeypatch.setattr(Backlog, "postpone", lambda backlog: postponed.append(postpone(backlog)))
    monkeypatch.setattr("dancing.parallel.transport.Inline.longest_slice", 0)
    assert listed(problem, kernel="plain") == expected
    assert len(postponed) > 10


@pytest.mark.parametrize("kernel", [None, "plain", "links", "bitset", "sweep"])
def test_a_seed_changes_the_order_and_not_the_solutions(kernel):
    problem = queens(8)
    assert len({dancing.solve(problem, seed=seed, kernel=kernel).options for seed in range(9)}) > 4
    assert listed(problem, seed=3, kernel=kernel) == listed(problem)
