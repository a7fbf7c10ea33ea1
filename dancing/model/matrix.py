"""A problem as bare arrays: all that a kernel or a worker needs to know of it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dancing.model.limits import UNBOUNDED
from dancing.model.numbering import grouping

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Matrix:
    """The options of a problem, row by row. Items are numbered from 0, primary ones first.

    An *entry* is one item in one option. The entries of option `o` are those from `starts[o]` up
    to `starts[o + 1]`. Nothing may write to these arrays. No method meets `repeats`, since
    `lowering` has turned them into weights.
    """

    item_count: int
    lower: Ints  # by primary item: it is covered at least this many times
    upper: Ints  # by primary item: and at most this many
    starts: Ints  # by option, and one past the last
    items: Ints  # by entry
    colors: Ints  # by entry: from 1, or 0 for none
    costs: Longs | None  # by option
    given_weights: Ints | None = None  # read through `weights`; None if all are 1
    repeats: Ints | None = None  # by option: how often it may be chosen; None if all once

    @staticmethod
    def of(
        item_count: int,
        starts: ArrayLike,
        items: ArrayLike,
        *,
        bounds: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        repeats: ArrayLike | None = None,
    ) -> Matrix:
        """A matrix with the types that kernels need. Arrays that have them are not copied.

        `bounds` has a pair for each primary item; without it, every item is covered exactly once.
        """
        ints = partial(np.ascontiguousarray, dtype=np.int32)
        if bounds is None:
            lower = upper = np.ones(item_count, np.int32)
        else:
            lower, upper = map(ints, ints(bounds).reshape(-1, 2).T)
        items = ints(items)
        colors = np.zeros(len(items), np.int32) if colors is None else ints(colors)
        costs = None if costs is None else np.ascontiguousarray(costs, np.int64)
        weights, repeats = (
            None if each is None or (ints(each) == 1).all() else ints(each)
            for each in (weights, repeats)
        )
        return Matrix(
            item_count, lower, upper, ints(starts), items, colors, costs, weights, repeats
        )

    @staticmethod
    def of_entries(
        item_count: int,
        option_count: int,
        owners: Ints | Longs,
        items: Ints | Longs,
        *,
        colors: Ints | Longs | None = None,
        weights: Ints | Longs | None = None,
        **others: ArrayLike | None,
    ) -> Matrix:
        """Like `of`, from entries in any order of their options."""
        order, starts = grouping(owners, option_count)
        colors, weights = (None if each is None else each[order] for each in (colors, weights))
        return Matrix.of(item_count, starts, items[order], colors=colors, weights=weights, **others)

    @property
    def primary_count(self) -> int:
        return len(self.lower)

    @property
    def costs_or_zeros(self) -> Longs:
        return np.zeros(self.option_count, np.int64) if self.costs is None else self.costs

    @property
    def option_count(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def owners(self) -> Ints:
        """By entry: its option."""
        return np.repeat(np.arange(self.option_count, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def bounds(self) -> Ints:
        """By item: its lower and its upper bound, which for a secondary one are 0 and 1."""
        bounds = np.repeat(np.array([[0], [1]], np.int32), self.item_count, axis=1)
        bounds[:, : self.primary_count] = self.lower, self.upper
        return bounds.T  # so that each column is contiguous, as compiled code needs

    @cached_property
    def exact(self) -> Flags:
        """By primary item: whether it is covered exactly once."""
        exact: Flags = (self.lower == 1) & (self.upper == 1)
        return exact

    @cached_property
    def has_bounds(self) -> bool:
        return self.has_weights or not self.exact.all()

    @property
    def has_weights(self) -> bool:
        return self.given_weights is not None

    @cached_property
    def weights(self) -> Ints:
        """By entry: what it counts toward its item's bounds; 1 on a secondary item.

        Sums of them need 64 bits. On an item with no upper bound, they never reach `UNBOUNDED`.
        """
        if self.given_weights is None:
            return np.broadcast_to(np.int32(1), self.items.shape)
        return self.given_weights

    def loads(self, entries: Longs | Flags) -> Longs:
        """By item: the sum of the weights of these entries."""
        weights = None if self.given_weights is None else self.given_weights[entries]
        return np.bincount(self.items[entries], weights, self.item_count).astype(np.int64)

    @cached_property
    def room_for_copies(self) -> Longs:
        """By option: how many copies of it the bounds alone allow."""
        upper = self.bounds[self.items, 1]
        free = (self.colors > 0) | (upper == UNBOUNDED)
        fitting = np.where(free, UNBOUNDED, upper // self.weights)
        room = np.full(self.option_count, UNBOUNDED, np.int64)
        np.minimum.at(room, self.owners, fitting.astype(np.int64))
        return room

    @cached_property
    def most_copies(self) -> Longs:
        """By option: how often it can be chosen, if at all."""
        repeats = 1 if self.repeats is None else self.repeats
        return np.where(self.usable, np.minimum(self.room_for_copies, repeats), 1)

    def most_loads(self) -> Longs:
        """By primary item: what it would weigh with every copy of every option, up to UNBOUNDED."""
        by_entry = self.weights * self.most_copies[self.owners]
        loads = np.bincount(self.items, by_entry, self.item_count)
        return loads[: self.primary_count].clip(max=UNBOUNDED).astype(np.int64)

    @cached_property
    def has_colors(self) -> bool:
        return bool(self.colors.any())

    @cached_property
    def usable(self) -> Flags:
        """By option: whether it has a primary item, and none that it would overfill."""
        usable = np.zeros(self.option_count, dtype=np.bool_)
        usable[self.owners[self.items < self.primary_count]] = True
        usable[self.owners[np.isin(self.items, np.flatnonzero(self.upper == 0))]] = False
        return usable & (self.room_for_copies > 0) if self.has_weights else usable

    @cached_property
    def bare_item(self) -> int | None:
        """The first item that must be covered, but is in no option."""
        bare = self.lower > 0
        bare[self.items[self.items < self.primary_count]] = False
        return int(bare.argmax()) if bare.any() else None

    @cached_property
    def longest_solution(self) -> int:
        """No solution has more options than this."""
        return min(self.option_count, int(self.upper.sum(dtype=np.int64)))

    def entries(self, option: int) -> list[tuple[int, int]]:
        """The (item, colour) pairs of one option."""
        span = slice(self.starts[option], self.starts[option + 1])
        return list(zip(self.items[span].tolist(), self.colors[span].tolist(), strict=True))

    def weights_of(self, option: int) -> list[int]:
        weights: list[int] = self.weights[self.starts[option] : self.starts[option + 1]].tolist()
        return weights

    def entries_of(self, options: Ints | Longs) -> tuple[Longs, Longs]:
        """For a matrix of these options: where each starts, and the numbers of the entries."""
        lengths = self.starts[options + 1] - self.starts[options]
        starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
        shifts = self.starts[options] - starts[:-1]
        return starts, np.arange(starts[-1]) + np.repeat(shifts, lengths)

    def __reduce__(self) -> tuple[type[Matrix], tuple[object, ...]]:
        # Cached tables are cheaper to make again than to send.
        arrays = (self.lower, self.upper, self.starts, self.items, self.colors, self.costs)
        return Matrix, (self.item_count, *arrays, self.given_weights, self.repeats)


def ones_except(numbers: dict[int, int], count: int) -> Ints | None:
    """Weights or repeats for `Matrix.of`, from the places that have them."""
    if not numbers:
        return None
    spread = np.ones(count, np.int32)
    spread[list(numbers)] = list(numbers.values())
    return spread
