"""What a table of marks means: a plain grid, pencil marks, a jigsaw, a killer or a samurai."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.kit import Named, shown, whole_number
from dancing.puzzles.sudoku import geometry as geometries
from dancing.puzzles.sudoku.board import numerals
from dancing.puzzles.sudoku.geometry import BOXES, SAMURAI_SIDE, SIZES, Geometry, geometry, grouped
from dancing.puzzles.sudoku.layouts import Table
from dancing.puzzles.sudoku.puzzle import JIGSAW_SIZES, Sudoku
from dancing.puzzles.sudoku.symbols import BLANKS, StrayMark, decipher

VARIANTS = {
    "jigsaw": "a jigsaw: a grid, and then as many rows of region labels",
    "killer": "a killer: a grid of sums, and then as many rows of cage labels",
    "samurai": "a samurai: 21 rows of 21 cells",
}


def require_known(variant: str | None) -> None:
    if variant not in (None, *VARIANTS):
        raise InputError(f"expected the variant jigsaw, killer or samurai, not {variant!r}")


class Meaning(NamedTuple):
    """How the tables of one file are taken. Without a `variant`, their content decides."""

    named: Named
    variant: str | None

    @property
    def wanted(self) -> str | None:
        return VARIANTS.get(self.variant or "")

    def fits(self, table: Table) -> bool:
        """Whether a table has the shape of a puzzle."""
        n, count = table.n, len(table.rows)
        if count == 2 * n and self.variant != "samurai" and n in JIGSAW_SIZES:
            even = all(len(row) == n for row in table.rows)
            even &= all(mark in BLANKS or mark.isalnum() for mark in table.marks)
            return even and bool(self.variant or _are_labels(table.rows[n:]))
        if count != n or self.variant not in (None, "samurai"):
            return False
        if n == SAMURAI_SIDE or (n in BOXES and not self.variant):
            return table.fitting == n or _are_pencil_marks(table)
        return False

    def puzzle(self, table: Table, box: tuple[int, int] | None) -> Sudoku:
        """The puzzle of a table that `fits`."""
        n = table.n
        if len(table.rows) == n and n in BOXES and box:
            return self._plain(table, geometry(*box))
        if len(table.rows) == n:
            return self.given(table, geometries.samurai())
        top = Table(table.lines[:n], table.rows[:n], table.spaced)
        labels = table.marks[n * n :]
        uncaged = not BLANKS.isdisjoint(labels)
        if self.variant == "killer" or (not self.variant and (uncaged or len(set(labels)) > n)):
            return self._killer(top, labels, box)
        with self.named.at(table.lines[n].number):
            regions = geometries.jigsaw(n, labels)
        return self.given(top, regions)

    def _plain(self, table: Table, shape: Geometry) -> Sudoku:
        if not _are_pencil_marks(table):
            return self.given(table, shape)
        n, marks = shape.n, table.marks
        barred = [k for k in range(n**3) if str(k % n + 1) not in marks[k // n]]
        cells = bytes(int(mark) if len(mark) == 1 else 0 for mark in marks)
        return Sudoku._of(shape.with_more(barred=barred), cells, numerals(n), table.lines[0].number)

    def given(self, table: Table, shape: Geometry) -> Sudoku:
        try:
            cells, symbols = decipher(table.marks, shape.n, table.spaced)
        except StrayMark as stray:
            raise self.named.error(table.lines[stray.cell // table.n], str(stray)) from None
        if shape.side > shape.n:
            with self.named.at(table.lines[0].number):
                cells = shape.within(cells)
        return Sudoku._of(shape, cells, symbols, table.lines[0].number)

    def _killer(self, sums: Table, labels: Sequence[str], box: tuple[int, int] | None) -> Sudoku:
        n, marks, first = sums.n, sums.marks, sums.lines[0]
        doubt = "" if self.variant else f" (it is taken for a killer, as it has over {n} labels)"
        if box is None:
            raise self.named.error(first, f"a killer has a size of {SIZES}, not {n}{doubt}")
        shape, cages = geometry(*box), []
        for label, cells in grouped(labels).items():
            written = [marks[cell] for cell in cells if marks[cell] not in BLANKS | {"0"}]
            total = whole_number(written[0]) if len(set(written)) == 1 else None
            if label in BLANKS and not written:
                continue
            if label in BLANKS:
                fault = f"the sum {shown(written[0])} is in no cage"
            elif total is None or len(cells) > n:
                found = ", ".join(map(shown, written)) or "none"
                wrong = (
                    f"needs one sum, but has {found}" if total is None else f"has over {n} cells"
                )
                fault = f"cage {shown(str(label))}, at {shape.name(cells[0])}, {wrong}"
            else:
                cages.append((total, cells))
                continue
            raise self.named.error(sums.lines[cells[0] // n], fault + doubt)
        caged = geometries.with_cages(shape, cages)
        return Sudoku._of(caged, bytes(n * n), numerals(n), first.number)


def could_be_regions(rows: Sequence[Sequence[int]]) -> bool:
    """Whether the digits of a plain grid lie in patches of equal size, as a jigsaw's labels do."""
    sizes = Counter(digit for row in rows for digit in row).values()
    return set(sizes) == {len(rows)} and _are_labels([list(map(str, row)) for row in rows])


def _are_labels(rows: Sequence[Sequence[str]]) -> bool:
    """Whether many neighbours are equal, as no two digits of a sudoku are."""
    lines = [*rows, *zip(*rows, strict=True)]
    twins = [a for line in lines for a, b in pairwise(line) if a == b]
    return sum(mark.isalnum() and mark[0] not in "0xX" for mark in twins) >= len(rows)


def _are_pencil_marks(table: Table) -> bool:
    """Whether each cell lists different digits, and some list several."""
    n, marks = table.n, table.marks
    digits = set("123456789"[:n])
    listed = n <= 9 and all(0 < len(digits.intersection(mark)) == len(mark) for mark in marks)
    return listed and len("".join(marks)) > len(marks) and {*map(len, table.rows)} == {n}
