"""What a path leaves of a matrix."""

from typing import NamedTuple

import numpy as np

from dancing.model.matrix import Flags, Ints, Longs, Matrix


class Remainder(NamedTuple):
    """Every item has bounds here: a secondary one is used at most once, or in one colour."""

    live: Flags  # by option
    entries: Longs  # the numbers of those of live options, on items that still have room
    sizes: Longs  # by item: its entries among those
    lower: Longs  # by item: how many more times it must be covered
    upper: Longs  # by item: and may be


def remainder_of(matrix: Matrix, path: Ints) -> Remainder:
    """After a path whose options are compatible."""
    chosen = np.zeros(matrix.option_count, dtype=np.bool_)
    chosen[path[path >= 0]] = True
    taken = chosen[matrix.owners]
    uses = matrix.loads(taken)
    paint = np.zeros(matrix.item_count, dtype=np.int32)
    paint[matrix.items[taken]] = matrix.colors[taken]

    lower, upper = np.maximum(matrix.bounds.T - uses, 0)
    live = matrix.usable & ~chosen
    live[~path[path < 0]] = False
    spent = (upper == 0)[matrix.items]
    at = np.flatnonzero(spent)
    clashing = (matrix.colors[at] == 0) | (matrix.colors[at] != paint[matrix.items[at]])
    live[matrix.owners[at[clashing]]] = False
    if matrix.has_weights:
        live[matrix.owners[~spent & (matrix.weights > upper[matrix.items])]] = False
    entries = np.flatnonzero(live[matrix.owners] & ~spent)
    sizes = np.bincount(matrix.items[entries], minlength=matrix.item_count)
    return Remainder(live, entries, sizes, lower, upper)
