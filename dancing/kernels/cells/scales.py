"""Weights for dancing cells. The rest of the kernel counts options, and this keeps its counts true.

Whenever an item with weights has changed, it is *weighed*. Its live options fall into *groups*,
each of which shares a *gate*: another item, with room for one. The item's *reach* is the sum of the
heaviest of each group. Its *floor* is the sum of the lightest, over the gates that must be covered
and have no other options. An option is ruled out if, in its group's place, it would put either
beyond the bounds. The item's slack is then set so that it seems to need as many options as it must.
"""

import math
from typing import NamedTuple

import numpy as np

from dancing.kernels.cells.sets import CELL, ITEM, TRAIL, Cells, make_stale, put_last, remove
from dancing.kernels.integers import signed
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime.arrays import Ints2D
from dancing.runtime.jit import helper

# Of a row of the log: the height of the trail, an item, the room taken from it, and what it had.
HEIGHT, LOGGED_ITEM, TAKEN, SLACK, WEIGHED = range(5)
LOGGED, SEEN = range(2)  # of `tops`: the rows of the log, and how much of the trail is dealt with
LIGHTEST, HEAVIEST, OUTSIDE = range(3)  # of a group; OUTSIDE counts its gate's other options
NEVER = 2**31 - 1


class Scales(NamedTuple):
    """All are empty if there are no weights."""

    weights: Ints  # by entry
    groups: Ints  # by entry
    tallies: Ints2D  # by group, while an item is weighed
    items: Ints  # those that have weights
    spans: Ints  # by primary item: its upper bound less its lower
    weighed: Ints  # by item: the height of the trail when it last was; NEVER if it has no weights
    log: Ints2D
    tops: Longs


def scales_for(matrix: Matrix, c: Cells) -> Scales:
    tops, none = np.zeros(2, np.int64), np.empty(0, np.int32)
    if not matrix.has_weights:
        return Scales(none, none, none[None], none, none, none, none[None], tops)
    items = np.unique(c.entries[matrix.weights > 1, ITEM]).astype(np.int32)
    weighed = np.full(matrix.item_count, NEVER, np.int32)
    weighed[items] = 0
    entries = np.flatnonzero(weighed[c.entries[:, ITEM]] == 0)
    return Scales(
        weights=matrix.weights,
        groups=_groups(matrix, c, entries),
        tallies=np.zeros((matrix.item_count + matrix.option_count, 3), np.int32),
        items=items,
        spans=c.slack.copy(),
        weighed=weighed,
        log=np.empty((3 * len(entries) + len(items), 5), np.int32),
        tops=tops,
    )


def _groups(matrix: Matrix, c: Cells, entries: Longs) -> Ints:
    """By entry: its gate; or else, past the items, a number for its option.

    Each of `entries` takes the gate of its option that shares most options with its own item.
    """
    items = c.entries[:, ITEM].astype(np.int64)
    gates = np.flatnonzero((c.room[items] == 1) & (matrix.colors == 0))
    only_gates = Matrix.of(matrix.item_count, np.searchsorted(gates, matrix.starts), items[gates])
    starts, places = only_gates.entries_of(matrix.owners[entries])
    entries, gates = np.repeat(entries, np.diff(starts)), items[gates[places]]
    pairs = items[entries] << 32 | gates
    _, kinds, shared = np.unique(pairs, return_inverse=True, return_counts=True)
    best = np.zeros(len(matrix.items), np.int64)
    np.maximum.at(best, entries, shared[kinds] << 32 | gates)
    return np.where(best, best & NEVER, matrix.item_count + matrix.owners).astype(np.int32)


@helper
def load(c: Cells, s: Scales, option: int) -> bool:
    """Take all but 1 of each weight from its item's room, before covering. False if it is full."""
    for entry in range(c.starts[option], c.starts[option + 1]):
        item = signed(c.entries[entry, ITEM])
        if s.weights[entry] > 1:
            if s.weights[entry] > c.room[item]:
                return False
            _log(c, s, item, signed(s.weights[entry] - 1))
            c.room[item] -= s.weights[entry] - 1
    return True


