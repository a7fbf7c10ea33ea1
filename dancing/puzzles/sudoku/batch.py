"""Solving many puzzles on one matrix."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

import dancing
from dancing.puzzles.sudoku.board import Board
from dancing.puzzles.sudoku.geometry import Geometry
from dancing.puzzles.sudoku.puzzle import Sudoku
from dancing.puzzles.sudoku.runs import Run
from dancing.puzzles.sudoku.series import Entry

Array = NDArray[Any]
Arrays = Iterator[tuple[Array, Array]]
Solver = Callable[[dancing.Problem, Iterator[Array]], Arrays]  # as `dancing.solve_batches` is

_FIRST_BATCH, _LARGEST_BATCH = 1 << 10, 1 << 21  # cells
_LONGEST_WAIT = 0.1  # seconds for which a batch is filled from a slow source


class Answer(NamedTuple):
    """What became of one puzzle.

    Attributes:
        solutions: How many it has, counted up to the limit.
        first: One of them.
    """

    puzzle: Sudoku
    solutions: int
    first: Board | None


class Solved(NamedTuple):
    """A run of puzzles of which each has a count of 1, and their solutions."""

    puzzles: Run
    solutions: Run

    def answers(self) -> Iterator[Answer]:
        for puzzle, full in zip(self.puzzles.puzzles(), self.solutions.puzzles(), strict=True):
            yield Answer(puzzle, 1, puzzle._board(full._cells))


def solve_each(
    puzzles: Iterable[Entry],
    *,
    limit: int | None = 2,
    workers: int | Literal["auto", "adaptive"] | None = None,
    kernel: str | None = None,
    timeout: float | None = None,
) -> Generator[Answer | dancing.InputError, None, None]:
    """The answer to each puzzle, in order and lazily. The errors of `read_each` pass through.

    The default `limit` tells none, one and several solutions apart; None counts them all.
    `timeout` is for all the puzzles together.
    """
    started = time.monotonic()

    def solver(problem: dancing.Problem, batches: Iterator[Array]) -> Arrays:
        left = timeout and max(timeout - (time.monotonic() - started), 0)
        return dancing.solve_batches(
            problem, batches, limit=limit, workers=workers, kernel=kernel, timeout=left
        )

    with closing(answers(puzzles, solver)) as found:
        for answer in found:
            yield from answer.answers() if isinstance(answer, Solved) else [answer]


def answers(
    puzzles: Iterable[Entry | Run], solver: Solver
) -> Generator[Answer | Solved | dancing.InputError, None, None]:
    """Put each series of puzzles of one geometry to the solver."""
    latest: Geometry | None = None

    def geometry_so_far(entry: Entry | Run) -> Geometry | None:
        """An error stays in the series of the puzzle before it."""
        nonlocal latest
        if isinstance(entry, Sudoku | Run):
            latest = entry.geometry if isinstance(entry, Run) else entry._geometry
        elif not isinstance(entry, dancing.InputError):
            raise dancing.InputError(f"expected a Sudoku, not {type(entry).__name__}")
        return latest

    for geometry, series in groupby(puzzles, geometry_so_far):
        if geometry is None:
            yield from (entry for entry in series if isinstance(entry, dancing.InputError))
        else:
            yield from _Series(geometry, series).answers(solver)


class _Series:
    """Entries of one geometry, on their way to the solver and back."""

    def __init__(self, geometry: Geometry, entries: Iterator[Entry | Run]) -> None:
        self._problem, self._entries = geometry.problem, entries
        self._waiting: deque[Entry | Run] = deque()
        # By cell: the option of its digit 1.
        self._lowest = np.arange(len(geometry.places), dtype=np.int16) * geometry.n

    def answers(self, solver: Solver) -> Iterator[Answer | Solved | dancing.InputError]:
        for counts, firsts in solver(self._problem, map(self._options, self._givens())):
            grids = firsts[:, : len(self._lowest)].astype(np.uint8)
            grids -= (self._lowest - 1).astype(np.uint8)  # both wrap round alike
            done = 0
            while done < len(counts):
                entry, size = self._waiting.popleft(), 1
                if isinstance(entry, Run):
                    if (size := min(entry.size, len(counts) - done)) < entry.size:
                        self._waiting.appendleft(entry.part(size, entry.size))
                    yield from _of_run(entry, counts[done : done + size], grids[done:])
                elif isinstance(entry, Sudoku):
                    yield _answer(entry, counts[done], grids[done])
                else:
                    yield entry
                done += size

    def _givens(self) -> Iterator[bytearray]:
        """The cells of ever more puzzles at a time. What the source raises comes after them."""
        hopeless = b"\1" * len(self._lowest)  # it keeps the place of an entry that is no puzzle
        cells, wanted, began = bytearray(), _FIRST_BATCH, time.monotonic()
        try:
            for entry in self._entries:
                self._waiting.append(entry)
                if isinstance(entry, Run):
                    cells += entry.cells
                else:
                    cells += entry._cells if isinstance(entry, Sudoku) else hopeless
                if len(cells) >= wanted or time.monotonic() - began > _LONGEST_WAIT:
                    yield cells
                    cells, wanted = bytearray(), min(4 * wanted, _LARGEST_BATCH)
                    began = time.monotonic()
        except Exception:
            yield cells
            raise
        yield cells

    def _options(self, cells: bytearray) -> Array:
        digits = np.frombuffer(cells, np.uint8).reshape(-1, len(self._lowest))
        options: Array = (digits + self._lowest) * (digits > 0) - 1
        return options


def _of_run(run: Run, counts: Array, grids: Array) -> Iterator[Answer | Solved]:
    """The answers to as many leading puzzles as there are counts."""
    begin = 0
    for end in [*np.flatnonzero(counts != 1).tolist(), len(counts)]:
        if begin < end:
            part = run.part(begin, end)
            yield Solved(part, part._replace(cells=grids[begin:end].tobytes()))
        for puzzle in run.part(end, end + 1).puzzles() if end < len(counts) else ():
            yield _answer(puzzle, counts[end], grids[end])
        begin = end + 1


def _answer(puzzle: Sudoku, count: int, grid: Array) -> Answer:
    return Answer(puzzle, int(count), puzzle._board(grid.tobytes()) if count else None)
