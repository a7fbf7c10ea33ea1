"""A board that is being typed in, a row at a time."""

import re

from dancing import InputError
from dancing.puzzles.kakuro.board import Clue, Square, find_runs, stray_clues
from dancing.puzzles.kakuro.consistency import impossibility
from dancing.puzzles.kakuro.drawing import as_csv, as_picture, as_text
from dancing.puzzles.kakuro.notations import notation_of, parse_row
from dancing.puzzles.kit import Picture, Pictured

LONGEST_SIDE = 100


class Draft(Pictured):
    """A board of so many rows and columns, of which `rows` have been entered."""

    def __init__(self, height: int, width: int) -> None:
        if not (1 <= height <= LONGEST_SIDE and 1 <= width <= LONGEST_SIDE):
            raise InputError(f"a side must be from 1 to {LONGEST_SIDE}")
        self.height, self.width = height, width
        self.rows: list[list[Square]] = []

    @property
    def is_complete(self) -> bool:
        return len(self.rows) == self.height

    def enter(self, index: int, typed: str) -> None:
        """Add or replace a row, if it is sound in itself and agrees with the rows above it.

        The rows below are not consulted, or a change that spans two rows could never be made.
        """
        last = min(len(self.rows) + 1, self.height)
        if not 0 <= index < last:
            raise InputError(f"expected the number of a row from 1 to {last}")
        tokens = re.findall(r"[^\s,;]+", typed)
        if len(tokens) != self.width:
            raise InputError(f"expected {self.width} cells, but found {len(tokens)}")
        row = parse_row(tokens, notation_of(tokens))
        for column, square in enumerate(row, 1):
            if not isinstance(square, Clue) and square:
                raise InputError(
                    f"column {column}: a given digit cannot be saved; type . for white"
                )
            if isinstance(square, Clue) and max(square) > 45:
                raise InputError(f"column {column}: no run adds up to {max(square)}")
        self._require_agreement([*self.rows[:index], row])
        self.rows[index : index + 1] = [row]

    def csv(self) -> str:
        """The rows in KakuroSolverCSP's form."""
        return as_csv(self.rows)

    def __str__(self) -> str:
        return as_text(self.rows)

    def picture(self) -> Picture:
        return as_picture(self.rows)

    def _require_agreement(self, rows: list[list[Square]]) -> None:
        index, unfinished = len(rows) - 1, len(rows) < self.height
        for r, fault in stray_clues(rows, unfinished=unfinished):
            if r >= index - 1:
                raise InputError(fault)
        for run in find_runs(rows):
            end = run.cells[-1][0]
            may_grow = unfinished and run.direction == "down" and end == index
            judged = end >= index - 1 and (not may_grow or len(run.cells) > 9)
            if judged and (reason := impossibility(run)):
                raise InputError(reason)
