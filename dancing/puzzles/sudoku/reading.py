"""Finding the puzzles in a file, one after another, as its lines arrive.

A file is a series of grids among titles and comments, until a line holds a whole puzzle. From there
on it is a list, and a line that is no puzzle is a fault.
"""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from string import ascii_lowercase

from dancing import InputError
from dancing.puzzles.kit import Line, Named, Source, stream_text
from dancing.puzzles.sudoku.geometry import BOXES
from dancing.puzzles.sudoku.layouts import (
    first_field,
    from_line,
    from_rows,
    groups,
    is_bare,
    is_heading,
)
from dancing.puzzles.sudoku.puzzle import Sudoku

Entry = Sudoku | InputError

_MOST_LINES = 100  # of one grid, rules included
_LONGEST_LINE = 10_000
_WORD = re.compile(r"[^\W\d_]{2}")
_MANY_CELLS = re.compile(r"(?<![0-9.])[0-9.]{9}(?![0-9.])|[0-9.]{12}")  # a date has ten
_NUMBER = re.compile(r"[0-9]+")


def read_each(source: Source) -> Iterator[Entry]:
    """Each puzzle of a path, an open file or "-", lazily; for a malformed one, its error.

    It raises only if there is nothing to yield: the file is unreadable, or without any cells.
    """
    text = stream_text(source)
    entries = _entries(text, text.lines())
    if (first := next(entries, None)) is None:
        raise text.error(None, "expected a sudoku, but found no cells")
    yield first
    try:
        yield from entries
    except InputError as error:
        yield InputError(f"{error}; the rest was not read")


def read(source: Source) -> Sudoku:
    """The one puzzle of a path, an open file, or "-" for standard input."""
    entries = list(islice(read_each(source), 2))
    puzzles = []
    for entry in entries:
        if isinstance(entry, InputError):
            raise entry
        puzzles.append(entry)
    if len(puzzles) > 1:
        message = "expected one puzzle, but here is another"
        raise stream_text(source).error(puzzles[1].line, message)
    return puzzles[0]


def parse(string: str) -> Sudoku:
    """The one puzzle in a string."""
    return read(io.StringIO(string))


def _entries(named: Named, lines: Iterator[Line]) -> Iterator[Entry]:
    gathered = _Gathered(named)
    title = ""
    for whole in lines:
        line = Line(whole.number, _without_comment(whole.text))
        if _starts_a_list(named, line) or gathered.is_a_long_list():
            yield from gathered.finish(listed=True)
            yield from _listed(named, chain([whole], lines), title)
            return
        if _is_title(line.text):
            title = line.text
            yield from gathered.finish()
        elif is_heading(line.text):
            yield from gathered.finish()
            gathered.add(line)
        elif not is_bare(line.text):
            gathered.add(line)
        else:
            yield from gathered.pause(line)
    yield from gathered.finish()


def _listed(named: Named, lines: Iterator[Line], title: str) -> Iterator[Entry]:
    """A puzzle for each line, but for comments, rules and titles like the one above the list."""
    pattern = _NUMBER.sub("", title) if title else None
    for line in lines:
        entry = _one_line(named, line)
        if isinstance(entry, InputError):
            text = _without_comment(line.text)
            if is_bare(text) or _NUMBER.sub("", text) == pattern:
                continue
        yield entry


def _one_line(named: Named, line: Line) -> Entry:
    if len(line.text) > _LONGEST_LINE:
        return named.error(line, f"longer than the limit of {_LONGEST_LINE:,} characters")
    try:
        puzzle = from_line(named, line)
    except InputError as error:
        return error
    if not any(puzzle._cells) and is_bare(line.text):
        return named.error(line, "expected a puzzle, but found a rule")
    return puzzle


def _starts_a_list(named: Named, line: Line) -> bool:
    if len(line.text) > _LONGEST_LINE:
        return True
    if len(line.text) < 16 or isinstance(puzzle := _one_line(named, line), InputError):
        return False
    # Sixteen cells may also be one row of a large grid, unless a digit comes twice.
    digits = puzzle._cells.replace(b"\0", b"")
    return puzzle.n > 4 or len(set(digits)) < len(digits)


