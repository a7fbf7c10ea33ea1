"""From the characters of a picture to marks on a grid: tight, spaced, in a table or in layers."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise, product
from textwrap import dedent
from typing import NamedTuple

from dancing.puzzles.kit import Line, Source, Text, plain_number, read_rows, read_text, shown
from dancing.puzzles.tiling.geometry import Cell
from dancing.puzzles.tiling.grids import HEX, SQUARE, TRIANGLE, Grid

MOST_BYTES, MOST_CHARACTERS, MOST_MARKS = 40_000_000, 2_000_000, 600_000
MISALIGNED = {
    SQUARE: "the cells do not line up; hexagons need --grid hex, and see --no-spaced",
    HEX: "each row of hexagons must be shifted by one character from the row above",
    TRIANGLE: "the triangles do not line up: one that points down goes under one that points up",
}
XML = re.compile(r"\s*<(\?xml|!|[A-Za-z][-\w:.]*(\s+[-\w:.]+\s*=|\s*/?>\s*(<|$)|\s*>[^<]*</))")

# What changes the mark before it: selectors, a keycap, skin tones, tags, and what is joined on.
_MODIFIERS = "[\ufe00-\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0000-\U000e01ef\u200c\u200e\u200f]"
_TABLE = re.compile(r"[,;]|^ *\[\S+ |\.0+(e\+00|\t)|(true|false)\t", re.MULTILINE | re.IGNORECASE)
_UNTABBED = re.compile(r"(\S|^ ) *\S", re.MULTILINE)
_TRUTH = {"true": "1", "false": "0"}
_WORDS = re.compile(r"(?=.*([a-z])(?!\1)[a-z])([A-Z][\w' -]*|# .*)")  # a title, or a comment
_NOTE = re.compile(r"# [^\W_].*")  # a short comment, where cells are not spaced
_NAME = re.compile(r"[^\W_]|(?!(.)\1*$)[^\W_][\w'-]+( [\w'-]+)*")  # but not a row of one mark


class Mark(NamedTuple):
    character: str
    cell: Cell  # its row counts the lines of the file
    lattice: int  # shapes that stand apart need not line up; -1 for those in layers


def picture_text(source: Source) -> Text:
    return read_text(source, limit=MOST_BYTES, unzip=True)


def picture_lines(text: Text) -> list[Line]:
    """The lines that are not blank, with one character for each mark."""
    if XML.match(text.string):
        raise text.error(None, "expected a picture, but this is XML; give a BurrTools file as FILE")
    if (size := len(text.string)) > MOST_CHARACTERS or size - text.string.count(" ") > MOST_MARKS:
        raise text.error(None, f"more than {MOST_MARKS:,} marks or {MOST_CHARACTERS:,} characters")
    plain = (Line(number, plain_marks(string).rstrip()) for number, string in text.lines())
    return [line for line in plain if line.text]


def plain_marks(string: str) -> str:
    string = re.sub(f"{_MODIFIERS}|\u200d\\S?", "", string)
    return string.translate({ord(c): None for c in set(string) if unicodedata.combining(c)})


def as_table(text: Text, lines: list[Line]) -> list[Line] | None:
    """The rows with a space between cells, if commas, bars or tabs part single marks."""
    rules = {k for k, row in lines if "--" in row and not row.strip("|:- ")}  # of Markdown
    rows = [Line(k + (k + 1 in rules), row) for k, row in lines if k not in rules]
    if rows and all("|" in row and not re.search(r"[^\s|]\s*[^\s|]", row) for _, row in rows):
        lines = [Line(k, row.replace("|", ";")) for k, row in rows]
    string = dedent("\n".join(row for _, row in lines if not row.endswith(":")))
    if not (_TABLE.search(string) or ("\t" in string and not _UNTABBED.search(string))):
        return None
    table, bare = [], (Line(k, re.sub(r"^\s*\[+|\]{1,3},?$", "", row)) for k, row in lines)
    for number, cells in read_rows(text, bare):
        marks = [_TRUTH.get(cell.lower()) or plain_number(cell) or " " for cell in cells]
        if len(longest := max(marks, key=len)) > 1:
            raise text.error(number, f"expected one mark in each cell, not {shown(longest)}")
        table.append(Line(number, " ".join(marks)))
    return table


def names_in(
    text: Text, lines: list[Line], holes: str, words: bool, bare: bool
) -> dict[int, list[str]]:
    """By line: the names that stand alone on it. Only `words` and `bare` ones need no colon."""
    marks = {number: set(row).difference(" .|/\\", holes) for number, row in lines}
    drawn = set[str]().union(*(each for k, each in marks.items() if k + 1 not in marks))
    tight = any(re.search(r"(\S)\1", row) for k, row in lines if k - 1 in marks)
    names, lone = {}, []
    for (number, row), (_, next_row) in pairwise(lines):
        tokens, below = re.findall(r"\S+(?: \S+)*", row), marks.get(number + 1, set())
        own, fitting = marks[number], 0 < len(below) <= len(tokens) <= len(next_row.split())
        apart = own.isdisjoint(drawn) and own.isdisjoint([*below, *marks.get(number - 1, ())])
        above = bare and fitting and apart and not "".join(own | below).isdigit()  # or heights
        noted = words and tight and drawn.isdisjoint(own - {"#"})
        patterns = [re.compile(r"\w.*:"), *[_WORDS] * words, *[_NAME] * above, *[_NOTE] * noted]
        if all(any(pattern.fullmatch(token) for pattern in patterns) for token in tokens):
            names[number] = [token.removeprefix("# ").removesuffix(":") for token in tokens]
        if re.fullmatch(r"\s*[^\W_]", row) and below and number - 1 not in marks:
            lone.append(number)
    if any(k in names for k in lone) and (doubtful := [k for k in lone if k not in names]):
        raise text.error(doubtful[0], "this can be a name or a cell: end each name with a colon")
    return names


def flat_marks(text: Text, lines: list[Line], grid: Grid, pitch: int) -> list[Mark]:
    """Every mark, where the cells of a row are `pitch` characters apart."""
    marks, lattices = [], {}
    for number, row in lines:
        for match in re.finditer(r"[^\s/\\]" if grid is TRIANGLE else r"\S", row):
            x = match.start()
            before, after = row[x - 1 : x].strip(), row[x + 1 : x + 2].strip()
            column, lattice = divmod(x + (number - 1) * (grid is HEX), pitch)
            if grid is TRIANGLE:
                if before + "*" + after not in ("/*\\", "/*", "*\\", "\\*/", "\\*", "*/"):
                    raise text.error(number, "expected triangles between slashes, as in /#\\#/#\\")
                odd = (column + number - 1 + (before == "\\" or after == "/")) % 2
                column, lattice = column + number - 1 - odd, lattice + 2 * odd
            elif pitch > 1 and (before or after):
                raise text.error(number, f"expected a space on each side of {shown(match[0])}")
            marks.append(Mark(match[0], (number - 1, column), lattice))
            if pitch > 1 and match[0] != ".":
                lattices[number, x] = lattice
    for ((number, x), lattice), dx in product(lattices.items(), (-1, 0, 1)):
        if lattices.get((number - 1, x + dx), lattice) != lattice:
            raise text.error(number, MISALIGNED[grid])
    return marks


def solid_marks(text: Text, lines: list[Line]) -> Iterator[Mark]:
    """The marks of rows whose layers have bars between them."""
    shapes: dict[int, list[int]] = {}  # by line: the width of each layer
    for number, row in lines:
        layers = [layer.strip() for layer in row.split("|")]
        shapes[number] = widths = [len(layer.replace(" ", "")) for layer in layers]
        even = len(set(widths)) == 1 and shapes.get(number - 1, widths) == widths
        if not (even and all(re.fullmatch(r"\S+|\S( \S)+", layer) for layer in layers)):
            fault = "expected layers of one size between the bars, with a dot for each hole"
            raise text.error(number, f"{fault}; --no-layers makes '|' a mark")
        for k, layer in enumerate(layers):
            yield from (
                Mark(m, (k, number - 1, c), -1) for c, m in enumerate(layer.replace(" ", ""))
            )
