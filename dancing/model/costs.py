"""Costs with decimals. Searches see whole numbers alone: each cost in units of the last place."""

import math
import numbers
import operator
import reprlib
from collections import Counter
from collections.abc import Mapping
from decimal import MAX_PREC, MIN_EMIN, Context, Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.matrix import Longs

Cost = int | float | Decimal

EXACTLY = Context(MAX_PREC, Emin=MIN_EMIN, traps=[])  # the caller's own context may round

_MOST_PLACES = 300
MOST_UNITS = limits.COST * limits.OPTIONS  # in the sum of all the costs' sizes


class Unit(NamedTuple):
    """How a matrix's costs, which are whole and to be made least, stand for the user's."""

    places: int = 0
    floating: bool = False  # whether the user counts in floats
    sign: int = 1  # -1 where the user wants the greatest
    constant: int = 0  # which every solution pays, in the matrix's terms

    def total(self, units: int) -> Cost:
        """The cost of a solution whose options add up to this."""
        return self.cost(units + self.constant)

    def cost(self, units: int) -> Cost:
        """
        >>> Unit().cost(30), Unit(2).cost(30), Unit(2, floating=True).cost(30)
        (30, Decimal('0.3'), 0.3)
        """
        units *= self.sign
        if not self.places:
            return units
        exact = Decimal(self.spell(units))
        return float(exact) if self.floating and Decimal(str(float(exact))) == exact else exact

    def spell(self, units: int) -> str:
        """A cost for files, messages and JSON: exact, with no exponent and no needless zero."""
        if not self.places:
            return str(units)
        whole, part = divmod(abs(units), 10**self.places)
        return f"{'-' * (units < 0)}{whole}.{part:0{self.places}}".rstrip("0").rstrip(".")


def checked_cost(cost: object) -> int | Decimal:
    exact: int | Decimal
    if isinstance(cost, Decimal):
        exact = cost
    elif isinstance(cost, float | np.floating):
        exact = _meant_by(cost)
    elif isinstance(cost, numbers.Integral) or not isinstance(cost, numbers.Rational):
        try:
            exact = operator.index(cost)  # type: ignore[arg-type]
        except TypeError:
            raise InputError(f"a cost must be a number, not {reprlib.repr(cost)}") from None
    else:
        exact = Context(_MOST_PLACES).divide(int(cost.numerator), int(cost.denominator))
        if exact != cost:
            raise InputError(f"the cost {cost} has no exact decimal: round it, or scale the costs")
    if isinstance(exact, Decimal) and not exact.is_finite():
        raise InputError(f"a cost must be finite, not {'NaN' if exact.is_nan() else 'infinity'}")
    if not -limits.COST <= exact <= limits.COST:
        raise InputError(f"the cost {exact:,} is beyond the limit of ±{limits.COST:,}")
    return int(exact) if exact == int(exact) else exact


def _meant_by(cost: float | np.floating[Any]) -> Decimal:
    """The decimal that a float prints as, less the noise of binary arithmetic in its last bits.

    >>> _meant_by(0.1 + 0.2), _meant_by(1 / 3), _meant_by(99999999999.00002)
    (Decimal('0.3'), Decimal('0.3333333333333333'), Decimal('99999999999.00002'))
    """
    printed, short = Decimal(str(cost)), f"{cost:.12g}"
    noisy = abs(float(short) - float(cost)) <= 4 * math.ulp(cost) and _places(printed) > 6
    return Decimal(short) if noisy else printed


def _places(cost: Decimal) -> int:
    return -int(cost.normalize(EXACTLY).as_tuple().exponent)


def with_objective(
    whole: ArrayLike, decimals: Mapping[int, Decimal], sign: int, constant: int | Decimal
) -> tuple[Longs, Unit]:
    """Like `in_units`, where the user's objective is `sign` times the costs and `constant`."""
    costs = np.append(np.asarray(whole, np.int64), int(constant))
    if isinstance(constant, Decimal):
        decimals = {**decimals, len(costs) - 1: constant}
    costs, places = in_units(costs, decimals)
    return costs[:-1], Unit(places, sign=sign, constant=int(costs[-1]))


def in_units(whole: ArrayLike, decimals: Mapping[int, Decimal]) -> tuple[Longs, int]:
    """By option, the costs in units of their last place; and how many places there are.

    An option's cost is in `decimals`, or else in `whole`.
    """
    costs = np.array(whole, np.int64)
    if not decimals:
        return costs, 0
    finest = max(different := Counter(decimals.values()), key=_places)
    places = _places(finest)
    total = float(abs(costs).sum()) + sum(abs(float(cost)) * n for cost, n in different.items())
    room = int(math.log10(MOST_UNITS / max(total, MOST_UNITS / 10**_MOST_PLACES)))
    if places > room:
        option = next(option for option, cost in decimals.items() if cost == finest)
        raise InputError(
            f"option {option}: the cost {finest} has {places:,} decimal places, but these costs "
            f"can be added up exactly with only {room}: round them to the digits that matter"
        )
    units = {cost: int(EXACTLY.scaleb(cost, places)) for cost in different}
    if costs.any():
        costs *= 10**places
    costs[list(decimals)] = [units[cost] for cost in decimals.values()]
    return costs, places
