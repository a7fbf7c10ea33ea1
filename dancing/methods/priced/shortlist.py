"""The cheapest covers seen so far, and the kind of kernel that prunes by them."""

import heapq
import math
from decimal import Decimal

import numpy as np

from dancing.kernels.kernel import UNLIMITED, Kernel, Searched, as_batch
from dancing.kernels.task import Branching, as_path
from dancing.methods.priced.relaxation import Relaxation
from dancing.model.matrix import Ints, Matrix

Cover = tuple[int, ...]  # option numbers, in increasing order
LEAF = Branching(as_path([]), exclusive=False)


class Shortlist:
    """The `size` cheapest different covers that were offered. Of equals, the first stay.

    Args:
        gap: How far from the cheapest they may be, as a part of either's cost and the `constant`.

    Attributes:
        cutoff: No cover that costs more need be sought.
        least: The cost of the cheapest.
        claim: The greatest bound that an outside solver has given. It proves nothing.
    """

    def __init__(self, matrix: Matrix, size: int, gap: float = 0, constant: int = 0) -> None:
        self._costs = np.append(matrix.costs_or_zeros, 0)  # the 0 is for the -1 that pads a batch
        self._gap, self._constant = Decimal(str(gap)).as_integer_ratio(), constant
        self.size, self.claim = size, -math.inf
        self.clear()

    def __len__(self) -> int:
        return len(self._heap)

    def clear(self, cutoff: int = UNLIMITED) -> None:
        self.cutoff, self._admissible, self.least = cutoff, cutoff, UNLIMITED
        self._heap: list[tuple[int, Cover]] = []  # with costs negated: the dearest comes first
        self._covers: set[Cover] = set()

    def offer(self, batch: Ints) -> list[Cover]:
        """Take in a kernel's batch, and return the covers that got onto the list."""
        costs = self._costs[batch].sum(axis=1)
        admitted = []
        for row in np.argsort(costs, kind="stable"):
            if costs[row] > self._admissible:
                break
            cover = tuple(sorted(option for option in batch[row].tolist() if option >= 0))
            if cover not in self._covers:
                self._admit(cover, int(costs[row]))
                admitted.append(cover)
        return admitted

    def ranking(self) -> list[tuple[int, Cover]]:
        """The covers, each after its cost, cheapest first."""
        return sorted((-negated, cover) for negated, cover in self._heap)

    def _admit(self, cover: Cover, cost: int) -> None:
        self._covers.add(cover)
        self.least = min(self.least, cost)
        heapq.heappush(self._heap, (-cost, cover))
        if len(self._heap) > self.size:
            self._covers.remove(heapq.heappop(self._heap)[1])
        if len(self._heap) == self.size:
            dearest = -self._heap[0][0]
            self._admissible = dearest - 1
            self.cutoff = max(self._admissible - self._slack(dearest + self._constant), -UNLIMITED)

    def _slack(self, total: int) -> int:
        """By how much another total may be less, with the gap measured by the one nearer 0."""
        parts, whole = self._gap
        return abs(total) * parts // (whole + parts * (total > 0))


class Priced(Kernel):
    """A search for the `size` cheapest covers, around another kernel.

    Its `allowance` is a cutoff on the whole cost of a cover, and it lowers that itself as it finds
    covers. It may report a cover more than once.
    """

    def __init__(self, inner: Kernel, matrix: Matrix, size: int) -> None:
        self._inner = inner
        self._matrix = matrix
        self._relaxation = Relaxation.of(matrix)
        self._shortlist = Shortlist(matrix, size)
        self._unreported: list[Cover] = []

    @property
    def allowance(self) -> int:
        return self._shortlist.cutoff

    @allowance.setter
    def allowance(self, cutoff: int) -> None:
        # What we found before is forgotten: if its report was lost, it must be found again.
        self._shortlist.clear(cutoff)

    @property
    def _cutoff_ticks(self) -> int:
        return self._relaxation.ticks(self._shortlist.cutoff)

    def _gap(self, bound: int) -> int:
        return min(self._cutoff_ticks - bound, UNLIMITED)

    def _advance_inner(self, allowance: int, budget: int) -> Searched:
        """Run the inner kernel, and note what it finds."""
        self._inner.allowance = allowance
        searched = self._inner.advance(budget, listing=True)
        if searched.found:
            self._unreported += self._shortlist.offer(searched.batch)
        return searched

    def _report(self, nodes: int, finished: bool) -> Searched:
        covers, self._unreported = self._unreported, []
        return Searched(nodes, len(covers), as_batch(covers), finished)
