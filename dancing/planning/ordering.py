"""Orders of the primary items that depend on the problem's shape, not on how it was written.

`sweep` branches in this order, and `bitset` breaks ties by it. A compiled module.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.integers import signed
from dancing.model.matrix import Flags, Ints, Matrix
from dancing.model.numbering import grouping
from dancing.runtime.jit import entry, helper

Reals = NDArray[np.float64]


class _AverageNode(NamedTuple):
    """The average node of a sweep, as if items were covered independently of each other."""

    starts: Ints  # [option]: its first entry
    items: Ints  # [entry]
    holder_starts: Ints  # [item]: its first place in `holders`
    holders: Ints  # options, item by item
    harm: Reals  # [item]: the chance that one use of it rules out another
    covered: Reals  # [item]: the chance that it is
    fits: Reals  # [option]: the chance that it is live
    expected: Reals  # [item]: the sum of those chances over its options
    gained: Reals  # [item]: scratch
    waiting: Flags  # [item]: it is exact and has no place in the order yet


def tightest_first(matrix: Matrix, path: Ints, eagerness: float) -> Ints:
    """Take next, each time, the item that is likely to have the fewest options left by then.

    `eagerness`, from 0 up, favours items that are likely to be covered already, which keeps the
    covered region compact.
    """
    order = np.empty(int(matrix.exact.sum()), dtype=np.int32)
    _arrange(_average_node(matrix, path), path[path >= 0], eagerness, order)
    return np.concatenate([order, np.flatnonzero(~matrix.exact).astype(np.int32)])


def straight_on(matrix: Matrix, path: Ints) -> Ints:
    """Take next the item with fewest options that hold no earlier one; of those, the nearest.

    On a board that goes along a whole edge before it turns, so gaps that nothing fits show early.
    """
    order = np.empty(int(matrix.exact.sum()), dtype=np.int32)
    _peel(_average_node(matrix, path), order)
    return np.concatenate([order, np.flatnonzero(~matrix.exact).astype(np.int32)])


def _average_node(matrix: Matrix, path: Ints) -> _AverageNode:
    count = matrix.item_count
    by_item, holder_starts = grouping(matrix.items, count)
    harm = 1 / np.maximum(matrix.bounds[:, 1], 1)
    harm[matrix.items[matrix.colors > 0]] = 0.8
    fits = matrix.usable.astype(np.float64)
    fits[~path[path < 0]] = 0
    return _AverageNode(
        matrix.starts,
        matrix.items,
        holder_starts,
        matrix.owners[by_item],
        harm,
        np.zeros(count),
        fits,
        np.bincount(matrix.items, fits[matrix.owners], minlength=count).astype(np.float64),
        np.zeros(count),
        np.pad(matrix.exact, (0, count - matrix.primary_count)),
    )


@entry
def _peel(node: _AverageNode, order: Ints) -> None:
    nearness = node.gained  # the options lost, of which the latest count most
    for place in range(len(order)):
        lead, least = 0, np.inf
        for item in range(len(nearness)):
            score = node.expected[item] - 1e-4 * nearness[item]
            nearness[item] = nearness[item] / 2 if nearness[item] > 1e-9 else 0
            if node.waiting[item] and score < least:
                lead, least = item, score
        order[place], node.waiting[lead] = lead, False
        for k in range(node.holder_starts[lead], node.holder_starts[lead + 1]):
            option = node.holders[k]
            if node.fits[option]:
                node.fits[option] = 0
                for at in range(node.starts[option], node.starts[option + 1]):
                    node.expected[node.items[at]] -= 1
                    nearness[node.items[at]] += 1


@entry
def _arrange(node: _AverageNode, included: Ints, eagerness: float, order: Ints) -> None:
    covered, gained = node.covered, node.gained
    for option in included:
        _share_out(node, signed(option), 1.0)
    for place in range(len(order)):
        lead, least = 0, np.inf
        for item in range(len(gained)):
            if gained[item]:
                _cover(node, item)
        for item in range(len(gained)):
            if node.waiting[item]:
                free = 1 - covered[item]
                score = node.expected[item] / max(free, 1e-9) * free**eagerness
                if score < least * (1 - 1e-9):  # rounding is no reason to leave the given order
                    lead, least = item, score
        order[place], node.waiting[lead] = lead, False
        chance = (1 - covered[lead]) / max(node.expected[lead], 1e-9)
        for k in range(node.holder_starts[lead], node.holder_starts[lead + 1]):
            option = signed(node.holders[k])
            _share_out(node, option, chance * node.fits[option])
        gained[lead] = 1


@helper
def _share_out(node: _AverageNode, option: int, chance: float) -> None:
    for place in range(node.starts[option], node.starts[option + 1]):
        item = node.items[place]
        node.gained[item] += chance * node.harm[item]


@helper
def _cover(node: _AverageNode, item: int) -> None:
    """Add what an item has gained to its chance of being covered, and tell its options."""
    before = node.covered[item]
    after = min(before + node.gained[item], 1.0)
    node.covered[item], node.gained[item] = after, 0
    if before < 1:
        lost = 1 - (1 - after) / (1 - before)
        for k in range(node.holder_starts[item], node.holder_starts[item + 1]):
            option = node.holders[k]
            if node.fits[option]:
                loss = node.fits[option] * lost
                node.fits[option] -= loss
                for place in range(node.starts[option], node.starts[option + 1]):
                    node.expected[node.items[place]] -= loss
