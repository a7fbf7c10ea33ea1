"""What the common contract does not reach: both loops of `links` on problems of some size."""

import random
import statistics

import numpy as np
import pytest

import dancing
from dancing.kernels.cells import CellsKernel
from dancing.kernels.plain import Plain
from dancing.kernels.tallies import TalliesKernel
from dancing.kernels.task import as_path
from tests.kernels.test_kernels import run_fitfully, run_out
from tests.support import random_problem

ROOT = as_path([])
both_loops = pytest.mark.parametrize("loop", [TalliesKernel, CellsKernel])


def plain_solutions(problem):
    kernel = Plain(problem._matrix)
    kernel.start(ROOT)
    return run_out(kernel)


def planted(rng, items, spare):
    """A cover by options of 1 to 6 items, among others that straddle them."""
    names, options = list(range(items)), []
    while len(names) > (done := sum(map(len, options))):
        options.append(names[done : done + rng.randint(1, 6)])
    for _ in range(spare):
        near = names[rng.randrange(items - 5) :][:6]
        options.append(rng.sample(near, rng.randint(1, 3)))
    rng.shuffle(names)
    return dancing.Problem.from_options(options, primary=names)


@both_loops
@pytest.mark.parametrize("seed", range(1, 7))
def test_hundreds_of_items_give_the_solutions_of_plain(loop, seed):
    rng = random.Random(seed)
    problem = planted(rng, items=200, spare=130)
    expected = plain_solutions(problem)
    kernel = loop(problem._matrix, as_path(rng.sample(range(200), 200)))
    assert expected
    assert run_fitfully([kernel], rng, listing=True, most_nodes=50) == (expected, len(expected))


@both_loops
def test_larger_random_problems_give_the_solutions_of_plain(loop):
    rng = random.Random(1)
    for _ in range(150):
        problem = random_problem(rng, items=8, options=22, bounds=loop is CellsKernel)
        expected = plain_solutions(problem)
        kernel = loop(problem._matrix, None)
        assert run_fitfully([kernel], rng, listing=True, most_nodes=30)[0] == expected


@pytest.mark.parametrize(
    ("loop", "times"), [(TalliesKernel, 1), (CellsKernel, 1), (CellsKernel, (1, 2))]
)
def test_probes_average_to_the_size_of_the_search(loop, times):
    builder = dancing.Builder()
    builder.primary(*range(2), times=times)
    builder.primary(*range(2, 12))
    for first in range(12):
        for second in range(first):
            builder.option([first, second])
    kernel = loop(builder.build()._matrix, None)
    kernel.start(ROOT)
    searched = kernel.advance(10**9, listing=False)
    probes = [kernel.probe(ROOT, seed) for seed in range(2000)]
    assert statistics.mean(p.nodes for p in probes) == pytest.approx(searched.nodes, rel=0.25)
    assert statistics.mean(p.solutions for p in probes) == pytest.approx(searched.found, rel=0.25)


@both_loops
def test_reduced_costs_rule_out_what_cannot_be_afforded(loop):
    kernel = loop(dancing.Problem.from_options(["a", "a", "b", "b"])._matrix, None).pruning()
    kernel.allowance = 5
    kernel.start(ROOT, np.array([1, 4, 2, 4]))
    assert run_out(kernel) == [(0, 2), (0, 3)]
    kernel.start(ROOT)
    assert len(run_out(kernel)) == 4


@pytest.mark.parametrize(
    ("options", "solutions"),
    [
        ([[k] for k in range(4095)], 1),
        ([[k] for k in range(4096)], 1),
        ([[0]] * 70_000, 70_000),
        ([[k] for k in range(300)] + [range(300)], 2),
        ([[k] for k in range(200)] + [range(200)], 2),
    ],
)
def test_counts_hold_on_both_sides_of_the_limits_of_tallies(options, solutions):
    assert dancing.count(dancing.Problem.from_options(options), kernel="links") == solutions


def test_option_numbers_past_15_bits_fit_a_tally():
    wide = dancing.Problem.from_options(range(k % 1000, 4000, 1000) for k in range(34_000))
    kernel = TalliesKernel(wide._matrix, None)
    kernel.start(as_path(~k for k in range(33_000)))
    assert run_out(kernel) == [tuple(range(33_000, 34_000))]
