"""A sudoku: a geometry, and the givens in its cells."""

import operator
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, TypeVar

import dancing
from dancing import InputError
from dancing.puzzles.kit import Picture, Pictured, cell_name, clashing, listed
from dancing.puzzles.kit.setting import by_dead_ends
from dancing.puzzles.sudoku import geometry as geometries
from dancing.puzzles.sudoku.board import Board, Symbols, as_file, numerals, stated_rules
from dancing.puzzles.sudoku.geometry import BOXES, SIZES, Geometry, House, Place
from dancing.puzzles.sudoku.grades import Grade
from dancing.puzzles.sudoku.reasoning import Reasoning

JIGSAW_SIZES = range(4, 26)
_KILLER_DEAD_ENDS = (0, 30, 300)  # the most of an easy, a medium and a hard one

Box = tuple[int, int]  # rows, columns

_T = TypeVar("_T")


class Cage(NamedTuple):
    """Cells, as (row, column), whose digits differ and add up to `total`."""

    total: int
    cells: Sequence[Place]


class Sudoku(Pictured):
    """A grid of side `n`, with `givens`: its rows, of digits from 1 and of 0 for blank.

    Args:
        diagonal: Whether both long diagonals are houses too.
        regions: For a jigsaw, rows of labels. The n cells of a label take the place of a box.
        samurai: Whether five grids of size 9 share corner boxes. The givens are then 21 by 21.
        houses: More sets of cells, as (row, column), whose digits differ.
        cages: For a killer.

    Attributes:
        box: The rows and columns of a box. By default a box is no taller than it is wide.
        symbols: How the digits are written. By default, as numbers.
        line: Where the puzzle starts in the file that it was read from.
    """

    line: int | None = None

    def __init__(
        self,
        n: int = 9,
        givens: Iterable[Iterable[int]] | None = None,
        *,
        box: Box | None = None,
        symbols: Sequence[str] | None = None,
        diagonal: bool = False,
        regions: Iterable[Iterable[Hashable]] | None = None,
        samurai: bool = False,
        houses: Iterable[Iterable[Place]] = (),
        cages: Iterable[Cage] = (),
    ) -> None:
        shape = _grids(n, box, regions, samurai)
        if diagonal:
            shape = geometries.with_diagonals(shape)
        if own := [_cells(shape, places, "house") for places in listed(houses, "houses")]:
            shape = shape.with_more(House(f"h{k}", f"house {k}", c) for k, c in enumerate(own, 1))
        if sums := [_cage(shape, cage) for cage in listed(cages, "cages")]:
            shape = geometries.with_cages(shape, sums)
        self._geometry = shape
        self.symbols = numerals(self.n) if symbols is None else tuple(map(str, symbols))
        if not len(self.symbols) == len(set(self.symbols)) == n:
            raise InputError(f"a sudoku of size {n} needs {n} different symbols")
        self._cells = bytes(len(shape.places)) if givens is None else _checked(givens, shape)

    @classmethod
    def _of(cls, geometry: Geometry, cells: bytes, symbols: Symbols, line: int | None) -> "Sudoku":
        """A puzzle from parts that are already checked."""
        puzzle = cls.__new__(cls)
        puzzle._geometry, puzzle._cells = geometry, cells
        puzzle.symbols, puzzle.line = symbols, line
        return puzzle

    def _under(
        self, box: Box | None = None, diagonal: bool = False, barred: Sequence[int] = ()
    ) -> "Sudoku":
        """The same givens in other boxes, or under more rules."""
        shape = geometries.with_box(self._geometry, box) if box else self._geometry
        shape = shape.with_more(barred=barred) if barred else shape
        shape = geometries.with_diagonals(shape) if diagonal else shape
        return Sudoku._of(shape, self._cells, self.symbols, self.line)

    @property
    def n(self) -> int:
        return self._geometry.n

    @property
    def box(self) -> Box | None:
        return self._geometry.box

    @property
    def givens(self) -> list[list[int]]:
        return self._board(self._cells).grid

    @property
    def houses(self) -> list[tuple[Place, ...]]:
        """The cells of each house: rows, columns, boxes or regions, and then any others."""
        return list(map(self._places, self._geometry.houses))

    @property
    def cages(self) -> list[Cage]:
        return [Cage(cage.total, self._places(cage)) for cage in self._geometry.cages]

    @property
    def pencilled(self) -> bool:
        """Whether pencil marks rule some digits out. A picture does not show those."""
        return bool(self._geometry.barred)

    @cached_property
    def problem(self) -> dancing.Problem:
        """The puzzle as exact cover. If givens clash, it is a problem without a solution."""
        return self._geometry.posed(self._cells)

    def decode(self, solution: dancing.Solution) -> Board:
        """The grid that a solution of `problem` stands for."""
        return self._board(self._geometry.cells(solution))

    def explain(self, *, quick: bool = False) -> str | None:
        """Why there is no solution, if forced steps show it. None means only that they do not.

        If `quick`, only a fault that is seen at once, and that a search is slow to find, is told.

        >>> Sudoku(4, [[1, 2, 0, 0], [0, 0, 3, 4], [0, 0, 0, 0], [0, 0, 0, 0]]).explain()
        'no digit fits in r1c3'
        """
        if quick:
            return self._reasoning.hopeless()
        reason, box = self._reasoning.explain(), self.box
        if box and box[0] != box[1] and self._suits_only(box[::-1]):
            advice = f"boxes of {box[1]} rows would give a solution (--box {box[1]}x{box[0]})"
            return f"{reason}, but {advice}" if reason else advice
        return reason

    def _suits_only(self, box: Box) -> bool:
        problems = self.problem, self._under(box).problem
        with suppress(dancing.Incomplete):
            return [dancing.count(each, limit=1, timeout=1) for each in problems] == [0, 1]
        return False

    def clashing_givens(self, *, timeout: float | None = None) -> tuple[str, ...]:
        """Givens that cannot all hold, though without any one of them the others can.

        There are none if there is a solution, or if even the empty grid has none. Raises
        `dancing.Incomplete` after `timeout` seconds.

        >>> Sudoku(4, [[1, 2, 0, 0], [0, 0, 3, 0], [0, 0, 0, 0], [2, 0, 0, 0]]).clashing_givens()
        ('r1c1 = 1', 'r1c2 = 2', 'r2c3 = 3')
        """
        shape, cells = self._geometry, self._cells
        suspects = shape.clash(cells) or [cell for cell, digit in enumerate(cells) if digit]
        names = {
            f"{cell_name(shape.places[k])} = {self.symbols[cells[k] - 1]}": k for k in suspects
        }

        def pose(givens: list[str]) -> dancing.Problem:
            kept = {names[given] for given in givens}
            return shape.posed(bytes(digit * (cell in kept) for cell, digit in enumerate(cells)))

        return clashing(list(names), pose, timeout=timeout) or ()

    def narrate(self, *, limit: int | None = None) -> Iterator[str]:
        """A line for each step of the search, up to `limit` solutions, indented by its guesses."""
        return self._reasoning.narrate(limit)

    def grade(self) -> Grade:
        """How hard it is for a person. It must have just one solution, and no cages.

        >>> print(Sudoku(4, [[1, 0, 0, 0], [0, 0, 2, 0], [0, 3, 0, 0], [0, 0, 0, 4]]).grade())
        1.2 easy (hidden single)
        """
        return self._grade(dancing.count(self.problem, limit=2))

    def difficulty(self) -> str:
        """The word that `generate` has for a puzzle like this, which must have one solution."""
        from dancing.puzzles.sudoku.grading import Solving

        if self._geometry.cages:
            return by_dead_ends(self.problem, _KILLER_DEAD_ENDS)
        return Solving(self._geometry, self._cells, self.symbols).word()

    def one_line(self) -> str:
        """The givens on a line, and then any unusual box or diagonals: a line of a list."""
        return self._board(self._cells).one_line() + stated_rules(self._geometry)

    def picture(self) -> Picture:
        return self._board(self._cells).picture()

    def __str__(self) -> str:
        return as_file(self._geometry, self.symbols, self._cells)

    @property
    def _reasoning(self) -> Reasoning:
        return Reasoning(self._geometry, self._cells, self.symbols)

    def _grade(
        self, count: int, timeout: float | None = None, tell: Callable[[str], object] | None = None
    ) -> Grade:
        from dancing.puzzles.sudoku.grading import Solving

        solving, began = Solving(self._geometry, self._cells, self.symbols), time.monotonic()
        if count != 1:
            found = "several solutions" if count else "no solution"
            raise InputError(f"a sudoku with {found} has no grade")
        for step in solving.steps(to_the_end=tell is not None):
            if tell:
                tell(solving.tell(step))
            if timeout is not None and time.monotonic() - began >= timeout:
                raise dancing.Incomplete("stopped early, at the time limit", dancing.Stats())
        return solving.grade()

    def _board(self, cells: bytes) -> Board:
        return Board(self._geometry, self.symbols, self._cells, cells)

    def _places(self, house: House) -> tuple[Place, ...]:
        return tuple(self._geometry.places[cell] for cell in house.cells)


