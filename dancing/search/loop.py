"""The one loop that every question goes through."""

import math
import os
from contextlib import ExitStack
from typing import Self

from dancing import tuning
from dancing.methods.method import Job, Turn
from dancing.methods.portfolio import Portfolio
from dancing.methods.timesheet import Timesheet
from dancing.model.errors import InputError
from dancing.model.incomplete import Incomplete
from dancing.model.matrix import Matrix
from dancing.model.problem import Problem
from dancing.model.stats import MethodStats, Stats
from dancing.parallel.workers import Workers
from dancing.planning.plan import KERNELS, SOLVERS, WEIGHING_KERNELS
from dancing.runtime import clock, signals
from dancing.search import tables
from dancing.search.progress import Observer, Reporter
from dancing.search.questions import Question
from dancing.search.records import Records
from dancing.search.settings import Settings

_BOUNDING_SECONDS = 0.5  # on giving up
_WORKER_BYTES = 200  # for each entry: a worker's own tables, for a count's two trees
_MANY_ITEMS = 10_000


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
        self._reporter = Reporter(settings.progress)
        self._methods: Portfolio | None = None
        self._closing = ExitStack()
        self._owner = os.getpid()
        self._quota: int | None = None  # the total of solutions at which this run stops
        self._began, self._deadline = 0.0, math.inf

    @property
    def stats(self) -> Stats:
        """The totals so far, with those of any run that this one resumes."""
        if self._methods is None:
            return Stats(kernel=self._settings.kernel or "plain")
        report, earlier, found = self._methods.report, self.records.earlier, self.question.solutions
        shown = found if self._quota is None else min(found, self._quota)
        lines = self._job.timesheet.lines()
        kernel = report.plan.kernel if any(x.nodes for x in lines) or not earlier.nodes else None
        if earlier.seconds:
            lines = (MethodStats("earlier runs", earlier.seconds, earlier.nodes), *lines)
        return Stats(
            solutions=shown,
            complete=report.done and not self.question.held and shown == found,
            nodes=sum(line.nodes for line in lines),
            seconds=sum(line.seconds for line in lines),
            kernel=kernel or earlier.kernel,
            plan=report.plan.note,
            subsearches=self._job.workers.subsearches,
            messages=self._job.workers.messages,
            methods=lines,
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
        while self.wanted != 0 and not question.settled:
            if methods.report.done and not question.held:
                break
            if clock.now() >= self._deadline:
                raise self.incomplete(self._settings.timeout_message)
            self.records.save_if_due(methods, lambda: self.stats)
            self._reporter.report_if_due(question, methods, lambda: self.stats)
            if self.stopping:
                return False
            if question.held:
                return True
            seconds = min(tuning.LONGEST_TURN, max(0, self._deadline - clock.now()))
            with signals.deferred():
                self._job.workers.adapt(clock.clock() - self._began, methods.seconds_left)
                report = methods.advance(Turn(seconds, self.wanted, question.cutoff))
                question.add(report.found, report.count)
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
        methods, turn = self._methods, Turn(_BOUNDING_SECONDS, bounding=True)
        return self.question.incomplete(
            message, self.stats, lambda: methods.advance(turn).bound if methods else -math.inf
        )

    def close(self) -> None:
        """Stop every worker, and save the checkpoint."""
        self.stopping = True
        if os.getpid() == self._owner:  # not a copy, in a process that the caller forked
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
            settings.progress._watch(lambda: self.stats, self.incomplete)
        if settings.checkpoint is not None:
            closing.enter_context(signals.guarded())
        closing.callback(self.records.close)
        methods = self.records.open(self._new_portfolio)
        question.add([], methods.report.count)
        if settings.limit is not None:
            self._quota = question.solutions + int(settings.limit)
        self._methods = methods
        closing.callback(lambda: self.records.save(methods, self.stats))
        closing.callback(methods.close)
        closing.callback(self._job.timesheet.switch)
        return methods

    def _new_portfolio(self) -> Portfolio:
        self._job = job_for(self.question, self._settings)
        return Portfolio(self._job)


def job_for(question: Question, settings: Settings) -> Job:
    problem, kernel = question.lowering.problem, settings.kernel
    solvers = tables.solvers_in(question.table)
    if kernel in SOLVERS and kernel not in solvers:
        cheapest = "find the cheapest, " * (kernel == "highs")
        raise InputError(
            f"{kernel} can only solve, count, {cheapest}and list without regard to symmetry: "
            f"choose {', '.join([*KERNELS, *solvers])}"
        )
    if problem._matrix.has_weights and kernel not in (None, *WEIGHING_KERNELS, *solvers):
        able = ", ".join([*WEIGHING_KERNELS, *solvers])
        raise InputError(f"{kernel} takes no weights or repeats: choose {able}")
    job = Job(
        problem,
        settings.new_workers(),
        Timesheet(),
        question.table,
        kernel=kernel,
        seed=None if settings.seed is None else int(settings.seed),
        exhaustive=settings.exhaustive,
        limit=settings.limit,
        seconds=settings.seconds,
        posed=question.problem,
    )
    job = question.job(job)
    affordable = job.memory // (_WORKER_BYTES * len(problem._matrix.items) + 1)
    job.workers.reserve = min(job.workers.reserve, affordable)
    if question.name not in ("estimate", "each") and _is_mostly_bare(problem._matrix):
        bare = Problem(("bare",), (), Matrix.of(1, [0], []))  # has no solution either
        return Job(bare, Workers(), job.timesheet, tables.LIST)
    return job


def _is_mostly_bare(matrix: Matrix) -> bool:
    """Whether tables by item would cost far more than the options, only to show no solution."""
    return matrix.primary_count > len(matrix.items) + _MANY_ITEMS and matrix.bare_item is not None
