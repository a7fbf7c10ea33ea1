"""Many small searches of one matrix, each with its own options included."""

from __future__ import annotations

from abc import abstractmethod
from typing import NamedTuple

from dancing.kernels.kernel import Kernel
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D


class Cases(NamedTuple):
    """Case k includes the options from `starts[k]` up to `starts[k + 1]`, which may repeat."""

    options: Ints
    starts: Longs

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def part(self, begin: int, end: int | None = None) -> Cases:
        starts = self.starts[begin : None if end is None else end + 1]
        return Cases(self.options[starts[0] : starts[-1]], starts - starts[0])


class Answers(NamedTuple):
    counts: Longs  # by case: its solutions, up to a limit
    nodes: Longs  # by case
    firsts: Ints2D  # a batch, with a row for each case whose count is not 0


class BulkKernel(Kernel):
    """A kernel that can go through many cases without coming back to Python."""

    @abstractmethod
    def answer(self, path: Ints, cases: Cases, limit: int) -> Answers:
        """Answer as many leading cases as a short slice allows, if any. Drops any search."""
