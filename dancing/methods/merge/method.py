"""Merging as a method: it counts the whole problem by itself, and says how long that may take."""

from __future__ import annotations

import math
from typing import Any

from dancing.methods.merge.counter import Counter, Saved
from dancing.methods.merge.preparation import Preparation
from dancing.methods.merge.steps import set_up_seconds
from dancing.methods.method import Method, Turn
from dancing.model.problem import Problem
from dancing.runtime import clock

_LOADING_SECONDS = 0.01
_TRUST = 0.04  # of a rival's time: the first layers say little, so they get this much regardless
_GROWTH = 2  # the layers to come, over the present one
_STEP_COST = 4  # of carrying a state over a step, in tests of an option


class Merging(Method):
    name = "merging"

    def __init__(self, problem: Problem, memory: int, cores: int = 1) -> None:
        self._ordering_seconds = set_up_seconds(problem._matrix)
        self.set_up_seconds = _LOADING_SECONDS + self._ordering_seconds
        self._memory, self._cores = memory, cores
        self._preparation = Preparation(problem, memory)
        self._counter: Counter | None = None
        self._saved: Saved | None = None
        self._first_share = 0.0
        self._seconds, self._work = 0.0, 0  # spent on steps in this run, and the tests made

    def advance(self, turn: Turn) -> list[Any]:
        if (counter := self._counter) is None:
            if self._preparation.is_over(turn.seconds):
                self._begin()
            return []
        began = clock.now()
        while counter.pieces and not self.gave_up:
            step, rows, _ = counter.pieces[-1]
            if taken := counter.advance(began + turn.seconds):
                self._work += len(rows) * self._tests(counter, step, step + taken)
                self.gave_up = counter.is_futile()
            if clock.now() - began >= turn.seconds:
                break
        self._seconds += clock.now() - began
        self.count, self.nodes, self.done = counter.found, counter.moves, not counter.pieces
        if self.gave_up:
            self._counter = None  # its memory goes back
        return []

    def seconds_left(self) -> float:
        if self._preparation.compiling:
            return math.inf
        on_trust = (self._ordering_seconds + self._seconds) / _TRUST
        if not (self._work and (counter := self._counter) and counter.pieces):
            return on_trust
        step, rows, _ = counter.pieces[0]
        if len(counter.pieces) > 1:
            left = (
                self._seconds * (1 - counter.share) / max(counter.share - self._first_share, 1e-9)
            )
        else:
            work = len(rows) * self._tests(counter, step, counter.steps.length)
            left = _GROWTH * work * self._seconds / self._work
        return min(left, on_trust)

    def share(self) -> float:
        return self._counter.share if self._counter else 0.0

    def state(self) -> Any:
        saved = self._counter.save() if self._counter else self._saved
        return saved and saved.as_json()

    def restore(self, state: Any) -> None:
        self._saved = Saved.from_json(state)

    def state_bytes(self) -> int:
        holder = self._counter or self._saved
        return sum(piece.rows.nbytes for piece in holder.pieces) if holder else 0

    def _begin(self) -> None:
        saved, self._saved = self._saved, None
        if (steps := self._preparation.steps) is None:
            self.gave_up = True
            return
        self._counter, self.plan = Counter(steps, self._memory, self._cores), steps.plan
        if saved:
            self._counter.resume(saved)
        self._first_share = self._counter.share

    @staticmethod
    def _tests(counter: Counter, start: int, stop: int) -> int:
        """What it costs to carry one state over these steps."""
        starts = counter.steps.starts
        return int(starts[stop] - starts[start]) + _STEP_COST * (stop - start)
