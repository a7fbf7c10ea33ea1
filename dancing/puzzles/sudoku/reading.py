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
from dancing.puzzles.sudoku import layouts
from dancing.puzzles.sudoku.geometry import BOXES, geometry
from dancing.puzzles.sudoku.layouts import SHAPE, SIDES, by_character, is_bare, words
from dancing.puzzles.sudoku.puzzle import Sudoku, numerals
from dancing.puzzles.sudoku.symbols import StrayMark, decipher

Entry = Sudoku | InputError

_MOST_LINES = 200  # of one grid, rules and blank lines included
_LONGEST_LINE = 10_000
_FIRST_FIELD = re.compile(r"""[\s"']*([^\s,;:#|"']*)""")
_HEADING = re.compile(rf"{SHAPE.pattern}| *(?:[0-9]{{1,2}}[.:)]|[0-9]{{1,3}})")
_CELLS = re.compile(  # however damaged: no title has these, though a date has ten marks
    r"(?<![0-9.])[0-9.]{9}(?![0-9.])|[0-9.]{12}"
    r"|^[^\s,;:|]{61}|^(?=[^\s,;:|]{31})(?:[^\s\d]*\d){5}"
)
_NUMBER = re.compile(r"[0-9]+")
_NINE_DIGITS = bytes.maketrans(b".0123456789", b"\0" + bytes(range(10)))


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
    """Blank lines and rules may end a grid, or lie inside one. Titles and headings end it."""
    block: list[Line] = []
    title = ""
    for whole in lines:
        line = _without_comment(whole)
        if _starts_a_list(named, line) or len(block) > _MOST_LINES:
            yield from _take_grid(named, block)
            yield from (_from_line(named, each) for each in block if not is_bare(each.text))
            yield from _listed(named, chain([whole], lines), title)
            return
        titled, bare = _is_title(line.text), is_bare(line.text)
        if titled or _HEADING.fullmatch(line.text):
            yield from _take_grid(named, block)
            yield from _take_rest(named, block)
        elif bare:
            yield from _take_grid(named, block, rule=line.text)
            if all(is_bare(each.text) for each in block):
                del block[: -max(BOXES)]  # more than a grid could need as its first rows
        if titled:
            title = line.text
        elif line.text or (block and block[-1].text):
            block.append(line)
    yield from _take_grid(named, block)
    yield from _take_rest(named, block)


def _take_grid(named: Named, block: list[Line], rule: str = "") -> Iterator[Entry]:
    """Empty the block if it ends in a grid, which may begin after its last blank line or rule."""
    breaks = {bool(line.text): k for k, line in enumerate(block, 1) if is_bare(line.text)}
    for start in sorted({0, *breaks.values()}):
        rows = block[start:]
        if len(rows) > 1 and isinstance(grid := _from_rows(named, rows), Sudoku):
            if sum(not is_bare(row.text) for row in rows) < grid.n == len(by_character(rule)):
                return  # its blank rows may be rules, and that rule a row
            del block[start:]
            yield from _take_rest(named, block)
            yield grid
            return


def _take_rest(named: Named, block: list[Line]) -> Iterator[Entry]:
    """Empty the block: its lines are a puzzle each, or else one grid, most likely faulty."""
    lines, block[:] = block[:], []
    filled = [line for line in lines if not is_bare(line.text)]
    if not all(_HEADING.fullmatch(line.text) for line in filled):
        singly = [_from_line(named, line) for line in filled]
        listed = 2 * sum(isinstance(entry, Sudoku) for entry in singly) >= len(filled)
        long = any(len(word) > 40 for line in filled for word in words(line.text))
        yield from singly if listed or long else [_from_rows(named, lines)]


def _listed(named: Named, lines: Iterator[Line], title: str) -> Iterator[Entry]:
    """A puzzle for each line, but for comments, rules and titles like the one above the list."""
    for line in lines:
        if isinstance(entry := _from_line(named, line), InputError):
            text = _without_comment(line).text
            if is_bare(text) or (title and _NUMBER.sub("", text) == _NUMBER.sub("", title)):
                continue
        yield entry


def _starts_a_list(named: Named, line: Line) -> bool:
    if len(line.text) < 16 or isinstance(puzzle := _from_line(named, line), InputError):
        return len(line.text) > _LONGEST_LINE
    # Sixteen cells may also be one row of a large grid, unless a digit comes twice.
    digits = puzzle._cells.replace(b"\0", b"")
    return puzzle.n > 4 or len(set(digits)) < len(digits)


def _from_line(named: Named, line: Line) -> Entry:
    """The puzzle that a line starts with, or that fills it in groups of one length."""
    if len(line.text) > _LONGEST_LINE:
        return named.error(line, f"longer than the limit of {_LONGEST_LINE:,} characters")
    field = _FIRST_FIELD.match(line.text)[1]  # type: ignore[index]
    if len(field) == 81 and not field.strip(".0123456789"):  # most lines of most long files
        return Sudoku._of(
            geometry(3, 3), field.encode().translate(_NINE_DIGITS), numerals(9), line.number
        )
    text = line.text.partition("#")[0]
    parts = words(text)
    spaced = len(parts) in SIDES and max(map(len, parts)) <= 1 + (len(parts) > 81)
    spread = parts if spaced else "".join(parts) if len(set(map(len, parts))) == 1 else field
    marks = field if len(field) in SIDES and (len(field), len(spread)) != (16, 256) else spread
    if len(marks) not in SIDES or (is_bare(line.text) and set(marks) <= set("-+*_.")):
        wanted = "the line to start with 81 cells (or 16, 36, 64, 144, 256 or 625)"
        return named.error(line, f"expected {wanted}, not {len(marks)}")
    table = layouts.folded([line] * len(marks), marks, spaced=marks is parts)
    return _puzzle(named, table, BOXES[table.n])


def _from_rows(named: Named, lines: Sequence[Line]) -> Entry:
    """The puzzle that fills these lines, of which some may be rules and the first a heading."""
    body = lines[1:] if _HEADING.fullmatch(lines[0].text) else lines
    if all(is_bare(line.text) for line in body):
        return named.error(lines[0], "expected the rows of a grid to follow")
    try:
        table = layouts.square(named, body)
    except InputError as error:
        return error
    n, box, stated = table.n, table.box, SHAPE.fullmatch(lines[0].text)
    if stated and (int(stated[1]), int(stated[2])) not in ((n, n), box, box[::-1]):
        return named.error(
            lines[0], f"the grid below is {n} by {n}, not {stated[1]} by {stated[2]}"
        )
    grid = _puzzle(named, table, box)
    if isinstance(grid, Sudoku) and n == len(lines[0].text) == 16 and max(grid._cells) <= 4:
        return named.error(lines[0], "these are sixteen puzzles of size 4")
    return grid


def _puzzle(named: Named, table: layouts.Table, box: tuple[int, int]) -> Entry:
    try:
        cells, symbols = decipher(table.marks, table.n, table.spaced)
    except StrayMark as stray:
        return named.error(table.lines[stray.cell // table.n], str(stray))
    return Sudoku._of(geometry(*box), cells, symbols, table.lines[0].number)


def _without_comment(line: Line) -> Line:
    """Trailing spaces go too, but not the tabs of a table's row, which part its empty cells."""
    number, text = line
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
    unlike_a_word = len(marks) >= 9 or set(letters) <= set(ascii_lowercase[: len(marks)])
    even = len(marks) in BOXES and len(set(map(len, parts))) == 1
    cellular = "." in marks or distinct == 1 or (distinct == len(letters) and unlike_a_word)
    return not (even and cellular and (marks.islower() or marks.isupper()))
