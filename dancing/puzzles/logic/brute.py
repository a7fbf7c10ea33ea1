"""Solving by trying every permutation. It shares nothing with the encoding, and so checks it."""

import time
from collections.abc import Iterator
from itertools import permutations

import dancing
from dancing.puzzles.logic.clues import Clue
from dancing.puzzles.logic.puzzle import Logic, Table, tabulate


def brute_force(puzzle: Logic, *, timeout: float | None = None) -> Iterator[Table]:
    """Every solution, lazily. Raises `dancing.Incomplete` after `timeout` seconds."""
    started, found = time.monotonic(), 0
    for table in attempts(puzzle):
        if table is not None:
            found += 1
            yield table
        elif timeout is not None and time.monotonic() - started > timeout:
            stats = dancing.Stats(solutions=found, seconds=timeout, kernel="brute")
            raise dancing.Incomplete(f"stopped early, at the time limit of {timeout:g} s", stats)


def attempts(puzzle: Logic) -> Iterator[Table | None]:
    """Each solution, and None for each permutation that breaks a clue.

    The lines are permuted one after another, and a clue is tested once its symbols are all placed.
    """
    lines, places = puzzle.lines, range(len(puzzle.lines[0]))
    line_of = {symbol: k for k, line in enumerate(lines) for symbol in line}
    due: list[list[Clue]] = [[] for _ in lines]
    for clue in puzzle.clues:
        due[max(line_of[symbol] for symbol in clue.symbols)].append(clue)
    columns: dict[str, int] = {}

    def completions(depth: int) -> Iterator[Table | None]:
        for order in permutations(places) if depth else [tuple(places)]:
            columns.update(zip(lines[depth], order, strict=True))
            if not all(clue.holds(columns) for clue in due[depth]):
                yield None
            elif depth + 1 < len(lines):
                yield from completions(depth + 1)
            else:
                yield tabulate(lines, columns)

    return completions(0)
