"""A puzzle on one line: the whole of it, or a field among others."""

import re
from collections.abc import Sequence
from contextlib import suppress

from dancing import InputError
from dancing.puzzles.kit import Line
from dancing.puzzles.sudoku.board import numerals
from dancing.puzzles.sudoku.geometry import BOXES, geometry
from dancing.puzzles.sudoku.layouts import SIDES, folded, is_bare, words
from dancing.puzzles.sudoku.puzzle import Sudoku
from dancing.puzzles.sudoku.variants import Meaning

LONGEST_LINE = 10_000
_FIRST_FIELD = re.compile(r"""[\s"']*([^\s,;:#|"']*)""")
_FIELD = re.compile(
    r"""(?:(?<=/)\?|(?<=[a-z]{3})\?)?([^\s,;:|"'=&/<>#]+)"""
)  # or part of an address
_NINE_DIGITS = bytes.maketrans(b".0123456789", b"\0" + bytes(range(10)))


def from_line(meaning: Meaning, line: Line) -> Sudoku:
    """The puzzle that a line starts with, that fills it in even groups, or that is one field."""
    if len(line.text) > LONGEST_LINE:
        raise meaning.named.error(line, f"longer than the limit of {LONGEST_LINE:,} characters")
    if meaning.variant:
        raise meaning.named.error(line, f"expected {meaning.wanted}")
    first = _FIRST_FIELD.match(line.text)[1]  # type: ignore[index]
    if len(first) == 81 and not first.strip(".0123456789"):  # most lines of most long files
        cells = first.encode().translate(_NINE_DIGITS)
        return Sudoku._of(geometry(3, 3), cells, numerals(9), line.number)
    text = line.text.partition("#")[0]
    parts = words(text)
    spaced = len(parts) in SIDES and max(map(len, parts)) <= 1 + (len(parts) > 81)
    spread = parts if spaced else "".join(parts) if len(set(map(len, parts))) == 1 else first
    marks = first if len(first) in SIDES and (len(first), len(spread)) != (16, 256) else spread
    if marks is first or len(marks) not in SIDES:
        fields = _FIELD.findall(text)
        longest = max(fields, key=len, default="")
        marks = _field(meaning, line, fields) or (longest if len(marks) < 16 else marks)
    if len(marks) not in SIDES or (is_bare(line.text) and set(marks) <= set("-+*_.")):
        wanted = "81 cells on the line (or 16, 36, 64, 144, 256 or 625)"
        raise meaning.named.error(line, f"expected {wanted}, not {len(marks)}")
    return _puzzle(meaning, line, marks)


def _field(meaning: Meaning, line: Line, fields: Sequence[str]) -> str | None:
    """The first of the longest fields that read as a puzzle.

    A damaged puzzle before it comes first, so that its solution is never taken in its place.
    """
    for field in sorted((each for each in fields if len(each) in SIDES), key=len, reverse=True):
        with suppress(InputError):
            if any((puzzle := _puzzle(meaning, line, field))._cells):
                usual = {*puzzle.symbols, *"0.-+*_"}
                alike = (
                    f for f in fields if sum(m in usual for m in f) > 0.9 * len(f) > len(field) / 2
                )
                return next(alike, field)
    return None


def _puzzle(meaning: Meaning, line: Line, marks: Sequence[str]) -> Sudoku:
    table = folded([line] * len(marks), marks, spaced=not isinstance(marks, str))
    return meaning.given(table, geometry(*BOXES[table.n]))
