"""How long the rest of a search will take, which is the time that merging has to beat."""

from __future__ import annotations

import math
import time

from dancing.kernels.kernel import Kernel
from dancing.search.ledger import Ledger

_SHORTEST_TIMING, _LONGEST_TIMING = 0.006, 0.04  # seconds
_TELLING_NODES = 5000  # the first nodes are dear: they lie near the root, and fill lazy tables
_FORKS_PROBED = 3  # nearly all the work of a task lies beyond its shallowest forks
_PROBING_SHARE = 0.05  # of the time spent on merging
_SHORTEST_PROBING, _LONGEST_PROBING = 0.001, 0.2  # seconds


class Stopwatch:
    """Times the first slices of a search in this thread.

    Attributes:
        pace: Processor seconds a node in the best slice, since noise and warming up only ever add.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._began = self._time = time.thread_time()
        self._first_nodes = self._nodes = ledger.nodes
        self.pace = math.inf

    def has_timed_enough(self, _: float) -> bool:
        """Call this after each slice."""
        now, nodes = time.thread_time(), self._ledger.nodes
        if nodes > self._nodes and now > self._time:
            self.pace = min(self.pace, (now - self._time) / (nodes - self._nodes))
            self._time, self._nodes = now, nodes
        telling = nodes - self._first_nodes >= _TELLING_NODES
        return now - self._began >= (_SHORTEST_TIMING if telling else _LONGEST_TIMING)


class Forecast:
    """Knuth's estimate for the tasks in a ledger, made finer as more comes to depend on it."""

    def __init__(
        self, kernel: Kernel, ledger: Ledger, pace: float, floor: float, limit: int | None = None
    ) -> None:
        tasks = ledger.tasks()
        self._paths = [t.other_side(fork) for t in tasks for fork in t.forks[:_FORKS_PROBED]]
        self._paths += [task.path for task in tasks if len(task.forks) < _FORKS_PROBED]
        self._kernel = kernel
        self._pace = pace
        self._floor = floor
        self._most_nodes = math.inf
        if limit is not None:  # the search stops there, however vast its tree
            self._most_nodes = min(limit, 1e200) * (max(ledger.nodes, 1) / max(ledger.solutions, 1))
        self._probes, self._nodes, self._probed_seconds = 0, 0.0, 0.0

    def seconds(self, stake: float = 0.0) -> float:
        """The forecast, when `stake` seconds have been spent on the strength of it."""
        worth = min(_SHORTEST_PROBING + _PROBING_SHARE * stake, _LONGEST_PROBING)
        while self._probed_seconds < worth:
            began = time.thread_time()
            path = self._paths[self._probes % len(self._paths)]
            self._nodes += self._kernel.probe(path, self._probes).nodes
            self._probes += 1
            self._probed_seconds += time.thread_time() - began
        nodes = min(self._nodes / self._probes * len(self._paths), self._most_nodes)
        return max(self._floor, self._pace * nodes)
