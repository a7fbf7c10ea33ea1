"""Reading OR-Library's formats, which are streams of numbers, all whole but the costs.

After the numbers of items and of options come *lists*, each a length and that many numbers. In
`orlib` and `rail` each option has a cost, and then a list of its items. In `scp` all the costs come
first, and then each item has a list of its options. Both are named by their numbers from 1.
"""

import re
from collections import Counter
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from dancing.formats.options import Options, read_cost, with_repeats
from dancing.formats.readings import Unlike
from dancing.formats.text import Text, shown, whole_number
from dancing.formats.tokens import HUGE, Tokens, count_words, require_few_entries
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.matrix import Longs, Matrix
from dancing.model.numbering import grouping
from dancing.model.problem import Problem

_SPARE_ITEMS = 1_000_000  # with more that no option holds, a few bytes would cost a vast tuple
_TELLING_LISTS = 3  # fewer than this can be found in a file of another format


def read_orlib(text: Text) -> Problem:
    """Set partitioning: each item is covered exactly once."""
    matrix, options = _by_option(text)
    return Problem(_names(matrix), (), matrix, _unit=options.unit)


def read_rail(text: Text) -> Problem:
    """Set covering, an option at a time."""
    return _covering(*_by_option(text))


def read_scp(text: Text) -> Problem:
    """Set covering, an item at a time."""
    with _Cursor(text, doubtful=True) as cursor:
        item_count, option_count = cursor.sizes()
        layout = _Layout("item", item_count, "option", option_count, 2 + option_count, priced=False)
        by_item = cursor.lists(layout).matrix(option_count)
    options = Options()
    with _Cursor(text) as cursor:
        cursor.sizes()
        costs = [options.cost(k, [cursor.word("a cost")]) for k in range(option_count)]
        order, starts = grouping(by_item.items, option_count)
        options.extend(np.diff(starts), by_item.owners[order], costs=costs)
        return _covering(options.matrix(item_count, priced=True), options)


def _by_option(text: Text) -> tuple[Matrix, Options]:
    with _Cursor(text) as cursor:
        item_count, option_count = cursor.sizes()
        options = cursor.lists(_Layout("option", option_count, "item", item_count, 2, priced=True))
        return options.matrix(item_count, priced=True), options


def _names(matrix: Matrix) -> Any:
    names = range(1, matrix.item_count + 1)
    return names if len(names) > len(matrix.items) + _SPARE_ITEMS else tuple(names)


def _covering(matrix: Matrix, options: Options) -> Problem:
    """An option that covers nothing can still be chosen, so it gets an item of its own."""
    empty = np.diff(matrix.starts) == 0
    own = [f"{option + 1}<=1" for option in np.flatnonzero(empty).tolist()]
    items = np.insert(
        matrix.items, matrix.starts[1:][empty], matrix.item_count + np.arange(len(own))
    )
    bounds = np.repeat([[1, limits.UNBOUNDED], [0, 1]], [matrix.item_count, len(own)], axis=0)
    starts = matrix.starts + np.append(0, empty.cumsum())
    covering = Matrix.of(len(bounds), starts, items, bounds=bounds, costs=matrix.costs)
    names = (*_names(matrix), *own) if own else _names(matrix)
    return Problem(names, (), covering, (), range(1, len(empty) + 1), options.unit)


class _Layout(NamedTuple):
    owner: str  # what has a list
    owners: int  # how many of those there are
    member: str  # what a list holds
    largest: int  # how many of those there are
    start: int  # the place of the first list among the numbers
    priced: bool  # whether a cost stands before each


