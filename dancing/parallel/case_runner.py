"""What a worker does with cases: answer the leading ones for a slice, and return the rest."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dancing.kernels.cases import OPEN, Answers, BulkKernel, Cases, blank_answers
from dancing.kernels.task import Task, as_path, root_path
from dancing.model.matrix import Ints, Matrix
from dancing.model.problem import Problem
from dancing.parallel.runner import Request, Runner
from dancing.planning.plan import Plan
from dancing.runtime import clock, loading

if TYPE_CHECKING:
    from dancing.kernels.lockstep import Lockstep

_MOST_ENTRIES = 1 << 23  # in the solutions of the cases that a worker has in hand


class _Begun(NamedTuple):
    """How far the search of one case has come."""

    task: Task | None
    found: int = 0
    nodes: int = 0
    first: Ints = as_path([])


class Rest(NamedTuple):
    """Cases that are yet to be handed over."""

    cases: Cases
    known: Answers | None = None  # of some leading cases, the first of which is OPEN
    begun: _Begun | None = None  # the first


class CaseRunner:
    def __init__(self, problem: Problem, plan: Plan, limit: int) -> None:
        self._runner = Runner(problem._matrix, plan, listing=True)
        self._path = root_path(problem)
        self._limit = limit
        self._tries_lockstep = plan.kernel == "links"

    def start_up(self) -> None:
        loading.ready(self._runner.plan.module, within=math.inf)

    def serve(
        self, request: tuple[Rest, float], hurried: Callable[[], bool]
    ) -> tuple[list[Answers], Rest]:
        (cases, known, begun), seconds = request
        deadline = clock.now() + seconds
        known = self._first_look(cases) if known is None else deepcopy(known)
        done = _first_open(known)
        while done < len(known.counts):
            if begun is None and isinstance(kernel := self._runner.lend(), BulkKernel):
                kernel.answer(self._path, cases, self._limit, known)
            if known.counts[done] == OPEN:
                begun = begun or _Begun(self._task(cases.part(done, done + 1)))
                begun = self._search(begun, deadline - clock.now(), hurried)
                if begun.task and begun.found < self._limit:
                    break
                known.fill(done, min(begun.found, self._limit), begun.nodes, begun.first)
            done, begun = _first_open(known), None
            if clock.now() >= deadline:
                break
        left = known.part(done) if done < len(known.counts) else None
        return [known.part(0, done)] if done else [], Rest(cases.part(done), left, begun)

    def _first_look(self, cases: Cases) -> Answers:
        """Answers to some leading cases, OPEN wherever `lockstep` does not give them."""
        matrix = self._runner.matrix
        cases = cases.part(0, _MOST_ENTRIES // (matrix.longest_solution + 1) + 1)
        enough = cases.size >= _fewest_for_lockstep(matrix)
        if self._tries_lockstep and enough and self._lockstep and self._lockstep.ready():
            answers = self._lockstep.answer(cases, self._limit)
            self._tries_lockstep = bool(np.mean(answers.counts == OPEN) < 1 / 2)
            return answers
        return blank_answers(matrix, cases.size)

    @cached_property
    def _lockstep(self) -> Lockstep | None:
        from dancing.kernels.lockstep import Lockstep, suits

        matrix = self._runner.matrix
        return Lockstep(matrix, self._path) if suits(matrix) else None

    def _task(self, case: Cases) -> Task:
        return Task(np.union1d(self._path, case.options[case.options >= 0]))

    def _search(self, begun: _Begun, seconds: float, hurried: Callable[[], bool]) -> _Begun:
        task, found, nodes, first = begun
        assert task
        reply = self._runner.serve(Request([task], seconds, self._limit - found), hurried)
        if reply.found and not found and self._limit:
            first = reply.batches[0][0]
        return _Begun(reply.rest, found + reply.found, nodes + reply.nodes, first)


def _fewest_for_lockstep(matrix: Matrix) -> int:
    """Fewer cases are quicker one by one: `lockstep` sweeps all its slots, and has large tables."""
    return max(500, matrix.option_count * 2 // 3)


def _first_open(answers: Answers) -> int:
    return int(np.append(answers.counts == OPEN, True).argmax())
