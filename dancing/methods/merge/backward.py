"""Going back over a step, to learn how many solutions take each of its options.

The *completions* of a state are its ways to the end. They lie in a layer like any other, with their
number in place of the count, and without the states that have none. A move lies on as many
solutions as the count where it begins, times the completions where it ends.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.methods.merge import loop
from dancing.methods.merge.layer import SLICE, index_of, with_room_to_add
from dancing.methods.merge.loop import Words2D, Words3D
from dancing.methods.merge.steps import Steps
from dancing.model.matrix import Ints
from dancing.model.numbering import Words
from dancing.runtime.jit import entry, helper

Sums = NDArray[Any]  # of Python's integers, by option: the solutions that take it

_HALF = np.uint64(32)
_LOW = np.uint64(2**32 - 1)


class Tables(NamedTuple):
    effects: Words3D
    rule: Words2D
    source: Words2D
    after: Words2D  # the completions of the next layer
    slots: Ints  # their index
    before: Words2D  # those of the source
    digits: Words2D  # by option: its sum in base 2**32, the lowest digit first, without carrying


class Recrossing:
    """Finds the completions of the states in `source`, from those `after` the step.

    Attributes:
        moves: How many ways on they had that lead to the end.
    """

    def __init__(self, steps: Steps, step: int, source: Words, after: Words) -> None:
        effects, words = steps.effects[steps.starts[step] : steps.starts[step + 1]], steps.words
        after = with_room_to_add(after, len(effects) + 1)
        before = np.zeros((len(source), after.shape[1]), np.uint64)
        limbs = source.shape[1] + after.shape[1] - 2 * words
        digits = np.zeros((len(effects), 2 * limbs), np.uint64)
        slots = index_of(after, len(after), words)
        self._tables = Tables(effects, steps.rules[step], source, after, slots, before, digits)
        self._slice = SLICE // (len(effects) + 1) // limbs + 1
        self._places = np.array([1 << 32 * place for place in range(2 * limbs)], object)
        self.sums: Sums = np.zeros(len(effects), object)
        self._read = self._made = self.moves = 0

    @property
    def over(self) -> bool:
        return self._read == len(self._tables.source)

    def advance(self) -> None:
        tables = self._tables
        start, self._read = self._read, min(self._read + self._slice, len(tables.source))
        self._made, moves = recross(tables, start, self._read, self._made)
        self.sums += tables.digits.astype(object) @ self._places
        tables.digits.fill(0)
        self.moves += moves

    def layer(self) -> Words:
        before = self._tables.before
        before.resize((self._made, before.shape[1]), refcheck=False)
        return before


@entry
def recross(tables: Tables, start: int, stop: int, made: int) -> tuple[int, int]:
    """Read these rows of the source. Returns how many are made in all, and the moves."""
    effects, rule, source, after, slots, before, digits = tables
    words, moves = rule.shape[1], 0
    for row in range(start, stop):
        earlier = moves
        for option in range(-1, loop.open_options(effects, rule, source, row, words)):
            if loop.move(effects, rule, source, row, option, before, made, words):
                match = slots[loop.slot_of(after, slots, before, made, words)] - 1
                if match >= 0:
                    moves += 1
                    loop.add(before, made, after, match, words)
                    if option >= 0:
                        _add_product(digits[option], source[row, words:], after[match, words:])
        if moves > earlier:
            for w in range(words):
                before[made, w] = source[row, w]
            made += 1
    return made, moves


@helper
def _add_product(digits: Words, one: Words, other: Words) -> None:
    for i in range(2 * len(one)):
        factor = _digit(one, i)
        if factor:
            for j in range(2 * len(other)):
                product = factor * _digit(other, j)
                digits[i + j] += product & _LOW
                digits[i + j + 1] += product >> _HALF


@helper
def _digit(limbs: Words, place: int) -> np.uint64:
    return np.uint64(limbs[place >> 1] >> np.uint64(32 * (place & 1)) & _LOW)
