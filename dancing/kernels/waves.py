"""Depth-first search a few hundred nodes at a time: the stack that `bitset` and `sweep` share.

A search that takes one node at a time spends most of it on mispredicted jumps and on waiting for
the node before. So each level of this stack holds a *wave* of nodes, the next children of the wave
above, in the order that a plain depth-first search would meet them. Loops over a wave have no
jumps that depend on the data, and work on many nodes at once.

    level 0   [root]
    level 1   [a  b  c  d ...]          `next_wave` takes children from the cursor on, until the
    level 2   [a1 a2 b1 d1 d2 ...]      wave below is full; the kernel then *settles* that wave:
                     ^ cursor           it works out each node's state and lists its children.

The search *stands* at the first child not yet taken from the deepest wave. All to the left of that
node is done. Some nodes to its right have been settled early, but a solution is reported only once
the search has passed it, so what remains is still a single path with forks.

A node is known by its *slot* in its wave, and reached by a *move*: a kernel's own number for an
option. A *link* is `slot << MOVE_BITS | move`, for a parent and the move down from it.

The waves lie end to end in one array, so memory is taken only as it is used. Each has the kernel's
state of its nodes, and then their *pending* children, as pairs: a set of up to 64 moves, and the
link that bit 0 of the set would have.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.aligned import aligned
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D, Longs2D
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import flat, loops_as_written, lowest_bit, popcount, shift_down

NARROWEST, WIDEST = 256, 2048  # nodes in a full wave
_WIDENING = 8  # a wave is no wider than the nodes so far, shifted down by this: few are wasted
_CACHED_WORDS = 1 << 14  # nor has it more words of state than this, unless it is the narrowest
MOVE_BITS = 20
MOVE = (1 << MOVE_BITS) - 1

# Columns of `Waves.levels`. WORDS is the size of a node; the second line has places in the stack.
SIZE, SOLVED, REPORTED, NUMBERING, WORDS = range(5)
STATE, PENDING, CURSOR, END = range(5, 9)
# Places in `Waves.tally`. TOP is the deepest level in use, NODES and FOUND are of this call,
# EARLIER is the nodes of other calls since the start, and SEED is 0 unless probing.
TOP, NODES, FOUND, EARLIER, SEED = range(5)
# Places in `Waves.estimate`: how many nodes each one of the top wave stands for, and the estimates
WEIGHT, LIKELY_NODES, LIKELY_SOLUTIONS = range(3)
# Why `next_wave` gave no level
PAUSED, FINISHED, BATCH_FULL, STACK_FULL = -1, -2, -3, -4


class Waves(NamedTuple):
    links: Ints2D  # [level, slot]: how the node was reached
    stack: Longs
    room: int  # the most of the stack that one wave can take
    solved: Ints2D  # [level, k]: the slots that are solutions, in order
    levels: Longs2D  # [level, column]
    numbers: Ints  # [NUMBERING of a level + move down from it]: the step in a path
    tally: Longs
    estimate: NDArray[np.float64]


def allocate(depth: int, room: int, numbers: Ints) -> Waves:
    """A stack for `depth` levels below the root, which has room for the first few."""
    return Waves(
        links=np.empty((depth + 1, WIDEST + 4), dtype=np.int32),
        stack=aligned((2 * room,)),
        room=room,
        solved=np.empty((depth + 1, WIDEST + 1), dtype=np.int32),
        levels=np.zeros((depth + 1, 9), dtype=np.int64),
        numbers=numbers,
        tally=np.zeros(5, dtype=np.int64),
        estimate=np.zeros(3),
    )


@helper
def close_wave(waves: Waves, level: int, pending: int, end: int, solved: int) -> None:
    """Record where a kernel has listed the children, and how many solutions it has found."""
    row = waves.levels[level]
    row[PENDING], row[CURSOR], row[END] = pending, pending, end
    row[SOLVED], row[REPORTED] = solved, 0
    if solved:  # the weight may be infinite
        waves.estimate[LIKELY_SOLUTIONS] += waves.estimate[WEIGHT] * solved


@entry
def next_wave(waves: Waves, batch: Ints2D, budget: int) -> int:
    """Retire the waves that are done, link the nodes of a new one, and return its level."""
    loops_as_written()
    tally = waves.tally
    level = tally[TOP]
    while waves.levels[level, CURSOR] == waves.levels[level, END]:
        if len(batch) and tally[FOUND] + WIDEST > len(batch):
            return BATCH_FULL
        report(waves, batch, level, waves.levels[level, SIZE])
        tally[TOP] = level = level - 1
        if level < 0:
            return FINISHED
    if tally[NODES] >= budget or 0 < len(batch) < tally[FOUND] + WIDEST:
        return PAUSED
    free = waves.levels[level, END] + 7 & -8  # on a cache line
    if free + waves.room > len(waves.stack):
        return STACK_FULL
    earned = NARROWEST + (tally[EARLIER] + tally[NODES] >> _WIDENING)
    cached = max(_CACHED_WORDS // waves.levels[level, WORDS], NARROWEST)
    width = min(earned, cached, WIDEST) & -NARROWEST
    size = _sample_children(waves, level) if tally[SEED] else _take_children(waves, level, width)
    tally[TOP] = level + 1
    tally[NODES] += size
    waves.levels[level + 1, SIZE], waves.levels[level + 1, STATE] = size, free
    return int(level + 1)


@entry
def report(waves: Waves, batch: Ints2D, level: int, passed: int) -> None:
    """Count the solutions of a wave in the slots before `passed`; list them if there is a batch."""
    row, solved = waves.levels[level], flat(waves.solved[level], 0)
    first, last = row[REPORTED], row[SOLVED]
    while last > first and solved[last - 1] >= passed:
        last -= 1
    if len(batch):
        for k in range(first, last):
            _spell_out(waves, level, solved[k], batch[waves.tally[FOUND] + k - first])
    waves.tally[FOUND] += last - first
    row[REPORTED] = last


@helper
def _spell_out(waves: Waves, level: int, slot: int, options: Ints) -> None:
    links, numbers, target = flat(waves.links, 0), flat(waves.numbers, 0), flat(options, 0)
    for above in range(level - 1, -1, -1):
        link = links[(above + 1) * (WIDEST + 4) + slot]
        target[above] = max(numbers[waves.levels[above, NUMBERING] + (link & MOVE)], -1)
        slot = link >> MOVE_BITS


@helper
def _take_children(waves: Waves, level: int, width: int) -> int:
    stack, links = flat(waves.stack, 0), flat(waves.links[level + 1], 0)
    cursor, end, size = waves.levels[level, CURSOR], waves.levels[level, END], 0
    while cursor < end and size + popcount(stack[cursor]) <= width:
        moves, first, place = stack[cursor], stack[cursor + 1], size
        size += popcount(moves)
        cursor += 2
        while True:
            # Four at a time, wanted or not: writing spare links is cheaper than a wrong jump.
            second = moves & moves - 1
            third = second & second - 1
            fourth = third & third - 1
            links[place], links[place + 1] = first + lowest_bit(moves), first + lowest_bit(second)
            links[place + 2] = first + lowest_bit(third)
            links[place + 3] = first + lowest_bit(fourth)
            moves = fourth & fourth - 1
            place += 4
            if not moves:
                break
    waves.levels[level, CURSOR] = cursor
    return size


@helper
def _sample_children(waves: Waves, level: int) -> int:
    """For a probe: draw one child from each of up to NARROWEST equal runs, and drop the rest."""
    stack, cursor, total = flat(waves.stack, 0), waves.levels[level, CURSOR], 0
    for place in range(cursor, waves.levels[level, END], 2):
        total += popcount(stack[place])
    size = min(total, NARROWEST)
    moves, rank = stack[cursor], 0  # the lowest bit of `moves` is child number `rank`
    for slot in range(size):
        waves.tally[SEED] = seed = waves.tally[SEED] * 6364136223846793005 + 2  # stays odd
        wanted = (slot * total + shift_down(seed, 24) % total) // size
        while rank + popcount(moves) <= wanted:
            rank += popcount(moves)
            cursor += 2
            moves = stack[cursor]
        while rank < wanted:
            rank += 1
            moves &= moves - 1
        waves.links[level + 1, slot] = stack[cursor + 1] + lowest_bit(moves)
    waves.levels[level, CURSOR] = waves.levels[level, END]
    waves.estimate[LIKELY_NODES] += waves.estimate[WEIGHT] * total
    waves.estimate[WEIGHT] *= total / size
    return size