@helper
def unload(c: Cells, s: Scales, height: int) -> None:
    """Take back all that was done above this height of the trail."""
    while s.tops[LOGGED] and s.log[s.tops[LOGGED] - 1, HEIGHT] > height:
        s.tops[LOGGED] -= 1
        row = s.log[s.tops[LOGGED]]
        item = signed(row[LOGGED_ITEM])
        c.room[item] += row[TAKEN]
        c.slack[item], s.weighed[item] = row[SLACK], row[WEIGHED]
        make_stale(c, item)
    s.tops[SEEN] = height


@helper
def weigh_changes(c: Cells, s: Scales) -> int:
    """Weigh items until none has changed. Returns one that cannot be met, or -1."""
    while s.tops[SEEN] < c.tops[TRAIL]:
        seen = s.tops[SEEN]
        s.tops[SEEN] += 1
        # After a start, the places before the trail stand for all the items.
        item = signed(s.items[~seen] if seen < 0 else max(c.trail[seen], ~c.trail[seen]))
        if s.weighed[item] <= max(seen, 0) and not _weigh(c, s, item):
            return item
    return -1


@helper
def _weigh(c: Cells, s: Scales, item: int) -> bool:
    _log(c, s, item, signed(0))
    make_stale(c, item)
    s.weighed[item] = c.tops[TRAIL]
    room, first = signed(c.room[item]), signed(c.first[item])
    need, c.slack[item] = room - s.spans[item], room
    if room == 0:
        return True
    floor, reach, unit = _add_up(c, s, item)
    if floor > room or (need > 0 and (reach < need or room - room % unit < need)):
        c.slack[item] = room - c.size[item] - 1
        return False

    chosen, most = -1, 0
    for cell in range(first + c.size[item] - 1, first - 1, -1):
        entry = signed(c.cells[cell])
        weight, group = signed(s.weights[entry]), s.tallies[s.groups[entry]]
        others = floor - group[LIGHTEST] * (group[OUTSIDE] == 0)
        if others + weight > room or reach - group[HEAVIEST] + weight < need:
            remove(c, entry, entry)
        elif weight > most:
            chosen, most = entry, weight
    if chosen >= 0:  # the heaviest is the first to be tried
        put_last(c, item, signed(c.entries[chosen, CELL]))
        c.slack[item] -= max(-(-need // most), 0)
    return True


@helper
def _add_up(c: Cells, s: Scales, item: int) -> tuple[int, int, int]:
    """An item's floor and its reach, and the greatest common divisor of its weights."""
    begin, end = c.first[item], c.first[item] + c.size[item]
    for cell in range(begin, end):
        gate = s.groups[c.cells[cell]]
        needy = gate < len(s.spans) and s.spans[gate] == 0
        group = s.tallies[gate]
        group[LIGHTEST], group[HEAVIEST], group[OUTSIDE] = NEVER, 0, c.size[gate] if needy else -1
    floor = reach = unit = 0
    for cell in range(begin, end):
        weight, group = signed(s.weights[c.cells[cell]]), s.tallies[s.groups[c.cells[cell]]]
        reach += max(weight - group[HEAVIEST], 0)
        group[LIGHTEST] = min(weight, group[LIGHTEST])
        group[HEAVIEST] = max(weight, group[HEAVIEST])
        group[OUTSIDE] -= 1
        floor += group[LIGHTEST] * (group[OUTSIDE] == 0)
        unit = 1 if unit == 1 else math.gcd(unit, weight)
    return floor, reach, unit


@helper
def _log(c: Cells, s: Scales, item: int, taken: int) -> None:
    row = s.log[s.tops[LOGGED]]
    s.tops[LOGGED] += 1
    row[HEIGHT], row[LOGGED_ITEM] = c.tops[TRAIL], item
    row[TAKEN], row[SLACK], row[WEIGHED] = taken, c.slack[item], s.weighed[item]
