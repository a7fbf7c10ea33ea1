"""The options of a file, gathered a block at a time."""

from __future__ import annotations

import re
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from dancing.model import limits
from dancing.model.costs import Unit, checked_cost, in_units
from dancing.model.matrix import Ints, Longs, Matrix

_SHORT = 24  # entries, up to which comparing each with each is quicker than sorting
_NUMBER = re.compile(
    r"[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]{1,3})?|nan|inf(inity)?)", re.I | re.A
)


class Options:
    """
    Attributes:
        decimals: By option: the costs that are not whole. `extend` is given 0 for them.
        unit: That of the costs, once the matrix is made.
    """

    def __init__(self) -> None:
        self.option_count = self.entry_count = 0
        self.decimals: dict[int, Decimal] = {}
        self.unit = Unit()
        none = np.zeros(0, np.int32)
        self._starts, self._items, self._colors = [np.zeros(1, np.int32)], [none], [none]
        self._costs = [np.zeros(0, np.int64)]

    def extend(
        self, lengths: ArrayLike, items: ArrayLike, colors: ArrayLike = (), costs: ArrayLike = ()
    ) -> None:
        """Add options. Colours, and likewise costs, come with every call or with none."""
        starts = np.cumsum(lengths, dtype=np.int32) + self.entry_count
        self._starts.append(starts)
        self._items.append(np.asarray(items, np.int32))
        self._colors.append(np.asarray(colors, np.int32))
        self._costs.append(np.asarray(costs, np.int64))
        self.option_count += len(starts)
        self.entry_count += len(self._items[-1])
        limits.require_within(self.option_count, limits.OPTIONS, "options")
        limits.require_within(self.entry_count, limits.ENTRIES, "entries")

    def matrix(self, item_count: int, bounds: Ints | None = None, priced: bool = False) -> Matrix:
        starts, items, colors = map(np.concatenate, (self._starts, self._items, self._colors))
        costs = None
        if priced:
            costs, places = in_units(np.concatenate(self._costs), self.decimals)
            self.unit = Unit(places)
        given = colors if colors.any() else None
        return Matrix.of(item_count, starts, items, bounds=bounds, colors=given, costs=costs)


def read_cost(token: str) -> int | Decimal | None:
    """The cost that a token spells, or None if it is no number."""
    token = token.replace("\N{MINUS SIGN}", "-")
    return checked_cost(Decimal(token)) if len(token) < 400 and _NUMBER.fullmatch(token) else None


def with_repeats(owners: Longs, items: Ints | Longs, longest: int) -> Longs:
    """Given both by entry, the options that hold an item twice. No item may be negative."""
    pairs = owners << 32 | items
    if longest > _SHORT:
        pairs, longest = np.sort(pairs), 2
    repeats = [pairs[gap:][pairs[gap:] == pairs[:-gap]] for gap in range(1, max(2, longest))]
    return np.concatenate(repeats, dtype=np.int64) >> 32
