"""The inner loop of merging: carrying states over one step.

A layer has a row for each state: the words of its frontier, and then the limbs of its count, the
lowest first. Rows lie in the order in which they arose. The layer being made has an index, with
open addressing, whose slots hold row numbers plus 1.
"""

from typing import Annotated, NamedTuple

import numpy as np

from dancing.kernels.integers import signed
from dancing.methods.merge.steps import ADD, BIAS, CLEAR, FORBID, GATE, LIFT, MARK, NEED, Words
from dancing.model.matrix import Flags, Ints, Longs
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
        shut = np.uint64(0)
        for w in range(words):
            shut |= source[row, w] & rule[GATE, w]
        for option in range(-1, 0 if shut else count):
            fault = np.uint64(0)
            if option >= 0:
                for w in range(words):
                    fault |= (source[row, w] + effects[option, BIAS, w]) & effects[
                        option, FORBID, w
                    ]
                if fault:
                    continue
            for w in range(words):
                state = source[row, w]
                if option >= 0:
                    state = (state | effects[option, MARK, w]) + effects[option, ADD, w]
                fault |= ~(state + rule[LIFT, w]) & rule[NEED, w]
                target[made, w] = state & ~rule[CLEAR, w]
            if fault:
                continue
            match = _place(target, slots, made, words)
            if match == made:
                made += 1
                for limb in range(words, source.shape[1]):
                    target[match, limb] = source[row, limb]
            else:
                _add(target, match, source, row, words)
            moves += 1
            if match < len(wanted) and wanted[match]:
                log[logged, 0], log[logged, 1], log[logged, 2] = row, option, match
                logged += 1
        row += 1
    tally[READ], tally[MADE], tally[MOVES], tally[LOGGED] = row, made, moves, logged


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
    mixed = np.uint64(0)
    for w in range(words):
        mixed = (mixed ^ layer[row, w]) * _MIXER
        mixed ^= mixed >> _HALF
    slot = np.int64(((mixed * _MIXER) >> _HALF) * np.uint64(len(slots)) >> _HALF)
    while slots[slot]:
        other = slots[slot] - 1
        difference = np.uint64(0)
        for w in range(words):
            difference |= layer[other, w] ^ layer[row, w]
        if not difference:
            return other  # type: ignore[no-any-return]
        slot = np.int64(slot + 1 if slot + 1 < len(slots) else 0)
    slots[slot] = row + 1
    return row


@helper
def _add(target: Words, match: int, source: Words, row: int, words: int) -> None:
    carry = np.uint64(0)
    for limb in range(words, source.shape[1]):
        addend = source[row, limb] + carry
        total = target[match, limb] + addend
        target[match, limb] = total
        carry = np.uint64((addend < carry) | (total < addend))
