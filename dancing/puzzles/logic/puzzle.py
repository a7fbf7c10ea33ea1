"""A logic puzzle and its answers."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import dancing
from dancing.puzzles.kit import Picture, Pictured, clashing, listed, require_within, shown
from dancing.puzzles.kit.setting import by_dead_ends
from dancing.puzzles.logic.brute import attempts
from dancing.puzzles.logic.clues import Clue, spelled
from dancing.puzzles.logic.drawing import as_picture
from dancing.puzzles.logic.encoding import Encoding

MOST_LINES = 100
MOST_COLUMNS = 100
MOST_CLUES = 100_000


@dataclass(frozen=True)
class Table(Pictured):
    """A solved puzzle. `str` gives a line for each column.

    Attributes:
        columns: The symbols that go together, one from each line, in the first line's order.
    """

    columns: tuple[tuple[str, ...], ...]
    _lines: Sequence[Sequence[str]] = field(default=(), compare=False, repr=False)  # the puzzle's

    @property
    def grid(self) -> list[list[str]]:
        """The columns as lists."""
        return [list(column) for column in self.columns]

    def picture(self) -> Picture:
        places = {symbol: k for k, column in enumerate(self.columns) for symbol in column}
        return as_picture(self._lines or list(zip(*self.columns, strict=True)), places)

    def __str__(self) -> str:
        return "\n".join(map(spelled, self.columns))


class Logic(Pictured):
    """Lines of distinct symbols, all of one length, and clues about the columns that they share.

    A solution permutes every line but the first. `str` gives the puzzle as a file holds it.
    """

    line: int | None = None  # where it begins, if it was read from a file

    def __init__(self, lines: Iterable[Iterable[str]], clues: Iterable[Clue] = ()) -> None:
        symbols = Symbols()
        for line in listed(lines, "lines"):
            symbols.add_line(tuple(listed(line, "symbols")))
        if not symbols.lines:
            raise dancing.InputError("expected at least one line of symbols")
        self.lines = tuple(symbols.lines)
        self.clues = tuple(listed(clues, "clues"))
        require_within(len(self.clues), MOST_CLUES, "clues")
        for clue in self.clues:
            symbols.require_known(clue)

    @property
    def problem(self) -> dancing.Problem:
        """The puzzle as exact cover, with one cover for each solution."""
        return self._encoding.problem

    def decode(self, solution: dancing.Solution) -> Table:
        """The table that a solution of `problem` stands for."""
        return self._table(self._encoding.columns(solution))

    def difficulty(self) -> str:
        """The word that `generate` has for a puzzle like this, which must have one solution."""
        return by_dead_ends(self.problem)

    def clashing_clues(self, *, timeout: float | None = None) -> tuple[Clue, ...]:
        """Clues that cannot all hold, though without any one of them the others can.

        They come in the puzzle's order, and there are none if it has a solution. Raises
        `dancing.Incomplete` after `timeout` seconds, with the `conflict` so far.

        >>> clues = [Clue("1", "xy"), Clue("<", "xz"), Clue("1", "xz")]
        >>> [str(clue) for clue in Logic(["123", "xyz"], clues).clashing_clues()]
        ['1 x y', '1 x z']
        """

        def pose(clues: list[Clue]) -> dancing.Problem:
            return Encoding(self.lines, clues).problem

        return clashing(self.clues, pose, timeout=timeout) or ()

    def brute_force(self, *, timeout: float | None = None) -> Iterator[Table]:
        """Every solution, lazily. Raises `dancing.Incomplete` after `timeout` seconds."""
        started, found = time.monotonic(), 0
        for columns in attempts(self.lines, self.clues):
            if timeout is not None and time.monotonic() - started > timeout:
                stats = dancing.Stats(solutions=found, seconds=timeout, kernel="brute")
                message = f"stopped early, at the time limit of {timeout:g} s"
                raise dancing.Incomplete(message, stats)
            if columns is not None:
                found += 1
                yield self._table(columns)

    def picture(self) -> Picture:
        notes = [f"{k}. {clue.sentence()}" for k, clue in enumerate(self.clues, 1)]
        if any(clue.operator in "<>A1" for clue in self.clues):
            notes.insert(0, f"From left to right: {', '.join(self.lines[0])}.")
        return as_picture(self.lines, {}, notes)

    def __str__(self) -> str:
        return "\n".join([*map(spelled, self.lines), "%%", *map(str, self.clues)])

    def _table(self, columns: Mapping[str, int]) -> Table:
        ordered = (sorted(line, key=columns.__getitem__) for line in self.lines)
        return Table(tuple(zip(*ordered, strict=True)), self.lines)

    @cached_property
    def _encoding(self) -> Encoding:
        return Encoding(self.lines, self.clues)


class Symbols:
    """The lines of a puzzle, checked as they are added."""

    def __init__(self) -> None:
        self.lines: list[tuple[str, ...]] = []
        self._known: set[str] = set()

    def add_line(self, line: tuple[str, ...]) -> None:
        require_within(len(self.lines) + 1, MOST_LINES, "lines of symbols")
        require_within(len(line), MOST_COLUMNS, "symbols in a line")
        if not line or not all(isinstance(symbol, str) and symbol for symbol in line):
            raise dancing.InputError("expected a line of symbols, each a text that is not empty")
        if self.lines and len(line) != len(self.lines[0]):
            wanted = len(self.lines[0])
            raise dancing.InputError(
                f"expected {wanted} symbols as in the first line, not {len(line)}"
            )
        for symbol in line:
            if symbol in self._known:
                raise dancing.InputError(f"the symbol {shown(symbol)} is listed twice")
            self._known.add(symbol)
        self.lines.append(line)

    def require_known(self, clue: Clue) -> None:
        if not isinstance(clue, Clue):
            raise dancing.InputError(f"expected a Clue, not {type(clue).__name__}")
        for symbol in clue.symbols:
            if symbol not in self._known:
                raise dancing.InputError(f"{shown(str(symbol))} is in no line of symbols")
