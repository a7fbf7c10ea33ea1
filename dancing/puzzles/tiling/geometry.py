"""Shapes made of unit cells, in any dimension. Nothing here knows about exact cover.

A *cell* is (row, column) or (layer, row, column), a *shape* is a set of cells, and a *motion* is a
rotation or reflection that maps the grid to itself.
"""

import operator
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, permutations, product
from math import prod
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing import InputError
from dancing.puzzles.kit import require_within

Cell = tuple[int, ...]
Shape = frozenset[Cell]
Ints = NDArray[np.int32]

MOST_CELLS = 250_000  # in the box around a shape
MOST_DIMENSIONS = 4


class Motion(NamedTuple):
    axes: tuple[int, ...]  # coordinate k of the image comes from coordinate axes[k]
    signs: tuple[int, ...]

    @property
    def reflects(self) -> bool:
        swaps = sum(a > b for a, b in combinations(self.axes, 2))
        return (swaps + self.signs.count(-1)) % 2 == 1

    def apply(self, cells: Ints) -> Ints:
        """The image of each row of `cells`, moved together to the origin."""
        image: Ints = cells[:, self.axes] * np.array(self.signs, dtype=np.int32)
        image -= image.min(axis=0)
        return image


@cache
def motions(dimension: int) -> tuple[Motion, ...]:
    """Every rotation and reflection, the identity first."""
    ways = product(permutations(range(dimension)), product((1, -1), repeat=dimension))
    return tuple(Motion(axes, signs) for axes, signs in ways)


def box(*sides: int) -> Shape:
    """The cells of a rectangle (rows, columns) or a block (layers, rows, columns).

    >>> sorted(box(1, 2))
    [(0, 0), (0, 1)]
    """
    if not all(isinstance(side, Integral) and side >= 1 for side in sides):
        raise InputError("every side of a box must be a whole number, and at least 1")
    _require_room(sides)
    return frozenset(product(*map(range, sides)))


def checked(cells: Iterable[Iterable[int]], name: str) -> Shape:
    """A caller's cells as a shape of a size that we can work with."""
    try:
        shape = frozenset(tuple(map(operator.index, cell)) for cell in cells)
    except TypeError:
        raise InputError(f"{name}: expected cells such as (row, column)") from None
    if not shape:
        raise InputError(f"{name} has no cells")
    if len(set(map(len, shape))) > 1:
        raise InputError(f"{name}: its cells differ in their number of coordinates")
    _require_room(extent(shape))
    return shape


def dimension(shape: Shape) -> int:
    return len(next(iter(shape)))


def corner(shape: Shape) -> Cell:
    """The least coordinates of the box around a shape."""
    return tuple(map(min, zip(*shape, strict=True)))


def extent(shape: Shape) -> tuple[int, ...]:
    """The sides of the box around a shape."""
    return tuple(max(axis) - min(axis) + 1 for axis in zip(*shape, strict=True))


def at_origin(shape: Shape, dimensions: int = 0) -> Shape:
    """A shape with its corner at the origin, and with leading axes added up to `dimensions`."""
    padding = (0,) * (dimensions - dimension(shape))
    shape = moved(shape, corner(shape))
    return frozenset(padding + cell for cell in shape) if padding else shape


def moved(shape: Shape, origin: Cell) -> Shape:
    """A shape as seen from `origin`."""
    if not any(origin):
        return shape
    return frozenset(tuple(map(operator.sub, cell, origin)) for cell in shape)


def mirrored(shape: Shape) -> Shape:
    return at_origin(frozenset((-cell[0], *cell[1:]) for cell in shape))


def as_array(shape: Shape) -> Ints:
    """The cells of a shape as rows, in reading order."""
    return np.array(sorted(shape), dtype=np.int32)


def orientations(shape: Shape, flips: bool) -> tuple[Shape, ...]:
    """The different ways in which a shape can lie at the origin."""
    cells = as_array(shape)
    allowed = (motion for motion in motions(dimension(shape)) if flips or not motion.reflects)
    images = (motion.apply(cells).tolist() for motion in allowed)
    return tuple(dict.fromkeys(frozenset(map(tuple, image)) for image in images))


def neighbours(cell: Cell) -> Iterator[Cell]:
    for axis, at in enumerate(cell):
        yield (*cell[:axis], at - 1, *cell[axis + 1 :])
        yield (*cell[:axis], at + 1, *cell[axis + 1 :])


def connected_parts(cells: Iterable[Cell]) -> list[Shape]:
    """The shapes formed by cells that share an edge, in reading order."""
    unseen = set(cells)
    parts = []
    for seed in sorted(unseen):
        if seed in unseen:
            unseen.remove(seed)
            part = [seed]
            for cell in part:
                beside = unseen.intersection(neighbours(cell))
                unseen -= beside
                part += beside
            parts.append(frozenset(part))
    return parts


def imbalance(shape: Shape) -> int:
    """How many more cells of one colour than of the other a shape has on a chessboard."""
    return abs(2 * sum(sum(cell) % 2 for cell in shape) - len(shape))


class Grid:
    """A board at the origin, with its cells numbered in reading order."""

    def __init__(self, shape: Shape) -> None:
        self.cells = as_array(shape)
        self.numbers = np.full(extent(shape), -1, dtype=np.int32)  # -1 where there is no cell
        self.numbers[tuple(self.cells.T)] = np.arange(len(shape))

    def room(self, shape: Shape) -> list[int]:
        """How many positions `shape` can take along each axis of the box around the board."""
        return [max(a - b + 1, 0) for a, b in zip(self.numbers.shape, extent(shape), strict=True)]

    def placements(self, shape: Shape) -> Ints:
        """A row of increasing cell numbers for each place where `shape` fits without turning."""
        if 0 in (room := self.room(shape)):
            return np.empty((0, len(shape)), dtype=np.int32)
        # The board as each cell of the shape sees it, while the shape slides through its room.
        views = [
            self.numbers[tuple(map(slice, cell, map(operator.add, cell, room)))]
            for cell in sorted(shape)
        ]
        fits = np.ones(room, dtype=np.bool_)
        for view in views:
            fits &= view >= 0
        return np.stack([view[fits] for view in views], axis=1)

    def symmetries(self) -> Iterator[tuple[Motion, Ints]]:
        """Each motion that maps the board to itself, with the number that it gives each cell."""
        sides = self.numbers.shape
        for motion in motions(len(sides)):
            if tuple(sides[axis] for axis in motion.axes) == sides:
                images = self.numbers[tuple(motion.apply(self.cells).T)]
                if images.min() >= 0:
                    yield motion, images


def _require_room(sides: tuple[int, ...]) -> None:
    if not 2 <= len(sides) <= MOST_DIMENSIONS:
        raise InputError(f"a shape has 2 to {MOST_DIMENSIONS} dimensions, not {len(sides)}")
    require_within(prod(sides), MOST_CELLS, "cells in the box around a shape")
