"""The digits in a sudoku's cells, as rows, as text and as a picture."""

from collections.abc import Sequence
from functools import cache

from dancing.puzzles.kit import Cell, Picture, Pictured
from dancing.puzzles.sudoku.geometry import Geometry

Symbols = tuple[str, ...]  # how each digit is written, from 1 up

_OUTSIDE = 255  # in place of a digit, between a samurai's grids


class Board(Pictured):
    """A solved puzzle. `str` gives a line for each row, in the puzzle's own symbols."""

    def __init__(self, geometry: Geometry, symbols: Symbols, givens: bytes, cells: bytes) -> None:
        self._geometry, self._symbols, self._givens, self._cells = geometry, symbols, givens, cells

    @property
    def grid(self) -> list[list[int]]:
        """The rows, as digits from 1 whatever the symbols. A place between grids is 0."""
        return [list(row) for row in self._rows(outside=0)]

    @property
    def options(self) -> list[int]:
        """Those of the puzzle's `problem` that write these digits."""
        return self._geometry.options(self._cells)

    def one_line(self) -> str:
        """All the cells on a line. Spaces part them only if a symbol has several characters."""
        return _written(self._square(_OUTSIDE), self._symbols)

    def picture(self) -> Picture:
        side, texts = self._geometry.side, ("", *self._symbols)
        rows: list[list[Cell | None]] = [[None] * side for _ in range(side)]
        for cell, (row, column) in enumerate(self._geometry.places):
            kinds = {house.key[0]: house for house in self._geometry.holders[cell]}
            cage = kinds.get("k")
            rows[row][column] = Cell(
                texts[self._cells[cell]],
                region=kinds["b"].key,
                given=bool(self._givens[cell]),
                cage=cage and cage.key,
                corner=str(cage.total) if cage and cell == min(cage.cells) else "",
                shaded="d" in kinds or "h" in kinds,
            )
        return Picture([rows], ruled=True)

    def __str__(self) -> str:
        return "\n".join([_written(row, self._symbols) for row in self._rows(_OUTSIDE)])

    def __repr__(self) -> str:
        return f"<Board {self.one_line()}>"

    def __eq__(self, other: object) -> bool:
        return self._cells == other._cells if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._cells)

    def _square(self, outside: int) -> bytes:
        side = self._geometry.side
        if len(self._cells) == side * side:
            return self._cells
        square = bytearray([outside]) * side**2
        for (row, column), digit in zip(self._geometry.places, self._cells, strict=True):
            square[row * side + column] = digit
        return bytes(square)

    def _rows(self, outside: int) -> list[bytes]:
        side, square = self._geometry.side, self._square(outside)
        return [square[k : k + side] for k in range(0, side * side, side)]


def as_file(geometry: Geometry, symbols: Symbols, givens: bytes) -> str:
    """A puzzle as a file holds it."""
    n, side, cages, rules = geometry.n, geometry.side, geometry.cages, stated_rules(geometry)
    marks = [symbols[digit - 1] if digit else "-" for digit in givens]
    if geometry.box and cages and side == geometry.n and not any(givens):
        for cage in cages:
            marks[min(cage.cells)] = str(cage.total)
        grids = [marks, _labels(geometry, "k")]
    elif geometry.box is None:
        grids = [marks, _labels(geometry, "b")]
    elif side > geometry.n:
        held = dict(zip(geometry.places, marks, strict=True))
        grids = [[held.get(divmod(k, side), "-") for k in range(side * side)]]
    elif geometry.barred:
        digits = [str(k % n + 1) * (k not in geometry.barred) for k in range(n**3)]
        listed = ["".join(digits[cell * n : cell * n + n]) for cell in range(n * n)]
        grids = [[str(digit or left) for digit, left in zip(givens, listed, strict=True)]]
    else:
        return f"{rules}\n{Board(geometry, symbols, givens, givens)}".lstrip()
    rows = [" ".join(grid[k : k + side]) for grid in grids for k in range(0, side * side, side)]
    return "\n".join([f"{side} {side}{rules}", *rows])


def stated_rules(geometry: Geometry) -> str:
    """What a puzzle's first line must end in, since its cells do not show it."""
    rows, columns = geometry.box or (0, 0)
    return f" [box {rows}x{columns}]" * (rows > columns) + " [diagonal]" * geometry.diagonal


def _labels(geometry: Geometry, letter: str) -> Sequence[str]:
    return [
        next((house.key[1:] for house in holders if house.key[0] == letter), "-")
        for holders in geometry.holders
    ]


@cache
def numerals(n: int, first: int = 1) -> Symbols:
    return tuple(map(str, range(first, first + n)))


def _written(cells: bytes, symbols: Symbols) -> str:
    if table := _ascii_table(symbols):
        return cells.translate(table).decode()
    texts = (".", *symbols)
    return " ".join(["-" if digit == _OUTSIDE else texts[digit] for digit in cells])


@cache
def _ascii_table(symbols: Symbols) -> bytes | None:
    table = "".join(symbols).encode()
    return (b"." + table).ljust(256, b"-") if len(table) == len(symbols) and all(symbols) else None
