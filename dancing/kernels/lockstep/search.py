"""A depth-first search in each slot, all of them in step.

A node is the set of its live options. A *round* sweeps all slots together; then each slot that has
come to a solution, a dead end or a standstill takes a step of its own. For those steps the plane of
live options is transposed, so that a slot's node is a few words: word w is at `w * SLOTS + slot`.
Slot `bit * PLANE_WORDS + lane` is that bit of that lane.
"""

from typing import NamedTuple

from dancing.kernels.cases import OPEN, Answers, Cases
from dancing.kernels.lockstep.sweeps import Tables, confine, force, nominate
from dancing.kernels.planes import BLOCK, transpose
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Longs2D, Longs3D
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import PLANE_WORDS, flat, flat_planes, lowest_bit, plane_of, population

SLOTS = BLOCK
# The planes of `sets`. A RENEWED slot has left its last node's subtree.
BUSY, RENEWED, SOLVED, ENDED, STALLED = range(5)
IDLE, UNDER_WAY = range(2)  # of `totals`: so many slots, and so many cases

_SWEEPS = 4  # of forced moves in a round; overlaps are swept once, half way
_STRAGGLERS = 3  # so few cases are not worth a round


class Slots(NamedTuple):
    live: Longs  # by option: a plane
    chosen: Longs  # likewise: options known to be forced, whose rivals may still be live
    pairs: Longs  # a plane for each primary item, and one of zeros
    nominees: Longs  # by option, a plane: those that a fork might be on
    sets: Longs2D
    root: Longs  # the node before any case's options
    node: Longs  # scratch
    stacks: Longs3D  # by depth and slot: the other side of a fork
    depths: Ints  # by slot
    cases: Ints  # by slot
    idle: Ints  # a stack of slots
    shares: Ints  # by case: how many slots work on it
    included: Ints  # scratch
    totals: Longs


@entry
def answer(t: Tables, s: Slots, cases: Cases, limit: int, rounds: int, answers: Answers) -> int:
    """Fill in the answers to some leading cases, and return how many. Some may be left OPEN."""
    flat_planes(s.sets, 0)[BUSY] = plane_of(0)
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
    live, chosen = flat_planes(s.live, 0), flat_planes(s.chosen, 0)
    sets, nominees = flat_planes(s.sets, 0), flat_planes(s.nominees, 0)
    _transpose(s.live)
    kept, sets[RENEWED] = ~sets[RENEWED], plane_of(0)
    for option in range(len(t.items)):
        chosen[option] &= kept

    dead = unsolved = changed = plane_of(0)
    for sweep in range(_SWEEPS):
        if sweep == _SWEEPS // 2:
            confine(t, live)
        dead, unsolved, changed = force(t, live, chosen)
    sets[SOLVED] = sets[BUSY] & ~(dead | unsolved)
    sets[ENDED] = sets[BUSY] & (dead | ~unsolved)
    sets[STALLED] = sets[BUSY] & ~(sets[ENDED] | changed)
    if population(sets[STALLED]):
        nominate(t, live, chosen, flat_planes(s.pairs, 0), nominees)
        _transpose(s.nominees)
    _transpose(s.live)


@helper
def _transpose(planes: Longs) -> None:
    for start in range(0, len(planes), SLOTS):
        transpose(flat_planes(planes, start), flat_planes(planes, start))


@helper
def _step(t: Tables, s: Slots, limit: int, sharing: bool, answers: Answers) -> None:
    for lane in range(PLANE_WORDS):
        bits = s.sets[ENDED, lane] | s.sets[STALLED, lane]
        while bits:
            bit = lowest_bit(bits)
            bits &= bits - 1
            slot = bit * PLANE_WORDS + lane
            case = s.cases[slot]
            answers.nodes[case] += 1
            if s.sets[SOLVED, lane] >> bit & 1 and 0 <= answers.counts[case] < limit:
                if not answers.counts[case]:
                    _report(s, slot, answers.firsts[case])
                answers.counts[case] += 1
            if s.depths[slot] == len(s.stacks):
                answers.counts[case] = OPEN
            if not 0 <= answers.counts[case] < limit:
                _release(s, slot)
            elif s.sets[STALLED, lane] >> bit & 1:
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
    compatible, width = flat_planes(t.compatible, 0), len(s.root) // PLANE_WORDS
    for part in range(width):
        node = flat_planes(s.root, 0)[part]
        for k in range(count):
            node &= compatible[included[k] * width + part]
        flat_planes(s.node, 0)[part] = node
    answers.counts[case] = answers.nodes[case] = s.shares[case] = 0
    s.totals[UNDER_WAY] += 1
    _employ(s, case, s.node)


@helper
def _fork(t: Tables, s: Slots, slot: int, sharing: bool) -> None:
    """Include the slot's guess. The other side goes to an idle slot, or else on the stack."""
    option, other = _guess(t, s, slot), s.stacks[s.depths[slot], slot]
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
def _guess(t: Tables, s: Slots, slot: int) -> int:
    """The nominee that clashes with most others. The loss of each of those forces a move."""
    plane, nominees, words = flat(s.nominees, slot), flat(s.node, 0), s.stacks.shape[2]
    for word in range(words):
        nominees[word] = plane[word * SLOTS]
    best = 1 << 62
    for word in range(words):
        bits = nominees[word]
        while bits:
            option = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            compatible, spared = flat_planes(t.compatible, option * len(s.node)), 0
            for part in range(len(s.node) // PLANE_WORDS):
                spared += population(flat_planes(s.node, 0)[part] & compatible[part])
            best = min(best, spared << 32 | option)
    return best & 0xFFFFFFFF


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
    s.sets[BUSY, slot % PLANE_WORDS] &= ~(1 << slot // PLANE_WORDS)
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
    s.sets[which, slot % PLANE_WORDS] |= 1 << slot // PLANE_WORDS


@helper
def _report(s: Slots, slot: int, row: Ints) -> None:
    live, options, filled = flat(s.live, slot), flat(row, 0), 0
    for word in range(s.stacks.shape[2]):
        bits = live[word * SLOTS]
        while bits:
            options[filled] = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            filled += 1
