"""Finding rules that cannot hold together, none of them needless."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from dancing.api import solve
from dancing.model.incomplete import Incomplete
from dancing.model.lowering import on_orbits
from dancing.model.matrix import Matrix
from dancing.model.problem import Problem, require_problem
from dancing.model.stats import MethodStats, Progress, Stats
from dancing.runtime import clock
from dancing.search.explanation import argument_by_weights
from dancing.search.progress import Observer
from dancing.search.settings import Settings, WorkerCount

if TYPE_CHECKING:
    from concurrent.futures import Executor

Rule = TypeVar("Rule")

_LEAST_PATIENCE = 0.5  # seconds for one trial, before easier ones are tried
_PATIENCE_GROWTH = 4
_EASY = 0.02  # seconds for the whole problem, below which weights would not repay their search


def conflict(
    problem: Problem,
    *,
    workers: WorkerCount = None,
    kernel: str | None = None,
    timeout: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> tuple[Any, ...] | None:
    """Items whose rules cannot hold together, or None if the problem has a solution.

    They have no solution by themselves, and have one if any of them is dropped too. There may be
    other such sets, and smaller ones. Past the timeout, `Incomplete` has the `conflict` so far.

    >>> conflict(Problem.from_options(["ab", "bc", "d"]))
    ('a', 'b', 'c')
    """
    require_problem(problem)
    problem = on_orbits(problem).problem
    settings = Settings(
        workers=workers, kernel=kernel, timeout=timeout, executor=executor, progress=progress
    )
    names = (*problem.primary, *problem.secondary)
    return _Narrowing(names, partial(_with_only, problem), settings).run(problem, by_items=True)


def clashing(
    rules: Sequence[Rule], pose: Callable[[list[Rule]], Problem], *, timeout: float | None = None
) -> tuple[Rule, ...] | None:
    """Like `conflict`, for rules of your own. `pose` makes the problem that has only some of them.

    A rule must never make a solution possible.

    >>> problem = Problem.from_options(["ab", "a", "b"])
    >>> clashing([0, 1, 2], lambda ruled_out: problem.restrict(exclude=ruled_out))
    (0, 2)
    """

    def posed(numbers: list[int]) -> Problem:
        return pose([rules[k] for k in numbers])

    return _Narrowing(rules, posed, Settings(timeout=timeout)).run(pose(list(rules)))


class _Narrowing(Generic[Rule]):
    """Drops a group of rules if the rest still clash, and else tries each half of it.

    That finds k rules among n in about 2k log(n/k) trials. One that proves hard is put off, since
    fewer rules may be left by the time that it comes up again.
    """

    def __init__(
        self, rules: Sequence[Rule], pose: Callable[[list[int]], Problem], settings: Settings
    ) -> None:
        self._rules, self._pose, self._settings = rules, pose, settings
        self._began, self._deadline = clock.clock(), clock.now() + settings.seconds
        self._clash: set[int] | None = None  # the fewest rules that are proved to clash
        self._last_solved: set[int] | None = None
        self._stats = Stats()
        if isinstance(settings.progress, Observer):
            settings.progress._watch(lambda: self._stats, self._incomplete)

    def run(self, whole: Problem, by_items: bool = False) -> tuple[Rule, ...] | None:
        if self._is_solvable(whole, math.inf):
            return None
        clash = self._clash = set(range(len(self._rules)))
        at_first = max(_LEAST_PATIENCE, 2 * self._stats.seconds)
        groups = [(at_first, 0, len(clash))] if clash else []  # each a span of rules
        if by_items and self._stats.seconds > _EASY and (core := self._weighed(whole, at_first)):
            clash.intersection_update(core)
            groups = [(at_first, rule, rule + 1) for rule in core]  # as a rule, most are needed
        while groups:
            patience, start, end = heapq.heappop(groups)
            solvable = self._try(clash.difference(range(start, end)), patience)
            if solvable is None:
                heapq.heappush(groups, (patience * _PATIENCE_GROWTH, start, end))
            elif not solvable:
                clash.difference_update(range(start, end))
            elif end - start > 1:
                middle = (start + end) // 2
                heapq.heappush(groups, (at_first, start, middle))
                heapq.heappush(groups, (at_first, middle, end))
        self._stats = replace(self._stats, complete=True)
        return self._named()

    def _weighed(self, whole: Problem, patience: float) -> list[int] | None:
        """The items of a proof by weights, if there is one and they clash by themselves."""
        argument = argument_by_weights(whole, patience, self._deadline)
        core = argument.items if argument else None
        return core if core and self._try({*core}, _PATIENCE_GROWTH * patience) is False else None

    def _try(self, kept: set[int], patience: float) -> bool | None:
        if self._last_solved is not None and kept <= self._last_solved:
            return True
        if solvable := self._is_solvable(self._pose(sorted(kept)), patience):
            self._last_solved = kept
        return solvable

    def _is_solvable(self, problem: Problem, patience: float) -> bool | None:
        """None if it cannot tell in time."""
        settings, observer = self._settings, Observer(self._settings.progress and self._report)
        if (left := self._deadline - clock.now()) <= 0:
            raise self._incomplete(settings.timeout_message)
        try:
            found = solve(
                problem,
                workers=settings.workers,
                kernel=settings.kernel,
                timeout=min(patience, left),
                executor=settings.executor,
                progress=observer,
            )
            return found is not None
        except Incomplete:
            pass
        finally:
            self._stats = self._totals(observer.stats())
        if left <= patience:
            raise self._incomplete(settings.timeout_message)
        return None

    def _totals(self, trial: Stats) -> Stats:
        nodes, seconds = self._stats.nodes + trial.nodes, clock.clock() - self._began
        lines = {line.name: line for line in self._stats.methods}
        for line in trial.methods:
            before = lines.get(line.name, MethodStats(line.name))
            lines[line.name] = replace(
                line, seconds=before.seconds + line.seconds, nodes=before.nodes + line.nodes
            )
        posing = seconds - sum(line.seconds for line in lines.values() if line.name != "conflict")
        lines["conflict"] = MethodStats("conflict", posing)
        return Stats(nodes=nodes, seconds=seconds, kernel=trial.kernel, methods=(*lines.values(),))

    def _report(self, trial: Progress) -> None:
        assert self._settings.progress
        self._settings.progress(replace(trial, stats=self._totals(trial.stats)))

    def _incomplete(self, message: str) -> Incomplete:
        return Incomplete(message, self._stats, conflict=self._named())

    def _named(self) -> tuple[Rule, ...] | None:
        return None if self._clash is None else tuple(self._rules[k] for k in sorted(self._clash))


def _with_only(problem: Problem, items: list[int]) -> Problem:
    """The problem with other items dropped, and without the options that this leaves idle.

    An option that was included stays so: it gets a primary item of its own.
    """
    matrix, included = problem._matrix, sorted({*problem.included})
    primary = [item for item in items if item < matrix.primary_count]
    numbers = np.full(matrix.item_count, -1)
    numbers[items] = len(included) + np.arange(len(items))
    wanted = np.zeros(matrix.option_count, np.bool_)
    wanted[matrix.owners[np.isin(matrix.items, primary)]] = wanted[included] = True
    wanted[list(problem.excluded)] = False
    kept = wanted[matrix.owners] & (numbers[matrix.items] >= 0)

    owners = (np.cumsum(wanted) - 1)[np.append(included, matrix.owners[kept]).astype(int)]
    # More copies than meet every need are of no use, and the dropped items no longer limit them.
    needs = matrix.bounds[matrix.items, 0] * kept
    useful = np.ones(matrix.option_count, np.int32)
    np.maximum.at(useful, matrix.owners, -(-needs // matrix.weights))
    repeats = np.minimum(useful, 1 if matrix.repeats is None else matrix.repeats)
    given = np.unique(problem.included, return_counts=True)[1]
    repeats[included] = np.maximum(repeats[included], given)
    own = np.column_stack([given, repeats[included]])
    smaller = Matrix.of_entries(
        len(included) + len(items),
        int(wanted.sum()),
        owners,
        np.append(np.arange(len(included)), numbers[matrix.items[kept]]),
        bounds=np.vstack([own, matrix.bounds[primary]]),
        colors=np.pad(matrix.colors[kept], (len(included), 0)),
        weights=np.pad(matrix.weights[kept], (len(included), 0), constant_values=1),
        repeats=repeats[wanted],
    )
    names, first = tuple(range(smaller.item_count)), smaller.primary_count
    return Problem(names[:first], names[first:], smaller, problem._color_names)
