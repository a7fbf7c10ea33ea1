"""A depth-first search in each slot, all of them in step.

A node is the set of its live options. A *round* sweeps all slots together; then each slot that has
come to a solution, a dead end or a standstill takes a step of its own. For those steps the plane of
live options is transposed, so that a slot's node is a few words: word w is at `w * SLOTS + slot`.
Slot `bit * LANES + lane` is that bit of that lane.
"""

from typing import NamedTuple

from dancing.kernels.cases import OPEN, Answers, Cases
from dancing.kernels.lockstep.sweeps import (
    SLOTS,
    Tables,
    confine,
    find_pairs,
    force,
    inverse,
    transpose,
)
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Longs3D
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import LANES, Lanes, flat, load, lowest_bit, negatives, spread, store

# Where each set of slots starts in `sets`. A RENEWED slot has left its last node's subtree.
BUSY, RENEWED, SOLVED, ENDED, STALLED, PICKED, SETS_END = range(0, 7 * LANES, LANES)
IDLE, UNDER_WAY = range(2)  # of `totals`: so many slots, and so many cases

_SWEEPS = 3  # of forced moves in a round; overlaps are swept once, after the first
_STRAGGLERS = 3  # so few cases are not worth a round


class Slots(NamedTuple):
    live: Longs  # a plane
    chosen: Longs  # a plane: options known to be forced, whose rivals may still be live
    pairs: Longs  # a vector for each primary item, and one of zeros
    sets: Longs
    root: Longs  # the node before any case's options
    node: Longs  # scratch
    stacks: Longs3D  # by depth and slot: the other side of a fork
    depths: Ints  # by slot
    cases: Ints  # by slot
    guesses: Ints  # by slot: an option to fork on
    idle: Ints  # a stack of slots
    shares: Ints  # by case: how many slots work on it
    included: Ints  # scratch
    totals: Longs


@entry
def answer(t: Tables, s: Slots, cases: Cases, limit: int, rounds: int, answers: Answers) -> int:
    """Fill in the answers to some leading cases, and return how many. Some may be left OPEN."""
    store(flat(s.sets, 0), BUSY, spread(0))
    for slot in range(SLOTS):
        s.idle[slot] = SLOTS - 1 - slot
    s.totals[IDLE], s.totals[UNDER_WAY] = SLOTS, 0
    begun, wanted = 0, len(answers.counts)
    for done in range(rounds):
        while s.totals[IDLE] and begun < wanted:
            _begin(t, s, cases, begun, answers)
            begun += 1
        if 2 * done > rounds:  # leave time to finish
            wanted = begun
        if begun == wanted and s.totals[UNDER_WAY] <= _STRAGGLERS:
            break
        _sweep(t, s)
        _step(t, s, limit, begun == wanted, answers)
    for case in range(begun):
        if s.shares[case] and answers.counts[case] < limit:
            answers.counts[case] = OPEN
    return begun


@helper
def _sweep(t: Tables, s: Slots) -> None:
    """Draw conclusions in every slot, and find those that are SOLVED, ENDED or STALLED."""
    live, chosen, sets = flat(s.live, 0), flat(s.chosen, 0), flat(s.sets, 0)
    transpose(live, s.stacks.shape[2])
    kept = inverse(load(sets, RENEWED))
    for at in range(0, len(s.chosen), LANES):
        store(chosen, at, load(chosen, at) & kept)
    store(sets, RENEWED, spread(0))

    dead = unsolved = changed = spread(0)
    for sweep in range(_SWEEPS):
        if sweep == 1:
            confine(t, live)
        dead, unsolved, changed = force(t, live, chosen)
    busy, ended = load(sets, BUSY), dead | inverse(unsolved)
    store(sets, SOLVED, busy & inverse(dead | unsolved))
    store(sets, ENDED, busy & ended)
    _pick_guesses(t, s, busy & inverse(ended | changed))
    transpose(live, s.stacks.shape[2])


@helper
def _pick_guesses(t: Tables, s: Slots, stalled: Lanes) -> None:
    """In each of these slots: an option whose loss would force most others, counting up to 3."""
    live, chosen, pairs = flat(s.live, 0), flat(s.chosen, 0), flat(s.pairs, 0)
    items, width = flat(t.items, 0), t.items.shape[1]
    find_pairs(t, live, pairs)
    # The slots whose best option so far forces fewer than so many.
    below_0 = below_1 = below_2 = below_3 = stalled
    for option in range(len(t.items)):
        once = twice = thrice = spread(0)
        for k in range(option * width, (option + 1) * width):
            paired = load(pairs, items[k] * LANES)
            thrice |= twice & paired
            twice |= once & paired
            once |= paired
        undecided = load(live, option * LANES) & inverse(load(chosen, option * LANES))
        better = undecided & (below_0 | below_1 & once | below_2 & twice | below_3 & thrice)
        below_0 &= inverse(better)
        below_1 &= inverse(better & once)
        below_2 &= inverse(better & twice)
        below_3 &= inverse(better & thrice)
        _guess(s, better, option)
    store(flat(s.sets, 0), STALLED, stalled & inverse(below_0))


