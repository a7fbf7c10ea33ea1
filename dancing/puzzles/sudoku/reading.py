"""Finding the puzzles in a file, one after another, as its lines arrive.

A file is a series of grids, until a line holds a whole puzzle. From there on it is a list, or a
table if its header names a column of puzzles, and a line that is no puzzle is a fault.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from dancing import InputError
from dancing.puzzles.kit import Line, Source, Unlike, stream_text
from dancing.puzzles.sudoku.layouts import is_bare
from dancing.puzzles.sudoku.lines import LONGEST_LINE, from_ipuz, from_line
from dancing.puzzles.sudoku.puzzle import Box, Sudoku
from dancing.puzzles.sudoku.runs import Run, runs_and_lines
from dancing.puzzles.sudoku.series import HEADING, RULES, SHAPE, Entry, Series
from dancing.puzzles.sudoku.variants import VARIANTS, from_rows, require_known

_MOST_LINES = 200  # of one grid, rules and blank lines included
_COMMENT = re.compile(r"(?:^\s*#|#(?![0-9]+[xj]\w*[:%])).*")  # but not an address of Tatham's
_SECTION = re.compile(r"\W*\[(?!diagonal)([a-z]+)\]\W*", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:ipuz\()?[\s{]*"[^"]*"\s*:')
# A line of XML that holds no puzzle, or the summary of `--generate --json`.
_MARKUP = re.compile(r'\s*(?:<[?!/]|<[a-z][\w:]*(?: [\w:]+=|/?>)|{"puzzles":)(?!.*[0-9.]{15})')


def read_each(
    source: Source, *, variant: str | None = None, diagonal: bool = False, box: Box | None = None
) -> Iterator[Entry]:
    """Each puzzle of a path, an open file or "-", lazily; for a malformed one, its error.

    It raises only if there is nothing to yield: the file is unreadable, or without any cells.
    A `variant` is expected of every puzzle, where otherwise its content decides.
    """
    for entry in Reader(source, variant, diagonal, box):
        yield from entry.puzzles() if isinstance(entry, Run) else [entry]


def read_runs(
    source: Source, *, variant: str | None = None, diagonal: bool = False, box: Box | None = None
) -> Iterator[Entry | Run]:
    """As `read_each`, but far faster: after the first, plain lines of size 9 come as `Run`s."""
    return iter(Reader(source, variant, diagonal, box))


def read(
    source: Source, *, variant: str | None = None, diagonal: bool = False, box: Box | None = None
) -> Sudoku:
    """The one puzzle of a path, an open file, or "-" for standard input."""
    puzzles = []
    for entry in islice(read_each(source, variant=variant, diagonal=diagonal, box=box), 2):
        if isinstance(entry, InputError):
            raise entry
        puzzles.append(entry)
    if len(puzzles) > 1:
        raise stream_text(source).error(puzzles[1].line, "expected one puzzle, but here is another")
    return puzzles[0]


def parse(
    string: str, *, variant: str | None = None, diagonal: bool = False, box: Box | None = None
) -> Sudoku:
    """The one puzzle in a string."""
    return read(io.StringIO(string), variant=variant, diagonal=diagonal, box=box)


class Reader:
    """The entries of one file. After the first, some may come as runs."""

    def __init__(
        self, source: Source, variant: str | None, diagonal: bool, box: Box | None
    ) -> None:
        require_known(variant)
        self._file, self._variant = stream_text(source), variant
        self._diagonal, self._box = diagonal, box
        self._unusual: Sequence[str] = ()  # once runs may come: the texts that keep them away

    def __iter__(self) -> Iterator[Entry | Run]:
        entries = self._entries(_without_play(self._lines()))
        if (first := next(entries, None)) is None:
            raise self._file.error(None, "expected a sudoku, but found no cells")
        yield first
        try:
            yield from entries
        except InputError as error:
            yield InputError(f"{error}; the rest was not read")

    def _lines(self) -> Iterator[Line | Run]:
        for block in self._file.blocks():
            for line in () if self._unusual else block.every_line():
                yield line
                if self._unusual:
                    block = block.after(line.number)
                    break
            if block.text and self._unusual:
                # One character is sought many times as fast as several.
                unusual = any(x[0] in block.text and x in block.text.lower() for x in self._unusual)
                yield from block.every_line() if unusual else runs_and_lines(block, self._diagonal)

    def _entries(self, lines: Iterator[Any]) -> Iterator[Entry | Run]:
        series = Series(self._entry)
        for whole in lines:
            line, rest = _cleaned(whole), chain([whole], lines)
            column = None if series.lines else _puzzle_column(series.title, whole.text)
            single = self._entry([line]) if len(line.text) >= 16 else None
            if _JSON.match(line.text) and ("ipuz" in whole.text or not isinstance(single, Sudoku)):
                yield from series.finish()
                yield self._entry([Line(line.number, "\n".join(x.text for x in rest))], ipuz=True)
            elif column or len(series.lines) > _MOST_LINES or _starts_a_list(line, single, series):
                rule = [above for above in series.lines[-1:] if is_bare(above.text)]
                yield from series.finish(listed=True)
                yield from self._listed(chain(rule, rest), series.title, line.text, column)
            else:
                yield from series.add(line)
        yield from series.finish()

    def _listed(
        self, lines: Iterator[Line | Run], title: str, first: str, column: tuple[str, int] | None
    ) -> Iterator[Entry | Run]:
        """A puzzle for each line, but for comments, rules, markup and titles like the first.

        A rule that is as long as the `first` line, and in its mark for blank, may be a puzzle.
        """
        if not (self._variant or self._box not in (None, (3, 3)) or (column and column[1])):
            self._unusual = ['"'] if column else ["[diagonal]", "[box "]
        for line in lines:
            if isinstance(line, Run):
                yield line
                continue
            entry = self._cell(line, lines, *column) if column else self._entry([line])
            if isinstance(entry, InputError):
                text = re.sub("[0-9]+", "", whole := _cleaned(line).text)
                rule = is_bare(whole) and not (len(whole) == len(first) and {*whole} <= {*first})
                if rule or (title and text == re.sub("[0-9]+", "", title)):
                    continue
            yield entry

    def _cell(self, line: Line, later: Iterator[Any], separator: str, column: int) -> Entry:
        """The puzzle in a record, which goes on to `later` lines while a quote is open."""
        texts = (f"{each.text}\n" for each in chain([line], later) if isinstance(each, Line))
        try:
            cells = next(csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            return self._file.error(line, f"a quote is out of place ({error})")
        return self._entry([Line(line.number, "".join(cells[column : column + 1]))])

    def _entry(self, lines: Sequence[Line], ipuz: bool = False) -> Entry:
        """The puzzle of one line or of a grid, under the rules that its first line states."""
        first, box, diagonal = lines[0], None, self._diagonal
        uncommented = first.text.partition("#")[0].strip()
        for rule in RULES.finditer(uncommented):
            box, diagonal = ((int(rule[1]), int(rule[2])), diagonal) if rule[1] else (box, True)
        try:
            if len(lines) > 1:
                puzzle = self._grid(lines)
            elif self._variant:
                return self._file.error(first, f"expected {VARIANTS[self._variant]}")
            elif uncommented and not RULES.sub("", uncommented).strip():
                return self._file.error(first, f"put {uncommented} on the line of each puzzle")
            else:
                read = from_ipuz if ipuz else from_line
                puzzle = read(self._file, Line(first.number, RULES.sub("", first.text)))
            if self._box or box or diagonal:
                with self._file.at(first.number):
                    puzzle = puzzle._under(box=self._box or box, diagonal=diagonal)
        except InputError as error:
            return error
        return puzzle

    def _grid(self, lines: Sequence[Line]) -> Sudoku:
        first, *rows = lines
        headed = HEADING.fullmatch(first.text)
        if headed and all(is_bare(line.text) for line in rows):
            raise self._file.error(first, "expected the rows of a grid to follow")
        puzzle = from_rows(self._file, rows if headed else lines, self._variant)
        side, box = puzzle._geometry.side, puzzle.box or (0, 0)
        stated = headed and headed[1] and (int(headed[1]), int(headed[2]))
        if stated and stated not in ((side, side), box, box[::-1]):
            fault = f"the grid below is {side} by {side}, not {stated[0]} by {stated[1]}"
            raise Unlike(str(self._file.error(first, fault)))
        if side == len(first.text) == 16 and max(puzzle._cells) <= 4:
            raise Unlike("these are sixteen puzzles of size 4")
        return puzzle


def _starts_a_list(line: Line, single: Entry | None, series: Series) -> bool:
    """Whether a line, which is `single` when read alone, is no row of a grid."""
    if not isinstance(single, Sudoku):
        return len(line.text) > LONGEST_LINE
    n, digits = single.n, single._cells.replace(b"\0", b"")
    if len(digits) >= n and all(digit in (0, k % n + 1) for k, digit in enumerate(single._cells)):
        return False  # it may be the candidates of one row
    # Sixteen cells may also be one row of a large grid, unless a digit comes twice.
    amid_a_grid = series.held or (series.lines and SHAPE.match(series.lines[0].text))
    return n > 4 or (len(set(digits)) < len(digits) and not amid_a_grid)


def _without_play(lines: Iterator[Line | Run]) -> Iterator[Line | Run]:
    """Of SadMan's sections, all but `[Puzzle]` are the state of play."""
    section, seen = "", False
    for line in lines:
        if isinstance(line, Line) and (found := _SECTION.fullmatch(line.text)):
            section = found[1].lower()
            seen |= section in ("puzzle", "state")
            yield Line(line.number, "")
        elif section == "puzzle" or not seen:
            yield line


def _puzzle_column(header: str, first: str) -> tuple[str, int] | None:
    """The separator of a table and the column of its puzzles, if it has these first two lines."""
    for separator in ",;\t|" + " " * ("solution" in header.lower()):
        names = [name.strip(' "') for name in header.lower().split(separator)]
        columns = [k for k, name in enumerate(names) if name in ("puzzle", "quizzes")]
        long = separator in first and max(map(len, first.split(separator))) >= 12
        if columns and names[1:] and (long or first.count('"') % 2):
            return separator, columns[0]
    return None


def _cleaned(line: Line) -> Line:
    """Without comments, markup and trailing spaces. The tabs of a row stay: they part its cells."""
    number, text = line
    if _MARKUP.match(text):
        return Line(number, "")
    if not is_bare(text) or text.startswith("#"):
        text = _COMMENT.sub("", text)
    return Line(number, text.rstrip(" ") if text.count("\t") >= 3 else text.rstrip())
