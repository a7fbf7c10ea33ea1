"""Finding the puzzles in a file, one after another, as its lines arrive.

A file is a series of grids among titles and comments, until a line holds a whole puzzle. From there
on it is a list, and a line that is no puzzle is a fault.
"""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from string import ascii_lowercase

from dancing import InputError
from dancing.puzzles.kit import Block, Line, Named, Source, stream_text
from dancing.puzzles.sudoku import layouts
from dancing.puzzles.sudoku.geometry import BOXES, with_diagonals
from dancing.puzzles.sudoku.layouts import SHAPE, by_character, is_bare, words
from dancing.puzzles.sudoku.lines import LONGEST_LINE, from_line
from dancing.puzzles.sudoku.puzzle import Sudoku
from dancing.puzzles.sudoku.runs import Run, runs_and_lines
from dancing.puzzles.sudoku.variants import Meaning, could_be_regions, require_known

Entry = Sudoku | InputError

_MOST_LINES = 200  # of one grid, rules and blank lines included
_HEADING = re.compile(rf"{SHAPE.pattern}| *(?:[0-9]{{1,2}}[.:)]|[0-9]{{1,3}})")
_CELLS = re.compile(  # however damaged: no title has these, though a date has ten marks
    r"(?<![0-9.])[0-9.]{9}(?![0-9.])|[0-9.]{12}"
    r"|^[^\s,;:|]{61}|^(?=[^\s,;:|]{31})(?:[^\s\d]*\d){5}"
)
_NUMBER = re.compile(r"[0-9]+")
# A line of XML that holds no puzzle.
_TAGS = re.compile(r"\s*<(?:[?!/]|[a-z][\w:]*(?: [\w:]+=|/?>))(?!.*[0-9.]{15}).*")
_EXPONENT = re.compile(r"\b[0-9]\.[0-9]+e\+0[01]\b")  # as numpy.savetxt writes a number


def read_each(
    source: Source, *, variant: str | None = None, diagonal: bool = False
) -> Iterator[Entry]:
    """Each puzzle of a path, an open file or "-", lazily; for a malformed one, its error.

    It raises only if there is nothing to yield: the file is unreadable, or without any cells.
    A `variant` is expected of every puzzle, where otherwise its content decides.
    """
    for entry in read_in_runs(source, variant, diagonal):
        yield from entry.puzzles() if isinstance(entry, Run) else [entry]


def read_in_runs(source: Source, variant: str | None, diagonal: bool) -> Iterator[Entry | Run]:
    """Like `read_each`, but after the first entry some may come as runs."""
    require_known(variant)
    text = stream_text(source)
    entries = _Reader(text, variant).entries(text.blocks())
    if diagonal:
        entries = map(_diagonal, entries)
    if (first := next(entries, None)) is None:
        raise text.error(None, "expected a sudoku, but found no cells")
    yield first
    try:
        yield from entries
    except InputError as error:
        yield InputError(f"{error}; the rest was not read")


def read(source: Source, *, variant: str | None = None, diagonal: bool = False) -> Sudoku:
    """The one puzzle of a path, an open file, or "-" for standard input."""
    entries = list(islice(read_each(source, variant=variant, diagonal=diagonal), 2))
    puzzles = []
    for entry in entries:
        if isinstance(entry, InputError):
            raise entry
        puzzles.append(entry)
    if len(puzzles) > 1:
        message = "expected one puzzle, but here is another"
        raise stream_text(source).error(puzzles[1].line, message)
    return puzzles[0]


def parse(string: str, *, variant: str | None = None, diagonal: bool = False) -> Sudoku:
    """The one puzzle in a string."""
    return read(io.StringIO(string), variant=variant, diagonal=diagonal)


