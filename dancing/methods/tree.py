"""Depth-first search on a kernel, in this process or on workers.

Tasks mean the same to every kernel. So a search can open on `plain`, which needs no loading, go on
there while kernels are being compiled, and move to the planned kernel just where it stands.

One poor choice near the root can keep a search busy for years, with solutions all around it. So
where a few may do, a subtree that has long been barren is *postponed*: it goes to the back of the
queue, and the search goes on from the shallowest untried branch. Nothing is searched twice.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from dancing.kernels.kernel import Kernel
from dancing.kernels.task import Task, root_path
from dancing.methods import stored
from dancing.methods.ledger import MOST_FROM_THE_TREE
from dancing.methods.method import Method, Turn
from dancing.model.matrix import Ints, Matrix
from dancing.model.problem import Problem
from dancing.parallel.backlog import Backlog
from dancing.parallel.coordinator import Coordinator
from dancing.parallel.runner import Reply, Runner, Wrapper
from dancing.parallel.transport import Inline
from dancing.parallel.workers import Workers
from dancing.planning import choice
from dancing.planning.estimates import NodesLeft
from dancing.planning.plan import Plan
from dancing.runtime import clock, loading

_OPENING_SECONDS = 0.003  # on `plain`, in case that is all it takes
_COMPILED_PACE = 2e-9  # seconds a node, at best
_FIRST_PATIENCE = 1000  # nodes for each option on the path: a few descents with whole waves
_GROWTH = 1.2  # so that even the longest search postpones little, and the queue stays short


class TreeSearch(Method):
    """Visits every solution. Each is counted, handed over, or in exactly one task.

    Args:
        kernel: The one to use, in place of the planned one.
        listing: Whether to hand solutions over, or only count them.
        roots: The tasks to begin with, if not the whole tree.
        wrapper: Put around the kernel in every worker, so it must pickle.
        seed: Picks another order of search.
    """

    name = "tree"
    _opening_entries = 4000  # past which `plain` cannot even set up within the opening

    def __init__(
        self,
        problem: Problem,
        workers: Workers,
        kernel: str | None = None,
        *,
        listing: bool = False,
        roots: Sequence[Task] | None = None,
        wrapper: Wrapper | None = None,
        seed: int | None = None,
    ) -> None:
        self._matrix = matrix = problem._matrix
        self._workers = workers
        self._forced = kernel
        self._listing = listing
        self._wrapper = wrapper
        self._seed = seed
        self._backlog = Backlog([Task(root_path(problem))] if roots is None else roots)
        self._patience: float = _FIRST_PATIENCE
        self._barren_nodes = 0
        self._coordinator: Coordinator | None = None
        self._planned = False  # whether the coordinator has the planned kernel, or a stopgap
        self._has_stopgap = kernel is None and choice.suits_plain(matrix)
        opens = self._has_stopgap and not workers.parallel
        self._opening = self.opening_seconds(matrix) if opens else 0.0
        self._earlier_nodes = 0
        self._turn = Turn(0)
        self._failure: Exception | None = None  # kept until the slice before it is handed over
        self.plan = Plan(kernel or "plain")
        self.done = not self._backlog

    @classmethod
    def opening_seconds(cls, matrix: Matrix) -> float:
        return _OPENING_SECONDS if len(matrix.items) <= cls._opening_entries else 0.0

    def tasks(self) -> list[Task]:
        """The parts of the tree that are still to be searched."""
        return self._backlog.tasks()

    def advance(self, turn: Turn) -> list[Ints]:
        if self._failure:
            raise self._failure
        self._turn = turn
        opening = self.busy_seconds < self._opening
        if not (self._planned or opening):
            if loading.ready(*self._modules(), within=0 if self._has_stopgap else turn.seconds):
                self._planned = True
                self.close()
                self._search_with(*self._choose())  # and search at once, so as to have an estimate
            elif not self._has_stopgap:
                return []
        coordinator = self._coordinator or self._search_with(Plan("plain"), None)
        # The compiler's time is not the search's, however it is filled.
        with nullcontext() if self._planned or opening else clock.off_the_clock():
            return self._search(coordinator, turn)

    def seconds_left(self) -> float | None:
        if not (self._coordinator and self._coordinator.pace):
            return None
        nodes = self._estimate()
        if self._turn.wanted is not None:  # the search stops there, however vast its tree
            if not self.count:
                return None
            nodes = min(nodes, min(self._turn.wanted, 1e200) * (self._visited / self.count))
        return nodes * (self._coordinator.pace if self._planned else _COMPILED_PACE)

    def share(self) -> float:
        """By nodes, since on a lopsided tree the share of the top branches sits at 99%."""
        return self._visited / (self._visited + self._estimate()) if self.nodes else 0.0

    def state(self) -> Any:
        tasks = [stored.store_task(task) for task in self.tasks()]
        return {"count": hex(self.count), "nodes": self._visited, "tasks": tasks}

    def restore(self, state: Any) -> None:
        stored.require(stored.within([state["nodes"]], 0, 2**256))
        self.count, self._earlier_nodes = stored.read_count(state["count"]), state["nodes"]
        options = self._matrix.option_count
        self._backlog = Backlog([stored.read_task(task, options) for task in state["tasks"]])
        self.done = not self._backlog

    def close(self) -> None:
        if self._coordinator:
            self._coordinator.close()

    def _modules(self) -> Sequence[str]:
        """The compiled modules that `_choose` and the wrapper need."""
        return choice.modules(self._matrix, self._forced)

    def _choose(self) -> tuple[Plan, Kernel]:
        # A task is judged from above its first fork. Its deeper parts are unlike the whole.
        paths = [task.path[: task.forks[0]] if task.forks else task.path for task in self.tasks()]
        beside_restarts = (self._turn.wanted or math.inf) <= MOST_FROM_THE_TREE
        return choice.choose(self._matrix, paths, self._forced, beside_restarts)

    def _search_with(self, plan: Plan, kernel: Kernel | None) -> Coordinator:
        if self._seed is not None:
            plan, kernel = plan._replace(seed=self._seed), None
        self.plan = plan
        self._runner = Runner(self._matrix, plan, self._listing, self._wrapper, kernel)
        self._runner.start_up()  # now, so that forked workers inherit its tables
        self._nodes_left = NodesLeft(random.Random(0))
        transport = self._workers.open(self._runner) if self._planned else Inline(self._runner)
        self._coordinator = Coordinator(self._backlog, self._runner, transport, self._workers)
        return self._coordinator

    def _search(self, coordinator: Coordinator, turn: Turn) -> list[Ints]:
        explored = self._backlog.explored
        coordinator.dispatch(*turn)
        reply = coordinator.collect(turn.seconds) or Reply()
        few_may_do = turn.wanted is not None or (self._listing and turn.cutoff is None)
        self._barren_nodes = 0 if reply.found else self._barren_nodes + reply.nodes
        if reply.rest and few_may_do:
            self._postpone_if_barren(reply.rest)
        if coordinator.parallel and turn.cutoff is None:
            try:
                coordinator.dispatch(*turn)  # workers go on while the caller takes these solutions
            except Exception as error:
                self._failure = error
        self.count += reply.found
        self.nodes += reply.nodes + self._backlog.explored - explored
        self.busy_seconds += reply.seconds / coordinator.width
        self._nodes_left.subtract(reply.nodes)
        self.done = not (self._backlog or self._backlog.running)
        return reply.batches

    def _postpone_if_barren(self, task: Task) -> None:
        if self._barren_nodes > self._patience * int((task.path >= 0).sum()):
            self._barren_nodes, self._patience = 0, self._patience * _GROWTH
            self._backlog.postpone()

    @property
    def _visited(self) -> int:
        return self._earlier_nodes + self.nodes

    def _estimate(self) -> float:
        """The nodes that are left."""
        if self._nodes_left.is_due() and not self.done:
            self._nodes_left.refine(self._runner.lend(self._turn.cutoff), self.tasks())
        return self._nodes_left.value
