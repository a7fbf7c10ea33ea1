"""What a table of marks is, by its shape: a grid, pencil marks, a jigsaw, a killer or a samurai."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from math import isqrt

from dancing import InputError
from dancing.puzzles.kit import Line, Named, Reading, Unlike, only_reading, shown, whole_number
from dancing.puzzles.sudoku import geometry as geometries
from dancing.puzzles.sudoku.board import numerals
from dancing.puzzles.sudoku.geometry import BOXES, SAMURAI_SIDE, SIZES, Geometry, geometry, grouped
from dancing.puzzles.sudoku.layouts import BLANKS, Table, tables
from dancing.puzzles.sudoku.puzzle import JIGSAW_SIZES, Sudoku
from dancing.puzzles.sudoku.symbols import decipher

VARIANTS = {
    "jigsaw": "a jigsaw: a grid, and then as many rows of region labels",
    "killer": "a killer: a grid of sums, and then as many rows of cage labels",
    "samurai": "a samurai: 21 rows of 21 cells",
}
CANDIDATE_SIZES = {n**3: n for n in BOXES if n <= 9}
_SAMURAI_WIDTHS = [21] * 21, [18] * 6 + [21] * 3 + [9] * 3 + [21] * 3 + [18] * 6
_ZERO = BLANKS | {"0"}


def require_known(variant: str | None) -> None:
    if variant not in (None, *VARIANTS):
        raise InputError(f"expected the variant jigsaw, killer or samurai, not {variant!r}")


def from_rows(named: Named, lines: Sequence[Line], variant: str | None) -> Sudoku:
    """The one puzzle that fills these lines. Raises `Unlike` if no table has a puzzle's shape."""
    readings: dict[object, Reading[Sudoku]] = {}
    for table in sorted(tables(named, lines), key=_evenness, reverse=True):
        meaning = f"a grid on lines {table.lines[0].number} to {table.lines[-1].number}"
        read = partial(from_table, table, variant)
        reading = Reading(meaning, "leave only those, with a dot for each blank", read)
        readings.setdefault((*table.lines, *table.marks), reading)
    return only_reading(named, readings.values(), lambda a, b: str(a) == str(b))


def from_table(table: Table, variant: str | None = None) -> Sudoku:
    n, widths, marks = table.width, list(map(len, table.rows)), table.marks
    short = max(map(len, marks), default=0) <= 2
    if widths in _SAMURAI_WIDTHS and short and variant in (None, "samurai"):
        shape = geometries.samurai()
        if widths[0] < SAMURAI_SIDE:  # there are only spaces between its grids
            held, side = dict(zip(shape.places, marks, strict=True)), range(SAMURAI_SIDE)
            table = table._replace(rows=[[held.get((r, c), "") for c in side] for r in side])
        return _given(table, shape)
    if widths == [n] * 2 * n and n in JIGSAW_SIZES and variant != "samurai":
        twins = 0 if _are_pencil_marks(marks[n * n :], n) else _twins(table.rows[n:])
        if variant or twins >= n:
            return _labelled(table, variant)
        if twins:  # a killer of few cages, or else two grids
            with suppress(InputError):
                return _labelled(table, "killer")
    if not variant and (cells := candidates(marks)):
        return _pencilled(table, cells)
    if not variant and widths == [n] * n and n in BOXES:
        if _are_pencil_marks(marks, n):
            return _pencilled(table, marks)
        even = table.lines[0].number > n and {*map(marks.count, {*marks})} == {n}
        if even and _twins(table.rows) >= n:  # and there is room for their grid above
            fault = "these look like the regions of a jigsaw: put them directly below its grid"
            raise table.named.error(table.lines[0], fault)
        if short:
            return _given(table, geometry(*table.box(n)))
    raise Unlike(str(_misshapen(table, variant)))


def _given(table: Table, shape: Geometry) -> Sudoku:
    cells, symbols = decipher(table, shape.n)
    if shape.side > shape.n:
        with table.named.at(table.lines[0].number):
            cells = shape.within(cells)
    return Sudoku._of(shape, cells, symbols, table.lines[0].number)


