"""Merging as a method: it counts the whole problem by itself, and says how long that may take."""

from typing import Any

from dancing import tuning
from dancing.kernels.kernel import as_batch
from dancing.methods.breakdown import ByCost
from dancing.methods.measure import Keyed
from dancing.methods.merge.by_cost import CostCounter
from dancing.methods.merge.by_option import OptionCounter
from dancing.methods.merge.counter import Counter
from dancing.methods.merge.pieces import Saved
from dancing.methods.merge.steps import Layout, Steps
from dancing.methods.method import Job, Method, Report, Turn
from dancing.runtime import clock

_STEP_COST = 4  # of carrying a state over a step, in tests of an option


class Merging(Method):
    def __init__(self, job: Job) -> None:
        self._job = job
        self._layout = Layout(job.problem, job.memory)
        self._counter: Counter | None = None
        self._saved: Saved | None = None
        self._included = job.measure.of(as_batch([job.problem.included]))
        self._first_share = 0.0
        self._seconds, self._work = 0.0, 0  # spent on steps in this run, and the tests made

    def advance(self, turn: Turn) -> Report:
        if self._counter is None and self._layout.is_over(turn.seconds):
            self._begin()
            if self._counter is None:
                return Report(gave_up=True)
        if (counter := self._counter) is None:
            return Report(state_bytes=_bytes_of(self._saved))
        began, moves, futile = clock.now(), counter.moves, False
        while counter.pieces and not futile:
            step, rows, *_ = counter.pieces[-1]
            if taken := counter.advance(began + turn.seconds):
                self._work += len(rows) * self._tests(counter, step, step + taken)
                futile = counter.is_futile()
            if clock.now() - began >= turn.seconds:
                break
        self._seconds += clock.now() - began
        if futile:
            self.close()
            self._counter = None  # its memory goes back
        return Report(
            nodes=counter.moves - moves,
            count=counter.found * self._included,
            done=not counter.pieces,
            gave_up=futile,
            plan=counter.steps.plan,
            state_bytes=_bytes_of(self._counter),
        )

    def seconds_left(self) -> float | None:
        if not (self._work and (counter := self._counter) and counter.pieces):
            return None
        if len(counter.pieces) > 1 and counter.share < 1:
            done = max(counter.share - self._first_share, 1e-9)
            return self._seconds * (1 - counter.share) / done
        work = sum(
            len(piece.rows) * self._tests(counter, piece.step, piece.stop(counter.steps))
            for piece in counter.pieces + counter.behind
        )
        return tuning.LAYER_GROWTH * work * self._seconds / self._work

    def state(self) -> Any:
        saved = self._counter.save() if self._counter else self._saved
        return saved and saved.as_json(self._job.measure)

    def restore(self, state: Any) -> Report:
        self._saved = Saved.from_json(state, self._job.measure)
        return Report(state_bytes=_bytes_of(self._saved))

    def close(self) -> None:
        if self._counter:
            self._counter.close()

    def _begin(self) -> None:
        saved, self._saved = self._saved, None
        if steps := self._layout.result:
            self._counter = counter_for(self._job, steps)
            if saved:
                self._counter.resume(saved)
            self._first_share = self._counter.share

    @staticmethod
    def _tests(counter: Counter, start: int, stop: int) -> int:
        """What it costs to carry one state over these steps."""
        starts = counter.steps.starts
        return int(starts[stop] - starts[start]) + _STEP_COST * (stop - start)


def counter_for(job: Job, steps: Steps) -> Counter:
    if not isinstance(job.measure, Keyed):
        return Counter(steps, job.memory, job.workers)
    kind = CostCounter if job.measure.kind is ByCost else OptionCounter
    return kind(steps, job.measure.keys, job.memory, job.workers)


def _bytes_of(holder: Counter | Saved | None) -> int:
    return sum(piece.nbytes for piece in [*holder.pieces, *holder.behind]) if holder else 0
