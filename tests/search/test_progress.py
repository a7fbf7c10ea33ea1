import math

import numpy as np
import pytest

import dancing
from dancing.methods import estimation
from tests.search.samples import QUEENS, dominoes, odd_pairs, queens, stats_of


def lopsided(pairs):
    """A spine of 40 nodes, each with one short branch, and all the real work at its far end."""
    items = [("pair", k) for k in range(pairs)]
    options = []
    for level in range(40):
        options += [[*range(level, 40), *items], [level]]
    options += [[a, b] for k, a in enumerate(items) for b in items[:k]]
    return dancing.Problem.from_options(options)


def test_progress_keeps_moving_on_a_lopsided_tree(ticking):
    reports = []
    stats = stats_of(dancing.count, lopsided(12), progress=reports.append, kernel="plain")
    *running, last = reports
    assert (last.share, last.seconds_left, last.stats) == (1, 0, stats)
    assert len(running) >= 3
    errors = sorted(abs(report.share - report.stats.nodes / stats.nodes) for report in running)
    assert errors[len(errors) // 2] < 0.25


def test_an_exception_from_the_callback_stops_the_search():
    def enough(report):
        raise KeyError(report.share)

    with pytest.raises(KeyError):
        dancing.count(odd_pairs(31), progress=enough, workers=2, kernel="plain")


@pytest.fixture
def quick_estimates(monkeypatch):
    monkeypatch.setattr(estimation, "_TIMING_SECONDS", 0.001)
    monkeypatch.setattr(estimation, "_PROBING_SECONDS", 0.2)


def test_an_estimate_is_near_the_truth(quick_estimates):
    estimate = dancing.estimate(queens(12), kernel="links", seed=np.int64(1))
    stats = stats_of(dancing.count, queens(12), kernel=estimate.kernel)
    assert estimate.probes > 1
    assert estimate.nodes == pytest.approx(stats.nodes, rel=0.5)
    assert abs(estimate.solutions - QUEENS[12]) < 6 * estimate.solutions_error
    assert 0 < estimate.seconds_error < estimate.seconds


def test_a_tiny_search_is_estimated_exactly():
    estimate = dancing.estimate(queens(6))
    assert (estimate.solutions, estimate.solutions_error, estimate.probes) == (4, 0, 0)


@pytest.mark.parametrize("size", [40, 80])
def test_an_astronomical_tree_gives_numbers(quick_estimates, size):
    estimate = dancing.estimate(dominoes(size), kernel="links")
    assert estimate.nodes > 1e50
    assert not math.isnan(estimate.nodes_error + estimate.seconds_error + estimate.solutions_error)
