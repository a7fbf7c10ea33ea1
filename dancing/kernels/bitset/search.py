"""Settling a wave: its nodes' live options, the item that each branches on, and their children."""

from dancing.kernels.bitset.narrow import is_exact, learn_row, narrow
from dancing.kernels.bitset.tables import COLUMNS, FIRST_ROW, WORDS, Clashes, Nodes, Tiers
from dancing.kernels.integers import signed
from dancing.kernels.waves import (
    MOVE,
    MOVE_BITS,
    NUMBERING,
    SIZE,
    SLOTS,
    Waves,
    close_wave,
    next_wave,
)
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import (
    LANES,
    Flat,
    Lanes,
    flat,
    least,
    load,
    loops_as_written,
    lowest_bit,
    negatives,
    popcounts,
    spread,
    store,
)

# A choice is `score << COLUMN_BITS | column`, so that the least of them is the best.
COLUMN_BITS = 24
COLUMN = (1 << COLUMN_BITS) - 1
_FEW_WORDS = 4  # up to this many, visiting them all is cheaper than a loop of uneven length


@entry
def search(
    clashes: Clashes,
    tiers: Tiers,
    nodes: Nodes,
    waves: Waves,
    batch: Ints2D,
    budget: int,
    allowance: int,
) -> int:
    loops_as_written()
    level = 0 if budget < 0 else next_wave(waves, batch, budget)
    while level >= 0:
        size = waves.levels[level, SIZE]
        if level:
            _make_moves(tiers, nodes, waves, level)
            if clashes.bounded:
                _record_moves(tiers, nodes, waves, level)
        if len(clashes.reduced_costs):
            _drop_unaffordable(clashes, tiers, nodes, waves, level, allowance)
        narrow(clashes, tiers, nodes, level, size)
        waves.levels[level, NUMBERING] = nodes.tiers[level] * tiers.numbers.shape[1]
        growers = solutions = 0
        for first in range(0, size, LANES):
            if clashes.bounded:
                growing, solved = _choose_within_bounds(clashes, tiers, nodes, level, first)
            else:
                growing, solved = _choose(clashes, tiers, nodes, level, first)
            present = (1 << min(size - first, LANES)) - 1
            growers = _append(nodes.growing, growers, growing & present, first)
            solutions = _append(waves.solved[level], solutions, solved & present, first)
        close_wave(waves, level, _list_children(tiers, nodes, waves, level, growers), solutions)
        _learn_wanted_rows(clashes, tiers, nodes.wanted, nodes.tiers[level])
        level = -1 if budget < 0 else next_wave(waves, batch, budget)
    return level


@helper
def _make_moves(tiers: Tiers, nodes: Nodes, waves: Waves, level: int) -> None:
    """A child has the live options of its parent that can go with its move."""
    tier = nodes.tiers[level] = nodes.tiers[level - 1]
    words, size = tiers.shapes[tier, WORDS], waves.levels[level, SIZE]
    links, widths = flat(waves.links[level], 0), flat(tiers.widths[tier], 0)
    uncovered, old_uncovered = flat(nodes.open[level], 0), flat(nodes.open[level - 1], 0)
    rows = flat(tiers.rows, tiers.shapes[tier, FIRST_ROW])
    live, old_live = flat(nodes.live[level], 0), flat(nodes.live[level - 1], 0)
    for slot in range(size):
        parent, move = links[slot] >> MOVE_BITS, links[slot] & MOVE
        uncovered[slot] = old_uncovered[parent] - widths[move]
        live[slot] = old_live[parent] & rows[move * words]
        for word in range(1, words):
            live[word * SLOTS + slot] = old_live[word * SLOTS + parent] & rows[move * words + word]


@helper
def _record_moves(tiers: Tiers, nodes: Nodes, waves: Waves, level: int) -> None:
    """Under bounds a child also remembers its move, and rules out those of its elder siblings."""
    tier, links = nodes.tiers[level], flat(waves.links[level], 0)
    chosen, old_chosen = flat(nodes.chosen[level], 0), flat(nodes.chosen[level - 1], 0)
    live = flat(nodes.live[level], 0)
    for slot in range(waves.levels[level, SIZE]):
        parent, move = links[slot] >> MOVE_BITS, links[slot] & MOVE
        siblings = flat(tiers.columns[tier, nodes.choices[level - 1, parent] & COLUMN], 0)
        for word in range(tiers.shapes[tier, WORDS]):
            bit = (word == move >> 6) << (move & 63)
            elder = bit - (word <= move >> 6)
            chosen[word * SLOTS + slot] = old_chosen[word * SLOTS + parent] | bit
            live[word * SLOTS + slot] &= ~(siblings[word] & elder)


