"""Pieces lying on a board, as a grid, as text and as a picture."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from string import ascii_letters
from typing import Any, NamedTuple, TypeVar

from dancing.puzzles import kit
from dancing.puzzles.kit import Picture, Pictured
from dancing.puzzles.tiling.geometry import Cell, Shape
from dancing.puzzles.tiling.grids import Grid

GAP, HOLE = ".", "-"  # in text: a cell of the board with no piece, and no cell of the board

_LETTERS = ascii_letters.swapcase()
_FILLS = 16
_T = TypeVar("_T")


class Placement(NamedTuple):
    """One copy of a piece on the board."""

    name: str
    cells: tuple[Cell, ...]


class Look(NamedTuple):
    """How a piece looks in every solution."""

    letter: str
    fill: int


@dataclass(frozen=True)
class Layout(Pictured):
    """Pieces on a board. `str` gives it as plain text, with the layers of a solid side by side.

    Attributes:
        board: The cells of the board.
        placements: The name and the cells of each piece, those laid beforehand included.
        laid: The cells of the pieces that were there from the start.
    """

    board: Shape
    placements: tuple[Placement, ...]
    laid: tuple[Shape, ...]
    _fixed_looks: dict[str, Look] | None  # by name; None if pieces have copies, or are too many
    _grid: Grid
    _torus: bool

    @property
    def grid(self) -> list[Any]:
        """The rows, with a piece's letter, "." for a gap, or None off the board.

        For a solid board, a list of such layers.
        """
        layers = self._layers(self._letter)
        return layers[0] if len(self._sides) == 2 else layers

    def __str__(self) -> str:
        layers = [self._grid.lines(layer, HOLE) for layer in self._layers(self._letter)]
        return "\n".join(map(" | ".join, zip(*layers, strict=True)))

    def picture(self) -> Picture:
        laid = frozenset[Cell]().union(*self.laid)

        def drawn(cell: Cell) -> kit.Cell:
            if cell not in self._owners:
                return kit.Cell()
            owner = self._owners[cell]
            return kit.Cell(*self._looks[owner], region=owner, given=cell in laid)

        grid = "cube" if len(self._sides) == 3 else self._grid.name
        return Picture(self._layers(drawn), ruled=not self.placements, grid=grid)

    def __hash__(self) -> int:
        return hash(self.placements)

    @cached_property
    def _sides(self) -> tuple[int, ...]:
        return self._grid.sides(self.board)

    @cached_property
    def _owners(self) -> dict[Cell, int]:
        return {cell: k for k, (_, cells) in enumerate(self.placements) for cell in cells}

    @cached_property
    def _looks(self) -> list[Look]:
        """By placement. Copies take letters in turn, so that those that touch are told apart."""
        fixed = self._fixed_looks
        if fixed is not None and len(fixed) <= _FILLS:
            return [fixed[name] for name, _ in self.placements]
        looks: list[Look] = []
        neighbours, wrap = self._grid.neighbours, self._sides if self._torus else None
        for k, (name, cells) in enumerate(self.placements):
            beside = {self._owners.get(by, k) for cell in cells for by in neighbours(cell, wrap)}
            taken = {mark for other in beside if other < k for mark in looks[other]}
            letters = _LETTERS[k % len(_LETTERS) :] + _LETTERS
            letter = next((letter for letter in letters if letter not in taken), letters[0])
            fill = next((n % _FILLS for n in range(k, k + _FILLS) if n % _FILLS not in taken), k)
            looks.append(Look(fixed[name].letter if fixed else letter, fill))
        return looks

    def _letter(self, cell: Cell) -> str:
        return self._looks[self._owners[cell]].letter if cell in self._owners else GAP

    def _layers(self, show: Callable[[Cell], _T]) -> list[list[list[_T | None]]]:
        *_, height, width = self._sides
        cells = product(*map(range, self._sides))
        marks = [show(cell) if cell in self.board else None for cell in cells]
        rows = [marks[k : k + width] for k in range(0, len(marks), width)]
        return [rows[k : k + height] for k in range(0, len(rows), height)]


def fixed_looks(names: list[str]) -> dict[str, Look] | None:
    """A letter and a colour for each piece: its initial if that is free. None for too many."""
    if len(names) > len(_LETTERS):
        return None
    letters: dict[str, str] = {}
    for name in sorted(names, key=len):
        initial = "" if re.search("-[0-9]+m?$", name) else name[:1]  # one of a numbered set
        choices = [*initial, *initial.swapcase(), *_LETTERS]
        letters[name] = next(c for c in choices if c in _LETTERS and c not in letters.values())
    return {name: Look(letters[name], k) for k, name in enumerate(names)}
