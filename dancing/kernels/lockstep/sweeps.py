"""Reasoning about many nodes at once, a node to each bit of a vector.

A *plane* has a vector for each option, and a *slot* is one bit of every vector. Nothing here looks
at a slot by itself, so a sweep costs the same however many of them it helps.
"""

from typing import NamedTuple

from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D, Longs2D
from dancing.runtime.jit import helper
from dancing.runtime.lanes import LANES, Flat, Lanes, flat, load, spread, store

SLOTS = 64 * LANES


class Tables(NamedTuple):
    # Lists lie end to end, and name each option by where its vector starts in a plane.
    holders: Ints  # by item: its options
    holder_starts: Ints
    primary_count: int
    items: Ints2D  # by option: a row of its primary items, padded with `primary_count`
    # An *overlap* is two items that share several options. It has a side for each of them.
    sides: Ints  # by side: the options of its item that the other item lacks
    side_starts: Ints
    optional: Longs  # by side: -1 if its item is secondary, or else 0
    compatible: Longs2D  # by option: the set of those that may be live beside it


@helper
def force(t: Tables, live: Flat, chosen: Flat) -> tuple[Lanes, Lanes, Lanes]:
    """For each item: choose its only option, or drop the rivals of one that is chosen.

    Returns the slots that are dead ends, that have an item with a choice, and that lost an option.
    """
    holders, starts = flat(t.holders, 0), flat(t.holder_starts, 0)
    dead = unsolved = changed = spread(0)
    for item in range(len(t.holder_starts) - 1):
        once = twice = taken = spread(0)
        for k in range(starts[item], starts[item + 1]):
            is_live, is_chosen = load(live, holders[k]), load(chosen, holders[k])
            twice |= once & is_live
            once |= is_live
            dead |= taken & is_chosen
            taken |= is_chosen
        unsolved |= twice
        changed |= twice & taken
        forced = spread(0)
        if item < t.primary_count:
            dead |= inverse(once)
            forced = inverse(twice)
        for k in range(starts[item], starts[item + 1]):
            at = holders[k]
            is_live, is_chosen = load(live, at), load(chosen, at)
            store(live, at, is_live & (is_chosen | inverse(taken)))
            store(chosen, at, is_chosen | (is_live & forced))
    return dead, unsolved, changed


@helper
def confine(t: Tables, live: Flat) -> Lanes:
    """Where all of an item's options cover another item too, drop the rest of that one's.

    Returns the slots that lost an option.
    """
    sides, starts, optional = flat(t.sides, 0), flat(t.side_starts, 0), flat(t.optional, 0)
    changed = spread(0)
    for left in range(0, len(t.optional), 2):
        begin, middle, end = starts[left], starts[left + 1], starts[left + 2]
        on_left, on_right = _any(live, sides, begin, middle), _any(live, sides, middle, end)
        keep = (on_left | optional[left]) & (on_right | optional[left + 1])
        changed |= (on_left | on_right) & inverse(keep)
        for k in range(begin, end):
            store(live, sides[k], load(live, sides[k]) & keep)
    return changed


@helper
def find_pairs(t: Tables, live: Flat, pairs: Flat) -> None:
    """For each primary item: the slots in which it has just two options."""
    holders, starts = flat(t.holders, 0), flat(t.holder_starts, 0)
    for item in range(t.primary_count):
        once = twice = thrice = spread(0)
        for k in range(starts[item], starts[item + 1]):
            is_live = load(live, holders[k])
            thrice |= twice & is_live
            twice |= once & is_live
            once |= is_live
        store(pairs, item * LANES, twice & inverse(thrice))


@helper
def transpose(plane: Flat, blocks: int) -> None:
    """In each block of 64 vectors, swap bit j of vector k with bit k of vector j."""
    for block in range(0, blocks * SLOTS, SLOTS):
        span, low = 32, (1 << 32) - 1
        while span:
            for pair in range(32):
                at = block + (pair + (pair & -span)) * LANES
                first, second = load(plane, at), load(plane, at + span * LANES)
                store(plane, at, (first & low) | ((second << span) & ~low))
                store(plane, at + span * LANES, ((first >> span) & low) | (second & ~low))
            span >>= 1
            low ^= low << span


@helper
def inverse(vector: Lanes) -> Lanes:
    return spread(-1) - vector


@helper
def _any(live: Flat, options: Flat, begin: int, end: int) -> Lanes:
    found = spread(0)
    for k in range(begin, end):
        found |= load(live, options[k])
    return found
