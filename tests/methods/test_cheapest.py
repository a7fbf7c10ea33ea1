import contextlib
import io
import random
import re
import subprocess
import sys
from dataclasses import replace
from itertools import product
from unittest.mock import Mock, patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dancing
from dancing.kernels.task import Task, as_path, root_path
from dancing.methods.method import Report, Turn
from dancing.methods.outside.messages import Finding
from dancing.methods.priced import ascent, fresh
from dancing.methods.priced.ascent import Ascent
from dancing.methods.priced.fixed import FixedPrices
from dancing.methods.priced.method import BranchAndBound
from dancing.methods.priced.optimiser import Optimiser
from dancing.methods.priced.relaxation import Relaxation
from dancing.model import limits
from dancing.parallel.backlog import Backlog
from dancing.planning.plan import KERNELS, WEIGHING_KERNELS, Plan
from dancing.search.questions import Cheapest
from tests import soak
from tests.bench import hard_problems
from tests.search.samples import job_of
from tests.support import (
    FIELD,
    brute_force,
    least_cost,
    needs_field,
    random_problem,
    weighted_problem,
    without_children,
)

seeds = st.integers(0, 2**32)
COSTS = [
    lambda rng: rng.randint(-9, 20),
    lambda rng: rng.randint(0, 1),
    lambda rng: rng.choice((-1, 0, 1)) * 249_997 + rng.randint(-3, 3),
    lambda rng: rng.choice((0, 0, 10**9)) + rng.randint(0, 5),
    lambda rng: 7 * rng.randint(-3, 3),
    lambda rng: rng.choice((-1, 0, 1)) * (limits.COST - 3) + rng.randint(-3, 3),
]


def priced_problem(rng, weights=True, **features):
    """Colours, bounds, weights and restrictions; and costs that tie, or dwarf their differences."""
    weighted = weights and rng.random() < 0.4
    problem = weighted_problem(rng, repeats=False) if weighted else random_problem(rng, **features)
    cost = rng.choice(COSTS)
    costs = np.array([cost(rng) for _ in range(problem.option_count)], dtype=np.int64)
    problem = replace(problem, _matrix=replace(problem._matrix, costs=costs))
    with contextlib.suppress(dancing.InputError):
        problem = problem.restrict(*([rng.randrange(15)][: rng.randrange(2)] for _ in range(2)))
    return problem


def all_costs(problem):
    return sorted(dancing.Solution(problem, cover).cost for cover in brute_force(problem))


def assert_cheapest(problem, found, k):
    assert [solution.cost for solution in found] == all_costs(problem)[:k]
    assert len(set(found)) == len(found)
    assert not any(dancing.check(problem, solution) for solution in found)


def priced_queens(n, seed):
    rng, builder = random.Random(seed), dancing.Builder()
    builder.primary(*((line, k) for line in "rc" for k in range(n)))
    builder.secondary(*((line, k) for line in "ab" for k in range(-n, 2 * n)))
    for r in range(n):
        for c in range(n):
            items = [("r", r), ("c", c), ("a", r + c), ("b", r - c)]
            builder.option(items, cost=rng.randint(-500, 1000))
    return builder.build()


@pytest.mark.parametrize("kernel", [None, *KERNELS])
@given(seeds, st.integers(1, 5))
def test_the_cheapest_are_those_of_brute_force(kernel, seed, k):
    problem = priced_problem(random.Random(seed), kernel in (None, *WEIGHING_KERNELS))
    assert_cheapest(problem, dancing.cheapest(problem, k, kernel=kernel), k)


