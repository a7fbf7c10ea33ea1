"""Prices from subgradient ascent on the Lagrangian bound. It needs no compiler, and little room."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from dancing.methods.priced.relaxation import FREE, HOPELESS, IN, Floats, Relaxation, states_at
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime import clock

_FIRST_ROUNDS, _LATER_ROUNDS = 300, 40  # later ascents begin where the first one ended
_MOST_WORK = 20_000_000  # rounds times entries, in one ascent
_LONGEST_CALL = 0.1  # seconds, after which the first ascent pauses and any other ends
_PATIENCE = 8  # rounds without a better bound before the steps are halved
_MOMENTUM = 0.7


class Ascent:
    """Prices nodes, by what is known so far while the first ascent `is_paused`."""

    def __init__(self, matrix: Matrix, relaxation: Relaxation) -> None:
        self._matrix = matrix
        self._relaxation = relaxation
        self._first: Iterator[Floats] | None = None
        self._prices = np.zeros(len(relaxation.lower))
        self.is_paused = False

    def price(self, path: Ints) -> tuple[int, Longs]:
        """A bound, and reduced costs: a cover has at least it and theirs beyond `path`."""
        whole, states = self._relaxation, states_at(self._matrix, path)
        reduced_costs = np.zeros_like(whole.costs)
        if states is None:
            return HOPELESS, reduced_costs
        uses, free = whole.loads(states == IN), states == FREE
        free[whole.owners[whole.weights > (whole.upper - uses)[whole.rows]]] = False
        rest = whole.narrowed(free, uses)
        if (rest.upper < 0).any() or (whole.loads(free) < rest.lower).any():
            return HOPELESS, reduced_costs
        if self._first is None or self.is_paused:
            self._first = self._first or _climb(rest, _shares(rest), _FIRST_ROUNDS)
            self.resume()
            prices = self._prices
        else:
            prices, _ = _follow(_climb(rest, self._prices, _LATER_ROUNDS), self._prices)
        bound, reduced_costs[free] = _exact_bound(rest, prices)
        return bound + int(whole.costs[states == IN].sum()), reduced_costs

    def bound(self, path: Ints) -> int:
        """Ticks that no cover below `path` goes under."""
        return self.price(path)[0]

    def resume(self) -> None:
        """Go on with the first ascent."""
        assert self._first is not None
        self._prices, self.is_paused = _follow(self._first, self._prices)


def _follow(ascent: Iterator[Floats], prices: Floats) -> tuple[Floats, bool]:
    """The latest prices, and whether it was for lack of time that they are the last."""
    deadline = clock.now() + _LONGEST_CALL
    for latest in ascent:
        prices = latest
        if clock.now() > deadline:
            return prices, True
    return prices, False


def _shares(relaxation: Relaxation) -> Floats:
    """For each row that needs cover, the least that an option costs for each need that it meets."""
    needy = relaxation.lower[relaxation.rows] > 0
    owners = relaxation.owners[needy]
    prices = np.where(relaxation.lower > 0, np.inf, 0.0)
    shares = relaxation.costs[owners] / np.bincount(owners, relaxation.weights[needy])[owners]
    np.minimum.at(prices, relaxation.rows[needy], shares)
    return prices


def _climb(relaxation: Relaxation, prices: Floats, rounds: int) -> Iterator[Floats]:
    """The best prices so far, on a walk whose steps shrink whenever it stops gaining."""
    rows, owners, costs = relaxation.rows, relaxation.owners, relaxation.costs
    lower, upper, heaviest = relaxation.lower, relaxation.upper, relaxation.heaviest
    weights = relaxation.weights.astype(float)
    best, best_prices, stalled = -np.inf, prices, 0
    step = float(costs.std() + relaxation.scale) / 4 if len(costs) else 0.0
    direction = np.zeros_like(prices)
    for _ in range(min(rounds, _MOST_WORK // (len(rows) + 1), 2 * len(rows)) or 1):
        reduced_costs = costs - np.bincount(owners, prices[rows] * weights, len(costs))
        cheap = reduced_costs < 0
        bound = _dot(reduced_costs, cheap) + _dot(prices, np.where(prices > 0, lower, upper))
        if bound > best:
            best, best_prices, stalled = bound, prices, 0
        elif (stalled := stalled + 1) == _PATIENCE:
            step, stalled = step / 2, 0
        yield best_prices
        uses = np.bincount(rows, cheap[owners] * weights, len(prices))
        wanted = np.clip(
            uses, np.where(prices < 0, upper, lower), np.where(prices > 0, lower, upper)
        )
        direction = _MOMENTUM * direction + (wanted - uses) / heaviest
        length = _dot(direction, direction) ** 0.5
        if length == 0 or step < relaxation.scale / 100:
            break
        moved = prices + step / length * direction / heaviest
        # The bound has a corner where the price of a row with some slack changes sign.
        prices = np.where((moved * prices < 0) & (lower < upper), 0.0, moved)


def _dot(one: ArrayLike, other: ArrayLike) -> float:
    # Not `@`: BLAS would start threads, which stall for long while workers keep the cores busy.
    return float(np.multiply(one, other).sum())


def _exact_bound(relaxation: Relaxation, rough_prices: Floats) -> tuple[int, Longs]:
    limits = relaxation.price_limits
    prices = np.clip(rough_prices, -limits, limits).round().astype(np.int64)
    running = np.concatenate([[0], np.cumsum(prices[relaxation.rows] * relaxation.weights)])
    reduced_costs = relaxation.costs - np.diff(running[relaxation.starts])
    fixed = prices @ np.where(prices > 0, relaxation.lower, relaxation.upper)
    return int(fixed + np.minimum(reduced_costs, 0).sum()), np.maximum(reduced_costs, 0)
