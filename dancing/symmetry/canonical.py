"""Listing one solution of each class: the least, as a sorted list of its options' ranks."""

from collections.abc import Callable
from functools import partial

import numpy as np

from dancing.kernels.kernel import Kernel, Probe, Searched
from dancing.kernels.task import Branching, Task
from dancing.model.group import Group
from dancing.model.matrix import Ints, Longs, Matrix

_CELLS = 1 << 18  # ranks compared at once


def least_only(group: Group, leaders: list[int]) -> Callable[[Kernel, Matrix], Kernel]:
    """A wrapper for kernels, under which the options that are `leaders` rank first."""
    ranks = np.arange(group.options.shape[1], dtype=np.int32)
    ranks[leaders] = np.arange(-len(leaders), 0)
    # A last column gives a rank to the -1 that pads a batch.
    return partial(LeastOnly, np.pad(ranks[group.options], ((0, 0), (0, 1))))


class LeastOnly(Kernel):
    """Lets a solution through if no image of it is less. `ranks` are by symmetry and option."""

    def __init__(self, ranks: Ints, kernel: Kernel, matrix: Matrix) -> None:
        self._ranks = ranks
        self._kernel = kernel

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        self._kernel.start(path, reduced_costs)

    def branching(self) -> Branching:
        return self._kernel.branching()

    def advance(self, budget: int, listing: bool) -> Searched:
        searched = self._kernel.advance(budget, listing=True)
        batch = self._least(searched.batch)
        return searched._replace(found=len(batch), batch=batch)

    def remaining(self) -> Task:
        return self._kernel.remaining()

    def probe(self, path: Ints, seed: int) -> Probe:
        return self._kernel.probe(path, seed)

    def _least(self, batch: Ints) -> Ints:
        own = np.sort(self._ranks[0, batch], axis=1)
        done = 1
        while done < len(self._ranks) and batch.size:
            ranks = self._ranks[done : done + _CELLS // batch.size + 1]
            gaps = np.sort(ranks[:, batch], axis=2) - own
            first = np.argmax(gaps != 0, axis=2, keepdims=True)
            least = (np.take_along_axis(gaps, first, axis=2) >= 0).all(axis=(0, 2))
            batch, own, done = batch[least], own[least], done + len(ranks)
        return batch
