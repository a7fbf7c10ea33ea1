"""The pencil marks of a puzzle that is being solved.

A *candidate* is a digit in an open cell, and has the number of its option. A set of them is an
integer with a bit for each. An *item* is a set of which the solution has exactly one: those of a
cell, or those of a digit in a house that holds every digit. Here digits count from 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

from dancing.puzzles.sudoku.geometry import Geometry, House


class Step(NamedTuple):
    rating: float
    technique: str
    reason: str
    removed: int = 0  # a set
    placed: int | None = None


class Unit(NamedTuple):
    """A house, as sets of candidates."""

    house: House
    whole: int
    cells: list[int]
    digits: list[int]

    @property
    def is_box(self) -> bool:
        return self.house.key[0] == "b"


class Tables:
    """What all puzzles of one geometry share.

    Attributes:
        units: Boxes first, since people look there first.
        full: The units that hold every digit.
        items: By candidate: its items, that of its cell first.
        rivals: By candidate: those that it rules out.
    """

    def __init__(self, geometry: Geometry) -> None:
        n, count = geometry.n, len(geometry.places)
        self.cells = [(1 << n) - 1 << cell * n for cell in range(count)]
        lowest = union(1 << cell * n for cell in range(count))
        self.digits = [lowest << digit for digit in range(n)]
        self.units = sorted(map(self._unit, geometry.houses), key=lambda unit: not unit.is_box)
        self.full = [unit for unit in self.units if len(unit.cells) == n]
        self.items = [[cell] for cell in self.cells for _ in range(n)]
        self.rivals = [items[0] for items in self.items]
        for unit in self.units:
            for item in unit.digits:
                for candidate in members(item):
                    self.items[candidate] += [item] * (len(unit.cells) == n)
                    self.rivals[candidate] |= item
        self.rivals = [rivals ^ 1 << candidate for candidate, rivals in enumerate(self.rivals)]
        self.crossings = [
            (one, other)
            for one in self.full
            for other in self.units
            if one is not other and (one.whole & other.whole).bit_count() > n
        ]

    def _unit(self, house: House) -> Unit:
        cells = [self.cells[cell] for cell in house.cells]
        return Unit(house, whole := union(cells), cells, [whole & digit for digit in self.digits])


_tables = lru_cache(maxsize=4)(Tables)


class Candidates:
    """Those that are `live`, and words for them.

    Attributes:
        hardest: The highest rating so far. No step need be sought that is easier than that.
    """

    def __init__(self, geometry: Geometry, cells: bytes, symbols: Sequence[str]) -> None:
        self.geometry, self.n, self.symbols = geometry, geometry.n, symbols
        self.tables = _tables(geometry)
        self.live = union(self.tables.cells) & ~union(1 << barred for barred in geometry.barred)
        self.hardest = 0.0
        for given in geometry.options(cells):
            self._place(given)

    def take(self, step: Step) -> None:
        self.live &= ~step.removed
        if step.placed is not None:
            self._place(step.placed)

    def open_cells(self) -> list[int]:
        return [cell for cell, item in enumerate(self.tables.cells) if item & self.live]

    def in_cell(self, cell: int) -> int:
        return self.live & self.tables.cells[cell]

    def digits(self, cell: int) -> int:
        """A cell's candidates, as a set of digits."""
        return self.in_cell(cell) >> cell * self.n

    def against_all(self, candidates: int) -> int:
        """The live candidates that each of these rules out."""
        return reduce(and_, (self.tables.rivals[each] for each in members(candidates)), self.live)

    def name(self, candidate: int, sign: str = "=") -> str:
        cell, digit = divmod(candidate, self.n)
        return f"{self.geometry.name(cell)} {sign} {self.symbols[digit]}"

    def cell_names(self, candidates: int, last: str = "and") -> str:
        cells = dict.fromkeys(each // self.n for each in members(candidates))
        return listed(map(self.geometry.name, cells), last)

    def digit_names(self, candidates: int, last: str = "and") -> str:
        digits = sorted({each % self.n for each in members(candidates)})
        return listed((self.symbols[digit] for digit in digits), last)

    def effect(self, step: Step) -> str:
        if step.placed is not None:
            return self.name(step.placed)
        losers: dict[str, int] = {}  # by the digits that they lose
        for lost in filter(None, (cell & step.removed for cell in self.tables.cells)):
            digits = self.digit_names(lost, "or")
            losers[digits] = losers.get(digits, 0) | lost
        return listed(f"{self.cell_names(lost)} cannot be {what}" for what, lost in losers.items())

    def _place(self, candidate: int) -> None:
        self.live &= ~(self.tables.rivals[candidate] | 1 << candidate)


def members(candidates: int) -> Iterator[int]:
    while candidates:
        lowest = candidates & -candidates
        yield lowest.bit_length() - 1
        candidates ^= lowest


def only(candidates: int) -> int:
    """The member of a set of one."""
    return candidates.bit_length() - 1


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def listed(words: Iterable[str], last: str = "and") -> str:
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final
