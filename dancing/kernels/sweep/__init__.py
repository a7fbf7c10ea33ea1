"""The `sweep` kernel: a node is the set of covered items, and branches on the first that is not.

It looks no further ahead, so its trees are larger than those of the other kernels, but a node
costs only a few table lookups. It suits flat tilings and partitions, given a good order of items.
"""

import numpy as np

from dancing.kernels import waves as w
from dancing.kernels.footprint import deepest, require_room
from dancing.kernels.sweep.tables import Moves, make_moves
from dancing.kernels.wave_kernel import WaveKernel
from dancing.kernels.waves import MOVE, MOVE_BITS, SIZE, Waves, close_wave, next_wave
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime.arrays import Ints2D, Longs3D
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
        require_room("sweep", depth * w.SLOTS * (12 * words + 8 * len(self._root)))
        self._states = np.empty((depth + 1, w.SLOTS, len(self._root)), dtype=np.int64)
        super().__init__(w.allocate(depth, words, steps))

    def _follow(self, path: Ints, reduced_costs: Longs | None) -> bool:
        self._states[0, 0] = self._root
        self._moves.allowed[:] = self._every_move
        return _follow(self._moves, self._states[0, 0], path)

    def _search(self, batch: Ints, budget: int) -> int:
        return _search(self._moves, self._states, self._waves, batch, budget)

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
def _search(moves: Moves, states: Longs3D, waves: Waves, batch: Ints2D, budget: int) -> int:
    loops_as_written()
    level = 0 if budget < 0 else next_wave(waves, batch, budget)
    while level >= 0:
        if level:
            _make_moves(moves, states, waves, level)
        _list_children(moves, states, waves, level)
        level = -1 if budget < 0 else next_wave(waves, batch, budget)
    return level


@helper
def _make_moves(moves: Moves, states: Longs, waves: Waves, level: int) -> None:
    words, links = states.shape[2], flat(waves.links[level], 0)
    size = waves.levels[level, SIZE]
    for word in range(words):
        state, old_state = flat(states[level], word), flat(states[level - 1], word)
        sets = flat(moves.sets, word)
        for slot in range(size):
            parent, move = links[slot] >> MOVE_BITS, links[slot] & MOVE
            state[slot * words] = old_state[parent * words] | sets[move * words]
        if len(moves.adds):
            adds = flat(moves.adds, word)
            for slot in range(size):
                state[slot * words] += adds[(links[slot] & MOVE) * words]


@helper
def _list_children(moves: Moves, states: Longs, waves: Waves, level: int) -> None:
    words, lookups = states.shape[2], moves.watched.shape[1]
    state, first_words = flat(states[level], 0), flat(moves.first_words, 0)
    sets, firsts = flat(waves.pending_moves[level], 0), flat(waves.pending_links[level], 0)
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
        firsts[count] = slot << MOVE_BITS | 64 * first_words[lead]
        count += lead != end
        for word in range(first_words[lead] + 1, first_words[lead + 1]):
            firsts[count] = slot << MOVE_BITS | 64 * word
            count += 1

    state_bytes, allowed = flat_bytes(states[level], 0), flat(moves.allowed, 0)
    watched, tables = flat(moves.watched, 0), flat(moves.tables, 0)
    pending = 0
    for k in range(count):
        link = firsts[k]
        place, word = (link >> MOVE_BITS) * 8 * words, (link & MOVE) >> 6
        first = word * lookups
        fitting = allowed[word] & _look_up_two(tables, watched, first, state_bytes, place)
        for further in range(first + 2, first + lookups, 2):
            fitting &= _look_up_two(tables, watched, further, state_bytes, place)
        sets[pending], firsts[pending] = fitting, link
        pending += fitting != 0
    if len(moves.floors):
        solutions = _keep_those_covered_enough(moves, states[level], waves.solved[level], solutions)
    close_wave(waves, level, pending, solutions)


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
            enough &= states[slot, floor[0]] & floor[1] >= floor[2]
        solved[kept] = slot
        kept += enough
    return kept
