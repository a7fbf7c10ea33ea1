"""Machine instructions for compiled code: bit tricks, raw indexing, and vectors of 64-bit lanes.

These are declarations, which only compiled code can call. `instructions` has what they stand for.
"""

from typing import Any

PLANE_WORDS = 4  # one register, so that a counter of several planes stays in registers

Plane = Any  # PLANE_WORDS lanes; ~ & | ^ << >> act lane by lane, with a plane or an integer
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
    """Like `flat`, for the bytes of an array from its element `start` on."""
    raise NotImplementedError


def store_word(row: Flat, start: int, word: int) -> None:
    """Write a word to a row of bytes, from any byte on."""
    raise NotImplementedError


def flat_planes(array: Any, start: int) -> Flat:
    """Like `flat`, for the planes of an array from word `start` on. They must be aligned."""
    raise NotImplementedError


# Planes


def plane_of(word: int) -> Plane:
    """The same word in every lane."""
    raise NotImplementedError


def transpose_lanes(a: Plane, b: Plane, c: Plane, d: Plane) -> tuple[Plane, Plane, Plane, Plane]:
    """The first lanes of the four, then their second lanes, and so on."""
    raise NotImplementedError


def population(plane: Plane) -> int:
    """How many bits are set."""
    raise NotImplementedError


def union(plane: Plane) -> int:
    """The bits that are set in any lane."""
    raise NotImplementedError
