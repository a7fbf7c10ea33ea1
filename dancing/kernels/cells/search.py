"""The search loop over dancing cells.

Each level of its stack branches on one item. If the item has room for one option more, the level
closes it once and tries each of its options. Otherwise it tries a single option. Where the item can
do without those, the level is *open*: its last branch takes none of them.

A search that is *seeking* a first solution always tries a single option, the most promising one,
so that it can turn to another item after each failure.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.cells.scales import Scales, load, unload, weigh_changes
from dancing.kernels.cells.sets import (
    COLOR,
    ITEM,
    NEXT,
    TRAIL,
    Cells,
    cover,
    cover_rest,
    is_live,
    most_urgent,
    put_last,
    remove,
    undo,
    weigh_failure,
)
from dancing.kernels.integers import chance, next_seed, signed
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D, Longs2D
from dancing.runtime.jit import entry, helper

# Of a level. Its options are in the cells from BEGIN up to END, and that in CURRENT is being tried;
# CURRENT is END on the open branch. The rest say how things stood before each branch, and
# BASE is the height of the trail before the level.
BEGIN, CURRENT, END, OPEN, CLOSED, HEIGHT, SPENT, PRICED_OUT, BASE = range(9)
DEPTH, FOUND, GIVEN, PAID, DEAREST = range(5)  # of `totals`; DEPTH is -1 once the search is over
WIDTH, NODES, SOLUTIONS = range(3)  # of `estimate`

_NOISE = 0.2  # in an option's promise, so that no two descents are alike


class Descent(NamedTuple):
    owners: Ints  # by entry: its option
    scales: Scales
    levels: Longs2D
    given: Ints  # the options that the path includes
    reduced_costs: Longs  # by option; empty if there are none
    dearest: Ints  # the options by falling reduced cost; the first totals[DEAREST] are ruled out
    luck: Longs  # one seed, or none unless seeking
    totals: Longs
    estimate: NDArray[np.float64]


@entry
def start(c: Cells, d: Descent, path: Ints) -> None:
    """Stand where `path` leads. An option's exclusion must come before its inclusion."""
    follow(c, d, path, False)


@helper
def follow(c: Cells, d: Descent, path: Ints, weighing: bool) -> None:
    undo(c, signed(0))
    if weighing:
        unload(c, d.scales, -len(d.scales.items))
    for total in range(len(d.totals)):
        d.totals[total] = 0
    for step in path:
        option = signed(max(step, ~step))
        if is_live(c, option):
            first = signed(c.starts[option])
            remove(c, first, first)
            if step >= 0:
                if weighing and not load(c, d.scales, option):
                    d.totals[DEPTH] = -1
                    return
                d.given[d.totals[GIVEN]] = option
                d.totals[GIVEN] += 1
                for k in range(first, c.starts[option + 1]):
                    cover(c, signed(c.entries[k, ITEM]), signed(c.entries[k, COLOR]))
        elif step >= 0:
            d.totals[DEPTH] = -1
            return


@entry
def advance(c: Cells, d: Descent, budget: int, allowance: int, batch: Ints2D, seed: int) -> int:
    """Search on, listing into `batch` if it has rows. Returns the number of nodes visited.

    With a seed other than 0, take one random branch at each level, and estimate the rest.
    """
    return search_on(c, d, budget, allowance, batch, seed, False)


@helper
def search_on(
    c: Cells, d: Descent, budget: int, allowance: int, batch: Ints2D, seed: int, weighing: bool
) -> int:
    nodes = d.totals[FOUND] = 0
    while d.totals[DEPTH] >= 0 and nodes < budget and not 0 < len(batch) == d.totals[FOUND]:
        if d.totals[PAID] <= allowance:
            _price_out(c, d, allowance - d.totals[PAID])
            item = weigh_changes(c, d.scales) if weighing else -1
            item = most_urgent(c) if item < 0 else item
            if item < 0:
                _report(c, d, batch)
            elif not _open_level(c, d, item):
                if not seed and not len(d.reduced_costs):
                    weigh_failure(c, item)
            elif seed:
                seed = next_seed(seed)
                _keep_one_branch(c, d, item, chance(seed))
        nodes += _next_branch(c, d, weighing)
    return nodes


@helper
def _price_out(c: Cells, d: Descent, left: int) -> None:
    """Rule out the options whose reduced cost is more than is left."""
    while (
        d.totals[DEAREST] < len(d.dearest) and d.reduced_costs[d.dearest[d.totals[DEAREST]]] > left
    ):
        option = signed(d.dearest[d.totals[DEAREST]])
        d.totals[DEAREST] += 1
        if is_live(c, option):
            remove(c, signed(c.starts[option]), signed(c.starts[option]))


