"""The options of a file, gathered a block at a time."""

import re
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from dancing.formats.text import shown
from dancing.formats.tokens import HUGE
from dancing.model import limits
from dancing.model.costs import EXACTLY, Unit, checked_cost, with_objective
from dancing.model.errors import InputError
from dancing.model.matrix import Ints, Longs, Matrix, ones_except

_SHORT = 24  # entries, up to which comparing each with each is quicker than sorting
_NUMBER = re.compile(
    r"[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]{1,3})?|nan|inf(inity)?)", re.I | re.A
)


class Options:
    def __init__(self) -> None:
        self.option_count = self.entry_count = 0
        self.unit = Unit()  # of the costs, once the matrix is made
        self.objective: tuple[int, int | Decimal] = 1, 0  # its sign and its constant
        self._decimals: dict[int, Decimal] = {}  # by option: the costs that are not whole
        none = np.zeros(0, np.int32)
        self._starts, self._items, self._colors = [np.zeros(1, np.int32)], [none], [none]
        self._costs = [np.zeros(0, np.int64)]
        self.weights: dict[int, int] = {}  # by entry, where one is given
        self.repeats: dict[int, int] = {}  # by option, likewise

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

    def cost(self, option: int, tokens: list[str], mark: str = "") -> int:
        """The cost to give `extend` for these tokens, which is 0 if it is kept here."""
        cost = read_cost(tokens, mark)
        if isinstance(cost, int):
            return cost
        self._decimals[option] = cost
        return 0

    def price(self, option: int, tokens: list[str], mark: str = "") -> int:
        """Like `cost`, but `HUGE` if it is wrong."""
        try:
            return self.cost(option, tokens, mark)
        except InputError:
            return HUGE

    def matrix(self, item_count: int, bounds: Ints | None = None, priced: bool = False) -> Matrix:
        starts, items, colors = map(np.concatenate, (self._starts, self._items, self._colors))
        costs = None
        if priced:
            whole = np.concatenate(self._costs)
            costs, self.unit = with_objective(whole, self._decimals, *self.objective)
        return Matrix.of(
            item_count,
            starts,
            items,
            bounds=bounds,
            colors=colors if colors.any() else None,
            costs=costs,
            weights=ones_except(self.weights, self.entry_count),
            repeats=ones_except(self.repeats, self.option_count),
        )


def read_cost(tokens: list[str], mark: str = "") -> int | Decimal:
    """The sum of the costs that these tokens spell, each after the `mark`."""
    total = None
    for token in tokens:
        number = token.removeprefix(mark).replace("\N{MINUS SIGN}", "-")
        if len(number) > 400 or not _NUMBER.fullmatch(number):
            raise InputError(f"expected a cost such as {mark}7 or {mark}12.5, not {shown(token)}")
        total = Decimal(number) if total is None else EXACTLY.add(total, Decimal(number))
    return checked_cost(total or 0)


def with_repeats(owners: Longs, items: Ints | Longs, longest: int) -> Longs:
    """Given both by entry, the options that hold an item twice. No item may be negative."""
    pairs = owners << 32 | items
    if longest > _SHORT:
        pairs, longest = np.sort(pairs), 2
    repeats = [pairs[gap:][pairs[gap:] == pairs[:-gap]] for gap in range(1, max(2, longest))]
    return np.concatenate(repeats, dtype=np.int64) >> 32
