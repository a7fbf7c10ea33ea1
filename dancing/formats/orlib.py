"""Reading OR-Library's set partitioning format: a stream of integers."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from dancing.formats.text import Text, shown, whole_number
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.matrix import Matrix
from dancing.model.problem import Problem


def read_orlib(text: Text) -> Problem:
    """Items are named by their numbers in the file, which start from 1."""
    stream = _Numbers(text)
    try:
        return _read(stream)
    except InputError as error:
        raise text.error(stream.line, str(error)) from None


class _Numbers:
    def __init__(self, text: Text) -> None:
        self.line: int | None = None  # where the last number came from
        self.rest = chain.from_iterable(self._by_line(text))

    def take(self, amount: int, what: str) -> list[int]:
        numbers = list(islice(self.rest, amount))
        if len(numbers) < amount:
            raise InputError(f"expected {what}, but the file ends")
        return numbers

    def _by_line(self, text: Text) -> Iterator[Iterator[int]]:
        for self.line, line in text.lines():
            yield map(_number, line.split())


def _number(token: str) -> int:
    number = whole_number(token)
    if number is None:
        raise InputError(f"expected a whole number, but found {shown(token)}")
    return number


def _read(stream: _Numbers) -> Problem:
    item_count, option_count = stream.take(2, "the numbers of items and options")
    if min(item_count, option_count) < 0:
        raise InputError("the numbers of items and options cannot be negative")
    limits.require_within(item_count, limits.ITEMS, "items")
    limits.require_within(option_count, limits.OPTIONS, "options")
    starts, items, costs = array("i", [0]), array("i"), array("q")
    for option in range(option_count):
        cost, length = stream.take(2, f"option {option + 1} of {option_count}")
        if abs(cost) > limits.COST:
            raise InputError(f"the cost {cost:,} is beyond the limit of ±{limits.COST:,}")
        if not 0 <= length <= item_count:
            raise InputError(f"expected an option's length, 0 to {item_count}, but found {length}")
        limits.require_within(len(items) + length, limits.ENTRIES, "entries")
        items.extend(_checked(stream.take(length, "more items in the last option"), item_count))
        starts.append(len(items))
        costs.append(cost)
    if next(stream.rest, None) is not None:
        raise InputError(f"expected the end of the file after {option_count:,} options")
    once = np.ones(item_count, dtype=np.int32)
    matrix = Matrix(
        item_count=item_count,
        lower=once,
        upper=once,
        starts=np.array(starts, dtype=np.int32),
        items=np.array(items, dtype=np.int32) - 1,
        colors=np.zeros(len(items), dtype=np.int32),
        costs=np.array(costs, dtype=np.int64),
    )
    return Problem(tuple(range(1, item_count + 1)), (), matrix)


def _checked(items: list[int], item_count: int) -> list[int]:
    for item in items:
        if not 1 <= item <= item_count:
            raise InputError(f"expected an item from 1 to {item_count}, but found {item}")
    if len(set(items)) < len(items):
        raise InputError(f"item {Counter(items).most_common(1)[0][0]} appears twice")
    return items
