"""Knuth's dancing cells: each item keeps its live options in a set that shrinks by swapping.

    cells:   ... | live entries of item i | removed ones | live entries of item i + 1 | ...
                 ^ first[i]               ^ first[i] + size[i]

To remove an entry, swap it with the last live one and shorten the set. To put entries back, it is
enough to lengthen the set again, so the *trail* of changes holds only items: `i` where the set of
item i was shortened, and `~i` where the item was covered once more.

An item that has no room left is *closed*. Its rivals leave every other set, but stay in its own.

An item gains *failure weight* each time that it runs out of options. The most urgent item is the
one with the fewest options to spare for its weight, which draws the search to what is failing.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.integers import signed
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.runtime.jit import helper

Indices = NDArray[np.uint32]  # unsigned, so that Numba does not test each for counting from the end

ITEM, CELL, NEXT, COLOR = range(4)  # of an entry; NEXT goes round the entries of its option
TRAIL, RANKED, SCARCE, VETTED, STALE = range(5)  # of `tops`

BLOCK = 64  # items ranked together
OPTIONAL = 1 << 30  # an urgency past that of any item in need
LATER, DONE = 1 << 31, (1 << 32) - 1  # added for an item that does not come first; past all
SHIFT = 31  # the bits of an item's number


class Cells(NamedTuple):
    # Items are renumbered so that the most favoured comes first.
    entries: Annotated[Indices, 2]  # by entry: ITEM, CELL, NEXT, COLOR
    starts: Ints  # by option: its first entry
    usable: Flags  # by option
    cells: Indices
    first: Indices  # by item
    size: Ints  # by item
    room: Ints  # by item: how often it may still be covered
    slack: Ints  # by primary item: its upper bound less its lower
    failures: NDArray[np.float32]  # by item: its failure weight
    preferred: int  # so many items come first, but for dead ends and forced moves
    trail: Ints
    scarce: Indices  # a stack of the items that lately fell to one option, or none
    # A tournament of `urgency << SHIFT | item`: node k holds the least of nodes 2k and 2k + 1, and
    # each node of the second half that of a block. It is brought up to date only to be read.
    ranking: Longs
    is_stale: Flags  # by block
    stale: Indices  # a stack of those blocks
    # The heights of the three stacks; how much of the trail the stale blocks account for (RANKED);
    # and how many of the scarce items are known not to be dead ends (VETTED).
    tops: Longs


def renumbered(matrix: Matrix, order: Ints | None) -> Ints:
    """By entry: its item, with the primary ones numbered in `order`."""
    numbers = np.arange(matrix.item_count, dtype=np.int32)
    if order is not None:
        numbers[order] = np.arange(len(order))
    return numbers[matrix.items]


def lay_out(matrix: Matrix, order: Ints | None, preferred: int) -> Cells:
    """The cells at the root of the search."""
    count, primary_count = len(matrix.items), matrix.primary_count
    favoured = np.arange(primary_count) if order is None else order
    items = renumbered(matrix, order)
    usable = matrix.usable[matrix.owners]

    keys = (items.astype(np.int64) * 2 + ~usable) << 32
    keys |= np.arange(count)
    keys.sort()
    cells = keys.astype(np.uint32)
    del keys

    entries = np.empty((count, 4), dtype=np.uint32)
    entries[:, ITEM] = items
    entries[cells, CELL] = np.arange(count, dtype=np.uint32)
    entries[:, NEXT] = np.arange(1, count + 1, dtype=np.uint32)
    filled = np.flatnonzero(np.diff(matrix.starts))
    entries[matrix.starts[filled + 1] - 1, NEXT] = matrix.starts[filled]
    entries[:, COLOR] = matrix.colors

    held = np.bincount(items, minlength=matrix.item_count)
    room = np.ones(matrix.item_count, dtype=np.int32)
    room[:primary_count] = matrix.upper[favoured]
    blocks = 1 << (primary_count // BLOCK).bit_length()
    return Cells(
        entries=entries,
        starts=matrix.starts,
        usable=matrix.usable,
        cells=cells,
        first=(np.cumsum(held) - held).astype(np.uint32),
        size=np.bincount(items[usable], minlength=matrix.item_count).astype(np.int32),
        room=room,
        slack=(matrix.upper - matrix.lower)[favoured],
        failures=np.ones(matrix.item_count, dtype=np.float32),
        preferred=preferred,
        trail=np.empty(2 * count, dtype=np.int32),
        scarce=np.empty(2 * matrix.item_count + 1, dtype=np.uint32),
        ranking=np.full(2 * blocks, DONE << SHIFT, dtype=np.int64),
        is_stale=np.ones(blocks, dtype=np.bool_),
        stale=np.arange(blocks, dtype=np.uint32),
        tops=np.array([0, 0, 0, 0, blocks], dtype=np.int64),
    )


@helper
def is_live(c: Cells, option: int) -> bool:
    for entry in range(c.starts[option], c.starts[option + 1]):
        item = c.entries[entry, ITEM]
        closed = item < len(c.slack) and c.room[item] == 0
        if closed or c.entries[entry, CELL] >= c.first[item] + c.size[item]:
            return False
    return bool(c.usable[option])


@helper
def remove(c: Cells, begin: int, end: int) -> None:
    """Take entries out of their sets, going round an option from `begin` until `end` comes up."""
    entry, trail, scarce = np.uint32(begin), np.uint64(c.tops[TRAIL]), np.uint64(c.tops[SCARCE])
    while True:
        item, cell = c.entries[entry, ITEM], c.entries[entry, CELL]
        size = c.size[item] - 1
        last = np.uint32(c.first[item] + size)
        moved = c.cells[last]
        c.cells[cell], c.entries[moved, CELL] = moved, cell
        c.cells[last], c.entries[entry, CELL] = entry, last
        c.size[item] = size
        c.trail[trail] = c.scarce[scarce] = item
        trail += np.uint64(1)
        scarce += np.uint64(size <= 1)
        entry = c.entries[entry, NEXT]
        if entry == end:
            break
    c.tops[TRAIL], c.tops[SCARCE] = trail, scarce


@helper
def cover(c: Cells, item: int, color: int) -> None:
    """Cover an item. If that closes it, rule out its options, except those of `color`."""
    c.trail[c.tops[TRAIL]] = -1 - item
    c.tops[TRAIL] += 1
    c.room[item] -= 1
    if c.room[item] == 0:
        for cell in range(c.first[item], c.first[item] + c.size[item]):
            entry = c.cells[np.uint32(cell)]
            following = c.entries[entry, NEXT]
            if following != entry and (color == 0 or c.entries[entry, COLOR] != color):
                remove(c, signed(following), signed(entry))


@helper
def cover_rest(c: Cells, entry: int) -> None:
    """Cover the other items of an entry's option, which has been taken out of their sets."""
    other = c.entries[entry, NEXT]
    while other != entry:
        cover(c, signed(c.entries[other, ITEM]), signed(c.entries[other, COLOR]))
        other = c.entries[other, NEXT]


