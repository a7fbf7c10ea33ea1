"""Depth-first search on a kernel, in this process or on workers.

Tasks mean the same to every kernel. So a search can open on `plain`, which needs no loading, go on
there while kernels are being compiled, and move to the planned kernel just where it stands; and
again whenever the planner, which has its turns between slices, finds a better plan.

One poor choice near the root can keep a search busy for years, with solutions all around it. So
where a few may do, a subtree that has long been barren is *postponed*: it goes to the back of the
queue, and the search goes on from the shallowest untried branch. Nothing is searched twice.
"""

import math
import random
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import Any

from dancing import tuning
from dancing.kernels.footprint import TooLarge
from dancing.kernels.kernel import Kernel, Wrapper
from dancing.kernels.task import Task, root_path
from dancing.methods import stored
from dancing.methods.ledger import MOST_FROM_THE_TREE
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.preparation import Preparation
from dancing.model.matrix import Matrix
from dancing.parallel.backlog import Backlog
from dancing.parallel.coordinator import Coordinator
from dancing.parallel.runner import Runner
from dancing.planning import choice
from dancing.planning.estimates import NodesLeft
from dancing.planning.plan import Plan
from dancing.planning.planner import Planner
from dancing.runtime import clock, loading

_FIRST_PATIENCE = 1000  # nodes for each option on the path: a few descents with whole waves
_GROWTH = 1.2  # so that even the longest search postpones little, and the queue stays short
_PLANNING_STINT = 0.02  # seconds for which workers may be kept waiting
_BARELY_BEGUN = 0.1  # of the time that a plan was to take


