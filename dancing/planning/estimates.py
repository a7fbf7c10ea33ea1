"""The size of a tree from random descents, each an unbiased estimate of it (Knuth, 1975)."""

import math
import random
from collections.abc import Sequence

from dancing.kernels.kernel import Kernel
from dancing.kernels.task import Task
from dancing.model.matrix import Ints
from dancing.runtime import clock

_FIRST_PROBING = 0.001  # seconds
_PROBING_SHARE = 0.015  # of the time after that
_LONGEST_PROBING = 0.025
_SMOOTHING = 0.2  # the least weight of the newest probes
_HUGE = 1e300


class Mean:
    """The mean of some probes' estimates, which may be vast or infinite."""

    def __init__(self) -> None:
        self.estimates: list[float] = []
        self.value = 0.0

    def add(self, estimate: float) -> None:
        self.estimates.append(estimate)
        if self.value < math.inf:
            self.value += (estimate - self.value) / len(self.estimates)

    def error(self) -> float:
        """One standard error. It takes two estimates."""
        count = len(self.estimates)
        spread = math.hypot(*(estimate - self.value for estimate in self.estimates))
        return spread / math.sqrt(count * (count - 1)) if self.value < math.inf else math.inf


class NodesLeft:
    """A running estimate of the nodes in a search's tasks, for a small share of its time."""

    def __init__(self, rng: random.Random) -> None:
        self.value = 0.0
        self._rng = rng
        self._refinements = 0
        self._paid_until = clock.clock() - _FIRST_PROBING / _PROBING_SHARE

    def subtract(self, visited: int) -> None:
        self.value -= min(visited, self.value / 2)

    def is_due(self) -> bool:
        return not self._refinements or self._credit() >= _FIRST_PROBING

    def refine(self, kernel: Kernel, tasks: Sequence[Task]) -> None:
        began, credit, mean = clock.clock(), self._credit(), Mean()
        groups = _by_depth(tasks)
        while not mean.estimates or clock.clock() - began < credit:
            mean.add(min(sum(self._probe(kernel, group) for group in groups), _HUGE))
        self._paid_until = began + (clock.clock() - began - credit) / _PROBING_SHARE
        self._refinements += 1
        self.value += (mean.value - self.value) * max(1 / self._refinements, _SMOOTHING)

    def _credit(self) -> float:
        return min((clock.clock() - self._paid_until) * _PROBING_SHARE, _LONGEST_PROBING)

    def _probe(self, kernel: Kernel, group: list[tuple[Task, int]]) -> float:
        task, fork = self._rng.choice(group)
        path: Ints = task.path if fork < 0 else task.other_side(fork)
        return len(group) * kernel.probe(path, self._rng.getrandbits(31)).nodes


def _by_depth(tasks: Sequence[Task]) -> list[list[tuple[Task, int]]]:
    """The subtrees, in groups of 1, 1, 2, 4, 8... from the shallowest, which hold most work.

    Each is the other side of a task's fork or, at -1, the end of its path.
    """
    subtrees = []
    for task in tasks:
        depths = (task.path >= 0).cumsum().tolist()
        subtrees += [(depths[fork] - 1, task, fork) for fork in task.forks]
        subtrees.append((depths[-1] if depths else 0, task, -1))
    subtrees.sort(key=lambda subtree: subtree[0])
    ends = [1 << k for k in range((len(subtrees) - 1).bit_length() + 1)]
    return [[subtree[1:] for subtree in subtrees[end // 2 : end]] for end in ends]
