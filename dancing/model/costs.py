"""Costs with decimals. Searches see whole numbers alone: each cost in units of the last place."""

from __future__ import annotations

import numbers
import operator
import reprlib
import warnings
from collections.abc import Mapping
from decimal import MIN_EMIN, Context, Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.matrix import Longs

Cost = int | float | Decimal

ARITHMETIC = Context(prec=60, Emin=MIN_EMIN)  # the caller's own context may round sooner

_SURE_PLACES = 6  # these are kept however great the costs are
_DIGITS = 11  # of the greatest cost; with more, prices would not fit in 64 bits
_MOST_PLACES = 300


class Unit(NamedTuple):
    """What a 1 stands for among a matrix's costs, and whether the user counts in floats."""

    places: int = 0
    floating: bool = False

    def cost(self, units: int) -> Cost:
        """
        >>> Unit().cost(30), Unit(2).cost(30), Unit(2, floating=True).cost(30)
        (30, Decimal('0.3'), 0.3)
        """
        if not self.places:
            return units
        exact = Decimal(self.spell(units))
        return float(exact) if self.floating else exact

    def spell(self, units: int) -> str:
        """A cost for files, messages and JSON: exact, with no exponent and no needless zero."""
        if not self.places:
            return str(units)
        whole, part = divmod(abs(units), 10**self.places)
        return f"{'-' * (units < 0)}{whole}.{part:0{self.places}}".rstrip("0").rstrip(".")


def checked_cost(cost: object) -> int | Decimal:
    """A float stands for its first 15 digits, so that 0.1 + 0.2 is 0.3."""
    exact: int | Decimal
    if isinstance(cost, Decimal):
        exact = cost
    elif isinstance(cost, np.float32 | np.float16):
        exact = Decimal(str(cost))
    elif isinstance(cost, float | np.floating):
        exact = Decimal(f"{cost:.15g}")
    elif isinstance(cost, numbers.Integral) or not isinstance(cost, numbers.Rational):
        try:
            exact = operator.index(cost)  # type: ignore[arg-type]
        except TypeError:
            raise InputError(f"a cost must be a number, not {reprlib.repr(cost)}") from None
    else:
        exact = ARITHMETIC.divide(int(cost.numerator), int(cost.denominator))
    if isinstance(exact, Decimal) and not exact.is_finite():
        raise InputError(f"a cost must be finite, not {'NaN' if exact.is_nan() else 'infinity'}")
    limits.require_cost(exact)
    return int(exact) if exact == int(exact) else exact


def in_units(whole: ArrayLike, decimals: Mapping[int, Decimal]) -> tuple[Longs, int]:
    """By option, the costs in units of their last place; and how many places there are.

    An option's cost is in `decimals`, or else in `whole`.
    """
    costs = np.array(whole, np.int64)
    if not decimals:
        return costs, 0
    different = set(decimals.values())
    greatest = max(Decimal(int(abs(costs).max())), *map(Decimal.copy_abs, different))
    room = min(max(_SURE_PLACES, _DIGITS - 1 - greatest.adjusted()), _MOST_PLACES)
    needed = max(-int(ARITHMETIC.normalize(cost).as_tuple().exponent) for cost in different)
    if needed > room:
        warnings.warn(f"costs are rounded to {room} decimal places", stacklevel=4)
    places = min(needed, room)
    units = {cost: round(ARITHMETIC.scaleb(cost, places)) for cost in different}
    if costs.any():
        costs *= 10**places
    costs[list(decimals)] = [units[cost] for cost in decimals.values()]
    if abs(costs).sum(dtype=np.float64) > limits.COST * limits.OPTIONS:
        raise InputError(f"the costs are too great to add up exactly with {places} decimal places")
    return costs, places
