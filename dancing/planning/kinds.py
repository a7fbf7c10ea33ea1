"""Kinds of item, told from the matrix alone, so that neither names nor order matter.

Fewest options is a poor rule where a few items decide the rest, such as the words of a crossword
among its cells. Those differ from the others in some trait, and a plan can branch on them first.
"""

import numpy as np
from numpy.typing import NDArray

from dancing.model.matrix import Flags, Matrix


def kinds(matrix: Matrix) -> list[Flags]:
    """Different sets of the items that need cover: for each trait, those high in it and low."""
    needy = matrix.lower > 0
    found = {needy.tobytes(): needy}
    for trait in _traits(matrix) if needy.any() else ():
        high = trait > _dividing_line(trait[needy])
        for kind in (needy & high, needy & ~high):
            if kind.any():
                found.setdefault(kind.tobytes(), kind)
    return list(found.values())[1:]


def _traits(matrix: Matrix) -> list[NDArray[np.float64]]:
    """By primary item: its bounds, the lengths and the colours of its options, and their number."""
    count, primary = matrix.primary_count, matrix.items < matrix.primary_count
    items, owners = matrix.items[primary], matrix.owners[primary]
    lengths = np.diff(matrix.starts)[owners]
    colors = np.bincount(matrix.owners, matrix.colors > 0)[owners]
    sizes = np.bincount(items, minlength=count).clip(1)
    shortest, longest = np.full(count, matrix.item_count), np.zeros(count, dtype=np.int64)
    np.minimum.at(shortest, items, lengths)
    np.maximum.at(longest, items, lengths)
    mean_colors = np.bincount(items, colors, count) / sizes
    traits = matrix.upper > 1, shortest, longest, mean_colors, sizes
    return [np.log1p(each, dtype=np.float64) for each in traits]


def _dividing_line(values: NDArray[np.float64]) -> float:
    """The top of the lower of two clusters that lie as far apart as can be (Otsu's method)."""
    values = np.sort(values)
    below = np.arange(1, len(values) + 1)
    shortfalls = np.cumsum(values.mean() - values)
    return float(values[np.argmax(shortfalls**2 / (below * (len(values) - below)).clip(1))])
