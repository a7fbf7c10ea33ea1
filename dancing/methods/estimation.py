"""Predicting a search: a little of it for the cost of a node, and then probes for their number."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from dancing.kernels.kernel import Kernel, Probe
from dancing.kernels.task import root_path
from dancing.methods.method import Turn
from dancing.methods.tree import TreeSearch
from dancing.model.problem import Problem
from dancing.model.stats import Estimate
from dancing.parallel.workers import Workers
from dancing.planning.estimates import Mean
from dancing.planning.plan import Plan
from dancing.runtime import clock

_TIMING_SECONDS, _PROBING_SECONDS = 0.2, 0.7


class Estimation(TreeSearch):
    """Hands over ever better `Estimate`s for this many `cores`; exact if the search is tiny.

    It times nodes for at most `seconds`.
    """

    def __init__(
        self, problem: Problem, kernel: str | None, seed: int | None, cores: int, seconds: float
    ) -> None:
        super().__init__(problem, Workers(), kernel)
        self._root = root_path(problem)
        self._rng = random.Random(seed)
        self._cores = cores
        self._timing_seconds = min(_TIMING_SECONDS, seconds)
        self._began = clock.clock()
        self._planned_at = self._stopgap_seconds = self._probed_seconds = 0.0
        self._nodes, self._solutions = Mean(), Mean()
        # Where an item may take few options or many, its first branch has most of the solutions.
        # Only the probes of `links` allow for that: the others nearly always find far too few.
        self._loose = kernel != "plain" and bool((self._matrix.lower < self._matrix.upper).any())
        self._loose_solutions = Mean()

    def advance(self, turn: Turn) -> list[Any]:
        if not self._planned:
            super().advance(turn)
            self._planned_at, self._stopgap_seconds = clock.clock(), self.busy_seconds
        elif self.busy_seconds - self._stopgap_seconds <= self._timing_seconds:
            super().advance(turn._replace(seconds=min(turn.seconds, self._timing_seconds)))
        else:
            return [self._probe(turn.seconds)]
        if not self.done:
            return []
        seconds, found = clock.clock() - self._began, _as_float(self.count)
        return [Estimate(self.nodes, 0, found, 0, seconds, 0, 0, self.plan.kernel)]  # exact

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
            self._nodes.add(probe.nodes)
            self._solutions.add(probe.solutions)
        for probe in self._probes(self._links, seconds) if self._loose else ():
            self._loose_solutions.add(probe.solutions)
        self._probed_seconds += clock.clock() - began
        self.done = self._probed_seconds >= _PROBING_SECONDS
        assert self._coordinator
        pace = self._coordinator.pace / self._cores
        solutions = max(self._solutions, self._loose_solutions, key=lambda mean: mean.value)
        tree = max(self._nodes, solutions, key=lambda mean: mean.value)  # a solution is a node
        nodes, error = max(tree.value, self.nodes), tree.error()
        return Estimate(
            nodes=nodes,
            nodes_error=error,
            solutions=max(solutions.value, _as_float(self.count)),
            solutions_error=solutions.error(),
            seconds=self._planned_at - self._began + nodes * pace,
            seconds_error=error * pace,
            probes=len(self._nodes.estimates),
            kernel=self.plan.kernel,
        )


def _as_float(number: int) -> float:
    return float(number) if number.bit_length() < 1024 else math.inf