class _Reader:
    """The puzzles of one file."""

    def __init__(self, named: Named, variant: str | None) -> None:
        self._named, self._meaning = named, Meaning(named, variant)
        self._block: list[Line] = []  # the lines since the last puzzle
        self._held: list[Line] = []  # a whole grid that its labels may yet follow
        self._plain_size = 0  # of the latest grid, unless it was a variant

    def entries(self, arrivals: Iterator[Block]) -> Iterator[Entry | Run]:
        """Blank lines and rules may end a grid, or lie inside one. Titles and headings end it."""
        block, title = self._block, ""
        for arrival, whole in ((each, line) for each in arrivals for line in each.every_line()):
            line = _cleaned(whole)
            if self._starts_a_list(line) or len(block) > _MOST_LINES:
                yield from self._take_grid()
                yield from self._take_rest(listed=True)
                split = Block.every_line if self._meaning.variant else runs_and_lines
                later = map(split, chain([arrival.after(whole.number)], arrivals))
                yield from self._listed(chain([whole], chain.from_iterable(later)), title)
                return
            titled = _is_title(line.text)
            if titled or _HEADING.fullmatch(line.text):
                yield from self._take_grid()
                yield from self._take_rest()
            elif is_bare(line.text):
                yield from self._take_grid(rule=line.text)
                if all(is_bare(each.text) for each in block):
                    del block[: -max(BOXES)]  # more than a grid could need as its first rows
            if titled:
                title = line.text
            elif line.text or (block and block[-1].text):
                block.append(line)
        yield from self._take_grid()
        yield from self._take_rest()

    def _take_grid(self, rule: str = "") -> Iterator[Entry]:
        """Empty the block if it ends in a grid. That may follow its last blank line or rule."""
        block = self._block
        if self._held and len(block) > 1 and self._has_labels(both := self._held + block):
            self._held, block[:] = [], []
            self._plain_size = 0
            yield self._from_rows(both)
        breaks = {bool(line.text): k for k, line in enumerate(block, 1) if is_bare(line.text)}
        for start in sorted({0, *breaks.values()}):
            if len(rows := block[start:]) < 2:
                continue
            grid = self._from_rows(rows)
            if isinstance(grid, Sudoku):
                if sum(not is_bare(row.text) for row in rows) < grid.n == len(by_character(rule)):
                    return  # its blank rows may be rules, and that rule a row
            elif not (start == 0 and self._has_labels(rows)):
                continue
            del block[start:]
            yield from self._take_rest()
            size = grid.n if isinstance(grid, Sudoku) and grid._geometry.plain else 0
            before, self._plain_size = self._plain_size, size
            # To wait after every plain grid would keep back the answers to a pipe.
            if size and (not before or SHAPE.fullmatch(rows[0].text)):
                self._held = rows
            elif isinstance(grid, Sudoku) and 0 < size == before and could_be_regions(grid.givens):
                doubt = "these look like the regions of a jigsaw, but the grid above was read as"
                advice = "a plain sudoku: put them directly below it"
                yield self._named.error(grid.line, f"{doubt} {advice}")
            else:
                yield grid
            return

    def _take_rest(self, listed: bool = False) -> Iterator[Entry]:
        """Empty the block: its lines are a puzzle each, or else one grid, most likely faulty."""
        held, lines, self._held, self._block[:] = self._held, self._block[:], [], []
        if held:
            yield self._from_rows(held)
        filled = [line for line in lines if not is_bare(line.text)]
        if listed or not all(_HEADING.fullmatch(line.text) for line in filled):
            singly = list(map(self._from_line, filled))
            listed |= 2 * sum(isinstance(entry, Sudoku) for entry in singly) >= len(filled)
            listed |= any(len(word) > 40 for line in filled for word in words(line.text))
            yield from singly if listed else [self._from_rows(lines)]

    def _listed(self, lines: Iterator[Line | Run], title: str) -> Iterator[Entry | Run]:
        """A puzzle for each line, but for comments, rules, tags and titles like the first."""
        for line in lines:
            if isinstance(line, Run):
                yield line
                continue
            if isinstance(entry := self._from_line(line), InputError):
                text = _cleaned(line).text
                if is_bare(text) or (title and _NUMBER.sub("", text) == _NUMBER.sub("", title)):
                    continue
            yield entry

    def _starts_a_list(self, line: Line) -> bool:
        if len(line.text) < 16 or isinstance(puzzle := self._from_line(line), InputError):
            return len(line.text) > LONGEST_LINE
        # Sixteen cells may also be one row of a large grid, unless a digit comes twice.
        digits = puzzle._cells.replace(b"\0", b"")
        amid_a_grid = self._held or (self._block and SHAPE.fullmatch(self._block[0].text))
        return puzzle.n > 4 or (len(set(digits)) < len(digits) and not amid_a_grid)

    def _from_line(self, line: Line) -> Entry:
        try:
            return from_line(self._meaning, line)
        except InputError as error:
            return error

    def _has_labels(self, lines: Sequence[Line]) -> bool:
        with suppress(InputError):
            table = self._table(lines)
            return len(table.rows) > table.n
        return False

    def _table(self, lines: Sequence[Line]) -> layouts.Table:
        body = lines[1:] if _HEADING.fullmatch(lines[0].text) else lines
        if all(is_bare(line.text) for line in body):
            raise self._named.error(lines[0], "expected the rows of a grid to follow")
        return layouts.square(self._named, body, self._meaning.fits, self._meaning.wanted)

    def _from_rows(self, lines: Sequence[Line]) -> Entry:
        """The puzzle that fills these lines, of which some may be rules and the first a heading."""
        try:
            table, first = self._table(lines), lines[0]
            n, box, stated = table.n, table.box, SHAPE.fullmatch(first.text)
            shapes = (n, n), box, box and box[::-1]
            if stated and (int(stated[1]), int(stated[2])) not in shapes:
                fault = f"the grid below is {n} by {n}, not {stated[1]} by {stated[2]}"
                return self._named.error(first, fault)
            grid = self._meaning.puzzle(table, box)
        except InputError as error:
            return error
        if n == len(first.text) == 16 and max(grid._cells) <= 4:
            return self._named.error(first, "these are sixteen puzzles of size 4")
        return grid


