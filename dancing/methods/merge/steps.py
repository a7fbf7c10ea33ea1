"""The steps of a merging count, as masks over the words of a state.

While an item is in the frontier it has a *field* of bits within one word, all 0 until it is used:

    at most or at least once   one bit
    any other bounds           a binary counter, with a guard bit above it that stays 0
    colours                    the colour's number, and then its complement; all 1 for no colour

Two colours differ just when one has a bit that the other lacks, and a counter passes a bound just
when adding a bias to it sets the guard, so one addition and one AND test a whole word of items.
"""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.residue import Residue, residue_of
from dancing.kernels.task import root_path
from dancing.methods.merge.order import Arranger, Order
from dancing.methods.preparation import Preparation
from dancing.model.errors import Error
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.model.numbering import Words, grouping
from dancing.model.problem import Problem
from dancing.planning.plan import Plan
from dancing.runtime import loading

_WIDEST = 1024  # bits in the frontier

# An option fits a state if (state + BIAS) & FORBID is 0, and then makes it (state | MARK) + ADD.
BIAS, FORBID, MARK, ADD = range(4)
# No option of a step fits if state & GATE. Afterwards state + LIFT must have every bit of NEED,
# which checks that lower bounds are in reach; and the items that leave the frontier are CLEARed.
GATE, LIFT, NEED, CLEAR = range(4)


class Steps(NamedTuple):
    starts: Ints  # by step, and one past the last: its first option
    options: Ints  # by option: its number in the matrix
    effects: Words  # by option, kind of mask and word
    rules: Words  # by step, kind of mask and word
    efforts: NDArray[np.float64]  # by step: roughly its share of the work from there on

    @property
    def length(self) -> int:
        return len(self.rules)

    @property
    def words(self) -> int:
        return int(self.rules.shape[2])

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in self)

    @property
    def plan(self) -> Plan:
        return Plan("merge", note=f"{self.length:,} steps, with states of {64 * self.words} bits")

    def changes(self, step: int) -> Words:
        """By word: the bits that this step may change."""
        effects = self.effects[self.starts[step] : self.starts[step + 1]]
        counters = effects[:, FORBID] - effects[:, ADD]  # each borrows from its guard bit
        changed = np.bitwise_or.reduce(counters | effects[:, ADD] | effects[:, MARK], axis=0)
        return np.asarray(changed | self.rules[step, CLEAR])

    def fingerprint(self) -> str:
        """States mean the same under any steps that have the same fingerprint."""
        digest = hashlib.sha256(str(self.words).encode())
        for table in self.starts, self.options, self.effects, self.rules:
            digest.update(table.astype(table.dtype.newbyteorder("<")).tobytes())
        return digest.hexdigest()


class Layout(Preparation[Steps | None]):
    """A call of `steps_of`, once it is compiled. If it cannot be, there are no steps."""

    def __init__(self, problem: Problem, memory: int) -> None:
        matrix, self.result = problem._matrix, None
        super().__init__(matrix, lambda: steps_of(matrix, root_path(problem), memory))

    def is_over(self, seconds: float) -> bool:
        try:
            compiled = loading.ready("dancing.methods.merge", within=seconds)
        except Error:
            return True
        return compiled and super().is_over(seconds)


def steps_of(matrix: Matrix, path: Ints, memory: int) -> Steps | None:
    """Steps for the subtree at `path`; None if the frontier is too wide, or its tables too big."""
    residue = residue_of(matrix, path)
    if residue is None:
        return _dead_end()
    order = Arranger(residue).best(_WIDEST)
    return None if order is None else _lay_out(residue, order, memory)


