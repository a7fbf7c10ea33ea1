"""A count is a sum of values, one for each solution. Whole numbers are one kind; here are two more.

A *breakdown* is a whole number that also knows how many of its solutions have each *key*. It adds
and multiplies as a count does, so the methods that only count need not know which they hold.
"""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dancing.model import limits
from dancing.model.matrix import Ints, Longs

_PAIRS_AT_ONCE = 1 << 20  # of terms, in a product


class Breakdown(int):
    """A whole number that it is multiplied by is a weight. The only one to be added to it is 0."""

    keys: Longs  # in increasing order
    counts: NDArray[Any]  # by key: none is 0, or more than the total

    def __new__(cls, total: int, keys: ArrayLike, counts: ArrayLike) -> Self:
        """A key may come several times, and its counts are then added up."""
        breakdown = super().__new__(cls, total)
        keys, counts = np.asarray(keys, np.int64), _wide_enough(counts, total)
        order = np.argsort(keys, kind="stable")  # which merges sorted runs in one pass
        order = order[counts[order] > 0]
        firsts = np.flatnonzero(np.diff(keys[order], prepend=keys[order[:1]] - 1))
        breakdown.keys, breakdown.counts = (
            keys[order[firsts]],
            np.add.reduceat(counts[order], firsts),
        )
        return breakdown

    @classmethod
    @abstractmethod
    def of(cls, batch: Ints, keys: Longs) -> Self:
        """The sum of these solutions' values, given a key for each option."""

    @abstractmethod
    def _times(self, other: Self) -> Self:
        """Of the solutions that are made of one from each."""

    def items(self) -> list[tuple[int, int]]:
        return list(zip(self.keys.tolist(), self.counts.tolist(), strict=True))

    def __add__(self, other: int) -> Self:
        if not other:
            return self
        assert isinstance(other, type(self))
        keys, counts = np.append(self.keys, other.keys), np.append(self.counts, other.counts)
        return type(self)(int(self) + int(other), keys, counts)

    def __mul__(self, other: int) -> Self:
        if isinstance(other, type(self)):
            return self._times(other) if self and other else self * 0
        total = int(self) * other
        return self if other == 1 else type(self)(total, self.keys, self._scaled(other))

    __radd__, __rmul__ = __add__, __mul__

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (int(self), self.keys, self.counts)

    def _scaled(self, factor: int) -> Any:
        return _wide_enough(self.counts, (int(self) + 1) * (factor + 1)) * int(factor)


class ByCost(Breakdown):
    """A polynomial, in which a solution is x to the power of its cost. The keys are the powers."""

    @classmethod
    def of(cls, batch: Ints, keys: Longs) -> Self:
        costs = np.append(keys, 0)[batch].sum(axis=1)  # the last is for the padding
        return cls(len(batch), *np.unique(costs, return_counts=True))

    def __init__(self, *_: object) -> None:
        limits.require_within(len(self.keys), limits.DIFFERENT_COSTS, "different costs to count by")

    def _times(self, other: Self) -> Self:
        counts = _wide_enough(self.counts, int(self) * int(other))
        product, rows = self * 0, _PAIRS_AT_ONCE // len(other.keys) + 1
        for first in range(0, len(counts), rows):
            keys = np.add.outer(self.keys[first : first + rows], other.keys)
            terms = np.outer(counts[first : first + rows], other.counts)
            product += type(self)(int(terms.sum()), keys.ravel(), terms.ravel())
        return product


class ByOption(Breakdown):
    """The keys are options, and a solution counts once for each that it holds."""

    @classmethod
    def of(cls, batch: Ints, keys: Longs) -> Self:
        holders = np.bincount(batch.ravel() + 1)[1:]
        held = np.flatnonzero(holders)
        return cls(len(batch), keys[held], holders[held])

    def _times(self, other: Self) -> Self:
        counts = np.append(self._scaled(int(other)), other._scaled(int(self)))
        return type(self)(int(self) * int(other), np.append(self.keys, other.keys), counts)

    def evened(self, keys: Longs, orbits: Longs) -> Self:
        """With the mean of its orbit, rounded down, for each of these keys."""
        sums = _wide_enough(np.zeros_like(keys), int(self) * len(keys))
        np.add.at(sums, orbits[np.searchsorted(keys, self.keys)], self.counts.astype(sums.dtype))
        return type(self)(int(self), keys, sums[orbits] // np.bincount(orbits)[orbits])


def _wide_enough(counts: ArrayLike, most: int) -> NDArray[Any]:
    return np.asarray(counts, np.int64 if most < 2**63 else object)
