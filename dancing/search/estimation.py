"""Predicting a search from random descents of its tree (Knuth's estimator)."""

from __future__ import annotations

import math
import random
import time
from contextlib import closing

import numpy as np

from dancing.kernels.task import Task
from dancing.model.incomplete import Incomplete
from dancing.model.problem import Problem, require_problem
from dancing.model.stats import Estimate, Stats
from dancing.runtime.clock import clock
from dancing.search.goals import Count, root_path
from dancing.search.ledger import Ledger
from dancing.search.runner import Order, Runner
from dancing.search.settings import Settings
from dancing.search.stages import Stage, stages
from dancing.search.transport import never

_PROBING_SECONDS = 0.7
_TIMING_SECONDS = 0.2  # of real search, to learn the cost of a node


def estimate_search(problem: Problem, settings: Settings, seed: int | None) -> Estimate:
    """The estimate for a search that visits every solution. It is exact if the search is tiny."""
    require_problem(problem)
    began = clock()
    deadline = time.monotonic() + (math.inf if settings.timeout is None else settings.timeout)
    matrix, root = problem._matrix, root_path(problem)
    with closing(stages(matrix, Count(), settings, Ledger.of([Task(root)]))) as all_stages:
        for stage in all_stages:
            if time.monotonic() >= deadline:
                raise Incomplete(settings.timeout_message, Stats())
            if not isinstance(stage, Stage) or stage.inline:  # a stopgap predicts the wrong search
                continue
            set_up = clock() - began
            runner = Runner(matrix, stage.plan, False, bare_kernel=stage.kernel)
            seconds = min(_TIMING_SECONDS, (deadline - time.monotonic()) / 4)
            trial = runner.serve(Order([Task(root)], seconds), never)
            if trial.rest is None:
                seconds, name = set_up + trial.seconds, stage.plan.kernel
                return Estimate(trial.nodes, 0, _as_float(trial.found), 0, seconds, 0, 0, name)
            began = clock()
            last = stage
    generator = random.Random(seed)
    deadline = min(deadline, time.monotonic() + _PROBING_SECONDS)
    probes: list[tuple[float, float]] = []
    while len(probes) < 2 or time.monotonic() < deadline:
        probes.append(last.kernel.probe(root, generator.getrandbits(31))[:2])
    (nodes, nodes_error), solutions = map(_mean_and_error, np.array(probes).T)
    pace = trial.seconds / max(trial.nodes, 1) / max(1, settings.worker_count)
    nodes = max(nodes, trial.nodes)
    return Estimate(
        nodes,
        nodes_error,
        max(solutions[0], _as_float(trial.found)),
        solutions[1],
        set_up + nodes * pace,
        nodes_error * pace,
        len(probes),
        last.plan.kernel,
    )


def _as_float(number: int) -> float:
    return float(number) if number.bit_length() < 1024 else math.inf


def _mean_and_error(values: np.ndarray[tuple[int], np.dtype[np.float64]]) -> tuple[float, float]:
    scale = float(values.max())  # so that squares do not overflow
    if scale in (0, math.inf):
        return scale, scale
    scaled = values / scale
    return float(scaled.mean()) * scale, float(scaled.std(ddof=1)) / math.sqrt(len(values)) * scale
