"""How much memory the kernels with dense tables would take, known without loading them."""

import numpy as np

from dancing.model.errors import InputError
from dancing.model.matrix import Longs, Matrix

MOST_BYTES = 1 << 30


def deepest(matrix: Matrix) -> int:
    """No solution, whole or partial, has more options than this."""
    holders = matrix.owners[matrix.items < matrix.primary_count]
    widths = np.bincount(holders, minlength=matrix.option_count)[matrix.usable]
    if matrix.upper.max(initial=0) > 1:
        widths = _narrowest_of_each_kind(matrix, widths)
    room = matrix.upper.sum(dtype=np.int64)
    return int(np.searchsorted(np.sort(widths).cumsum(), room, side="right"))


def _narrowest_of_each_kind(matrix: Matrix, widths: Longs) -> Longs:
    """An option's kind is its commonest primary item, whose bound says how many can be chosen."""
    count, primary = matrix.primary_count, matrix.items < matrix.primary_count
    items = matrix.items[primary]
    keys = np.zeros(matrix.option_count, dtype=np.int64)
    np.maximum.at(keys, matrix.owners[primary], np.bincount(items)[items] * count + items)
    kinds = keys[matrix.usable] % count
    order = np.lexsort((widths, kinds))
    kinds = kinds[order]
    places = np.arange(len(kinds)) - np.searchsorted(kinds, kinds)
    narrowest: Longs = widths[order[places < matrix.upper[kinds]]]
    return narrowest


class TooLarge(InputError):
    """A kernel's tables would not fit."""


def require_room(kernel: str, size: int) -> None:
    if size > MOST_BYTES:
        raise TooLarge(
            f"the {kernel} kernel would need {size >> 20:,} MB of tables for this problem, and its "
            f"limit is {MOST_BYTES >> 20:,} MB; leave the choice of kernel open, or use links"
        )
