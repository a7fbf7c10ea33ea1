"""The `bitset` kernel: a node is the set of its live options, and nothing is ever undone.

Choosing an option clears its rivals. The sizes of the items are then counted in 256 nodes at once,
and each node branches on its smallest. It suits problems with up to about a thousand items.
"""

import numpy as np

from dancing.kernels import waves
from dancing.kernels.bitset import tables
from dancing.kernels.bitset.choose import COLUMN
from dancing.kernels.bitset.narrow import open_tier
from dancing.kernels.bitset.search import follow, search
from dancing.kernels.footprint import deepest
from dancing.kernels.wave_kernel import WaveKernel
from dancing.model.matrix import Ints, Longs, Matrix


class Bitset(WaveKernel):
    def __init__(self, matrix: Matrix, order: Ints | None, first: int = 0) -> None:
        if order is None:
            order = np.arange(matrix.primary_count, dtype=np.int32)
        self._matrix = matrix
        self._moves = tables.arrange_moves(matrix, order)
        flags = tables.flags_of(matrix)[matrix.exact]
        depth, words = deepest(matrix), (len(flags) + matrix.option_count) // 64 + 1
        self._clashes = tables.make_clashes(matrix, self._moves, words)
        self._tiers = tables.make_tiers(matrix, order, self._moves, words)
        open_tier(self._tiers, 0)
        if first:
            self._clashes.later[order[first:]] = 1
            digits = self._tiers.shapes.item(0, tables.DIGITS)
            self._clashes = self._clashes._replace(handicap=digits)
        self._nodes = tables.make_nodes(depth)
        self._scratch = tables.make_scratch(words, len(order))
        self._root = np.zeros((2, tables.whole_vectors(words)), dtype=np.int64)  # live, and chosen
        live = np.concatenate([flags, self._moves[matrix.usable]])
        tables.toggle(self._root, np.zeros_like(live), live)
        room = waves.WIDEST * (self._root[: 1 + matrix.has_bounds].size + 2 * words) + 2
        super().__init__(waves.allocate(depth, room, self._tiers.numbers.ravel()))

    def _follow(self, path: Ints, reduced_costs: Longs | None) -> bool:
        costs = np.empty(0, np.int64) if reduced_costs is None else np.append(reduced_costs, 0)
        self._clashes = self._clashes._replace(reduced_costs=costs)
        live, chosen = sets = self._root.copy()
        steps = self._moves[np.maximum(path, ~path)] ^ (path >> 31)
        if not follow(self._clashes, self._tiers, live, chosen, steps) or self._overfills(path):
            return False
        self._waves.stack[: sets.size] = sets.ravel()
        return True

    def _overfills(self, path: Ints) -> bool:
        matrix = self._matrix
        if not matrix.has_bounds:
            return False
        spans = [matrix.items[matrix.starts[o] : matrix.starts[o + 1]] for o in path[path >= 0]]
        covered = np.bincount(np.concatenate([path[:0], *spans]), minlength=matrix.item_count)
        return bool((covered[: matrix.primary_count] > matrix.upper).any())

    def _search(self, batch: Ints, budget: int) -> int:
        arrays = self._clashes, self._tiers, self._nodes, self._scratch, self._waves
        return search(*arrays, batch, budget, self.allowance)

    def _root_is_exclusive(self) -> bool:
        tier, column = self._nodes.tiers[0], self._nodes.choices[0, 0] & COLUMN
        if column == self._tiers.shapes[tier, tables.COLUMNS]:
            return False
        item = self._tiers.items[tier, column]
        return bool(self._matrix.upper[item] == 1)


build = Bitset
