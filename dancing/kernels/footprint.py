"""How much memory the kernels with dense tables would take, known without loading them."""

import numpy as np

from dancing.model.errors import InputError
from dancing.model.matrix import Matrix

MOST_BYTES = 1 << 30


def deepest(matrix: Matrix) -> int:
    """No solution, whole or partial, has more options than this."""
    holders = matrix.owners[matrix.items < matrix.primary_count]
    widths = np.bincount(holders, minlength=matrix.option_count)[matrix.usable]
    room = matrix.upper.sum(dtype=np.int64)
    return int(np.searchsorted(np.sort(widths).cumsum(), room, side="right"))


def bitset_bytes(matrix: Matrix, depth: int) -> int:
    """Roughly: a set of options for each option, each use of an item, and each node in hand."""
    uses = matrix.item_count + int(np.count_nonzero(matrix.colors))
    sets = 3 * matrix.option_count + 2 * uses + 30 * matrix.primary_count + 1300 * depth
    return sets * (matrix.option_count // 8 + 8)


class TooLarge(InputError):
    """A kernel's tables would not fit."""


def require_room(kernel: str, size: int) -> None:
    if size > MOST_BYTES:
        raise TooLarge(
            f"the {kernel} kernel would need {size >> 20:,} MB of tables for this problem, and its "
            f"limit is {MOST_BYTES >> 20:,} MB; leave the choice of kernel open, or use links"
        )
