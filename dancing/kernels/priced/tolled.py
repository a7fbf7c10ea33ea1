"""Branch and bound with prices fixed at the top of each subtree, for any size of problem."""

from __future__ import annotations

from dancing.kernels.kernel import Harvest, Kernel, Probe
from dancing.kernels.priced.ascent import Ascent
from dancing.kernels.priced.relaxation import HOPELESS
from dancing.kernels.priced.shortlist import LEAF, Priced
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.matrix import Ints, Longs, Matrix


class Tolled(Priced):
    """Leaves all the searching to the inner kernel, which prunes by tolls."""

    def __init__(self, inner: Kernel, matrix: Matrix, size: int) -> None:
        super().__init__(inner, matrix, size)
        self._ascent = Ascent(matrix, self._relaxation)
        self._path = as_path([])
        self._bound = HOPELESS

    def start(self, path: Ints, tolls: Longs | None = None) -> None:
        self._path = path
        self._bound, tolls = self._ascent.price(path)
        if not self._pruned:
            self._inner.allowance = self._gap(self._bound)
            self._inner.start(path, tolls)

    def branching(self) -> Branching:
        return LEAF if self._pruned else self._inner.branching()

    def advance(self, budget: int, listing: bool) -> Harvest:
        if self._pruned:
            return self._harvest(1, finished=True)
        harvest = self._advance_inner(self._bound, budget)
        return self._harvest(harvest.nodes, harvest.finished or self._pruned)

    def remaining(self) -> Task:
        return Task(self._path) if self._pruned else self._inner.remaining()

    def probe(self, path: Ints, seed: int) -> Probe:
        self.start(path)
        return Probe(0, 0, 1) if self._pruned else self._inner.probe(path, seed)

    @property
    def _pruned(self) -> bool:
        return self._bound == HOPELESS or self._bound > self._cutoff_ticks


class Opening(Tolled):
    """A try at finishing before Numba has loaded. Short of that, it passes on only its covers.

    Its branches ignore the prices, so a `Tree` does better to start afresh than to go on from them.
    """

    def branching(self) -> Branching:
        return LEAF

    def remaining(self) -> Task:
        return Task(self._path)
