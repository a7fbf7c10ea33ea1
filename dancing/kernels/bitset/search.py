"""Settling a wave: its nodes' sets, the item that each branches on, and their children."""

from dancing.kernels import waves as w
from dancing.kernels.bitset.choose import COLUMN, GROWS, SOLVED, choose
from dancing.kernels.bitset.narrow import narrow
from dancing.kernels.bitset.rows import learn_column, learn_row
from dancing.kernels.bitset.tables import WORDS, Clashes, Nodes, Scratch, Tiers, Wave, whole_vectors
from dancing.kernels.integers import signed
from dancing.kernels.planes import BLOCK
from dancing.kernels.waves import MOVE, MOVE_BITS, SIZE, STATE, Waves, close_wave, next_wave
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import PLANE_WORDS, Flat, flat, flat_planes, loops_as_written, lowest_bit


@entry
def search(
    clashes: Clashes,
    tiers: Tiers,
    nodes: Nodes,
    scratch: Scratch,
    waves: Waves,
    batch: Ints2D,
    budget: int,
    allowance: int,
) -> int:
    loops_as_written()
    level = 0 if budget < 0 else next_wave(waves, batch, budget)
    while level >= 0:
        nodes.tiers[level] = nodes.tiers[level - 1] if level else 0
        nodes.strides[level] = _node_words(clashes, tiers, nodes.tiers[level])
        wave = _wave_at(nodes, waves, level)
        solved = False
        for first in range(0, wave.size, BLOCK):
            links = waves.links[level, first : min(first + BLOCK, wave.size)]
            block = Wave(wave.sets[first * wave.stride :], len(links), wave.stride, wave.tier)
            if level:
                parents = _wave_at(nodes, waves, level - 1)
                _make_moves(clashes, tiers, parents, block, links)
                if clashes.bounded:
                    _record_moves(tiers, parents, block, links, nodes.choices[level - 1])
            if len(clashes.reduced_costs):
                _drop_unaffordable(clashes, tiers, nodes, block, links, level, first, allowance)
            solved |= choose(clashes, tiers, scratch, block, nodes.choices[level, first:])
        choices = nodes.choices[level, : wave.size]
        solutions = _list_slots(choices, SOLVED, waves.solved[level]) if solved else 0
        growing = scratch.growing[: _list_slots(choices, GROWS, scratch.growing)]
        tier = nodes.tiers[level] = narrow(clashes, tiers, scratch, wave, growing)
        if tier != wave.tier:
            for slot in growing:
                choices[slot] = scratch.new_columns[choices[slot] & COLUMN]
            wave = _wave_at(nodes, waves, level)
        waves.levels[level, w.NUMBERING] = tier * tiers.numbers.shape[1]
        waves.levels[level, w.WORDS] = _node_words(clashes, tiers, tier)
        end = _list_children(tiers, wave, choices, growing)
        state = waves.levels[level, STATE]
        pending = state + wave.size * wave.stride
        close_wave(waves, level, pending, state + end, solutions)
        level = -1 if budget < 0 else next_wave(waves, batch, budget)
    return level


@helper
def _node_words(clashes: Clashes, tiers: Tiers, tier: int) -> int:
    return whole_vectors(tiers.shapes[tier, WORDS]) << clashes.bounded


@helper
def _wave_at(nodes: Nodes, waves: Waves, level: int) -> Wave:
    size, sets = waves.levels[level, SIZE], waves.stack[waves.levels[level, STATE] :]
    return Wave(sets, size, nodes.strides[level], nodes.tiers[level])


@helper
def _make_moves(clashes: Clashes, tiers: Tiers, parents: Wave, wave: Wave, links: Ints) -> None:
    """A child has what its parent has, as far as that can go with its move."""
    places = flat(tiers.row_places[wave.tier], 0)
    slot = _make_known_moves(places, tiers.rows, parents, wave, links, 0, clashes.bounded)
    while slot < wave.size:
        learn_row(clashes, tiers, wave.tier, links[slot] & MOVE)
        slot = _make_known_moves(places, tiers.rows, parents, wave, links, slot, clashes.bounded)


@helper
def _make_known_moves(
    places: Flat, rows: Longs, parents: Wave, wave: Wave, links: Ints, first: int, bounded: bool
) -> int:
    start, words = first * wave.stride, wave.stride >> bounded
    for slot in range(first, wave.size):
        link = flat(links, 0)[slot]
        row, parent = places[link & MOVE], (link >> MOVE_BITS) * parents.stride
        if not row:
            return slot
        word = 0
        while True:
            flat_planes(wave.sets, start + word)[0] = (
                flat_planes(parents.sets, parent + word)[0] & flat_planes(rows, row + word)[0]
            )
            word += PLANE_WORDS
            if word == words:
                break
        start += wave.stride
    return wave.size


