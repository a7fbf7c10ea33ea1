"""A kakuro board as a hypergraph: white cells are its vertices, and runs are its edges."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dancing.puzzles.kit import cell_name

Place = tuple[int, int]  # (row, column), from 0


class Clue(NamedTuple):
    """A black cell, with the sums of the runs below it and to its right, or 0 for none."""

    down: int = 0
    across: int = 0


Square = Clue | int  # an int is a white cell: its given digit, or 0
Rows = Sequence[Sequence[Square]]


class Run(NamedTuple):
    """An unbroken line of white cells, whose digits differ and add up to `total` unless it is 0."""

    direction: str  # "across" or "down"
    cells: tuple[Place, ...]
    total: int

    def __str__(self) -> str:
        ends = dict.fromkeys(map(cell_name, (self.cells[0], self.cells[-1])))
        return f"the {self.total or 'run'} {self.direction} at {'-'.join(ends)}"


def white_cells(rows: Rows) -> dict[Place, int]:
    """The given digit of each white cell, or 0, in reading order."""
    return {
        (r, c): square
        for r, row in enumerate(rows)
        for c, square in enumerate(row)
        if not isinstance(square, Clue)
    }


def find_runs(rows: Rows) -> list[Run]:
    """Every run. Each white cell is in one across and one down, if only by itself."""
    runs = []
    for r, row in enumerate(rows):
        for clue, span in _spans(row):
            runs.append(Run("across", tuple((r, c) for c in span), clue.across))
    for c, column in enumerate(zip(*rows, strict=True)):
        for clue, span in _spans(column):
            runs.append(Run("down", tuple((r, c) for r in span), clue.down))
    return runs


def stray_clues(rows: Rows, *, unfinished: bool = False) -> Iterator[tuple[int, str]]:
    """The row of each clue that has no white cell to apply to, and what is wrong."""
    for r, row in enumerate(rows):
        for c, square in enumerate(row):
            if not isinstance(square, Clue):
                continue
            if square.across and (c + 1 == len(row) or isinstance(row[c + 1], Clue)):
                where = f"{square.across} across at {cell_name((r, c))}"
                yield r, f"the clue {where} has no white cell to its right"
            ends = not unfinished if r + 1 == len(rows) else isinstance(rows[r + 1][c], Clue)
            if square.down and ends:
                where = f"{square.down} down at {cell_name((r, c))}"
                yield r, f"the clue {where} has no white cell below it"


def _spans(line: Sequence[Square]) -> Iterator[tuple[Clue, range]]:
    clue, start = Clue(), 0
    for _, group in groupby(line, key=lambda square: isinstance(square, Clue)):
        squares = list(group)
        if isinstance(squares[-1], Clue):
            clue = squares[-1]
        else:
            yield clue, range(start, start + len(squares))
        start += len(squares)
