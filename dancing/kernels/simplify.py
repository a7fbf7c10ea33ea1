"""Leaving out the options that no solution holds, and the items that others imply.

An option is *blocked* if too few options can go with it to cover some item. Each that goes may
block others, so they are tried round and round, 64 at a time with a bit for each. Memory grows
only with the entries.
"""

from typing import NamedTuple

import numpy as np

from dancing.kernels.remainder import remainder_of
from dancing.kernels.residue import colors_by_item
from dancing.kernels.selection import Selection
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.runtime.clock import effort
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import flat, lowest_bit

_STINT = 1 << 18  # entries read between looks at the clock


class Table(NamedTuple):
    """Some options of a matrix, by row and by column."""

    starts: Ints  # [option]
    items: Ints  # [entry]
    paints: Ints  # [entry]: a number from 1 for each pair of an item and a colour, or 0
    firsts: Longs  # [item]: where its holders start
    ends: Longs  # [item]: and end
    holders: Ints
    lower: Longs  # [item]
    upper: Longs  # [item]: 1 for a secondary one


class Trial(NamedTuple):
    """The options on trial are 64 in a row, and a set of them is a word."""

    live: Flags  # [option]
    filling: Longs  # [item]: those that leave no room in it
    painting: Longs  # [paint]: those that have it
    short: Longs  # [bit]: how many more options the item in hand needs


def simplify(matrix: Matrix, path: Ints, seconds: float) -> Selection:
    """A selection with the same solutions below `path`, as small as about `seconds` can make it."""
    assert not matrix.has_weights
    deadline = effort() + seconds
    live, _, _, lower, upper = remainder_of(matrix, path)
    options = np.flatnonzero(live)
    options = options[_unblocked(_table(matrix, options, lower, upper), deadline)]
    options = np.union1d(options, path[path >= 0])

    lower, upper = matrix.bounds.T.astype(np.int64)
    needed = np.ones(matrix.item_count, dtype=np.bool_)
    shared = np.zeros(matrix.item_count, dtype=np.int64)
    drop_implied(_table(matrix, options, lower, upper), matrix.primary_count, needed, shared)
    return Selection(options, np.flatnonzero(needed))


def _table(matrix: Matrix, options: Longs, lower: Longs, upper: Longs) -> Table:
    starts, entries = matrix.entries_of(options)
    items = matrix.items[entries]
    colors, palette = colors_by_item(items, matrix.colors[entries], matrix.item_count)
    paints = np.where(colors, colors + (palette.cumsum() - palette)[items], 0).astype(np.int32)
    sizes = np.bincount(items, minlength=matrix.item_count)
    firsts, holders = sizes.cumsum() - sizes, np.empty_like(items)
    table = Table(
        starts.astype(np.int32), items, paints, firsts, firsts.copy(), holders, lower, upper
    )
    list_holders(table)
    return table


def _unblocked(table: Table, deadline: float) -> Flags:
    live = np.ones(len(table.starts) - 1, dtype=np.bool_)
    sizes = len(table.lower), table.paints.max(initial=0) + 1, 64
    trial = Trial(live, *(np.zeros(size, dtype=np.int64) for size in sizes))
    first, untried = 0, len(live)
    while untried > 0 and effort() < deadline:
        first, untried = drop_blocked(table, trial, first, untried)
    return live


@entry
def list_holders(table: Table) -> None:
    for option in range(len(table.starts) - 1):
        for item in table.items[table.starts[option] : table.starts[option + 1]]:
            table.holders[table.ends[item]] = option
            table.ends[item] += 1


@entry
def drop_blocked(table: Table, trial: Trial, first: int, untried: int) -> tuple[int, int]:
    """Try options for a stint. Returns the next, and how many await a trial since the last loss."""
    count, work = len(trial.live), 0
    while untried > 0 and work < _STINT:
        end = min(first + 64, count)
        tried = unblocked = _mark(table, trial, first, end, 1)
        for item in range(len(table.lower)):
            if table.lower[item] and unblocked:
                unblocked, read = _leaving_enough(table, trial, item, first, unblocked)
                work += read
        _mark(table, trial, first, end, 0)
        for option in range(first, end):
            trial.live[option] = unblocked >> (option - first) & 1
        untried = count if unblocked != tried else untried - (end - first)
        first, work = end % count, work + len(table.lower)
    return first, untried


@helper
def _mark(table: Table, trial: Trial, first: int, end: int, on: int) -> int:
    """Put the live options of a range on trial, or take them off. Returns their set."""
    options = 0
    for option in range(first, end):
        if trial.live[option]:
            bit = 1 << (option - first)
            options |= bit
            for k in range(table.starts[option], table.starts[option + 1]):
                item, paint = table.items[k], table.paints[k]
                if table.upper[item] <= 1:
                    trial.filling[item] = (trial.filling[item] | bit) * on
                if paint:
                    trial.painting[paint] = (trial.painting[paint] | bit) * on
    return options


@helper
def _leaving_enough(
    table: Table, trial: Trial, item: int, first: int, options: int
) -> tuple[int, int]:
    """Those of `options` that leave enough holders to cover the item; and the entries read."""
    starts, items, paints = flat(table.starts, 0), flat(table.items, 0), flat(table.paints, 0)
    filling, painting = flat(trial.filling, 0), flat(trial.painting, 0)
    holders, need, place, read = flat(table.holders, 0), table.lower[item], table.firsts[item], 0
    waiting = options & ~filling[item]
    if need > 1:
        trial.short[:] = need
    while waiting and place < table.ends[item]:
        holder = holders[place]
        if not trial.live[holder]:
            table.ends[item] -= 1
            holders[place] = holders[table.ends[item]]
            continue
        served = waiting
        for k in range(starts[holder], starts[holder + 1]):
            served &= ~filling[items[k]] | painting[paints[k]]
        if first <= holder < first + 64:
            served |= waiting & 1 << (holder - first)  # an option goes with itself
        waiting &= ~(served if need == 1 else _satisfied(trial.short, served))
        read += starts[holder + 1] - starts[holder]
        place += 1
    return options & ~waiting, read


@helper
def _satisfied(short: Longs, served: int) -> int:
    satisfied = 0
    while served:
        bit = lowest_bit(served)
        served &= served - 1
        short[bit] -= 1
        satisfied |= (short[bit] == 0) << bit
    return satisfied


@entry
def drop_implied(table: Table, primary_count: int, needed: Flags, shared: Longs) -> None:
    """Unmark each item that cannot bind, or whose holders all hold another that binds as hard."""
    for item in range(len(needed) - 1, -1, -1):
        holders = table.holders[table.firsts[item] : table.ends[item]]
        if not len(holders):
            needed[item] = table.lower[item] > 0
            continue
        paint, one_paint = 0, True
        for option in holders:
            for k in range(table.starts[option], table.starts[option + 1]):
                shared[table.items[k]] += table.paints[k] == 0
                if table.items[k] == item:
                    paint = paint or table.paints[k]
                    one_paint &= table.paints[k] == paint > 0
        needed[item] = not one_paint
        for other in table.items[table.starts[holders[0]] : table.starts[holders[0] + 1]]:
            if other != item and needed[other] and shared[other] == len(holders):
                alike = table.ends[other] - table.firsts[other] == len(holders)
                needed[item] &= not (
                    (other < primary_count or item >= primary_count)
                    and table.upper[other] <= table.upper[item]
                    and table.lower[other] * alike >= table.lower[item]
                )
        for option in holders:
            for other in table.items[table.starts[option] : table.starts[option + 1]]:
                shared[other] = 0
