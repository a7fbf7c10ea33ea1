"""The linear relaxation of a problem, in integers that cannot overflow."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.kernel import UNLIMITED
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.model.numbering import starts_of

Floats = NDArray[np.float64]
States = NDArray[np.int8]  # by option, one of these:
FREE, IN, OUT = 0, 1, 2
HOPELESS = 1 << 62  # the bound of a node that has no cover, or none within the cutoff

_FINEST_SCALE = 1 << 20
_PRICE_RANGE = 8  # prices of this many times the greatest cost should not be clipped


class Relaxation(NamedTuple):
    """Rows that each bound the summed weights of their chosen options.

    A primary item gives a row. So does a secondary item, of the uses that can share it with none.
    Costs are counted in *ticks*: `scale` of them make one `unit`, which divides every cost.
    """

    starts: Ints  # by option, and one past the last
    rows: Ints  # by entry
    owners: Ints  # by entry: its option
    weights: Longs
    lower: Longs  # by row
    upper: Longs
    heaviest: Longs
    price_limits: Longs  # with no price beyond these, every sum stays within 62 bits
    costs: Longs  # by option
    unit: int
    scale: int

    @staticmethod
    def of(matrix: Matrix) -> Relaxation:
        kept = _unshared(matrix) & matrix.usable[matrix.owners]
        loads, (lower, upper) = matrix.loads(kept), matrix.bounds.T
        binding = (lower > 0) | (upper < loads)
        kept &= binding[matrix.items]
        rows = (np.cumsum(binding, dtype=np.int32) - 1)[matrix.items[kept]]
        owners, weights = matrix.owners[kept], matrix.weights[kept].astype(np.int64)

        costs = matrix.costs_or_zeros
        unit = int(np.gcd.reduce(costs)) or 1
        heaviest = heaviest_by_row(rows, weights, int(binding.sum()))
        scale, price_limits = fixed_point(costs // unit, heaviest, len(rows))
        return Relaxation(
            starts=np.searchsorted(owners, np.arange(matrix.option_count + 1)).astype(np.int32),
            rows=rows,
            owners=owners,
            weights=weights,
            lower=np.minimum(lower, loads + 1)[binding],
            upper=np.minimum(upper, loads + 1)[binding],
            heaviest=heaviest,
            price_limits=price_limits,
            costs=costs // unit * scale,
            unit=unit,
            scale=scale,
        )

    def loads(self, options: Flags) -> Longs:
        """By row: the weights of these options."""
        weights = self.weights * options[self.owners]
        return np.bincount(self.rows, weights, len(self.lower)).astype(np.int64)

    def narrowed(self, free: Flags, uses: Longs) -> Relaxation:
        """What is left for the `free` options, renumbered, once rows have had some `uses`."""
        kept = free[self.owners]
        lengths = np.diff(self.starts)[free]
        return self._replace(
            starts=starts_of(lengths),
            rows=self.rows[kept],
            owners=np.repeat(np.arange(len(lengths), dtype=np.int32), lengths),
            weights=self.weights[kept],
            lower=np.maximum(self.lower - uses, 0),
            upper=self.upper - uses,
            costs=self.costs[free],
        )

    def ticks(self, cost: int) -> int:
        """The most ticks that a cover within `cost` may have."""
        return HOPELESS if cost >= UNLIMITED else cost // self.unit * self.scale

    def cost(self, ticks: int) -> int:
        """The least cost of a cover that has at least `ticks`."""
        return -(-ticks // self.scale) * self.unit


def heaviest_by_row(rows: Ints | Longs, weights: Longs, count: int) -> Longs:
    heaviest, heavy = np.ones(count, np.int64), weights > 1
    np.maximum.at(heaviest, rows[heavy], weights[heavy])
    return heaviest


def fixed_point(costs: Longs, heaviest: Longs, entries: int) -> tuple[int, Longs]:
    """The ticks in a cost of 1, and each row's greatest price, that keep sums within 62 bits."""
    price_limit, magnitudes = (1 << 59) // (2 * entries + len(heaviest) + 1), np.abs(costs)
    scale = min(
        _FINEST_SCALE * int(heaviest.max(initial=1)),
        (1 << 61) // int(magnitudes.sum() + 1),
        price_limit // _PRICE_RANGE // int(magnitudes.max(initial=1)),
    )
    return max(scale, 1), price_limit // heaviest


def states_at(matrix: Matrix, path: Ints) -> States | None:
    """The options' states after a path's steps; None if one is both included and ruled out."""
    states = np.where(matrix.usable, FREE, OUT).astype(np.int8)
    states[~path[path < 0]] = OUT
    included = path[path >= 0]
    if states[included].any():
        return None
    states[included] = IN
    return states


def _unshared(matrix: Matrix) -> Flags:
    """By entry: whether no other option gives its item the same colour."""
    unshared: Flags = matrix.colors == 0
    colored = np.flatnonzero(matrix.colors)
    pairs = matrix.items[colored].astype(np.int64) << 32 | matrix.colors[colored]
    _, groups, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    unshared[colored] = counts[groups] == 1
    return unshared
