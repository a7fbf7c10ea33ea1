"""Solving one problem many times over, with other options included in each case."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dancing.kernels.cases import OPEN, Answers, BulkKernel, Cases, blank_answers
from dancing.kernels.kernel import UNLIMITED
from dancing.kernels.task import Task, as_path, root_path
from dancing.methods.method import Method, Turn
from dancing.model.matrix import Ints, Matrix
from dancing.model.problem import Problem
from dancing.parallel.runner import Request, Runner
from dancing.parallel.transport import Outcome, Transport, require_hope
from dancing.parallel.workers import Workers
from dancing.planning import choice
from dancing.planning.plan import Plan
from dancing.runtime import clock, loading

if TYPE_CHECKING:
    from dancing.kernels.lockstep import Lockstep

_LEAD = 4  # shares for each worker that may be ahead of the caller
_MOST_ENTRIES = 1 << 23  # in the solutions of the cases that a worker has in hand


class _Begun(NamedTuple):
    """How far the search of one case has come."""

    task: Task | None
    found: int = 0
    nodes: int = 0
    first: Ints = as_path([])


class _Rest(NamedTuple):
    """Cases that are yet to be handed over."""

    cases: Cases
    known: Answers | None = None  # of some leading cases, the first of which is OPEN
    begun: _Begun | None = None  # the first


@dataclass
class _Share:
    """Some of the cases, which one worker has at a time."""

    rest: _Rest
    answers: list[Answers] = field(default_factory=list)  # not yet handed over
    out: bool = False
    deaths: int = 0


class EachCase(Method):
    """Hands over `Answers` in the order of the cases. What `source` raises comes in its place."""

    name = "cases"

    def __init__(
        self,
        problem: Problem,
        workers: Workers,
        kernel: str | None,
        source: Iterator[Cases],
        limit: int | None,
    ) -> None:
        self._problem = problem
        self._workers = workers
        self._source = source
        self._limit = UNLIMITED if limit is None else min(int(limit), UNLIMITED)
        self._modules = choice.modules(problem._matrix, kernel or "links")
        self._has_stopgap = kernel is None and choice.suits_plain(problem._matrix)
        self.plan = self._planned = Plan(kernel or "links")
        self._transport: Transport | None = None
        self._shares: deque[_Share] = deque()
        self._handed_over = 0  # shares; with a place in the queue, it makes a ticket
        self._ending: Exception | None = None

    def advance(self, turn: Turn) -> list[Answers]:
        if transport := self._open(turn.seconds):
            self._read_ahead(transport)
            seconds = transport.longest_slice if self._parallel else turn.seconds
            for ticket, share in enumerate(self._shares, self._handed_over):
                if transport.idle and share.rest.cases.size and not share.out:
                    share.out = True
                    self._workers.subsearches += self._parallel
                    transport.submit(ticket, (share.rest, seconds))
            awaited = self._shares or not transport.idle  # as while workers start
            if awaited and (outcome := transport.collect(turn.seconds)):
                self._commit(outcome)
        answers = self._in_order()
        if self._ending and not (self._shares or answers):
            if not isinstance(self._ending, StopIteration):
                raise self._ending
            self.done = True
        return answers

    def hold_up(self) -> tuple[object, Ints] | None:
        """If the search of the next case has outlasted a slice: a key for it, and its options."""
        if not (self._shares and (rest := self._shares[0].rest).begun):
            return None
        return (self._handed_over, rest.cases.size), rest.cases.part(0, 1).options

    def settle(self, count: int, first: Ints) -> None:
        """Take another method's answer to that case, unless a worker has it just now."""
        cases, known, begun = (share := self._shares[0]).rest
        if known and begun and not share.out:
            known.fill(0, count, begun.nodes, first)
            share.rest = _Rest(cases, known)

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    @property
    def _parallel(self) -> bool:
        return self._workers.parallel and self.plan is self._planned

    def _open(self, seconds: float) -> Transport | None:
        """The transport: to `plain`, in this process, until the planned kernel is compiled."""
        if self._transport and self.plan is self._planned:
            return self._transport
        if loading.ready(*self._modules, within=0 if self._has_stopgap else seconds):
            self.plan, workers = self._planned, self._workers
        elif self._has_stopgap and not self._transport:
            self.plan, workers = Plan("plain"), Workers()
        else:
            return self._transport
        self._transport = workers.open(_Solver(self._problem, self.plan, self._limit))
        return self._transport

    def _read_ahead(self, transport: Transport) -> None:
        """Reading may wait for the caller's input, so it comes only when a worker would idle."""
        waiting = any(share.rest.cases.size and not share.out for share in self._shares)
        room = len(self._shares) < _LEAD * transport.slots
        if transport.idle and room and not (waiting or self._ending):
            try:
                cases = next(self._source)
            except Exception as error:
                self._ending = error
                return
            size = -(-cases.size // (2 * transport.workers if self._parallel else 1))
            parts = (cases.part(begin, begin + size) for begin in range(0, cases.size, size))
            self._shares += (_Share(_Rest(part)) for part in parts)

    def _commit(self, outcome: Outcome) -> None:
        share = self._shares[outcome.ticket - self._handed_over]
        share.out = False
        if outcome.death is None:
            answers, share.rest = outcome.reply
            share.answers += answers
            self._workers.messages += self._parallel
        else:
            share.deaths += 1
            require_hope(share.deaths, outcome.death)

    def _in_order(self) -> list[Answers]:
        ready: list[Answers] = []
        while self._shares:
            share = self._shares[0]
            ready, share.answers = ready + share.answers, []
            if share.rest.cases.size:
                break
            self._shares.popleft()
            self._handed_over += 1
        self.nodes += sum(int(answers.nodes.sum()) for answers in ready)
        return ready


class _Solver:
    """What workers run: it answers the leading cases for a slice, and returns the rest."""

    def __init__(self, problem: Problem, plan: Plan, limit: int) -> None:
        self._runner = Runner(problem._matrix, plan, listing=True)
        self._path = root_path(problem)
        self._limit = limit
        self._tries_lockstep = plan.kernel == "links"

    def start_up(self) -> None:
        loading.ready(self._runner.plan.module, within=math.inf)

    def serve(
        self, request: tuple[_Rest, float], hurried: Callable[[], bool]
    ) -> tuple[list[Answers], _Rest]:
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
        return [known.part(0, done)] if done else [], _Rest(cases.part(done), left, begun)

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
