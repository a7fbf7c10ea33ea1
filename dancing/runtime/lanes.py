"""Machine instructions for compiled code: bit tricks, raw indexing, and vectors of 64-bit lanes.

These are declarations, which only compiled code can call. `instructions` has what they stand for.
"""

from typing import Any

LANES = 32  # several registers wide, so that a loop's overhead is shared among them

Lanes = Any  # LANES integers; & | + - << >> act lane by lane, with a vector or an integer
Flat = Any  # see `flat`

# Words


def popcount(word: int) -> int:
    raise NotImplementedError


def lowest_bit(word: int) -> int:
    """The position of the lowest set bit, or 64."""
    raise NotImplementedError


def shift_down(word: int, places: int) -> int:
    """`word >> places` with zeros coming in."""
    raise NotImplementedError


def extract(word: int, mask: int) -> int:
    """The bits of `word` that `mask` picks, packed together at the low end."""
    raise NotImplementedError


# Raw indexing


def loops_as_written() -> None:
    """Keep LLVM from unrolling the calling function's loops: a loss when they are short."""
    raise NotImplementedError


def flat(array: Any, start: int) -> Flat:
    """The elements of a contiguous array from `start` on, as one row.

    It is a bare pointer, which spares every access Numba's test for a negative index. With
    NUMBA_BOUNDSCHECK=1 it is an array, and is checked like any other.

    It implies `loops_as_written`.
    """
    raise NotImplementedError


def flat_bytes(array: Any, start: int) -> Flat:
    """Like `flat`, for the bytes of an array."""
    raise NotImplementedError


# Vectors


def load(row: Flat, start: int) -> Lanes:
    """The LANES words of a flat row from `start` on."""
    raise NotImplementedError


def store(row: Flat, start: int, vector: Lanes) -> None:
    raise NotImplementedError


def spread(word: int) -> Lanes:
    """The same word in every lane."""
    raise NotImplementedError


def popcounts(vector: Lanes) -> Lanes:
    raise NotImplementedError


def least(left: Lanes, right: Lanes) -> Lanes:
    """The lesser of each pair of lanes, of which a negative one counts as huge."""
    raise NotImplementedError


def union(vector: Lanes) -> int:
    """The bits that are set in any lane."""
    raise NotImplementedError


def negatives(vector: Lanes) -> int:
    """The set of lanes that are below zero."""
    raise NotImplementedError
