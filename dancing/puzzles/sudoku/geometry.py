"""Cells, houses and cages: all of a sudoku but its givens. Every variant is such a geometry.

Cells are numbered in reading order from 0, and digits from 1. Option `cell * n + digit - 1` writes
a digit in a cell. It covers the cell (`r1c2`), and that digit in each of the cell's houses and
cages: `r1#5` for a row, `c2#5`, `b1#5`, `k3#5` for a cage. Later options pick the digits of cages.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from operator import itemgetter
from typing import NamedTuple

import dancing
from dancing.puzzles.kit import add_sum, cell_name, digit_sets

BOXES = {4: (2, 2), 6: (2, 3), 8: (2, 4), 9: (3, 3), 12: (3, 4), 16: (4, 4), 25: (5, 5)}
SIZES = "4, 6, 8, 9, 12, 16 or 25"
SAMURAI_SIDE = 21
_SAMURAI_GRIDS = {
    "top left": (0, 0),
    "top right": (0, 12),
    "middle": (6, 6),
    "bottom left": (12, 0),
    "bottom right": (12, 12),
}

Place = tuple[int, int]  # (row, column), from 0


class House(NamedTuple):
    """Cells whose digits differ. So a house of n cells holds every digit.

    Attributes:
        key: How the names of its items begin. The letter is r, c or b for a row, a column and a
            box or region, d for a diagonal, h for any other house, and k for a cage.
        name: What people call it.
        total: For a cage, what its digits add up to; else 0.
    """

    key: str
    name: str
    cells: tuple[int, ...]
    total: int = 0


class Geometry:
    """The cells at `places`, each to hold a digit from 1 to `n`.

    Attributes:
        box: The rows and columns of a box, or None where regions take their place.
        barred: The options that pencil marks rule out.
        plain: Whether there are only the rows, columns and boxes of one grid.
    """

    def __init__(
        self,
        n: int,
        box: tuple[int, int] | None,
        places: Sequence[Place],
        houses: Iterable[House],
        cages: Iterable[House] = (),
        barred: Iterable[int] = (),
    ) -> None:
        self.n, self.box, self.places = n, box, places
        self.houses, self.cages, self.barred = tuple(houses), tuple(cages), frozenset(barred)
        self.side = places[-1][0] + 1
        self.plain = bool(box) and len(self.houses) == 3 * n and not (self.cages or self.barred)
        self._digits = bytes(range(1, n + 1)) * len(places)  # by option

    def with_more(
        self, houses: Iterable[House] = (), cages: Iterable[House] = (), barred: Iterable[int] = ()
    ) -> "Geometry":
        more = (*self.houses, *houses), (*self.cages, *cages), {*self.barred, *barred}
        return Geometry(self.n, self.box, self.places, *more)

    @cached_property
    def diagonal(self) -> bool:
        return any(house.key == "d1" for house in self.houses)

    @cached_property
    def numbers(self) -> dict[Place, int]:
        return {place: cell for cell, place in enumerate(self.places)}

    @cached_property
    def holders(self) -> list[list[House]]:
        """By cell: its houses, and then its cages."""
        holders: list[list[House]] = [[] for _ in self.places]
        for house in self.houses + self.cages:
            for cell in house.cells:
                holders[cell].append(house)
        return holders

    @cached_property
    def problem(self) -> dancing.Problem:
        digits, names = range(1, self.n + 1), list(map(cell_name, self.places))
        builder = dancing.Builder()
        builder.primary(*names)
        for house in self.houses:
            declare = builder.primary if len(house.cells) == self.n else builder.secondary
            declare(*(f"{house.key}#{digit}" for digit in digits))
        for cage in self.cages:
            builder.primary(cage.key, *(f"{cage.key}#{digit}" for digit in digits))
        for name, holders in zip(names, self.holders, strict=True):
            for digit in digits:
                builder.option([name, *(f"{house.key}#{digit}" for house in holders)])
        for key, _, cells, total in self.cages:
            items = {digit: f"{key}#{digit}" for digit in digits}
            add_sum(builder, key, items, digit_sets(len(cells), total, self.n))
        return builder.build().restrict(exclude=self.barred) if self.barred else builder.build()

    def posed(self, cells: bytes) -> dancing.Problem:
        """The problem with these givens, which has no solution if they clash."""
        given = self.options(cells)
        if self.clash(cells) is None and self.barred.isdisjoint(given):
            return self.problem.restrict(include=given)
        # Options that clash cannot be included, but all the rivals in their cells can be ruled out.
        rivals = [k - k % self.n + digit for k in given for digit in range(self.n)]
        return self.problem.restrict(exclude=set(rivals) - set(given))

    def clash(self, cells: bytes) -> tuple[int, int] | None:
        """Two cells of one house or cage that hold the same digit."""
        seen: dict[tuple[str, int], int] = {}
        for cell, digit in enumerate(cells):
            for house in self.holders[cell] if digit else ():
                if (first := seen.setdefault((house.key, digit), cell)) != cell:
                    return first, cell
        return None

    def within(self, square: bytes) -> bytes:
        """The digits of the cells, out of those of a square in which other places are blank."""
        for k, digit in enumerate(square):
            if digit and (place := divmod(k, self.side)) not in self.numbers:
                raise dancing.InputError(f"{cell_name(place)} holds a digit, but is in no grid")
        return bytes(square[row * self.side + column] for row, column in self.places)

    def name(self, cell: int) -> str:
        return cell_name(self.places[cell])

    def options(self, cells: bytes) -> list[int]:
        """The options that write the digits of these cells, where 0 is blank."""
        return [cell * self.n + digit - 1 for cell, digit in enumerate(cells) if digit]

    def cells(self, solution: dancing.Solution) -> bytes:
        """The digit of each cell."""
        return bytes(itemgetter(*solution.options[: len(self.places)])(self._digits))


@cache
def geometry(height: int, width: int) -> Geometry:
    """A plain grid whose boxes have `height` rows and `width` columns."""
    n = height * width
    boxes = [r // height * height + c // width for r, c in _square(n)]
    return Geometry(n, (height, width), _square(n), _houses(n, boxes, "box"))


def jigsaw(n: int, regions: Sequence[object]) -> Geometry:
    """A grid in which the cells of one label in `regions` take the place of a box."""
    for label, cells in grouped(regions).items():
        if len(cells) != n:
            where = cell_name(divmod(cells[0], n))
            raise dancing.InputError(f"region {label}, at {where}, has {len(cells)} cells, not {n}")
    return Geometry(n, None, _square(n), _houses(n, regions, "region"))


@cache
def samurai() -> Geometry:
    """Five plain grids, of which the middle one shares a corner box with each of the others."""
    corners = _SAMURAI_GRIDS.values()
    places = sorted({(top + r, left + c) for top, left in corners for r, c in _square(9)})
    numbers = {place: cell for cell, place in enumerate(places)}
    houses: dict[tuple[int, ...], House] = {}  # by cells, so that a shared box comes once
    for k, (grid, (top, left)) in enumerate(_SAMURAI_GRIDS.items(), 1):
        for key, name, cells, _ in geometry(3, 3).houses:
            moved = tuple(numbers[top + cell // 9, left + cell % 9] for cell in cells)
            houses.setdefault(moved, House(f"{key}.{k}", f"{name} of the {grid} grid", moved))
    return Geometry(9, (3, 3), places, houses.values())


@cache
def _with_diagonals(shared: Geometry) -> Geometry:
    n = shared.n
    falling = House("d1", "the falling diagonal", tuple(range(0, n * n, n + 1)))
    rising = House("d2", "the rising diagonal", tuple(range(n - 1, n * n - 1, n - 1)))
    return shared.with_more([falling, rising])


def with_diagonals(base: Geometry) -> Geometry:
    """Plain grids get one geometry between them, so that a list of them is solved on one matrix."""
    if base.side != base.n:
        raise dancing.InputError("a samurai cannot be diagonal")
    if base.diagonal:
        return base
    return _with_diagonals(base) if base.plain else _with_diagonals.__wrapped__(base)


def with_box(base: Geometry, box: tuple[int, int]) -> Geometry:
    """The same rules in boxes of other rows and columns."""
    if box == base.box:
        return base
    if base.box is None or box != base.box[::-1]:
        kind = f"a sudoku of size {base.n}" if base.box else "a jigsaw"
        raise dancing.InputError(f"{kind} cannot have boxes of {box[0]}x{box[1]}")
    boxed, more = geometry(*box), (base.houses[3 * base.n :], base.cages, base.barred)
    return boxed.with_more(*more) if any(more) else boxed


def with_cages(base: Geometry, cages: Iterable[tuple[int, Sequence[int]]]) -> Geometry:
    """Add cages, each a total and its cells."""
    return base.with_more(
        cages=[
            House(f"k{k}", f"the cage of {total} at {base.name(min(cells))}", tuple(cells), total)
            for k, (total, cells) in enumerate(cages, len(base.cages) + 1)
        ]
    )


def grouped(labels: Iterable[object]) -> dict[object, list[int]]:
    """The cells that bear each label."""
    groups: dict[object, list[int]] = {}
    for cell, label in enumerate(labels):
        groups.setdefault(label, []).append(cell)
    return groups


def _square(n: int) -> list[Place]:
    return list(product(range(n), range(n)))


def _houses(n: int, boxes: Sequence[object], box: str) -> Iterator[House]:
    rows, columns = zip(*_square(n), strict=True)
    for letter, kind, labels in (("r", "row", rows), ("c", "column", columns), ("b", box, boxes)):
        for k, (label, cells) in enumerate(grouped(labels).items(), 1):
            yield House(f"{letter}{k}", f"{kind} {label if kind == 'region' else k}", tuple(cells))
