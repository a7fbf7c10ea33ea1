"""Checking and numbering items and options, for `Builder` and `Problem.from_options`."""

import operator
import reprlib
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, MappingView, Set
from decimal import Decimal
from enum import EnumType
from typing import Any

import numpy as np

from dancing.model import limits
from dancing.model.arguments import listed
from dancing.model.costs import Cost, Unit, checked_cost, in_units
from dancing.model.errors import InputError
from dancing.model.matrix import Matrix, ones_except

Names = tuple[Any, ...]
Times = int | tuple[int, int | None]
Fields = tuple[Names, Names, Matrix, Names, Names | None, Unit]  # of a `Problem`, in order

_SEVERAL = range, Iterator, MappingView, EnumType  # hashable, but never meant as one item


class Draft:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}  # in order of declaration
        self._bounds: list[tuple[int, int] | None] = []  # None for a secondary item
        self._color_numbers: dict[Hashable, int] = {}
        self._starts = array("i", [0])
        self._items = array("i")
        self._colors = array("i")
        self._weights: dict[int, int] = {}  # by entry, where one is given
        self._repeats: dict[int, int] = {}  # by option, likewise
        self._costs = array("q")
        self._decimals: dict[int, Decimal] = {}  # by option: the costs that are not whole
        self._priced = False
        self._floating = True  # while all of those were given as floats
        self._labels: dict[int, Any] = {}

    def primary(self, *items: Hashable, times: Times = 1) -> None:
        """Declare items that are covered `times` times: exactly, `(a, b)`, or `(a, None)`."""
        self._declare(items, _checked_bounds(times))

    def secondary(self, *items: Hashable) -> None:
        """Declare items that are covered at most once, or by options that agree on a colour."""
        self._declare(items, None)

    def option(
        self,
        items: Iterable[Hashable],
        *,
        colors: Mapping[Any, Hashable] | None = None,
        weights: Mapping[Any, int] | None = None,
        repeat: int = 1,
        cost: Cost | None = None,
        label: Any = None,
    ) -> int:
        """Add an option, which may be chosen up to `repeat` times, and return its number.

        `weights` says what it counts toward the bounds of primary items, where that is not 1.
        Items in `colors` or `weights` need not be in `items` too.
        """
        number = len(self._costs)
        try:
            entries = self._entries(items, colors)
            weighed = {} if weights is None else self._weighed(weights)
            for item in weighed:
                entries[item] = 0
            if type(repeat) is not int or repeat != 1:
                repeat = _checked_multiple(repeat, "repeat")
            price = 0 if cost is None else checked_cost(cost)
            limits.require_within(number + 1, limits.OPTIONS, "options")
            limits.require_within(len(self._items) + len(entries), limits.ENTRIES, "entries")
        except InputError as error:
            name = f"option {number}" if label is None else f"option {number} ({label!r})"
            raise InputError(f"{name}: {error}") from None
        if weighed:
            places = enumerate(entries, len(self._items))
            self._weights |= {place: weighed[item] for place, item in places if item in weighed}
        if repeat > 1:
            self._repeats[number] = repeat
        self._items.extend(entries)
        self._colors.extend(entries.values())
        self._starts.append(len(self._items))
        self._costs.append(price if isinstance(price, int) else 0)
        if isinstance(price, Decimal):
            self._decimals[number] = price
            self._floating &= not isinstance(cost, Decimal)
        self._priced |= cost is not None
        if label is not None:
            self._labels[number] = label
        return number

    def _fields(self) -> Fields:
        names = list(self._numbers)
        primary = [k for k, bounds in enumerate(self._bounds) if bounds]
        secondary = [k for k, bounds in enumerate(self._bounds) if not bounds]
        costs, places = in_units(self._costs, self._decimals)
        matrix = Matrix.of(
            len(names),
            self._starts[:],  # copies, since the draft may grow
            np.argsort(primary + secondary).astype(np.int32)[self._items],
            bounds=[bounds for bounds in self._bounds if bounds],
            colors=self._colors[:],
            costs=costs if self._priced else None,
            weights=ones_except(self._weights, len(self._items)),
            repeats=ones_except(self._repeats, len(self._costs)),
        )
        numbers = range(matrix.option_count)
        return (
            tuple(names[k] for k in primary),
            tuple(names[k] for k in secondary),
            matrix,
            tuple(self._color_numbers),
            tuple(self._labels.get(k, k) for k in numbers) if self._labels else None,
            Unit(places, self._floating),
        )

    def _declare(self, items: tuple[Hashable, ...], bounds: tuple[int, int] | None) -> None:
        limits.require_within(len(self._bounds) + len(items), limits.ITEMS, "items")
        for kind in set(map(type, items)):
            if issubclass(kind, _SEVERAL) or (
                issubclass(kind, Iterable) and not issubclass(kind, Hashable)
            ):
                found = reprlib.repr(next(item for item in items if type(item) is kind))
                raise InputError(
                    f"{found} is several items: declare them with a star, as in *range(3) or "
                    "*names, or make it a tuple if it names one"
                )
        for item, times in _tally(items).items():
            if times > 1 or item in self._numbers:
                raise InputError(f"item {item!r} is declared twice")
        for item in items:
            self._numbers[item] = len(self._bounds)
            self._bounds.append(bounds)

    def _entries(
        self, items: Iterable[Hashable], colors: Mapping[Any, Hashable] | None
    ) -> dict[int, int]:
        """Map the numbers of an option's items to those of their colours."""
        names = listed(items, "items", self._numbers)
        if colors is not None and not hasattr(colors, "items"):
            raise InputError(f"colors must map items to colours, not {reprlib.repr(colors)}")
        try:
            entries = {self._numbers[name]: 0 for name in names}
            if len(entries) < len(names):
                raise InputError(f"item {_tally(names).most_common(1)[0][0]!r} appears twice")
            for name, color in () if colors is None else colors.items():
                if self._bounds[self._numbers[name]]:
                    raise InputError(f"item {name!r} is primary, so it cannot have a colour")
                fresh = len(self._color_numbers) + 1
                entries[self._numbers[name]] = self._color_numbers.setdefault(color, fresh)
        except KeyError as error:
            raise InputError(f"item {error.args[0]!r} was never declared") from None
        except TypeError as error:
            raise InputError(f"expected an iterable of hashable items ({error})") from None
        return entries

    def _weighed(self, weights: Mapping[Any, int]) -> dict[int, int]:
        """Map the numbers of items to their weights."""
        if not hasattr(weights, "items"):
            raise InputError(f"weights must map items to numbers, not {reprlib.repr(weights)}")
        weighed = {}
        for name, weight in weights.items():
            if (item := self._numbers.get(name)) is None:
                raise InputError(f"item {name!r} was never declared")
            if not self._bounds[item]:
                raise InputError(f"item {name!r} is secondary, so it cannot have a weight")
            weighed[item] = _checked_multiple(weight, f"the weight of {name!r}")
        return weighed


