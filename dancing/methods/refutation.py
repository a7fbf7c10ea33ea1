"""Merging as a gamble, where a count of 0 may be the quickest proof that there is no solution."""

from __future__ import annotations

from typing import Any

from dancing.methods.method import Method, Turn
from dancing.model.problem import Problem

_ODDS = 0.04
IN_SIGHT = 10  # an end that is no more than this many times as far as it has come


class Refutation(Method):
    """It is done only if it counts no solution, and gives up on counting any."""

    name = "refutation"
    set_up_seconds = 0.01  # until merging is imported, and can say
    most_missed = 0

    def __init__(self, problem: Problem, memory: int) -> None:
        self._problem, self._memory = problem, memory
        self._merging: Method | None = None

    def advance(self, turn: Turn) -> list[Any]:
        if (merging := self._merging) is None:
            from dancing.methods.merge.method import Merging

            self._merging = Merging(self._problem, self._memory)
            self.set_up_seconds = self._merging.set_up_seconds
            return []
        merging.advance(turn)
        self.nodes, self.plan = merging.nodes, merging.plan
        self.gave_up = merging.gave_up or merging.count > 0
        self.done = merging.done and not self.gave_up
        if self.gave_up:
            self.close()
        return []

    def odds(self, spent: float) -> float:
        left = self._merging.seconds_left() if self._merging else None
        return 1 if left is not None and left < IN_SIGHT * spent else _ODDS

    def close(self) -> None:
        merging, self._merging = self._merging, None  # its memory goes back
        if merging:
            merging.close()