def _grids(
    n: int, box: Box | None, regions: Iterable[Iterable[Hashable]] | None, samurai: bool
) -> Geometry:
    if regions is not None:
        if box or samurai or n not in JIGSAW_SIZES:
            raise InputError("a jigsaw is one grid without boxes, of a size from 4 to 25")
        return geometries.jigsaw(n, _square(regions, n, "regions", "labels"))
    if n not in tuple(BOXES):  # by equality, since it may be a grid given by mistake
        raise InputError(f"a sudoku has a size of {SIZES}, not {n!r}")
    if box not in (None, BOXES[n], BOXES[n][::-1]):
        raise InputError(f"a sudoku of size {n} has boxes of {BOXES[n]}, not {box!r}")
    if samurai and n != 9:
        raise InputError(f"the grids of a samurai have size 9, not {n}")
    return geometries.samurai() if samurai else geometries.geometry(*(box or BOXES[n]))


def _cells(shape: Geometry, places: Iterable[Place], what: str) -> tuple[int, ...]:
    places = listed(places, f"cells of a {what}")
    try:
        cells = [shape.numbers[row, column] for row, column in places]
    except KeyError as error:
        raise InputError(f"a {what} has the cell {error}, which is not in the grid") from None
    except (TypeError, ValueError):
        raise InputError(f"expected the cells of a {what} as pairs (row, column)") from None
    if not 0 < len(set(cells)) == len(cells) <= shape.n:
        raise InputError(f"a {what} needs from 1 to {shape.n} cells, none of them twice")
    return tuple(cells)


def _cage(shape: Geometry, cage: Cage) -> tuple[int, tuple[int, ...]]:
    try:
        total, places = cage
        total = operator.index(total)
    except (TypeError, ValueError):
        raise InputError("expected a cage as a whole number and its cells") from None
    return total, _cells(shape, places, "cage")


def _square(rows: Iterable[Iterable[_T]], side: int, what: str, kind: str) -> list[_T]:
    square = [listed(row, kind) for row in listed(rows, f"rows of {what}")]
    if list(map(len, square)) != [side] * side:
        raise InputError(f"expected the {what} as {side} rows of {side} {kind}")
    return [cell for row in square for cell in row]


def _checked(givens: Iterable[Iterable[int]], shape: Geometry) -> bytes:
    try:
        digits = list(map(operator.index, _square(givens, shape.side, "givens", "numbers")))
    except TypeError:
        raise InputError("expected the givens as rows of whole numbers") from None
    for k, digit in enumerate(digits):
        if not 0 <= digit <= shape.n:
            name = cell_name(divmod(k, shape.side))
            raise InputError(f"{name} holds {digit}, not a number from 0 to {shape.n}")
    return shape.within(bytes(digits))
