"""The arrays of the `bitset` kernel.

A node is a set of *moves*, as a row of 64-bit words. It holds its live options, and a *flag* for
each exact item that is still open. Move 0 is in no set, and stands for one that is missing.

Deep in the tree few moves are left, so the kernel renumbers those that any node of a wave still
has, and goes on with shorter sets. Each numbering is a *tier*; tier 0 has every move. A *column* is
the list of the options of a tier that hold a primary item.

A wave's nodes lie in the stack one after another. Sets are padded to whole vectors. Under bounds,
the second half of a node is the set of its chosen options.
"""

from typing import NamedTuple

import numpy as np

from dancing.kernels.aligned import aligned
from dancing.kernels.footprint import TooLarge, require_room
from dancing.kernels.planes import STEP
from dancing.kernels.waves import MOVE, WIDEST
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime.arrays import Ints2D, Longs2D
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import PLANE_WORDS

NARROWING = 0.75  # a new tier is worth its cost if its sets are this much of the length
MOST_HANDICAP = 32  # more than the digits of any counter
_ROW_WORDS = 1 << 22  # a tier keeps this much of rows, and then forgets them all

# Columns of `Tiers.shapes`. DIGITS is the size of a counter; the last three are places in `rows`.
WORDS, COLUMNS, DIGITS, FIRST_ROW, NEXT_ROW, LAST_ROW = range(6)


class Clashes(NamedTuple):
    """The problem itself. A *use* is an item together with a colour, or with none."""

    starts: Ints  # [option]: its first entry
    uses: Ints  # [entry]; the use of an item without a colour has the item's number
    rivals: Longs2D  # [use, word]: the moves that an option with this use rules out
    lower: Ints  # [item]
    upper: Ints  # [item]
    later: Ints  # [item]: 1 if others are to be branched on first
    reduced_costs: Longs  # [option], or empty
    bounded: bool
    handicap: int = 0  # the spare options of a later item are doubled this many times


class Tiers(NamedTuple):
    shapes: Longs2D  # [tier, column]
    kept: Longs2D  # [tier, word above]: the moves of the tier above that this one has
    offsets: Ints2D  # [tier, word above], and one past the last: the byte where those moves go
    origins: Ints2D  # [tier, move]: its number in the tier above
    numbers: Ints2D  # [tier, move]: its option, or -1
    row_places: Ints2D  # [tier, move]: where its row is, or 0 until that is worked out
    column_places: Ints2D  # [tier, column]: likewise; one after the last holds every option
    spans: Ints2D  # [tier, 2 * column]: that row's first word to look at, and one past the last
    rows: Longs  # for a move, the set that can go with it; for a column, the set of its options
    items: Ints2D  # [tier, column]
    flags: Ints2D  # [tier, column]
    starts: Ints2D  # [tier, column], and one past the last: its place in `holders`
    holders: Ints2D  # [tier, k]: the columns, each padded to whole steps


class Nodes(NamedTuple):
    tiers: Longs  # [level]: the tier of the wave
    strides: Longs  # [level]
    paid: Longs2D  # [level, slot]: the reduced costs so far
    choices: Longs2D  # [level, slot]: the column to branch on


class Scratch(NamedTuple):
    live: Longs  # [move]: a plane
    chosen: Longs  # [move]: a plane
    counters: Longs2D  # [k, digit]: a plane
    renumbered: Ints  # [move]: its number in the next tier
    new_columns: Ints  # [column]: likewise
    growing: Ints  # [k]: the slots that have children


class Wave(NamedTuple):
    sets: Longs  # the stack, from the wave on
    size: int
    stride: int  # the words from one node to the next
    tier: int


@helper
def whole_vectors(words: int) -> int:
    return words + PLANE_WORDS - 1 & -PLANE_WORDS


def arrange_moves(matrix: Matrix, order: Ints) -> Ints:
    """By option, its move in tier 0, after the flags. Those with one first item go together."""
    ranks = np.full(matrix.item_count, len(order), dtype=np.int32)
    ranks[order] = np.arange(len(order))
    firsts = np.full(matrix.option_count, len(order), dtype=np.int32)
    np.minimum.at(firsts, matrix.owners, ranks[matrix.items])
    moves = np.empty_like(firsts)
    moves[np.argsort(firsts, kind="stable")] = np.arange(len(moves)) + 1 + matrix.exact.sum()
    if moves.max(initial=0) > MOVE:
        raise TooLarge(f"the bitset kernel has room for about {MOVE:,} options; use links")
    return moves


def flags_of(matrix: Matrix) -> Ints:
    """By primary item, its flag in tier 0."""
    return np.where(matrix.exact, matrix.exact.cumsum(), 0).astype(np.int32)


