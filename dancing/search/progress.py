"""How far along a search is.

The share of the top branches that are done says little: on a lopsided tree it sits at 99%. So we
compare the nodes visited with an estimate, from random probes, of those in the tasks that are left.
"""

from __future__ import annotations

import random
import time
from collections import deque
from collections.abc import Callable, Sequence

from dancing.kernels.kernel import Kernel
from dancing.kernels.plan import Plan
from dancing.kernels.task import Task
from dancing.model.matrix import Ints, Matrix
from dancing.model.stats import Progress, Stats
from dancing.search.goals import Goal
from dancing.search.ledger import Ledger

_INTERVAL = 0.25  # seconds between reports
_PROBING_SHARE = 0.015  # of the time
_SMOOTHING = 0.2  # the least weight of the newest figure in a running mean
_REPORTS_A_RATE = 40  # enough to even out the arrival of long slices
_HUGE = 1e300


class Reporter:
    """Calls the caller's function with the progress, a few times a second."""

    def __init__(self, callback: Callable[[Progress], object], matrix: Matrix, goal: Goal) -> None:
        self._callback = callback
        self._matrix = matrix
        self._goal = goal
        self._random = random.Random(0)
        self._plan: Plan | None = None
        self._kernel: Kernel | None = None  # our own, since a probe drops the search in hand
        self._credit = 0.0  # seconds that we may yet spend on probes
        self._recent: deque[tuple[float, int]] = deque(maxlen=_REPORTS_A_RATE)  # times and nodes
        self._left = 0.0  # nodes
        self._surveys = 0

    def follow(self, plan: Plan) -> None:
        """Start afresh, since another plan has another tree and another pace."""
        self._plan, self._kernel = plan, None
        self._surveys = 0
        self._recent.clear()

    def report_if_due(self, ledger: Ledger, stats: Callable[[], Stats]) -> None:
        now, nodes, recent = time.monotonic(), ledger.all_nodes, self._recent
        if not recent:
            recent.append((now, nodes))
        elapsed, visited = now - recent[-1][0], nodes - recent[-1][1]
        if elapsed < _INTERVAL:
            return
        rate = (nodes - recent[0][1]) / (now - recent[0][0])
        recent.append((now, nodes))
        if (share := ledger.share) is not None:
            left = stats().seconds * (1 - share) / share if share > 0 else None
            self._callback(Progress(stats(), share, rate, left))
            return
        self._credit = min(self._credit + elapsed * _PROBING_SHARE, _INTERVAL / 10)
        self._left -= min(visited, self._left / 2)
        if self._credit > 0 and self._plan:
            self._survey(self._plan, ledger.tasks())
        known = self._surveys > 0
        share = min(nodes / max(nodes + self._left, 1), 0.9999) if known else 0.0
        left = self._left / rate if known and rate else None
        self._callback(Progress(stats(), share, rate, left))

    def conclude(self, stats: Stats) -> None:
        if stats.complete:
            self._callback(Progress(stats, 1.0, stats.nodes / max(stats.seconds, 1e-9), 0.0))

    def _survey(self, plan: Plan, tasks: Sequence[Task]) -> None:
        """Fold a new estimate of the nodes left into the running one."""
        began = time.perf_counter()
        if self._kernel is None:
            bare, wrapper = plan.build(self._matrix), self._goal.wrapper
            self._kernel = wrapper(bare, self._matrix) if wrapper else bare
        kernel = self._kernel
        if self._goal.cutoff is not None:
            kernel.allowance = self._goal.cutoff
        total, rounds = 0.0, 0
        while not rounds or time.perf_counter() - began < self._credit:
            for path, weight in self._sample(tasks):
                total += weight * min(kernel.probe(path, self._random.getrandbits(31)).nodes, _HUGE)
            rounds += 1
        self._credit -= time.perf_counter() - began
        self._surveys += 1
        self._left += (min(total / rounds, _HUGE) - self._left) * max(1 / self._surveys, _SMOOTHING)

    def _sample(self, tasks: Sequence[Task]) -> list[tuple[Ints, float]]:
        """A few subtrees, each with the number that it stands for.

        Subtrees are ranked from the shallowest, which hold most of the work, and one is drawn from
        each group of 1, 1, 2, 4, 8... of them.
        """
        subtrees = []
        for task in tasks:
            depths = (task.path >= 0).cumsum().tolist()
            subtrees += [(depths[fork] - 1, task, fork) for fork in task.forks]
            subtrees.append((depths[-1] if depths else 0, task, -1))
        subtrees.sort(key=lambda subtree: subtree[0])
        sample: list[tuple[Ints, float]] = []
        start = 0
        while group := subtrees[start : max(1, 2 * start)]:
            _, task, fork = self._random.choice(group)
            sample.append((task.path if fork < 0 else task.other_side(fork), len(group)))
            start += len(group)
        return sample
