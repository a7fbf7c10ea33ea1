"""Finding the clues that make a puzzle impossible."""

import time
from collections.abc import Callable, Sequence

import dancing
from dancing.puzzles.logic.clues import Clue
from dancing.puzzles.logic.encoding import Encoding

Clues = tuple[Clue, ...]

_LARGE = 600  # options; past that, so many searches repay the loading of a compiled kernel


def minimal_clash(lines: Sequence[Sequence[str]], clues: Clues, timeout: float | None) -> Clues:
    started = time.monotonic()
    kernel = "links" if Encoding(lines, clues).problem.option_count > _LARGE else None

    def clash(chosen: Clues) -> bool:
        problem = Encoding(lines, chosen).problem
        left = None if timeout is None else timeout - (time.monotonic() - started)
        if left is not None and left <= 0:
            raise dancing.Incomplete(f"timed out after {timeout:g} s", dancing.Stats())
        return dancing.solve(problem, kernel=kernel, timeout=left) is None

    return _needed((), clues, clash) if clash(clues) else ()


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
