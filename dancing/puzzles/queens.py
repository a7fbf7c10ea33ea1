"""The n queens puzzle: n queens on an n by n board, none attacking another.

Each square is an option. It covers its row and its column, which are primary items, and its two
diagonals, which are secondary.

>>> puzzle = Queens(4, placed=[(0, 1)])
>>> print(puzzle.decode(dancing.solve(puzzle.problem)))
. Q . .
. . . Q
Q . . .
. . Q .
"""

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import dancing
from dancing.puzzles import kit
from dancing.puzzles.kit import Cell, Line, Picture, Pictured, Reading, Source, Text, shown

__all__ = ["Board", "Queens", "read"]

LONGEST_SIDE = 1000
_QUEENS, _BLANKS = "Qq♛♕Xx*1", ".-_+0"
_LIGHT, _DARK = "#f0d9b5", "#b58863"
_IGNORED = re.compile(r'^"?sep=.*|#.*|[\s"|]')

Place = tuple[int, int]  # row and column, from 0


@dataclass(frozen=True)
class Board(Pictured):
    """A solved board. `str` gives it as plain text.

    Attributes:
        columns: The column of each row's queen, from 0.
        placed: The squares of the queens that were there from the start.
    """

    columns: tuple[int, ...]
    placed: tuple[Place, ...] = ()

    @property
    def grid(self) -> list[list[int]]:
        """The rows, with 1 for a queen and 0 for an empty square."""
        return [[int(k == column) for k in range(len(self.columns))] for column in self.columns]

    def __str__(self) -> str:
        return "\n".join(" ".join(".Q"[held] for held in row) for row in self.grid)

    def picture(self) -> Picture:
        def cell(row: int, column: int) -> Cell:
            fill = _DARK if (row + column) % 2 else _LIGHT
            if column != self.columns[row]:
                return Cell(fill=fill)
            return Cell("♛", fill, given=(row, column) in self.placed)

        lines = range(len(self.columns))
        return Picture([[[cell(row, column) for column in lines] for row in lines]])


class Queens:
    """A board of side `n`, with queens already `placed` on (row, column) squares counted from 0.

    >>> Queens(8, placed=[(0, 0), (2, 2)])
    Traceback (most recent call last):
    dancing.model.errors.InputError: the queens on r1c1 and r3c3 attack each other along a diagonal
    """

    def __init__(self, n: int, placed: Iterable[Place] = ()) -> None:
        placed = kit.listed(placed, "squares")
        try:
            self.n = operator.index(n)
            squares = {(operator.index(row), operator.index(column)) for row, column in placed}
        except (TypeError, ValueError):
            raise dancing.InputError("expected a whole size, and (row, column) pairs") from None
        if self.n < 1:
            raise dancing.InputError(f"a board needs at least 1 row, not {n}")
        kit.require_within(self.n, LONGEST_SIDE, "queens")
        self.placed = tuple(sorted(squares))
        self._require_peace()

    @cached_property
    def problem(self) -> dancing.Problem:
        """The puzzle as exact cover. The square (row, column) is option `row * n + column`."""
        n, builder = self.n, dancing.Builder()
        # The middle lines come first, since a queen there attacks the most.
        for k in sorted(range(n), key=lambda k: abs(2 * k + 1 - n)):
            builder.primary(*self._lines((k, k))[:2])
        builder.secondary(*(f"{slant}{k}" for slant in "ab" for k in range(1, 2 * n)))
        for square in range(n * n):
            builder.option(self._lines(divmod(square, n)))
        problem = builder.build().with_symmetries(*self._mirrors())
        return problem.restrict(include=[row * n + column for row, column in self.placed])

    def decode(self, solution: dancing.Solution) -> Board:
        """The board that a solution of `problem` stands for."""
        return Board(tuple([square % self.n for square in solution.options]), self.placed)

    def _lines(self, square: Place) -> tuple[str, str, str, str]:
        """The items of a square: its row, its column and its two diagonals."""
        row, column = square
        return f"r{row + 1}", f"c{column + 1}", f"a{row + column + 1}", f"b{row - column + self.n}"

    def _mirrors(self) -> tuple[dict[str, str], dict[str, str]]:
        """Where two reflections take each item. Together they make all eight symmetries."""
        last = self.n - 1
        flipped: dict[str, str] = {}  # left to right
        transposed: dict[str, str] = {}
        # Every line meets the top or the bottom row, or else the left column.
        for k in range(self.n):
            for row, column in ((0, k), (last, k), (k, 0)):
                lines = self._lines((row, column))
                r, c, a, b = self._lines((row, last - column))
                flipped.update(zip(lines, (r, c, b, a), strict=True))
                r, c, a, b = self._lines((column, row))
                transposed.update(zip(lines, (c, r, a, b), strict=True))
        return flipped, transposed

    def _require_peace(self) -> None:
        holders: dict[str, str] = {}
        for square in self.placed:
            if not all(0 <= k < self.n for k in square):
                raise dancing.InputError(f"the square {square} is off a board of side {self.n}")
            lines = self._lines(square)
            name = kit.cell_name(square)
            for line, kind in zip(lines, ("row", "column", "diagonal", "diagonal"), strict=True):
                if (other := holders.setdefault(line, name)) != name:
                    raise dancing.InputError(
                        f"the queens on {other} and {name} attack each other along a {kind}"
                    )


def read(source: Source) -> Queens:
    """Read an initial position from a path, an open file, or "-" for standard input.

    Each line is a row of a square board, with `Q` for a queen and `.` for an empty square.
    Squares may have spaces or commas between them, and `#` begins a comment.
    """
    text = kit.read_text(source, limit=32 * LONGEST_SIDE**2)
    if not any(mark in text.string for mark in _BLANKS + ",;"):  # only tabs can show empty squares
        text = Text(text.name, text.string.replace("\t", ","))
    lines = list(text.lines())
    ways = [Reading("a board with blank squares", "type . in each", partial(_read, text, lines))]
    if "." in _IGNORED.sub("", text.string):  # then a spreadsheet's empty cells may lie around it
        bare = [Line(number, line.strip(',;"')) for number, line in lines]
        ways.append(Reading("one with margins", "delete them", partial(_read, text, bare)))
    return kit.only_reading(text, ways, lambda a, b: (a.n, a.placed) == (b.n, b.placed))


def _read(text: Text, lines: list[Line]) -> Queens:
    rows = [(line, marks) for line in lines if (marks := _marks(text, line))]
    if not rows:
        raise text.error(None, "expected a board, with Q for a queen and . for an empty square")
    if max(len(rows), len(rows[0][1])) > LONGEST_SIDE:
        raise text.error(None, f"the board is larger than the limit of {LONGEST_SIDE:,} a side")
    n = len(rows[0][1])
    for line, marks in rows:
        if len(marks) != n:
            raise text.error(line, f"expected {n} squares as in the first row, not {len(marks)}")
    if len(rows) != n:
        raise text.error(None, f"expected a square board, not {len(rows)} by {n}")
    placed = [(r, c) for r, (_, marks) in enumerate(rows) for c in range(n) if marks[c] in _QUEENS]
    with text.at(None):
        return Queens(n, placed)


def _marks(text: Text, line: Line) -> str:
    marks = _IGNORED.sub("", line.text)
    if len(cells := re.split("[,;]", marks)) > 1:
        marks = "".join(cell or "." for cell in cells)  # a spreadsheet leaves a blank cell empty
    if stray := marks.lstrip(_QUEENS + _BLANKS):
        raise text.error(line, f"expected Q or . for each square, but found {shown(stray[0])}")
    return marks
