"""The `cells` kernel, for any problem of any size: Knuth's dancing cells."""

from importlib import import_module

import numpy as np

from dancing.kernels.cells import search
from dancing.kernels.cells.scales import scales_for
from dancing.kernels.cells.search import BEGIN, CURRENT, DEPTH, END, FOUND, OPEN, Descent
from dancing.kernels.cells.sets import lay_out
from dancing.kernels.integers import first_seed
from dancing.kernels.kernel import (
    BATCH_ENTRIES,
    NO_SOLUTIONS,
    UNLIMITED,
    WEIGHING,
    Kernel,
    Probe,
    Searched,
)
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.matrix import Ints, Longs, Matrix

_UNPRICED: Longs = np.empty(0, dtype=np.int64)


class CellsKernel(Kernel):
    """If `seeking`, it does more at each node to reach a first solution in fewer."""

    def __init__(
        self, matrix: Matrix, order: Ints | None, first: int = 0, seeking: bool = False
    ) -> None:
        self._search = import_module(WEIGHING) if matrix.has_weights else search
        self._width = matrix.longest_solution
        self._cells = lay_out(matrix, order, first)
        # Each level rules out an option; as a rule, it closes an item too.
        deepest = matrix.option_count if matrix.has_bounds or seeking else self._width
        self._descent = Descent(
            owners=matrix.owners,
            scales=scales_for(matrix, self._cells),
            levels=np.empty((deepest, 9), dtype=np.int64),
            given=np.empty(self._width, dtype=np.int32),
            reduced_costs=_UNPRICED,
            dearest=as_path([]),
            luck=np.array([first_seed(0)] * seeking, dtype=np.int64),
            totals=np.zeros(5, dtype=np.int64),
            estimate=np.zeros(3),
        )
        self._path = as_path([])

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        reduced_costs = _UNPRICED if reduced_costs is None else reduced_costs
        if not np.array_equal(reduced_costs, self._descent.reduced_costs):
            dearest = np.argsort(-reduced_costs).astype(np.int32)
            self._descent = self._descent._replace(
                reduced_costs=reduced_costs.copy(), dearest=dearest
            )
        self._path = path
        self._search.start(self._cells, self._descent, np.sort(path))

    def branching(self) -> Branching:
        d, branching = self._descent, Branching(as_path([]), exclusive=False)
        if not self.advance(1, listing=False).finished:  # see how the search does divide it
            begin, end, is_open = d.levels[0, [BEGIN, END, OPEN]]
            branching = Branching(np.sort(d.owners[self._cells.cells[begin:end]]), not is_open)
        self._search.start(self._cells, d, np.sort(self._path))
        return branching

    def advance(self, budget: int, listing: bool) -> Searched:
        d, batch = self._descent, NO_SOLUTIONS
        if listing:
            batch = np.empty((BATCH_ENTRIES // (self._width + 1) + 1, self._width), dtype=np.int32)
        allowance = int(self.allowance) if len(d.reduced_costs) else UNLIMITED
        nodes = self._search.advance(self._cells, d, max(int(budget), 1), allowance, batch, 0)
        found = int(d.totals[FOUND])
        return Searched(nodes, found, batch[:found].copy(), bool(d.totals[DEPTH] < 0))

    def remaining(self) -> Task:
        d = self._descent
        begin, current, end, is_open = d.levels[: d.totals[DEPTH], [BEGIN, CURRENT, END, OPEN]].T
        # A level's steps exclude the options that it has tried, and include the current one.
        trying = current < end
        lengths = current - begin + trying
        stops = np.cumsum(lengths)
        cells = np.arange(lengths.sum()) + np.repeat(begin + lengths - stops, lengths)
        steps = ~d.owners[self._cells.cells[cells]]
        steps[stops[trying] - 1] ^= -1
        forks = stops[current + 1 < end + is_open] - 1 + len(self._path)
        return Task(np.concatenate([self._path, steps]), tuple(forks.tolist()))

    def probe(self, path: Ints, seed: int) -> Probe:
        self.start(path)
        d, seed = self._descent, first_seed(seed)
        d.estimate[:] = 1, 0, 0
        visited = self._search.advance(self._cells, d, UNLIMITED, UNLIMITED, NO_SOLUTIONS, seed)
        _, nodes, solutions = d.estimate.tolist()
        return Probe(nodes, solutions, visited + 1)
