"""Counting with the symmetries that BLISS finds."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from dancing.kernels.remainder import remainder_of
from dancing.kernels.task import Task, root_path
from dancing.methods.breakdown import ByCost, ByOption
from dancing.methods.declared import WeightedTree
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.preparation import Preparation
from dancing.methods.symmetric.bliss import Bliss
from dancing.methods.symmetric.frontier import Frontier
from dancing.model.errors import Error
from dancing.model.matrix import Longs, Matrix
from dancing.model.numbering import ranks
from dancing.model.symmetry import has_igraph
from dancing.planning.choice import suits_plain
from dancing.runtime import clock
from dancing.symmetry.canoniser import Canoniser, graph_of

_LEAST_PATIENCE = 2.5  # seconds for one call of BLISS, and ten times as long as all before it
_LITTLE_GAIN = 0.9  # tasks, as a share of those that they stand for


class Symmetric(Method):
    """Looks for symmetry in steps, and gives up if there is little.

    1. Colour refinement rules it out in most problems that have none, without igraph.
    2. BLISS finds the group. A small one prunes as if it were declared.
    3. A large one merges nodes, for as long as that pays.
    4. A tree search counts the weighted tasks that are left, which needs igraph no more.
    """

    _narrow = False  # the canoniser's rule for branching

    def __init__(self, job: Job) -> None:
        self._job, self._root = job._replace(seed=None), root_path(job.problem)
        self._leaders: Longs | None = None  # for a count by option: as `WeightedTree` takes them
        matrix = self._keep(job.measure.keys if job.measure.kind is ByCost else None)
        self._refinement = Preparation(
            matrix, lambda: graph_of(matrix, remainder_of(matrix, self._root)).may_be_symmetric()
        )
        self._bliss: Bliss | None = None
        self._frontier: Frontier | None = None
        self._tree: WeightedTree | None = None

    def advance(self, turn: Turn) -> Report:
        if self._tree:
            report = self._tree.advance(turn)
            note = ", ".join(filter(None, [report.plan.note, "pruned by the symmetries found"]))
            return report._replace(simplified=True, plan=report.plan._replace(note=note))
        before = 0 if self._frontier is None else self._frontier.expanded
        try:
            tasks = self._look(clock.now() + turn.seconds) if has_igraph() else self._tasks()
        except Error:  # igraph is broken, or no process can start: the count needs neither
            tasks = self._tasks()
        frontier = self._frontier
        nodes = 0 if frontier is None else frontier.expanded - before
        if tasks is None:
            return Report(
                nodes=nodes, state_bytes=0 if frontier is None else frontier.state_bytes()
            )
        self.close()
        self._frontier = None
        if len(tasks) <= _LITTLE_GAIN * sum(task.weight for task in tasks):
            self._tree = WeightedTree(self._job, tasks, self._leaders)
        return Report(nodes=nodes, gave_up=not self._tree, simplified=bool(self._tree))

    def seconds_left(self) -> float | None:
        stage = self._tree or self._frontier
        return None if stage is None else stage.seconds_left()

    def state(self) -> Any:
        if self._tree:
            return {"tree": self._tree.state()}
        return None if self._frontier is None else {"frontier": self._frontier.state()}

    def restore(self, state: Any) -> Report:
        if "tree" in state:
            self._tree = WeightedTree(self._job)
            return self._tree.restore(state["tree"])
        self._frontier = Frontier(self._job.problem)
        self._frontier.restore(state["frontier"])
        return Report(state_bytes=self._frontier.state_bytes())

    def close(self) -> None:
        for each in filter(None, [self._bliss, self._tree]):
            each.close()

    def _keep(self, costs: Longs | None) -> Matrix:
        """Use only the symmetries that keep these."""
        matrix = replace(self._job.problem._matrix, costs=costs)
        self._canoniser = Canoniser(matrix, self._root, suits_plain(matrix), self._narrow)
        return matrix

    def _look(self, deadline: float) -> list[Task] | None:
        """Weighted tasks for the whole count, once it is time to search them."""
        problem, frontier = self._job.problem, self._frontier
        if self._bliss is None and frontier is None:
            if not self._refinement.is_over(max(deadline - clock.now(), 0)):
                return None
            if not self._refinement.result:
                return self._tasks()
        bliss = self._bliss = self._bliss or Bliss(self._canoniser, self._job.workers)
        if self._job.measure.kind is ByOption and self._leaders is None:
            for orbits in bliss.ask(Canoniser.orbits, self._root, deadline - clock.now()):
                self._leaders = ranks(np.where(orbits < 0, ~np.arange(len(orbits)), orbits))
                self._keep(self._leaders)  # so that alike nodes have the same sum in each orbit
                bliss.close()
                self._bliss = None
            return None
        while True:
            seconds = deadline - clock.now()
            if frontier is None:
                declared = sys.maxsize if self._narrow else len(problem._group() or [None])
                for tasks in bliss.ask(Canoniser.pruned, declared, seconds):
                    self._frontier = Frontier(problem) if tasks is None else None
                    return None if tasks is None else tasks or self._tasks()
            elif not frontier.advance(bliss, seconds) or _is_stuck(bliss):
                return self._tasks()
            if clock.now() >= deadline:
                bliss.freeze()
                return None

    def _tasks(self) -> list[Task]:
        return [Task(self._root)] if self._frontier is None else self._frontier.tasks()


class NarrowlySymmetric(Symmetric):
    """The other rule for a large group. Either can leave a tree that is many times smaller."""

    _narrow = True


def _is_stuck(bliss: Bliss) -> bool:
    return bliss.waited > _LEAST_PATIENCE + 10 * bliss.seconds
