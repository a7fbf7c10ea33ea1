"""Reasoning about many nodes at once, a node to each bit of a plane.

A *slot* is one bit of every plane. `live` has a plane for each option, which says in which slots it
is live; and so on. Nothing here looks at a slot by itself, so a sweep costs the same however many
of them it helps.
"""

from typing import NamedTuple

from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D, Longs2D
from dancing.runtime.jit import helper
from dancing.runtime.lanes import Flat, Plane, flat, plane_of


class Tables(NamedTuple):
    holders: Ints  # the options of each item in turn
    holder_starts: Ints
    primary_count: int
    items: Ints2D  # by option: a row of its primary items, padded with `primary_count`
    # An *overlap* is two items that share several options. It has a side for each of them.
    sides: Ints  # for each side in turn: the options of its item that the other item lacks
    side_starts: Ints
    optional: Longs  # by side: -1 if its item is secondary, or else 0
    compatible: Longs2D  # by option: the set of those that may be live beside it


@helper
def force(t: Tables, live: Flat, chosen: Flat) -> tuple[Plane, Plane, Plane]:
    """For each item: choose its only option, or drop the rivals of one that is chosen.

    Returns the slots that are dead ends, that have an item with a choice, and that lost an option.
    """
    holders, starts = flat(t.holders, 0), flat(t.holder_starts, 0)
    dead = unsolved = changed = plane_of(0)
    for item in range(len(t.holder_starts) - 1):
        once = twice = taken = plane_of(0)
        for k in range(starts[item], starts[item + 1]):
            option = holders[k]
            twice |= once & live[option]
            once |= live[option]
            dead |= taken & chosen[option]
            taken |= chosen[option]
        unsolved |= twice
        changed |= twice & taken
        forced = plane_of(0)
        if item < t.primary_count:
            dead |= ~once
            forced = ~twice
        for k in range(starts[item], starts[item + 1]):
            option = holders[k]
            is_live, is_chosen = live[option], chosen[option]
            live[option] = is_live & (is_chosen | ~taken)
            chosen[option] = is_chosen | (is_live & forced)
    return dead, unsolved, changed


@helper
def confine(t: Tables, live: Flat) -> None:
    """Where all of an item's options cover another item too, drop the rest of that one's."""
    sides, starts, optional = flat(t.sides, 0), flat(t.side_starts, 0), flat(t.optional, 0)
    for left in range(0, len(t.optional), 2):
        begin, middle, end = starts[left], starts[left + 1], starts[left + 2]
        on_left, on_right = _any(live, sides, begin, middle), _any(live, sides, middle, end)
        keep = (on_left | optional[left]) & (on_right | optional[left + 1])
        for k in range(begin, end):
            live[sides[k]] &= keep


@helper
def nominate(t: Tables, live: Flat, chosen: Flat, pairs: Flat, nominees: Flat) -> None:
    """Find the options to fork on: those of items that have just two, or else any undecided one."""
    holders, starts = flat(t.holders, 0), flat(t.holder_starts, 0)
    items, width = flat(t.items, 0), t.items.shape[1]
    unpaired = plane_of(-1)
    for item in range(t.primary_count):
        once = twice = thrice = plane_of(0)
        for k in range(starts[item], starts[item + 1]):
            thrice |= twice & live[holders[k]]
            twice |= once & live[holders[k]]
            once |= live[holders[k]]
        pairs[item] = twice & ~thrice
        unpaired &= ~pairs[item]
    for option in range(len(t.items)):
        nominated = unpaired & live[option] & ~chosen[option]
        unpaired &= ~nominated
        for k in range(option * width, (option + 1) * width):
            nominated |= pairs[items[k]]
        nominees[option] = nominated & live[option]
    for padding in range(len(t.items), (len(t.items) + 63) & -64):
        nominees[padding] = plane_of(0)


@helper
def _any(live: Flat, options: Flat, begin: int, end: int) -> Plane:
    found = plane_of(0)
    for k in range(begin, end):
        found |= live[options[k]]
    return found
