"""The grids: squares and cubes, hexagons, and triangles.

Hexagons and triangles lie in rows, each half a side to the left of the one above, so that a box of
cells is a parallelogram. A triangle points up if its column is even.

       (0,0) (0,1) (0,2)           /0\\1/2\\3/
    (1,0) (1,1) (1,2)            /0\\1/2\\3/
"""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations, product
from textwrap import dedent
from typing import ClassVar, NamedTuple

import numpy as np

from dancing import InputError
from dancing.puzzles.kit.connection import connected
from dancing.puzzles.tiling import geometry
from dancing.puzzles.tiling.geometry import Cell, Ints, Shape

Rows = Sequence[Sequence[str | None]]  # of marks, with None where there is no cell


class Motion(NamedTuple):
    """A rotation or reflection that maps a grid to itself."""

    matrix: tuple[tuple[int, ...], ...]  # by axis: the image of a step along it
    reflects: bool


@dataclass(frozen=True)
class Grid:
    """Squares, and cubes of any dimension. The other grids state where they differ."""

    name: ClassVar[str] = "square"

    def strides(self, dimension: int) -> tuple[int, ...]:
        """The least shift along each axis that maps the grid to itself."""
        return (1,) * dimension

    def motions(self, dimension: int) -> tuple[Motion, ...]:
        """Every one: the identity first, and then the mirror between left and right."""
        return _cubic_motions(dimension)

    def turned(self, cells: Ints, motion: Motion) -> Ints:
        """The image of each row of `cells`, moved together to the origin."""
        image: Ints = cells @ np.array(motion.matrix, dtype=np.int32)
        image -= image.min(axis=0)
        return image

    def steps(self, cell: Cell) -> Iterable[Cell]:
        """From a cell to those that share an edge with it."""
        return _cubic_steps(len(cell))

    def lines(self, rows: Rows, hole: str) -> list[str]:
        """A layer as text."""
        return [" ".join([mark or hole for mark in row]) for row in rows]

    def box(self, *sides: int) -> Shape:
        return geometry.box(*sides)

    def parallelogram(self, rows: int, columns: int) -> Shape:
        return frozenset((r, c + rows - 1 - r) for r, c in self.box(rows, columns))

    def triangle(self, side: int) -> Shape:
        stride = self.strides(2)[1]
        return frozenset((r, c) for r, c in self.box(side, side) if c <= stride * r)

    def hexagon(self, top: int, right: int, left: int) -> Shape:
        """With these three upper sides."""
        raise InputError("a hexagon needs the hex or the triangle grid")

    def corner(self, shape: Shape) -> Cell:
        """The greatest shift that leaves no coordinate of a shape negative."""
        least = list(map(min, zip(*shape, strict=True)))
        return tuple(a - a % b for a, b in zip(least, self.strides(len(least)), strict=True))

    def at_origin(self, shape: Shape) -> Shape:
        return geometry.moved(shape, self.corner(shape))

    def sides(self, shape: Shape) -> tuple[int, ...]:
        """Of the box around a shape that is at the origin, in whole strides."""
        most = list(map(max, zip(*shape, strict=True)))
        return tuple(a - a % b + b for a, b in zip(most, self.strides(len(most)), strict=True))

    def neighbours(self, cell: Cell, torus: Sequence[int] | None = None) -> list[Cell]:
        """`torus` has the sides of a box whose opposite faces are joined."""
        if len(cell) == 2 and not torus:  # three times as fast, for large pictures
            return [(cell[0] + down, cell[1] + right) for down, right in self.steps(cell)]
        cells = [tuple(map(operator.add, cell, step)) for step in self.steps(cell)]
        return [tuple(map(operator.mod, cell, torus)) for cell in cells] if torus else cells

    def parts(self, cells: Iterable[Cell], torus: Sequence[int] | None = None) -> list[Shape]:
        """The shapes formed by cells that share an edge, in reading order."""
        return connected(cells, lambda cell: self.neighbours(cell, torus))


