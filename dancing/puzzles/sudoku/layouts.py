"""The ways in which lines can be rows of cells. Their shape tells which of them is meant."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from math import isqrt
from string import ascii_lowercase
from typing import NamedTuple

from dancing.puzzles.kit import Line, Named, plain_number
from dancing.puzzles.sudoku.board import numerals
from dancing.puzzles.sudoku.geometry import BOXES

BLANKS = frozenset(["", "-1", *".-+_*"])
_BAR = re.compile("[|!¦│┃║]+")
_WRAPPING = str.maketrans("·•\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}", "..---", "\"'[](){}")
_DECORATION = re.compile("[\\s,;:/\\\\=~<>|!¦\u2500-\u257f]+")
_SYMBOL = re.compile(r"[^\W_]")
_RULE = re.compile("[-=\u2500-\u257f]{2}")


class Table(NamedTuple):
    """Lines, and the marks in their cells. Only `spaced` marks may be longer than a character."""

    named: Named
    lines: Sequence[Line]
    rows: Sequence[Sequence[str]]
    spaced: bool

    @property
    def marks(self) -> list[str]:
        return [mark for row in self.rows for mark in row]

    @property
    def width(self) -> int:
        widths = list(map(len, self.rows))
        return max(widths, key=widths.count)

    def box(self, n: int) -> tuple[int, int]:
        """Boxes are wide, unless bars or gaps part most rows as tall ones would."""
        height, width = BOXES[n]
        gap, split = (r"\s\s", words) if self.spaced else (r"\s", characters)
        tall = 0
        for _, text in self.lines[:n] if height < width else ():
            parts = re.split(_BAR if _BAR.search(text) else gap, text)
            sizes = [size for part in parts if (size := len(split(part)))]
            tall += len(sizes) - width in (0, 1) and set(sizes[1:]) == {height}  # a label may lead
        return (width, height) if 2 * tall > n else (height, width)


def is_bare(text: str) -> bool:
    """Whether a line has no symbol and no dot: it is a rule, or else a row of blanks."""
    return not (_SYMBOL.search(text) or (re.search("[.·•]", text) and not _RULE.search(text)))


def words(text: str) -> list[str]:
    """What is left of a line between its spaces, separators and box lines."""
    return _DECORATION.sub(" ", text.translate(_WRAPPING)).split()


def characters(text: str) -> list[str]:
    return list("".join(words(text)))


def has_groups(text: str) -> bool:
    """Whether sixteen cells or more stand in even groups, whatever else is on the line."""
    groups = ("" if word.strip("0123456789.-+_*") else word for word in words(text))
    runs = ((width, "".join(run)) for width, run in groupby(groups, len))
    return any(len(run) >= max(16, 3 * k) and sum(map(str.isdigit, run)) > 1 for k, run in runs)


def _separated(text: str) -> list[str]:
    separator = next((mark for mark in ";,\t" if mark in text), ",")
    return [cell.strip() for cell in text.translate(_WRAPPING).split(separator)]


def _barred(text: str) -> list[str]:
    before, *cells = [cell.strip() for cell in _BAR.split(text.translate(_WRAPPING))]
    return [] if before or not cells or cells[-1] else cells[:-1]


def tables(named: Named, lines: Sequence[Line]) -> Iterator[Table]:
    """Each way to split the lines into cells, with bare lines as rules and as rows of blanks."""
    text = "".join(line.text for line in lines)
    filled = [line for line in lines if not is_bare(line.text)]
    for way in (words, characters, _separated, _barred):
        spaced = way is not characters
        rows = {line: way(line.text) for line in lines if line.text}
        if spaced and "." in text.replace(",", "."):
            rows = {line: list(map(plain_number, row)) for line, row in rows.items()}
        blanks = {mark for line in filled for mark in rows[line]} & {*BLANKS, "?"}
        if "\t" in text and blanks == {""}:  # editors trim the tabs that end a line
            width = max(map(len, rows.values()))
            rows = {line: row + [""] * (width - len(row)) for line, row in rows.items()}
        widths = {len(rows[line]) for line in filled}
        blanks = blanks or set(BLANKS if "0" not in text else ())
        empty = [line for line, row in rows.items() if len(row) in widths and {*row} <= blanks]
        every = sorted({*filled, *empty})
        trimmed = _trimmed(filled, every, max(widths)) if "" in blanks and any(widths) else ()
        for chosen in (filled, every, *trimmed) if empty else [filled]:
            yield _without_margins(Table(named, chosen, [rows[line] for line in chosen], spaced))
    # Digits and dots may run on, at some width or by whole rows. Other marks may then draw boxes.
    runs = [re.sub("[-+*_]", "", "".join(words(line.text))) for line in filled]
    lengths, marks = {len(run) for run in runs[:-1]}, "".join(runs)
    wrapped = len(lengths) == 1 and len(runs[-1]) <= max(lengths) and len(runs) != 9
    if len(marks) == 81 and {*".0"} & {*marks} and (wrapped or not any(k % 9 for k in lengths)):
        yield folded(named, filled[0], marks)


def folded(named: Named, line: Line, marks: Sequence[str]) -> Table:
    """Marks that run on from a line, cut into the rows of a square."""
    n = isqrt(len(marks))
    rows = [marks[k : k + n] for k in range(0, len(marks), n)]
    return Table(named, [Line(line.number, "")] * len(rows), rows, not isinstance(marks, str))


def _trimmed(filled: list[Line], every: list[Line], n: int) -> Iterator[list[Line]]:
    """A spreadsheet may have empty rows around a grid, between its bands, and above its labels."""
    banded = [k + k // BOXES.get(n, [n])[0] for k in range(n)]
    for labels, rows in product(([], filled[-n:]), (range(n), banded)):
        above = every[: every.index(labels[0])] if labels else every
        grids = ([above[top + k] for k in rows] + labels for top in range(len(above) - rows[-1]))
        yield from (lines for lines in grids if {*filled} <= {*lines})


def _without_margins(table: Table) -> Table:
    """Without a separator that ends each row, and labels that count the rows and columns."""
    rows = table.rows
    ended = all(row and not row[-1] for row in rows) and any(row[0] for row in rows)
    if ended and table.width not in BOXES:
        table = table._replace(rows=(rows := [row[:-1] for row in rows]))
    if (n := table.width - 1) in BOXES and n + 1 not in BOXES and len(rows) - n in (0, 1):
        runs = [numerals(n), numerals(n, 0), tuple(ascii_lowercase[:n])]
        labels = [["".join(row[:1]) for row in rows[-n:]], *(filter(None, r) for r in rows[:-n])]
        if all(tuple(map(str.lower, run)) in runs for run in labels):
            return table._replace(lines=table.lines[-n:], rows=[row[1:] for row in rows[-n:]])
    return table
