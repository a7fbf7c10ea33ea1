"""What a worker does: run tasks for a slice of time, and say what came of it."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from dancing.kernels.kernel import BATCH_ENTRIES, Kernel, Searched, Wrapper
from dancing.kernels.task import Task
from dancing.model.matrix import Ints, Matrix
from dancing.model.solution import tidy
from dancing.planning.plan import Plan
from dancing.runtime import clock, loading

_SHORTEST_CALL, _LONGEST_CALL = 0.0005, 0.01  # seconds in the kernel between looks at the clock
_LEAST_BUDGET = 8  # nodes a call
_LONGEST_HOLD = 0.05  # seconds for which a slice goes on when it has solutions to send


class Request(NamedTuple):
    """One slice: work on `tasks` in turn, for about `seconds`."""

    tasks: list[Task]
    seconds: float
    wanted: int | None = None  # stop early with this many solutions
    cutoff: int | None = None


@dataclass
class Reply:
    """A slice as a whole. What is left is `rest`, and the tasks sent after the first `begun`."""

    begun: int = 0
    rest: Task | None = None
    nodes: int = 0
    found: int = 0
    batches: list[Ints] = field(default_factory=list)  # with rows sorted and unpadded
    seconds: float = 0.0


class Budget:
    """The nodes for a call of a kernel, fitted to the time that the last call's took."""

    def __init__(self) -> None:
        self._nodes = _LEAST_BUDGET

    def spend(
        self, kernel: Kernel, seconds: float, listing: bool, most: float = math.inf
    ) -> Searched:
        seconds, began = min(seconds, _LONGEST_CALL), clock.now()
        searched = kernel.advance(math.ceil(min(self._nodes, most)), listing)
        taken = clock.now() - began
        if taken > seconds:
            self._nodes = max(_LEAST_BUDGET, int(self._nodes * seconds / taken))
        elif not searched.finished:
            fitting = int(searched.nodes * seconds / max(taken, 1e-7))
            self._nodes = max(self._nodes, min(fitting, 4 * self._nodes))
        return searched


class Runner:
    """Serves requests on one kernel. A pickled copy builds a kernel of its own."""

    def __init__(
        self,
        matrix: Matrix,
        plan: Plan,
        listing: bool,
        wrapper: Wrapper | None = None,
        bare_kernel: Kernel | None = None,
    ) -> None:
        self.matrix = matrix
        self.plan = plan
        self._listing = listing
        self._wrapper = wrapper
        self._bare_kernel = bare_kernel
        self._kernel: Kernel | None = None
        self._task: Task | None = None  # the kernel was started at the end of its path
        self._returned: Task | None = None  # all that was left of it after the last slice
        self._budget = Budget()
        self._busy_seconds = 0.0

    def __reduce__(self) -> tuple[Any, ...]:
        return Runner, (self.matrix, self.plan, self._listing, self._wrapper)

    def start_up(self) -> None:
        loading.ready(self.plan.module, within=math.inf)
        self.lend()

    def lend(self, cutoff: int | None = None) -> Kernel:
        """The kernel, to be started elsewhere. The next slice finds its place again."""
        self._returned = None
        return self._built(cutoff)

    def serve(self, request: Request, hurried: Callable[[], bool]) -> Reply:
        kernel = self._built(request.cutoff)
        began = looked = clock.now()
        # Calls lengthen as the search ages, so neither they nor the gaps between them cost much.
        call_seconds = min(max(self._busy_seconds / 100, _SHORTEST_CALL), _LONGEST_CALL)
        reply = Reply(begun=1)
        entries = 0
        task: Task | None = self._take_up(request.tasks[0])
        while task:
            searched = self._budget.spend(kernel, call_seconds, self._listing)
            reply.nodes += searched.nodes
            reply.found += searched.found * task.weight
            if len(searched.batch):
                batches = tidy(searched.batch)  # here, since the main process serves everyone
                reply.batches += batches
                entries += sum(batch.size + len(batch) for batch in batches)
            if searched.finished:
                task = task.backtrack()
                if task is None and reply.begun < len(request.tasks):
                    task = request.tasks[reply.begun]
                    reply.begun += 1
                if task:
                    self._take_up(task)
            now = clock.now()
            if (
                now - began >= min(request.seconds, _LONGEST_HOLD if entries else request.seconds)
                or entries >= BATCH_ENTRIES
                or (request.wanted is not None and reply.found >= request.wanted)
            ):
                break
            if now - looked >= call_seconds / 2:
                looked = now
                if hurried():
                    break
        if task and not searched.finished:  # or else we have only just taken it up
            inner = kernel.remaining()
            task = Task(inner.path, task.forks + inner.forks, task.weight)
        if task:
            reply.rest = self._returned = task._replace(receipt=os.urandom(8))
        reply.seconds = clock.now() - began
        self._busy_seconds += reply.seconds
        return reply

    def _built(self, cutoff: int | None = None) -> Kernel:
        if self._kernel is None:
            bare = self._bare_kernel or self.plan.build(self.matrix)
            self._kernel = self._wrapper(bare, self.matrix) if self._wrapper else bare
        if cutoff is not None:
            self._kernel.allowance = cutoff
        return self._kernel

    def _take_up(self, task: Task) -> Task:
        """Stand the kernel in a task, which costs nothing if it is just what we handed back.

        An equal task without our receipt will not do. Our reply may have been lost, and the kernel
        would then skip what it has reported to nobody.
        """
        returned, self._returned = self._returned, None
        if self._task and returned and _same(task, returned):
            return self._task
        self._built().start(task.path)
        self._task = task
        return task


def _same(one: Task, other: Task) -> bool:
    return one[1:] == other[1:] and np.array_equal(one.path, other.path)
