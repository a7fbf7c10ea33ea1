"""The methods that help branch and bound: HiGHS, cores, a hint, and any way to a first cover."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from dancing.methods.method import Job, Report, Turn
from dancing.methods.outside.messages import Finding, Standing
from dancing.methods.outside.method import Outside
from dancing.methods.portfolio import Portfolio
from dancing.methods.priced.shortlist import Shortlist
from dancing.parallel.child import Child
from dancing.parallel.workers import Workers

_MOST_TOLD = 20  # covers
_PATIENCE = 5  # steps in a row for which cores may prove less than the relaxation
_DEAREST, _KEEPING = 100, 1000  # in mending: what costs are scaled to; the gain of a hinted option
_MENDING_GAP = 0.001


class Optimiser(Outside):
    """HiGHS. It is done once a bound that has been checked passes the cutoff that it was told."""

    module, kernel = "optimum", "highs"

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        assert job.shortlist is not None
        self._shortlist = job.shortlist
        self._told: tuple[int, int, int] | None = None

    def advance(self, turn: Turn) -> Report:
        report = self._report if turn.bounding else super().advance(turn)
        return report._replace(count=len(self._shortlist))

    def _start(self) -> Child:
        self._told = None
        return super()._start()

    def _news(self) -> list[Standing]:
        shortlist, told = self._shortlist, self._told
        self._told = shortlist.cutoff, shortlist.least, len(shortlist)
        if self._told == told:
            return []
        covers = [np.array(cover, np.int32) for _, cover in shortlist.ranking()[:_MOST_TOLD]]
        return [Standing(shortlist.cutoff, covers)]

    def _hear(self, finding: Finding) -> Report:
        found = [*map(self._checked, finding.covers)]
        bound = -math.inf if finding.last else max(self._report.bound, finding.bound)
        self._report = self._report._replace(bound=bound)
        self._shortlist.claim = max(self._shortlist.claim, bound)
        done = self._told is not None and finding.bound > self._told[0]
        return self._report._replace(
            found=found, nodes=finding.nodes, done=done, gave_up=finding.last
        )


class Cores(Optimiser):
    """It gives up where the relaxation says more than it can."""

    module = kernel = "cores"
    _steps_behind = 0

    def _hear(self, finding: Finding) -> Report:
        self._steps_behind = self._steps_behind + 1 if finding.bound < self._shortlist.claim else 0
        return super()._hear(finding._replace(last=self._steps_behind > _PATIENCE))


class Mending(Portfolio):
    """Hands over covers that keep ever more of the hint, and then gives up.

    They are the cheapest of the same problem, at costs that favour the hint far more than thrift.
    """

    def __init__(self, job: Job) -> None:
        costs = job.problem._matrix.costs_or_zeros
        costs = np.rint(costs * (_DEAREST / abs(costs).max(initial=1))).astype(np.int64)
        costs[list(job.hint)] -= _KEEPING
        problem = replace(job.problem, _matrix=replace(job.problem._matrix, costs=costs))
        self._nearest = Shortlist(problem._matrix, 1, _MENDING_GAP)
        job = job._replace(problem=problem, workers=Workers(), shortlist=self._nearest, hint=())
        super().__init__(job)

    def advance(self, turn: Turn) -> Report:
        if turn.bounding:
            return Report()
        report = super().advance(Turn(turn.seconds, cutoff=self._nearest.cutoff))
        for batch in report.found:
            self._nearest.offer(batch)
        return Report(report.found, gave_up=report.done)

    def state(self) -> Any:
        return None


class FirstCover(Portfolio):
    """The methods of `solve`, in this process. It is done if there is no cover."""

    def __init__(self, job: Job) -> None:
        super().__init__(job._replace(workers=Workers(), listing=True, limit=1))

    def advance(self, turn: Turn) -> Report:
        return super().advance(Turn(turn.seconds, wanted=1))

    def state(self) -> Any:
        return None
