"""Any kernel, searching in another order."""

import random
from collections.abc import Callable

import numpy as np

from dancing.kernels.kernel import Kernel, Probe, Searched
from dancing.kernels.task import Branching, Task
from dancing.model.matrix import Ints, Longs, Matrix


class Shuffled(Kernel):
    """Builds a kernel on the matrix with its options shuffled, and translates their numbers."""

    def __init__(self, matrix: Matrix, seed: int, build: Callable[[Matrix], Kernel]) -> None:
        keys = np.frombuffer(random.Random(int(seed)).randbytes(4 * matrix.option_count), "<u4")
        self._outer = outer = np.argsort(keys, kind="stable")  # by inner number: the true one
        inner = np.argsort(outer)
        # By step. Those that exclude are negative, and so count from the end.
        self._inward: Ints = np.concatenate([inner, ~inner[::-1]]).astype(np.int32)
        self._outward: Ints = np.concatenate([outer, ~outer[::-1]]).astype(np.int32)
        self._padded: Ints = np.append(outer, -1).astype(np.int32)

        starts, entries = matrix.entries_of(outer)
        items, colors = matrix.items[entries], matrix.colors[entries]
        bounds = np.column_stack([matrix.lower, matrix.upper])
        self._kernel = build(
            Matrix.of(matrix.item_count, starts, items, bounds=bounds, colors=colors)
        )

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        self._kernel.allowance = self.allowance
        costs = None if reduced_costs is None else reduced_costs[self._outer]
        self._kernel.start(self._inward[path], costs)

    def branching(self) -> Branching:
        options, exclusive = self._kernel.branching()
        return Branching(self._outward[options], exclusive)

    def advance(self, budget: int, listing: bool) -> Searched:
        self._kernel.allowance = self.allowance
        searched = self._kernel.advance(budget, listing)
        return searched._replace(batch=self._padded[searched.batch])

    def remaining(self) -> Task:
        task = self._kernel.remaining()
        return task._replace(path=self._outward[task.path])

    def probe(self, path: Ints, seed: int) -> Probe:
        return self._kernel.probe(self._inward[path], seed)
