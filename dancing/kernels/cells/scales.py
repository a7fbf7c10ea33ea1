"""Weights for dancing cells. The rest of the kernel counts options, and this keeps its counts true.

Whenever an item with weights has changed, it is *weighed*. Its *reach* is what its live options can
still add up to, counting only the heaviest of any *group* that exclude each other. An option is
ruled out if it would overfill the item, or leave the lower bound out of reach. The item's slack is
then set so that it seems to need as many options as it takes at least.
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
NEVER = 2**31 - 1


class Scales(NamedTuple):
    """All are empty if there are no weights."""

    weights: Ints  # by entry
    groups: Ints  # by entry
    heaviest: Ints  # by group, while an item is weighed
    items: Ints  # those that have weights
    spans: Ints  # by primary item: its upper bound less its lower
    weighed: Ints  # by item: the height of the trail when it last was; NEVER if it has no weights
    log: Ints2D
    tops: Longs


def scales_for(matrix: Matrix, c: Cells) -> Scales:
    tops, none = np.zeros(2, np.int64), np.empty(0, np.int32)
    if not matrix.has_weights:
        return Scales(none, none, none, none, none, none, none.reshape(0, 5), tops)
    items = np.unique(c.entries[matrix.weights > 1, ITEM]).astype(np.int32)
    weighed = np.full(matrix.item_count, NEVER, np.int32)
    weighed[items] = 0
    entries = np.flatnonzero(weighed[c.entries[:, ITEM]] == 0)
    return Scales(
        weights=matrix.weights,
        groups=_groups(matrix, entries[matrix.lower[matrix.items[entries]] > 0]),
        heaviest=np.zeros(matrix.item_count + matrix.option_count, np.int32),
        items=items,
        spans=c.slack.copy(),
        weighed=weighed,
        log=np.empty((3 * len(entries) + len(items), 5), np.int32),
        tops=tops,
    )


def _groups(matrix: Matrix, entries: Longs) -> Ints:
    """By entry: an item of its option that has room for one; or else a number for the option.

    For each of `entries`, that is the one which shares most options with the entry's own item.
    """
    upper = np.pad(matrix.upper, (0, matrix.item_count - matrix.primary_count), constant_values=1)
    gates = np.flatnonzero((upper[matrix.items] == 1) & (matrix.colors == 0))
    starts = np.searchsorted(gates, matrix.starts).astype(np.int32)
    only_gates = Matrix.of(matrix.item_count, starts, matrix.items[gates])
    starts, places = only_gates.entries_of(matrix.owners[entries])
    entries, gates = np.repeat(entries, np.diff(starts)), only_gates.items[places]
    pairs = matrix.items[entries].astype(np.int64) << 32 | gates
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
    end = first + c.size[item]
    for cell in range(first, end):
        s.heaviest[s.groups[c.cells[cell]]] = 0
    reach = unit = most = 0
    for cell in range(first, end if need > 0 else first):
        weight, group = signed(s.weights[c.cells[cell]]), s.groups[c.cells[cell]]
        if weight <= room:
            reach += max(weight - s.heaviest[group], 0)
            s.heaviest[group] = max(weight, s.heaviest[group])
            unit = 1 if unit == 1 else math.gcd(unit, weight)
    if need > 0 and (reach < need or room - room % unit < need):
        c.slack[item] = room - c.size[item] - 1
        return False

    chosen = -1
    for cell in range(end - 1, first - 1, -1):
        entry = signed(c.cells[cell])
        weight = signed(s.weights[entry])
        if weight > room or reach - s.heaviest[s.groups[entry]] + weight < need:
            remove(c, entry, entry)
        elif weight > most:
            chosen, most = entry, weight
    if chosen >= 0:  # the heaviest is the first to be tried
        put_last(c, item, signed(c.entries[chosen, CELL]))
        c.slack[item] -= max(-(-need // most), 0)
    return True


@helper
def _log(c: Cells, s: Scales, item: int, taken: int) -> None:
    row = s.log[s.tops[LOGGED]]
    s.tops[LOGGED] += 1
    row[HEIGHT], row[LOGGED_ITEM] = c.tops[TRAIL], item
    row[TAKEN], row[SLACK], row[WEIGHED] = taken, c.slack[item], s.weighed[item]
