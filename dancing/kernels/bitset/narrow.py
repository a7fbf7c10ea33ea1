"""Making tiers: renumbering the options that a wave still has, so that its sets get shorter."""

from dancing.kernels.bitset.tables import (
    COLUMNS,
    FIRST_ROW,
    NARROWING,
    WORDS,
    Clashes,
    Nodes,
    Tiers,
)
from dancing.kernels.integers import signed
from dancing.kernels.waves import SLOTS
from dancing.model.matrix import Longs
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import (
    LANES,
    Flat,
    extract,
    flat,
    load,
    lowest_bit,
    popcount,
    shift_down,
    spread,
    union,
)


@helper
def narrow(clashes: Clashes, tiers: Tiers, nodes: Nodes, level: int, size: int) -> None:
    """Move a wave to a new tier, if that shortens its sets enough."""
    above = nodes.tiers[level]
    words = tiers.shapes[above, WORDS]
    if words == 1:
        return
    tier = above + 1
    kept, live, options = flat(tiers.kept[tier], 0), flat(nodes.wanted, 0), 0
    for word in range(words):
        kept[word] = live[word] = _union_of_wave(nodes.live[level, word], size)
        if clashes.bounded:
            kept[word] |= _union_of_wave(nodes.chosen[level, word], size)
        options += popcount(kept[word])
    if not 0 < (options + 63) >> 6 <= words * NARROWING:
        return
    nodes.tiers[level] = tier
    tiers.shapes[tier, WORDS] = (options + 63) >> 6
    for sets in range(1 + clashes.bounded):
        _squeeze_wave(nodes.chosen[level] if sets else nodes.live[level], size, kept, words)
    _renumber(tiers, tier, words)
    _squeeze_columns(clashes, tiers, tier, words, live)
    list_terms(tiers, tier)


@entry
def list_terms(tiers: Tiers, tier: int) -> None:
    values, places = flat(tiers.term_words[tier], 0), flat(tiers.term_places[tier], 0)
    moves, terms = flat(tiers.term_moves[tier], 0), 0
    for column in range(tiers.shapes[tier, COLUMNS] + 1):
        holders = flat(tiers.columns[tier, column], 0)
        for word in range(tiers.shapes[tier, WORDS]):
            values[terms], places[terms], moves[terms] = holders[word], word * SLOTS, word * 64
            terms += holders[word] != 0
        tiers.term_starts[tier, column + 1] = terms


@helper
def is_exact(clashes: Clashes, item: int) -> bool:
    return bool(flat(clashes.lower, 0)[item] == flat(clashes.upper, 0)[item] == 1)


@helper
def row_start(tiers: Tiers, tier: int, move: int) -> int:
    return int(tiers.shapes[tier, FIRST_ROW] + move * tiers.shapes[tier, WORDS])


@helper
def learn_row(clashes: Clashes, tiers: Tiers, wanted_tier: int, wanted_move: int) -> None:
    """Work out a move's row, from the nearest tier above that knows it. Most are never needed."""
    while not _is_known(tiers.known, wanted_tier, wanted_move):
        tier, move = wanted_tier, wanted_move
        while tier and not _is_known(tiers.known, tier - 1, signed(tiers.origins[tier, move])):
            tier, move = tier - 1, tiers.origins[tier, move]
        row = flat(tiers.rows, row_start(tiers, tier, move))
        if tier:
            source = flat(tiers.rows, row_start(tiers, tier - 1, tiers.origins[tier, move]))
            _squeeze(source, row, flat(tiers.kept[tier], 0), tiers.shapes[tier - 1, WORDS])
        else:
            _make_row(clashes, tiers.numbers[0, move], move, row)
        tiers.known[tier, move >> 6] |= 1 << (move & 63)


@helper
def _is_known(known: Longs, tier: int, move: int) -> bool:
    return bool(flat(known, tier * known.shape[1])[move >> 6] >> (move & 63) & 1)


@helper
def _make_row(clashes: Clashes, option: int, move: int, row: Flat) -> None:
    words = clashes.rivals.shape[1]
    for word in range(words):
        row[word] = -1
    row[move >> 6] = ~(1 << (move & 63))
    for place in range(clashes.starts[option], clashes.starts[option + 1]):
        rivals = flat(clashes.rivals[clashes.uses[place]], 0)
        for word in range(words):
            row[word] &= ~rivals[word]


@helper
def _union_of_wave(word_of_each: Longs, size: int) -> int:
    words, together = flat(word_of_each, 0), spread(0)
    whole = size & -LANES
    for first in range(0, whole, LANES):
        together |= load(words, first)
    result: int = union(together)
    for slot in range(whole, size):
        result |= words[slot]
    return result


@helper
def _squeeze(source: Flat, target: Flat, kept: Flat, words: int) -> None:
    """Pack the kept bits of one set into another, writing no word beyond those that they fill."""
    packed = filled = 0
    for word in range(words):
        if kept[word]:
            bits, shift = extract(source[word], kept[word]), filled & 63
            packed |= bits << shift
            target[filled >> 6] = packed
            filled += popcount(kept[word])
            if filled & 63 <= shift:
                packed = shift_down(shift_down(bits, 1), 63 - shift)
    if filled & 63:
        target[filled >> 6] = packed


@helper
def _squeeze_wave(sets: Longs, size: int, kept: Flat, words: int) -> None:
    """`_squeeze` for every set of a wave, in place."""
    filled = 0
    for word in range(words):
        mask, shift = kept[word], filled & 63
        source, target = flat(sets, word * SLOTS), flat(sets, (filled >> 6) * SLOTS)
        earlier = (1 << shift) - 1
        if shift + popcount(mask) > 64:
            for slot in range(size):
                bits = extract(source[slot], mask)
                target[slot] = target[slot] & earlier | bits << shift
                target[SLOTS + slot] = shift_down(bits, 64 - shift)
        elif mask:
            for slot in range(size):
                target[slot] = target[slot] & earlier | extract(source[slot], mask) << shift
        filled += popcount(mask)


@helper
def _renumber(tiers: Tiers, tier: int, words: int) -> None:
    origins = flat(tiers.origins[tier], 0)
    numbers, old_numbers = flat(tiers.numbers[tier], 0), flat(tiers.numbers[tier - 1], 0)
    widths, old_widths = flat(tiers.widths[tier], 0), flat(tiers.widths[tier - 1], 0)
    move = 0
    for word in range(words):
        bits, tiers.known[tier, word] = tiers.kept[tier, word], 0
        while bits:
            old = 64 * word + lowest_bit(bits)
            origins[move] = old
            numbers[move], widths[move] = old_numbers[old], old_widths[old]
            move += 1
            bits &= bits - 1


@helper
def _squeeze_columns(clashes: Clashes, tiers: Tiers, tier: int, words: int, live: Flat) -> None:
    """An exact item keeps its column only while it has live options."""
    kept, count = flat(tiers.kept[tier], 0), 0
    for old in range(tiers.shapes[tier - 1, COLUMNS]):
        holders = flat(tiers.columns[tier - 1, old], 0)
        left = 0
        for word in range(words):
            left |= holders[word] & live[word]
        if left or not is_exact(clashes, tiers.items[tier - 1, old]):
            _squeeze(holders, flat(tiers.columns[tier, count], 0), kept, words)
            tiers.items[tier, count] = tiers.items[tier - 1, old]
            count += 1
    for word in range(tiers.shapes[tier, WORDS]):
        tiers.columns[tier, count, word] = -1
    tiers.shapes[tier, COLUMNS] = count