@helper
def undo(c: Cells, height: int) -> None:
    """Take back the changes above this height of the trail."""
    if height == c.tops[TRAIL]:
        return
    _note_changes(c, height, c.tops[RANKED])
    for k in range(c.tops[TRAIL] - 1, height - 1, -1):
        change = c.trail[np.uint64(k)]
        if change < 0:
            c.room[~change] += 1
        else:
            c.size[change] += 1
    c.tops[TRAIL], c.tops[RANKED] = height, min(height, c.tops[RANKED])
    c.tops[SCARCE] = c.tops[VETTED] = 0


@helper
def most_urgent(c: Cells) -> int:
    """The item to branch on, or -1 if every item is content and no option is live."""
    for k in range(c.tops[VETTED], c.tops[SCARCE]):
        item = signed(c.scarce[k])
        if item < len(c.slack) and _spare(c, item) < 0:
            return item
    while c.tops[SCARCE]:
        c.tops[SCARCE] = c.tops[VETTED] = c.tops[SCARCE] - 1
        item = signed(c.scarce[c.tops[SCARCE]])
        if item < len(c.slack) and _spare(c, item) <= 0:
            return item
    _rank(c)
    return -1 if c.ranking[1] >> SHIFT == DONE else int(c.ranking[1] & ((1 << SHIFT) - 1))


@helper
def weigh_failure(c: Cells, item: int) -> None:
    c.failures[item] += 1
    make_stale(c, item)


@helper
def put_last(c: Cells, item: int, cell: int) -> None:
    """Move a live entry to the end of its item's set."""
    last = c.first[item] + c.size[item] - 1
    one, other = c.cells[cell], c.cells[last]
    c.cells[cell], c.entries[other, CELL] = other, cell
    c.cells[last], c.entries[one, CELL] = one, last


@helper
def _spare(c: Cells, item: int) -> int:
    """How many more options an item has than it needs; 1 if it needs none."""
    at = np.uint64(item)
    need = c.room[at] - c.slack[at]
    return int(c.size[at] - need if need > 0 else 1)


@helper
def _urgency(c: Cells, item: int) -> int:
    """Least for the item in need with least to spare for its weight, then for one with room."""
    at = np.uint64(item)
    size, room = c.size[at], c.room[at]
    need = room - c.slack[at]
    # Positive floats sort as their bits do, and those below 2 come before OPTIONAL.
    score = np.float32(np.float32(size - need) * np.float32(2**-32) / c.failures[at]).view(np.int32)
    delay = LATER * ((item >= c.preferred) & (size > need))
    if need > 0:
        return int(score + delay)
    return int(OPTIONAL + size + delay if min(room, size) > 0 else DONE)


@helper
def _note_changes(c: Cells, begin: int, end: int) -> None:
    """Mark as stale the blocks that a stretch of the trail touches."""
    for k in range(begin, end):
        change = c.trail[np.uint64(k)]
        make_stale(c, signed(max(change, ~change)))


@helper
def make_stale(c: Cells, item: int) -> None:
    block = np.uint32(item) // BLOCK
    if item < len(c.slack) and not c.is_stale[block]:
        c.is_stale[block] = True
        c.stale[c.tops[STALE]] = block
        c.tops[STALE] += 1


@helper
def _rank(c: Cells) -> None:
    _note_changes(c, c.tops[RANKED], c.tops[TRAIL])
    for k in range(c.tops[STALE]):
        block = c.stale[k]
        c.is_stale[block] = False
        least = DONE << SHIFT
        for item in range(block * BLOCK, min((block + 1) * BLOCK, len(c.slack))):
            least = min(least, _urgency(c, item) << SHIFT | item)
        node = len(c.is_stale) + block
        while node and c.ranking[node] != least:
            c.ranking[node] = least
            least = min(least, c.ranking[node ^ 1])
            node >>= 1
    c.tops[RANKED], c.tops[STALE] = c.tops[TRAIL], 0
