"""Solving one problem many times over, with other options included in each case."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dancing.kernels.cases import Answers, BulkKernel, Cases
from dancing.kernels.kernel import NO_SOLUTIONS, UNLIMITED
from dancing.kernels.task import Task, root_path
from dancing.methods.method import Method, Turn
from dancing.model.matrix import Ints
from dancing.model.problem import Problem
from dancing.parallel.runner import Order, Runner
from dancing.parallel.transport import Outcome, Transport, require_hope
from dancing.parallel.workers import Workers
from dancing.planning import choice
from dancing.planning.plan import Plan
from dancing.runtime import clock, loading

_LEAD = 4  # shares for each worker that may be ahead of the caller


class _Rest(NamedTuple):
    """Cases that are yet to be answered, and how far the search of the first has come."""

    cases: Cases
    task: Task | None = None  # None until it has begun
    found: int = 0
    nodes: int = 0
    first: Ints = NO_SOLUTIONS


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
        self._stopgap = kernel is None and choice.suits_plain(problem._matrix)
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
        if loading.ready(*self._modules, within=0 if self._stopgap else seconds):
            self.plan, workers = self._planned, self._workers
        elif self._stopgap and not self._transport:
            self.plan, workers = Plan("plain"), Workers()
        else:
            return self._transport
        solver = _Solver(self._problem, self.plan, self._limit)
        solver.start_up()  # now, so that forked workers inherit its tables
        self._transport = workers.open(solver)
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

    def start_up(self) -> None:
        self._runner.start_up()

    def serve(
        self, request: tuple[_Rest, float], hurried: Callable[[], bool]
    ) -> tuple[list[Answers], _Rest]:
        rest, seconds = request
        deadline = clock.now() + seconds
        done: list[Answers] = []
        while True:
            answers = None if rest.task else self._in_bulk(rest.cases)
            if answers is None:
                rest = self._search(rest, deadline - clock.now(), hurried)
                if rest.task and rest.found < self._limit:
                    return done, rest
                count = min(rest.found, self._limit)
                answers = Answers(np.array([count]), np.array([rest.nodes]), rest.first[:count])
            done.append(answers)
            rest = _Rest(rest.cases.part(len(answers.counts)))
            if not rest.cases.size or clock.now() >= deadline:
                return done, rest

    def _in_bulk(self, cases: Cases) -> Answers | None:
        if not isinstance(kernel := self._runner.lend(), BulkKernel):
            return None
        answers = kernel.answer(self._path, cases, self._limit)
        return answers if len(answers.counts) else None

    def _search(self, rest: _Rest, seconds: float, hurried: Callable[[], bool]) -> _Rest:
        task = rest.task or Task(np.union1d(self._path, rest.cases.part(0, 1).options))
        reply = self._runner.serve(Order([task], seconds, self._limit - rest.found), hurried)
        first = reply.batches[0][:1] if reply.found and not rest.found else rest.first
        count, nodes = rest.found + reply.found, rest.nodes + reply.nodes
        return _Rest(rest.cases, reply.rest, count, nodes, first)
