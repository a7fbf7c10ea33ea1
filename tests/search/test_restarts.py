"""A search for a few solutions gets out of a barren subtree, and loses nothing by leaving it."""

from functools import partial
from itertools import combinations

import pytest

import dancing
from dancing.search import restarts
from dancing.search.backlog import Backlog
from dancing.search.goals import Listing
from dancing.search.run import Search
from dancing.search.settings import Settings
from tests.search.samples import Throttled, listed, queens, rows, wrapped


@pytest.mark.parametrize("kernel", ["plain", "links", "bitset", "sweep"])
def test_a_solution_is_found_beside_a_subtree_that_would_take_years(kernel):
    odd = range(41)  # no pairs cover these, which a search never sees
    options = [["first"], ["first", *odd], ["first"], *combinations(odd, 2)]
    problem = dancing.Problem.from_options(options)
    assert dancing.solve(problem, kernel=kernel, timeout=120).options == (1,)


def test_restarts_neither_lose_nor_repeat_a_solution(monkeypatch):
    problem, postponed, postpone = queens(8), [], Backlog.postpone
    expected = listed(problem)
    monkeypatch.setattr(restarts, "_FIRST_PATIENCE", 0)
    monkeypatch.setattr(Backlog, "postpone", lambda backlog: postponed.append(postpone(backlog)))
    goal = wrapped(Listing(), partial(Throttled, nodes=3))
    monkeypatch.setattr("dancing.search.coordinator.Coordinator._slice_seconds", lambda _: 0)
    assert rows(Search(problem, goal, Settings(kernel="plain"))) == expected
    assert len(postponed) > 10
