"""The one loop that every question goes through."""

from __future__ import annotations

import math
import os
from contextlib import ExitStack
from typing import Self

from dancing.methods.method import Turn
from dancing.model.incomplete import Incomplete
from dancing.model.stats import Stats
from dancing.parallel.workers import Workers
from dancing.runtime import clock, signals
from dancing.search.planner import methods_for
from dancing.search.portfolio import Portfolio
from dancing.search.progress import Observer, Reporter
from dancing.search.questions import Question
from dancing.search.records import Records
from dancing.search.settings import Settings

_LONGEST_TURN = 0.1  # seconds between looks at the deadline, the checkpoint and the progress
_BOUNDING_SECONDS = 0.5  # on giving up


class Search:
    """A question being answered. It begins at the first `run`; use it in a `with` block.

    Attributes:
        stopping: Set it, from any thread, to make `run` return soon and for good.
    """

    def __init__(self, question: Question, settings: Settings) -> None:
        self.question = question
        self.records = Records(question, settings)
        self.stopping = False
        self._settings = settings
        self._workers = Workers(settings.worker_count, settings.executor, settings.depth)
        self._reporter = Reporter(settings.progress)
        self._methods: Portfolio | None = None
        self._closing = ExitStack()
        self._owner = os.getpid()
        self._quota: int | None = None  # the total of solutions at which this run stops
        self._deadline = math.inf
        self._began = 0.0
        self._ended: float | None = None

    @property
    def stats(self) -> Stats:
        """The totals so far, with those of any run that this one resumes."""
        methods, earlier, found = self._methods, self.records.earlier, self.question.solutions
        if methods is None:
            return Stats(kernel=self._settings.kernel or "plain")
        shown = found if self._quota is None else min(found, self._quota)
        return Stats(
            solutions=shown,
            complete=methods.done and not self.question.held and shown == found,
            nodes=earlier.nodes + methods.nodes,
            seconds=earlier.seconds + (self._ended or clock.clock()) - self._began,
            kernel=methods.plan.kernel if methods.nodes or not earlier.nodes else earlier.kernel,
            plan=methods.plan.note,
            subsearches=self._workers.subsearches,
            messages=self._workers.messages,
        )

    @property
    def wanted(self) -> int | None:
        """How many more solutions this run may count or give."""
        return None if self._quota is None else max(0, self._quota - self.question.solutions)

    def run(self) -> bool:
        """Work until the question holds something for the caller, or (False) there is no more.

        Past the timeout it raises `Incomplete`.
        """
        if self.stopping:
            return False
        question, methods = self.question, self._methods or self._begin()
        while (question.held or not methods.done) and self.wanted != 0 and not question.settled:
            if clock.now() >= self._deadline:
                raise self.incomplete(self._settings.timeout_message)
            self.records.save_if_due(methods, lambda: self.stats)
            self._reporter.report_if_due(question, methods, lambda: self.stats)
            if self.stopping:
                return False
            if question.held:
                return True
            seconds = min(_LONGEST_TURN, max(0, self._deadline - clock.now()))
            with signals.deferred():
                found = methods.advance(Turn(seconds, self.wanted, question.cutoff))
                question.add(found, methods.count)
        self.close()
        self._reporter.conclude(question, self.stats)
        return False

    def finish(self) -> Stats:
        """Answer a question that holds nothing for the caller on the way."""
        with self:
            self.run()
        return self.stats

    def incomplete(self, message: str) -> Incomplete:
        """What can be said of the question as things stand."""
        bound = self._methods.bound(_BOUNDING_SECONDS) if self._methods else -math.inf
        return self.question.incomplete(message, self.stats, bound)

    def close(self) -> None:
        """Stop every worker, and save the checkpoint."""
        self.stopping = True
        if os.getpid() == self._owner:  # not a copy, in a process that the caller forked
            self._ended = self._ended or clock.clock()
            with signals.deferred():
                self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _begin(self) -> Portfolio:
        settings, question, closing = self._settings, self.question, self._closing
        self._began, self._deadline = clock.clock(), clock.now() + settings.seconds
        if isinstance(settings.progress, Observer):
            settings.progress.watch(lambda: self.stats, self.incomplete)
        if settings.checkpoint is not None:
            closing.enter_context(signals.guarded())
        closing.callback(self.records.close)
        methods = self.records.open(lambda: methods_for(question, settings, self._workers))
        question.add([], methods.count)
        if settings.limit is not None:
            self._quota = question.solutions + int(settings.limit)
        self._methods = methods
        closing.callback(lambda: self.records.save(methods, self.stats))
        closing.callback(methods.close)
        return methods
