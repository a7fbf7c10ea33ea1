"""The search for the cheapest covers: its goal, and what it can say when it is stopped early."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from dancing.kernels.kernel import Kernel
from dancing.kernels.plan import Plan
from dancing.kernels.priced.appraisal import Appraiser
from dancing.kernels.priced.ascent import Ascent
from dancing.kernels.priced.relaxation import HOPELESS, Relaxation
from dancing.kernels.priced.shortlist import Shortlist, as_batch
from dancing.kernels.priced.tolled import Tolled
from dancing.kernels.priced.tree import APPRAISAL, MOST_ROWS, Tree
from dancing.kernels.task import Task
from dancing.model.check import check
from dancing.model.errors import InputError
from dancing.model.incomplete import Incomplete
from dancing.model.matrix import Ints, Matrix
from dancing.model.problem import Problem, require_problem
from dancing.model.solution import Solution
from dancing.model.stats import Stats
from dancing.runtime import loading
from dancing.search.goals import Goal, root_path
from dancing.search.settings import Settings

_BOUNDING_SECONDS = 0.5  # spent on the bound, after a search is stopped
_BOUNDED_FORKS = 8


class Cheapest(Goal):
    """The `k` cheapest covers. Run it in a `Search` that has the same settings, and read `best`."""

    listing = True

    def __init__(self, problem: Problem, k: int, settings: Settings) -> None:
        require_problem(problem)
        if isinstance(k, bool) or not isinstance(k, int | np.integer) or k < 1:
            raise InputError(f"k must be a whole number from 1 up, not {k!r}")
        self.name = f"cheapest {k}"
        self._problem = problem
        self._shortlist = Shortlist(problem._matrix, k)
        self._relaxation = Relaxation.of(problem._matrix)
        self._simplex = settings.kernel != "plain" and len(self._relaxation.lower) <= MOST_ROWS
        self.wrapper = _Wrapper(k, self._simplex)
        self.cutoff = self._shortlist.cutoff

    @property
    def best(self) -> list[Solution]:
        """The cheapest covers so far, cheapest first."""
        return [Solution(self._problem, cover) for _, cover in self._shortlist.ranking()]

    def suits_plain(self, matrix: Matrix) -> bool:
        return False  # its branches ignore the prices, and would be a poor start for a `Tree`

    def contenders(self, matrix: Matrix, forced: str | None) -> tuple[str, ...]:
        inner = super().contenders(matrix, forced or "links")
        return (*inner, APPRAISAL) if self._simplex else inner

    def choose(
        self, matrix: Matrix, paths: Sequence[Ints], forced: str | None
    ) -> tuple[Plan, Kernel]:
        # Probes of the unpruned tree say little here, and `links` is the quickest to start.
        plan, kernel = super().choose(matrix, paths, forced or "links")
        prices = "the dual simplex method" if self._simplex else "subgradient ascent"
        return plan._replace(note=f"{plan.kernel}, with prices by {prices}"), kernel

    def accept(self, batch: Ints) -> Ints:
        self._shortlist.offer(batch)
        self.cutoff = self._shortlist.cutoff
        return batch[:0]

    def state(self) -> Any:
        return {"best": [list(cover) for _, cover in self._shortlist.ranking()]}

    def restore(self, state: Any) -> None:
        covers = [tuple(cover) for cover in state["best"]]
        if any(check(self._problem, cover) for cover in covers):
            raise ValueError
        self.accept(as_batch(covers))

    def incomplete(self, message: str, stats: Stats, tasks: Sequence[Task]) -> Incomplete:
        best = tuple(self.best)
        bounds = [self._bound(tasks), *(solution.cost for solution in best[:1])]
        bound = min((bound for bound in bounds if bound is not None), default=None)
        return Incomplete(message, replace(stats, solutions=len(best)), best, bound)

    def _bound(self, tasks: Sequence[Task]) -> int | None:
        """A cost that no cover in `tasks` goes below; None if they hold no cover."""
        matrix, root = self._problem._matrix, root_path(self._problem)
        bound: Callable[[Ints], int] = Ascent(matrix, self._relaxation).bound
        overall = bound(root)
        deadline = time.monotonic() + _BOUNDING_SECONDS
        if self._simplex and loading.ready(APPRAISAL):
            appraiser = Appraiser(matrix, self._relaxation)
            bound = partial(appraiser.bound, deadline=deadline)
            overall = max(overall, bound(root))
        least = HOPELESS
        for path in (path for task in tasks for path in _subtrees(task)):
            late = time.monotonic() > deadline
            least = min(least, overall if late else max(overall, bound(path)))
            if least == overall:
                break
        return None if least == HOPELESS else self._relaxation.cost(least)


def _subtrees(task: Task) -> Iterator[Ints]:
    """Paths whose subtrees hold all of a task: its shallowest forks, and then the rest as one."""
    yield from map(task.other_side, task.forks[:_BOUNDED_FORKS])
    deeper = task.forks[_BOUNDED_FORKS:]
    yield task.path[: deeper[0]] if deeper else task.path


@dataclass(frozen=True)
class _Wrapper:
    size: int
    simplex: bool

    def __call__(self, kernel: Kernel, matrix: Matrix) -> Kernel:
        return (Tree if self.simplex else Tolled)(kernel, matrix, self.size)