def make_clashes(matrix: Matrix, moves: Ints, words: int) -> Clashes:
    uses, owning_items = matrix.items, np.arange(matrix.item_count)
    if matrix.has_colors:
        colored, span = matrix.colors > 0, int(matrix.colors.max()) + 1
        codes = matrix.items[colored].astype(np.int64) * span + matrix.colors[colored]
        distinct, which = np.unique(codes, return_inverse=True)
        uses = uses.copy()
        uses[colored] = matrix.item_count + which
        owning_items = np.concatenate([owning_items, distinct // span])
    require_room("bitset", 8 * len(owning_items) * words)
    rivals = aligned((len(owning_items), whole_vectors(words)))
    toggle(rivals, matrix.items, moves[matrix.owners])
    toggle(rivals, np.arange(matrix.primary_count, dtype=np.int32), flags_of(matrix))
    rivals[: matrix.primary_count][matrix.upper > 1] = 0
    if matrix.has_colors:
        rivals[matrix.item_count :] = rivals[owning_items[matrix.item_count :]]
        toggle(rivals, uses[colored], moves[matrix.owners[colored]])
    later, costs = np.zeros_like(matrix.lower), np.empty(0, np.int64)
    return Clashes(
        matrix.starts, uses, rivals, matrix.lower, matrix.upper, later, costs, matrix.has_bounds
    )


def make_tiers(matrix: Matrix, order: Ints, moves: Ints, words: int) -> Tiers:
    """Room for every tier, with tier 0 filled in but for its rows."""
    most_words, count = [words], matrix.primary_count
    while most_words[-1] > 1:
        most_words.append(int(most_words[-1] * NARROWING))
    row_words = [
        min((64 * each + count + 2) * whole_vectors(each), _ROW_WORDS) for each in most_words
    ]
    row_ends, depth = np.cumsum([PLANE_WORDS, *row_words]), len(most_words)
    primary = matrix.items < count
    columns = np.argsort(order).astype(np.int32)[matrix.items[primary]]
    sizes = np.bincount(columns, minlength=count)
    starts = np.append(0, np.cumsum(sizes + -sizes % STEP))
    tiers = Tiers(
        shapes=np.zeros((depth, 6), dtype=np.int64),
        kept=aligned((depth, whole_vectors(words))),
        offsets=np.zeros((depth, whole_vectors(words) + 1), dtype=np.int32),
        origins=np.empty((depth, 64 * words), dtype=np.int32),
        numbers=np.empty((depth, 64 * words), dtype=np.int32),
        row_places=np.empty((depth, 64 * words), dtype=np.int32),
        column_places=np.empty((depth, count + 1), dtype=np.int32),
        spans=np.empty((depth, 2 * count + 2), dtype=np.int32),
        rows=aligned((row_ends[-1],)),
        items=np.empty((depth, count), dtype=np.int32),
        flags=np.zeros((depth, count + 1), dtype=np.int32),
        starts=np.zeros((depth, count + 1), dtype=np.int32),
        holders=np.empty((depth, starts[-1] + STEP), dtype=np.int32),
    )
    tiers.shapes[:, FIRST_ROW], tiers.shapes[:, LAST_ROW] = row_ends[:-1], row_ends[1:]
    tiers.shapes[0, [WORDS, COLUMNS]] = words, count
    tiers.numbers[0], tiers.holders[0] = -1, 0
    tiers.numbers[0, moves] = np.arange(len(moves))
    tiers.items[0], tiers.flags[0, :-1], tiers.starts[0] = order, flags_of(matrix)[order], starts
    _fill_columns(tiers.holders[0], tiers.starts[0].copy(), columns, moves[matrix.owners[primary]])
    return tiers


def make_nodes(depth: int) -> Nodes:
    return Nodes(
        tiers=np.zeros(depth + 1, dtype=np.int64),
        strides=np.zeros(depth + 1, dtype=np.int64),
        paid=np.empty((depth + 1, WIDEST), dtype=np.int64),
        choices=aligned((depth + 1, WIDEST)),
    )


def make_scratch(words: int, columns: int) -> Scratch:
    return Scratch(
        live=aligned((64 * whole_vectors(words) * PLANE_WORDS,)),
        chosen=aligned((64 * whole_vectors(words) * PLANE_WORDS,)),
        counters=aligned((3, (64 + MOST_HANDICAP) * PLANE_WORDS)),
        renumbered=np.empty(64 * words, dtype=np.int32),
        new_columns=np.empty(columns + 1, dtype=np.int32),
        growing=np.empty(WIDEST + 1, dtype=np.int32),
    )


@entry
def toggle(sets: Longs2D, which: Ints, moves: Ints) -> None:
    """Add each of `moves` to the set that `which` names, or take it out if it is there."""
    for k in range(len(moves)):
        sets[which[k], moves[k] >> 6] ^= 1 << (moves[k] & 63)


@entry
def _fill_columns(holders: Ints, places: Ints, columns: Ints, moves: Ints) -> None:
    for k in range(len(moves)):
        holders[places[columns[k]]] = moves[k]
        places[columns[k]] += 1
