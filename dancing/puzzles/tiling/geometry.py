"""Shapes made of unit cells, in any dimension. Nothing here knows about exact cover.

A *cell* is (row, column) or (layer, row, column), and a *shape* is a set of cells.
"""

import operator
from collections.abc import Iterable
from itertools import chain, product
from math import prod
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from dancing import InputError
from dancing.puzzles.kit import listed, require_within

Cell = tuple[int, ...]
Shape = frozenset[Cell]
Cells = Iterable[Iterable[int]]  # as a caller gives them
Ints = NDArray[np.int32]

MOST_CELLS = 250_000  # in the box around a shape
MOST_IN_PIECES = 50_000  # cells, in one copy of each
MOST_DIMENSIONS = 4


def box(*sides: int) -> Shape:
    """The cells of a rectangle (rows, columns) or a block (layers, rows, columns).

    >>> sorted(box(1, 2))
    [(0, 0), (0, 1)]
    """
    require_sides(*sides)
    require_room(sides)
    return frozenset(product(*map(range, sides)))


def require_sides(*sides: int) -> None:
    if not all(isinstance(side, Integral) and side >= 1 for side in sides):
        raise InputError("every side of a shape must be a whole number, and at least 1")


def checked(cells: Cells, name: str) -> Shape:
    """A caller's cells as a shape of a size that we can work with."""
    try:
        given = list(map(tuple, listed(cells, f"cells of {name}")))
        shape = frozenset(tuple(map(operator.index, cell)) for cell in given)
    except TypeError:
        raise InputError(f"{name}: expected cells such as (row, column)") from None
    if {*chain(*shape)} <= {0, 1} and (len(shape) < len(given) or bool in map(type, chain(*given))):
        raise InputError(f"{name}: expected cells such as (row, column), not rows of 0s and 1s")
    if not shape:
        raise InputError(f"{name} has no cells")
    if len(set(map(len, shape))) > 1:
        raise InputError(f"{name}: its cells differ in their number of coordinates")
    require_room(extent(shape))
    return shape


def dimension(shape: Shape) -> int:
    return len(next(iter(shape)))


def extent(shape: Shape) -> tuple[int, ...]:
    """The sides of the box around a shape."""
    return tuple(max(axis) - min(axis) + 1 for axis in zip(*shape, strict=True))


def is_flat(shape: Shape) -> bool:
    return sum(side > 1 for side in extent(shape)) <= 2


def moved(shape: Shape, origin: Cell) -> Shape:
    """A shape as seen from `origin`."""
    if not any(origin):
        return shape
    return frozenset(tuple(map(operator.sub, cell, origin)) for cell in shape)


def padded(cell: Cell, dimensions: int) -> Cell:
    """With leading axes added, as a flat shape lies in a solid."""
    return (0,) * (dimensions - len(cell)) + cell


def require_few_cells(cells: int) -> None:
    require_within(cells, MOST_IN_PIECES, "cells in the pieces")


def require_room(sides: tuple[int, ...]) -> None:
    if not 2 <= len(sides) <= MOST_DIMENSIONS:
        raise InputError(f"a shape has 2 to {MOST_DIMENSIONS} dimensions, not {len(sides)}")
    require_within(prod(sides), MOST_CELLS, "cells in the box around a shape")
