"""Arithmetic on a *block* of nodes at once, with one bit for each node.

A *plane* is a vector that says one thing of every node in a block, such as whether an option is
live there. A *counter* is a row of planes, one for each binary digit of a number, the lowest first
and the sign last. Counting an option in 256 nodes then takes about five instructions.
"""

from dancing.runtime.jit import helper
from dancing.runtime.lanes import PLANE_WORDS, Flat, Plane, loops_as_written, plane_of

BLOCK = 64 * PLANE_WORDS
LEAST_DIGITS = 4  # of a counter: `add_up` keeps these in registers
STEP = 4  # `add_up` takes this many planes at a time


@helper
def transpose(source: Flat, target: Flat) -> None:
    """Turn a word for each node of a block into a plane for each bit of a word, or back again."""
    loops_as_written()
    for k in range(8):
        _transpose_eight(source, target, k, 8, 0xFFFFFFFF, 0xFFFF0000FFFF, 0xFF00FF00FF00FF)
    for k in range(0, 64, 8):
        _transpose_eight(
            target, target, k, 1, 0xF0F0F0F0F0F0F0F, 0x3333333333333333, 0x5555555555555555
        )


@helper
def _transpose_eight(
    source: Flat, target: Flat, at: int, unit: int, halves: int, quarters: int, eighths: int
) -> None:
    """Three of the six rounds of swaps, on eight vectors that lie `unit` apart."""
    a, e = _swap(source[at], source[at + 4 * unit], 4 * unit, halves)
    b, f = _swap(source[at + unit], source[at + 5 * unit], 4 * unit, halves)
    c, g = _swap(source[at + 2 * unit], source[at + 6 * unit], 4 * unit, halves)
    d, h = _swap(source[at + 3 * unit], source[at + 7 * unit], 4 * unit, halves)
    (a, c), (b, d) = _swap(a, c, 2 * unit, quarters), _swap(b, d, 2 * unit, quarters)
    (e, g), (f, h) = _swap(e, g, 2 * unit, quarters), _swap(f, h, 2 * unit, quarters)
    target[at], target[at + unit] = _swap(a, b, unit, eighths)
    target[at + 2 * unit], target[at + 3 * unit] = _swap(c, d, unit, eighths)
    target[at + 4 * unit], target[at + 5 * unit] = _swap(e, f, unit, eighths)
    target[at + 6 * unit], target[at + 7 * unit] = _swap(g, h, unit, eighths)


@helper
def _swap(one: Plane, other: Plane, shift: int, mask: int) -> tuple[Plane, Plane]:
    """Exchange the bits of `other` in the mask with those `shift` places higher in `one`."""
    differing = (one >> shift ^ other) & mask
    return one ^ differing << shift, other ^ differing


@helper
def assign(counter: Flat, digits: int, number: int, nodes: Plane) -> None:
    """Set a counter to a number in some nodes, and leave it alone in the others."""
    loops_as_written()
    for digit in range(digits):
        counter[digit] ^= (counter[digit] ^ -(number >> digit & 1)) & nodes


@helper
def reset(counter: Flat, digits: int, number: int) -> None:
    loops_as_written()
    for digit in range(digits):
        counter[digit] = plane_of(-(number >> digit & 1))


@helper
def add_up(counter: Flat, digits: int, planes: Flat, which: Flat, count: int) -> Plane:
    """Add the planes that `which` lists to a counter. Where is it then below zero?"""
    loops_as_written()
    ones, twos, fours, eights = counter[0], counter[1], counter[2], counter[3]
    for run in range(0, count, 16):
        sixteens = plane_of(0)
        for k in range(run, min(run + 16, count), STEP):
            ones, carry = _add(ones, planes[which[k]], planes[which[k + 1]])
            ones, another = _add(ones, planes[which[k + 2]], planes[which[k + 3]])
            twos, carry = _add(twos, carry, another)
            fours, carry = fours ^ carry, fours & carry
            eights, sixteens = eights ^ carry, sixteens | eights & carry
        for digit in range(LEAST_DIGITS, digits):
            counter[digit], sixteens = counter[digit] ^ sixteens, counter[digit] & sixteens
    counter[0], counter[1], counter[2], counter[3] = ones, twos, fours, eights
    return counter[digits - 1]


@helper
def _add(digit: Plane, one: Plane, other: Plane) -> tuple[Plane, Plane]:
    """The new digit, and the carry."""
    odd = one ^ other
    return digit ^ odd, one & other | digit & odd


@helper
def is_less(one: Flat, other: Flat, digits: int) -> Plane:
    loops_as_written()
    less = plane_of(0)
    for digit in range(digits):
        less ^= (less ^ other[digit]) & (one[digit] ^ other[digit])
    return less


@helper
def copy(source: Flat, target: Flat, digits: int, nodes: Plane) -> None:
    loops_as_written()
    for digit in range(digits):
        target[digit] ^= (target[digit] ^ source[digit]) & nodes
