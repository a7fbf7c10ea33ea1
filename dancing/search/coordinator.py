"""Handing tasks to workers, and committing each slice that comes back exactly once."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count

from dancing.runtime.clock import clock
from dancing.search import interrupts
from dancing.search.backlog import Entry
from dancing.search.goals import Goal, Listing
from dancing.search.ledger import Ledger
from dancing.search.restarts import Restarts
from dancing.search.runner import Order, Reply, Runner
from dancing.search.transport import MOST_DEATHS, Inline, Outcome, Transport, hopeless

_TINY_TASK = 0.02  # seconds: tasks below this cost too much to make and to send
_LARGEST_BUNDLE = 256
_TASKS_FROM_A_SPLIT = 8  # beyond one for each hungry worker

_tickets = count()


class Coordinator:
    """One stage of a search: one plan, on one transport.

    Attributes:
        busy_seconds: The time that each worker has searched for, on average.
    """

    def __init__(
        self, ledger: Ledger, goal: Goal, runner: Runner, transport: Transport, depth: int
    ) -> None:
        self._ledger = ledger
        self._goal = goal
        self._runner = runner
        self._transport = transport
        self._parallel = not isinstance(transport, Inline)
        self._depth = depth
        self._began = clock()
        self._restarts = Restarts(runner.matrix)
        self._bundle = 1
        self._trial_tasks, self._trial_seconds = 0, 0.0  # finished and spent at this depth
        self.busy_seconds = 0.0

    def step(self, patience: float, wanted: Callable[[], int | None]) -> None:
        """Commit one slice, or return after about `patience` seconds."""
        self._dispatch(wanted(), patience)
        if outcome := self._transport.collect(patience):
            cutoff = self._goal.cutoff
            with interrupts.deferred():
                self._commit(outcome, wanted() is not None or isinstance(self._goal, Listing))
            if self._goal.cutoff != cutoff:
                self._transport.hurry(self._transport.slots)  # so that all hear of it
            if self._parallel:  # workers go on while the caller takes these solutions
                self._dispatch(wanted(), patience)

    def close(self) -> None:
        self._transport.close()
        with interrupts.deferred():
            self._ledger.recall()

    def _dispatch(self, wanted: int | None, patience: float) -> None:
        ledger, transport = self._ledger, self._transport
        while transport.idle and ledger.backlog:
            ticket = next(_tickets)
            with interrupts.deferred():
                entries = ledger.running[ticket] = self._next_bundle()
            seconds = self._slice_seconds()
            if self._parallel:
                ledger.subsearches += len(entries)
            else:
                seconds = min(seconds, patience)
            tasks = [entry.task for entry in entries]
            transport.submit(ticket, Order(tasks, seconds, wanted, self._goal.cutoff))
        if transport.hungry:
            transport.hurry(transport.hungry)

    def _next_bundle(self) -> list[Entry]:
        backlog, transport = self._ledger.backlog, self._transport
        if not self._parallel:
            return backlog.take(_LARGEST_BUNDLE)
        kernel = self._runner.kernel
        if self._goal.cutoff is not None:
            kernel.allowance = self._goal.cutoff
        backlog.explore(kernel, self._depth, self._bundle)
        if len(backlog) < transport.hungry:
            backlog.split(kernel, transport.hungry + _TASKS_FROM_A_SPLIT)
        bundle = min(self._bundle, max(1, len(backlog) // transport.slots))
        backlog.explore(kernel, self._depth, bundle)
        return backlog.take(bundle)

    def _slice_seconds(self) -> float:
        """Slices grow with the age of the search; more slowly if others may wait on them."""
        transport = self._transport
        seconds = clock() - self._began
        if self._parallel and not transport.can_hurry:
            seconds /= 8 if self._ledger.backlog else 64
        return min(max(seconds, transport.shortest_slice), transport.longest_slice)

    def _commit(self, outcome: Outcome, may_stop_early: bool) -> None:
        ledger = self._ledger
        entries = ledger.running[outcome.ticket]
        if outcome.death is not None:
            entries = [entry._replace(deaths=entry.deaths + 1) for entry in entries]
            del ledger.running[outcome.ticket]
            ledger.backlog.put_back(entries)
            if entries[0].deaths >= MOST_DEATHS:
                raise hopeless(outcome.death)
            return
        reply: Reply = outcome.reply
        batches = [self._goal.accept(batch) for batch in reply.batches]
        del ledger.running[outcome.ticket]
        ledger.held += filter(len, batches)
        ledger.backlog.put_back(entries[reply.begun :])
        if reply.rest:
            ledger.backlog.put_back([Entry(reply.rest)])
            if may_stop_early and self._restarts.is_due_after(reply.nodes, reply.found):
                ledger.backlog.postpone()
        if not self._goal.listing:
            ledger.solutions += reply.found
        ledger.nodes += reply.nodes
        self.busy_seconds += reply.seconds / self._transport.slots
        if self._parallel:
            ledger.messages += 1
            self._adapt(entries, reply)

    def _adapt(self, entries: list[Entry], reply: Reply) -> None:
        """Fit bundles to a slice, and fork nearer the root when tasks prove tiny."""
        unfinished = reply.rest is not None
        self._bundle = reply.begun if unfinished else min(4 * self._bundle, _LARGEST_BUNDLE)
        levels = [entry.level for entry in entries[: reply.begun] if entry.level <= self._depth]
        self._trial_tasks += len(levels)
        self._trial_seconds += reply.seconds * len(levels) / reply.begun
        if levels and self._trial_tasks >= 4:
            shortfall = _TINY_TASK * self._trial_tasks / max(self._trial_seconds, 1e-6)
            if shortfall > 1:
                self._depth = max(1, max(levels) - math.ceil(math.log10(shortfall)))
                self._trial_tasks, self._trial_seconds = 0, 0.0
