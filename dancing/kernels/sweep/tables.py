"""The arrays of the `sweep` kernel.

A node's state is a row of bits. The first are the *leads*: the items covered exactly once, in the
order of the sweep. Each option belongs to its earliest lead. One that holds no such item gets a
lead of its own, with a second move that skips it. Every other rule becomes bits of the state too:

    a secondary item      one bit
    one with colours      two bits for each binary digit of the colour: "is 0" and "is 1"
    an item with bounds   a counter, biased so that its top bit comes on when the item is full

A move can be made when none of the bits that it *forbids* is on, and turns the state into
`(state | sets) + adds`. The moves of a lead are kept in words of 64. For each byte of the state
that a word's moves care about, a table gives the moves that each value of the byte allows.
"""

from typing import NamedTuple

import numpy as np

from dancing.kernels.footprint import TooLarge, require_room
from dancing.kernels.integers import signed
from dancing.kernels.residue import colors_by_item
from dancing.kernels.waves import MOVE
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.model.numbering import copy_numbers, starts_of
from dancing.runtime.arrays import Ints2D, Longs2D, Longs3D
from dancing.runtime.jit import entry
from dancing.runtime.lanes import flat, flat_bytes, lowest_bit


class Moves(NamedTuple):
    sets: Longs2D  # [move, word of the state]
    adds: Longs2D  # [move, word of the state]; no rows without bounds
    forbids: Longs2D  # [move, word of the state]
    of_option: Ints  # [option]: its move, or -1
    first_words: Ints  # [lead]: its first word of moves; a last lead, with none, ends the sweep
    allowed: Longs  # [word of moves]: those that the path has not excluded
    watched: Ints2D  # [word of moves, k]: the bytes of the state that decide it
    tables: Longs3D  # [word of moves, k, value of that byte]
    floors: Longs2D  # [k]: (word, mask, least value) of each counter with a lower bound


class _Bits(NamedTuple):
    """Bits to turn on in an array of states, each in the row of one option."""

    options: Ints
    places: Longs


def make_moves(matrix: Matrix, order: Ints) -> tuple[Moves, Ints, Longs]:
    """The moves, the step in a path that each one is, and the state at the root."""
    exact = order[matrix.exact[order]]
    place_of = np.full(matrix.item_count, -1, dtype=np.int64)
    place_of[exact] = np.arange(len(exact))
    leads = np.full(matrix.option_count, len(exact), dtype=np.int64)
    holds_lead = place_of[matrix.items] >= 0
    np.minimum.at(leads, matrix.owners[holds_lead], place_of[matrix.items[holds_lead]])
    loners = np.flatnonzero((leads == len(exact)) & matrix.usable).astype(np.int32)
    leads[loners] += np.arange(len(loners))
    lead_count = len(exact) + len(loners)

    usable = np.flatnonzero(matrix.usable)
    first_words, moves = _number_moves(np.concatenate([leads[usable], leads[loners]]), lead_count)
    if 64 * int(first_words[-1]) > MOVE:
        raise TooLarge(f"the sweep kernel has room for about {MOVE:,} options; use links")
    steps = np.zeros(64 * first_words[-1], dtype=np.int32)
    steps[moves] = np.concatenate([usable, ~loners])
    of_option = np.full(matrix.option_count, -1, dtype=np.int32)
    of_option[usable] = moves[: len(usable)]

    # The bit after the leads is never on, so a search for the first open lead always ends.
    sets, forbids, end = _lay_out_marks(matrix, place_of, lead_count + 1)
    adds, full, counters, end = _lay_out_counters(matrix, end)
    words, own_leads = (end + 63) // 64, _Bits(loners, leads[loners])
    require_room("sweep", 24 * len(steps) * words)
    rows = [
        _rows(bits, of_option, (len(steps), words))
        for bits in ([*sets, own_leads], [adds], [*forbids, full, own_leads])
    ]
    rows[0][moves[len(usable) :]] = _rows([own_leads], of_option, rows[0].shape)[of_option[loners]]

    allowed = np.zeros((1, first_words[-1]), dtype=np.int64)
    _turn_on(allowed, np.zeros(len(moves), dtype=np.int32), moves.astype(np.int64))
    watched, tables = _make_tables(rows[2])
    root = np.zeros(words, dtype=np.int64)
    np.add.at(root, counters[:, 0], counters[:, 3])
    floors = counters[counters[:, 2] > counters[:, 3], :3].copy()
    adding = rows[1] if len(counters) else rows[1][:0]
    arrays = of_option, first_words, allowed[0], watched, tables, floors
    return Moves(rows[0], adding, rows[2], *arrays), steps, root


