"""The queue of tasks that wait for a worker, filled lazily from the top of the tree."""

import sys
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dancing.kernels.kernel import Kernel
from dancing.kernels.task import Branching, Task
from dancing.model.matrix import Ints
from dancing.runtime import clock

_BELOW_THE_TOP = sys.maxsize
_MOST_PARTS = 64  # that a node is divided into at once
_MOST_STEPS = 1 << 16  # in all their paths
_LONGEST_EXPLORATION = 0.02  # seconds, so that the main process stays alert on huge problems


class Queued(NamedTuple):
    task: Task
    level: int = _BELOW_THE_TOP  # how far below a root the main process made it


class Backlog:
    """Tasks in depth-first order. Exploring the front one alone keeps the queue short.

    Attributes:
        explored: The nodes that exploring has visited.
    """

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._queue = deque(Queued(task, _BELOW_THE_TOP if task.forks else 0) for task in tasks)
        self.explored = 0

    def __len__(self) -> int:
        return len(self._queue)

    def tasks(self) -> list[Task]:
        return [each.task for each in self._queue]

    def put_back(self, bundle: Sequence[Queued]) -> None:
        self._queue.extendleft(reversed(bundle))

    def take(self, most: int) -> list[Queued]:
        return [self._queue.popleft() for _ in range(min(most, len(self)))]

    def explore(self, kernel: Kernel, depth: int, wanted: int) -> None:
        """Branch until the first `wanted` tasks are leaves, or lie `depth` levels down."""
        deadline = clock.now() + _LONGEST_EXPLORATION
        place = 0
        while place < min(wanted, len(self)) and clock.now() < deadline:
            if self._queue[place].level >= depth or not self._branch(place, kernel):
                place += 1

    def split(self, kernel: Kernel, wanted: int) -> None:
        """Make about `wanted` tasks out of fewer, from the shallowest branches of the first."""
        deadline = clock.now() + _LONGEST_EXPLORATION
        while len(self) < wanted and self._queue[0].task.forks and clock.now() < deadline:
            kept, given = self._queue[0].task.split()
            self._queue[0] = self._queue[0]._replace(task=kept)
            self._queue.append(Queued(given))
            self._branch(len(self) - 1, kernel)  # the other side of a fork holds all its siblings

    def postpone(self) -> None:
        """Send the first task to the back, but for its shallowest untried branch."""
        if self._queue[0].task.forks:
            kept, given = self._queue[0].task.split()
            self._queue[0] = Queued(given)
            self._queue.append(Queued(kept))

    def _branch(self, place: int, kernel: Kernel) -> bool:
        """Replace a task that has no forks with its children, if it has any."""
        task, level = self._queue[place]
        kernel.start(task.path)
        branching = kernel.branching()
        if not len(branching.options):
            return False
        children = [
            Queued(Task(path, (), task.weight), min(level + 1, _BELOW_THE_TOP))
            for path in _parts(task.path, branching)
        ]
        self.explored += min(len(branching.options), len(children))
        self._queue.rotate(-place)
        self._queue.popleft()
        self.put_back(children)
        self._queue.rotate(place)
        return True


def _parts(path: Ints, branching: Branching) -> list[Ints]:
    """Paths that share out a node's solutions: its children, or groups of them if they are many."""
    options = branching.options
    if len(options) <= _MOST_PARTS:
        return list(branching.children(path))
    if branching.exclusive:  # a group is named by ruling out all the others
        groups = max(2, min(_MOST_PARTS // 2, _MOST_STEPS // len(options)))
        group_of = np.arange(len(options)) % groups
        return [np.concatenate([path, ~options[group_of != group]]) for group in range(groups)]
    return list(Branching(options[:_MOST_PARTS], exclusive=False).children(path))