def candidates(marks: Sequence[str]) -> list[str] | None:
    """Each cell's digits, if it has a mark for every digit: that digit, or else a blank."""
    if not (n := CANDIDATE_SIZES.get(len(marks))):
        return None
    if any(mark not in _ZERO and mark != str(k % n + 1) for k, mark in enumerate(marks)):
        return None
    cells = ["".join(m for m in marks[k : k + n] if m not in _ZERO) for k in range(0, n**3, n)]
    return cells if all(cells) else None


def _are_pencil_marks(marks: Sequence[str], n: int) -> bool:
    """Whether each cell lists different digits, and some list several."""
    digits = set(numerals(n) if n <= 9 else ())
    listed = (0 < len(digits.intersection(mark)) == len(mark) for mark in marks)
    return len("".join(marks)) > len(marks) and all(listed)


def _pencilled(table: Table, marks: Sequence[str]) -> Sudoku:
    n = isqrt(len(marks))
    barred = [k for k in range(n**3) if str(k % n + 1) not in marks[k // n]]
    shape = geometry(*table.box(n)).with_more(barred=barred)
    cells = bytes(int(mark) if len(mark) == 1 else 0 for mark in marks)
    return Sudoku._of(shape, cells, numerals(n), table.lines[0].number)


def _twins(rows: Sequence[Sequence[str]]) -> int:
    """How many neighbours are equal, as labels are and the digits of a sudoku are not."""
    pairs = (pair for line in [*rows, *zip(*rows, strict=True)] for pair in pairwise(line))
    return sum(a == b and a.isalnum() and a[0] not in "0xX" for a, b in pairs)


def _labelled(table: Table, variant: str | None) -> Sudoku:
    """A jigsaw has a label in every cell, and no more labels than rows."""
    n = table.width
    top, labels = table._replace(rows=table.rows[:n]), table.marks[n * n :]
    if variant == "killer" or (not variant and (BLANKS & {*labels} or len({*labels}) > n)):
        return _killer(top, labels, "" if variant else " (its labels are those of a killer)")
    with table.named.at(table.lines[n].number):
        regions = geometries.jigsaw(n, labels)
    return _given(top, regions)


def _killer(sums: Table, labels: Sequence[str], doubt: str) -> Sudoku:
    n, marks, first = sums.width, sums.marks, sums.lines[0]
    if n not in BOXES:
        raise sums.named.error(first, f"a killer has a size of {SIZES}, not {n}{doubt}")
    shape, cages = geometry(*sums.box(n)), []
    for label, cells in grouped(labels).items():
        written = [marks[cell] for cell in cells if marks[cell] not in _ZERO]
        total = whole_number(written[0]) if len(set(written)) == 1 else None
        cage = f"cage {shown(str(label))}, at {shape.name(cells[0])},"
        if label in BLANKS:
            fault = written and f"the sum {shown(written[0])} is in no cage"
        elif total is None:
            fault = f"{cage} needs one sum, but has {', '.join(map(shown, written)) or 'none'}"
        else:
            fault = f"{cage} has over {n} cells" if len(cells) > n else ""
            cages.append((total, cells))
        if fault:
            raise sums.named.error(sums.lines[cells[0] // n], f"{fault}{doubt}")
    return Sudoku._of(geometries.with_cages(shape, cages), bytes(n * n), numerals(n), first.number)


def _evenness(table: Table) -> tuple[bool, int]:
    """How near a table is to a puzzle: by its width, and then by the rows that could be one's."""
    n = table.width
    return n in BOXES, sum(len(row) == n >= 4 and max(map(len, row)) <= 2 for row in table.rows)


def _misshapen(table: Table, variant: str | None) -> InputError:
    n, count, error = table.width, len(table.rows), table.named.error
    for line, row in zip(table.lines, table.rows, strict=True):
        if len(row) != n:
            return error(line, f"expected {n} cells as in other rows, not {len(row)}")
        if len(longest := max(row, key=len, default="")) > 2:
            return error(line, f"expected a symbol or a blank, but found {shown(longest)}")
    usual = f"{n} rows" if n in (*BOXES, SAMURAI_SIDE) else f"a square grid of size {SIZES}"
    found = f"{count} row{'s' * (count != 1)} of {n} cells"
    if count == 2 * n and not variant:
        found += ", of which the later half is no grid of regions or cages"
    return error(
        table.lines[0], f"expected {VARIANTS.get(variant or '', usual)}, but found {found}"
    )
