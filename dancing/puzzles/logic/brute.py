"""Solving by trying every permutation. It shares nothing with the encoding, and so checks it."""

import math
import time
from collections.abc import Iterator
from itertools import permutations

import dancing
from dancing.puzzles.logic.clues import Clue
from dancing.puzzles.logic.puzzle import Logic, Table, tabulate


def brute_force(puzzle: Logic, *, timeout: float | None = None) -> Iterator[Table]:
    """Every solution, lazily. Raises `dancing.Incomplete` after `timeout` seconds."""
    return iter(BruteForce(puzzle, timeout))


class BruteForce:
    """Permutes one line after another, and tests each clue once its symbols are all placed."""

    def __init__(self, puzzle: Logic, timeout: float | None = None) -> None:
        self._lines = puzzle.lines
        self._timeout = math.inf if timeout is None else timeout
        self._started = time.perf_counter()
        self._nodes = self._found = 0
        self._complete = False
        line_of = {symbol: k for k, line in enumerate(puzzle.lines) for symbol in line}
        self._due: list[list[Clue]] = [[] for _ in puzzle.lines]
        for clue in puzzle.clues:
            self._due[max(line_of[symbol] for symbol in clue.symbols)].append(clue)

    def __iter__(self) -> Iterator[Table]:
        for table in self._completions({}, 0):
            self._found += 1
            yield table
        self._complete = True

    @property
    def stats(self) -> dancing.Stats:
        """The work so far. A node is one permutation of one line."""
        return dancing.Stats(
            solutions=self._found,
            complete=self._complete,
            nodes=self._nodes,
            seconds=time.perf_counter() - self._started,
            kernel="brute",
        )

    def _completions(self, columns: dict[str, int], depth: int) -> Iterator[Table]:
        if depth == len(self._lines):
            yield tabulate(self._lines, columns)
            return
        line = self._lines[depth]
        places = range(len(line))
        for order in permutations(places) if depth else [tuple(places)]:
            if time.perf_counter() - self._started > self._timeout:
                raise dancing.Incomplete(f"timed out after {self._timeout:g} s", self.stats)
            self._nodes += 1
            columns.update(zip(line, order, strict=True))
            if all(clue.holds(columns) for clue in self._due[depth]):
                yield from self._completions(columns, depth + 1)
