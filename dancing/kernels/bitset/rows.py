"""The rows of a tier, which are worked out when first needed. Most never are."""

from dancing.kernels.bitset.tables import (
    COLUMNS,
    FIRST_ROW,
    LAST_ROW,
    NEXT_ROW,
    WORDS,
    Clashes,
    Tiers,
    whole_vectors,
)
from dancing.model.matrix import Longs
from dancing.runtime.jit import helper
from dancing.runtime.lanes import (
    PLANE_WORDS,
    Flat,
    extract,
    flat,
    flat_bytes,
    flat_planes,
    loops_as_written,
    plane_of,
    store_word,
)

_FEW_WORDS = 3  # up to this many, visiting them all is cheaper than a loop of uneven length


@helper
def learn_row(clashes: Clashes, tiers: Tiers, wanted_tier: int, wanted_move: int) -> None:
    """Work out a move's row, from the nearest tier above that knows it."""
    places, origins = flat(tiers.row_places, 0), flat(tiers.origins, 0)
    stride = tiers.origins.shape[1]
    while not places[wanted_tier * stride + wanted_move]:
        tier, move = wanted_tier, wanted_move
        while tier and not places[(tier - 1) * stride + origins[tier * stride + move]]:
            tier, move = tier - 1, origins[tier * stride + move]
        place = places[tier * stride + move] = _new_row(tiers, tier)
        if tier:
            source = places[(tier - 1) * stride + origins[tier * stride + move]]
            squeeze(tiers, tier, tiers.rows, source, place)
        else:
            _make_row(clashes, tiers.numbers[0, move], move, tiers.rows, place)


@helper
def learn_column(tiers: Tiers, tier: int, column: int) -> None:
    place = tiers.column_places[tier, column] = _new_row(tiers, tier)
    row, every = flat(tiers.rows, place), column == tiers.shapes[tier, COLUMNS]
    for word in range(tiers.shapes[tier, WORDS]):
        row[word] = -1 if every else 0
    first, last = 0, tiers.shapes[tier, WORDS] - 1
    if not every:
        holders = flat(tiers.holders[tier], 0)
        for k in range(tiers.starts[tier, column], tiers.starts[tier, column + 1]):
            row[holders[k] >> 6] |= 1 << (holders[k] & 63)
        row[0] &= ~1
    if last >= _FEW_WORDS:
        while first < last and not row[first]:
            first += 1
        while first < last and not row[last]:
            last -= 1
    tiers.spans[tier, 2 * column], tiers.spans[tier, 2 * column + 1] = first, last + 1


@helper
def forget_rows(tiers: Tiers, tier: int) -> None:
    tiers.shapes[tier, NEXT_ROW] = tiers.shapes[tier, FIRST_ROW]
    clear(flat(tiers.row_places[tier], 0), 64 * tiers.shapes[tier, WORDS])
    clear(flat(tiers.column_places[tier], 0), tiers.shapes[tier, COLUMNS] + 1)


@helper
def clear(row: Flat, length: int) -> None:
    loops_as_written()
    for k in range(length):
        row[k] = 0


@helper
def _new_row(tiers: Tiers, tier: int) -> int:
    shape = flat(tiers.shapes[tier], 0)
    length = whole_vectors(shape[WORDS])
    if shape[NEXT_ROW] + length >= shape[LAST_ROW]:  # `squeeze` writes a word too many
        forget_rows(tiers, tier)
    shape[NEXT_ROW] += length
    return int(shape[NEXT_ROW] - length)


@helper
def _make_row(clashes: Clashes, option: int, move: int, rows: Longs, start: int) -> None:
    vectors = clashes.rivals.shape[1] // PLANE_WORDS
    row = flat_planes(rows, start)
    for k in range(vectors):
        row[k] = plane_of(-1)
    for place in range(clashes.starts[option], clashes.starts[option + 1]):
        rivals = flat_planes(clashes.rivals[clashes.uses[place]], 0)
        for k in range(vectors):
            row[k] &= ~rivals[k]
    rows[start + (move >> 6)] &= ~(1 << (move & 63))


@helper
def squeeze(tiers: Tiers, tier: int, sets: Longs, source: int, target: int) -> None:
    """Renumber a set of the tier above, from one place in an array to the same or another."""
    kept, offsets = flat(tiers.kept[tier], 0), flat(tiers.offsets[tier], 0)
    old, new, words = flat(sets, source), flat_bytes(sets, target), tiers.shapes[tier - 1, WORDS]
    for word in range(0, words, 4):
        store_word(new, offsets[word], extract(old[word], kept[word]))
        store_word(new, offsets[word + 1], extract(old[word + 1], kept[word + 1]))
        store_word(new, offsets[word + 2], extract(old[word + 2], kept[word + 2]))
        store_word(new, offsets[word + 3], extract(old[word + 3], kept[word + 3]))
    store_word(new, offsets[words], 0)
