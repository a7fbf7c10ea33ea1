"""Using the symmetries that a problem declares: to prune a count, and to count or list classes."""

from collections.abc import Iterator
from typing import Any

from dancing.kernels.task import Task, root_path
from dancing.methods import stored
from dancing.methods.breakdown import ByOption
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.portfolio import Portfolio
from dancing.methods.tree import TreeSearch
from dancing.model.group import Group
from dancing.model.matrix import Longs
from dancing.model.numbering import orbits_of
from dancing.model.problem import Problem
from dancing.model.quotient import quotient
from dancing.parallel.workers import Workers
from dancing.symmetry import orbits
from dancing.symmetry.canonical import least_only

_MANY_SYMMETRIES = 2000  # comparing one batch with all their images may take seconds


class WeightedTree(TreeSearch):
    """A count in which tasks also stand for their images, under symmetries that keep costs.

    By option, that makes only the sum over each orbit right. But all in an orbit have one count.

    Args:
        leaders: By option: one that names its orbit.
    """

    def __init__(
        self, job: Job, tasks: list[Task] | None = None, leaders: Longs | None = None
    ) -> None:
        super().__init__(job, tasks)
        self._leaders = leaders if job.measure.kind is ByOption else None

    def advance(self, turn: Turn) -> Report:
        return self._evened(super().advance(turn))

    def state(self) -> Any:
        return super().state() | stored.store_orbits(self._leaders)

    def restore(self, state: Any) -> Report:
        self._leaders = stored.read_orbits(state, self._matrix.option_count)
        return self._evened(super().restore(state))

    def _evened(self, report: Report) -> Report:
        if self._leaders is None or not isinstance(report.count, ByOption):
            return report
        return report._replace(count=report.count.evened(self._job.measure.keys, self._leaders))


def pruned_tree(job: Job) -> TreeSearch:
    """A count with a weighted task for each class of first moves."""
    problem = job.problem
    # The first moves that symmetry picks may all be poor ones, if a few solutions will do.
    if job.exhaustive or job.wants_few or not (group := problem._group()):
        return WeightedTree(job)
    tasks = orbits.weighted_tasks(problem._matrix, group, root_path(problem))
    return WeightedTree(job, tasks, group.options.min(axis=0))


class LeastOfEachClass(TreeSearch):
    """Lists the least solution of each class, when the options that are `leaders` rank first."""

    def __init__(self, job: Job) -> None:
        self._group, root = _declared_group(job.problem), Task(root_path(job.problem))
        split = orbits.split(job.problem._matrix, self._group, root)
        self._leaders = split.leaders if split else []
        roots = [Task(each.task.path) for each in split.branches] if split else [root]
        wrapper = least_only(self._group, self._leaders)
        if len(self._group) > _MANY_SYMMETRIES and not job.workers.parallel:
            job = job._replace(workers=Workers(1))  # which can be killed at a time limit
        super().__init__(job, [root] if job.exhaustive else roots, wrapper)

    def state(self) -> Any:
        return super().state() | {"leaders": self._leaders}

    def restore(self, state: Any) -> Report:
        self._leaders = state.get("leaders", self._leaders)
        stored.require(stored.within(self._leaders, 0, self._matrix.option_count))
        self._wrapper = least_only(self._group, self._leaders)
        return super().restore(state)


class Burnside(Method):
    """Counts classes: the mean of the numbers of solutions that each symmetry fixes.

    The identity fixes everything. The others' counts are far smaller as a rule, so they come
    first, and a checkpoint keeps only their sum, once it is known.
    """

    def __init__(self, job: Job) -> None:
        self._job, group = job, _declared_group(job.problem)
        self._order = len(group)
        self._idle = int((group.options == group.options[0]).all(axis=1).sum())  # move no option
        self._quotients = _quotients(job.problem, group)
        self._identity = Portfolio(job)
        self._counting: Portfolio | None = None
        self._weight = 0  # the symmetries that the count in hand stands for
        self._fixed = 0

    def advance(self, turn: Turn) -> Report:
        if counting := self._counting:
            report = counting.advance(
                turn._replace(wanted=turn.wanted and turn.wanted * self._order)
            )
            if report.done and counting is not self._identity:
                counting.close()
                self._fixed += self._weight * report.count
                self._counting = None
        elif following := next(self._quotients, None):
            fixed, self._weight = following
            kernel = None if fixed._matrix.has_weights else self._job.kernel  # not all take them
            self._counting = Portfolio(self._job._replace(problem=fixed, kernel=kernel))
        else:
            self._counting, self._weight = self._identity, self._idle
        return self._report()

    def seconds_left(self) -> float | None:
        return self._identity.seconds_left()

    def state(self) -> Any:
        fixed = hex(self._fixed) if self._counting is self._identity else None
        return {"fixed": fixed, "identity": self._identity.state()}

    def restore(self, state: Any) -> Report:
        self._identity.restore(state["identity"])
        if state["fixed"] is not None:
            self._fixed = stored.read_count(state["fixed"])
            self._counting, self._weight = self._identity, self._idle
        return self._report()

    def close(self) -> None:
        if self._counting:
            self._counting.close()

    def _report(self) -> Report:
        report = self._counting.report if self._counting else Report()
        return report._replace(count=(self._fixed + self._weight * report.count) // self._order)


def _declared_group(problem: Problem) -> Group:
    group = problem._group()
    assert group
    return group


def _quotients(problem: Problem, group: Group) -> Iterator[tuple[Problem, int]]:
    """By conjugacy class: what it fixes, if it moves an option and may fix any; and its size."""
    for element, size in group.classes():
        items, options = group.items[[element]], group.options[[element]]
        if (options != group.options[0]).any():
            fixed, _ = quotient(problem, orbits_of(items), orbits_of(options))
            if fixed._matrix.bare_item is None:
                yield fixed, size
