"""From the characters of a picture to marks on a grid, however the cells are spaced."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice, product
from typing import NamedTuple

from dancing.puzzles.kit import Line, Source, Text, plain_number, read_rows, read_text, shown
from dancing.puzzles.tiling.geometry import Cell
from dancing.puzzles.tiling.grids import HEX, SQUARE, TRIANGLE, Grid

MOST_MARKS = 300_000
MOST_CHARACTERS = 32 * MOST_MARKS
MOST_BYTES = 4 * MOST_CHARACTERS

_XML = re.compile(r"\s*<(\?xml|!|[A-Za-z][-\w:.]*(\s+[-\w:.]+\s*=|\s*/?>\s*(<|$)|\s*>[^<]*</))")
# What changes the mark before it: selectors, a keycap, skin tones, tags, and what is joined on.
_MODIFIERS = (
    "[\ufe00-\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0000-\U000e01ef\u200c\u200e\u200f]|\u200d\\S?"
)
_ACCENTED = "\\w[\u0300-\u036f]{1,3}"
_IN_BRACKETS = re.compile(r"\s*\[+([^\[\]]+)\]+,?")  # a row as Python prints it
_TRUTH = {"true": "1", "false": "0"}


class Style(NamedTuple):
    """How to take a picture. The fields are the keywords of `read`."""

    grid: Grid = SQUARE
    heights: bool = False
    holes: str | None = None
    spaced: bool | None = None
    optional: str = ""
    marks: bool = False
    by_letter: bool = False


class Mark(NamedTuple):
    character: str
    cell: Cell  # its row counts the lines of the file
    lattice: int  # where cells are spaced, shapes that stand apart need not line up


def picture_text(source: Source) -> Text:
    return read_text(source, limit=MOST_BYTES, unzip=True)


def is_xml(text: Text) -> bool:
    return _XML.match(text.string) is not None


def picture_lines(text: Text) -> list[Line]:
    """The lines that are not blank, with one character for each mark."""
    if is_xml(text):
        raise text.error(None, "expected a picture, but this is XML; give a BurrTools file as FILE")
    if len(text.string) > MOST_CHARACTERS:
        raise text.error(None, f"longer than the limit of {MOST_CHARACTERS:,} characters")
    lines = list(islice(text.lines(), MOST_MARKS + 1))
    if len(lines) > MOST_MARKS:
        raise text.error(None, f"more lines than the limit of {MOST_MARKS:,}")
    plain = (Line(number, plain_marks(string).rstrip()) for number, string in lines)
    return [line for line in plain if line.text]


def plain_marks(string: str) -> str:
    if string.isascii():
        return string
    string = re.sub(_ACCENTED, lambda letter: unicodedata.normalize("NFC", letter[0]), string)
    string = re.sub(_MODIFIERS, "", string)
    return string.translate({ord(c): None for c in set(string) if unicodedata.combining(c)})


def as_table(text: Text, lines: list[Line], strict: bool) -> list[Line] | None:
    """The lines with a space between cells, if they are the rows of a table of single marks.

    If `strict`, commas or semicolons can mean nothing else.
    """
    rows = [_IN_BRACKETS.fullmatch(line.text) for line in lines]
    if bracketed := all(rows):
        lines = [Line(line.number, row[1]) for line, row in zip(lines, rows, strict=True) if row]
    elif _is_barred(lines):
        lines, strict = _with_semicolons(lines), False
    delimited = 2 * sum(bool(re.search("[,;]", line.text)) for line in lines) >= len(lines)
    if not (delimited or bracketed or re.search(r"\t|\.0+e\+00", text.string)):
        return None
    if sum(text.string.count(mark) for mark in ",;|\t ") > 4 * MOST_MARKS:
        raise text.error(None, f"more cells than the limit of {MOST_MARKS:,}")
    if not strict and any(line.text.count('"') % 2 for line in lines):
        return None
    table = []
    for number, cells in read_rows(text, lines):
        marks = [_TRUTH.get(c.lower()) or plain_number(c) for c in cells]
        if long := next((mark for mark in marks if len(mark) > 1), None):
            if strict and delimited:
                raise text.error(number, f"expected one mark in each cell, not {shown(long)}")
            return None
        table.append(Line(number, " ".join(mark or " " for mark in marks)))
    return table if any(line.text.strip() for line in table) else None


def _is_barred(lines: list[Line]) -> bool:
    """Whether bars part single marks, as in Markdown."""
    return all("|" in row and not re.search(r"[^\s|:-]\s*[^\s|]", row) for _, row in lines)


def _with_semicolons(lines: list[Line]) -> list[Line]:
    rules = {number for number, row in lines if "--" in row}  # the row above takes its place
    return [Line(k + (k + 1 in rules), row.replace("|", ";")) for k, row in lines if k not in rules]


def stand_apart(lines: list[Line]) -> bool:
    """Whether no marks touch in a line, though some line has several."""
    text = "\n".join(line.text for line in lines)
    return not re.search(r"\S\S", text) and re.search(r"\S +\S", text) is not None


def looks_spaced(lines: list[Line]) -> bool:
    return stand_apart(lines) and any(re.search(r"\S \S", line.text) for line in lines)


def scan(text: Text, lines: list[Line], style: Style, holes: str) -> list[Mark]:
    """Every mark but the `holes`. `style.spaced` must have been settled."""
    found = _scan(text, lines, style, holes, 8)
    if any("\t" in line.text for line in lines):
        narrow = _scan(text, lines, style, holes, 4)
        if _joins(found, style.grid) != _joins(narrow, style.grid):
            line = next(line for line in lines if "\t" in line.text)
            raise text.error(line, "the shapes depend on the width of a tab; use spaces")
    return found


def _joins(marks: list[Mark], grid: Grid) -> list[int | None]:
    """Which marks touch, and on which sides."""
    numbers = {(mark.lattice, mark.cell): k for k, mark in enumerate(marks)}
    return [numbers.get((m.lattice, near)) for m in marks for near in grid.neighbours(m.cell)]


def _scan(text: Text, lines: list[Line], style: Style, holes: str, tab_width: int) -> list[Mark]:
    skipped = re.escape(holes + "/\\" * (style.grid == TRIANGLE))
    pattern, layered = re.compile(rf"[^\s{skipped}]"), _is_layered(lines, style)
    require_few_marks(text, (match for line in lines for match in pattern.finditer(line.text)))
    marks, lattices = [], {}
    for number, string in lines:
        for layer, part in enumerate(string.split(" | ") if layered else [string]):
            for match in pattern.finditer(part.expandtabs(tab_width)):
                cell, lattice = _place(text, number, match, style)
                marks.append(Mark(match[0], (layer, *cell) if layered else cell, lattice))
                lattices[layer, number, match.start()] = lattice
    if len(set(lattices.values())) > 1:
        for ((layer, number, x), lattice), dx in product(lattices.items(), (-1, 0, 1)):
            if lattices.get((layer, number - 1, x + dx), lattice) != lattice:
                raise text.error(number, misalignment(style.grid))
    return marks


def require_few_marks(text: Text, marks: Iterable[object]) -> None:
    if list(islice(marks, MOST_MARKS, MOST_MARKS + 1)):
        raise text.error(None, f"more cells than the limit of {MOST_MARKS:,}")


def misalignment(grid: Grid) -> str:
    if grid == SQUARE:
        return "the cells do not line up; hexagons need --grid hex, and see --no-spaced"
    if grid == HEX:
        return "each row of hexagons must be shifted by one character from the row above"
    return "the triangles do not line up: one that points down goes under one that points up"


def _is_layered(lines: list[Line], style: Style) -> bool:
    """Whether layers stand side by side, as in a solid's solution."""
    if style.grid != SQUARE or not style.spaced or style.heights:
        return False
    bars = {tuple(bar.start() for bar in re.finditer(r" \| ", line.text)) for line in lines}
    return len(bars) == 1 and bars != {()}


def _place(text: Text, number: int, match: re.Match[str], style: Style) -> tuple[Cell, int]:
    """The cell of a mark, and its lattice."""
    row, x, line = number - 1, match.start(), match.string
    if style.grid is SQUARE and not style.spaced:
        return (row, x), 0
    before, after = line[x - 1 : x].strip(), line[x + 1 : x + 2].strip()
    if style.grid is TRIANGLE:
        sides = before + "*" + after
        if sides not in ("/*\\", "/*", "*\\", "\\*/", "\\*", "*/"):
            raise text.error(number, "expected triangles between slashes, as in /#\\#/#\\")
        column = x // 2 + row
        odd = (column + (before == "\\" or after == "/")) % 2
        return (row, column - odd), 2 * odd + x % 2
    if before or after:
        raise text.error(number, f"expected a space on each side of {shown(match[0])}")
    column, odd = divmod(x + row * (style.grid is HEX), 2)
    return (row, column), odd
