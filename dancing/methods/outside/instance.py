"""The remainder of a problem after its restrictions, as another solver is given it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.remainder import remainder_of
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.model.numbering import grouping


class Instance:
    """The live options, in an order that `seed` picks, on the items that still have room.

    A *paint* is an item with one of its colours.

    Attributes:
        costs: By option of the matrix; `paid` is what the included ones add up to.
        options: By option: its number in the matrix.
        lower, upper: By item: how many more times it may be covered.
        owners, items, weights: By entry without a colour: its option, its item and its weight.
        painters, paints: By entry with a colour: its option and its paint.
        painted: By paint: its item.
    """

    def __init__(self, matrix: Matrix, path: Ints, seed: int | None = None) -> None:
        live, kept, _, self.lower, self.upper = remainder_of(matrix, path)
        self.matrix = matrix
        self.included = path[path >= 0]
        self.costs = matrix.costs_or_zeros
        self.paid = int(self.costs[self.included].sum())
        self.options = np.flatnonzero(live).astype(np.int32)
        self.size = len(self.options)
        if seed is not None:
            np.random.default_rng(seed).shuffle(self.options)
        numbers = np.zeros(matrix.option_count, np.int64)
        numbers[self.options] = np.arange(self.size)
        owners = numbers[matrix.owners[kept]]
        items, colors = matrix.items[kept].astype(np.int64), matrix.colors[kept]
        plain = colors == 0
        self.owners, self.items, self.painters = owners[plain], items[plain], owners[~plain]
        self.weights = matrix.weights[kept][plain].astype(np.int64)
        pairs, self.paints = np.unique((items << 32 | colors)[~plain], return_inverse=True)
        self.painted = pairs >> 32

    def solution(self, chosen: Flags) -> Ints:
        """In the matrix's numbers: these options, with those that were included."""
        return np.sort(np.concatenate([self.included, self.options[chosen]]))

    def variables(self, chosen: Flags) -> Flags:
        """By option and then by paint: whether these options use it."""
        used = np.zeros(len(self.painted), np.bool_)
        used[self.paints[chosen[self.painters]]] = True
        return np.append(chosen, used)

    def uses(self) -> tuple[Longs, Longs, Longs]:
        """By use of an item: the item, its user, and the weight. Paints follow the options."""
        paints = np.arange(len(self.painted))
        return (
            np.append(self.items, self.painted),
            np.append(self.owners, self.size + paints),
            np.append(self.weights, np.ones_like(paints)),
        )

    def rules(self) -> Iterator[tuple[int, int, list[int], list[int]]]:
        """By item: its bounds, its users, and their weights."""
        items, *columns = self.uses()
        users, weights = (grouped(items, column, len(self.lower)) for column in columns)
        return zip(self.lower.tolist(), self.upper.tolist(), users, weights, strict=True)

    def signs_against(self, solution: Ints) -> Longs:
        """By option: 1 or -1 if another solution may differ by lacking it or by having it, else 0.

        Where every bound is exact, no solution lies within another.
        """
        loose = (self.matrix.lower != self.matrix.upper).any()
        return np.where(np.isin(self.options, solution), 1, -int(loose))


def grouped(keys: NDArray[Any], values: NDArray[Any], count: int) -> list[list[int]]:
    """For each key below `count`, its values."""
    order, starts = grouping(keys, count)
    ordered = values[order].tolist()
    return [ordered[start:end] for start, end in pairwise(starts.tolist())]
