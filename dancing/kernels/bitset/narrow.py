"""Making tiers: renumbering the moves that a wave still has, so that its sets get shorter."""

from dancing.kernels.bitset.rows import clear, forget_rows, squeeze
from dancing.kernels.bitset.tables import (
    COLUMNS,
    DIGITS,
    NARROWING,
    WORDS,
    Clashes,
    Scratch,
    Tiers,
    Wave,
    whole_vectors,
)
from dancing.kernels.integers import signed
from dancing.kernels.planes import LEAST_DIGITS, STEP
from dancing.model.matrix import Ints
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import (
    PLANE_WORDS,
    Flat,
    Plane,
    flat,
    flat_planes,
    lowest_bit,
    plane_of,
    popcount,
)

_FEW_NODES = 32  # their subtrees are unlikely to repay a new tier


@helper
def narrow(clashes: Clashes, tiers: Tiers, scratch: Scratch, wave: Wave, growing: Ints) -> int:
    """Move the growing nodes to a new tier, if that shortens their sets enough. Returns theirs."""
    words, tier = tiers.shapes[wave.tier, WORDS], wave.tier + 1
    if words == 1 or len(growing) < _FEW_NODES:
        return wave.tier
    for word in range(0, words, PLANE_WORDS):
        together = _union_of(wave, growing, word)
        if clashes.bounded:
            together |= _union_of(wave, growing, wave.stride // 2 + word)
        flat_planes(tiers.kept[tier], word)[0] = together
    kept, offsets = flat(tiers.kept[tier], 0), flat(tiers.offsets[tier], 0)
    kept[0] |= 1
    for word in range(whole_vectors(words)):
        kept[word] *= word < words
        offsets[word + 1] = offsets[word] + (popcount(kept[word]) + 7 >> 3)
    new_words = offsets[words] + 7 >> 3
    if new_words > NARROWING * words:
        return wave.tier
    tiers.shapes[tier, WORDS] = new_words
    for half in range(1 + clashes.bounded):
        for slot in growing:
            start = slot * wave.stride + half * (wave.stride >> 1)
            squeeze(tiers, tier, wave.sets, start, start)
    _renumber(tiers, tier, flat(scratch.renumbered, 0))
    _narrow_columns(clashes, tiers, tier, flat(scratch.renumbered, 0), scratch.new_columns)
    open_tier(tiers, tier)
    return tier


@entry
def open_tier(tiers: Tiers, tier: int) -> None:
    """Finish a tier that has its columns."""
    starts, longest, digits = flat(tiers.starts[tier], 0), 0, LEAST_DIGITS
    for column in range(tiers.shapes[tier, COLUMNS]):
        longest = max(longest, starts[column + 1] - starts[column])
    while longest >> digits - 1:
        digits += 1
    tiers.shapes[tier, DIGITS] = digits
    forget_rows(tiers, tier)


@helper
def _union_of(wave: Wave, slots: Ints, word: int) -> Plane:
    together = plane_of(0)
    for slot in slots:
        together |= flat_planes(wave.sets, slot * wave.stride + word)[0]
    return together


@helper
def _renumber(tiers: Tiers, tier: int, renumbered: Flat) -> None:
    origins, words = flat(tiers.origins[tier], 0), tiers.shapes[tier - 1, WORDS]
    numbers, old_numbers = flat(tiers.numbers[tier], 0), flat(tiers.numbers[tier - 1], 0)
    clear(renumbered, 64 * words)
    for word in range(words):
        bits, move = tiers.kept[tier, word], 8 * tiers.offsets[tier, word]
        while bits:
            old = 64 * word + lowest_bit(bits)
            origins[move], numbers[move], renumbered[old] = old, old_numbers[old], move
            move += 1
            bits &= bits - 1


@helper
def _narrow_columns(
    clashes: Clashes, tiers: Tiers, tier: int, renumbered: Flat, new_columns: Ints
) -> None:
    """An exact item keeps its column while it is open, and another while its bounds can matter."""
    holders, old_holders = flat(tiers.holders[tier], 0), flat(tiers.holders[tier - 1], 0)
    starts, old_starts = flat(tiers.starts[tier], 0), flat(tiers.starts[tier - 1], 0)
    flags, old_flags = flat(tiers.flags[tier], 0), flat(tiers.flags[tier - 1], 0)
    items, old_items = flat(tiers.items[tier], 0), flat(tiers.items[tier - 1], 0)
    column = 0
    for old in range(tiers.shapes[tier - 1, COLUMNS]):
        new_columns[old] = column
        item = items[column] = old_items[old]
        flags[column], end = renumbered[old_flags[old]], signed(starts[column])
        if old_flags[old] and not flags[column]:
            continue
        for k in range(old_starts[old], old_starts[old + 1]):
            move = holders[end] = renumbered[old_holders[k]]
            end += move != 0
        for k in range(STEP):
            holders[end + k] = 0
        starts[column + 1] = end + STEP - 1 & -STEP
        column += clashes.lower[item] > 0 or end - starts[column] > clashes.upper[item]
    tiers.shapes[tier, COLUMNS] = new_columns[tiers.shapes[tier - 1, COLUMNS]] = column
    flags[column] = 0
