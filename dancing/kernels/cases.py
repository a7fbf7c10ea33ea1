"""Many small searches of one matrix, each with its own options included."""

from __future__ import annotations

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from dancing.kernels.kernel import Kernel
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime.arrays import Ints2D

OPEN = -1  # in place of a count that is not known yet


class Cases(NamedTuple):
    """Case k includes the options from `starts[k]` up to `starts[k + 1]`.

    They may repeat, and -1 among them is padding.
    """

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
    firsts: Ints2D  # by case: the options of a solution, if it has one, in order; and then -1

    def part(self, begin: int, end: int | None = None) -> Answers:
        return Answers(self.counts[begin:end], self.nodes[begin:end], self.firsts[begin:end])

    def fill(self, case: int, count: int, nodes: int, first: Ints) -> None:
        self.counts[case], self.nodes[case], self.firsts[case] = count, nodes, -1
        self.firsts[case, : len(first)] = first


def blank_answers(matrix: Matrix, size: int) -> Answers:
    """Answers that are all OPEN, with room for any solution."""
    lengths = np.bincount(matrix.owners[matrix.items < matrix.primary_count])
    shortest = int(lengths[lengths > 0].min()) if len(lengths) else 1
    width = min(matrix.option_count, int(matrix.upper.sum(dtype=np.int64)) // shortest)
    firsts = np.full((size, width), -1, np.int32)
    return Answers(np.full(size, OPEN, np.int64), np.zeros(size, np.int64), firsts)


class BulkKernel(Kernel):
    """A kernel that can go through many cases without coming back to Python."""

    @abstractmethod
    def answer(self, path: Ints, cases: Cases, limit: int, answers: Answers) -> None:
        """Fill in the OPEN answers, in order, for a short slice. Drops any search."""
