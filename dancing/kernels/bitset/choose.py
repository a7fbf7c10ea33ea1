"""Choosing the item that each node of a block branches on: that with fewest options to spare."""

from dancing.kernels.bitset.tables import (
    COLUMNS,
    DIGITS,
    MOST_HANDICAP,
    WORDS,
    Clashes,
    Scratch,
    Tiers,
    Wave,
)
from dancing.kernels.planes import BLOCK, add_up, assign, copy, is_less, reset, transpose
from dancing.model.matrix import Longs
from dancing.runtime.jit import helper
from dancing.runtime.lanes import (
    PLANE_WORDS,
    flat,
    flat_planes,
    plane_of,
    transpose_lanes,
    union,
)

# A node's choice is a word: its column, and two more bits.
COLUMN_BITS, SOLVED, GROWS = 24, 62, 63
COLUMN = (1 << COLUMN_BITS) - 1
_SPARE, _LEAST, _CHOICE = range(3)  # rows of `Scratch.counters`


@helper
def choose(clashes: Clashes, tiers: Tiers, scratch: Scratch, wave: Wave, choices: Longs) -> bool:
    """Make the choices of a block, and say whether it has a solution.

    Where no item is in need the node is a solution. Under bounds it may yet grow by any option, so
    its choice is the column of them all.
    """
    live, chosen = flat_planes(scratch.live, 0), flat_planes(scratch.chosen, 0)
    words, columns = tiers.shapes[wave.tier, WORDS], tiers.shapes[wave.tier, COLUMNS]
    _make_planes(wave, 0, words, scratch.live)
    if clashes.bounded:
        _make_planes(wave, wave.stride // 2, words, scratch.chosen)
    closed = clashes.bounded and _close_full_items(clashes, tiers, scratch, wave)

    digits, starts = tiers.shapes[wave.tier, DIGITS], flat(tiers.starts[wave.tier], 0)
    items, flags = flat(tiers.items[wave.tier], 0), flat(tiers.flags[wave.tier], 0)
    # Below the count of spare options lie digits of zero, which a handicap takes into the score.
    spare = flat_planes(scratch.counters[_SPARE], MOST_HANDICAP * PLANE_WORDS)
    least = flat_planes(scratch.counters[_LEAST], 0)
    choice = flat_planes(scratch.counters[_CHOICE], 0)
    score_digits, column_digits = digits + clashes.handicap, 1
    while columns >> column_digits:
        column_digits += 1
    reset(spare, score_digits, 0)
    reset(least, score_digits, -1)
    reset(choice, COLUMN_BITS, columns)
    dead = unsolved = plane_of(0)
    for column in range(columns):
        holders = flat(tiers.holders[wave.tier], starts[column])
        count = starts[column + 1] - starts[column]
        if flags[column]:
            reset(spare, digits, -1)
            in_need = live[flags[column]]
        elif clashes.lower[items[column]]:
            reset(spare, digits, -min(clashes.lower[items[column]], count + 1))
            in_need = add_up(spare, digits, chosen, holders, count)
        else:
            continue
        dead |= in_need & add_up(spare, digits, live, holders, count)
        unsolved |= in_need
        handicap = clashes.handicap * flat(clashes.later, 0)[items[column]]
        score = flat_planes(scratch.counters[_SPARE], (MOST_HANDICAP - handicap) * PLANE_WORDS)
        better = in_need & ~dead & is_less(score, least, score_digits)
        if union(better):
            copy(score, least, score_digits, better)
            assign(choice, column_digits, column, better)
    choice[SOLVED] = ~unsolved
    choice[GROWS] = ~dead if clashes.bounded else ~dead & unsolved
    transpose(choice, flat_planes(choices, 0))
    if closed and union(choice[GROWS]):
        _make_sets(wave, words, scratch.live)
    return bool(union(~unsolved))


@helper
def _make_planes(wave: Wave, start: int, words: int, planes: Longs) -> None:
    """Turn the sets of a block, which begin `start` words into its nodes, into planes."""
    step, fours = wave.stride >> 2, wave.size + 3 >> 2
    for word in range(words):
        target = flat_planes(planes, word * BLOCK)
        if word % PLANE_WORDS == 0:
            for k in range(fours):
                sets = flat_planes(wave.sets, 4 * k * wave.stride + start + word)
                target[k], target[64 + k], target[128 + k], target[192 + k] = transpose_lanes(
                    sets[0], sets[step], sets[2 * step], sets[3 * step]
                )
        transpose(target, target)


@helper
def _make_sets(wave: Wave, words: int, planes: Longs) -> None:
    """The reverse of `_make_planes`, for the live sets. It leaves the planes spoilt."""
    step, fours = wave.stride >> 2, wave.size + 3 >> 2
    for word in range(words - 1, -1, -1):
        source = flat_planes(planes, word * BLOCK)
        transpose(source, source)
        if word % PLANE_WORDS == 0:
            for k in range(fours):
                sets = flat_planes(wave.sets, 4 * k * wave.stride + word)
                sets[0], sets[step], sets[2 * step], sets[3 * step] = transpose_lanes(
                    source[k], source[64 + k], source[128 + k], source[192 + k]
                )


@helper
def _close_full_items(clashes: Clashes, tiers: Tiers, scratch: Scratch, wave: Wave) -> bool:
    """Rule out the options of items that have reached an upper bound above 1."""
    live, chosen = flat_planes(scratch.live, 0), flat_planes(scratch.chosen, 0)
    digits, starts = tiers.shapes[wave.tier, DIGITS], flat(tiers.starts[wave.tier], 0)
    items, excess = flat(tiers.items[wave.tier], 0), flat_planes(scratch.counters[_LEAST], 0)
    closed = False
    for column in range(tiers.shapes[wave.tier, COLUMNS]):
        holders = flat(tiers.holders[wave.tier], starts[column])
        count = starts[column + 1] - starts[column]
        if 1 < clashes.upper[items[column]] < count:
            reset(excess, digits, -clashes.upper[items[column]])
            has_room = add_up(excess, digits, chosen, holders, count)
            if union(~has_room):
                closed = True
                for k in range(count):
                    live[holders[k]] &= has_room
    return closed
