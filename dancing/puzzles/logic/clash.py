"""Finding the clues that make a puzzle impossible."""

import time
from collections.abc import Callable

import dancing
from dancing.puzzles.logic.clues import Clue
from dancing.puzzles.logic.puzzle import Logic

Clues = tuple[Clue, ...]

_LARGE = 600  # options; past that, so many searches repay the loading of a compiled kernel


def clashing_clues(puzzle: Logic, *, timeout: float | None = None) -> Clues:
    """Clues that cannot all hold, though without any one of them the others can.

    They come in the puzzle's order, and there are none if it has a solution. Raises
    `dancing.Incomplete` after `timeout` seconds.

    >>> clues = [Clue("1", "xy"), Clue("<", "xz"), Clue("1", "xz")]
    >>> [str(clue) for clue in clashing_clues(Logic(["123", "xyz"], clues))]
    ['1 x y', '1 x z']
    """
    started = time.monotonic()
    kernel = "links" if puzzle.problem.option_count > _LARGE else None

    def clash(clues: Clues) -> bool:
        problem = Logic(puzzle.lines, clues).problem
        left = None if timeout is None else timeout - (time.monotonic() - started)
        if left is not None and left <= 0:
            raise dancing.Incomplete(f"timed out after {timeout:g} s", dancing.Stats())
        return dancing.solve(problem, kernel=kernel, timeout=left) is None

    return _needed((), puzzle.clues, clash) if clash(puzzle.clues) else ()


def _needed(kept: Clues, suspects: Clues, clash: Callable[[Clues], bool]) -> Clues:
    """A minimal part of `suspects` that clashes with `kept`, which is no clash by itself.

    This is Junker's QuickXplain: halving finds k clues among n in about 2k log(n/k) searches.
    """
    if len(suspects) == 1:
        return suspects
    early, late = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    if clash(kept + early):
        return _needed(kept, early, clash)
    late = _needed(kept + early, late, clash)
    return late if clash(kept + late) else _needed(kept + late, early, clash) + late
