"""The rows of 0s and 1s in a table: a block at once where they are plain, or else one by one."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dancing.formats.options import Options
from dancing.formats.table import Row, plain_number, split_rows
from dancing.formats.text import Block, Text, shown
from dancing.formats.tokens import require_few_entries
from dancing.model.matrix import Matrix

_TRUTH_VALUES = ("FALSE", "TRUE"), ("False", "True"), ("false", "true")

_Part = tuple[ArrayLike, ArrayLike, list[str]]  # the lengths of options, their items, their labels


class Columns(NamedTuple):
    """What parts the cells of a row, and how many it has of each kind."""

    separator: str
    margin: int
    labels: int
    bits: int


def read_bits(text: Text, first: Row, columns: Columns) -> tuple[Matrix, list[str]]:
    """The matrix that begins with this row, and its labels."""
    if not columns.labels:  # then every 1 outside a comment is an entry
        blocks = (block.text for block in text.blocks_after(first.number - 1))
        with text.at(None):
            require_few_entries(text, (rows.count("1") for rows in blocks if "#" not in rows))
    options, labels = Options(), []
    for block in _of_whole_rows(text.blocks_after(first.number - 1)):
        part = _at_once(block, columns, first.cells[-1])
        lengths, items, more = part or _one_by_one(text, block, columns, options.option_count)
        with text.at(None):
            options.extend(lengths, items)
        labels += more
    return options.matrix(columns.bits), labels


def rows_of(text: Text, blocks: Iterable[Block], separator: str) -> Iterator[Row]:
    """The rows that are neither empty nor comments, without the empty cells at their ends."""
    lines = chain.from_iterable(map(Block.every_line, blocks))
    for row in split_rows(text, (line for line in lines if line.text[:2] != "# "), separator):
        while row.cells and not row.cells[-1]:
            row.cells.pop()
        if row.cells:
            yield row


@lru_cache(maxsize=256)
def bit(cell: str) -> bool | None:
    try:
        return {0.0: False, 1.0: True}.get(float(plain_number(cell)))
    except ValueError:
        return {"false": False, "true": True}.get(cell.lower())


def _of_whole_rows(blocks: Iterator[Block]) -> Iterator[Block]:
    """The blocks, joined where one ends within quotes."""
    for first, string in blocks:
        parts, quotes = [string], string.count('"') if '"' in string else 0
        while quotes % 2 and (following := next(blocks, None)):
            parts.append(following.text)
            quotes += following.text.count('"')
        yield Block(first, "".join(parts))


def _one_by_one(text: Text, block: Block, columns: Columns, before: int) -> _Part:
    margin, first = columns.margin, columns.margin + columns.labels
    lengths, items, labels = list[int](), list[int](), list[str]()
    for number, cells in rows_of(text, [block], columns.separator):
        if len(cells) != first + columns.bits or any(cells[:margin]):
            wanted, found = columns.labels + columns.bits, sum(map(bool, cells))
            raise text.error(number, f"expected {wanted:,} cells, but found {found:,}")
        if None in (bits := list(map(bit, cells[first:]))):
            cell = cells[first + (column := bits.index(None))]
            place = f"row {before + len(lengths) + 1}, column {column + 1}"
            fault = (
                f"expected 0 or 1 in {place}, but found {shown(cell) if cell else 'an empty cell'}"
            )
            maybe_label = bool(cell) and column + columns.labels == 0
            raise text.error(number, fault + "; if it is a label, name its column id" * maybe_label)
        items += compress(range(len(bits)), bits)
        lengths.append(bits.count(True))
        labels += cells[margin:first]
    return lengths, items, labels


def _at_once(block: Block, columns: Columns, sample: str) -> _Part | None:
    """None unless the rows, labels apart, differ only in digits that are bits."""
    string, separator, labels = block.text, columns.separator, []
    if columns.labels:
        parts = re.split(rf"\n([\w.-]+){separator}", "\n" + string)
        string, labels = "\n".join(parts[::2])[1:], parts[1::2]
    for false, true in _TRUTH_VALUES:
        if sample in (false, true):
            string, sample = string.replace(false, "0").replace(true, "1"), "0"
    zero, one = "0" + sample[1:], "1" + sample[1:]  # such as 1, 1.0 or 1.00e+00
    if columns.margin or separator in zero or (bit(zero), bit(one)) != (False, True):
        return None
    line = string[: string.find("\n") + 1]
    ending = line[len(line.rstrip(f" \n{separator}")) :]
    zeros = np.frombuffer((separator.join([zero] * columns.bits) + ending).encode(), np.uint8)
    codes = np.frombuffer(string.encode(errors="replace"), np.uint8)
    height, excess = divmod(len(codes), len(zeros))
    if excess or not block.text.endswith("\n") or len(labels) != height * columns.labels:
        return None
    changes = codes ^ np.tile(zeros, height)
    owners, places = np.divmod(np.flatnonzero(changes != 0).astype(np.int32), len(zeros))
    items, strays = np.divmod(places, len(zero.encode()) + 1)
    if changes.max() > 1 or strays.any() or items.max(initial=0) >= columns.bits:
        return None
    return np.bincount(owners, minlength=height), items, labels
