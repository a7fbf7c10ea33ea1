"""Trying to count by merging, for as long as that promises to beat the search."""

from __future__ import annotations

import time
from collections.abc import Generator
from typing import Any

from dancing.kernels.merge.counter import Counter, Saved
from dancing.kernels.merge.layer import crowding, hardly_merges
from dancing.kernels.merge.steps import MODULES, WIDEST, Steps, setting_up_seconds
from dancing.kernels.plan import Plan
from dancing.model.matrix import Ints, Matrix
from dancing.runtime import loading
from dancing.runtime.clock import off_the_clock
from dancing.search import interrupts
from dancing.search.counting.forecast import Forecast
from dancing.search.counting.preparation import Preparation
from dancing.search.ledger import Ledger
from dancing.search.settings import require_whole

DEFAULT_MEMORY = 1 << 30

# As shares of the time that the search is expected to take:
_SETTING_UP = 0.05  # the most for finding an order and making tables
_ON_TRUST = 0.03  # spent before the outlook is asked for
_OUTLOOK = 0.8  # the most that the rest of the merging may seem to need

_MOST_GROWTH = 4
_STEP_COST = 4  # of carrying a state over a step, in tests of an option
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
    while not loading.ready(*MODULES):
        with off_the_clock():
            time.sleep(0.01)
        yield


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

    @property
    def resuming(self) -> bool:
        return self._saved is not None

    def state(self) -> Any:
        saved = self._counter.save() if self._counter else self._saved
        return saved and saved.as_json()

    def restore(self, state: Any) -> None:
        self._saved = None if state is None else Saved.from_json(state)

    def saving_seconds(self) -> float:
        holder = self._counter or self._saved
        size = sum(piece.rows.nbytes for piece in holder.pieces) if holder else 0
        return size / _SAVED_BYTES_A_SECOND

    def run(self, ledger: Ledger, forecast: Forecast) -> Generator[Plan | None, None, None]:
        """Race the search's forecast. On winning, close the ledger with the count."""
        rival = forecast.seconds()
        if setting_up_seconds(self._matrix) > _SETTING_UP * rival and not self.resuming:
            return
        yield from compile_modules()
        widest = _NARROW if rival < _SHORT_SEARCH and not self.resuming else WIDEST
        preparation = Preparation(self._matrix, self._path, self._memory, widest)
        while not preparation.wait():
            yield None
        steps = preparation.steps()
        if steps is None:
            self.hopeless, self._saved = widest == WIDEST, None
            return
        counter, plan = Counter(steps, self._memory), plan_of(steps)
        with interrupts.deferred():
            if self._saved:
                counter.resume(self._saved)
            self._counter, self._saved, ledger.share = counter, None, counter.share

        outlook = _Outlook(counter)
        while counter.pieces and not self.hopeless and outlook.beats(forecast):
            yield plan
            moves, step = counter.moves, counter.pieces[-1].step
            with interrupts.deferred():
                outlook.advance()
                ledger.nodes += counter.moves - moves
                ledger.share = counter.share
            if counter.pieces and counter.pieces[-1].step != step:
                self.hopeless = _is_hopeless(counter)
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


class _Outlook:
    """Times a counter, in processor time so that a busy machine does not count against it."""

    def __init__(self, counter: Counter) -> None:
        self._counter = counter
        self._first_share = counter.share
        self._times = [0.0, 0.0]  # spent before each step of this run; the last is the total

    def advance(self) -> None:
        pieces = self._counter.pieces
        step, began = pieces[-1].step, time.thread_time()
        self._counter.advance()
        self._times[-1] += time.thread_time() - began
        if len(pieces) == 1 and pieces[-1].step > step:
            self._times.append(self._times[-1])

    def beats(self, forecast: Forecast) -> bool:
        spent = self._times[-1]
        rival = forecast.seconds(stake=spent)
        trusted = spent <= _ON_TRUST * rival
        return trusted or (spent < rival and self._seconds_left() < _OUTLOOK * rival)

    def _seconds_left(self) -> float:
        """At the pace of the latest steps, and allowing for as much growth again as they showed."""
        counter, times = self._counter, self._times
        steps, step, share = counter.steps, counter.pieces[0].step, counter.share
        if len(counter.pieces) > 1:
            return times[-1] * (1 - share) / max(share - self._first_share, 1e-9)
        span = min(steps.length // 12 + 1, (len(times) - 2) // 2, step // 2)
        if not span:
            return times[-1] * _MOST_GROWTH * (steps.length - step)

        def size(start: int, stop: int) -> int:
            return int(steps.starts[stop] - steps.starts[start]) + _STEP_COST * (stop - start)

        latest = (times[-1] - times[-2 - span]) / size(step - span, step)
        earlier = (times[-2 - span] - times[-2 - 2 * span]) / size(step - 2 * span, step - span)
        growth = min(max(latest / max(earlier, 1e-12), 0.5), _MOST_GROWTH)
        room = min(1.0, 1.5 * (1 - step / steps.length))  # states thin out towards the end
        return float(latest * growth**room * size(step, steps.length))