class TreeSearch(Method):
    """Visits every solution. Each is counted, handed over, or in exactly one task.

    Args:
        roots: The tasks to begin with, if not the whole tree.
    """

    _opening_entries = 4000  # past which `plain` cannot even set up within the opening
    _replans = True

    def __init__(
        self, job: Job, roots: Sequence[Task] | None = None, wrapper: Wrapper | None = None
    ) -> None:
        self._job, self._wrapper = job, wrapper or job.measure.wrapper()
        self._matrix = matrix = job.problem._matrix
        self._forced = job.own_kernel
        self._backlog = Backlog([Task(root_path(job.problem))] if roots is None else roots)
        self._first_tasks = self._backlog.tasks()  # of this run
        self._patience: float = _FIRST_PATIENCE
        self._coordinator: Coordinator | None = None
        self._planned = False  # whether the coordinator has the planned kernel, or a stopgap
        self._has_stopgap = job.own_kernel is None and choice.suits_plain(matrix)
        opens = self._has_stopgap and not job.workers.awaited
        self._opening = self.opening_seconds(matrix) if opens else 0.0
        self._planning = Preparation(matrix, self._first_runner)
        self._replanning: Preparation[None] | None = None
        self._turn = Turn(0)
        self._failure: Exception | None = None  # kept until the slice before it is handed over
        self._plan = Plan(self._forced or "plain")
        self._count = self._nodes = self._barren_nodes = 0
        self._has_found = False  # in this run
        self.searched_seconds = 0.0

    @classmethod
    def opening_seconds(cls, matrix: Matrix) -> float:
        return tuning.OPENING if len(matrix.items) <= cls._opening_entries else 0.0

    def tasks(self) -> list[Task]:
        """The parts of the tree that are still to be searched."""
        running = self._coordinator.running() if self._coordinator else []
        return running + self._backlog.tasks()

    def advance(self, turn: Turn) -> Report:
        try:
            return self._advance(turn)
        except TooLarge as error:  # the slices that were out are searched again
            if not self._planned:
                raise
            self._failure = None
            self._planner.drop(self._leader, error)
            return self._report()

    def _advance(self, turn: Turn) -> Report:
        if self._failure:
            raise self._failure
        if self._is_done:
            return self._report()
        self._turn = turn
        opening = self.searched_seconds < self._opening
        if not (self._planned or opening):
            if loading.ready(*self._modules(), within=0 if self._has_stopgap else turn.seconds):
                if not self._planning.is_over(turn.seconds):
                    return self._report()
                self._planned = True
                self.close()
                self._search_with(self._planning.result)  # at once, so as to have an estimate
            elif not self._has_stopgap:
                return self._report()
        elif self._planned and self._replans and not self._replan(turn.seconds):
            return self._report()
        coordinator = self._coordinator or self._search_with(self._stopgap())
        # The compiler's time is not the search's, however it is filled.
        with nullcontext() if self._planned or opening else clock.off_the_clock():
            return self._search(coordinator, turn)

    def seconds_left(self) -> float | None:
        wanted = self._turn.wanted
        if not (self._coordinator and self._coordinator.pace):
            return None
        if wanted is not None and self._count < tuning.STEADY_FLOW:
            return None
        if self._nodes_left.is_due() and not (self._is_done or self._replanning):
            with suppress(TooLarge):  # the search will meet it too
                self._nodes_left.refine(self._runner.lend(self._turn.cutoff), self.tasks())
        pace = self._coordinator.pace if self._planned else tuning.COMPILED_PACE
        seconds = self._nodes_left.value * pace
        if self._planned and self._leader.raced:  # races are to be believed before probes
            seconds = max(seconds, self._leader.seconds_left / self._coordinator.width)
        if wanted is not None:  # the search stops there, however vast its tree
            seconds = min(seconds, min(wanted, 1e200) * (self._nodes / self._count) * pace)
        return seconds

    def state(self) -> Any:
        tasks = [stored.store_task(task) for task in self.tasks()]
        return {"count": self._job.measure.store(self._count), "nodes": self._nodes, "tasks": tasks}

    def restore(self, state: Any) -> Report:
        stored.require(stored.within([state["nodes"]], 0, 2**256))
        self._count, self._nodes = self._job.measure.read(state["count"]), state["nodes"]
        options = self._matrix.option_count
        self._backlog = Backlog([stored.read_task(task, options) for task in state["tasks"]])
        self._first_tasks = self._backlog.tasks()
        return self._report()

    def close(self) -> None:
        if self._coordinator:
            self._coordinator.close()

    @property
    def _is_done(self) -> bool:
        return not (self._backlog or self.tasks())

    @property
    def _few_may_do(self) -> bool:
        return self._turn.wanted is not None or (self._job.listing and self._turn.cutoff is None)

    def _report(self) -> Report:
        return Report(count=self._count, done=self._is_done, plan=self._plan)

    def _modules(self) -> Sequence[str]:
        """The compiled modules that `_choose` and the wrapper need."""
        return choice.modules(self._matrix, self._forced)

    def _stopgap(self) -> Runner:
        first = choice.asked_first(self._job.problem)
        return self._runner_for(choice.putting_first(Plan("plain"), first), None)

    def _first_runner(self) -> Runner:
        return self._runner_for(*self._choose())

    def _choose(self) -> tuple[Plan, Kernel]:
        # A task is judged from above its first fork. Its deeper parts are unlike the whole.
        paths = [x.path[: x.forks[0]] if x.forks else x.path for x in self._first_tasks]
        beside_restarts = (self._turn.wanted or math.inf) <= MOST_FROM_THE_TREE
        self._planner = Planner(self._job.problem, paths, self._forced, beside_restarts)
        self._leader = self._planner.leader
        return self._leader.plan, self._leader.kernel

    def _replan(self, seconds: float) -> bool:
        """Give the planner the time that it has earned. Returns whether the search can go on."""
        assert self._coordinator
        planner, alone = self._planner, not self._coordinator.parallel
        deadline = clock.now() + (seconds if alone else min(seconds, _PLANNING_STINT))
        progress = self.searched_seconds, self._coordinator.width, self._few_may_do
        late = False
        while not late and (self._replanning or planner.is_due(*progress)):
            self._runner.lend()
            long = planner.next_step.seconds > tuning.LONGEST_TURN
            self._replanning = self._replanning or Preparation(self._matrix, planner.step, long)
            if not self._replanning.is_over(seconds):
                return False
            self._replanning, late = None, clock.now() >= deadline
        if planner.leader is not self._leader:
            self._change_plan()
        return not (alone and late)

    def _change_plan(self) -> None:
        self.close()
        # The forks of a poor plan can cost a better one more than all that has been searched.
        if not self._has_found and self.searched_seconds < _BARELY_BEGUN * self._leader.seconds:
            self._backlog = Backlog(self._first_tasks)
        self._leader = self._planner.leader
        self._search_with(self._runner_for(self._leader.plan, self._leader.kernel))

    def _runner_for(self, plan: Plan, kernel: Kernel | None) -> Runner:
        if self._job.seed is not None:
            plan, kernel = plan._replace(seed=self._job.seed), None
        runner = Runner(self._matrix, plan, self._job.listing, self._wrapper, kernel)
        runner.start_up()  # now, so that forked workers inherit its tables
        return runner

    def _search_with(self, runner: Runner) -> Coordinator:
        self._runner, self._plan = runner, runner.plan
        self._nodes_left = NodesLeft(random.Random(0))
        self._coordinator = Coordinator(self._backlog, self._runner, self._job.workers)
        return self._coordinator

    def _search(self, coordinator: Coordinator, turn: Turn) -> Report:
        explored = self._backlog.explored
        coordinator.dispatch(turn.seconds, turn.wanted, turn.cutoff)
        reply = coordinator.collect(turn.seconds)
        self._barren_nodes = 0 if reply.found else self._barren_nodes + reply.nodes
        if reply.rest and self._few_may_do:
            self._postpone_if_barren(reply.rest)
        if coordinator.parallel and turn.cutoff is None:
            try:  # workers go on while the caller takes these solutions
                coordinator.dispatch(turn.seconds, turn.wanted, turn.cutoff)
            except Exception as error:
                self._failure = error
        nodes = reply.nodes + self._backlog.explored - explored
        self._count, self._nodes = self._count + reply.found, self._nodes + nodes
        self.searched_seconds += reply.seconds / coordinator.width
        self._has_found |= reply.found > 0
        if self._planned:
            self._leader.record(reply.seconds, reply.nodes)
        self._nodes_left.subtract(reply.nodes)
        return self._report()._replace(found=reply.batches, nodes=nodes)

    def _postpone_if_barren(self, task: Task) -> None:
        if self._barren_nodes > self._patience * int((task.path >= 0).sum()):
            self._barren_nodes, self._patience = 0, self._patience * _GROWTH
            self._backlog.postpone()
