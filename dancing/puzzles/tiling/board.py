"""A board as numbered cells: where a piece fits on it, and its symmetries."""

from collections.abc import Collection, Hashable, Iterator
from math import prod

import numpy as np
from numpy.typing import NDArray

from dancing.puzzles.tiling import geometry
from dancing.puzzles.tiling.geometry import Ints, Shape
from dancing.puzzles.tiling.grids import Grid, Motion
from dancing.puzzles.tiling.piece import Form, Marks

Matches = Collection[tuple[Hashable, Hashable]]  # a piece's mark, and one of the board's


class Board:
    """A shape at the origin, with its cells numbered in reading order.

    A flat one takes an axis more where `dimension` says that some of the pieces are solid.
    """

    def __init__(
        self,
        grid: Grid,
        shape: Shape,
        dimension: int,
        torus: bool,
        optional: Shape,
        marks: Marks,
        matches: Matches | None,
    ) -> None:
        self.grid, self.torus, self._matches = grid, torus, matches
        self.cells = sorted(shape)
        self.optional = np.array([cell in optional for cell in self.cells])
        self._marks = {mark: k for k, mark in enumerate(dict.fromkeys([None, *marks.values()]))}
        self._marked = np.array([self._marks[marks.get(cell)] for cell in self.cells])

        missing = dimension - geometry.dimension(shape)
        self._places = np.pad(np.array(self.cells, dtype=np.int32), ((0, 0), (missing, 0)))
        self._sides = (1,) * missing + grid.sides(shape)
        self._strides = grid.strides(dimension)
        self._numbers = np.full(self._sides, -1, dtype=np.int32)  # -1 where there is no cell
        self._numbers[tuple(self._places.T)] = np.arange(len(shape))

    def positions(self, form: Form) -> int:
        """How many it has in the box around the board."""
        return prod(self._room(form))

    def placements(self, form: Form) -> Ints:
        """For each place where `form` fits without turning, the numbers of its sorted cells."""
        cells, room = sorted(form.cells), self._room(form)
        if 0 in room:
            return np.empty((0, len(cells)), dtype=np.int32)
        # The board as each cell of the form sees it, while the form slides through its room.
        views = [self._view(cell, room) for cell in cells]
        fits = np.ones(room, dtype=np.bool_)
        marks = dict(form.marks)
        for cell, view in zip(cells, views, strict=True):
            fits &= view >= 0
            if marks.get(cell) is not None:
                fits &= self._accepts(marks[cell])[self._marked[view]]
        rows: Ints = np.stack([view[fits] for view in views], axis=1)
        if self.torus:
            rows = rows[np.diff(np.sort(rows)).all(axis=1)]  # or it would overlap itself
        return rows

    def symmetries(self) -> Iterator[tuple[Motion, Ints]]:
        """Motions that map the board to itself, with the number that each gives to each cell.

        On a torus they come with shifts, and are just enough to generate all the others.
        """
        motions = self.grid.motions(len(self._sides))
        for motion in motions:
            image = self.grid.turned(self._places, motion)
            if not self.torus:
                shifts = np.zeros_like(image[:1])[: int((image < self._sides).all())]
            elif (self._periods @ motion.matrix % self._periods.diagonal()).any():
                continue  # it would not map copies of the box to copies of the box
            else:
                shifts = self._places - image[0]
            if (numbers := self._first_match(image, shifts)) is not None:
                yield motion, numbers
        if self.torus:
            shifts = np.unique((self._places - self._places[0]) % self._sides, axis=0)[1:]
            for axis in range(len(self._sides)):  # the least that begin at each are a basis
                beginning = shifts[(shifts != 0).argmax(axis=1) == axis]
                if (numbers := self._first_match(self._places, beginning)) is not None:
                    yield motions[0], numbers

    @property
    def _periods(self) -> NDArray[np.int64]:
        return np.diag(np.array(self._sides) // self._strides)

    def _first_match(self, image: Ints, shifts: Ints) -> Ints | None:
        """The numbers of the cells of `image` under the first shift that makes it the board."""
        traits = 2 * self._marked + self.optional
        for shift in shifts[(shifts % self._strides == 0).all(axis=1)]:
            numbers: Ints = self._numbers[tuple(((image + shift) % self._sides).T)]
            if numbers.min() >= 0 and (traits[numbers] == traits).all():
                return numbers
        return None

    def _room(self, form: Form) -> list[int]:
        """How many positions a form can take along each axis."""
        taken = self._strides if self.torus else self.grid.sides(form.cells)
        return [
            max((side - length) // stride + 1, 0)
            for side, length, stride in zip(self._sides, taken, self._strides, strict=True)
        ]

    def _view(self, cell: geometry.Cell, room: list[int]) -> Ints:
        spans = [
            slice(at, at + positions * stride, stride)
            for at, positions, stride in zip(cell, room, self._strides, strict=True)
        ]
        if not self.torus:
            return self._numbers[tuple(spans)]
        wrapped = (np.r_[span] % side for span, side in zip(spans, self._sides, strict=True))
        return self._numbers[np.ix_(*wrapped)]

    def _accepts(self, mark: Hashable) -> NDArray[np.bool_]:
        """By mark of the board: whether a piece's `mark` may lie on it."""
        matches = [(mark, mark)] if self._matches is None else self._matches
        return np.array([own is None or (mark, own) in matches for own in self._marks])
