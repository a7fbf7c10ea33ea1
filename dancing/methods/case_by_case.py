"""`solve_each` where options have stand-ins, so that no one path says "at least once"."""

from collections.abc import Generator
from contextlib import closing
from itertools import pairwise

import numpy as np

from dancing.kernels.cases import Answers
from dancing.kernels.kernel import UNLIMITED, as_batch
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.portfolio import Portfolio
from dancing.model.errors import InputError
from dancing.model.lowering import lower
from dancing.parallel.workers import Workers


class CaseByCase(Method):
    """Restricts the user's problem to each case, lowers that, and gives it a portfolio."""

    def __init__(self, job: Job) -> None:
        self._job, self._turn = job, Turn(0)
        self._reports = self._work()

    def advance(self, turn: Turn) -> Report:
        self._turn = turn
        return next(self._reports, Report(done=True))

    def close(self) -> None:
        self._reports.close()

    def _work(self) -> Generator[Report, None, None]:
        for options, starts in self._job.cases:
            for start, end in pairwise(starts.tolist()):
                case = options[start:end]
                count, first = yield from self._search(case[case >= 0].tolist())
                yield Report([Answers(np.array([count]), np.zeros(1, np.int64), as_batch([first]))])

    def _search(self, included: list[int]) -> Generator[Report, None, tuple[int, tuple[int, ...]]]:
        """The number of solutions up to the limit, and the first."""
        job, count, first = self._job, 0, tuple[int, ...]()
        limit = UNLIMITED if job.limit is None else int(job.limit)
        try:
            restricted = job.problem.restrict(included)
        except InputError:  # they clash
            return 0, ()
        lowering = lower(restricted)
        job = job._replace(problem=lowering.problem, workers=Workers(), listing=True)
        with closing(Portfolio(job)) as methods:
            while count < limit and not methods.report.done:
                report = methods.advance(Turn(self._turn.seconds, limit - count))
                for batch in filter(len, report.found):
                    first = first if count else lowering.options(batch[0])
                    count += len(batch)
                yield Report(plan=report.plan)
        return min(count, limit), first
