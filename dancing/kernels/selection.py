"""Any kernel, searching some of the options and items, in any order."""

from __future__ import annotations

import random
from collections.abc import Callable
from copy import copy
from typing import NamedTuple

import numpy as np

from dancing.kernels.kernel import Kernel, Probe, Searched
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.matrix import Ints, Longs, Matrix


class Selection(NamedTuple):
    """A smaller or shuffled matrix, told by the numbers that its parts have in the whole one.

    It ends with an empty option, which stands for all those left out: no solution can hold it.
    """

    options: Longs
    items: Longs  # in increasing order

    @staticmethod
    def shuffled(matrix: Matrix, seed: int) -> Selection:
        keys = np.frombuffer(random.Random(int(seed)).randbytes(4 * matrix.option_count), "<u4")
        return Selection(np.argsort(keys, kind="stable"), np.arange(matrix.item_count))

    def of(self, matrix: Matrix) -> Matrix:
        starts, entries = matrix.entries_of(self.options)
        numbers = np.full(matrix.item_count, -1, dtype=np.int32)
        numbers[self.items] = np.arange(len(self.items))
        items = numbers[matrix.items[entries]]
        kept = np.flatnonzero(items >= 0)
        return Matrix.of(
            len(self.items),
            np.searchsorted(kept, np.append(starts, starts[-1])),
            items[kept],
            bounds=matrix.bounds[self.items[self.items < matrix.primary_count]],
            colors=matrix.colors[entries[kept]],
            weights=matrix.weights[entries[kept]],
        )

    def steps(self, matrix: Matrix) -> Ints:
        """By step in the whole matrix, the same step here: `steps[path]` translates a path."""
        inner = np.full(matrix.option_count, len(self.options), dtype=np.int32)
        inner[self.options] = np.arange(len(self.options))
        return _with_exclusions(inner)


def _with_exclusions(options: Ints) -> Ints:
    """Steps that exclude are negative, and so count from the end."""
    return np.concatenate([options, ~options[::-1]])


class Selected(Kernel):
    """Builds a kernel on a selection, and speaks for it in the numbers of the whole matrix."""

    def __init__(
        self, matrix: Matrix, selection: Selection, build: Callable[[Matrix], Kernel]
    ) -> None:
        self._kernel = build(selection.of(matrix))
        self._outer = np.append(selection.options, -1).astype(np.int32)  # -1 also pads a batch
        self._inward, self._outward = selection.steps(matrix), _with_exclusions(self._outer)
        self._path = as_path([])

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        self._path, self._kernel.allowance = path, self.allowance
        costs = None if reduced_costs is None else np.append(reduced_costs[self._outer[:-1]], 0)
        self._kernel.start(self._inward[path], costs)

    def branching(self) -> Branching:
        options, exclusive = self._kernel.branching()
        return Branching(self._outer[options], exclusive)

    def advance(self, budget: int, listing: bool) -> Searched:
        self._kernel.allowance = self.allowance
        searched = self._kernel.advance(budget, listing)
        return searched._replace(batch=self._outer[searched.batch])

    def remaining(self) -> Task:
        task = self._kernel.remaining()
        beyond = self._outward[task.path[len(self._path) :]]
        return task._replace(path=np.concatenate([self._path, beyond]))

    def probe(self, path: Ints, seed: int) -> Probe:
        return self._kernel.probe(self._inward[path], seed)

    def pruning(self) -> Kernel:
        other = copy(self)
        other._kernel = self._kernel.pruning()
        return other
