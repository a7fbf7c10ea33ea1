"""A tiling as items and options. Their order is part of a checkpoint's fingerprint."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

import dancing
from dancing.puzzles.kit import cell_name, refusing_distinct, require_within
from dancing.puzzles.tiling.board import Board
from dancing.puzzles.tiling.geometry import Cell, Ints, Shape
from dancing.puzzles.tiling.grids import Motion
from dancing.puzzles.tiling.layout import Placement
from dancing.puzzles.tiling.obstacles import area_range
from dancing.puzzles.tiling.piece import Form, Kind

MOST_ENTRIES = 20_000_000
MOST_IMAGES = 40_000_000  # of items and options, under all the symmetries of a torus

_GAPS = "gaps"  # the item that counts them
_IMPOSSIBLE = "impossible"  # an item with no option, which spares a search that must fail
_UNLISTED = "this torus has too many symmetries to list, so tilings cannot be taken up to them"

Symmetry = dict[Hashable, Hashable]


class Encoding:
    """An option for each placement of each kind in turn, and then perhaps one for each gap.

    `motions` are those that every piece may undergo. If `marks_show`, a piece that covers the same
    cells with its marks elsewhere is another placement. A secondary item for each cell and mark
    then tells their options apart, as the symmetries need.
    """

    def __init__(
        self,
        board: Board,
        kinds: list[Kind],
        motions: Sequence[Motion],
        most_gaps: int | None,
        mirrors_apart: bool,
        marks_show: bool,
    ) -> None:
        self._board, self._kinds, self._motions = board, kinds, motions
        self._mirrors_apart, self._marks_show = mirrors_apart, marks_show
        self._area, self._optional = len(board.cells), int(board.optional.sum())
        self.most_gaps = self._optional if most_gaps is None else min(most_gaps, self._optional)

    def problem(self, impossible: bool) -> dancing.Problem:
        by_kind = self.placements  # first, so that too many are refused at once
        builder = dancing.Builder()
        if impossible:
            builder.primary(_IMPOSSIBLE)
        names = np.array([cell_name(cell) for cell in self._board.cells], dtype=object)
        for kind, item in zip(self._kinds, self._items, strict=True):
            bounds = kind.least, kind.most_in(self._area)
            if item and bounds == (0, 1) and not self._is_sparse:
                builder.secondary(*item)
            else:
                builder.primary(*item, times=bounds)
        loose = self._board.optional & self._is_sparse
        builder.primary(*names[~loose])
        builder.secondary(*names[loose])
        shades = range(1, len(self._shades))
        shaded = np.array([[cell, *(f"{cell}-{k}" for k in shades)] for cell in names], object)
        builder.secondary(*shaded[:, 1:].flat)
        for item, placements, codes in zip(self._items, by_kind, self._codes, strict=True):
            if shades:
                for row, cells in zip(codes, names[placements].tolist(), strict=True):
                    builder.option([*item, *cells, *shaded.flat[row[row % len(self._shades) > 0]]])
            else:
                for cells in names[placements].tolist():
                    builder.option(item + cells)
        if self.most_gaps and not self._is_sparse:
            self._add_gaps(builder, names[self._board.optional].tolist())
        problem = builder.build()
        if self._board.torus:
            order = self._area * len(self._board.grid.motions(len(self._motions[0].matrix)))
            if order * (self._area + problem.option_count) > MOST_IMAGES:
                return refusing_distinct(problem, _UNLISTED)
        return problem.with_symmetries(*self._symmetries(shaded))

    def placement(self, option: int) -> Placement | None:
        """What an option stands for, unless that is a gap."""
        k = bisect_right(self._starts, option) - 1
        if k == len(self._kinds):
            return None
        numbers, cells = self.placements[k][option - self._starts[k]].tolist(), self._board.cells
        return Placement(self._kinds[k].name, tuple([cells[number] for number in numbers]))

    def options_covering(self, shape: Shape) -> dict[int, int]:
        """The options that cover just these cells, each with its kind."""
        numbers = [bisect_left(self._board.cells, cell) for cell in sorted(shape)]
        return {
            self._starts[k] + int(row): k
            for k, placements in enumerate(self.placements)
            if placements.shape[1] == len(numbers)
            for row in np.flatnonzero((placements == numbers).all(axis=1))
        }

    def out_of_reach(self) -> Cell | None:
        """The first cell that must be covered, and cannot be."""
        reached = self._board.optional.copy()
        for placements in self.placements:
            reached[placements] = True
        return None if reached.all() else self._board.cells[reached.argmin()]

    @cached_property
    def placements(self) -> list[Ints]:
        """By kind: a row of cell numbers for each of its options."""
        return [codes // len(self._shades) for codes in self._codes]

    @cached_property
    def _codes(self) -> list[Ints]:
        return self._coded(self._shades)

    @cached_property
    def _shades(self) -> list[Hashable]:
        """None, and then the marks of the pieces, if these tell some placements apart."""
        marks = {mark for kind in self._kinds for _, mark in kind.orientations[0].marks}
        if not (self._marks_show and marks):
            return [None]
        shades: list[Hashable] = [None, *sorted(marks, key=str)]
        pairs = zip(self._coded(shades), self._coded([None]), strict=True)
        return shades if any(len(marked) > len(plain) for marked, plain in pairs) else [None]

    def _coded(self, shades: list[Hashable]) -> list[Ints]:
        """The placements, with each cell as its number times the shades, plus its own shade."""
        numbers = {shade: k for k, shade in enumerate(shades)}

        def codes(form: Form) -> Ints:
            marks = dict(form.marks)
            own = np.array(
                [numbers.get(marks.get(cell), 0) for cell in sorted(form.cells)], np.int32
            )
            return np.sort(self._board.placements(form) * len(shades) + own)

        forms = [form for kind in self._kinds for form in kind.orientations]
        entries = sum(len(form.cells) * self._board.positions(form) for form in forms)
        require_within(entries, MOST_ENTRIES, "cells in all the positions of the pieces")
        by_kind = []
        for kind in self._kinds:
            rows = np.concatenate([codes(form) for form in kind.orientations])
            rows = np.unique(rows, axis=0) if self._may_coincide else rows
            by_kind.append(rows[:0] if kind.most == 0 else rows)
        return by_kind

    @cached_property
    def _may_coincide(self) -> bool:
        """Whether different forms can cover the same cells."""
        shapes = [form.cells for kind in self._kinds for form in kind.orientations]
        marked = any(kind.orientations[0].marks for kind in self._kinds)
        return self._board.torus or marked or len(set(shapes)) < len(shapes)

    @cached_property
    def _starts(self) -> list[int]:
        """By kind, and one past the last: its first option."""
        return [0, *accumulate(map(len, self.placements))]

    @cached_property
    def _is_sparse(self) -> bool:
        """Whether most optional cells are gaps, so that it is quicker not to place the gaps."""
        covered = area_range(self._kinds, self._area)[1] - (self._area - self._optional)
        return 0 < self.most_gaps == self._optional > 2 * covered

    @cached_property
    def _items(self) -> list[list[str]]:
        """By kind: the item that counts its copies, or none where the board's area does that."""
        area, items = self._area, []
        taken = {_GAPS, _IMPOSSIBLE, *map(cell_name, self._board.cells)}
        shared = self._sizes_that_coincide()  # only an item would tell their options apart
        for k, kind in enumerate(self._kinds):
            plenty = kind.most is None or kind.most >= area // kind.size
            alone = len(self._kinds) == 1 and not self.most_gaps and kind.least * kind.size <= area
            settled = plenty and (alone or kind.least == 0) and kind.size not in shared
            name = kind.name
            while name in taken:
                name = f"{name}.{k}"
            taken.add(name)
            items.append([] if kind.most == 0 or settled else [name])
        return items

    def _sizes_that_coincide(self) -> set[int]:
        """The sizes at which two kinds can cover the same cells."""
        sizes = set()
        for size in {kind.size for kind in self._kinds} if self._may_coincide else ():
            rows = np.concatenate([rows for rows in self.placements if rows.shape[1] == size])
            if len(np.unique(rows, axis=0)) < len(rows):
                sizes.add(size)
        return sizes

    def _add_gaps(self, builder: dancing.Builder, names: list[str]) -> None:
        """Give each cell an option that leaves it empty. Counting those cuts the search short."""
        least, most = area_range(self._kinds, self._area)
        counter = [_GAPS] if least or self.most_gaps < len(names) else []
        bounds = [min(max(self._area - covered, 0), self.most_gaps) for covered in (most, least)]
        builder.primary(*counter, times=(bounds[0], bounds[1]))
        for name in names:
            builder.option([*counter, name])

    def _symmetries(self, names: NDArray[np.object_]) -> Iterator[Symmetry]:
        """The motions of the board that also map the supply of pieces to itself.

        `names` has a row of items for each cell.
        """
        known: dict[Hashable, Symmetry | None] = {}
        for motion, images in self._board.symmetries():
            if motion.reflects and self._mirrors_apart:
                continue
            # Where pieces rotate, all reflections do the same to them.
            key = motion.reflects if len(self._motions) > 2 else motion
            if key not in known:
                known[key] = self._swapped_items(motion)
            if (swaps := known[key]) is not None:
                yield dict(zip(names.flat, names[images].flat, strict=True)) | swaps

    def _swapped_items(self, motion: Motion) -> Symmetry | None:
        """Pair each kind with its image, or None if some image is lacking or has other copies."""
        swaps: Symmetry = {}
        if motion in self._motions:
            return swaps
        numbers = {frozenset(kind.orientations): k for k, kind in enumerate(self._kinds)}
        for kind, item, placements in zip(self._kinds, self._items, self.placements, strict=True):
            if len(placements):
                forms = (form.images(self._board.grid, [motion])[0] for form in kind.orientations)
                if (twin := numbers.get(frozenset(forms))) is None:
                    return None
                other, area = self._kinds[twin], self._area
                if (kind.least, kind.most_in(area)) != (other.least, other.most_in(area)):
                    return None
                swaps.update(zip(item, self._items[twin], strict=True))
        return swaps
