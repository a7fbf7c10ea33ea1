"""One contract, held against every kernel."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dancing.kernels.plan import Plan
from dancing.kernels.task import Task, as_path
from tests.support import brute_force, problems

KERNELS = ["plain", "links"]
pytestmark = pytest.mark.parametrize("name", KERNELS)
seeds = st.integers(0, 2**32)


def build(name, problem, rng):
    order = list(range(len(problem.primary)))
    rng.shuffle(order)
    return Plan(name, as_path(order) if rng.random() < 0.7 else None).build(problem._matrix)


def rows(batch):
    return [tuple(sorted(k for k in row if k >= 0)) for row in batch.tolist()]


def run_out(kernel):
    found = []
    while True:
        harvest = kernel.advance(10_000, listing=True)
        found += rows(harvest.batch)
        if harvest.finished:
            return sorted(found)


def run_fitfully(kernels, rng, listing, most_nodes=5):
    """Search with random pauses, splits, expansions and moves between kernels."""
    tasks, found, count = [Task(as_path([]))], [], 0
    while tasks:
        task, kernel = tasks.pop(rng.randrange(len(tasks))), rng.choice(kernels)
        if task.forks and rng.random() < 0.4:
            tasks += task.split()
            continue
        tasks += [task.backtrack()] if task.forks else []
        kernel.start(task.path)
        if rng.random() < 0.2 and len((branching := kernel.branching()).options):
            tasks += map(Task, branching.children(task.path))
            continue
        for _ in range(rng.randint(1, 4)):
            harvest = kernel.advance(rng.randint(1, most_nodes), listing)
            found += rows(harvest.batch)
            count += harvest.found
            if harvest.finished:
                break
            rest = kernel.remaining()
        else:
            tasks.append(rest)
    return sorted(found), count


@given(problems(), seeds)
def test_any_run_of_pauses_and_splits_gives_the_brute_force_solutions(name, problem, seed):
    rng = random.Random(seed)
    kernels = [build(name, problem, rng), build(rng.choice(KERNELS), problem, rng)]
    expected = brute_force(problem)
    assert run_fitfully(kernels, rng, listing=True) == (expected, len(expected))
    assert run_fitfully(kernels, rng, listing=False) == ([], len(expected))


@given(problems(), seeds)
def test_any_path_leads_to_the_solutions_that_obey_it(name, problem, seed):
    rng = random.Random(seed)
    count = problem.option_count
    included = rng.sample(range(count), min(count, rng.randint(0, 2)))
    excluded = rng.choices(range(count), k=min(count, rng.randint(0, 3)))
    steps = included + [~option for option in excluded]
    rng.shuffle(steps)
    kernel = build(name, problem, rng)
    kernel.start(as_path(steps))
    assert run_out(kernel) == [
        solution
        for solution in brute_force(problem)
        if set(included) <= set(solution) and set(excluded).isdisjoint(solution)
    ]


@given(problems(), seeds)
def test_tolls_never_lose_a_solution_within_the_allowance(name, problem, seed):
    rng = random.Random(seed)
    tolls = np.array([rng.randint(0, 9) for _ in range(problem.option_count)], dtype=np.int64)
    kernel = build(name, problem, rng)
    kernel.allowance = rng.randint(0, 20)
    kernel.start(as_path([]), tolls)
    found, everything = run_out(kernel), brute_force(problem)
    within = {s for s in everything if tolls[list(s)].sum() <= kernel.allowance}
    assert within <= set(found) <= set(everything)
    assert len(set(found)) == len(found)
