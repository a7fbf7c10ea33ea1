"""Solving many puzzles on one matrix."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

import dancing
from dancing.puzzles.sudoku.board import Board
from dancing.puzzles.sudoku.geometry import Geometry
from dancing.puzzles.sudoku.puzzle import Sudoku
from dancing.puzzles.sudoku.reading import Entry

Pairs = Iterator[tuple[int, dancing.Solution | None]]
Solver = Callable[[dancing.Problem, Iterator[list[int]]], Pairs]  # as `dancing.solve_each` is

_HOPELESS = [0, 1]  # two digits in one cell: it keeps the place of an entry that is no puzzle


class Answer(NamedTuple):
    """What became of one puzzle.

    Attributes:
        solutions: How many it has, counted up to the limit.
        first: One of them.
    """

    puzzle: Sudoku
    solutions: int
    first: Board | None


def solve_each(
    puzzles: Iterable[Entry],
    *,
    limit: int | None = 2,
    workers: int | Literal["auto"] | None = None,
    kernel: str | None = None,
    timeout: float | None = None,
) -> Generator[Answer | dancing.InputError, None, None]:
    """The answer to each puzzle, in order and lazily. The errors of `read_each` pass through.

    The default `limit` tells none, one and several solutions apart; None counts them all.
    `timeout` is for all the puzzles together.
    """
    started = time.monotonic()

    def solver(problem: dancing.Problem, includes: Iterator[list[int]]) -> Pairs:
        left = timeout and max(timeout - (time.monotonic() - started), 0)
        return dancing.solve_each(
            problem, includes, limit=limit, workers=workers, kernel=kernel, timeout=left
        )

    return answers(puzzles, solver)


def answers(
    puzzles: Iterable[Entry], solver: Solver
) -> Generator[Answer | dancing.InputError, None, None]:
    """Put each run of puzzles of one size to the solver."""
    for geometry, run in groupby(puzzles, _GeometrySoFar()):
        if geometry is None:
            yield from (entry for entry in run if not isinstance(entry, Sudoku))
        else:
            yield from _solve_run(geometry, run, solver)


class _GeometrySoFar:
    """A key that leaves an error in the same run as the puzzle before it."""

    def __init__(self) -> None:
        self._latest: Geometry | None = None

    def __call__(self, entry: Entry) -> Geometry | None:
        if isinstance(entry, Sudoku):
            self._latest = entry._geometry
        elif not isinstance(entry, dancing.InputError):
            raise dancing.InputError(f"expected a Sudoku, not {type(entry).__name__}")
        return self._latest


def _solve_run(
    geometry: Geometry, entries: Iterator[Entry], solver: Solver
) -> Iterator[Answer | dancing.InputError]:
    waiting: deque[Entry] = deque()

    def includes() -> Iterator[list[int]]:
        for entry in entries:
            waiting.append(entry)
            yield geometry.options(entry._cells) if isinstance(entry, Sudoku) else _HOPELESS

    for count, first in solver(geometry.problem, includes()):
        entry = waiting.popleft()
        if isinstance(entry, Sudoku):
            yield Answer(entry, count, None if first is None else entry.decode(first))
        else:
            yield entry