@helper
def _guess(s: Slots, slots: Lanes, option: int) -> None:
    sets, guesses = flat(s.sets, 0), flat(s.guesses, 0)
    store(sets, PICKED, slots)
    lanes = negatives(slots | (spread(0) - slots))
    while lanes:
        lane = lowest_bit(lanes)
        bits = sets[PICKED + lane]
        guesses[lowest_bit(bits) * LANES + lane] = option
        sets[PICKED + lane] = bits = bits & (bits - 1)
        lanes ^= (bits == 0) << lane


@helper
def _step(t: Tables, s: Slots, limit: int, sharing: bool, answers: Answers) -> None:
    for lane in range(LANES):
        bits = s.sets[ENDED + lane] | s.sets[STALLED + lane]
        while bits:
            bit = lowest_bit(bits)
            bits &= bits - 1
            slot = bit * LANES + lane
            case = s.cases[slot]
            answers.nodes[case] += 1
            if s.sets[SOLVED + lane] >> bit & 1 and 0 <= answers.counts[case] < limit:
                if not answers.counts[case]:
                    _report(s, slot, answers.firsts[case])
                answers.counts[case] += 1
            if s.depths[slot] == len(s.stacks):
                answers.counts[case] = OPEN
            if not 0 <= answers.counts[case] < limit:
                _release(s, slot)
            elif s.sets[STALLED + lane] >> bit & 1:
                _fork(t, s, slot, sharing)
            elif s.depths[slot]:
                s.depths[slot] -= 1
                _place(s, slot, s.stacks[s.depths[slot], slot])
            else:
                _release(s, slot)


@helper
def _begin(t: Tables, s: Slots, cases: Cases, case: int, answers: Answers) -> None:
    options, included, count = flat(cases.options, 0), flat(s.included, 0), 0
    for k in range(cases.starts[case], cases.starts[case + 1]):
        included[count] = options[k]
        count += options[k] >= 0
    compatible, width = flat(t.compatible, 0), t.compatible.shape[1]
    for word in range(0, width, LANES):
        node = load(flat(s.root, 0), word)
        for k in range(count):
            node &= load(compatible, included[k] * width + word)
        store(flat(s.node, 0), word, node)
    answers.counts[case] = answers.nodes[case] = s.shares[case] = 0
    s.totals[UNDER_WAY] += 1
    _employ(s, case, s.node)


@helper
def _fork(t: Tables, s: Slots, slot: int, sharing: bool) -> None:
    """Include the slot's guess. The other side goes to an idle slot, or else on the stack."""
    option, other = s.guesses[slot], s.stacks[s.depths[slot], slot]
    live, saved, compatible = flat(s.live, slot), flat(other, 0), flat(t.compatible[option], 0)
    for word in range(len(other)):
        saved[word] = live[word * SLOTS]
        live[word * SLOTS] &= compatible[word]
    saved[option >> 6] &= ~(1 << (option & 63))
    if sharing and s.totals[IDLE]:
        _employ(s, s.cases[slot], other)
    else:
        s.depths[slot] += 1


@helper
def _employ(s: Slots, case: int, node: Longs) -> None:
    s.totals[IDLE] -= 1
    slot = s.idle[s.totals[IDLE]]
    s.cases[slot], s.depths[slot] = case, 0
    s.shares[case] += 1
    _mark(s, BUSY, slot)
    _place(s, slot, node)


@helper
def _release(s: Slots, slot: int) -> None:
    s.idle[s.totals[IDLE]] = slot
    s.totals[IDLE] += 1
    s.sets[BUSY + slot % LANES] &= ~(1 << slot // LANES)
    s.shares[s.cases[slot]] -= 1
    s.totals[UNDER_WAY] -= s.shares[s.cases[slot]] == 0


@helper
def _place(s: Slots, slot: int, node: Longs) -> None:
    live, words = flat(s.live, slot), flat(node, 0)
    for word in range(s.stacks.shape[2]):
        live[word * SLOTS] = words[word]
    _mark(s, RENEWED, slot)


@helper
def _mark(s: Slots, which: int, slot: int) -> None:
    s.sets[which + slot % LANES] |= 1 << slot // LANES


@helper
def _report(s: Slots, slot: int, row: Ints) -> None:
    live, options, filled = flat(s.live, slot), flat(row, 0), 0
    for word in range(s.stacks.shape[2]):
        bits = live[word * SLOTS]
        while bits:
            options[filled] = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            filled += 1