def _sound_lists(text: Text, layout: _Layout) -> tuple[Options, bool]:
    """The lists before the first fault, each held as an option; and whether there is no fault."""
    lists, numbers, start, lead = Options(), np.empty(0, np.int64), layout.start, 1 + layout.priced
    words: list[str] = []  # tokens that are not whole numbers: `HUGE + k` stands for words[k]
    for block in text.blocks():
        tokens = Tokens.split(block.text)
        tokens, start = tokens[np.arange(start, len(tokens))], max(start - len(tokens), 0)
        fresh = tokens.integers()
        unusual = np.flatnonzero(fresh == HUGE)
        fresh[unusual] += len(words) + np.arange(len(unusual))
        words += tokens[unusual].strings()
        numbers = np.concatenate([numbers, fresh])
        heads = _heads(numbers, lead, layout.largest)[: layout.owners - lists.option_count + 1]
        costs, lengths = numbers[heads[:-1]], np.diff(heads) - lead
        for k in np.flatnonzero(costs >= HUGE).tolist():
            costs[k] = lists.price(lists.option_count + k, [words[costs[k] - HUGE]])
        owners = np.repeat(np.arange(len(lengths)), lengths)
        members = numbers[np.arange(len(owners)) + lead * (owners + 1)] - 1
        faulty = abs(costs) > limits.COST
        faulty[owners[(members < 0) | (members >= layout.largest)]] = True
        faulty[with_repeats(owners, members.clip(0, layout.largest), lengths.max(initial=0))] = True
        sound = faulty.argmax() if faulty.any() else len(faulty)
        lists.extend(lengths[:sound], members[owners < sound], costs=costs[:sound])
        numbers = numbers[heads[sound] :]
        if faulty.any() or len(numbers) > layout.largest + lead:  # more than part of a list is left
            break
    return lists, lists.option_count == layout.owners and not len(numbers)


def _heads(numbers: Longs, lead: int, longest: int) -> Longs:
    """Where each whole list begins, and where the last one ends. Its length ends its lead."""
    head, heads, lengths, end = 0, [0], numbers[lead - 1 :].data, len(numbers) - lead
    while head <= end and 0 <= (length := lengths[head]) <= longest and head + length <= end:
        head += lead + length
        heads.append(head)
    return np.array(heads)


class _Cursor:
    """Goes a number at a time, so as to give the line to an error that is raised within.

    While it is `doubtful` that the text is in this format at all, another's error is worth more.
    """

    def __init__(self, text: Text, doubtful: bool = False) -> None:
        self._text, self._doubtful = text, doubtful
        self._line: int | None = None
        self._tokens = ((k, x[0]) for k, line in text.lines() for x in re.finditer(r"\S+", line))

    def __enter__(self) -> "_Cursor":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, InputError):
            placed = self._text.error(self._line, str(error))
            raise (Unlike(placed) if self._doubtful else placed) from None

    def word(self, what: str, skipping: int = 0) -> str:
        for self._line, token in islice(self._tokens, skipping + 1):  # noqa: B020
            if (skipping := skipping - 1) < 0:
                return token
        raise InputError(f"expected {what}, but the file ends")

    def number(self, what: str) -> int:
        if (number := whole_number(token := self.word(what))) is None or number < 0:
            raise InputError(f"expected a whole number from 0 up, but found {shown(token)}")
        return number

    def sizes(self) -> tuple[int, int]:
        item_count, option_count = map(self.number, ["the numbers of items and options"] * 2)
        limits.require_within(item_count, limits.ITEMS, "items")
        limits.require_within(option_count, limits.OPTIONS, "options")
        return item_count, option_count

    def lists(self, layout: _Layout) -> Options:
        others = layout.start + (1 + layout.priced) * layout.owners
        words = (count_words(block.text) for block in self._text.blocks())
        require_few_entries(self._text, words, others)
        lists, finished = _sound_lists(self._text, layout)
        if finished:
            return lists
        self._doubtful &= lists.option_count < _TELLING_LISTS
        raise InputError(self._fault(lists, layout))

    def _fault(self, lists: Options, layout: _Layout) -> str:
        """What is wrong with that which follows the sound lists."""
        owner, count, member, largest, start, priced = layout
        place = f"{owner} {lists.option_count + 1} of {count}"
        first = self.word(place, start - 2 + (1 + priced) * lists.option_count + lists.entry_count)
        if lists.option_count == count:
            return f"expected the end of the file after {count:,} {owner}s"
        if priced:
            read_cost([first])
        length = whole_number(token := self.word(place) if priced else first)
        if length is None or not 0 <= length <= largest:
            return f"expected an {owner}'s length, 0 to {largest}, but found {token[:40]}"
        members = [self.number(f"more {member}s in the last {owner}") for _ in range(length)]
        for number in members:
            if not 1 <= number <= largest:
                return f"expected an {member} from 1 to {largest}, but found {number}"
        return f"{member} {Counter(members).most_common(1)[0][0]} appears twice"
