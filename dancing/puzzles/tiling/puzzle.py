"""A tiling as exact cover."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from math import prod

import numpy as np

import dancing
from dancing.puzzles.kit import Picture, Pictured, cell_name, require_within
from dancing.puzzles.tiling import geometry, obstacles
from dancing.puzzles.tiling.geometry import Cell, Ints, Shape
from dancing.puzzles.tiling.layout import Layout, Look, Placement, fixed_looks
from dancing.puzzles.tiling.names import named_box, named_pieces
from dancing.puzzles.tiling.piece import Kind, Piece, require_few_cells, sort_into_kinds

Cells = Iterable[Iterable[int]]

MOST_ENTRIES = 20_000_000

_GAPS = "gaps"  # the item that counts them
_IMPOSSIBLE = "impossible"  # an item with no option, which spares a search that must fail


class Tiling(Pictured):
    """A board to be covered by pieces. Pieces that are congruent are copies of one piece.

    Args:
        board: Its cells, or a box such as "6x10". It is moved to the origin.
        pieces: `Piece`s, or names such as "pentominoes" or "L4:4".
        flips: Whether a piece may become its mirror image. By default a flat puzzle's pieces may
            be turned over, and a solid one's only rotated.
        spare: Whether copies may stay unused.
        gaps: Whether cells may stay uncovered.
        laid: The cells of each piece that is on the board from the start.
    """

    def __init__(
        self,
        board: str | Cells,
        pieces: str | Iterable[Piece],
        *,
        flips: bool | None = None,
        spare: bool = False,
        gaps: bool = False,
        laid: Iterable[Cells] = (),
    ) -> None:
        shape = named_box(board) if isinstance(board, str) else geometry.checked(board, "the board")
        self.pieces = _checked_pieces(pieces)
        shapes = [shape, *(piece.cells for piece in self.pieces)]
        dimension = max(map(geometry.dimension, shapes))
        self.board = geometry.at_origin(shape)
        self.flips = dimension == 2 if flips is None else flips
        self.spare, self.gaps = spare, gaps

        # A flat board takes an axis more where some of the pieces are solid.
        self._grid = geometry.Grid(geometry.at_origin(shape, dimension))
        self._cells = sorted(self.board)
        kinds = sort_into_kinds(self.pieces, dimension, self.flips)
        self._kinds = [kind._replace(least=0) for kind in kinds] if spare else kinds
        self._kind_of = {way: k for k, kind in enumerate(kinds) for way in kind.orientations}

        origin = geometry.corner(shape)
        self.laid = tuple(_moved_onto(shape, origin, cells) for cells in laid)
        self._laid_kinds = self._identify_laid()

    @cached_property
    def problem(self) -> dancing.Problem:
        """The puzzle as exact cover, with the board's symmetries declared."""
        by_kind = self._placements  # first, so that too many are refused at once
        builder = dancing.Builder()
        if self.explain():
            builder.primary(_IMPOSSIBLE)
        names = np.array([cell_name(cell) for cell in self._cells], dtype=object)
        for kind, item in zip(self._kinds, self._items, strict=True):
            bounds = kind.least, self._most(kind)
            if item and bounds == (0, 1) and not self._is_sparse:
                builder.secondary(*item)
            else:
                builder.primary(*item, times=bounds)
        (builder.secondary if self._is_sparse else builder.primary)(*names)
        for item, placements in zip(self._items, by_kind, strict=True):
            for cells in names[placements].tolist():
                builder.option(item + cells)
        if self.gaps and not self._is_sparse:
            self._add_gaps(builder, names.tolist())
        problem = builder.build().with_symmetries(*self._symmetries(names.tolist()))
        return problem.restrict(include=map(self._option_of, self._laid_kinds, self.laid))

    def decode(self, solution: dancing.Solution) -> Layout:
        """The layout that a solution of `problem` stands for."""
        placements = []
        for option in solution.options:
            k = bisect_right(self._starts, option) - 1
            if k < len(self._kinds):  # the options that follow are gaps
                numbers = self._placements[k][option - self._starts[k]].tolist()
                cells = tuple([self._cells[number] for number in numbers])
                placements.append(Placement(self._kinds[k].name, cells))
        return self._layout(placements)

    def explain(self) -> str | None:
        """Why there is no solution, if that can be seen without a search."""
        if reason := obstacles.by_area(self._kinds, len(self.board), self.gaps):
            return reason
        for kind, placements in zip(self._kinds, self._placements, strict=True):
            if kind.least and not len(placements):
                return f"piece {kind.name} fits nowhere on the board"
        if self.gaps:
            return None
        reached = np.zeros(len(self._cells), dtype=np.bool_)
        for placements in self._placements:
            reached[placements] = True
        if not reached.all():
            return f"no piece can cover {cell_name(self._cells[reached.argmin()])}"
        return obstacles.by_color(self._kinds, self.board)

    def picture(self) -> Picture:
        names = [self._kinds[k].name for k in self._laid_kinds]
        cells = [tuple(sorted(shape)) for shape in self.laid]
        return self._layout(map(Placement, names, cells)).picture()

    def _layout(self, placements: Iterable[Placement]) -> Layout:
        ordered = tuple(sorted(placements, key=lambda placement: placement.cells))
        return Layout(self.board, ordered, self.laid, self._fixed_looks)

    @cached_property
    def _fixed_looks(self) -> dict[str, Look] | None:
        single = all(kind.most in (0, 1) for kind in self._kinds)
        return fixed_looks([kind.name for kind in self._kinds]) if single else None

    @cached_property
    def _placements(self) -> list[Ints]:
        """By kind: a row of cell numbers for each of its options."""
        ways = [way for kind in self._kinds for way in kind.orientations]
        entries = sum(len(way) * prod(self._grid.room(way)) for way in ways)
        require_within(entries, MOST_ENTRIES, "cells in all the positions of the pieces")
        placements = [
            np.concatenate([self._grid.placements(way) for way in kind.orientations])
            for kind in self._kinds
        ]
        return [
            rows[:0] if kind.most == 0 else rows
            for kind, rows in zip(self._kinds, placements, strict=True)
        ]

    @cached_property
    def _starts(self) -> list[int]:
        """By kind, and one past the last: its first option."""
        return [0, *accumulate(map(len, self._placements))]

    @cached_property
    def _is_sparse(self) -> bool:
        """Whether most cells are gaps, so that it is quicker to place pieces than to fill cells."""
        area = len(self.board)
        return self.gaps and 2 * obstacles.area_range(self._kinds, area)[1] < area

    @cached_property
    def _items(self) -> list[list[str]]:
        """By kind: the item that counts its copies, or none where the board's area does that."""
        area, items = len(self.board), []
        taken = {_GAPS, _IMPOSSIBLE, *map(cell_name, self._cells)}
        for k, kind in enumerate(self._kinds):
            plenty = kind.most is None or kind.most >= area // kind.size
            alone = len(self._kinds) == 1 and not self.gaps and kind.least * kind.size <= area
            needless = kind.most == 0 or (plenty and (alone or kind.least == 0))
            name = kind.name
            while name in taken:
                name = f"{name}.{k}"
            taken.add(name)
            items.append([] if needless else [name])
        return items

    def _most(self, kind: Kind) -> int:
        room = len(self.board) // kind.size
        return max(kind.least, room if kind.most is None else min(kind.most, room))

    def _add_gaps(self, builder: dancing.Builder, names: list[str]) -> None:
        """Give each cell an option that leaves it empty. Counting those cuts the search short."""
        area = len(names)
        least, most = obstacles.area_range(self._kinds, area)
        counter = [_GAPS] if least else []
        builder.primary(*counter, times=(max(area - most, 0), max(area - least, 0)))
        for name in names:
            builder.option([*counter, name])

    def _symmetries(self, names: list[str]) -> Iterator[dict[Hashable, Hashable]]:
        """The motions of the board that also map the supply of pieces to itself."""
        mirrored = self._mirrored_items()
        for motion, images in self._grid.symmetries():
            swaps = mirrored if motion.reflects else {}
            if swaps is not None:
                yield dict(zip(names, [names[k] for k in images.tolist()], strict=True)) | swaps

    def _mirrored_items(self) -> dict[Hashable, Hashable] | None:
        """Pair each piece with its mirror image, or None if some image has other copies."""
        swaps: dict[Hashable, Hashable] = {}
        for kind, item, placements in zip(self._kinds, self._items, self._placements, strict=True):
            if self.flips or not len(placements):
                continue
            twin = self._kind_of.get(geometry.mirrored(kind.orientations[0]))
            if twin is None:
                return None
            other = self._kinds[twin]
            if (kind.least, self._most(kind)) != (other.least, self._most(other)):
                return None
            swaps.update(zip(item, self._items[twin], strict=True))
        return swaps

    def _identify_laid(self) -> list[int]:
        """The kind of each laid piece."""
        numbers, uses = [], Counter[int]()
        covered: set[Cell] = set()
        for shape in self.laid:
            where = f"laid at {cell_name(min(shape))}"
            if shared := covered & shape:
                raise dancing.InputError(f"two laid pieces cover {cell_name(min(shared))}")
            k = self._kind_of.get(geometry.at_origin(shape, self._grid.numbers.ndim))
            if k is None:
                proviso = "" if self.flips else ", as flips are off"
                raise dancing.InputError(
                    f"the shape of size {len(shape)} {where} is none of the pieces{proviso}"
                )
            uses[k] += 1
            if uses[k] > self._most(kind := self._kinds[k]):
                raise dancing.InputError(f"piece {kind.name} {where} is one copy too many")
            covered |= shape
            numbers.append(k)
        return numbers

    def _option_of(self, k: int, shape: Shape) -> int:
        numbers = [bisect_right(self._cells, cell) - 1 for cell in sorted(shape)]
        return self._starts[k] + int((self._placements[k] == numbers).all(axis=1).argmax())


def _checked_pieces(pieces: str | Iterable[Piece]) -> tuple[Piece, ...]:
    checked, cells = [], 0
    for piece in named_pieces(pieces) if isinstance(pieces, str) else pieces:
        if not isinstance(piece, Piece):
            raise dancing.InputError(f"expected a Piece, not {type(piece).__name__}")
        cells += len(piece.cells)
        require_few_cells(cells)
        checked.append(piece)
    if not checked:
        raise dancing.InputError("a tiling needs at least one piece")
    return tuple(checked)


def _moved_onto(board: Shape, origin: Cell, cells: Cells) -> Shape:
    """A laid piece, moved as the board is."""
    shape = geometry.checked(cells, "a laid piece")
    if outside := shape - board:
        raise dancing.InputError(f"a laid piece is off the board at {min(outside)}")
    return geometry.moved(shape, origin)
