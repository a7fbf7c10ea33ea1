"""Cheapest covers, against HiGHS on one thread.

    python -m tests.bench.cheapest [FILE ...]

Files add problems of your own, such as OR-Library's. Times are wall time without start-up and
compilation; a solver that is stopped at the time limit shows its best cost and its bound.
"""

import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

import dancing
from dancing.model.matrix import UNBOUNDED
from tests.bench.problems import PROBLEMS, as_problem, priced, queens

RUNS = 3
TIME_LIMIT = 60


class Result(NamedTuple):
    seconds: float
    cost: int | None
    bound: float | None  # None once the cost is proved least

    def __str__(self):
        if self.bound is None:
            return f"{self.seconds:.3f}"
        return f"stopped at {self.cost}, bound {self.bound:.0f}"


def ours(problem, seconds=TIME_LIMIT, **keywords):
    began = time.perf_counter()
    try:
        best, bound = dancing.cheapest(problem, timeout=seconds, **keywords), None
    except dancing.Incomplete as stop:
        best, bound = stop.best, stop.bound
    seconds = time.perf_counter() - began
    assert not any(dancing.check(problem, solution) for solution in best)
    return Result(seconds, best[0].cost if best else None, bound)


def highs(problem, seconds=TIME_LIMIT):
    import highspy

    matrix, solver = problem._matrix, highspy.Highs()
    assert not matrix.has_colors
    settings = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": seconds}
    for name, value in settings.items():
        solver.setOptionValue(name, value)
    model, spare = highspy.HighsLp(), len(problem.secondary)
    model.num_row_, model.num_col_ = matrix.item_count, matrix.option_count
    model.row_lower_ = np.concatenate([matrix.lower, np.zeros(spare)])
    upper = np.where(matrix.upper == UNBOUNDED, np.inf, matrix.upper)
    model.row_upper_ = np.concatenate([upper, np.ones(spare)])
    model.col_lower_, model.col_upper_ = np.zeros(model.num_col_), matrix.usable.astype(float)
    model.col_cost_ = matrix.costs_or_zeros.astype(float)
    model.integrality_ = [highspy.HighsVarType.kInteger] * model.num_col_
    model.a_matrix_.start_, model.a_matrix_.index_ = matrix.starts, matrix.items
    model.a_matrix_.value_ = matrix.weights.astype(float)
    solver.passModel(model)
    began = time.perf_counter()
    solver.run()
    seconds, info = time.perf_counter() - began, solver.getInfo()
    cost = info.objective_function_value
    stopped = solver.getModelStatus() == highspy.HighsModelStatus.kTimeLimit
    bound = info.mip_dual_bound if stopped else None
    return Result(seconds, round(cost) if np.isfinite(cost) else None, bound)


def typical(solver, problem):
    results = [solver(problem)]
    if results[0].bound is None:
        results += [solver(problem) for _ in range(RUNS - 1)]
    return results[0]._replace(seconds=median(result.seconds for result in results))


def main(files=()):
    problems = {"priced-queens-24": PROBLEMS["priced-queens-24"]()}
    for n, seed in (20, 1), (24, 2), (24, 3):
        problems[f"priced-queens-{n}, seed {seed}"] = as_problem(priced(queens(n), seed))
    problems |= {Path(file).stem: dancing.read(file) for file in files}
    assert dancing.cheapest(problems["priced-queens-24"])[0].cost == 24_167  # and loads the kernels

    print("| Problem | Least cost | dancing (s) | HiGHS (s) | Speed-up |\n|---|--:|--:|--:|--:|")
    for name, problem in problems.items():
        own = typical(ours, problem)
        peer = typical(highs, problem) if find_spec("highspy") else None
        ratio = ""
        if peer and own.bound is None and peer.bound is None:
            assert own.cost == peer.cost, (name, own.cost, peer.cost)
            ratio = f"{peer.seconds / own.seconds:.1f}"
        cost = own.cost if own.bound is None else ""
        print(f"| {name} | {cost} | {own} | {peer or 'not installed'} | {ratio} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
