"""Trying to count by merging, for as long as that promises to beat the search."""

from __future__ import annotations

import math
from collections.abc import Generator
from contextlib import closing
from typing import Any

from dancing.kernels import loading
from dancing.kernels.merge.counter import Counter, Saved
from dancing.kernels.merge.layer import crowding, hardly_merges
from dancing.kernels.merge.steps import MODULES, WIDEST, Steps, setting_up_seconds, steps_of
from dancing.kernels.plan import Plan
from dancing.model.matrix import Ints, Matrix
from dancing.search import interrupts
from dancing.search.ledger import Ledger
from dancing.search.settings import require_whole

DEFAULT_MEMORY = 1 << 30

# As shares of the time that the search is expected to take:
_SETTING_UP = 0.1  # the most for finding an order and making tables
_ON_TRUST = 0.04  # spent before the outlook is asked for
_OUTLOOK = 0.8  # the most that the rest of the merging may seem to need

_SHORT_SEARCH, _NARROW = 2.0, 128  # a search of fewer seconds is not tried on more bits
_CROWDED = 100  # partial solutions to a state, at which merging pays even a part at a time
_SAVED_BYTES_A_SECOND = 1e8


def checked_memory(memory: int | None) -> int:
    if memory is None:
        return DEFAULT_MEMORY
    require_whole(memory, "memory", ", in bytes")
    return int(memory)


def plan_of(steps: Steps) -> Plan:
    return Plan("merge", note=f"{steps.length:,} steps, with states of {64 * steps.words} bits")


def compile_modules() -> Generator[None, None, None]:
    """Wait for the compiled modules of merging, a moment at a time."""
    with closing(loading.Compilation(MODULES)) as compilation:
        while not compilation.wait(0.05):
            yield
    for module in MODULES:
        loading.load(module)


class Trial:
    """Merging counts the whole problem by itself, and leaves the search's tasks alone till then.

    So it can be dropped at any moment, and a checkpoint needs its states only to save time.

    Attributes:
        hopeless: Whether it failed in a way that more time would not mend.
    """

    def __init__(self, matrix: Matrix, path: Ints, memory: int) -> None:
        self._matrix = matrix
        self._path = path
        self._memory = memory
        self._counter: Counter | None = None
        self._saved: Saved | None = None
        self.hopeless = False

    def state(self) -> Any:
        saved = self._counter.save() if self._counter else self._saved
        return saved and saved.as_json()

    def restore(self, state: Any) -> None:
        self._saved = None if state is None else Saved.from_json(state)

    def saving_seconds(self) -> float:
        holder = self._counter or self._saved
        size = sum(piece.rows.nbytes for piece in holder.pieces) if holder else 0
        return size / _SAVED_BYTES_A_SECOND

    def run(self, ledger: Ledger, rival: float) -> Generator[Plan | None, None, None]:
        """Race a search that needs `rival` seconds. On winning, close the ledger with the count."""
        if setting_up_seconds(self._matrix) > _SETTING_UP * rival and not self._saved:
            return
        yield from compile_modules()
        began = loading.clock()
        widest = _NARROW if rival < _SHORT_SEARCH and not self._saved else WIDEST
        steps = steps_of(self._matrix, self._path, self._memory, widest)
        if steps is None:
            self.hopeless, self._saved = widest == WIDEST, None
            return
        counter, plan = Counter(steps, self._memory), plan_of(steps)
        with interrupts.deferred():
            if self._saved:
                counter.resume(self._saved)
            self._counter, self._saved, ledger.share = counter, None, counter.share

        times = [loading.clock()]  # at the end of each step
        while counter.pieces:
            yield plan
            before, step = counter.moves, counter.pieces[-1].step
            with interrupts.deferred():
                counter.advance()
                ledger.nodes += counter.moves - before
                ledger.share = counter.share
            if not counter.pieces:
                break
            if counter.pieces[-1].step != step and len(times) <= steps.length:
                times.append(loading.clock())
                self.hopeless = _is_hopeless(counter)
            spent = loading.clock() - began
            if (
                self.hopeless
                or spent > rival
                or (spent > _ON_TRUST * rival and _seconds_left(counter, times) > _OUTLOOK * rival)
            ):
                break
        with interrupts.deferred():
            if not counter.pieces:
                ledger.backlog.entries.clear()
                ledger.solutions = counter.found
            self._counter = ledger.share = None


def _is_hopeless(counter: Counter) -> bool:
    steps, layer = counter.steps, counter.pieces[0].rows
    if len(counter.pieces) > 1:  # the budget is reached
        return crowding(steps, layer) < _CROWDED
    return hardly_merges(steps, layer)


def _seconds_left(counter: Counter, times: list[float]) -> float:
    """At the pace of the latest steps, and allowing for as much growth again as they showed."""
    now = loading.clock()
    if len(counter.pieces) > 1:
        return (now - times[0]) * (1 - counter.share) / max(counter.share, 1e-9)
    span = min(counter.steps.length // 12 + 1, (len(times) - 1) // 2)
    if not span:
        return math.inf
    latest, earlier = now - times[-1 - span], times[-1 - span] - times[-1 - 2 * span]
    growth = min(max(latest / max(earlier, 1e-9), 0.5), 4)
    return latest / span * growth * (counter.steps.length - counter.pieces[0].step)
