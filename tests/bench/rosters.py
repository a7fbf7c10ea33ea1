"""Rosters: the cheapest beside HiGHS and CP-SAT on one thread each, and why there is none.

    python -m tests.bench.rosters [proofs] [large] [why] [brute]

Times are wall time of the call. `proofs` takes about 90 s, `large` 90 s, `why` 5 s, and
`brute`, which checks 5,000 random problems against brute force, two minutes.
"""

import io
import multiprocessing
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec

import dancing
from tests.bench import cheapest, hard_problems
from tests.bench.cheapest import Result


def hard(name, seed):
    return dancing.read(io.StringIO(hard_problems.text(name, seed)))


def cp_sat(problem, seconds):
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    options = list(map(problem.option, range(problem.option_count)))
    chosen = [model.new_bool_var("") for _ in options]
    bounds = problem.bounds | dict.fromkeys(problem.secondary, (0, 1))
    users = {item: [] for item in bounds}
    for option, variable in zip(options, chosen, strict=True):
        for item in option.items:
            users[item].append(variable)
    for item, (least, most) in bounds.items():
        model.add_linear_constraint(sum(users[item]), least, most)
    model.minimize(sum(option.cost * x for option, x in zip(options, chosen, strict=True)))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    status = solver.solve(model)
    cost = None if status == cp_model.UNKNOWN else round(solver.objective_value)
    bound = None if status == cp_model.OPTIMAL else solver.best_objective_bound
    return Result(solver.wall_time, cost, bound)


def apart(solver, *arguments):
    """In a fresh process, since OR-Tools brings a HiGHS of its own that may clash with ours."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(solver, *arguments).result()


def peers(problem, seconds):
    sat = apart(cp_sat, problem, seconds) if find_spec("ortools") else "not installed"
    return apart(cheapest.highs, problem, seconds), sat


def proofs():
    print("| Problem | Least cost | dancing (s) | HiGHS (s) | Ratio | CP-SAT (s) |")
    for seed in range(3):
        problem = hard("pricedroster-10", seed)
        own, (highs, sat) = cheapest.ours(problem), peers(problem, 20)
        assert own.bound is not None or highs.bound is not None or own.cost == highs.cost
        ratio = own.seconds / highs.seconds
        print(f"| pricedroster-10 {seed} | {own.cost} | {own} | {highs} | {ratio:.2f} | {sat} |")


def large():
    problem, reports = hard("pricedroster-30", 0), []
    own = cheapest.ours(problem, 30, progress=reports.append)
    first = next(report for report in reports if report.cost is not None)
    print(f"pricedroster-30 0: cost {first.cost} by {first.stats.seconds:.2f} s")
    print(f"  dancing: {own}, {own.cost / 1092 - 1:.2%} above the optimum", flush=True)
    print("  HiGHS: {}\n  CP-SAT: {}".format(*peers(problem, 30)))


def why():
    problem, began = hard("noroster-10", 0), time.perf_counter()
    items = dancing.conflict(problem, timeout=60)
    print(f"noroster-10 0: {len(items)} items in {time.perf_counter() - began:.2f} s:", *items)


def brute():
    from tests.methods.test_cheapest import assert_cheapest, priced_problem
    from tests.support import without_children
    from tests.test_conflicts import assert_least, restricted_problem

    conflicts = 0
    for seed in range(5000):
        problem, k = priced_problem(random.Random(seed)), 1 + seed % 3
        assert_cheapest(problem, dancing.cheapest(problem, k), k)
        with without_children():  # starting 5,000 of them would take most of the time
            assert_cheapest(problem, dancing.cheapest(problem, k, kernel="highs"), k)
        problem = restricted_problem(random.Random(seed))
        assert_least(problem, items := dancing.conflict(problem))
        conflicts += items is not None
    print(f"5,000 optima, by default and by HiGHS, and {conflicts:,} conflicts agree")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("proofs", "large", "why", "brute"):
        globals()[name]()
