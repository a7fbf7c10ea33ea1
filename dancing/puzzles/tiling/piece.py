"""Pieces, their numbers of copies, and the merging of those that are alike."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.kit import require_within
from dancing.puzzles.tiling import geometry
from dancing.puzzles.tiling.geometry import Shape

Copies = int | tuple[int, int | None] | None  # exact; from least to most; or any number

MOST_CELLS = 50_000  # in one copy of every piece
MOST_COPIES = 1_000_000_000


@dataclass(frozen=True, init=False)
class Piece:
    """A shape to be placed `copies` times: a number, a (least, most) pair, or None for any.

    >>> Piece("domino", [(0, 0), (0, 1)], copies=None).copies
    (0, None)
    """

    name: str
    cells: Shape
    copies: tuple[int, int | None]  # the most is None where there is no limit

    def __init__(self, name: str, cells: Iterable[Iterable[int]], copies: Copies = 1) -> None:
        shape = geometry.at_origin(geometry.checked(cells, f"piece {name}"))
        object.__setattr__(self, "name", str(name))
        object.__setattr__(self, "cells", shape)
        object.__setattr__(self, "copies", _checked_copies(copies, name))


class Kind(NamedTuple):
    """All the pieces that can be turned into each other, as copies of one."""

    name: str
    orientations: tuple[Shape, ...]
    least: int
    most: int | None

    @property
    def size(self) -> int:
        return len(self.orientations[0])


def require_few_cells(cells: int) -> None:
    require_within(cells, MOST_CELLS, "cells in the pieces")


def sort_into_kinds(pieces: Iterable[Piece], dimension: int, flips: bool) -> list[Kind]:
    """Merge congruent pieces. Each kind has the name of its first piece, made unique."""
    kinds: list[Kind] = []
    numbers: dict[Shape, int] = {}  # by orientation: its kind
    names: dict[str, int] = {}
    for piece in pieces:
        shape, (least, most) = geometry.at_origin(piece.cells, dimension), piece.copies
        if shape in numbers:
            kind = kinds[numbers[shape]]
            most = None if most is None or kind.most is None else most + kind.most
            kinds[numbers[shape]] = kind._replace(least=kind.least + least, most=most)
        else:
            orientations = geometry.orientations(shape, flips)
            numbers |= dict.fromkeys(orientations, len(kinds))
            kinds.append(Kind(_unique(piece.name, names), orientations, least, most))
    return kinds


def _unique(name: str, uses: dict[str, int]) -> str:
    unique = name
    while unique in uses:
        uses[name] += 1
        unique = f"{name}.{uses[name]}"
    uses[unique] = 1
    return unique


def _checked_copies(copies: Copies, name: str) -> tuple[int, int | None]:
    if copies is None:
        return 0, None
    try:
        least, most = copies if isinstance(copies, Iterable) else (copies, copies)
        least, most = operator.index(least), None if most is None else operator.index(most)
    except (TypeError, ValueError):
        raise InputError(
            f"piece {name}: copies must be a whole number, a pair of them or None, not {copies!r}"
        ) from None
    if not 0 <= least <= (least if most is None else most):
        raise InputError(f"piece {name}: cannot have from {least} to {most} copies")
    require_within(most or least, MOST_COPIES, f"copies of piece {name}")
    return least, most
