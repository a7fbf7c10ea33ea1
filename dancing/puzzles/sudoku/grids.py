"""Full grids at random, and regions that suit them. No solver has a say, so a seed repeats."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from dancing.puzzles.kit.connection import connected
from dancing.puzzles.kit.setting import Dice
from dancing.puzzles.sudoku.geometry import Geometry

Digits = NDArray[np.uint8]  # by grid and cell

_COVERED = 1 << 14  # more options than any item has
_WIDTH = 32  # descents that take little longer than one


def full_grids(
    shape: Geometry, seed: int, numbers: range, tick: Callable[[], object], most: int = 1 << 30
) -> Digits:
    """For each number, the first solution that `most` random descents reach, or else zeros."""
    grids = np.zeros((len(numbers), len(shape.places)), np.uint8)
    tried = 0
    while tried < most and len(lacking := np.flatnonzero(grids[:, 0] == 0)):
        tick()
        tries = range(tried, tried := min(tried + max(_WIDTH // len(lacking), 1), most))
        streams = (np.random.PCG64([seed, numbers[k], t]) for k in lacking for t in tries)
        ranks = np.array([stream.random_raw(grids.shape[1] * shape.n) >> 34 for stream in streams])
        found = _descents(shape, ranks.astype(np.int32) + 1).reshape(len(lacking), len(tries), -1)
        grids[lacking] = found[np.arange(len(lacking)), (found[:, :, 0] > 0).argmax(axis=1)]
    return grids


def _descents(shape: Geometry, ranks: NDArray[np.int32]) -> Digits:
    """For each row of ranks: take the item with fewest options, and its option of highest rank.

    There is no going back, so a grid that meets a dead end comes out as zeros.
    """
    items, holders, rivals = _tables(shape)
    grids = np.zeros((len(ranks), len(shape.places)), np.uint8)
    going = np.arange(len(ranks))
    sizes = np.full((len(ranks), len(holders) + 1), shape.n, np.int32)  # the last is for padding
    # Diagonals come first, since they are seldom met by chance.
    first = sorted({cell for house in shape.houses if house.key[0] == "d" for cell in house.cells})
    for cell in [*first, *[None] * (len(shape.places) - len(first))]:
        item = sizes[:, :-1].argmin(axis=1)[going] if cell is None else np.full(len(going), cell)
        alive = sizes[going, item] > 0
        grids[going[~alive]] = 0
        going, options = going[alive], holders[item[alive]]
        chosen = options[np.arange(len(going)), ranks[going[:, None], options].argmax(axis=1)]
        grids[going, chosen // shape.n] = chosen % shape.n + 1
        row, k = np.nonzero(ranks[going[:, None], rivals[chosen]])
        grid, lost = going[row], rivals[chosen[row], k]
        ranks[grid, lost] = 0
        np.subtract.at(
            sizes.ravel(), (grid[:, None] * sizes.shape[1] + items[lost]).ravel(), np.int32(1)
        )
        sizes[going[:, None], items[chosen]] = _COVERED
    return grids


@lru_cache(maxsize=1)
def _tables(shape: Geometry) -> tuple[NDArray[np.intp], ...]:
    """The items of each option, the options of each item, and the rivals of each option."""
    n, cells = shape.n, len(shape.places)
    digits, houses = np.arange(n), np.array([house.cells for house in shape.houses])
    in_houses = (houses[:, None, :] * n + digits[:, None]).reshape(-1, n)
    holders = np.vstack([np.arange(cells * n).reshape(cells, n), in_houses])
    numbers = {house.key: k for k, house in enumerate(shape.houses)}
    items = np.full((cells, n, 1 + max(map(len, shape.holders))), len(holders))
    peers = [
        {other for house in held for other in house.cells} - {cell}
        for cell, held in enumerate(shape.holders)
    ]
    # An option pads the row of its own rivals, since it is covered whatever is counted.
    rivals = np.arange(cells * n).reshape(cells, n, 1).repeat(n + max(map(len, peers)), axis=2)
    for cell, held in enumerate(shape.holders):
        firsts = [cells + numbers[house.key] * n for house in held]  # their items for digit 1
        others = np.array(sorted(peers[cell]))
        items[cell, :, 0] = cell
        items[cell, :, 1 : 1 + len(held)] = firsts + digits[:, None]
        rivals[cell, :, :n] = holders[cell]
        rivals[cell, :, n : n + len(others)] = others * n + digits[:, None]
    return items.reshape(cells * n, -1), holders, rivals.reshape(cells * n, -1)


def banded_regions(n: int) -> list[list[int]]:
    """Rows of labels for boxes of any size. For a prime they are stepped, and low, to be filled."""
    bands = n // max(height for height in range(2, isqrt(n) + 1) if height == 2 or n % height == 0)
    tops = [k * n // bands for k in range(bands + 1)]
    return [
        [top + (column * (end - top) + row - top) // n for column in range(n)]
        for top, end in pairwise(tops)
        for row in range(top, end)
    ]


def warped_regions(shape: Geometry, dice: Dice, grid: Sequence[int] = ()) -> list[int] | None:
    """A label for each cell, after regions trade cells. A `grid` is kept as a solution."""
    n = shape.n
    start = [int(held[2].key[1:]) for held in shape.holders]
    labels = start.copy()
    regions = {label: {k for k in range(n * n) if start[k] == label} for label in set(start)}
    for _ in range(n * n * (20 if grid else 8)):
        cell = dice.below(n * n)
        ours, theirs = labels[cell], labels[dice.choice(list(neighbours(cell, n)))]
        twin = dice.choice(
            [k for k in sorted(regions[theirs]) if not grid or grid[k] == grid[cell]]
        )
        # Few trades keep a grid, so none of those is undone.
        if ours == theirs or (grid and (start[cell], start[twin]) == (theirs, ours)):
            continue
        traded = {label: regions[label] ^ {cell, twin} for label in (ours, theirs)}
        if all(len(connected(cells, lambda k: neighbours(k, n))) == 1 for cells in traded.values()):
            regions.update(traded)
            labels[cell], labels[twin] = theirs, ours
    moved = sum(a != b for a, b in zip(start, labels, strict=True))
    return labels if moved >= n else None


def neighbours(cell: int, n: int) -> Iterator[int]:
    row, column = divmod(cell, n)
    inside = {-n: row > 0, -1: column > 0, 1: column < n - 1, n: row < n - 1}
    return (cell + step for step, fits in inside.items() if fits)