def _diagonal(entry: Entry | Run) -> Entry | Run:
    if isinstance(entry, Run):
        return entry._replace(geometry=with_diagonals(entry.geometry))
    if isinstance(entry, Sudoku):
        entry._geometry = with_diagonals(entry._geometry)
    return entry


def _cleaned(line: Line) -> Line:
    """Without comments, tags and trailing spaces. The tabs of a row stay: they part its cells."""
    number, text = line
    if _TAGS.fullmatch(text):
        return Line(number, "")
    text = _EXPONENT.sub(lambda number: f"{float(number[0]):g}", text)
    if not is_bare(text) or text.startswith("#"):
        text = text.partition("#")[0]
    return Line(number, text.rstrip(" ") if text.count("\t") >= 3 else text.rstrip())


def _is_title(text: str) -> bool:
    """Whether a line is words. A row of letters has one case, and even groups of a likely size."""
    if not re.search(r"[^\W\d_]{2}", text) or _CELLS.search(text):
        return False
    parts, marks = words(text), "".join(by_character(text))
    if len(re.split(r"[,;\s]", text)) > 5 and 0 < sum(len(w) == 1 for w in parts) == len(parts) - 1:
        return False  # a row with one bad cell
    letters = [mark for mark in marks.lower() if mark.isalpha()]
    distinct = len(set(letters))
    early = set(letters) <= set(ascii_lowercase[: len(marks)])  # as symbols and labels are
    even = len(marks) in BOXES and len(set(map(len, parts))) == 1
    cellular = (
        "." in marks or distinct == 1 or early or (distinct == len(letters) and len(marks) >= 9)
    )
    return not (even and cellular and (marks.islower() or marks.isupper()))
