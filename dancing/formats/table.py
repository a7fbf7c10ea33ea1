"""Tables as spreadsheets and typists save them: any separator, quotes, margins and a title."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from dancing.formats.text import Line, Named

SPACES = " "  # as a separator: any run of spaces and tabs

_SAMPLE = 200  # lines that decide the separator
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_SEPARATOR_HINT = re.compile(r'"?sep=.?"?', re.IGNORECASE)  # a first line that Excel understands
_EXPONENT = re.compile(r"[-+]?[0-9](\.[0-9]{1,20})?e\+0?[0-9]", re.IGNORECASE)  # as NumPy saves
_PADDED_NUMBER = re.compile(r"([-+]?[0-9]+)[.,]0+")


class Row(NamedTuple):
    number: int  # of its line
    cells: list[str]  # unquoted, with no spaces around them


def read_rows(text: Named, lines: Iterable[Line], *, keep_empty: bool = False) -> list[Row]:
    """Split lines into cells. Rows of only empty cells are dropped, unless `keep_empty`."""
    kept = list(without_hints(lines))
    return list(stream_rows(text, kept, find_separator(kept), keep_empty=keep_empty))


def stream_rows(
    text: Named, lines: Iterable[Line], separator: str, *, keep_empty: bool = False
) -> Iterator[Row]:
    rows = (Row(line.number, split_cells(text, line, separator)) for line in lines)
    return (row for row in rows if keep_empty or any(row.cells))


def without_hints(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if not _SEPARATOR_HINT.fullmatch(line.text))


def find_separator(lines: Iterable[Line]) -> str:
    """The semicolon, comma or tab that most of the first lines hold; or else `SPACES`.

    Tabs count as spaces where spaces separate cells too.

    >>> find_separator([Line(1, "Week 1, draft"), Line(2, "a;b"), Line(3, "1,0;0,0")])
    ';'
    """
    sample = [_QUOTED.sub("q", line.text) for line in islice(lines, _SAMPLE) if line.text]
    holders = {mark: sum(mark in text for text in sample) for mark in ";\t,"}
    mark = max(holders, key=holders.__getitem__)
    if mark == "\t":
        spaced = sum(any(" " in cell.strip() for cell in text.split("\t")) for text in sample)
        if 2 * spaced > len(sample):
            return SPACES
    return mark if holders[mark] and 2 * holders[mark] >= len(sample) else SPACES


def split_cells(text: Named, line: Line, separator: str) -> list[str]:
    """The cells of one line. A line has lost its trailing tabs, and so the empty cells there."""
    if '"' not in line.text:
        if separator == SPACES:
            return line.text.split()
        return [cell.strip() for cell in line.text.split(separator)]
    if separator == SPACES:
        return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line.text)]
    if line.text.count('"') % 2:
        raise text.error(line, "a quote is opened and never closed")
    try:
        cells = next(csv.reader([line.text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise text.error(line, f"expected a row of a table ({error})") from None
    return [cell.strip() for cell in cells]


def without_title(rows: Sequence[Row], is_data: Callable[[Row], bool]) -> list[Row]:
    """The rows from the first that `is_data`. Be generous there, or a typo will pass as a title."""
    first = next((k for k, row in enumerate(rows) if is_data(row)), len(rows))
    return list(rows[first:])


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
