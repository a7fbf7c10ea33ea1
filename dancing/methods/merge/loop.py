"""The inner loop of merging: carrying states over one step.

A layer has a row for each state: the words of its frontier, and then the limbs of its count, the
lowest first. Rows lie in the order in which they arose. The layer being made has an index, with
open addressing, whose slots hold row numbers plus 1.
"""

from typing import Annotated, NamedTuple

import numpy as np

from dancing.kernels.integers import signed
from dancing.methods.merge.steps import ADD, BIAS, CLEAR, FORBID, GATE, LIFT, MARK, NEED
from dancing.model.matrix import Flags, Ints, Longs
from dancing.model.numbering import Words
from dancing.runtime.arrays import Ints2D
from dancing.runtime.jit import entry, helper

Words2D = Annotated[Words, 2]
Words3D = Annotated[Words, 3]

READ, MADE, MOVES, LOGGED = range(4)

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class Tables(NamedTuple):
    effects: Words3D  # of the step's options
    rule: Words2D  # of the step
    source: Words2D
    target: Words2D
    slots: Ints
    tally: Longs  # source rows READ, target rows MADE, MOVES from one to the other, those LOGGED
    wanted: Flags  # by target row: whether to log the moves into it. It may be cut short.
    log: Ints2D  # by move: its source row, its option within the step or -1, and its target row


@entry
def cross(tables: Tables, stop: int) -> None:
    """Read source rows up to `stop`, or until the target or the log could overflow."""
    words = tables.rule.shape[1]
    if words == 1:  # the usual case gets a copy of the loop with no loops over words
        _cross(tables, stop, 1)
    else:
        _cross(tables, stop, words)


@helper
def _cross(tables: Tables, stop: int, words: int) -> None:
    effects, rule, source, target, slots, tally, wanted, log = tables
    row, made, moves, logged = tally[READ], tally[MADE], tally[MOVES], tally[LOGGED]
    count = len(effects)
    while row < stop and made + count < len(target) and logged + count < len(log):
        for option in range(-1, open_options(effects, rule, source, row, words)):
            if not move(effects, rule, source, row, option, target, made, words):
                continue
            match = _place(target, slots, made, words)
            if match == made:
                made += 1
                for limb in range(words, source.shape[1]):
                    target[match, limb] = source[row, limb]
            else:
                add(target, match, source, row, words)
            moves += 1
            if match < len(wanted) and wanted[match]:
                log[logged, 0], log[logged, 1], log[logged, 2] = row, option, match
                logged += 1
        row += 1
    tally[READ], tally[MADE], tally[MOVES], tally[LOGGED] = row, made, moves, logged


@helper
def open_options(effects: Words, rule: Words, source: Words, row: int, words: int) -> int:
    """How many of the step's options are worth trying on a state: all or none."""
    shut = np.uint64(0)
    for w in range(words):
        shut |= source[row, w] & rule[GATE, w]
    return 0 if shut else len(effects)


@helper
def move(
    effects: Words,
    rule: Words,
    source: Words,
    row: int,
    option: int,
    target: Words,
    place: int,
    words: int,
) -> bool:
    """Write the state that an option, or -1 for none, leads to. False if there is no such move."""
    fault = np.uint64(0)
    if option >= 0:
        for w in range(words):
            fault |= (source[row, w] + effects[option, BIAS, w]) & effects[option, FORBID, w]
        if fault:
            return False
    for w in range(words):
        state = source[row, w]
        if option >= 0:
            state = (state | effects[option, MARK, w]) + effects[option, ADD, w]
        fault |= ~(state + rule[LIFT, w]) & rule[NEED, w]
        target[place, w] = state & ~rule[CLEAR, w]
    return not fault


@entry
def index(target: Words2D, slots: Ints, made: int, words: int) -> None:
    """Enter the first rows of a layer in an empty index."""
    for row in range(made):
        _place(target, slots, row, words)


@entry
def sort_into_shards(layer: Words2D, mask: Words, order: Ints, ends: Ints) -> None:
    """List the rows in `order`, by a hash of their bits in `mask`. `ends` begins as zeros."""
    for row in range(len(layer)):
        ends[_shard(layer, mask, row, len(ends))] += 1
    start = 0
    for shard in range(len(ends)):
        start, ends[shard] = start + ends[shard], start
    for row in range(len(layer)):
        shard = _shard(layer, mask, row, len(ends))
        order[ends[shard]] = row
        ends[shard] += 1


@helper
def _shard(layer: Words2D, mask: Words, row: int, count: int) -> int:
    mixed = np.uint64(1)  # not as in the index, or a shard's states would crowd one part of it
    for w in range(len(mask)):
        mixed = ((mixed ^ mixed >> _HALF) + (layer[row, w] & mask[w])) * _MIXER
    return signed((mixed >> _HALF) * np.uint64(count) >> _HALF)


@helper
def _place(layer: Words, slots: Ints, row: int, words: int) -> int:
    """The row in the index that has the same state as this one, which is entered if none has."""
    slot = slot_of(layer, slots, layer, row, words)
    if slots[slot]:
        return slots[slot] - 1  # type: ignore[no-any-return]
    slots[slot] = row + 1
    return row


@helper
def slot_of(layer: Words, slots: Ints, sought: Words, row: int, words: int) -> np.int64:
    """In a layer's index: the slot that has the state of a row of `sought`, or is free for it."""
    mixed = np.uint64(0)
    for w in range(words):
        mixed = (mixed ^ sought[row, w]) * _MIXER
        mixed ^= mixed >> _HALF
    slot = np.int64(((mixed * _MIXER) >> _HALF) * np.uint64(len(slots)) >> _HALF)
    while slots[slot]:
        other = slots[slot] - 1
        difference = np.uint64(0)
        for w in range(words):
            difference |= layer[other, w] ^ sought[row, w]
        if not difference:
            break
        slot = np.int64(slot + 1 if slot + 1 < len(slots) else 0)
    return slot


@helper
def add(target: Words, match: int, source: Words, row: int, words: int) -> None:
    carry = np.uint64(0)
    for limb in range(words, source.shape[1]):
        addend = source[row, limb] + carry
        total = target[match, limb] + addend
        target[match, limb] = total
        carry = np.uint64((addend < carry) | (total < addend))
