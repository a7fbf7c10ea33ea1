"""Many small searches of one matrix, each with its own options included."""

from __future__ import annotations

import time
from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dancing.kernels.kernel import NO_SOLUTIONS, Kernel
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D

_SLICE_SECONDS = 0.02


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


def answer_all(
    kernel: Kernel, path: Ints, cases: Cases, limit: int, deadline: float
) -> Iterator[Answers]:
    """Answer the cases below `path` in order; TimeoutError past `deadline`, in monotonic time."""
    while cases.size:
        if time.monotonic() >= deadline:
            raise TimeoutError
        answers = kernel.answer(path, cases, limit) if isinstance(kernel, BulkKernel) else None
        if answers is None or not len(answers.counts):
            kernel.start(np.union1d(path, cases.part(0, 1).options))
            answers = _run_out(kernel, limit, deadline)
        yield answers
        cases = cases.part(len(answers.counts))


def _run_out(kernel: Kernel, limit: int, deadline: float) -> Answers:
    count, nodes, first, budget = 0, 0, NO_SOLUTIONS, 16
    while count < limit:
        began = time.monotonic()
        if began >= deadline:
            raise TimeoutError
        harvest = kernel.advance(budget, listing=True)
        if not count:
            first = harvest.batch[:1]
        count += harvest.found
        nodes += harvest.nodes
        if harvest.finished:
            break
        quick = time.monotonic() - began < _SLICE_SECONDS
        budget = min(2 * budget, 1 << 20) if quick else max(1, budget // 2)
    return Answers(np.array([min(count, limit)], np.int64), np.array([nodes], np.int64), first)
