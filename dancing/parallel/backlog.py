"""The queue of tasks that wait for a worker, filled lazily from the top of the tree."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import count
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

_tickets = count()


class Entry(NamedTuple):
    task: Task
    level: int = _BELOW_THE_TOP  # how far below a root the main process made it
    deaths: int = 0  # of workers that held it


class Backlog:
    """Tasks in depth-first order. Exploring the front one alone keeps the queue short.

    Attributes:
        running: By ticket: the tasks that are out with a worker.
        explored: The nodes that exploring has visited.
    """

    def __init__(self, tasks: Iterable[Task]) -> None:
        self.entries = deque(Entry(task, _BELOW_THE_TOP if task.forks else 0) for task in tasks)
        self.running: dict[int, list[Entry]] = {}
        self.explored = 0

    def __len__(self) -> int:
        return len(self.entries)

    def tasks(self) -> list[Task]:
        """All the work that is not yet committed."""
        return [entry.task for group in (*self.running.values(), self.entries) for entry in group]

    def hand_out(self, entries: list[Entry]) -> int:
        self.running[ticket := next(_tickets)] = entries
        return ticket

    def recall(self) -> None:
        """Take back the running tasks."""
        while self.running:
            self.put_back(self.running.popitem()[1])

    def put_back(self, entries: Sequence[Entry]) -> None:
        self.entries.extendleft(reversed(entries))

    def take(self, most: int) -> list[Entry]:
        """Tasks from the front. One that may have killed a worker travels alone."""
        taken = [self.entries.popleft()]
        while self.entries and len(taken) < most and not taken[0].deaths + self.entries[0].deaths:
            taken.append(self.entries.popleft())
        return taken

    def explore(self, kernel: Kernel, depth: int, wanted: int) -> None:
        """Branch until the first `wanted` tasks are leaves, or lie `depth` levels down."""
        deadline = clock.now() + _LONGEST_EXPLORATION
        place = 0
        while place < min(wanted, len(self)) and clock.now() < deadline:
            if self.entries[place].level >= depth or not self._branch(place, kernel):
                place += 1

    def split(self, kernel: Kernel, wanted: int) -> None:
        """Make about `wanted` tasks out of fewer, from the shallowest branches of the first."""
        deadline = clock.now() + _LONGEST_EXPLORATION
        while len(self) < wanted and self.entries[0].task.forks and clock.now() < deadline:
            kept, given = self.entries[0].task.split()
            self.entries[0] = self.entries[0]._replace(task=kept)
            self.entries.append(Entry(given))
            self._branch(len(self) - 1, kernel)  # the other side of a fork holds all its siblings

    def postpone(self) -> None:
        """Send the first task to the back, but for its shallowest untried branch."""
        if self.entries[0].task.forks:
            kept, given = self.entries[0].task.split()
            self.entries[0] = Entry(given)
            self.entries.append(Entry(kept))

    def _branch(self, place: int, kernel: Kernel) -> bool:
        """Replace a task that has no forks with its children, if it has any."""
        task, level, _ = self.entries[place]
        kernel.start(task.path)
        branching = kernel.branching()
        if not len(branching.options):
            return False
        children = [
            Entry(Task(path, (), task.weight), min(level + 1, _BELOW_THE_TOP))
            for path in _parts(task.path, branching)
        ]
        self.explored += min(len(branching.options), len(children))
        self.entries.rotate(-place)
        self.entries.popleft()
        self.put_back(children)
        self.entries.rotate(place)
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
