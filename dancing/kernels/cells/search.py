"""The search loop over dancing cells.

Each level of its stack branches on one item. If the item has room for one option more, the level
closes it once and tries each of its options. Otherwise it tries a single option. Where the item can
do without those, the level is *open*: its last branch takes none of them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.cells.sets import (
    COLOR,
    ITEM,
    TRAIL,
    Cells,
    cover,
    cover_rest,
    is_live,
    most_urgent,
    remove,
    undo,
)
from dancing.kernels.integers import chance, next_seed, signed
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D, Longs2D
from dancing.runtime.jit import entry, helper

# Of a level. Its options are in the cells from BEGIN up to END, and that in CURRENT is being tried;
# CURRENT is END on the open branch. The rest say how things stood before each branch.
BEGIN, CURRENT, END, OPEN, CLOSED, HEIGHT, SPENT, PRICED_OUT = range(8)
DEPTH, FOUND, GIVEN, PAID, DEAREST = range(5)  # of `totals`; DEPTH is -1 once the search is over
WIDTH, NODES, SOLUTIONS = range(3)  # of `estimate`


class Descent(NamedTuple):
    owners: Ints  # by entry: its option
    levels: Longs2D
    given: Ints  # the options that the path includes
    reduced_costs: Longs  # by option; empty if there are none
    dearest: Ints  # the options by falling reduced cost; the first totals[DEAREST] are ruled out
    totals: Longs
    estimate: NDArray[np.float64]


@entry
def start(c: Cells, d: Descent, path: Ints) -> None:
    """Stand where `path` leads. An option's exclusion must come before its inclusion."""
    undo(c, signed(0))
    for total in range(len(d.totals)):
        d.totals[total] = 0
    for step in path:
        option = signed(max(step, ~step))
        if is_live(c, option):
            first = signed(c.starts[option])
            remove(c, first, first)
            if step >= 0:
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
    nodes = d.totals[FOUND] = 0
    while d.totals[DEPTH] >= 0 and nodes < budget and not 0 < len(batch) == d.totals[FOUND]:
        if d.totals[PAID] <= allowance:
            _price_out(c, d, allowance - d.totals[PAID])
            item = most_urgent(c)
            if item < 0:
                _report(c, d, batch)
            elif _open_level(c, d, item) and seed:
                seed = next_seed(seed)
                _keep_one_branch(c, d, item, chance(seed))
        nodes += _next_branch(c, d)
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
    level[END] = c.first[item] + size
    level[CLOSED] = c.room[item] == 1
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
def _next_branch(c: Cells, d: Descent) -> bool:
    """Go down the deepest untried branch, if there is one."""
    while d.totals[DEPTH] > 0:
        level = d.levels[d.totals[DEPTH] - 1]
        level[CURRENT] += 1
        if level[CURRENT] < level[END] + level[OPEN]:
            undo(c, level[HEIGHT])
            d.totals[PAID], d.totals[DEAREST] = level[SPENT], level[PRICED_OUT]
            if level[CURRENT] < level[END]:
                chosen = signed(c.cells[level[CURRENT]])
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
    branches = level[END] - level[BEGIN] + level[OPEN]
    branch, odds = int(chance * branches), 1 / branches
    if level[OPEN] and not level[CLOSED]:
        # Take the single option about as often as a solution would.
        taken = max(c.room[item] - c.slack[item], 1) / (c.size[item] + 2)
        branch, odds = (0, taken) if chance < taken else (1, 1 - taken)
    d.estimate[NODES] += d.estimate[WIDTH] * branches
    d.estimate[WIDTH] /= odds
    level[CURRENT] += branch
    level[OPEN] = level[BEGIN] + branch == level[END]
    level[END] = min(level[END], level[BEGIN] + branch + 1)
