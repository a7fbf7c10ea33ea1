"""The goals behind `dancing.count`."""

from __future__ import annotations

import time
from collections.abc import Generator
from dataclasses import replace
from typing import Any

from dancing.kernels.plain import Plain
from dancing.kernels.plan import Plan
from dancing.kernels.task import Task
from dancing.model.incomplete import Incomplete
from dancing.model.problem import Problem, require_problem
from dancing.search.counting import orbits
from dancing.search.counting.forecast import Forecast, Stopwatch
from dancing.search.counting.quotient import quotient
from dancing.search.counting.trial import Trial, checked_memory
from dancing.search.goals import Count, Goal, root_path
from dancing.search.ledger import Ledger
from dancing.search.run import Search
from dancing.search.settings import Settings
from dancing.search.stages import Stage
from dancing.symmetry.groups import Group, group_of

_FEW = 1_000_000  # a count that may stop this soon has no use for merging
_FEWEST_OPTIONS, _MOST_ENTRIES = 100, 4000  # where a look ahead on `plain` is worth its time
_FASTEST_PACE, _VAST = 1e-9, 3.0  # seconds, for a node and for a search
_SHORTEST_TURN = 0.25  # seconds of search for each core, since a turn starts the workers afresh
_OVERDUE = 4  # a search that outlasts its estimate by this factor gives merging another trial


def count_goal(
    problem: Problem, *, distinct: bool = False, exhaustive: bool = False, memory: int | None = None
) -> Goal:
    """The goal behind `dancing.count` with these keywords."""
    require_problem(problem)
    memory = checked_memory(memory)
    if distinct and (group := group_of(problem)):
        return DistinctCount(problem, exhaustive, memory, group)
    return QuickCount(problem, exhaustive, memory)


class QuickCount(Count):
    """A count that prunes by symmetry and tries merging, unless it is `exhaustive`."""

    def __init__(self, problem: Problem, exhaustive: bool, memory: int) -> None:
        self._problem = problem
        self._exhaustive = exhaustive
        self._trial = Trial(problem._matrix, root_path(problem), memory)

    def roots(self, problem: Problem) -> list[Task]:
        if not self._exhaustive and (group := group_of(problem)):
            return orbits.weighted_tasks(problem._matrix, group, root_path(problem))
        return super().roots(problem)

    def prelude(self, settings: Settings, ledger: Ledger) -> Generator[Plan | None, None, None]:
        """Merge a small matrix with a vast tree at once, with no kernel loaded or planned."""
        matrix = self._problem._matrix
        cheap = matrix.option_count >= _FEWEST_OPTIONS and len(matrix.items) <= _MOST_ENTRIES
        if self._may_merge(settings) and cheap and self.suits_plain(matrix):
            pace = _FASTEST_PACE / max(settings.worker_count, 1)
            forecast = Forecast(Plain(matrix), ledger, pace, floor=0, limit=settings.limit)
            if forecast.seconds() > _VAST:
                yield from self._trial.run(ledger, forecast)
                yield None  # a count that merging has finished ends here

    def last_stages(
        self, stage: Stage, settings: Settings, ledger: Ledger
    ) -> Generator[Stage | Plan | None, None, None]:
        if self._may_merge(settings):
            yield from self._race(stage, settings, ledger)
        yield stage

    def _may_merge(self, settings: Settings) -> bool:
        brief = settings.limit is not None and settings.limit <= _FEW
        return not (self._exhaustive or self._trial.hopeless or brief or settings.kernel)

    def _race(
        self, stage: Stage, settings: Settings, ledger: Ledger
    ) -> Generator[Stage | Plan | None, None, None]:
        """Search and try merging by turns, until merging wins or is shown to be hopeless."""
        # States in a checkpoint are not thrown away on the word of a few probes.
        searched = _OVERDUE * ledger.earlier_seconds if self._trial.resuming else 0.0
        stopwatch, cores = Stopwatch(ledger), max(settings.worker_count, 1)
        yield stage._replace(over=stopwatch.has_timed_enough, inline=True)
        while True:
            pace = stopwatch.pace / cores
            forecast = Forecast(stage.kernel, ledger, pace, floor=searched, limit=settings.limit)
            yield from self._trial.run(ledger, forecast)
            yield None  # a count that merging has finished ends here
            if self._trial.hopeless:
                return
            turn = max(_OVERDUE * forecast.seconds(), _SHORTEST_TURN * cores)
            yield stage._replace(over=turn.__le__)
            searched += turn

    def state(self) -> Any:
        merging = self._trial.state()
        return merging and {"merging": merging}

    def restore(self, state: Any) -> None:
        self._trial.restore(dict(state or {}).get("merging"))

    def saving_seconds(self) -> float:
        return self._trial.saving_seconds()


class DistinctCount(QuickCount):
    """By Burnside's lemma, the classes number the mean of the solutions that each symmetry fixes.

    The search itself is the count for the identity. The others, far smaller as a rule, come first.
    """

    def __init__(self, problem: Problem, exhaustive: bool, memory: int, group: Group) -> None:
        super().__init__(problem, exhaustive, memory)
        self.name = f"count up to the symmetries {group.fingerprint()}"
        self._memory = memory
        self._group = group
        self._idle = int((group.options == group.options[0]).all(axis=1).sum())  # move no option
        self._fixed: int | None = None  # the solutions fixed by each of the others, added up
        self._fixed_so_far = 0

    def answer(self, solutions: int) -> int:
        fixed = self._fixed_so_far if self._fixed is None else self._fixed
        return (self._idle * solutions + fixed) // len(self._group)

    def prelude(self, settings: Settings, ledger: Ledger) -> Generator[Plan | None, None, None]:
        if self._fixed is None:
            yield from self._count_fixed(settings, ledger)
        yield from super().prelude(settings, ledger)

    def _count_fixed(self, settings: Settings, ledger: Ledger) -> Generator[None, None, None]:
        began = time.monotonic()
        group, problem = self._group, self._problem
        # Any one of these counts shows that there are `limit` classes, once it gets this far.
        limit = settings.limit and (settings.limit + 1) * len(group)
        for element, size in group.classes():
            items, options = group.items[element], group.options[element]
            idle = (options == group.options[0]).all()
            part = None if idle else quotient(problem._matrix, root_path(problem), items, options)
            yield
            if part is None:
                continue
            timeout = settings.timeout and max(0, began + settings.timeout - time.monotonic())
            own = replace(settings, limit=limit, timeout=timeout, checkpoint=None, progress=None)
            try:
                stats = Search(part, QuickCount(part, self._exhaustive, self._memory), own).finish()
            except Incomplete:
                yield  # the search's own deadline has passed too, and it reports that
                raise
            ledger.nodes += stats.nodes
            self._fixed_so_far += size * stats.solutions
            yield
        self._fixed = self._fixed_so_far

    def state(self) -> Any:
        fixed = None if self._fixed is None else hex(self._fixed)
        return (super().state() or {}) | {"fixed": fixed}

    def restore(self, state: Any) -> None:
        super().restore(state)
        self._fixed = None if state["fixed"] is None else int(state["fixed"], 16)
