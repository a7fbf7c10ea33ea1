"""Pieces, their numbers of copies, and the merging of those that are alike."""

import operator
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from dancing import InputError
from dancing.puzzles.kit import require_within
from dancing.puzzles.tiling import geometry
from dancing.puzzles.tiling.geometry import Cell, Cells, Shape
from dancing.puzzles.tiling.grids import Grid, Motion, grid_named

Copies = int | tuple[int, int | None] | None  # exact; from least to most; or any number
Marks = Mapping[Cell, Hashable]

MOST_COPIES = 1_000_000_000


@dataclass(frozen=True, init=False)
class Piece:
    """A shape to be placed `copies` times: a number, a (least, most) pair, or None for any.

    `marks` gives some of its cells a mark, which must match that of the board. A piece that is
    `one_sided` is not turned over, unless its tiling has `flips=True`.

    >>> Piece("domino", [(0, 0), (0, 1)], copies=None).copies
    (0, None)
    """

    name: str
    cells: Shape
    copies: tuple[int, int | None]  # the most is None where there is no limit
    grid: str
    marks: Marks = field(hash=False)
    one_sided: bool

    def __init__(
        self,
        name: str,
        cells: Cells,
        copies: Copies = 1,
        *,
        grid: str = "square",
        marks: Marks | None = None,
        one_sided: bool = False,
    ) -> None:
        shape = geometry.checked(unmarked(cells, marks), f"piece {name}")
        origin = grid_named(grid).corner(shape)
        object.__setattr__(self, "name", str(name))
        object.__setattr__(self, "cells", geometry.moved(shape, origin))
        object.__setattr__(self, "copies", _checked_copies(copies, name))
        object.__setattr__(self, "grid", grid)
        object.__setattr__(self, "marks", moved_marks(marks, shape, origin, f"piece {name}"))
        object.__setattr__(self, "one_sided", one_sided)


class Form(NamedTuple):
    """One way for a piece to lie at the origin."""

    cells: Shape
    marks: frozenset[tuple[Cell, Hashable]] = frozenset()

    def images(self, grid: Grid, motions: Iterable[Motion]) -> tuple["Form", ...]:
        """The different forms that these motions give."""
        cells, marks = list(self.cells), dict(self.marks)
        marked = [(k, marks[cell]) for k, cell in enumerate(cells) if cell in marks]
        array = np.array(cells, dtype=np.int32)
        images = (list(map(tuple, grid.turned(array, motion).tolist())) for motion in motions)
        forms = (
            Form(frozenset(image), frozenset((image[k], mark) for k, mark in marked))
            for image in images
        )
        return tuple(dict.fromkeys(forms))


class Kind(NamedTuple):
    """All the pieces that can be turned into each other, as copies of one."""

    name: str
    orientations: tuple[Form, ...]
    least: int
    most: int | None

    @property
    def size(self) -> int:
        return len(self.orientations[0].cells)

    def most_in(self, area: int) -> int:
        """The most copies that there is room for, but no fewer than there must be."""
        room = area // self.size
        return max(self.least, room if self.most is None else min(self.most, room))


def unmarked(cells: Any, marks: Marks | None) -> Any:
    """A mapping from cell to mark may serve for the cells too, since its values are not lost."""
    return cells.keys() if marks is not None and isinstance(cells, Mapping) else cells


def moved_marks(marks: Marks | None, shape: Shape, origin: Cell, name: str) -> Marks:
    """A caller's marks on a shape, as seen from `origin`."""
    marks = {} if marks is None else marks
    if not isinstance(marks, Mapping) or not all(isinstance(m, Hashable) for m in marks.values()):
        raise InputError(f"{name}: expected marks such as {{(0, 0): 'dark'}}")
    if strays := marks.keys() - shape:
        raise InputError(f"{name} has a mark at {strays.pop()}, which is none of its cells")
    return {tuple(map(operator.sub, cell, origin)): mark for cell, mark in marks.items()}


def sort_into_kinds(pieces: Iterable[tuple[Piece, tuple[Motion, ...]]], grid: Grid) -> list[Kind]:
    """Merge pieces whose motions give the same forms. A kind has the name of its first piece."""
    kinds: dict[frozenset[Form], Kind] = {}
    names: dict[str, int] = {}
    images = cache(Form.images)
    for piece, motions in pieces:
        (least, most), dimension = piece.copies, len(motions[0].matrix)
        form = Form(
            frozenset(geometry.padded(cell, dimension) for cell in piece.cells),
            frozenset((geometry.padded(cell, dimension), m) for cell, m in piece.marks.items()),
        )
        orientations = images(form, grid, motions)
        if kind := kinds.get(key := frozenset(orientations)):
            most = None if most is None or kind.most is None else most + kind.most
            kinds[key] = kind._replace(least=kind.least + least, most=most)
        else:
            kinds[key] = Kind(_unique(piece.name, names), orientations, least, most)
    return list(kinds.values())


def _unique(name: str, uses: dict[str, int]) -> str:
    unique = name
    while unique in uses:
        uses[name] += 1
        unique = f"{name}.{uses[name]}"
    uses[unique] = 1
    return unique


def _checked_copies(copies: Any, name: str) -> tuple[int, int | None]:
    if copies is None:
        return 0, None
    paired = isinstance(copies, Iterable) and not isinstance(copies, Set | Mapping)
    try:
        least, most = copies if paired else (copies, copies)
        least, most = operator.index(least), None if most is None else operator.index(most)
    except (TypeError, ValueError):
        raise InputError(
            f"piece {name}: copies must be a whole number, a pair of them or None, not {copies!r}"
        ) from None
    if not 0 <= least <= (least if most is None else most):
        raise InputError(f"piece {name}: cannot have from {least} to {most} copies")
    require_within(most or least, MOST_COPIES, f"copies of piece {name}")
    return least, most