@helper
def _record_moves(tiers: Tiers, parents: Wave, wave: Wave, links: Ints, choices: Longs) -> None:
    """Under bounds a child also remembers its move, and rules out those of its elder siblings."""
    words, places = tiers.shapes[wave.tier, WORDS], flat(tiers.column_places[wave.tier], 0)
    for slot in range(wave.size):
        parent, move = flat(links, 0)[slot] >> MOVE_BITS, flat(links, 0)[slot] & MOVE
        start = slot * wave.stride + (wave.stride >> 1)
        chosen = flat_planes(wave.sets, start)
        old_chosen = flat_planes(parents.sets, parent * parents.stride + (parents.stride >> 1))
        for k in range(words + 3 >> 2):
            chosen[k] = old_chosen[k]
        last, bit = move >> 6, 1 << (move & 63)
        flat(wave.sets, start)[last] |= bit
        column = flat(choices, 0)[parent] & COLUMN
        if not flat(tiers.flags[wave.tier], 0)[column]:
            if not places[column]:
                learn_column(tiers, wave.tier, column)
            live, siblings = flat(wave.sets, slot * wave.stride), flat(tiers.rows, places[column])
            for word in range(last):
                live[word] &= ~siblings[word]
            live[last] &= ~(siblings[last] & bit - 1)


@helper
def _drop_unaffordable(
    clashes: Clashes,
    tiers: Tiers,
    nodes: Nodes,
    wave: Wave,
    links: Ints,
    level: int,
    first: int,
    allowance: int,
) -> None:
    # The costs end with a 0, which a flag finds at -1.
    reduced_costs, numbers = clashes.reduced_costs, flat(tiers.numbers[wave.tier], 0)
    for slot in range(wave.size):
        paid, sets = 0, flat(wave.sets, slot * wave.stride)
        if level:
            parent, move = links[slot] >> MOVE_BITS, links[slot] & MOVE
            paid = nodes.paid[level - 1, parent] + reduced_costs[numbers[move]]
        nodes.paid[level, first + slot] = paid
        left = max(allowance - paid, 0)
        for word in range(tiers.shapes[wave.tier, WORDS]):
            unseen = live = sets[word]
            while unseen:
                bit = lowest_bit(unseen)
                live ^= (reduced_costs[numbers[64 * word + bit]] > left) << bit
                unseen &= unseen - 1
            sets[word] = live


@helper
def _list_slots(choices: Longs, bit: int, slots: Ints) -> int:
    """List the slots whose choice has this bit, and return how many."""
    count = 0
    # Each entry is written whether or not it is wanted, and the list grows only if it is.
    for slot in range(len(choices)):
        flat(slots, 0)[count] = slot
        count += flat(choices, 0)[slot] >> bit & 1
    return count


@helper
def _list_children(tiers: Tiers, wave: Wave, choices: Longs, growing: Ints) -> int:
    """Write the pending children after the wave's sets, and return where they end."""
    places, spans = flat(tiers.column_places[wave.tier], 0), flat(tiers.spans[wave.tier], 0)
    pending, end = flat(wave.sets, 0), wave.size * wave.stride
    for slot in growing:
        column = flat(choices, 0)[slot] & COLUMN
        if not places[column]:
            learn_column(tiers, wave.tier, column)
        live, holders = flat(wave.sets, slot * wave.stride), flat(tiers.rows, places[column])
        word, link = spans[2 * column], slot << MOVE_BITS
        while True:
            moves = live[word] & holders[word]
            pending[end], pending[end + 1] = moves, link + 64 * word
            end += 2 * (moves != 0)
            word += 1
            if word == spans[2 * column + 1]:
                break
    return int(end)


@entry
def follow(clashes: Clashes, tiers: Tiers, live: Longs, chosen: Longs, path: Ints) -> bool:
    """Take a path, in moves of tier 0, from a node with these sets; false if its steps contradict.

    Upper bounds above 1 are left to the caller.
    """
    for step in path:
        if step < 0:
            live[~step >> 6] &= ~(1 << (~step & 63))
    for step in path:
        if step >= 0:
            if not live[step >> 6] >> (step & 63) & 1:
                return False
            learn_row(clashes, tiers, signed(0), signed(step))
            row = flat(tiers.rows, tiers.row_places[0, step])
            for word in range(len(live)):
                live[word] &= row[word]
            chosen[step >> 6] |= 1 << (step & 63)
    return True
