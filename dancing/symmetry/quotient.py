"""The solutions that one symmetry leaves unchanged, as a problem of their own.

Such a solution is a union of the symmetry's cycles of options, and treats all the items of a cycle
alike. So the quotient has an option for each cycle of options, and an item for each cycle of items.
"""

from itertools import chain

import numpy as np

from dancing.kernels.residue import residue_of
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.model.problem import Problem


def quotient(matrix: Matrix, path: Ints, item_images: Ints, option_images: Ints) -> Problem | None:
    """The quotient of the subtree at `path`, or None if it plainly has no solution."""
    residue = residue_of(matrix, path)
    if residue is None:
        return None
    # An entry for each cycle of options and leading item, which it covers so many `times`.
    leading = _leaders(item_images) == np.arange(matrix.item_count)
    cycles = _leaders(option_images)[residue.options].astype(np.int64)
    kept = leading[residue.items]
    pairs = cycles[residue.owners[kept]] << 32 | residue.items[kept]
    pairs, firsts, places, times = np.unique(
        pairs, return_index=True, return_inverse=True, return_counts=True
    )
    owners, items = np.divmod(pairs, 1 << 32)
    colors = residue.colors[kept][firsts]

    # Drop the cycles whose own options clash. Uses that agree on a colour count as one.
    agreed = (np.bincount(places, residue.colors[kept] != colors[places]) == 0) & (colors > 0)
    times[agreed | (residue.upper[items] == 0)] = 1
    possible = np.zeros(matrix.option_count, dtype=np.bool_)
    possible[cycles] = True
    possible[owners[times > np.maximum(residue.upper[items], 1)]] = False
    kept = possible[owners]
    owners = (np.cumsum(possible) - 1)[owners[kept]]
    items, colors, times = items[kept], colors[kept], times[kept]
    if (leading & (residue.lower > np.bincount(items, times, minlength=len(leading)))).any():
        return None

    draft = _Draft(int(possible.sum()))
    numbers = np.full(matrix.item_count, -1)
    for item in np.flatnonzero(leading & (residue.bits > 0)).tolist():
        bounds = int(residue.lower[item]), int(residue.upper[item]) or matrix.option_count
        numbers[item] = draft.item(bounds if item < matrix.primary_count else None)
    covered = numbers[items]
    repeated = times > 1  # a cycle may cover an item several times, which no option can
    repeats = zip(items[repeated].tolist(), times[repeated].tolist(), strict=True)
    for item, weight in sorted(set(repeats)):
        heavy = (items == item) & (times == weight)
        most = min(int(residue.upper[item]) // weight, int(heavy.sum()))
        covered[heavy] = draft.multiplier(int(numbers[item]), weight, most)
    return draft.problem(owners, covered, colors)


def _leaders(images: Ints) -> Ints:
    """The least member of each one's cycle."""
    leaders = np.arange(len(images), dtype=np.int32)
    while (leaders[images] < leaders).any():
        leaders, images = np.minimum(leaders, leaders[images]), images[images]
    return leaders


class _Draft:
    """The items of a quotient, and the options that it needs besides the cycles."""

    def __init__(self, cycles: int) -> None:
        self._cycles = cycles
        self._bounds: list[tuple[int, int] | None] = []
        self._extras: list[list[int]] = []

    def item(self, bounds: tuple[int, int] | None) -> int:
        self._bounds.append(bounds)
        return len(self._bounds) - 1

    def multiplier(self, item: int, weight: int, most: int) -> int:
        """A new item, each of up to `most` uses of which brings about `weight` uses of `item`.

        It has a slot for each use. An idle slot makes up for a use that is missing, a busy one
        covers `item` once from each of its parts, and busy slots come first.
        """
        new = self.item((most, most))
        gap_before: list[int] = []
        for _ in range(most):
            parts = [self.item((1, 1)) for _ in range(weight)]
            self._extras.append([parts[0], item, *gap_before])
            self._extras += [[part, item] for part in parts[1:]]
            gap_before = [self.item(None)]
            self._extras.append([*parts, new, *gap_before])
        return new

    def problem(self, owners: Longs, items: Longs, colors: Ints) -> Problem:
        """The problem in which the cycles have these entries."""
        primary = np.array([bounds is not None for bounds in self._bounds], dtype=np.bool_)
        # A cycle whose primary items cannot bind has lost them, and is never chosen without one.
        idle = np.flatnonzero(np.bincount(owners, primary[items], minlength=self._cycles) == 0)
        spare = [self.item((0, len(idle)))] * len(idle) if len(idle) else []
        extras = [k for k, extra in enumerate(self._extras, self._cycles) for _ in extra]
        owners = np.concatenate([owners, idle, np.array(extras, dtype=np.int64)])
        items = np.append(items, np.array([*spare, *chain(*self._extras)], dtype=np.int64))
        colors = np.pad(colors, (0, len(items) - len(colors)))

        bounds = [pair for pair in self._bounds if pair]
        primary_first = np.argsort([b is None for b in self._bounds], kind="stable")
        by_option = np.argsort(owners, kind="stable")
        starts = np.searchsorted(owners[by_option], np.arange(self._cycles + len(self._extras) + 1))
        numbers = np.argsort(primary_first)[items[by_option]]
        matrix = Matrix.of(
            len(self._bounds), starts, numbers, bounds=bounds, colors=colors[by_option]
        )
        names = tuple(range(matrix.item_count))
        palette = tuple(range(colors.max(initial=0)))
        return Problem(names[: len(bounds)], names[len(bounds) :], matrix, palette)
