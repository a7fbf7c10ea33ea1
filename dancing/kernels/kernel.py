"""The interface that every search loop offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dancing.kernels.task import Branching, Task
from dancing.model.matrix import Ints, Longs, Matrix

UNLIMITED = 2**62
BATCH_ENTRIES = 1 << 18  # a kernel pauses when its batch holds about this many option numbers
WEIGHING = "dancing.kernels.cells.weighing"  # the module that `links` needs too, for weights
NO_SOLUTIONS: Ints = np.empty((0, 0), dtype=np.int32)


def as_batch(solutions: Sequence[Sequence[int]]) -> Ints:
    if not solutions:
        return NO_SOLUTIONS
    width = max(map(len, solutions))
    return np.array([[*row, *[-1] * (width - len(row))] for row in solutions], dtype=np.int32)


class Searched(NamedTuple):
    """What one call of `advance` did."""

    nodes: int
    found: int
    # When listing, a row for each solution found: all its options, those of the path too, in any
    # order and padded with -1. The caller may keep the array.
    batch: Ints
    finished: bool


class Probe(NamedTuple):
    """An unbiased estimate of a subtree from one random descent (Knuth's estimator)."""

    nodes: float
    solutions: float
    visited: int  # the nodes that the descent itself took


class Kernel(ABC):
    """A depth-first search of one matrix that can pause, and say what it has left to do.

    That one mechanism yields lazy iteration, Ctrl-C, time limits, load balancing and checkpoints.

    Attributes:
        allowance: After a start with reduced costs, the kernel is free to skip solutions in which
            those of the options beyond the path add up to more. It may be lowered at any pause.
    """

    allowance: int = UNLIMITED

    @abstractmethod
    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        """Drop any search in hand, and stand at the top of the subtree that `path` leads to.

        The steps may come in any order, repeat an exclusion or contradict each other; a subtree
        is then simply empty. Reduced costs, by option, are at least 0; their sums fit 62 bits.
        """

    @abstractmethod
    def branching(self) -> Branching:
        """How the search would divide the node where it was just started."""

    @abstractmethod
    def advance(self, budget: int, listing: bool) -> Searched:
        """Search on for about `budget` nodes, or until a batch is full. Always makes headway.

        `listing` stays the same from one start to the next.
        """

    @abstractmethod
    def remaining(self) -> Task:
        """All of an unfinished subtree that `advance` has not reported. The search may go on.

        The task's path extends the one given to `start`, and its forks lie beyond that one.
        """

    @abstractmethod
    def probe(self, path: Ints, seed: int) -> Probe:
        """Estimate the subtree that `path` leads to. This drops any search in hand."""

    def pruning(self) -> "Kernel":
        """The kernel to use in its place where there are reduced costs."""
        return self


Wrapper = Callable[[Kernel, Matrix], Kernel]  # put around a kernel in every worker, so it pickles
