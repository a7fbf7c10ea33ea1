"""Reading a matrix of 0s and 1s, a row for each option, from a table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import compress, islice

import numpy as np
from numpy.typing import ArrayLike

from dancing.formats.options import Options
from dancing.formats.sizes import count_words, require_room
from dancing.formats.table import (
    SPACES,
    Row,
    find_separator,
    plain_number,
    require_rectangle,
    stream_rows,
    without_hints,
    without_title,
)
from dancing.formats.text import Block, Line, Text, shown, whole_number
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.problem import Problem

_HEAD = 30  # rows that settle the layout of a table
_LABELS_HEADER = re.compile(r"|#|(.*[ _])?id|index|label|no\.?|option|row|unnamed: 0", re.I)
_TRUTH_VALUES = ("FALSE", "TRUE"), ("False", "True"), ("false", "true")


def resembles_table(text: Text) -> bool:
    """Whether the first lines end in rows of mostly 0s and 1s, of mostly one width."""
    separator = find_separator(_lines(text.lines()))
    if _widest(text, separator) > limits.ITEMS:
        return separator != SPACES  # and `read_table` refuses it
    try:
        head = list(islice(_rows(text, text, separator), _HEAD))
    except InputError:
        return False
    if len(head) > 2 and not any(map(_is_data, head[1:])):
        return False  # and what may be a line of a million items is spared a look
    data = without_title(head, _is_data)
    above = [row.cells for row in head[: len(head) - len(data)] if not _counts_up(row.cells)]
    if sum(all(map(str.isdigit, cells)) for cells in above) > 1:
        return False  # one row of numbers may be a size or a header, but more are no title
    spaced = find_separator(islice(text.lines(), _HEAD)) == SPACES
    if spaced and len(above) > len(data) + 1:
        return False  # likelier DLX, whose last options have items named 0 and 1
    widths = Counter(len(row.cells) for row in data if _is_data(row))
    return bool(data) and 2 * max(widths.values()) >= len(data)


def read_table(text: Text, has_header: bool | None = None) -> Problem:
    """Items are named by the header, or else numbered from 0. A first column may hold labels."""
    separator = find_separator(_lines(text.lines()))
    with text.at(None):
        limits.require_within(_widest(text, separator), limits.ITEMS, "items")
    head = list(islice(_rows(text, text, separator), _HEAD))
    body = without_title(head, _is_data)
    if not body:
        raise text.error(head[-1].number if head else None, "expected rows of 0s and 1s")
    width = require_rectangle(text, body)
    above = head[: len(head) - len(body)]
    left = min(next(k for k, cell in enumerate(row.cells) if cell) for row in body)
    if has_header and not (above and len(above[-1].cells) == width) and body[1:]:
        header: Row | None = body.pop(0)
    else:
        if has_header is None and _is_numbered(body, left):
            above.append(body.pop(0))
        header = None if has_header is False else _header(text, above, body)
        if header and not has_header and _is_damaged_data(header.cells[left:]):
            body, header = [header, *body], None
    first = left + (width - left > 1 and _has_labels(header, body, left))
    names = _names(text, header, first) if header else tuple(range(width - first))

    ones = (lambda _: 0) if first > left else (lambda part: part.count("1"))
    require_room(text, text.blocks_after(body[0].number - 1), "# ", ones)
    table = _Body(text, left, first, width)
    table.add(body)
    for block in text.blocks_after(head[-1].number) if len(head) == _HEAD else ():
        if not table.add_alike(block, separator, body[-1].cells[-1]):
            table.add(_rows(text, block, separator))
    if above and not header:
        _require_size(text, above[-1], table.options.option_count, len(names))
    if has_header is None and not above and separator != SPACES and body[0].cells == ["0", "1"]:
        doubt = "this row is taken as an option, but may be a header, as pandas writes one"
        text.warn(body[0].number, f"{doubt}; give --header or --no-header")
    if header and first == left and _are_ids(header, body, left):
        doubt = f"the column {shown(header.cells[left])} is taken as an item"
        text.warn(header.number, f"{doubt}; if it holds labels, leave its name empty")
    return Problem(names, (), table.options.matrix(len(names)), (), tuple(table.labels) or None)


class _Body:
    """The body of a table, whose rows have a margin up to `left`, and bits from `first`."""

    def __init__(self, text: Text, left: int, first: int, width: int) -> None:
        self._text, self._left, self._first, self._width = text, left, first, width
        self.options = Options()
        self.labels: list[str] = []

    def add(self, rows: Iterable[Row]) -> None:
        left, first, width = self._left, self._first, self._width
        lengths: list[int] = []
        items: list[int] = []
        for number, cells in rows:
            if len(cells) != width or any(cells[:left]):
                fault = f"expected {width - left:,} cells, but found {sum(map(bool, cells)):,}"
                raise self._text.error(number, fault)
            bits = list(map(_bit, cells[first:]))
            if None in bits:
                column = first + bits.index(None)
                found = shown(cells[column]) if cells[column] else "an empty cell"
                row = self.options.option_count + len(lengths) + 1
                place = f"row {row}, column {column - first + 1}"
                maybe_label = column == 0 and cells[0]
                hint = "; if this column holds labels, name it id" if maybe_label else ""
                fault = f"expected 0 or 1 in {place}, but found {found}{hint}"
                raise self._text.error(number, fault)
            items += compress(range(len(bits)), bits)
            lengths.append(bits.count(True))
            self.labels += cells[left:first]
        self._extend(lengths, items)

    def add_alike(self, block: Block, separator: str, sample: str) -> bool:
        """Add a block at once if, labels apart, its rows differ only in digits that are bits."""
        string, labels, count = block.text, [], self._width - self._first
        if self._first:
            parts = re.split(rf"\n([\w.-]+){separator}", "\n" + string)
            string, labels = "\n".join(parts[::2])[1:], parts[1::2]
        for false, true in _TRUTH_VALUES:
            if sample in (false, true):
                string, sample = string.replace(false, "0").replace(true, "1"), "0"
        zero, one = "0" + sample[1:], "1" + sample[1:]  # such as 1, 1.0 or 1.00e+00
        if self._left or separator in zero or (_bit(zero), _bit(one)) != (False, True):
            return False
        line = string[: string.find("\n") + 1]
        gap = "\t" if separator == SPACES and "\t" in line else separator
        ending = line[len(line.rstrip(f" \n{gap}")) :]
        zeros = np.frombuffer((gap.join([zero] * count) + ending).encode(), np.uint8)
        codes = np.frombuffer(string.encode(errors="replace"), np.uint8)
        height, excess = divmod(len(codes), len(zeros))
        if excess or not block.text.endswith("\n") or len(labels) != height * self._first:
            return False
        changes = codes ^ np.tile(zeros, height)
        owners, places = np.divmod(np.flatnonzero(changes != 0).astype(np.int32), len(zeros))
        items, strays = np.divmod(places, len(zero.encode()) + 1)
        if changes.max() > 1 or strays.any() or items.max(initial=0) >= count:
            return False
        self._extend(np.bincount(owners, minlength=height), items)
        self.labels += labels
        return True

    def _extend(self, lengths: ArrayLike, items: ArrayLike) -> None:
        self.options.extend(lengths, items)
        with self._text.at(None):
            limits.require_within(self._width - self._first, limits.ITEMS, "items")
            limits.require_within(self.options.option_count, limits.OPTIONS, "options")
            limits.require_within(self.options.entry_count, limits.ENTRIES, "entries")


def _widest(text: Text, separator: str) -> int:
    """The most cells in one of the first lines, counted only where they may be many."""
    lines = (line for _, line in islice(text.lines(), _HEAD) if len(line) > 2 * limits.ITEMS)
    cells = (
        count_words(line) if separator == SPACES else line.count(separator) + 1 for line in lines
    )
    return max(cells, default=0)


def _header(text: Text, above: list[Row], body: list[Row]) -> Row | None:
    """The row just above the data, unless it is a title."""
    width = len(body[0].cells)
    if not above or len(above[-1].cells) == width:
        return above[-1] if above else None
    number, cells = above[-1]
    ids = [row.cells[0] for row in body]
    worded = _counts_up(cells) or not all(map(str.isdigit, cells))
    if len(cells) == width - 1 and worded and _is_count(ids) and _bit(ids[-1]) is None:
        return Row(number, ["", *cells])  # R, and pandas in print, give the labels no cell here
    # Between spaces a title has any number of cells, but elsewhere it has few.
    if len(cells) > width and find_separator(islice(text.lines(), _HEAD)) != SPACES:
        raise text.error(number, f"{len(cells):,} names, but the rows have {width:,} cells")
    return None


def _require_size(text: Text, title: Row, height: int, width: int) -> None:
    """Two numbers above a table state its size, or a file that was cut short would pass."""
    stated = [whole_number(cell) for cell in title.cells]
    if len(stated) == 2 and None not in stated and stated not in ([height, width], [width, height]):
        given, found = " by ".join(title.cells), f"{height} by {width}"
        raise text.error(title.number, f"the size is given as {given}, but the matrix is {found}")


def _lines(lines: Iterable[Line]) -> Iterator[Line]:
    return without_hints(line for line in lines if not line.text.startswith("# "))


def _rows(text: Text, part: Text | Block, separator: str) -> Iterator[Row]:
    for row in stream_rows(text, _lines(part.lines()), separator):
        while not row.cells[-1]:
            row.cells.pop()
        yield row


@lru_cache(maxsize=256)
def _bit(cell: str) -> bool | None:
    try:
        return {0.0: False, 1.0: True}.get(float(plain_number(cell)))
    except ValueError:
        return {"false": False, "true": True}.get(cell.lower())


def _is_data(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    bits = sum(_bit(cell) is not None for cell in cells)
    return 2 * bits > len(cells)


def _counts_up(cells: list[str]) -> bool:
    """Whether these are column numbers, and too many of them to be a row with one mistake."""
    numbers = cells[1:] if cells and _LABELS_HEADER.fullmatch(cells[0]) else cells
    return (len(numbers) > 2 or numbers is not cells) and _is_count(numbers)


def _is_count(cells: list[str]) -> bool:
    """Whether these count by ones from 0 or from 1."""
    return any(all(cell == str(k) for k, cell in enumerate(cells, start)) for start in (0, 1))


def _is_numbered(rows: list[Row], left: int) -> bool:
    """Whether the first row numbers the columns. ",0,1" may instead have lost a bit."""
    first, labels = rows[0].cells[left:], [row.cells[left] for row in rows[1:]]
    lost_a_bit = not first[0] and len(first) <= 3 and len(set(labels)) < len(labels)
    return bool(labels) and _counts_up(first) and not lost_a_bit


def _is_damaged_data(cells: list[str]) -> bool:
    return any(_bit(cell) is not None for cell in cells) and not _counts_up(cells)


def _has_labels(header: Row | None, body: list[Row], column: int) -> bool:
    if header and not header.cells[column]:
        return True
    cells = [row.cells[column] for row in body]
    if header and _are_ids(header, body, column) and None in map(_bit, cells):
        return True
    wordy = all(_bit(cell) is None and any(map(str.isalpha, cell)) for cell in cells)
    return (wordy and len(set(cells)) > 1) or (len(cells) > 2 and _is_count(cells))


def _are_ids(header: Row, body: list[Row], column: int) -> bool:
    distinct = len({row.cells[column] for row in body}) == len(body) > 1
    return distinct and bool(_LABELS_HEADER.fullmatch(header.cells[column]))


def _names(text: Text, header: Row, first: int) -> tuple[Hashable, ...]:
    names = header.cells[first:]
    if "" in names:
        raise text.error(header.number, f"expected a name for column {names.index('') + 1}")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise text.error(header.number, f"item {shown(name)} is declared twice")
    return tuple(names)
