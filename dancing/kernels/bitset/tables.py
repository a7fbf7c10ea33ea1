"""The arrays of the `bitset` kernel.

A set of options is a row of 64-bit words. Deep in the tree few options are live, so the kernel
renumbers those that any node of a wave still has, and goes on with shorter rows. Each numbering is
a *tier*; tier 0 has every option, and a tier's own numbers are the moves of the waves in it.

A wave's sets are stored word by word, `[word, slot]`, so that one vector holds the same word of
many nodes. A *column* is the set of options that hold a primary item, and its *terms* are those of
its words that are not zero.
"""

from typing import NamedTuple

import numpy as np

from dancing.kernels.aligned import aligned
from dancing.kernels.waves import SLOTS
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime.arrays import Ints2D, Longs2D, Longs3D
from dancing.runtime.jit import entry

NARROWING = 0.75  # a new tier is worth its cost if its rows are this much of the length

# Columns of `Tiers.shapes`
WORDS, COLUMNS, FIRST_ROW = range(3)


class Clashes(NamedTuple):
    """The problem itself. A *use* is an item together with a colour, or with none."""

    starts: Ints  # [option]: its first entry
    uses: Ints  # [entry]; the use of an item without a colour has the item's number
    rivals: Longs2D  # [use, word]: the options that cannot be chosen along with one that has it
    lower: Ints  # [item]
    upper: Ints  # [item]
    deferred: Ints  # [item]: 1 if others are to be branched on first, unless it forces a move
    reduced_costs: Longs  # [option], or empty
    bounded: bool


class Tiers(NamedTuple):
    shapes: Longs2D  # [tier, column]
    kept: Longs2D  # [tier, word]: the options of the tier above that this one has
    origins: Ints2D  # [tier, move]: its number in the tier above
    numbers: Ints2D  # [tier, move]: its number in the problem
    widths: Ints2D  # [tier, move]: how many exact items it holds
    known: Longs2D  # [tier, word]: the moves whose rows have been worked out
    rows: Longs  # [FIRST_ROW + move * WORDS + word]: the options that can go with it
    columns: Longs3D  # [tier, column, word]; after the last comes one that holds every option
    items: Ints2D  # [tier, column]
    term_starts: Ints2D  # [tier, column], and one past the last
    term_words: Longs2D  # [tier, term]
    term_places: Ints2D  # [tier, term]: `word * SLOTS`
    term_moves: Ints2D  # [tier, term]: `word * 64`


class Nodes(NamedTuple):
    tiers: Longs  # [level]: the tier of the wave
    live: Longs3D  # [level, word, slot]
    chosen: Longs3D  # [level, word, slot], under bounds alone
    open: Longs2D  # [level, slot]: how many exact items are uncovered
    paid: Longs2D  # [level, slot]: the reduced costs so far
    choices: Longs2D  # [level, slot]: the column to branch on
    wanted: Longs  # [word]: scratch, for a set of moves
    growing: Ints  # [k]: scratch, the slots that have children


