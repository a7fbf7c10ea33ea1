"""Reading OR-Library's set partitioning format: a stream of integers."""

from __future__ import annotations

from collections import Counter
from itertools import islice

import numpy as np

from dancing.formats.rows import Rows, repeaters
from dancing.formats.text import Text, shown, whole_number
from dancing.formats.words import Words
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.matrix import Longs
from dancing.model.problem import Problem


def read_orlib(text: Text) -> Problem:
    """Items are named by their numbers in the file, which start from 1."""
    cursor = _Cursor(text)
    try:
        item_count, option_count = cursor.take(2, "the numbers of items and options")
        if min(item_count, option_count) < 0:
            raise InputError("the numbers of items and options cannot be negative")
        limits.require_within(item_count, limits.ITEMS, "items")
        limits.require_within(option_count, limits.OPTIONS, "options")
        rows, finished = _sound_options(text, item_count, option_count)
        if not finished:
            cursor.skip(2 * rows.option_count + rows.entry_count)
            raise InputError(_fault(cursor, rows, item_count, option_count))
    except InputError as error:
        raise text.error(cursor.line, str(error)) from None
    return Problem(tuple(range(1, item_count + 1)), (), rows.matrix(item_count, priced=True))


def _sound_options(text: Text, item_count: int, option_count: int) -> tuple[Rows, bool]:
    """The options before the first fault, and whether there is no fault."""
    rows, numbers, start = Rows(), np.empty(0, np.int64), 2
    for block in text.blocks():
        numbers = np.concatenate([numbers, Words.split(block.text).integers()])
        if len(numbers) < start:
            continue
        heads = _heads(numbers, start, item_count)[: option_count - rows.option_count + 1]
        costs, lengths = numbers[heads[:-1]], np.diff(heads) - 2
        options = np.repeat(np.arange(len(lengths)), lengths)
        items = numbers[np.arange(len(options)) + 2 * options + start + 2] - 1
        faulty = (abs(costs) > limits.COST) | (rows.entry_count + lengths.cumsum() > limits.ENTRIES)
        faulty[options[(items < 0) | (items >= item_count)]] = True
        faulty[repeaters(options, items.clip(0, item_count), lengths.max(initial=0))] = True
        sound = faulty.argmax() if faulty.any() else len(faulty)
        rows.extend(lengths[:sound], items[options < sound], costs=costs[:sound])
        numbers, start = numbers[heads[sound] :], 0
        if faulty.any() or len(numbers) > item_count + 2:  # more than part of an option is left
            break
    return rows, rows.option_count == option_count and not len(numbers)


def _heads(numbers: Longs, head: int, item_count: int) -> Longs:
    """Where each whole option begins, and where the last one ends."""
    heads, lengths, end = [head], numbers[1:].data, len(numbers) - 2
    while head <= end and 0 <= (length := lengths[head]) <= item_count and head + length <= end:
        head += 2 + length
        heads.append(head)
    return np.array(heads)


class _Cursor:
    """Goes a number at a time, so as to know the line."""

    def __init__(self, text: Text) -> None:
        self.line: int | None = None
        self._words = ((number, word) for number, line in text.lines() for word in line.split())

    def skip(self, amount: int) -> None:
        for self.line, _ in islice(self._words, amount):  # noqa: B020
            pass

    def take(self, amount: int, what: str) -> list[int]:
        numbers = []
        for self.line, word in islice(self._words, amount):  # noqa: B020
            if (number := whole_number(word)) is None:
                raise InputError(f"expected a whole number, but found {shown(word)}")
            numbers.append(number)
        if len(numbers) < amount:
            raise InputError(f"expected {what}, but the file ends")
        return numbers


def _fault(cursor: _Cursor, rows: Rows, item_count: int, option_count: int) -> str:
    """What is wrong with that which follows the sound options."""
    if rows.option_count == option_count:
        cursor.take(1, "")
        return f"expected the end of the file after {option_count:,} options"
    cost, length = cursor.take(2, f"option {rows.option_count + 1} of {option_count}")
    limits.require_cost(cost)
    if not 0 <= length <= item_count:
        return f"expected an option's length, 0 to {item_count}, but found {length}"
    limits.require_within(rows.entry_count + length, limits.ENTRIES, "entries")
    items = cursor.take(length, "more items in the last option")
    for item in items:
        if not 1 <= item <= item_count:
            return f"expected an item from 1 to {item_count}, but found {item}"
    return f"item {Counter(items).most_common(1)[0][0]} appears twice"
