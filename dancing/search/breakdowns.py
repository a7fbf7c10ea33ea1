"""The questions that break a count down: by cost, and by option."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dancing.methods.breakdown import Breakdown, ByCost, ByOption
from dancing.methods.measure import Keyed
from dancing.methods.method import Job
from dancing.model.costs import Cost
from dancing.model.incomplete import Incomplete
from dancing.model.matrix import Longs, Matrix
from dancing.model.problem import Problem
from dancing.model.stats import Stats
from dancing.search import tables
from dancing.search.questions import Question
from dancing.search.settings import checked_memory


class _CountBy(Question, ABC):
    table = tables.COUNT_BY
    _measure: Keyed

    def __init__(self, problem: Problem, memory: int | None = None) -> None:
        super().__init__(problem)
        self._memory = checked_memory(memory)
        self._count = 0

    @abstractmethod
    def counts(self) -> Any:
        """Of the solutions counted so far, in the user's terms."""

    def job(self, job: Job) -> Job:
        return job._replace(memory=self._memory, measure=self._measure)

    def add(self, found: Sequence[Any], count: int) -> None:
        self.solutions, self._count = int(count), count

    def incomplete(self, message: str, stats: Stats, bound: Callable[[], float]) -> Incomplete:
        return Incomplete(message, stats, counts=self.counts())

    def _terms(self) -> list[tuple[int, int]]:
        return self._count.items() if isinstance(self._count, Breakdown) else []


class CountByCost(_CountBy):
    name = "count by cost"

    def __init__(self, problem: Problem, memory: int | None = None) -> None:
        super().__init__(problem, memory)
        self._measure = Keyed(self.lowering.problem._matrix.costs_or_zeros, ByCost)

    def counts(self) -> dict[Cost, int]:
        unit = self.problem._unit
        return {unit.total(units): number for units, number in self._terms()[:: unit.sign]}


class CountByOption(_CountBy):
    """An option that repeats has several stand-ins, and a solution may hold any of them together.

    So it gets one more, for its absence, and is counted by the solutions that do not hold that.
    """

    name = "count by option"

    def __init__(self, problem: Problem, memory: int | None = None) -> None:
        super().__init__(problem, memory)
        lowered, meanings = self.lowering.problem, self.lowering.meanings
        self._meanings = np.arange(problem.option_count)[:, None] if meanings is None else meanings
        leaders = self._meanings[:, :1].ravel()
        self._stand_ins = np.flatnonzero(np.bincount(leaders)[leaders] > 1)
        self._families = np.unique(leaders[self._stand_ins], return_inverse=True)[1]
        if len(self._stand_ins):
            lowered = _with_absences(lowered, self._stand_ins, self._families)
            self.lowering = replace(self.lowering, problem=lowered)
        self._measure = Keyed(np.arange(lowered.option_count), ByOption)

    def counts(self) -> list[int]:
        held = np.zeros(len(self._measure.keys), object)
        for option, number in self._terms():
            held[option] = number
        held, absent = np.split(held, [len(self._meanings)])
        held[self._stand_ins] = self.solutions - absent[self._families]
        counts = np.zeros(self.problem.option_count + 1, object)  # the last is for the padding
        counts[self._meanings] = held[:, None]
        return list(counts[:-1])


def _with_absences(problem: Problem, members: Longs, families: Longs) -> Problem:
    """For each family of options: an item that needs any of them, or else a new option alone."""
    matrix, sizes = problem._matrix, np.bincount(families)
    first, new = matrix.primary_count, np.arange(len(sizes))
    items = matrix.items + len(new) * (matrix.items >= first)
    larger = Matrix.of_entries(
        matrix.item_count + len(new),
        matrix.option_count + len(new),
        np.concatenate([matrix.owners, members, matrix.option_count + new]),
        np.concatenate([items, first + families, first + new]),
        bounds=np.column_stack([[*matrix.lower, *[1] * len(new)], [*matrix.upper, *sizes]]),
        colors=np.pad(matrix.colors, (0, len(members) + len(new))),
        weights=np.concatenate([matrix.weights, np.ones_like(members), sizes]),
    )
    primary = (*problem.primary, *(object() for _ in new))
    return replace(problem, primary=primary, _matrix=larger, _symmetries=None)