def fields_from_options(
    options: Mapping[Any, Iterable[Hashable]] | Iterable[Iterable[Hashable]],
    primary: Iterable[Hashable] | None,
    secondary: Iterable[Hashable] | None,
) -> Fields:
    if hasattr(options, "columns") or hasattr(options, "tocoo"):
        raise InputError(
            f"expected the items of each option, not a {type(options).__name__}: "
            "for a table of 0s and 1s, use Problem.from_matrix"
        )
    if not isinstance(options, Iterable):
        raise InputError(f"expected a list of options, not {reprlib.repr(options)}")
    labelled = options.items() if isinstance(options, Mapping) else ((None, o) for o in options)
    draft = Draft()
    draft.primary(*(() if primary is None else listed(primary, "primary items")))
    draft.secondary(*(() if secondary is None else listed(secondary, "secondary items")))
    for number, (label, option) in enumerate(labelled):
        try:
            items = listed(option, "items", draft._numbers)
            new = [item for item in items if item not in draft._numbers]
        except InputError as error:
            raise InputError(f"option {number}: {error}") from None
        except TypeError as error:
            raise InputError(f"option {number}: items must be hashable ({error})") from None
        if new and primary is None:
            draft.primary(*dict.fromkeys(new))
        draft.option(items, label=label)
    for given in primary, secondary:
        if isinstance(given, str):  # only now is it known whether that names an item
            listed(given, "items", draft._numbers)
    return draft._fields()


def _tally(items: Iterable[Hashable]) -> Counter[Hashable]:
    try:
        return Counter(items)
    except TypeError as error:
        raise InputError(f"items must be hashable ({error})") from None


def _checked_multiple(number: Any, what: str) -> int:
    if isinstance(number, bool) or not isinstance(number, int | np.integer):
        raise InputError(f"{what} must be a whole number, not {reprlib.repr(number)}")
    return limits.checked_multiple(int(number), what)


def _checked_bounds(times: Any) -> tuple[int, int]:
    try:
        paired = isinstance(times, Iterable) and not isinstance(times, Set | Mapping)
        lower, upper = times if paired else (times, times)
        lower, upper = operator.index(lower), None if upper is None else operator.index(upper)
    except (TypeError, ValueError):
        wanted = "a whole number or a pair of them, the second of which may be None"
        raise InputError(f"times must be {wanted}, not {times!r}") from None
    return limits.checked_bounds(lower, upper)
