"""The methods that help branch and bound: HiGHS, and any way to a first cover."""

import math
from typing import Any

import numpy as np

from dancing.methods.method import Job, Report, Turn
from dancing.methods.outside.messages import Finding, Standing
from dancing.methods.outside.method import Outside
from dancing.methods.portfolio import Portfolio
from dancing.parallel.child import Child
from dancing.parallel.workers import Workers

_MOST_TOLD = 20  # covers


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
        done = self._told is not None and finding.bound > self._told[0]
        return self._report._replace(
            found=found, nodes=finding.nodes, done=done, gave_up=finding.last
        )


class FirstCover(Portfolio):
    """The methods of `solve`, in this process. It is done if there is no cover."""

    def __init__(self, job: Job) -> None:
        super().__init__(job._replace(workers=Workers(), listing=True, limit=1))

    def advance(self, turn: Turn) -> Report:
        return super().advance(Turn(turn.seconds, wanted=1))

    def state(self) -> Any:
        return None
