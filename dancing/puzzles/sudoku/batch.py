"""Solving many puzzles on one matrix."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import groupby
from typing import Any, Literal, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

import dancing
from dancing.puzzles.sudoku.board import Board
from dancing.puzzles.sudoku.geometry import Geometry
from dancing.puzzles.sudoku.grades import Grade
from dancing.puzzles.sudoku.puzzle import Sudoku
from dancing.puzzles.sudoku.runs import Run
from dancing.puzzles.sudoku.series import Entry

Array = NDArray[Any]
Arrays = Iterator[tuple[Array, Array]]
Solver = Callable[[dancing.Problem, Iterator[Array]], Arrays]  # as `dancing.solve_batches` is
_Runs = TypeVar("_Runs", bound=Run)  # which come out only if they go in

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

    def grade(
        self, *, timeout: float | None = None, tell: Callable[[str], object] | None = None
    ) -> Grade:
        """The puzzle's, with no second search. `tell` is given a line for each step to the end."""
        return self.puzzle._grade(self.solutions, timeout, tell)


def solve_each(
    puzzles: Iterable[Entry | _Runs],
    *,
    limit: int | None = 2,
    workers: int | Literal["auto", "adaptive"] | None = None,
    kernel: str | None = None,
    timeout: float | None = None,
    totals: Callable[[dancing.Stats], object] | None = None,
) -> Generator[Answer | dancing.InputError | _Runs, None, None]:
    """The answer to each puzzle, in order and lazily. The errors of `read_each` pass through.

    The default `limit` tells none, one and several solutions apart; None counts them all.
    `timeout` is for all the puzzles together. `totals` is given those of each search as it ends.
    Of a `Run`, the puzzles with a count of 1 come back as runs of their solutions.
    """
    started = time.monotonic()

    def solver(problem: dancing.Problem, batches: Iterator[Array]) -> Arrays:
        left = timeout and max(timeout - (time.monotonic() - started), 0)
        observer = dancing.Observer()
        keywords: dict[str, Any] = {"limit": limit, "workers": workers, "kernel": kernel}
        try:
            yield from dancing.solve_batches(
                problem, batches, timeout=left, progress=observer, **keywords
            )
        finally:
            if totals:
                totals(observer.stats())

    latest: Geometry | None = None

    def geometry_so_far(entry: Entry | Run) -> Geometry | None:
        """An error stays in the series of the puzzle before it."""
        nonlocal latest
        if isinstance(entry, Sudoku | Run):
            latest = entry._geometry
        elif not isinstance(entry, dancing.InputError):
            raise dancing.InputError(f"expected a Sudoku, not {type(entry).__name__}")
        return latest

    for geometry, series in groupby(puzzles, geometry_so_far):
        if geometry is None:
            yield from (entry for entry in series if isinstance(entry, dancing.InputError))
        else:
            yield from cast("Iterator[Answer | _Runs]", _Series(geometry, series).answers(solver))


class _Series:
    """Entries of one geometry, on their way to the solver and back."""

    def __init__(self, geometry: Geometry, entries: Iterator[Entry | Run]) -> None:
        self._problem, self._entries = geometry.problem, entries
        self._waiting: deque[Entry | Run] = deque()
        # By cell: the option of its digit 1.
        self._lowest = np.arange(len(geometry.places), dtype=np.int16) * geometry.n

    def answers(self, solver: Solver) -> Iterator[Answer | Run | dancing.InputError]:
        for counts, firsts in solver(self._problem, map(self._options, self._givens())):
            grids = firsts[:, : len(self._lowest)].astype(np.uint8)
            grids -= (self._lowest - 1).astype(np.uint8)  # both wrap round alike
            done = 0
            while done < len(counts):
                entry, size = self._waiting.popleft(), 1
                if isinstance(entry, Run):
                    if (size := min(entry.size, len(counts) - done)) < entry.size:
                        self._waiting.appendleft(entry._part(size, entry.size))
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
                cells += entry._cells if isinstance(entry, Sudoku | Run) else hopeless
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


def _of_run(run: Run, counts: Array, grids: Array) -> Iterator[Answer | Run]:
    """The answers to as many leading puzzles as there are counts."""
    begin = 0
    for end in [*np.flatnonzero(counts != 1).tolist(), len(counts)]:
        if begin < end:
            yield Run(run._geometry, run.line + begin, grids[begin:end].tobytes())
        for puzzle in run._part(end, end + 1).puzzles() if end < len(counts) else ():
            yield _answer(puzzle, counts[end], grids[end])
        begin = end + 1


def _answer(puzzle: Sudoku, count: int, grid: Array) -> Answer:
    return Answer(puzzle, int(count), puzzle._board(grid.tobytes()) if count else None)
