"""Tables as spreadsheets and typists save them: any separator, quotes and margins."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dancing.formats.text import Line, Named

SPACES = " "  # as a separator: any run of spaces and tabs

_SAMPLE = 200  # lines that decide the separator
_SEPARATOR_HINT = re.compile(r'"?sep=.?"?\s*', re.IGNORECASE)  # a first line for Excel
_EXPONENT = re.compile(r"[-+]?[0-9](\.[0-9]{1,20})?e\+0?[0-9]", re.IGNORECASE)  # as NumPy saves
_PADDED_NUMBER = re.compile(r"([-+]?[0-9]+)[.,]0+")


class Row(NamedTuple):
    number: int  # of its first line
    cells: list[str]  # unquoted, with no spaces around them


def read_rows(text: Named, lines: Iterable[Line], *, keep_empty: bool = False) -> list[Row]:
    """Split lines into cells. Rows of only empty cells are dropped, unless `keep_empty`."""
    lines = list(lines)
    rows = split_rows(text, lines, _separator(lines[:_SAMPLE]))
    return [row for row in rows if keep_empty or any(row.cells)]


def split_rows(text: Named, lines: Iterable[Line], separator: str) -> Iterator[Row]:
    """The rows as they are needed. One with a line break in quotes takes several lines."""
    taken: list[int] = []  # the lines of the next row

    def feed() -> Iterator[str]:
        for number, line in lines:
            if taken or not _SEPARATOR_HINT.fullmatch(line):
                taken.append(number)
                yield (line.replace("\t", " ").strip() if separator == SPACES else line) + "\n"
        if taken:
            raise text.error(taken[0], "a quote is opened and never closed")

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            yield Row(taken[0], list(map(str.strip, cells)))
            taken.clear()
    except csv.Error as error:
        raise text.error(taken[0], f"expected a row of a table ({error})") from None


def _separator(lines: list[Line]) -> str:
    """The semicolon, tab or comma that most rows hold; or else `SPACES`.

    Tabs count as spaces where most rows have spaces between cells too, and not just in a label.

    >>> _separator([Line(1, "Week 1, draft"), Line(2, "a;b"), Line(3, "1,0;0,0")])
    ';'
    """
    kept = "\n".join(line for _, line in lines if not _SEPARATOR_HINT.fullmatch(line))
    rows = [row for row in re.sub('"[^"]*"', "q", kept).split("\n") if row]
    holders = {mark: sum(mark in row for row in rows) for mark in ";\t,"}
    mark = max(holders, key=holders.__getitem__)
    spaced = sum(any(" " in cell.strip() for cell in row.split("\t")[1:]) for row in rows)
    if mark == "\t" and 2 * spaced > len(rows):
        return SPACES
    return mark if holders[mark] and 2 * holders[mark] >= len(rows) else SPACES


def without_margins(rows: Sequence[Row]) -> list[Row]:
    """The rows without the columns, at the left and at the right, that are empty in all of them."""
    filled = [[k for k, cell in enumerate(row.cells) if cell] for row in rows]
    left = min((columns[0] for columns in filled if columns), default=0)
    right = max((columns[-1] for columns in filled if columns), default=-1)
    return [Row(row.number, row.cells[left : right + 1]) for row in rows]


def require_rectangle(text: Named, rows: Sequence[Row]) -> int:
    """The width of the rows; an error names the first that differs from most."""
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=widths.__getitem__, default=0)
    for row in rows:
        if len(row.cells) != width:
            raise text.error(row.number, f"expected {width:,} cells, but found {len(row.cells):,}")
    return width


def plain_number(cell: str) -> str:
    """A cell without the decimals, exponent or typographic minus that a whole number was given.

    Three zeros stay, since "1,000" and "1.000" may be a thousand.

    >>> [plain_number(cell) for cell in ["7.0", "7,00", "7.5", "7,000", "4.0e+02"]]
    ['7', '7', '7.5', '7,000', '400']
    """
    cell = cell.replace("\N{MINUS SIGN}", "-")
    if _EXPONENT.fullmatch(cell) and float(cell).is_integer():
        return str(int(float(cell)))
    padded = _PADDED_NUMBER.fullmatch(cell)
    return padded[1] if padded and len(cell) != len(padded[1]) + 4 else cell
