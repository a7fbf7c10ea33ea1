"""Predicting a search: a little of it for the cost of a node, and then probes for their number."""

import math
import random
from collections.abc import Iterator, Sequence
from functools import cached_property

from dancing.kernels.kernel import Kernel, Probe
from dancing.kernels.task import root_path
from dancing.methods.method import Job, Report, Turn
from dancing.methods.tree import TreeSearch
from dancing.model.stats import Estimate
from dancing.parallel.workers import Workers
from dancing.planning.estimates import Mean
from dancing.planning.plan import Plan
from dancing.runtime import clock
from dancing.runtime.cores import usable_cores

_TIMING_SECONDS, _PROBING_SECONDS = 0.2, 0.7


class Estimation(TreeSearch):
    """Hands over ever better `Estimate`s for the job's workers; exact if the search is tiny."""

    def __init__(self, job: Job) -> None:
        super().__init__(job._replace(workers=Workers(), seed=None))
        self._root = root_path(job.problem)
        self._rng = random.Random(job.seed)
        self._cores = max(job.workers.count, min(job.workers.reserve, usable_cores()), 1)
        self._timing_seconds = min(_TIMING_SECONDS, job.seconds / 4)
        self._began = clock.clock()
        self._planned_at = self._stopgap_seconds = self._probed_seconds = 0.0
        self._tree, self._solutions = Mean(), Mean()
        # Where an item may take few options or many, its first branch has most of the solutions.
        # Only the probes of `links` allow for that: the others nearly always find far too few.
        loose = bool((self._matrix.lower < self._matrix.upper).any())
        self._loose = loose and job.kernel != "plain"
        self._loose_solutions = Mean()

    def advance(self, turn: Turn) -> Report:
        if not self._planned:
            report = super().advance(turn)
            self._planned_at, self._stopgap_seconds = clock.clock(), self.searched_seconds
        elif self.searched_seconds - self._stopgap_seconds <= self._timing_seconds:
            report = super().advance(turn._replace(seconds=min(turn.seconds, self._timing_seconds)))
        else:
            return Report(
                [self._probe(turn.seconds)], done=self._probed_seconds >= _PROBING_SECONDS
            )
        seconds, found = clock.clock() - self._began, _as_float(self._count)
        exact = Estimate(self._nodes, 0, found, 0, seconds, 0, 0, self._plan.kernel)
        return report._replace(found=[exact] * report.done)

    def _modules(self) -> Sequence[str]:
        return [*super()._modules(), Plan("links").module] if self._loose else super()._modules()

    @cached_property
    def _links(self) -> Kernel:
        return Plan("links").build(self._matrix)

    def _probes(self, kernel: Kernel, seconds: float) -> Iterator[Probe]:
        """Two at least, which it takes to tell an error."""
        began, made = clock.clock(), 0
        while made < 2 or clock.clock() - began < seconds:
            yield kernel.probe(self._root, self._rng.getrandbits(31))
            made += 1

    def _probe(self, seconds: float) -> Estimate:
        began, seconds = clock.clock(), seconds / 2 if self._loose else seconds
        for probe in self._probes(self._runner.lend(), seconds):
            self._tree.add(probe.nodes)
            self._solutions.add(probe.solutions)
        for probe in self._probes(self._links, seconds) if self._loose else ():
            self._loose_solutions.add(probe.solutions)
        self._probed_seconds += clock.clock() - began
        assert self._coordinator
        pace = self._coordinator.pace / self._cores
        solutions = max(self._solutions, self._loose_solutions, key=lambda mean: mean.value)
        tree = max(self._tree, solutions, key=lambda mean: mean.value)  # a solution is a node
        nodes, error = max(tree.value, self._nodes), tree.error()
        return Estimate(
            nodes=nodes,
            nodes_error=error,
            solutions=max(solutions.value, _as_float(self._count)),
            solutions_error=solutions.error(),
            seconds=self._planned_at - self._began + nodes * pace,
            seconds_error=error * pace,
            probes=len(self._tree.estimates),
            kernel=self._plan.kernel,
        )


def _as_float(number: int) -> float:
    return float(number) if number.bit_length() < 1024 else math.inf
