"""The `bitset` kernel: a node is the set of its live options, and nothing is ever undone.

Choosing an option clears its rivals, an item's size is a popcount, and the search branches on the
smallest item. It suits problems with up to a few hundred items.
"""

import numpy as np

from dancing.kernels import waves
from dancing.kernels.bitset import tables
from dancing.kernels.bitset.narrow import list_terms
from dancing.kernels.bitset.search import COLUMN, follow, search
from dancing.kernels.footprint import bitset_bytes, deepest, require_room
from dancing.kernels.wave_kernel import WaveKernel
from dancing.model.matrix import Ints, Longs, Matrix


class Bitset(WaveKernel):
    def __init__(self, matrix: Matrix, order: Ints | None, first: int = 0) -> None:
        depth, words = deepest(matrix), tables.words_for(matrix.option_count)
        require_room("bitset", bitset_bytes(matrix, depth))
        if order is None:
            order = np.arange(matrix.primary_count, dtype=np.int32)
        self._matrix = matrix
        self._moves = tables.arrange_options(matrix, order)
        self._unpriced, holders = tables.make_clashes(matrix, self._moves)
        self._unpriced.deferred[order[first:]] = first > 0
        self._clashes = self._unpriced
        self._tiers = tables.make_tiers(matrix, holders, order, self._moves)
        list_terms(self._tiers, 0)
        self._nodes = tables.make_nodes(matrix, depth)
        self._usable = np.zeros((1, words), dtype=np.int64)
        usable = self._moves[matrix.usable]
        tables.mark(self._usable, np.zeros_like(usable), usable)
        super().__init__(waves.allocate(depth, words, self._tiers.numbers.ravel()))

    def _follow(self, path: Ints, reduced_costs: Longs | None) -> bool:
        nodes = self._nodes
        self._clashes = (
            self._unpriced
            if reduced_costs is None
            else self._unpriced._replace(reduced_costs=reduced_costs)
        )
        nodes.tiers[0] = 0
        nodes.live[0, :, 0] = self._usable[0]
        nodes.chosen[0, :, 0] = 0
        nodes.open[0, 0] = np.count_nonzero(self._matrix.exact)
        steps = self._moves[np.maximum(path, ~path)] ^ (path >> 31)
        return follow(self._clashes, self._tiers, nodes, steps) and not self._overfills(path)

    def _overfills(self, path: Ints) -> bool:
        matrix = self._matrix
        if not matrix.has_bounds:
            return False
        spans = [matrix.items[matrix.starts[o] : matrix.starts[o + 1]] for o in path[path >= 0]]
        covered = np.bincount(np.concatenate([path[:0], *spans]), minlength=matrix.item_count)
        return bool((covered[: matrix.primary_count] > matrix.upper).any())

    def _search(self, batch: Ints, budget: int) -> int:
        arrays = self._clashes, self._tiers, self._nodes, self._waves
        return search(*arrays, batch, budget, self.allowance)

    def _root_is_exclusive(self) -> bool:
        choice = self._nodes.choices[0, 0]
        if choice < 0:
            return False
        item = self._tiers.items[self._nodes.tiers[0], choice & COLUMN]
        return bool(self._matrix.upper[item] == 1)


build = Bitset
