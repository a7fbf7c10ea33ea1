"""The contract of the kernels, on problems with weights."""

import random
from itertools import product

import numpy as np
import pytest

import dancing
from dancing.kernels.task import as_path
from dancing.model.lowering import lower
from dancing.planning.plan import WEIGHING_KERNELS, Plan
from tests.kernels.test_kernels import build, run_fitfully, run_out
from tests.support import brute_force, weighted_problem

pytestmark = pytest.mark.parametrize("name", WEIGHING_KERNELS)


def cases(count):
    for seed in range(count):
        problem = lower(weighted_problem(rng := random.Random(seed))).problem
        yield problem, brute_force(problem), rng


def magic_squares(order):
    builder, lines = dancing.Builder(), [*product("rc", range(order)), "d", "e"]
    cells, values = list(product(range(order), repeat=2)), range(1, order**2 + 1)
    builder.primary(*cells, *values)
    builder.primary(*lines, times=sum(values) // order)
    for (r, c), value in product(cells, values):
        through = [("r", r), ("c", c), *"d" * (r == c), *"e" * (r + c == order - 1)]
        builder.option([(r, c), value], weights=dict.fromkeys(through, value))
    return builder.build()


def test_any_run_of_pauses_and_splits_gives_the_brute_force_solutions(name):
    for problem, expected, rng in cases(300):
        kernels = [build(name, problem, rng), build(rng.choice(WEIGHING_KERNELS), problem, rng)]
        assert run_fitfully(kernels, rng, listing=True) == (expected, len(expected))


def test_paths_and_reduced_costs_leave_just_the_solutions_that_obey_them(name):
    for problem, expected, rng in cases(300):
        numbers = range(problem.option_count)
        included = rng.sample(numbers, min(len(numbers), rng.randint(0, 3)))
        costs = np.array([rng.randint(0, 9) * (k not in included) for k in numbers], np.int64)
        kernel = build(name, problem, rng).pruning()
        kernel.allowance = rng.randint(0, 20)
        kernel.start(as_path(included), costs)
        affordable = (each for each in expected if costs[list(each)].sum() <= kernel.allowance)
        assert run_out(kernel) == [each for each in affordable if {*included} <= {*each}]


def test_a_need_that_is_out_of_reach_ends_the_search_at_once(name):
    builder = dancing.Builder()
    builder.primary("hours", times=(361, 400))
    for _ in range(45):
        builder.option([], weights={"hours": 8})
    kernel = Plan(name).build(builder.build()._matrix)
    kernel.start(as_path([]))
    assert kernel.advance(2, listing=False)[1::2] == (0, True)


def test_magic_squares(name):
    assert dancing.count(magic_squares(3), kernel=name) == 8  # OEIS A006052, with their images
