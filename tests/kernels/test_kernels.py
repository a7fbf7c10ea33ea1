"""One contract, held against every kernel."""

import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.kernels.task import Task, as_path
from dancing.planning.plan import Plan
from tests.support import brute_force, problems

KERNELS = ["plain", "links", "bitset", "sweep"]
pytestmark = pytest.mark.parametrize("name", KERNELS)
seeds = st.integers(0, 2**32)


def build(name, problem, rng):
    order = list(range(len(problem.primary)))
    rng.shuffle(order)
    order = as_path(order) if rng.random() < 0.7 else None
    first = 0 if order is None else rng.randint(0, len(order))
    return Plan(name, order, seed=rng.choice([None, None, 5]), first=first).build(problem._matrix)


def rows(batch):
    return [tuple(sorted(k for k in row if k >= 0)) for row in batch.tolist()]


def run_out(kernel, budget=10_000):
    found = []
    while True:
        searched = kernel.advance(budget, listing=True)
        found += rows(searched.batch)
        if searched.finished:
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
            searched = kernel.advance(rng.randint(1, most_nodes), listing)
            found += rows(searched.batch)
            count += searched.found
            if searched.finished:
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
def test_reduced_costs_leave_just_the_solutions_within_the_allowance(name, problem, seed):
    rng = random.Random(seed)
    reduced_costs = np.array(
        [rng.randint(0, 9) for _ in range(problem.option_count)], dtype=np.int64
    )
    kernel = build(name, problem, rng).pruning()
    kernel.allowance = rng.randint(0, 20)
    kernel.start(as_path([]), reduced_costs)
    found, everything = run_out(kernel), brute_force(problem)
    within = {s for s in everything if reduced_costs[list(s)].sum() <= kernel.allowance}
    assert within <= set(found) <= set(everything)
    assert len(set(found)) == len(found)
    if name != "sweep":  # which is free to skip none, and does
        assert set(found) == within


def middling_problem(rng):
    """Hundreds of options and thousands of nodes: enough for full waves and several tiers."""
    builder = dancing.Builder()
    primary = list(range(rng.randint(8, 11)))
    bounded = rng.random() < 0.5
    for item in primary:
        builder.primary(item, times=(rng.randint(0, 1), 2) if bounded and item < 2 else 1)
    builder.secondary(*"wxyz")
    for _ in range(rng.randint(130, 330)):
        colors = {item: rng.randrange(3) for item in rng.sample("wxyz", 2)}
        builder.option(rng.sample(primary, rng.randint(2, 4)), colors=colors)
    return builder.build()


@pytest.mark.parametrize("seed", range(6))
def test_larger_problems_give_the_solutions_of_an_undisturbed_plain_search(name, seed):
    rng = random.Random(seed)
    problem = middling_problem(rng)
    plain = Plan("plain").build(problem._matrix)
    plain.start(as_path([]))
    expected = run_out(plain)
    assert expected
    assert not any(dancing.check(problem, solution) for solution in expected[::50])
    kernels = [build(name, problem, rng)]
    assert run_fitfully(kernels, rng, True, most_nodes=1500) == (expected, len(expected))
    assert run_fitfully(kernels, rng, False, most_nodes=1500) == ([], len(expected))


def test_probes_estimate_the_solutions_without_bias(name):
    pieces = [group for size in (1, 2, 3) for group in combinations(range(9), size)]
    kernel = Plan(name).build(dancing.Problem.from_options(pieces)._matrix)
    probes = 4000 if name in ("plain", "links") else 100  # the others follow many paths at once
    estimates = [kernel.probe(as_path([]), seed).solutions for seed in range(probes)]
    assert np.mean(estimates) == pytest.approx(12644, rel=0.15)  # OEIS A001680


def test_a_search_with_more_solutions_than_a_batch_holds_loses_none(name, monkeypatch):
    monkeypatch.setattr("dancing.kernels.plain.BATCH_ENTRIES", 1000)  # too slow to fill a real one
    items, bell_number = (7, 877) if name == "plain" else (10, 115_975)
    pieces = [group for size in range(items) for group in combinations(range(items), size + 1)]
    kernel = Plan(name).build(dancing.Problem.from_options(pieces)._matrix)
    kernel.start(as_path([]))
    found = run_out(kernel, budget=10**9)
    assert len(set(found)) == len(found) == bell_number


def test_items_that_come_first_are_branched_on_first(name):
    matrix = dancing.Problem.from_options(["a", "a", "b", "b", "b"])._matrix
    for first, options in enumerate([[0, 1], [2, 3, 4]]):
        kernel = Plan(name, as_path([1, 0] if first else [0, 1]), first=first).build(matrix)
        kernel.start(as_path([]))
        assert sorted(kernel.branching().options) == options