@pytest.mark.parametrize("kernel", KERNELS)
@settings(max_examples=settings().max_examples // 20)
@given(seeds, st.integers(1, 5))
def test_workers_find_the_same(kernel, seed, k):
    problem = priced_problem(random.Random(seed), kernel in WEIGHING_KERNELS, options=14)
    assert_cheapest(problem, dancing.cheapest(problem, k, kernel=kernel, workers=2), k)


@settings(max_examples=2 * settings().max_examples)
@given(seeds, st.integers(1, 4))
def test_any_run_of_pauses_splits_and_lost_replies_finds_the_cheapest(seed, k):
    rng = random.Random(seed)
    problem = priced_problem(rng, options=13)
    matrix, question = problem._matrix, Cheapest(problem, k)
    kernels = [
        kind(Plan("links").build(matrix), matrix, k) for kind in (fresh.FreshPrices, FixedPrices)
    ]
    kernels[0]._handover.reach = rng.choice((0, 0, 4))  # or the inner kernel would do it all
    tasks, method = [Task(root_path(problem))], BranchAndBound(job_of(question))
    while tasks:
        if rng.random() < 0.1:
            method._backlog = Backlog(tasks)
            bound = question.incomplete("", dancing.Stats(), lambda: method._bound(0.5)).bound
            assert bound is None or all(bound <= cost for cost in all_costs(problem))
        task, kernel = tasks.pop(rng.randrange(len(tasks))), rng.choice(kernels[:1] + kernels)
        tasks += [task.backtrack()] if task.forks else []
        kernel.allowance = question.cutoff
        kernel.start(task.path)
        if rng.random() < 0.2 and len((branching := kernel.branching()).options):
            tasks += map(Task, branching.children(task.path))
            continue
        searched = kernel.advance(rng.randint(1, 6), listing=True)
        if rng.random() < 0.1:
            tasks.append(Task(task.path))
            continue
        question.add([searched.batch], 0)
        tasks += [] if searched.finished else [kernel.remaining()]
    assert_cheapest(problem, question.best, k)


@given(seeds)
def test_bound_and_reduced_costs_never_overstate_a_cover(seed):
    problem = priced_problem(random.Random(seed))
    relaxation = Relaxation.of(problem._matrix)
    bound, reduced_costs = Ascent(problem._matrix, relaxation).price(as_path([]))
    for cover in map(list, brute_force(problem)):
        assert bound + reduced_costs[cover].sum() <= relaxation.costs[cover].sum()


@pytest.mark.parametrize(("kernel", "workers"), [(None, None), (None, 2), ("plain", None)])
def test_queens_agree_with_integer_programming(kernel, workers):
    problem = priced_queens(10 if kernel else 14, seed=1)
    (best,) = dancing.cheapest(problem, kernel=kernel, workers=workers)
    assert (best.cost, dancing.check(problem, best)) == (least_cost(problem), [])


@pytest.mark.parametrize("seed", range(8))
def test_rosters_agree_with_integer_programming(seed):
    rng, builder = random.Random(seed), dancing.Builder()
    shifts, cost = range(14), COSTS[(0, 1, 4)[seed % 3]]
    builder.primary(*shifts, times=(2, 3))
    builder.primary(*"ABCDEFGHIJ", times=(1, 2))
    builder.secondary(*"wxyz")
    for _ in range(150):
        items = [rng.choice("ABCDEFGHIJ"), *rng.sample(shifts, rng.randint(1, 4))]
        builder.option(items + rng.sample("wxyz", rng.randint(0, 1)), cost=cost(rng))
    problem = builder.build()
    (best,) = dancing.cheapest(problem, kernel="links")
    assert (best.cost, dancing.check(problem, best)) == (least_cost(problem), [])


@settings(max_examples=settings().max_examples // 20)
@given(seeds, st.integers(1, 5))
def test_highs_can_be_forced(seed, k):
    problem = priced_problem(random.Random(seed))
    assert_cheapest(problem, dancing.cheapest(problem, k, kernel="highs"), k)


@given(seeds, st.integers(1, 4))
def test_highs_finds_the_cheapest_and_never_overstates_its_bound(seed, k):
    problem = priced_problem(random.Random(seed))
    question, covers = Cheapest(problem, k), set(brute_force(problem))
    highs, report = Optimiser(job_of(question, kernel="highs")), Report()
    with without_children():
        while not (report.done or report.gave_up):
            question.add((report := highs.advance(Turn(1))).found, 0)
            covers -= {tuple(batch[0].tolist()) for batch in report.found}
            assert all(dancing.Solution(problem, c).cost >= report.bound for c in covers)
    if report.done:
        assert_cheapest(problem, question.best, k)


def test_highs_proves_a_tight_roster_and_progress_shows_cost_and_bound():
    text = hard_problems.text("pricedroster-10", 0)
    # Only a few prices, so that the proof is short.
    text = re.sub(r"\|\d$", lambda cost: f"|{int(cost[0][1]) // 7}", text, flags=re.MULTILINE)
    problem, reports = dancing.read(io.StringIO(text)), []
    (best,) = dancing.cheapest(problem, progress=reports.append)
    assert (best.cost, dancing.check(problem, best)) == (least_cost(problem), [])
    bounds = [report.bound for report in reports if report.bound is not None]
    assert bounds == sorted(bounds)
    assert bounds[-1] == reports[-1].cost == best.cost


def test_a_priced_roster_with_no_cover_is_refuted():
    problem = dancing.read(io.StringIO(hard_problems.text("noroster-10", 0).rstrip() + " |1"))
    assert dancing.cheapest(problem) == []


def test_a_cover_that_breaks_a_rule_is_refused():
    problem = dancing.Problem.from_options(["ab", "a", "b"])
    highs = Optimiser(job_of(Cheapest(problem, 1)))
    with pytest.raises(dancing.Error, match="item 'b' is covered 0 times"):
        highs._hear(Finding(covers=(as_path([1]),)))


def test_many_cheapest_agree_with_listing_them_all():
    problem = priced_queens(9, seed=2)
    costs = sorted(solution.cost for solution in dancing.solutions(problem))
    found = dancing.cheapest(problem, 100, kernel="links")
    assert [solution.cost for solution in found] == costs[:100]


def test_the_bound_prunes():
    """There are over 10^14 ways to place these queens."""
    problem, updates = priced_queens(24, seed=1), []
    dancing.cheapest(problem, kernel="links", progress=updates.append)
    assert updates[-1].stats.nodes < 10_000


def test_a_stopped_search_gives_its_best_and_a_bound_and_resumes(tmp_path, ticking, childless):
    problem, stops = priced_queens(14, seed=3), []
    expected = [solution.cost for solution in dancing.cheapest(problem, 3, kernel="links")]
    while True:
        timeout = 0.004 * 1.5 ** len(stops)
        try:
            found = dancing.cheapest(problem, 3, timeout=timeout, checkpoint=tmp_path / "saved")
            break
        except dancing.Incomplete as stop:
            stops.append(stop)
    assert [solution.cost for solution in found] == expected
    assert stops
    for stop in stops:
        assert stop.bound <= expected[0]
        assert not any(dancing.check(problem, solution) for solution in stop.best)
    assert dancing.cheapest(problem, 3, checkpoint=tmp_path / "saved") == found
    with pytest.raises(dancing.InputError, match="cheapest 3"):
        dancing.cheapest(problem, 2, checkpoint=tmp_path / "saved")


def test_a_kernel_gets_few_nodes_at_a_time_where_each_is_dear():
    """It cannot be interrupted, and a node of this assignment visits thousands of options."""
    rng, builder = random.Random(0), dancing.Builder()
    builder.primary(*range(200))
    for worker, job in product(range(100), range(100, 200)):
        builder.option([worker, job], cost=rng.randrange(10**6))
    builder.primary(*"abc")  # the relaxation takes half of each pair, so it leaves a gap
    for items, cost in ("ab", 0), ("bc", 0), ("ac", 0), ("a", 10**7):
        builder.option(list(items), cost=cost)
    matrix = builder.build()._matrix
    inner = Mock(wraps=Plan("links").build(matrix))
    kernel = fresh.FreshPrices(inner, matrix, 1)
    kernel.start(as_path([]))
    while not inner.advance.called:
        assert not kernel.advance(1, listing=True).finished
    assert inner.advance.call_args.args[0] < 5000


@given(seeds)
def test_a_gap_and_a_hint(seed):
    problem = priced_problem(rng := random.Random(seed))
    soak.nearly_cheapest(problem, brute_force(problem), rng)


@given(seeds, st.integers(1, 3))
def test_an_ascent_may_pause_at_every_round(seed, k):
    problem = priced_problem(random.Random(seed))
    with patch.object(ascent, "_LONGEST_CALL", -1):
        assert_cheapest(problem, dancing.cheapest(problem, k, kernel="plain"), k)


def test_too_many_rows_for_the_simplex_method():
    rng, builder = random.Random(0), dancing.Builder()
    pairs = [[rng.randint(0, 99) for _ in range(2)] for _ in range(fresh.MOST_ROWS + 1)]
    for item, costs in enumerate(pairs):
        builder.primary(item)
        for cost in costs:
            builder.option([item], cost=cost)
    assert dancing.cheapest(builder.build())[0].cost == sum(map(min, pairs))


def test_a_small_problem_loads_no_compiler():
    script = """if True:
        import io, sys, dancing
        problem = dancing.read(io.StringIO("a b c \\n a |1 \\n b |1 \\n c |1 \\n a b |1"))
        (best,) = dancing.cheapest(problem)
        print(best.options, best.cost, "numba" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "(2, 3) 2 False\n"


@pytest.mark.parametrize("k", [0, -1, 1.5, "2", None, True])
def test_k_is_checked(k):
    with pytest.raises(dancing.InputError, match="k must be"):
        dancing.cheapest(dancing.Problem.from_options(["a"]), k)


def test_without_costs_any_covers_are_cheapest():
    assert len(dancing.cheapest(dancing.Problem.from_options(["ab", "a", "b"]), 5)) == 2


@needs_field
@pytest.mark.parametrize(("name", "cost"), [("nw41", 11307), ("nw42", 7656), ("nw36", 7314)])
def test_airline_crews(name, cost):
    problem = dancing.read(FIELD / "spp" / f"spp{name}.txt")
    (best,) = dancing.cheapest(problem)
    assert (best.cost, dancing.check(problem, best)) == (cost, [])