def _number_moves(leads: Longs, lead_count: int) -> tuple[Ints, Ints]:
    """The first word of each lead, and a number within its lead's words for each move."""
    sizes = np.bincount(leads, minlength=lead_count + 1)
    first_words = starts_of(np.maximum((sizes + 63) // 64, 1))
    return first_words, (64 * first_words[leads] + copy_numbers(leads)).astype(np.int32)


def _lay_out_marks(
    matrix: Matrix, place_of: Longs, start: int
) -> tuple[list[_Bits], list[_Bits], int]:
    """Give secondary items their bits: the bits that options set and forbid, and the next free."""
    items, owners = matrix.items, matrix.owners
    colors, palette = colors_by_item(items, matrix.colors, matrix.item_count)
    digits = np.frexp(np.maximum(palette - 1, 1))[1] * (palette > 0)  # by item
    widths = np.maximum(2 * digits, 1)[matrix.primary_count :]
    place_of[matrix.primary_count :] = start + np.cumsum(widths) - widths

    single = (place_of[items] >= 0) & (digits[items] == 0)
    sets, forbids = ([_Bits(owners[single], place_of[items[single]])] for _ in range(2))
    for digit in range(digits.max(initial=0)):
        for value in (0, 1):
            agrees = colors - 1 >> digit & 1 == value
            for bits, wanted in ((sets, agrees), (forbids, ~agrees)):
                which = (digits[items] > digit) & (wanted | (colors == 0))
                bits.append(_Bits(owners[which], place_of[items[which]] + 2 * digit + value))
    return sets, forbids, start + int(widths.sum())


def _lay_out_counters(matrix: Matrix, start: int) -> tuple[_Bits, _Bits, Longs, int]:
    """The bits that options add and forbid, each (word, mask, floor, bias), and the next free."""
    bottoms, tops = np.full((2, matrix.item_count), -1, dtype=np.int64)
    counters = []
    for item in np.flatnonzero(~matrix.exact):
        lower, upper = int(matrix.lower[item]), int(matrix.upper[item])
        width = max(upper - 1, 0).bit_length() + 1
        if start % 64 + width > 63:  # clear of the sign bit, so that values compare as they are
            start += -start % 64
        word, shift = divmod(start, 64)
        bias = (1 << width - 1) - upper
        counters.append((word, (1 << width) - 1 << shift, bias + lower << shift, bias << shift))
        bottoms[item], tops[item] = start, start + width - 1
        start += width
    counted = bottoms[matrix.items] >= 0
    owners, items = matrix.owners[counted], matrix.items[counted]
    table = np.array(counters, dtype=np.int64).reshape(-1, 4)
    return _Bits(owners, bottoms[items]), _Bits(owners, tops[items]), table, start


def _rows(all_bits: list[_Bits], of_option: Ints, shape: tuple[int, ...]) -> Longs:
    rows = np.zeros(shape, dtype=np.int64)
    for bits in all_bits:
        _turn_on(rows, of_option[bits.options], bits.places)
    return rows


def _make_tables(forbids: Longs) -> tuple[Ints, Longs]:
    """Every word gets the same number of tables, so that the loop over them is predictable."""
    by_word = forbids.reshape(-1, 64, forbids.shape[1])
    cares = np.bitwise_or.reduce(by_word, axis=1).view(np.uint8) != 0
    lookups = max(int(cares.sum(axis=1).max(initial=0)), 1)
    lookups += lookups % 2
    require_room("sweep", len(by_word) * lookups * 256 * 8)
    watched = np.argsort(~cares, axis=1, kind="stable")[:, :lookups].astype(np.int32)
    tables = np.empty((len(by_word), lookups, 256), dtype=np.int64)
    _fill_tables(forbids, watched, tables)
    return watched, tables


@entry
def _turn_on(rows: Longs2D, which: Ints, places: Longs) -> None:
    for k in range(len(which)):
        if which[k] >= 0:
            rows[which[k], places[k] >> 6] |= 1 << (places[k] & 63)


@entry
def _fill_tables(forbids: Longs2D, watched: Ints2D, tables: Longs3D) -> None:
    for word in range(len(tables)):
        for k in range(tables.shape[1]):
            table = flat(tables[word, k], 0)
            table[0] = -1
            for bit in range(8):
                table[1 << bit] = -1
            for move in range(64):
                forbidden = signed(flat_bytes(forbids[64 * word + move], 0)[watched[word, k]])
                while forbidden:
                    table[1 << lowest_bit(forbidden)] &= ~(1 << move)
                    forbidden &= forbidden - 1
            for bit in range(8):
                for value in range(1, 1 << bit):
                    table[(1 << bit) + value] = table[1 << bit] & table[value]
