"""A remainder less all that cannot bind, with the bits that it takes to record each item."""

from typing import NamedTuple

import numpy as np

from dancing.kernels.remainder import remainder_of
from dancing.model.matrix import Flags, Ints, Longs, Matrix


class Residue(NamedTuple):
    """The live options, without the entries that can no longer matter.

    Every item has bounds here. An item that only options of one colour can share is `painted`.
    """

    options: Ints  # by option: its number in the matrix
    owners: Ints  # by entry, in increasing order: its option
    items: Ints  # by entry
    colors: Ints  # by entry: from 1 within each item, or 0 for none
    weights: Ints  # by entry
    lower: Longs  # by item
    upper: Longs  # by item: 0 if no choice of options can exceed its bound
    painted: Flags  # by item
    bits: Longs  # by item: the width of its field in a state


def residue_of(matrix: Matrix, path: Ints) -> Residue | None:
    """The residue after a path whose options are compatible, or None if it is plainly hopeless."""
    live, entries, _, lower, upper = remainder_of(matrix, path)
    owners = (np.cumsum(live, dtype=np.int32) - 1)[matrix.owners[entries]]
    items = matrix.items[entries]
    colors, palette = colors_by_item(items, matrix.colors[entries], matrix.item_count)
    reach = _most_uses(owners, items, lower, np.where(palette > 0, len(owners), upper))
    weights = matrix.weights[entries]
    if matrix.has_weights:
        heaviest = np.zeros(matrix.item_count, np.int32)
        np.maximum.at(heaviest, items, weights)
        reach = np.minimum(reach * heaviest, matrix.loads(entries))
    if (reach < lower).any():
        return None

    # A single bit can say "at least once" as well as "at most once"; all else needs a counter.
    unbounded = (reach <= upper) & (lower <= 1) & ((upper > 1) | (lower == 0))
    upper = np.where(unbounded, 0, np.minimum(upper, reach))
    painted = palette > 0
    bits = np.where(upper > 1, _bit_lengths(upper) + 1, np.maximum(lower, upper))
    bits = np.where(painted & (bits > 0), 2 * _bit_lengths(np.maximum(palette - 1, 1)), bits)
    kept = bits[items] > 0
    options = np.flatnonzero(live).astype(np.int32)
    by_entry = owners[kept], items[kept], colors[kept], weights[kept]
    return Residue(options, *by_entry, lower, upper, painted, bits)


def colors_by_item(items: Ints, colors: Ints, item_count: int) -> tuple[Ints, Longs]:
    """Colours numbered afresh from 1 for each item, and how many each item has."""
    colored = np.flatnonzero(colors)
    pairs = items[colored].astype(np.int64) << 32 | colors[colored]
    distinct, places = np.unique(pairs, return_inverse=True)
    palette = np.bincount(distinct >> 32, minlength=item_count)
    renumbered = np.zeros_like(colors)
    renumbered[colored] = places - (np.cumsum(palette) - palette)[items[colored]] + 1
    return renumbered, palette


def _most_uses(owners: Ints, items: Ints, lower: Longs, upper: Longs) -> Longs:
    """By item: how many of its options one solution can hold, as far as counting shows."""
    exact = (lower == 1) & (upper == 1)
    holders = np.bincount(items, minlength=len(exact))
    universal = holders == (owners[-1] + 1 if len(owners) else 0)
    if np.count_nonzero(universal):
        # Every option holds this item, so its bound caps the others: though not itself.
        tightest = np.argmin(np.where(universal, upper, np.inf))
        holders = np.minimum(holders, upper[tightest] + (np.arange(len(exact)) == tightest))
    areas = np.bincount(owners, exact[items]).astype(np.int64)
    smallest = np.full(len(exact), len(exact))
    np.minimum.at(smallest, items, areas[owners])
    by_area = np.count_nonzero(exact) // np.maximum(smallest, 1)
    return np.where(smallest > 0, np.minimum(holders, by_area), holders)


def _bit_lengths(numbers: Longs) -> Longs:
    return np.frexp(numbers)[1].astype(np.int64)