class Hexagons(Grid):
    name = "hex"

    def motions(self, dimension: int) -> tuple[Motion, ...]:
        self._require_flat(dimension)
        return _SIXFOLD_MOTIONS

    def steps(self, cell: Cell) -> Iterable[Cell]:
        return _SIX_STEPS

    def lines(self, rows: Rows, hole: str) -> list[str]:
        return _staggered([" ".join(_holed(row, hole)) for row in rows], 1)

    def box(self, *sides: int) -> Shape:
        self._require_flat(len(sides))
        return geometry.box(*sides)

    def parallelogram(self, rows: int, columns: int) -> Shape:
        return self.box(rows, columns)

    def hexagon(self, top: int, right: int, left: int) -> Shape:
        geometry.require_sides(top, right, left)
        cells = self.box(right + left - 1, top + right - 1)
        return frozenset((r, c) for r, c in cells if -left < c - r < top)

    def corner(self, shape: Shape) -> Cell:
        self._require_flat(geometry.dimension(shape))
        return super().corner(shape)

    def _require_flat(self, dimension: int) -> None:
        if dimension != 2:
            raise InputError(f"the {self.name} grid has 2 dimensions, not {dimension}")


class Triangles(Hexagons):
    """Their corners are the centres of hexagons, so the two grids have the same motions."""

    name = "triangle"

    def strides(self, dimension: int) -> tuple[int, ...]:
        return 1, 2

    def turned(self, cells: Ints, motion: Motion) -> Ints:
        row, (rhombus, down) = cells[:, 0], np.divmod(cells[:, 1], 2)
        centres = np.column_stack([3 * row + 2 - down, 3 * rhombus + 1 + down])  # in thirds
        whole, thirds = np.divmod(centres @ np.array(motion.matrix, dtype=np.int32), 3)
        whole -= whole.min(axis=0)
        return np.column_stack([whole[:, 0], 2 * whole[:, 1] + thirds[:, 1] - 1])

    def steps(self, cell: Cell) -> Iterable[Cell]:
        return (0, -1), (0, 1), (-1, -1) if cell[1] % 2 else (1, 1)

    def lines(self, rows: Rows, hole: str) -> list[str]:
        lines = []
        for row in rows:
            marks = [" ", *_holed(row, hole), " "]
            sides = [
                " " if marks[k] == marks[k + 1] == " " else "/\\"[k % 2]
                for k in range(len(row) + 1)
            ]
            lines.append("".join(map(operator.add, sides, marks[1:])))
        return _staggered(lines, 2)

    def box(self, *sides: int) -> Shape:
        self._require_flat(len(sides))
        return geometry.box(sides[0], 2 * sides[1])

    def hexagon(self, top: int, right: int, left: int) -> Shape:
        geometry.require_sides(top, right, left)
        cells = self.box(right + left, top + right)
        return frozenset((r, c) for r, c in cells if -left < (c + 1) // 2 - r <= top)


SQUARE, HEX, TRIANGLE = _GRIDS = Grid(), Hexagons(), Triangles()

_SIX_STEPS = (0, 1), (-1, 0), (-1, -1), (0, -1), (1, 0), (1, 1)  # anticlockwise
_SIXFOLD_MOTIONS = tuple(
    motion
    for k in range(6)
    for motion in (
        Motion((_SIX_STEPS[k - 2], _SIX_STEPS[k]), False),
        Motion((_SIX_STEPS[k - 1], _SIX_STEPS[k - 3]), True),
    )
)


def grid_named(name: str) -> Grid:
    for grid in _GRIDS:
        if grid.name == name:
            return grid
    raise InputError(f"the grid is square, hex or triangle, not {name!r}")


@cache
def _cubic_motions(dimension: int) -> tuple[Motion, ...]:
    """Their order is that of the options, and so part of a checkpoint's fingerprint."""
    span, motions = range(dimension), []
    for axes, signs in product(permutations(span), product((1, -1), repeat=dimension)):
        matrix = tuple(tuple(signs[k] * (axes[k] == axis) for k in span) for axis in span)
        swaps = sum(a > b for a, b in combinations(axes, 2))
        motions.append(Motion(matrix, (swaps + signs.count(-1)) % 2 == 1))
    return tuple(motions)


@cache
def _cubic_steps(dimension: int) -> list[Cell]:
    span = range(dimension)
    return [tuple(sign * (k == axis) for k in span) for axis in span for sign in (-1, 1)]


def _holed(row: Sequence[str | None], hole: str) -> list[str]:
    """A row with `hole` where a cell is missing between others, and spaces at its ends."""
    inside = [k for k, mark in enumerate(row) if mark] or [-1, len(row)]  # no line is blank
    return [mark or (hole if inside[0] < k < inside[-1] else " ") for k, mark in enumerate(row)]


def _staggered(lines: list[str], shift: int) -> list[str]:
    indented = [" " * shift * (len(lines) - r) + line.rstrip() for r, line in enumerate(lines)]
    return dedent("\n".join(indented)).split("\n")
