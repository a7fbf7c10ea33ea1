"""One search from start to finish: its stages, its limits, and the delivery of its solutions."""

from __future__ import annotations

import math
import time
import weakref
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from typing import Self

from dancing.kernels.plan import Plan
from dancing.kernels.task import Task
from dancing.model.matrix import Ints
from dancing.model.problem import Problem, require_problem
from dancing.model.stats import Stats
from dancing.runtime.clock import clock, off_the_clock
from dancing.search import interrupts
from dancing.search.coordinator import Coordinator
from dancing.search.goals import Goal
from dancing.search.ledger import Ledger
from dancing.search.progress import Reporter
from dancing.search.records import Records
from dancing.search.runner import Runner
from dancing.search.settings import Settings
from dancing.search.stages import Stage, stages
from dancing.search.transport import Inline, open_transport

_PATIENCE = 0.1  # seconds between looks at the deadline, the checkpoint and the progress
_PORTION_SECONDS = 0.02  # the caller gets as many solutions at once as it deals with in this time
_LARGEST_PORTION = 1 << 14


class Search:
    """A search, which yields its solutions in batches: a row for each, sorted and unpadded.

    It begins when it is first iterated. Use it in a `with` block, or run it to its end. A batch
    counts as taken once the next is asked for, so one that an interrupt cuts short is kept for the
    resumed search; `take` settles part of one sooner. Past the timeout it raises `Incomplete`.
    """

    def __init__(self, problem: Problem, goal: Goal, settings: Settings) -> None:
        require_problem(problem)
        # The generator has no way back to us, so dropping the search closes it at once.
        self._run = _Run(problem, goal, settings)
        self._batches = self._run.batches()
        weakref.finalize(self, _close_unless_running, self._batches)  # at exit too

    @property
    def stats(self) -> Stats:
        """The totals so far, with those of any run that this one resumes."""
        return self._run.stats()

    def tasks(self) -> list[Task]:
        """The parts of the tree that are still to be searched."""
        return self._run.ledger.tasks()

    def __iter__(self) -> Iterator[Ints]:
        return self

    def __next__(self) -> Ints:
        return next(self._batches)

    def take(self, rows: int) -> None:
        """Count the first `rows` of the latest batch as taken."""
        self._run.take(rows)

    def finish(self) -> Stats:
        """Run to the end, or to the limit."""
        with self:
            for _ in self:
                pass
        return self.stats

    def close(self) -> None:
        """Stop every worker, and save the checkpoint."""
        self._batches.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _close_unless_running(batches: Generator[Ints, None, None]) -> None:
    if not getattr(batches, "gi_running", False):  # in a daemon thread, as Python exits
        batches.close()


class _Run:
    def __init__(self, problem: Problem, goal: Goal, settings: Settings) -> None:
        self._problem = problem
        self._goal = goal
        self._settings = settings
        self._records = Records(problem, goal, settings)
        callback = settings.progress
        self._reporter = Reporter(callback, problem._matrix, goal) if callback else None
        self.ledger = Ledger.of([])
        self._plan = Plan(settings.kernel or "plain")
        self._began: float | None = None
        self._ended: float | None = None
        self._deadline = math.inf
        self._quota: int | None = None  # the total of solutions at which this run stops
        self._portion = 1  # rows to offer at once
        self._offered = self._taken = 0  # of the latest batch

    def stats(self) -> Stats:
        ledger = self.ledger
        if self._began is None:
            return Stats(kernel=self._plan.kernel)
        found = self._goal.answer(ledger.solutions)
        shown = found if self._quota is None else min(found, self._quota)
        return Stats(
            solutions=shown,
            complete=ledger.searched and not ledger.held and shown == found,
            nodes=ledger.all_nodes,
            seconds=ledger.earlier_seconds + (self._ended or clock()) - self._began,
            kernel=self._plan.kernel,
            plan=self._plan.note,
            subsearches=ledger.subsearches,
            messages=ledger.messages,
        )

    def batches(self) -> Generator[Ints, None, None]:
        settings = self._settings
        if settings.timeout is not None:
            self._deadline = time.monotonic() + settings.timeout
        began = clock()
        with ExitStack() as stack:
            ledger = self.ledger = stack.enter_context(self._records.kept(self.stats))
            self._plan = Plan(self._records.kernel or self._plan.kernel)
            self._began = began
            stack.callback(self._stop_clock)
            if settings.limit is not None:
                self._quota = self._goal.answer(ledger.solutions) + int(settings.limit)
            steps = stack.enter_context(closing(self._steps()))
            while self._wanted() != 0 and (ledger.held or not ledger.searched):
                self._attend()
                if ledger.held:
                    yield from self._offer()
                else:
                    next(steps)
        if self._reporter:
            self._reporter.conclude(self.stats())

    def take(self, rows: int) -> None:
        ledger = self.ledger
        fresh = min(rows, self._offered) - self._taken
        if fresh > 0:
            with interrupts.deferred():
                self._records.write(ledger.held[0][:fresh])
                block = ledger.held.popleft()
                if fresh < len(block):
                    ledger.held.appendleft(block[fresh:])
                ledger.solutions += fresh
                self._taken += fresh

    def _offer(self) -> Iterator[Ints]:
        """Yield a batch small enough that even a slow caller is soon back."""
        batch = self.ledger.held[0][: min(self._portion, self._wanted() or self._portion)]
        self._offered, self._taken = len(batch), 0
        began = time.perf_counter()
        yield batch
        self.take(len(batch))
        fitting = len(batch) * _PORTION_SECONDS / max(time.perf_counter() - began, 1e-7)
        self._portion = max(1, int(min(fitting, 4 * self._portion, _LARGEST_PORTION)))

    def _steps(self) -> Generator[None, None, None]:
        """Do a moment's work at each call."""
        plans = stages(self._problem._matrix, self._goal, self._settings, self.ledger)
        with closing(plans):
            for stage in plans:
                if not isinstance(stage, Stage):
                    self._plan = stage or self._plan
                    yield
                    continue
                with closing(self._coordinate(stage)) as coordinator:
                    while not stage.over(coordinator.busy_seconds):
                        patience = min(_PATIENCE, max(0, self._deadline - time.monotonic()))
                        coordinator.step(patience, self._wanted)
                        yield

    def _coordinate(self, stage: Stage) -> Coordinator:
        goal, settings = self._goal, self._settings
        self._plan = stage.plan
        if self._reporter:
            self._reporter.follow(stage.plan)
        runner = Runner(self._problem._matrix, stage.plan, goal.listing, goal.wrapper, stage.kernel)
        runner.kernel  # noqa: B018  (built now, so that forked workers inherit it)
        with off_the_clock():
            transport = Inline(runner) if stage.inline else open_transport(runner, settings)
        return Coordinator(self.ledger, goal, runner, transport, settings.depth)

    def _attend(self) -> None:
        if time.monotonic() >= self._deadline:
            message = self._settings.timeout_message
            raise self._goal.incomplete(message, self.stats(), self.ledger.tasks())
        self._records.save_if_due(self.stats)
        if self._reporter:
            self._reporter.report_if_due(self.ledger, self.stats)

    def _wanted(self) -> int | None:
        found = self._goal.answer(self.ledger.solutions)
        return None if self._quota is None else max(0, self._quota - found)

    def _stop_clock(self) -> None:
        self._ended = clock()
        self._offered = 0
