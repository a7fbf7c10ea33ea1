"""Problems given as a matrix of 0s and 1s, or as the places of its 1s."""

import numbers
import operator
import reprlib
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from dancing.model import limits
from dancing.model.arguments import listed
from dancing.model.costs import Unit
from dancing.model.draft import Fields
from dancing.model.errors import InputError
from dancing.model.matrix import Longs, Matrix

Ones = tuple[Longs, Longs, tuple[int, int]]  # rows in rising order, their columns, and the shape


def fields_from_matrix(matrix: Any, secondary: Iterable[Hashable] | None) -> Fields:
    secondary = () if secondary is None else secondary
    if hasattr(matrix, "columns") and hasattr(matrix, "iat"):
        return _fields_from_frame(matrix, secondary)
    if hasattr(matrix, "tocoo"):
        ones = _sparse_ones(matrix)
    elif hasattr(matrix, "__array__"):
        ones = _dense_ones(matrix)
    else:
        ones = _listed_ones(matrix)
    return _assemble(ones, _columns(secondary))


def fields_from_entries(
    entries: Iterable[tuple[int, int]], secondary: Iterable[int] | None
) -> Fields:
    optional = [] if secondary is None else _columns(secondary)
    places = array("q")
    for number, pair in enumerate(_iterable(entries, "the entries")):
        try:
            row, column = map(operator.index, pair)
        except (TypeError, ValueError):
            row = column = -1
        if row < 0 or column < 0 or isinstance(pair, set | frozenset | dict):
            found = reprlib.repr(pair)
            raise InputError(f"entry {number}: expected a row and a column from 0 up, not {found}")
        if row >= limits.OPTIONS or column >= limits.ITEMS or number >= limits.ENTRIES:
            _checked_shape((row + 1, column + 1))
            limits.require_within(number + 1, limits.ENTRIES, "entries")
        places.append(row * limits.ITEMS + column)
    rows, columns = np.divmod(np.unique(np.frombuffer(places, np.int64)), limits.ITEMS)
    shape = int(rows.max(initial=-1)) + 1, max([int(columns.max(initial=-1)), *optional]) + 1
    return _assemble((rows, columns, _checked_shape(shape)), optional)


def _fields_from_frame(frame: Any, secondary: Iterable[Hashable]) -> Fields:
    names, labels = list(frame.columns), tuple(frame.index)
    for name, times in Counter(names).most_common(1):
        if times > 1:
            raise InputError(f"item {name!r} is declared twice")
    wrong = ~frame.isin([0, 1, False, True]).to_numpy(bool)
    for row, column in np.argwhere(wrong)[:1]:
        place = f"row {labels[row]!r}, column {names[column]!r}"
        raise _bad_cell(row, column, frame.iat[row, column], place)
    ones = _dense_ones(frame.to_numpy(bool))
    columns, optional = {name: k for k, name in enumerate(names)}, []
    for name in listed(secondary, "secondary items", columns):
        if isinstance(name, bool | np.bool_) or not isinstance(name, Hashable):
            raise InputError(f"secondary columns are given by name, not as {name!r}")
        if name not in columns and not isinstance(name, numbers.Integral):
            raise InputError(f"there is no column {name!r}")
        optional.append(columns.get(name, name))
    first, second, matrix, *_ = _assemble(ones, _columns(optional))
    named = tuple(names[k] for k in first), tuple(names[k] for k in second)
    return *named, matrix, (), labels, Unit()


def _sparse_ones(matrix: Any) -> Ones:
    shape = _checked_shape(matrix.shape)
    limits.require_within(matrix.nnz, limits.ENTRIES, "entries")
    stored = matrix.tocoo(copy=True)
    stored.sum_duplicates()  # as SciPy reads them
    kept = np.flatnonzero(stored.data)
    kept = kept[np.argsort(stored.row[kept], kind="stable")]
    rows, columns = stored.row[kept].astype(np.int64), stored.col[kept].astype(np.int64)
    for k in np.flatnonzero(stored.data[kept] != 1)[:1]:
        raise _bad_cell(rows[k], columns[k], stored.data[kept[k]])
    return rows, columns, shape


