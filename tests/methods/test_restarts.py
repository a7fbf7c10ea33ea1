"""A search for a few solutions gets out of a barren subtree, and loses nothing by leaving it."""

import math
from itertools import combinations

import pytest

import dancing
from dancing.kernels.cells import CellsKernel
from dancing.kernels.task import as_path
from dancing.methods import restarts, tree
from dancing.methods.method import Turn
from dancing.methods.portfolio import Portfolio
from dancing.parallel.backlog import Backlog
from dancing.search.questions import Count, Listing
from tests.search.samples import alone, job_of, listed, queens


@pytest.mark.parametrize("kernel", ["plain", "links", "bitset", "sweep"])
def test_a_solution_is_found_beside_a_subtree_that_would_take_years(kernel):
    odd = range(41)  # no pairs cover these, which a search never sees
    options = [["first"], ["first", *odd], ["first"], *combinations(odd, 2)]
    problem = dancing.Problem.from_options(options)
    assert dancing.solve(problem, kernel=kernel, timeout=120).options == (1,)


def test_postponing_neither_loses_nor_repeats_a_solution(monkeypatch, ticking):
    problem, postponed, postpone = queens(8), [], Backlog.postpone
    expected = listed(problem)
    monkeypatch.setattr(tree, "_FIRST_PATIENCE", 0)
    monkeypatch.setattr(Backlog, "postpone", lambda backlog: postponed.append(postpone(backlog)))
    monkeypatch.setattr("dancing.parallel.transport.Inline.longest_slice", 0)
    assert listed(problem, kernel="plain") == expected
    assert len(postponed) > 10


@pytest.mark.parametrize("kernel", [None, "plain", "links", "bitset", "sweep"])
def test_a_seed_changes_the_order_and_not_the_solutions(kernel):
    problem = queens(8)
    assert len({dancing.solve(problem, seed=seed, kernel=kernel).options for seed in range(9)}) > 4
    assert listed(problem, seed=3, kernel=kernel) == listed(problem)


@pytest.mark.parametrize("listing", [False, True])
@pytest.mark.parametrize("few_pairs", [0, math.inf])
def test_restarts_neither_lose_nor_repeat_a_solution(monkeypatch, listing, few_pairs):
    monkeypatch.setattr(restarts, "_FIRST_PATIENCE", -31)  # so that it is 1 for eight queens
    monkeypatch.setattr(restarts, "_FEW_PAIRS", few_pairs)
    problem, found = queens(8), []
    job = job_of((Listing if listing else Count)(problem), seed=1, limit=100)
    portfolio = Portfolio(alone(job, "restarts"))
    while not portfolio.report.done:
        found += [tuple(batch[0].tolist()) for batch in portfolio.advance(Turn(0)).found]
    assert portfolio._leader.method._patience > 10
    assert portfolio.report.count == 92
    assert sorted(found) == (listed(problem) if listing else [])


@pytest.mark.parametrize("times", [1, (1, 2)])
def test_failure_weights_find_the_part_that_cannot_be_covered(times):
    builder = dancing.Builder()
    builder.primary(*range(60), times=times)
    builder.primary(*"abcde")
    for option in [*([k] for k in range(60) for _ in "12"), *combinations("abcde", 2)]:
        builder.option(option)
    kernel = CellsKernel(builder.build()._matrix, None)
    kernel.start(as_path([]))
    searched = kernel.advance(100_000, listing=False)  # of more than 2**60 without weights
    assert (searched.finished, searched.found) == (True, 0)
