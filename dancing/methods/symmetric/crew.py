"""The processes that run BLISS. They can be killed, whatever they are in the middle of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple

from dancing.kernels.task import root_path
from dancing.model.problem import Problem
from dancing.parallel.processes import Pool
from dancing.parallel.transport import Transport, require_hope
from dancing.planning.choice import suits_plain
from dancing.runtime import clock
from dancing.symmetry.canoniser import Canoniser

_JOB_SECONDS = 0.02

Function = Callable[[Canoniser, Any], Any]


class Job(NamedTuple):
    function: Function
    arguments: list[Any]
    tag: Any = None  # for whoever made it
    results: Sequence[Any] = ()  # by argument, once it is done
    deaths: int = 0
    began: float = 0.0


class Crew:
    """Processes on this machine, since a cluster need not have igraph.

    Attributes:
        bundle: How many arguments make a job of a good length.
        seconds: Those that finished jobs took, for each process.
    """

    def __init__(self, problem: Problem, size: int, classes: bool) -> None:
        matrix = problem._matrix
        canoniser = Canoniser(matrix, root_path(problem), classes, suits_plain(matrix))
        self._pool: Transport = Pool(canoniser, max(size, 1))
        self._tickets = count()
        self._again: list[Job] = []
        self._running: dict[int, Job] = {}  # by ticket
        self.bundle = 1
        self.seconds = 0.0

    @property
    def jobs(self) -> list[Job]:
        """Those that were made and are not yet done."""
        return [*self._running.values(), *self._again]

    @property
    def waited(self) -> float:
        """For how long the oldest job has been out."""
        return max((clock.now() - job.began for job in self._running.values()), default=0.0)

    def ask(self, function: Function, argument: Any, seconds: float) -> Sequence[Any]:
        """Have one call made, and wait for it. Until it is done, this gives no result."""
        job = self.work(lambda: None if self.jobs else Job(function, [argument]), seconds)
        return job.results if job else ()

    def work(self, supply: Callable[[], Job | None], seconds: float) -> Job | None:
        """Keep the processes busy, and return a job if one is done in time."""
        pool = self._pool
        while pool.idle and (job := self._again.pop() if self._again else supply()):
            self._running[ticket := next(self._tickets)] = job._replace(began=clock.now())
            pool.submit(ticket, (job.function, job.arguments))
        if (outcome := pool.collect(max(seconds, 0))) is None:
            return None
        job = self._running.pop(outcome.ticket)
        if outcome.death is not None:
            self._again.append(job._replace(deaths=job.deaths + 1))
            require_hope(job.deaths + 1, outcome.death)
            return None
        taken = max(clock.now() - job.began, 1e-6)
        self.seconds += taken / pool.workers
        self.bundle = max(1, min(int(len(job.arguments) * _JOB_SECONDS / taken), 2 * self.bundle))
        return job._replace(results=outcome.reply)

    def close(self) -> None:
        self._pool.close()
