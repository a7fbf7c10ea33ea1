"""`str.split`, `int` and a dict, each for all the tokens of a block of text at once."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from dancing.formats.text import Text, whole_number
from dancing.model import limits
from dancing.model.matrix import Ints, Longs

HUGE = 10**18  # stands for a number beyond every limit, and for a token that is no number

_KEY_BYTES = 64  # a longer name is looked up by Python
_LOW_BYTES = np.array([256**count - 1 for count in range(9)], dtype=np.uint64)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def count_words(string: str) -> int:
    """`len(string.split())`, where spaces are ASCII, without making the words."""
    inside = np.frombuffer(f" {string}".encode(errors="replace"), np.uint8) > ord(" ")
    return int(np.count_nonzero(inside[1:] > inside[:-1]))


def require_few_entries(text: Text, counts: Iterable[int], others: int = 0) -> None:
    """Refuse a vast text at a glance, given lazy counts that are of entries but for `others`."""
    if len(text.string) > 2 * limits.ENTRIES:
        limits.require_within(sum(counts) - others, limits.ENTRIES, "entries")


class Tokens:
    """Token k is `codes[starts[k]:ends[k]]`, of the text's bytes in UTF-8."""

    def __init__(self, data: bytes, starts: Longs, ends: Longs) -> None:
        self.data, self.starts, self.ends = data, starts, ends
        self.codes = np.frombuffer(data, np.uint8)

    @staticmethod
    def split(string: str) -> Tokens:
        for space in "\x85\u1680\u2028\u2029\u205f":  # the others are plain spaces in a `Text`
            string = string.replace(space, " ")
        data = f" {string}{' ' * _KEY_BYTES}".encode(errors="surrogatepass")
        inside = np.frombuffer(data, np.uint8) > ord(" ")
        starts, ends = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2).T
        return Tokens(data, starts + 1, ends + 1)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: NDArray[np.int64 | np.bool_]) -> Tokens:
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Tokens(self.data, self.starts[chosen], self.ends[chosen])

    def strings(self) -> list[str]:
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.data[start:end].decode(errors="surrogatepass") for start, end in spans]

    def lines(self) -> Longs:
        """By token: how many lines come before its own."""
        following = np.searchsorted(self.starts, np.flatnonzero(self.codes == ord("\n")))
        return np.bincount(following, minlength=len(self))[: len(self)].cumsum()

    def partition(self, mark: str, last: bool = False) -> tuple[Tokens, Longs, Tokens]:
        """Each token up to its first or `last` mark; which have one; and what follows it there."""
        places = np.flatnonzero(self.codes == ord(mark))
        holders = np.searchsorted(self.ends, places, "right")
        inside = np.append(self.starts, len(self.data))[holders] <= places
        places, holders = places[inside], holders[inside]
        cut = (np.diff(holders, append=len(self)) if last else np.diff(holders, prepend=-1)) > 0
        places, holders, ends = places[cut], holders[cut], self.ends.copy()
        ends[holders] = places
        tails = Tokens(self.data, places + 1, self.ends[holders])
        return Tokens(self.data, self.starts, ends), holders, tails

    def integers(self) -> Longs:
        """By token: its `whole_number`, or `HUGE`."""
        negative = self.codes[self.starts] == ord("-")
        lengths = self.ends - self.starts - negative
        numbers, unusual = np.zeros(len(self), np.int64), (lengths < 1) | (lengths > 18)
        for place in range(min(18, lengths.max(initial=0)), 0, -1):
            digits = self.codes.take(self.ends - place, mode="clip") - np.uint8(ord("0"))
            digits *= lengths >= place
            unusual |= digits > 9
            numbers = 10 * numbers + digits
        numbers[negative] *= -1
        others = map(whole_number, self[unusual].strings())
        numbers[unusual] = [HUGE if n is None or abs(n) > HUGE else n for n in others]
        return numbers

    def keys(self, width: int) -> list[NDArray[np.uint64]]:
        """The first `width` bytes of each token, eight at a time, with zeros past its end."""
        eights = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=1)
        lengths = self.ends - self.starts
        return [
            eights[skipped:][self.starts] & _LOW_BYTES.take(lengths - skipped, mode="clip")
            for skipped in range(0, width, 8)
        ]


class Lexicon:
    """A dict that numbers names from 0, as a hash table with linear probing."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self._numbers = numbers
        names = Tokens.split(" ".join(numbers))
        lengths = names.ends - names.starts
        # A key takes in the zero after a name, and so differs from that of any longer token.
        self._width = min(_KEY_BYTES, lengths.max(initial=0) + 1)
        self._keys = [np.append(key, np.uint64(0)) for key in names.keys(self._width)]
        self._bits = max(12, (4 * len(names)).bit_length())
        self._table = np.full(2**self._bits + len(names), -1, np.int32)
        waiting = np.flatnonzero(lengths < _KEY_BYTES)
        slots = self._slots(self._keys)[waiting]
        while len(waiting):
            free = self._table[slots] < 0
            self._table[slots[free]] = waiting[free]
            lost = self._table[slots] != waiting
            waiting, slots = waiting[lost], slots[lost] + 1

    def find(self, tokens: Tokens) -> Ints:
        """By token: its number, or -1."""
        keys = tokens.keys(self._width)
        numbers = self._probe(keys, self._slots(keys))
        if self._width == _KEY_BYTES:
            long = tokens.ends - tokens.starts >= _KEY_BYTES
            numbers[long] = [self._numbers.get(name, -1) for name in tokens[long].strings()]
        return numbers

    def _probe(self, keys: list[NDArray[np.uint64]], slots: Longs) -> Ints:
        numbers = found = self._table.take(slots)
        waiting = np.arange(len(slots))
        while True:
            differ = [own.take(found) != key for own, key in zip(self._keys, keys, strict=True)]
            lost = np.flatnonzero(reduce(np.logical_or, differ) & (found >= 0))
            if not len(lost):
                return numbers
            waiting, slots, keys = waiting[lost], slots[lost] + 1, [key[lost] for key in keys]
            numbers[waiting] = found = self._table.take(slots)

    def _slots(self, keys: list[NDArray[np.uint64]]) -> Longs:
        mixed = np.zeros_like(keys[0])
        for key in keys:
            mixed = (mixed ^ key) * _GOLDEN_RATIO
            mixed = (mixed ^ mixed >> np.uint64(32)) * _GOLDEN_RATIO
        return (mixed >> np.uint64(64 - self._bits)).view(np.int64)
