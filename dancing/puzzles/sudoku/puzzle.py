"""A sudoku and its answers."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

import dancing
from dancing.puzzles.kit import Cell, Picture, Pictured
from dancing.puzzles.sudoku.geometry import BOXES, SIZES, Geometry, geometry
from dancing.puzzles.sudoku.reasoning import Reasoning

Symbols = tuple[str, ...]  # how each digit is written, from 1 up


class Sudoku(Pictured):
    """A grid of side `n`, with `givens`: its rows, of digits from 1 and of 0 for blank.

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
        box: tuple[int, int] | None = None,
        symbols: Sequence[str] | None = None,
    ) -> None:
        if n not in tuple(BOXES):  # by equality, since it may be a grid given by mistake
            raise dancing.InputError(f"a sudoku has a size of {SIZES}, not {n!r}")
        if box not in (None, BOXES[n], BOXES[n][::-1]):
            raise dancing.InputError(f"a sudoku of size {n} has boxes of {BOXES[n]}, not {box!r}")
        self._geometry = geometry(*(box or BOXES[n]))
        self.symbols = numerals(self.n) if symbols is None else tuple(map(str, symbols))
        if not len(self.symbols) == len(set(self.symbols)) == n:
            raise dancing.InputError(f"a sudoku of size {n} needs {n} different symbols")
        self._cells = bytes(self.n**2) if givens is None else _checked(givens, self.n)

    @classmethod
    def _of(cls, geometry: Geometry, cells: bytes, symbols: Symbols, line: int) -> "Sudoku":
        """A puzzle from parts that a reader has already checked."""
        puzzle = cls.__new__(cls)
        puzzle._geometry, puzzle._cells = geometry, cells
        puzzle.symbols, puzzle.line = symbols, line
        return puzzle

    @property
    def n(self) -> int:
        return self._geometry.n

    @property
    def box(self) -> tuple[int, int]:
        return self._geometry.height, self._geometry.width

    @property
    def givens(self) -> list[list[int]]:
        return Board(self, self._cells).grid

    @cached_property
    def problem(self) -> dancing.Problem:
        """The puzzle as exact cover. If givens clash, it is a problem without a solution."""
        return self._geometry.posed(self._cells)

    def decode(self, solution: dancing.Solution) -> "Board":
        """The grid that a solution of `problem` stands for."""
        return Board(self, self._geometry.cells(solution))

    def explain(self) -> str | None:
        """Why there is no solution, if forced steps show it. None means only that they do not.

        >>> Sudoku(4, [[1, 2, 0, 0], [0, 0, 3, 4], [0, 0, 0, 0], [0, 0, 0, 0]]).explain()
        'no digit fits in r1c3'
        """
        return Reasoning(self._geometry, self._cells, self.symbols).explain()

    def narrate(self, *, limit: int | None = None) -> Iterator[str]:
        """A line for each step of the search, up to `limit` solutions, indented by its guesses."""
        return Reasoning(self._geometry, self._cells, self.symbols).narrate(limit)

    def picture(self) -> Picture:
        return Board(self, self._cells).picture()

    def __str__(self) -> str:
        return str(Board(self, self._cells))


class Board(Pictured):
    """A solved puzzle. `str` gives a line for each row, in the puzzle's own symbols."""

    def __init__(self, puzzle: Sudoku, cells: bytes) -> None:
        self._puzzle = puzzle
        self._cells = cells

    @property
    def grid(self) -> list[list[int]]:
        """The rows, as digits from 1 whatever the symbols."""
        return [list(row) for row in self._rows()]

    def one_line(self) -> str:
        """All the cells on a line. Spaces part them only if a symbol has several characters."""
        return _written(self._cells, self._puzzle.symbols)

    def picture(self) -> Picture:
        puzzle, n = self._puzzle, self._puzzle.n
        texts = ("", *puzzle.symbols)
        cells = [
            Cell(texts[digit], region=puzzle._geometry.houses(k)[2], given=bool(puzzle._cells[k]))
            for k, digit in enumerate(self._cells)
        ]
        return Picture([[cells[k : k + n] for k in range(0, n * n, n)]], ruled=True)

    def __str__(self) -> str:
        return "\n".join([_written(row, self._puzzle.symbols) for row in self._rows()])

    def __repr__(self) -> str:
        return f"<Board {self.one_line()}>"

    def __eq__(self, other: object) -> bool:
        return self._cells == other._cells if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._cells)

    def _rows(self) -> list[bytes]:
        n = self._puzzle.n
        return [self._cells[k : k + n] for k in range(0, n * n, n)]


@cache
def numerals(n: int, first: int = 1) -> Symbols:
    return tuple(map(str, range(first, first + n)))


def _written(cells: bytes, symbols: Symbols) -> str:
    if table := _ascii_table(symbols):
        return cells.translate(table).decode()
    texts = (".", *symbols)
    return " ".join([texts[digit] for digit in cells])


@cache
def _ascii_table(symbols: Symbols) -> bytes | None:
    table = "".join(symbols).encode()
    return (b"." + table).ljust(256) if len(table) == len(symbols) and all(symbols) else None


def _checked(givens: Iterable[Iterable[int]], n: int) -> bytes:
    try:
        rows = [list(map(operator.index, row)) for row in givens]
    except TypeError:
        raise dancing.InputError("expected the givens as rows of whole numbers") from None
    if len(rows) != n or any(len(row) != n for row in rows):
        raise dancing.InputError(f"expected the givens as {n} rows of {n} numbers")
    for r, row in enumerate(rows, 1):
        for c, digit in enumerate(row, 1):
            if not 0 <= digit <= n:
                raise dancing.InputError(f"r{r}c{c} holds {digit}, not a number from 0 to {n}")
    return b"".join(map(bytes, rows))