@helper
def _drop_unaffordable(
    clashes: Clashes, tiers: Tiers, nodes: Nodes, waves: Waves, level: int, allowance: int
) -> None:
    tier = nodes.tiers[level]
    reduced_costs, numbers = flat(clashes.reduced_costs, 0), flat(tiers.numbers[tier], 0)
    for slot in range(waves.levels[level, SIZE]):
        paid = 0
        if level:
            link = waves.links[level, slot]
            paid = nodes.paid[level - 1, link >> MOVE_BITS] + reduced_costs[numbers[link & MOVE]]
        nodes.paid[level, slot] = paid
        for word in range(tiers.shapes[tier, WORDS]):
            unseen = live = nodes.live[level, word, slot]
            while unseen:
                bit = lowest_bit(unseen)
                live ^= (paid + reduced_costs[numbers[64 * word + bit]] > allowance) << bit
                unseen &= unseen - 1
            nodes.live[level, word, slot] = live


@helper
def _count(tiers: Tiers, tier: int, sets: Flat, column: int, start: int) -> Lanes:
    """`start` plus the number of options that each of LANES sets has in one column."""
    values, places = flat(tiers.term_words[tier], 0), flat(tiers.term_places[tier], 0)
    starts, total = flat(tiers.term_starts[tier], 0), spread(start)
    for term in range(starts[column], starts[column + 1]):
        total += popcounts(load(sets, places[term]) & values[term])
    return total


@helper
def _score(clashes: Clashes, item: int, spare: Lanes) -> Lanes:
    if flat(clashes.deferred, 0)[item]:
        spare |= (spread(0) - spare) >> 63 & 1 << 32
    return spare << COLUMN_BITS


@helper
def _choose(
    clashes: Clashes, tiers: Tiers, nodes: Nodes, level: int, first: int
) -> tuple[int, int]:
    """For LANES nodes, choose the item with fewest options. Which nodes grow, and which are solved?

    A covered item has none, and nor has the item that makes a node a dead end: so a node is alive
    just when as many items have options as are uncovered.
    """
    tier, live = nodes.tiers[level], flat(nodes.live[level], first)
    columns = tiers.shapes[tier, COLUMNS]
    best, with_options = spread(-1), spread(columns)
    for column in range(columns):
        spare = _count(tiers, tier, live, column, -1)
        best = least(best, _score(clashes, flat(tiers.items[tier], 0)[column], spare) | column)
        with_options += spare >> 63
    store(flat(nodes.choices[level], 0), first, best)
    alive = ~negatives(with_options - load(flat(nodes.open[level], 0), first))
    return alive & ~negatives(best), alive & negatives(best)


@helper
def _choose_within_bounds(
    clashes: Clashes, tiers: Tiers, nodes: Nodes, level: int, first: int
) -> tuple[int, int]:
    """Like `_choose`, for the item in need that has the fewest options to spare.

    Exact items are judged as they are there, and the others by the options chosen so far. Where
    none is in need, the choice is the column of all options: the solution may grow by any.
    """
    tier = nodes.tiers[level]
    live, chosen = flat(nodes.live[level], first), flat(nodes.chosen[level], first)
    columns, starts = tiers.shapes[tier, COLUMNS], flat(tiers.term_starts[tier], 0)
    values, places = flat(tiers.term_words[tier], 0), flat(tiers.term_places[tier], 0)
    items = flat(tiers.items[tier], 0)
    for column in range(columns):
        if clashes.upper[items[column]] > 1:
            has_room = _count(tiers, tier, chosen, column, -clashes.upper[items[column]]) >> 63
            for term in range(starts[column], starts[column + 1]):
                store(live, places[term], load(live, places[term]) & (has_room | ~values[term]))
    best, shortfall = spread(-1 << COLUMN_BITS | columns), spread(0)
    with_options = spread(0)
    for column in range(columns):
        if is_exact(clashes, items[column]):
            spare = _count(tiers, tier, live, column, -1)
            best = least(best, _score(clashes, items[column], spare) | column | spare >> 63)
            with_options += (spare >> 63) + 1
        elif clashes.lower[items[column]]:
            surplus = _count(tiers, tier, chosen, column, -clashes.lower[items[column]])
            spare = surplus + _count(tiers, tier, live, column, 0)
            satisfied = spread(-1) - (surplus >> 63)
            best = least(best, _score(clashes, items[column], spare) | column | satisfied)
            shortfall |= spare
    store(flat(nodes.choices[level], 0), first, best)
    alive = ~negatives(shortfall | with_options - load(flat(nodes.open[level], 0), first))
    return alive, alive & negatives(best)