def _lay_out(residue: Residue, order: Order, memory: int) -> Steps | None:
    step, gates = order.step, order.gates
    first = np.full(len(residue.bits), len(gates), dtype=np.int32)
    last = np.full(len(residue.bits), -1, dtype=np.int32)
    np.minimum.at(first, residue.items, step[residue.owners])
    np.maximum.at(last, residue.items, step[residue.owners])
    word, shift = np.divmod(_allot(first, last, residue.bits), 64)
    words = int(word.max(initial=0)) + 1
    if (len(step) + len(gates)) * 32 * words > memory // 2:
        return None

    lower, upper = residue.lower, residue.upper
    unit = np.uint64(1) << shift.astype(np.uint64)
    counted = upper > 1
    top = 1 << np.maximum(residue.bits - 1, 0)
    field = 2 * top - 1

    def placed(values: Longs | Flags) -> Words:
        return values.astype(np.uint64) * unit

    by_item = np.empty((4, len(unit)), dtype=np.uint64)
    by_item[BIAS] = placed(counted * (top - upper))
    by_item[FORBID] = placed(np.where(counted, top, field * upper))
    by_item[MARK] = placed(field * ~counted)
    by_item[ADD] = placed(1 * counted)
    by_entry = by_item.take(residue.items, axis=1)
    heavy = np.flatnonzero(residue.weights > 1)
    by_entry[BIAS, heavy] += by_entry[ADD, heavy] * (residue.weights[heavy] - 1).astype(np.uint64)
    by_entry[ADD, heavy] *= residue.weights[heavy].astype(np.uint64)
    colored = np.flatnonzero(residue.colors)
    items = residue.items[colored]
    half = residue.bits[items] // 2
    code = residue.colors[colored] - 1
    code = code | (~code & (1 << half) - 1) << half
    by_entry[MARK, colored] = code.astype(np.uint64) * unit[items]
    by_entry[FORBID, colored] ^= by_entry[MARK, colored]
    effects = np.zeros((len(step), 4, words), dtype=np.uint64)
    cells = residue.owners * np.int64(4 * words) + word[residue.items]
    for kind, masks in enumerate(by_entry):
        np.add.at(effects.reshape(-1), cells + kind * words, masks)

    rules = np.zeros((len(gates), 4, words), dtype=np.uint64)
    real = np.flatnonzero(gates < len(unit))
    rules[real, GATE, word[gates[real]]] = unit[gates[real]]
    held = last >= 0
    cells = last[held] * np.int64(4 * words) + word[held]
    for kind, values in (LIFT, counted * (top - lower)), (NEED, top * (lower > 0)), (CLEAR, field):
        np.add.at(rules.reshape(-1), cells + kind * words, placed(values)[held])
    steps, needy, floors = _floors(residue, step)
    cells = steps * 4 * words + word[needy]
    for kind, values in (LIFT, top[needy] - floors), (NEED, top[needy]):
        np.add.at(rules.reshape(-1), cells + kind * words, values.astype(np.uint64) * unit[needy])

    by_step, starts = grouping(step, len(gates))
    # The estimates of work are crude, so they get no more say than the mere number of steps.
    works = np.exp2(order.works - order.work) + 1 / max(len(gates), 1)
    efforts = works / np.cumsum(works[::-1])[::-1]
    return Steps(starts, residue.options[by_step], effects[by_step], rules, efforts)


def _floors(residue: Residue, step: Ints) -> tuple[Longs, Longs, Longs]:
    """Steps before an item's last, items with weights, and what each must hold after that step.

    Each later step takes one option at most, and so can add only its heaviest weight.
    """
    heavy = np.isin(residue.items, residue.items[residue.weights > 1])
    pairs = residue.items[heavy].astype(np.int64) << 32 | step[residue.owners[heavy]]
    pairs, places = np.unique(pairs, return_inverse=True)
    heaviest = np.zeros(len(pairs), np.int64)
    np.maximum.at(heaviest, places, residue.weights[heavy])
    items, steps = np.divmod(pairs, 1 << 32)
    so_far = np.cumsum(heaviest)
    to_come = so_far[np.searchsorted(items, items, side="right") - 1] - so_far
    floors = residue.lower[items] - to_come
    kept = (floors > 0) & (to_come > 0)
    return steps[kept], items[kept], floors[kept]


def _allot(first: Ints, last: Ints, bits: Longs) -> Longs:
    """By item: the lowest bit of its field, which another item may have after its last step."""
    held = np.flatnonzero(last >= 0)
    events = np.argsort(np.concatenate([2 * first[held], 2 * last[held] + 1]), kind="stable")
    places, widths = [-1] * len(bits), bits.tolist()
    used = 0
    for item in np.tile(held, 2)[events].tolist():
        width = widths[item]
        field = (1 << width) - 1
        if places[item] < 0:
            place = (~used & used + 1).bit_length() - 1
            while used >> place & field or place % 64 + width > 64:
                place += 1
            places[item] = place
        used ^= field << places[item]
    return np.maximum(np.array(places, dtype=np.int64), 0)


def _dead_end() -> Steps:
    """One step without options, which needs a bit that nothing sets."""
    rules = np.zeros((1, 4, 1), dtype=np.uint64)
    rules[0, NEED] = 1
    starts = np.zeros(2, dtype=np.int32)
    return Steps(starts, starts[:0], rules[:0], rules, np.ones(1))
