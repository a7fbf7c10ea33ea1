"""Reading OR-Library's set partitioning format: a stream of numbers, all whole but the costs."""

from collections import Counter
from itertools import islice
from typing import Any

import numpy as np

from dancing.formats.options import Options, read_cost, with_repeats
from dancing.formats.text import Text, shown, whole_number
from dancing.formats.tokens import HUGE, Tokens
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.matrix import Longs
from dancing.model.problem import Problem

_SPARE_ITEMS = 1_000_000  # with more that no option holds, a few bytes would cost a vast tuple


def read_orlib(text: Text) -> Problem:
    """Items are named by their numbers in the file, which start from 1."""
    cursor = _Cursor(text)
    try:
        item_count, option_count = map(cursor.number, ["the numbers of items and options"] * 2)
        limits.require_within(item_count, limits.ITEMS, "items")
        limits.require_within(option_count, limits.OPTIONS, "options")
        options, finished = _sound_options(text, item_count, option_count)
        if not finished:
            raise InputError(_fault(cursor, options, item_count, option_count))
        matrix = options.matrix(item_count, priced=True)
    except InputError as error:
        raise text.error(cursor.line, str(error)) from None
    names: Any = range(1, item_count + 1)
    stated_only = item_count > options.entry_count + _SPARE_ITEMS
    return Problem(names if stated_only else tuple(names), (), matrix, _unit=options.unit)


def _sound_options(text: Text, item_count: int, option_count: int) -> tuple[Options, bool]:
    """The options before the first fault, and whether there is no fault."""
    options, numbers, start = Options(), np.empty(0, np.int64), 2
    words: list[str] = []  # tokens that are not whole numbers: `HUGE + k` stands for words[k]
    for block in text.blocks():
        fresh = (tokens := Tokens.split(block.text)).integers()
        unusual = np.flatnonzero(fresh == HUGE)
        fresh[unusual] += len(words) + np.arange(len(unusual))
        words += tokens[unusual].strings()
        numbers = np.concatenate([numbers, fresh])
        if len(numbers) < start:
            continue
        heads = _heads(numbers, start, item_count)[: option_count - options.option_count + 1]
        costs, lengths = numbers[heads[:-1]], np.diff(heads) - 2
        for k in np.flatnonzero(costs >= HUGE).tolist():
            costs[k] = options.price(options.option_count + k, [words[costs[k] - HUGE]])
        owners = np.repeat(np.arange(len(lengths)), lengths)
        items = numbers[np.arange(len(owners)) + 2 * owners + start + 2] - 1
        faulty = abs(costs) > limits.COST
        faulty[owners[(items < 0) | (items >= item_count)]] = True
        faulty[with_repeats(owners, items.clip(0, item_count), lengths.max(initial=0))] = True
        sound = faulty.argmax() if faulty.any() else len(faulty)
        options.extend(lengths[:sound], items[owners < sound], costs=costs[:sound])
        numbers, start = numbers[heads[sound] :], 0
        if faulty.any() or len(numbers) > item_count + 2:  # more than part of an option is left
            break
    return options, options.option_count == option_count and not len(numbers)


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
        self._tokens = ((number, token) for number, line in text.lines() for token in line.split())

    def word(self, what: str, skipping: int = 0) -> str:
        for self.line, token in islice(self._tokens, skipping + 1):  # noqa: B020
            if (skipping := skipping - 1) < 0:
                return token
        raise InputError(f"expected {what}, but the file ends")

    def number(self, what: str) -> int:
        if (number := whole_number(token := self.word(what))) is None or number < 0:
            raise InputError(f"expected a whole number from 0 up, but found {shown(token)}")
        return number


def _fault(cursor: _Cursor, options: Options, item_count: int, option_count: int) -> str:
    """What is wrong with that which follows the sound options."""
    option = f"option {options.option_count + 1} of {option_count}"
    cost = cursor.word(option, skipping=2 * options.option_count + options.entry_count)
    if options.option_count == option_count:
        return f"expected the end of the file after {option_count:,} options"
    read_cost([cost])
    if (length := cursor.number(option)) > item_count:
        return f"expected an option's length, 0 to {item_count}, but found {length}"
    items = [cursor.number("more items in the last option") for _ in range(length)]
    for item in items:
        if not 1 <= item <= item_count:
            return f"expected an item from 1 to {item_count}, but found {item}"
    return f"item {Counter(items).most_common(1)[0][0]} appears twice"