def words_for(options: int) -> int:
    return max((options + 63) // 64, 1)


def arrange_options(matrix: Matrix, order: Ints) -> Ints:
    """By option, its move in tier 0. Those with the same first item go together: fewer terms."""
    ranks = np.full(matrix.item_count, len(order), dtype=np.int32)
    ranks[order] = np.arange(len(order))
    firsts = np.full(matrix.option_count, len(order), dtype=np.int32)
    np.minimum.at(firsts, matrix.owners, ranks[matrix.items])
    moves = np.empty_like(firsts)
    moves[np.argsort(firsts, kind="stable")] = np.arange(len(moves))
    return moves


def make_clashes(matrix: Matrix, moves: Ints) -> tuple[Clashes, Longs]:
    """The clashes, and by primary item the set of options that hold it."""
    uses, owning_items = matrix.items, np.arange(matrix.item_count)
    if matrix.has_colors:
        colored, span = matrix.colors > 0, int(matrix.colors.max()) + 1
        codes = matrix.items[colored].astype(np.int64) * span + matrix.colors[colored]
        distinct, which = np.unique(codes, return_inverse=True)
        uses = uses.copy()
        uses[colored] = matrix.item_count + which
        owning_items = np.concatenate([owning_items, distinct // span])
    holders = np.zeros((len(owning_items), words_for(matrix.option_count)), dtype=np.int64)
    mark(holders, matrix.items, moves[matrix.owners])
    rivals = holders[owning_items]
    if matrix.has_colors:
        mark(holders, uses, moves[matrix.owners])
        rivals[matrix.item_count :] &= ~holders[matrix.item_count :]
    rivals[: matrix.primary_count][matrix.upper > 1] = 0
    reduced_costs = np.empty(0, dtype=np.int64)
    by_item = matrix.lower, matrix.upper, np.zeros_like(matrix.lower)
    clashes = Clashes(matrix.starts, uses, rivals, *by_item, reduced_costs, matrix.has_bounds)
    return clashes, holders[: matrix.primary_count]


def make_tiers(matrix: Matrix, holders: Longs, order: Ints, moves_of: Ints) -> Tiers:
    """Room for every tier, with tier 0 filled in but for its terms and rows."""
    words, count = words_for(matrix.option_count), matrix.primary_count
    most_words = [words]
    while most_words[-1] > 1:
        most_words.append(int(most_words[-1] * NARROWING))
    row_ends = np.cumsum([0, *(64 * each * each + 1 for each in most_words)])
    depth, moves = len(most_words), 64 * words
    tiers = Tiers(
        shapes=np.zeros((depth, 3), dtype=np.int64),
        kept=np.empty((depth, words), dtype=np.int64),
        origins=np.empty((depth, moves), dtype=np.int32),
        numbers=np.empty((depth, moves), dtype=np.int32),
        widths=np.empty((depth, moves), dtype=np.int32),
        known=np.zeros((depth, words), dtype=np.int64),
        rows=np.empty(row_ends[-1], dtype=np.int64),
        columns=np.empty((depth, count + 1, words), dtype=np.int64),
        items=np.empty((depth, count), dtype=np.int32),
        term_starts=np.zeros((depth, count + 2), dtype=np.int32),
        term_words=np.empty((depth, (count + 1) * words + 1), dtype=np.int64),
        term_places=np.empty((depth, (count + 1) * words + 1), dtype=np.int32),
        term_moves=np.empty((depth, (count + 1) * words + 1), dtype=np.int32),
    )
    tiers.shapes[:, FIRST_ROW] = row_ends[:-1]
    tiers.shapes[0, [WORDS, COLUMNS]] = words, count
    tiers.numbers[0, moves_of] = np.arange(len(moves_of))
    exact = np.pad(matrix.exact, (0, matrix.item_count - count))[matrix.items]
    tiers.widths[0] = np.bincount(moves_of[matrix.owners[exact]], minlength=moves)
    tiers.columns[0, :count], tiers.columns[0, count] = holders[order], -1
    tiers.items[0] = order
    return tiers


def make_nodes(matrix: Matrix, depth: int) -> Nodes:
    levels, words = depth + 1, words_for(matrix.option_count)
    return Nodes(
        tiers=np.zeros(levels, dtype=np.int64),
        live=aligned((levels, words, SLOTS)),
        chosen=aligned((levels, words if matrix.has_bounds else 0, SLOTS)),
        open=aligned((levels, SLOTS)),
        paid=np.empty((levels, SLOTS), dtype=np.int64),
        choices=aligned((levels, SLOTS)),
        wanted=np.empty(words, dtype=np.int64),
        growing=np.empty(SLOTS, dtype=np.int32),
    )


@entry
def mark(sets: Longs2D, which: Ints, options: Ints) -> None:
    """Add each of `options` to the set that `which` names."""
    for k in range(len(options)):
        sets[which[k], options[k] >> 6] |= 1 << (options[k] & 63)
