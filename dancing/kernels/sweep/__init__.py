"""The `sweep` kernel: a node is the set of covered items, and branches on the first that is not.

It looks no further ahead, so its trees are larger than those of the other kernels, but a node
costs only a few table lookups. It suits flat tilings and partitions, given a good order of items.
"""

import numpy as np

from dancing.kernels import waves as w
from dancing.kernels.footprint import deepest
from dancing.kernels.sweep.tables import Moves, make_moves
from dancing.kernels.wave_kernel import WaveKernel
from dancing.kernels.waves import MOVE, MOVE_BITS, SIZE, STATE, Waves, close_wave, next_wave
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime.arrays import Ints2D
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import Flat, flat, flat_bytes, loops_as_written, lowest_bit


class Sweep(WaveKernel):
    def __init__(self, matrix: Matrix, order: Ints | None, first: int = 0) -> None:
        """It always branches in `order`, so `first` changes nothing."""
        if order is None:
            order = np.arange(matrix.primary_count, dtype=np.int32)
        self._moves, steps, self._root = make_moves(matrix, order)
        self._every_move = self._moves.allowed.copy()
        depth = deepest(matrix) + int((steps < 0).sum())
        words = int(np.diff(self._moves.first_words).max())
        room = w.WIDEST * (len(self._root) + 2 * words) + 2
        super().__init__(w.allocate(depth, room, steps))

    def _follow(self, path: Ints, reduced_costs: Longs | None) -> bool:
        state = self._waves.stack[: len(self._root)]
        state[:] = self._root
        self._moves.allowed[:] = self._every_move
        return _follow(self._moves, state, path)

    def _search(self, batch: Ints, budget: int) -> int:
        return _search(self._moves, self._waves, batch, budget)

    def _root_is_exclusive(self) -> bool:
        return all(step >= 0 for _, step in self._children(0, slot=0))


build = Sweep


@entry
def _follow(moves: Moves, state: Longs, path: Ints) -> bool:
    for step in path:
        excluded = moves.of_option[~step] if step < 0 else -1
        if excluded >= 0:
            moves.allowed[excluded >> 6] &= ~(1 << (excluded & 63))
    for step in path:
        if step >= 0:
            move = moves.of_option[step]
            if move < 0 or not moves.allowed[move >> 6] >> (move & 63) & 1:
                return False
            for word in range(len(state)):
                if state[word] & moves.forbids[move, word]:
                    return False
                state[word] |= moves.sets[move, word]
                if len(moves.adds):
                    state[word] += moves.adds[move, word]
    return True


@entry
def _search(moves: Moves, waves: Waves, batch: Ints2D, budget: int) -> int:
    loops_as_written()
    level = 0 if budget < 0 else next_wave(waves, batch, budget)
    while level >= 0:
        if level:
            _make_moves(moves, waves, level)
        _list_children(moves, waves, level)
        level = -1 if budget < 0 else next_wave(waves, batch, budget)
    return level


@helper
def _make_moves(moves: Moves, waves: Waves, level: int) -> None:
    words, links = moves.sets.shape[1], flat(waves.links[level], 0)
    size = waves.levels[level, SIZE]
    for word in range(words):
        state = flat(waves.stack, waves.levels[level, STATE] + word)
        old_state = flat(waves.stack, waves.levels[level - 1, STATE] + word)
        sets = flat(moves.sets, word)
        for slot in range(size):
            parent, move = links[slot] >> MOVE_BITS, links[slot] & MOVE
            state[slot * words] = old_state[parent * words] | sets[move * words]
        if len(moves.adds):
            adds = flat(moves.adds, word)
            for slot in range(size):
                state[slot * words] += adds[(links[slot] & MOVE) * words]


@helper
def _list_children(moves: Moves, waves: Waves, level: int) -> None:
    words, lookups = moves.sets.shape[1], moves.watched.shape[1]
    states = waves.stack[waves.levels[level, STATE] :]
    state, first_words = flat(states, 0), flat(moves.first_words, 0)
    start = waves.levels[level, STATE] + waves.levels[level, SIZE] * words
    pairs = flat(waves.stack, start)
    solved, end = flat(waves.solved[level], 0), len(moves.first_words) - 2
    count = solutions = 0
    # Each list is written whether or not the entry is wanted, and grows only if it is.
    for slot in range(waves.levels[level, SIZE]):
        lead = lowest_bit(~state[slot * words])
        if end >= 64:
            while lead & 63 == 0 and state[slot * words + (lead >> 6)] & 1:
                lead += lowest_bit(~state[slot * words + (lead >> 6)])
        solved[solutions] = slot
        solutions += lead == end
        pairs[count + 1] = slot << MOVE_BITS | 64 * first_words[lead]
        count += 2 * (lead != end)
        for word in range(first_words[lead] + 1, first_words[lead + 1]):
            pairs[count + 1] = slot << MOVE_BITS | 64 * word
            count += 2

    state_bytes, allowed = flat_bytes(states, 0), flat(moves.allowed, 0)
    watched, tables = flat(moves.watched, 0), flat(moves.tables, 0)
    pending = 0
    for k in range(0, count, 2):
        link = pairs[k + 1]
        place, word = (link >> MOVE_BITS) * 8 * words, (link & MOVE) >> 6
        first = word * lookups
        fitting = allowed[word] & _look_up_two(tables, watched, first, state_bytes, place)
        for further in range(first + 2, first + lookups, 2):
            fitting &= _look_up_two(tables, watched, further, state_bytes, place)
        pairs[pending], pairs[pending + 1] = fitting, link
        pending += 2 * (fitting != 0)
    if len(moves.floors):
        solutions = _keep_those_covered_enough(moves, states, waves.solved[level], solutions)
    waves.levels[level, w.WORDS] = words
    close_wave(waves, level, start, start + pending, solutions)


@helper
def _look_up_two(tables: Flat, watched: Flat, k: int, state_bytes: Flat, place: int) -> int:
    one, other = state_bytes[place + watched[k]], state_bytes[place + watched[k + 1]]
    return int(tables[256 * k + one] & tables[256 * k + 256 + other])


@helper
def _keep_those_covered_enough(moves: Moves, states: Longs, solved: Ints, count: int) -> int:
    kept = 0
    for k in range(count):
        slot, enough = solved[k], True
        for floor in moves.floors:
            enough &= states[slot * moves.sets.shape[1] + floor[0]] & floor[1] >= floor[2]
        solved[kept] = slot
        kept += enough
    return kept