@helper
def _append(slots: Ints, count: int, lanes: int, first: int) -> int:
    """Add the slots of a set of lanes to a list, and return its new length."""
    target = flat(slots, 0)
    while lanes:
        target[count] = first + lowest_bit(lanes)
        count += 1
        lanes &= lanes - 1
    return count


@helper
def _list_children(tiers: Tiers, nodes: Nodes, waves: Waves, level: int, growers: int) -> int:
    tier, live = nodes.tiers[level], flat(nodes.live[level], 0)
    choices, growing = flat(nodes.choices[level], 0), flat(nodes.growing, 0)
    starts, wanted = flat(tiers.term_starts[tier], 0), flat(nodes.wanted, 0)
    values, places = flat(tiers.term_words[tier], 0), flat(tiers.term_places[tier], 0)
    sets, firsts = flat(waves.pending_moves[level], 0), flat(waves.pending_links[level], 0)
    term_moves = flat(tiers.term_moves[tier], 0)
    words, pending = tiers.shapes[tier, WORDS], 0
    # Each entry is written whether or not it is wanted, and the list grows only if it is.
    if words <= _FEW_WORDS:
        columns, stride = flat(tiers.columns[tier], 0), tiers.columns.shape[2]
        for k in range(growers):
            slot = growing[k]
            column = (choices[slot] & COLUMN) * stride
            for word in range(words):
                moves = live[word * SLOTS + slot] & columns[column + word]
                sets[pending], firsts[pending] = moves, slot << MOVE_BITS | 64 * word
                pending += moves != 0
    else:
        for k in range(growers):
            slot = growing[k]
            column = choices[slot] & COLUMN
            for term in range(starts[column], starts[column + 1]):
                moves = live[places[term] + slot] & values[term]
                sets[pending], firsts[pending] = moves, slot << MOVE_BITS | term_moves[term]
                pending += moves != 0
    for word in range(words):
        wanted[word] = 0
    for k in range(pending):
        wanted[(firsts[k] & MOVE) >> 6] |= sets[k]
    return pending


@helper
def _learn_wanted_rows(clashes: Clashes, tiers: Tiers, wanted: Longs, tier: int) -> None:
    for word in range(tiers.shapes[tier, WORDS]):
        unknown = wanted[word] & ~tiers.known[tier, word]
        while unknown:
            learn_row(clashes, tiers, tier, 64 * word + lowest_bit(unknown))
            unknown &= unknown - 1


@entry
def follow(clashes: Clashes, tiers: Tiers, nodes: Nodes, path: Ints) -> bool:
    """Take a path, in moves of tier 0, from the root's slot; false if its steps contradict.

    Upper bounds above 1 are left to the caller.
    """
    live = flat(nodes.live[0], 0)
    for step in path:
        if step < 0:
            live[(~step >> 6) * SLOTS] &= ~(1 << (~step & 63))
    for step in path:
        if step >= 0:
            if not live[(step >> 6) * SLOTS] >> (step & 63) & 1:
                return False
            learn_row(clashes, tiers, nodes.tiers[0], signed(step))
            for word in range(tiers.shapes[0, WORDS]):
                live[word * SLOTS] &= tiers.rows[step * tiers.shapes[0, WORDS] + word]
            nodes.open[0, 0] -= tiers.widths[0, step]
            if clashes.bounded:
                nodes.chosen[0, step >> 6, 0] |= 1 << (step & 63)
    return True
