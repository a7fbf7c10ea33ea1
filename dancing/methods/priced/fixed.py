"""Branch and bound with prices fixed at the top of each subtree, for any size of problem."""

import numpy as np

from dancing.kernels.kernel import UNLIMITED, Kernel, Probe, Searched
from dancing.kernels.task import Branching, Task, as_path
from dancing.methods.priced.ascent import Ascent
from dancing.methods.priced.relaxation import HOPELESS
from dancing.methods.priced.shortlist import LEAF, Priced
from dancing.model.matrix import Ints, Longs, Matrix

_SCOUTING_NODES = 3  # in one try, for each option that a solution may have
_WIDENING = 4


class FixedPrices(Priced):
    """Leaves all the searching to the inner kernel, which prunes by reduced costs.

    That kernel takes options in an order of its own, so its first covers may be dear. A first
    search without a cutoff therefore *scouts*: it makes short tries with a widening allowance.
    """

    def __init__(self, inner: Kernel, matrix: Matrix, size: int) -> None:
        super().__init__(inner, matrix, size)
        self._ascent = Ascent(matrix, self._relaxation)
        self._path = as_path([])
        self._bound, self._reduced_costs = HOPELESS, np.zeros(0, dtype=np.int64)
        self._scouting_gap: int | None = self._relaxation.scale  # None once scouting is over
        self._scouted = 0  # nodes in this try

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        self._path = path
        self._bound, self._reduced_costs = self._ascent.price(path)
        if self.allowance < UNLIMITED:
            self._scouting_gap = None
        self._restart()

    def branching(self) -> Branching:
        if self._scouting_gap is not None:
            self._scouting_gap = None
            self._restart()
        return LEAF if self._pruned else self._inner.branching()

    def advance(self, budget: int, listing: bool) -> Searched:
        if self._pruned:
            return self._report(1, finished=True)
        if self._ascent.is_paused:
            self._ascent.resume()
            if not self._ascent.is_paused:
                self.start(self._path)
            return self._report(1, finished=False)
        searched = self._advance_inner(self._allowed, budget)
        if self._scouting_gap is None:
            return self._report(searched.nodes, searched.finished or self._pruned)
        self._scouted += searched.nodes
        if searched.finished or self._scouted > _SCOUTING_NODES * self._matrix.longest_solution:
            wider = self._scouting_gap * _WIDENING
            done = self.allowance < UNLIMITED or wider > self._reduced_costs.sum()
            self._scouting_gap = None if done else wider
            self._restart()
        return self._report(searched.nodes, finished=False)

    def remaining(self) -> Task:
        whole = self._pruned or self._scouting_gap is not None
        return Task(self._path) if whole else self._inner.remaining()

    def probe(self, path: Ints, seed: int) -> Probe:
        self.start(path)
        return Probe(0, 0, 1) if self._pruned else self._inner.probe(path, seed)

    def _restart(self) -> None:
        self._scouted = 0
        if not self._pruned:
            self._inner.allowance = self._allowed
            self._inner.start(self._path, self._reduced_costs)

    @property
    def _allowed(self) -> int:
        return min(self._gap(self._bound), self._scouting_gap or UNLIMITED)

    @property
    def _pruned(self) -> bool:
        return self._bound == HOPELESS or self._bound > self._cutoff_ticks
