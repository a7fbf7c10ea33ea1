"""Branch and bound as a method: a tree search whose kernel prunes by prices."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from dancing.kernels.kernel import Kernel
from dancing.kernels.plain import Plain
from dancing.kernels.task import Task, root_path
from dancing.methods.method import Job, Report, Turn
from dancing.methods.priced.appraisal import Appraiser
from dancing.methods.priced.ascent import Ascent
from dancing.methods.priced.fixed import FixedPrices
from dancing.methods.priced.fresh import MOST_ROWS, FreshPrices
from dancing.methods.priced.relaxation import HOPELESS, Relaxation
from dancing.methods.tree import TreeSearch
from dancing.model.matrix import Ints, Matrix
from dancing.parallel.backlog import Backlog
from dancing.parallel.coordinator import Coordinator
from dancing.parallel.runner import Runner
from dancing.planning.plan import Plan
from dancing.runtime import clock, loading

_BOUNDED_FORKS = 8


class BranchAndBound(TreeSearch):
    """Hands over every cover that may get onto the shortlist; some more than once."""

    _opening_entries = 1000  # prices take time too
    _replans = False

    def __init__(self, job: Job) -> None:
        assert job.shortlist is not None
        self._root = root_path(job.problem)
        self._relaxation = Relaxation.of(job.problem._matrix)
        self._simplex = job.kernel != "plain" and len(self._relaxation.lower) <= MOST_ROWS
        wrapper = partial(_priced, job.shortlist.size, self._simplex)
        super().__init__(job, wrapper=wrapper)
        # Probes of the unpruned tree say little here, and `links` is the quickest to start.
        self._forced = job.own_kernel or "links"

    def advance(self, turn: Turn) -> Report:
        return Report(bound=self._bound(turn.seconds)) if turn.bounding else super().advance(turn)

    def seconds_left(self) -> None:
        """Probes know too little of the covers that will prune the tree."""

    def _bound(self, seconds: float) -> float:
        """Prices are kept from call to call, so that short calls get there too."""
        deadline = clock.now() + seconds
        overall, bound = self._root_bound, self._ascent.bound
        if self._simplex and loading.ready(Appraiser.__module__):
            bound = partial(self._appraiser.bound, deadline=deadline)
            overall = self._root_bound = max(overall, bound(self._root))
        least = HOPELESS
        for path in (path for task in self.tasks() for path in _subtrees(task)):
            least = min(least, overall if clock.now() > deadline else max(overall, bound(path)))
            if least == overall:
                break
        return math.inf if least == HOPELESS else self._relaxation.cost(least)

    @cached_property
    def _ascent(self) -> Ascent:
        return Ascent(self._matrix, self._relaxation)

    @cached_property
    def _appraiser(self) -> Appraiser:
        return Appraiser(self._matrix, self._relaxation)

    @cached_property
    def _root_bound(self) -> int:
        return self._ascent.bound(self._root)

    def _modules(self) -> Sequence[str]:
        return [*super()._modules(), Appraiser.__module__] if self._simplex else super()._modules()

    def _search_with(self, runner: Runner) -> Coordinator:
        # The stopgap's covers are kept, but not its branches, which ignore the prices.
        self._backlog = Backlog(self._first_tasks)
        return super()._search_with(runner)

    def _choose(self) -> tuple[Plan, Kernel]:
        plan, kernel = super()._choose()
        prices = "the dual simplex method" if self._simplex else "subgradient ascent"
        return plan._replace(note=f"{plan.kernel}, with prices by {prices}"), kernel


def _priced(k: int, simplex: bool, kernel: Kernel, matrix: Matrix) -> Kernel:
    fresh = simplex and not isinstance(kernel, Plain)
    return (FreshPrices if fresh else FixedPrices)(kernel.pruning(), matrix, k)


def _subtrees(task: Task) -> Iterator[Ints]:
    """Paths whose subtrees hold all of a task: its shallowest forks, and then the rest as one."""
    yield from map(task.other_side, task.forks[:_BOUNDED_FORKS])
    deeper = task.forks[_BOUNDED_FORKS:]
    yield task.path[: deeper[0]] if deeper else task.path