@helper
def _open_level(c: Cells, d: Descent, item: int) -> bool:
    """Push a level that branches on `item`, unless that is a dead end."""
    size, need = c.size[item], c.room[item] - c.slack[item]
    if size < need:
        return False
    level = d.levels[d.totals[DEPTH]]
    d.totals[DEPTH] += 1
    level[END], level[BASE] = c.first[item] + size, c.tops[TRAIL]
    level[CLOSED] = c.room[item] == 1
    if len(d.luck) and size > 1:
        level[CLOSED] = False
        put_last(c, item, _most_promising(c, d, item))
    if level[CLOSED]:
        level[BEGIN], level[OPEN] = c.first[item], need <= 0
        cover(c, item, signed(0))
    else:
        level[BEGIN], level[OPEN] = level[END] - 1, size > need
        last = signed(c.cells[level[BEGIN]])
        remove(c, last, last)
    level[CURRENT] = level[BEGIN] - 1
    level[HEIGHT], level[SPENT], level[PRICED_OUT] = (
        c.tops[TRAIL],
        d.totals[PAID],
        d.totals[DEAREST],
    )
    return True


@helper
def _most_promising(c: Cells, d: Descent, item: int) -> int:
    """The cell of the option whose other items are, on average, the most urgent.

    It rules out few options, and gets the awkward items out of the way while there is room.
    """
    best, least = 0, np.inf
    for cell in range(c.first[item], c.first[item] + c.size[item]):
        total = count = 1e-9
        other = c.entries[c.cells[cell], NEXT]
        while other != c.cells[cell]:
            total += c.size[c.entries[other, ITEM]] / c.failures[c.entries[other, ITEM]]
            count += 1
            other = c.entries[other, NEXT]
        d.luck[0] = next_seed(d.luck[0])
        score = total / count * (1 + _NOISE * chance(d.luck[0]))
        if score < least:
            best, least = cell, score
    return best


@helper
def _next_branch(c: Cells, d: Descent, weighing: bool) -> bool:
    """Go down the deepest untried branch, if there is one."""
    while d.totals[DEPTH] > 0:
        level = d.levels[d.totals[DEPTH] - 1]
        level[CURRENT] += 1
        if level[CURRENT] < level[END] + level[OPEN]:
            undo(c, level[HEIGHT])
            if weighing:
                unload(c, d.scales, level[BASE])
            d.totals[PAID], d.totals[DEAREST] = level[SPENT], level[PRICED_OUT]
            if level[CURRENT] < level[END]:
                chosen = signed(c.cells[level[CURRENT]])
                if weighing:
                    load(c, d.scales, signed(d.owners[chosen]))
                if not level[CLOSED]:
                    cover(c, signed(c.entries[chosen, ITEM]), signed(0))
                cover_rest(c, chosen)
                if len(d.reduced_costs):
                    d.totals[PAID] += d.reduced_costs[d.owners[chosen]]
            return True
        d.totals[DEPTH] -= 1
    d.totals[DEPTH] = -1
    return False


@helper
def _report(c: Cells, d: Descent, batch: Ints) -> None:
    if len(batch):
        row, length = d.totals[FOUND], d.totals[GIVEN]
        for k in range(batch.shape[1]):
            batch[row, k] = d.given[k] if k < length else -1
        for k in range(d.totals[DEPTH]):
            if d.levels[k, CURRENT] < d.levels[k, END]:
                batch[row, length] = d.owners[c.cells[d.levels[k, CURRENT]]]
                length += 1
    d.totals[FOUND] += 1
    d.estimate[SOLUTIONS] = d.estimate[WIDTH]


@helper
def _keep_one_branch(c: Cells, d: Descent, item: int, chance: float) -> None:
    """Cut the newest level down to the branch that `chance`, from 0 to 1, picks."""
    level = d.levels[d.totals[DEPTH] - 1]
    options, taken = level[END] - level[BEGIN], 1.0
    if level[OPEN]:  # pass over the options about as often as a solution would
        density = _density(c, signed(c.cells[level[BEGIN]]), not level[CLOSED])
        if not level[CLOSED]:
            density = max(density, (c.room[item] - c.slack[item]) / (c.size[item] + 2))
        taken = options * density / (options * density + 1 - density)
    branch = min(int(chance / taken * options), options - 1) if chance < taken else options
    odds = taken / options if chance < taken else 1 - taken
    branches = options + level[OPEN]
    d.estimate[NODES] += d.estimate[WIDTH] * branches
    d.estimate[WIDTH] /= odds
    level[CURRENT] += branch
    level[OPEN] = level[BEGIN] + branch == level[END]
    level[END] = min(level[END], level[BEGIN] + branch + 1)


@helper
def _density(c: Cells, entry: int, own_item: bool) -> float:
    """Roughly the part of the solutions that have an entry's option, by the room in its items."""
    density, other = 0.5, entry if own_item else signed(c.entries[entry, NEXT])
    while own_item or other != entry:
        item, own_item = c.entries[other, ITEM], False
        if not c.entries[other, COLOR]:
            density = min(density, c.room[item] / (c.size[item] + 2))
        other = signed(c.entries[other, NEXT])
    return density
