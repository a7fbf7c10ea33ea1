"""Making requests of a tree search's tasks, and committing each slice that comes back."""

import math
from typing import cast

from dancing.kernels.task import Task
from dancing.parallel.backlog import Backlog, Queued
from dancing.parallel.dispatcher import Dispatcher, Parcel
from dancing.parallel.runner import Reply, Request, Runner
from dancing.parallel.workers import Workers

_TINY_TASK = 0.02  # seconds: tasks below this cost too much to make and to send
_LARGEST_BUNDLE = 256
_TASKS_FROM_A_SPLIT = 8  # beyond one for each hungry worker


class Coordinator:
    """Searches the tasks of a backlog with one plan."""

    def __init__(self, backlog: Backlog, runner: Runner, workers: Workers) -> None:
        self._backlog = backlog
        self._runner = runner
        self._workers = workers
        self._dispatcher: Dispatcher[list[Queued]] = Dispatcher(runner, workers)
        self._depth = workers.depth
        self._cutoff: int | None = None
        self._bundle_size = 1
        self._age = 0.0  # seconds that each worker has searched for
        self._recent_nodes, self._recent_seconds = 0.0, 0.0
        self._timed_tasks, self._timed_seconds = 0, 0.0  # finished and spent at this depth

    @property
    def parallel(self) -> bool:
        return self._dispatcher.parallel

    @property
    def width(self) -> int:
        """How many slices run at once."""
        return self._dispatcher.transport.workers

    @property
    def pace(self) -> float:
        """The recent seconds a node, of all workers together; 0 until a reply has come."""
        return self._recent_seconds / max(self._recent_nodes, 1) / self.width

    def running(self) -> list[Task]:
        """The tasks that are out with workers."""
        return [each.task for bundle in self._dispatcher.pending for each in bundle]

    def dispatch(self, patience: float, wanted: int | None, cutoff: int | None) -> None:
        """Send a request to each idle worker. This process searches for `patience` at most."""

        def supply() -> Parcel[list[Queued]] | None:
            if not self._backlog:
                return None
            bundle, seconds = self._next_bundle(), self._slice_seconds()
            seconds = seconds if self.parallel else min(seconds, patience)
            request = Request([each.task for each in bundle], seconds, wanted, cutoff)
            return Parcel(request, bundle, tasks=len(bundle))

        news, self._cutoff = cutoff != self._cutoff, cutoff
        if news:
            self._dispatcher.transport.hurry(self.width)  # so that all hear of it
        self._dispatcher.send(supply)
        self._dispatcher.transport.hurry(self._dispatcher.transport.hungry)

    def collect(self, patience: float) -> Reply:
        """Commit one slice, if one comes back in time. The caller must keep what it found."""
        if (received := self._dispatcher.receive(patience)) is None:
            return Reply()
        bundle, reply = cast(tuple[list[Queued], Reply], received)
        self._backlog.put_back(bundle[reply.begun :])
        if reply.rest:
            self._backlog.put_back([Queued(reply.rest)])
        self._age += reply.seconds / self.width
        self._workers.busy_seconds += reply.seconds / self.width
        fading = 1 - 0.5 / self.width  # the first nodes are dear: they fill lazy tables
        self._recent_nodes = self._recent_nodes * fading + reply.nodes
        self._recent_seconds = self._recent_seconds * fading + reply.seconds
        if self.parallel:
            self._adapt(bundle, reply)
        return reply

    def close(self) -> None:
        """Stop the workers, and take their tasks back."""
        closed, self._dispatcher = self._dispatcher, Dispatcher(self._runner, self._workers)
        self._backlog.put_back([each for bundle in closed.pending for each in bundle])
        closed.close()

    def _next_bundle(self) -> list[Queued]:
        backlog, transport = self._backlog, self._dispatcher.transport
        if not self.parallel:
            return backlog.take(_LARGEST_BUNDLE)
        kernel = self._runner.lend(self._cutoff)
        backlog.explore(kernel, self._depth, self._bundle_size)
        if len(backlog) < transport.hungry:
            backlog.split(kernel, transport.hungry + _TASKS_FROM_A_SPLIT)
        size = min(self._bundle_size, max(1, len(backlog) // transport.slots))
        backlog.explore(kernel, self._depth, size)
        return backlog.take(size)

    def _slice_seconds(self) -> float:
        """Slices grow with the age of the search; more slowly if others may wait on them."""
        transport, seconds = self._dispatcher.transport, self._age
        if self.parallel and not transport.can_hurry:
            seconds /= 8 if self._backlog else 64
        return min(max(seconds, transport.shortest_slice), transport.longest_slice)

    def _adapt(self, bundle: list[Queued], reply: Reply) -> None:
        """Fit bundles to a slice, and fork nearer the root when tasks prove tiny."""
        larger = min(4 * self._bundle_size, _LARGEST_BUNDLE)
        self._bundle_size = reply.begun if reply.rest else larger

        levels = [each.level for each in bundle[: reply.begun] if each.level <= self._depth]
        self._timed_tasks += len(levels)
        self._timed_seconds += reply.seconds * len(levels) / reply.begun
        if levels and self._timed_tasks >= 4:
            shortfall = _TINY_TASK * self._timed_tasks / max(self._timed_seconds, 1e-6)
            if shortfall > 1:
                self._depth = max(1, max(levels) - math.ceil(math.log10(shortfall)))
                self._timed_tasks, self._timed_seconds = 0, 0.0