def _without_comment(text: str) -> str:
    """Trailing spaces go too, but not the tabs of a table's row, which part its empty cells."""
    if not is_bare(text) or text.startswith("#"):
        text = text.partition("#")[0]
    return text.rstrip(" ") if text.count("\t") >= 3 else text.rstrip()


def _is_title(text: str) -> bool:
    """Whether a line is words. A row of letters has one case, and even groups of a likely size."""
    if not _WORD.search(text) or _MANY_CELLS.search(text):
        return False
    field = first_field(text)
    if len(field) > 60 or (len(field) > 30 and sum(map(str.isdigit, field)) > 4):
        return False  # a puzzle, however damaged
    fields = re.split(r"[,;\s]", text)
    lengths = [len(field) for field in fields if field]
    if len(fields) > 5 and len(lengths) - 1 == lengths.count(1) > 0:
        return False  # a row with one bad cell
    parts = groups(text)
    marks = "".join(parts)
    if len(marks) not in BOXES or len(set(map(len, parts))) > 1:
        return True
    if not (marks.islower() or marks.isupper()):
        return True
    letters = [mark for mark in marks if mark.isalpha()]
    distinct = len(set(letters))
    first_letters = set("".join(letters).lower()) <= set(ascii_lowercase[: len(marks)])
    unlike_a_word = first_letters or len(marks) >= 9
    return not ("." in marks or distinct == 1 or (distinct == len(letters) and unlike_a_word))


class _Gathered:
    """The lines since the last puzzle. Blank lines and rules may end a grid, or lie inside one."""

    def __init__(self, named: Named) -> None:
        self._named = named
        self._lines: list[Line] = []
        self._pauses = [0, 0]  # how many lines there were at the last blank line, and rule

    def add(self, line: Line) -> None:
        self._lines.append(line)

    def is_a_long_list(self) -> bool:
        """Whether there are too many lines for a grid, so that each must answer for itself."""
        return len(self._lines) > _MOST_LINES and self._has_cells()

    def pause(self, line: Line) -> Iterator[Entry]:
        """At a blank line or a rule: the grid that it completes, after any fault before that."""
        if line.text or len(self._lines) != self._pauses[0]:
            yield from self._completed(next_rule=line.text)
        if line.text:  # it may yet prove to be a row of blanks
            self._lines.append(line)
        if len(self._lines) > _MOST_LINES and not self._has_cells():
            self._lines.clear()
        self._pauses[bool(line.text)] = len(self._lines)

    def finish(self, listed: bool = False) -> Iterator[Entry]:
        """At a title or the end: a grid, or the lines one by one, or else what is wrong."""
        yield from self._completed()
        yield from self._leftovers(listed)

    def _has_cells(self) -> bool:
        return not all(is_bare(line.text) for line in self._lines)

    def _completed(self, next_rule: str = "") -> Iterator[Entry]:
        for start in sorted({0, *self._pauses}):
            rows = self._lines[start:]
            if len(rows) > 1 and isinstance(grid := self._grid(rows), Sudoku):
                filled = sum(not is_bare(row.text) for row in rows)
                if filled < grid.n == len("".join(groups(next_rule))):
                    return  # its blank rows may be rules, and that rule a row
                del self._lines[start:]
                yield from self._leftovers(listed=False)
                yield grid
                return

    def _leftovers(self, listed: bool) -> Iterator[Entry]:
        lines, self._lines, self._pauses = self._lines, [], [0, 0]
        filled = [line for line in lines if not is_bare(line.text)]
        if not filled or (not listed and len(filled) == 1 and is_heading(filled[0].text)):
            return
        singly = [_one_line(self._named, line) for line in filled]
        yield from singly if listed or _is_a_list(filled, singly) else [self._grid(lines)]

    def _grid(self, lines: Sequence[Line]) -> Entry:
        try:
            grid = from_rows(self._named, lines)
        except InputError as error:
            return error
        if grid.n == 16 and max(grid._cells) <= 4 and len(lines[0].text) == 16:
            return self._named.error(lines[0], "these are sixteen puzzles of size 4")
        return grid


def _is_a_list(lines: Sequence[Line], entries: Sequence[Entry]) -> bool:
    """Whether lines that make no grid were meant as a puzzle each."""
    puzzles = sum(isinstance(entry, Sudoku) for entry in entries)
    longest = max(len(part) for line in lines for part in ["", *groups(line.text)])
    return 2 * puzzles >= len(lines) or longest > 40