def _dense_ones(matrix: Any) -> Ones:
    cells = np.asarray(matrix)
    height, width = _checked_shape(cells.shape)
    if np.ma.is_masked(matrix):
        row, column = np.argwhere(matrix.mask)[0]
        raise _bad_cell(row, column, np.ma.masked)
    if cells.dtype.kind not in "biuf" and cells.size:
        return _listed_ones(cells)
    limits.require_within(int(np.count_nonzero(cells)), limits.ENTRIES, "entries")
    rows, columns = np.divmod(np.flatnonzero(cells.astype(bool, copy=False)), max(1, width))
    for k in np.flatnonzero(cells[rows, columns] != 1)[:1]:
        raise _bad_cell(rows[k], columns[k], cells[rows[k], columns[k]])
    return rows, columns, (height, width)


def _listed_ones(matrix: Any) -> Ones:
    rows, columns = array("q"), array("q")
    height = width = 0
    for number, row in enumerate(_iterable(matrix, "the matrix")):
        if isinstance(row, set | frozenset):  # likely the columns of its 1s, which would be misread
            raise InputError(f"row {number} must be a sequence of 0s and 1s, not a set")
        cells = list(_iterable(row, f"row {number}"))
        if number and len(cells) != width:
            raise InputError(f"row {number} has {len(cells):,} columns, but row 0 has {width:,}")
        height, width = _checked_shape((number + 1, len(cells)))
        for column, cell in enumerate(cells):
            if not isinstance(cell, int | np.bool_ | numbers.Real) or cell not in (0, 1):
                raise _bad_cell(number, column, cell)
            if cell:
                rows.append(number)
                columns.append(column)
        limits.require_within(len(rows), limits.ENTRIES, "entries")
    return np.frombuffer(rows, np.int64), np.frombuffer(columns, np.int64), (height, width)


def _assemble(ones: Ones, optional: list[int]) -> Fields:
    rows, columns, (height, width) = ones
    if max(optional, default=-1) >= width:
        raise InputError(f"there is no column {max(optional)}: the matrix has {width:,}")
    is_primary = np.ones(width, dtype=np.bool_)
    is_primary[optional] = False
    primary, secondary = np.flatnonzero(is_primary), np.flatnonzero(~is_primary)
    items = np.argsort(np.concatenate([primary, secondary])).astype(np.int32)
    starts = np.searchsorted(rows, np.arange(height + 1))
    once = np.ones((len(primary), 2), np.int32)
    matrix = Matrix.of(width, starts, items[columns], bounds=once)
    return tuple(primary.tolist()), tuple(secondary.tolist()), matrix, (), None, Unit()


def _columns(secondary: Iterable[Any]) -> list[int]:
    columns = listed(secondary, "secondary items")
    for column in columns:
        # A mask of booleans would otherwise be read as columns 0 and 1.
        if isinstance(column, bool) or not isinstance(column, numbers.Integral) or column < 0:
            raise InputError(f"secondary columns are given by number from 0 up, not as {column!r}")
    return list(map(int, columns))


def _iterable(value: Any, name: str) -> Iterable[Any]:
    if not isinstance(value, Iterable) or isinstance(value, Mapping):
        raise InputError(f"{name} must be a sequence, not {reprlib.repr(value)}")
    return value


def _checked_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    if len(shape) != 2:
        raise InputError(f"a matrix has 2 dimensions, not {len(shape)}")
    limits.require_within(shape[0], limits.OPTIONS, "options")
    limits.require_within(shape[1], limits.ITEMS, "items")
    return shape[0], shape[1]


def _bad_cell(row: Any, column: Any, cell: Any, place: str | None = None) -> InputError:
    found = reprlib.repr(cell.item() if isinstance(cell, np.generic) else cell)
    place = place or f"row {row}, column {column} (from 0)"
    return InputError(f"{place}: expected 0 or 1, but found {found}")
