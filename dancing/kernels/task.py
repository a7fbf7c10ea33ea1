"""Parts of the search tree, named in a way that every kernel understands.

A *path* is an array of steps: `o` includes option `o`, and `~o` excludes it. It stands for the
solutions that obey every step. Paths hold option numbers alone, so they keep their meaning from
kernel to kernel, from process to process and in a checkpoint.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from dancing.model.matrix import Ints
from dancing.model.problem import Problem


def as_path(steps: Iterable[int]) -> Ints:
    return np.fromiter(steps, dtype=np.int32)


def root_path(problem: Problem) -> Ints:
    """The path to the top of a problem's tree."""
    return as_path([*problem.included, *(~option for option in problem.excluded)])


class Task(NamedTuple):
    """The work left to a depth-first search: the subtree where it stands, and its untried branches.

    Each *fork* is the position in `path` of an included option whose other side is still to be
    searched: the same steps up to there, and then that option excluded. However deep the search,
    its task is no larger than its path.
    """

    path: Ints
    forks: tuple[int, ...] = ()  # in increasing order
    weight: int = 1  # when counting, each solution here stands for this many
    receipt: bytes = b""  # by which the worker that handed it back knows it; it is not stored

    def other_side(self, fork: int) -> Ints:
        path = self.path[: fork + 1].copy()
        path[fork] = ~path[fork]
        return path

    def backtrack(self) -> Task | None:
        """What is left once the subtree at the end of the path is done."""
        if not self.forks:
            return None
        return Task(self.other_side(self.forks[-1]), self.forks[:-1], self.weight)

    def split(self) -> tuple[Task, Task]:
        """Part the task at its shallowest fork: what is kept, and what is given up."""
        given = Task(self.other_side(self.forks[0]), (), self.weight)
        return self._replace(forks=self.forks[1:]), given


class Branching(NamedTuple):
    """How a kernel divides a node. A node without options is a leaf: a solution or a dead end."""

    options: Ints
    exclusive: bool  # every solution below holds exactly one of the options

    def children(self, path: Ints) -> Iterator[Ints]:
        """Paths that share out the solutions below `path`, which is no leaf, each to one child."""
        for k in range(len(self.options)):
            passed = self.options[: 0 if self.exclusive else k]
            yield np.concatenate([path, ~passed, self.options[k : k + 1]])
        if not self.exclusive:
            yield np.concatenate([path, ~self.options])
