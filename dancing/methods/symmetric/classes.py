"""One solution of each class under all of a problem's symmetries, however many they are."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dancing.kernels.kernel import as_batch
from dancing.kernels.task import Task
from dancing.methods import stored
from dancing.methods.method import Delegating, Method, Turn
from dancing.methods.symmetric.crew import Crew, Job
from dancing.methods.symmetric.frontier import Frontier
from dancing.methods.tree import TreeSearch
from dancing.model.matrix import Ints
from dancing.model.problem import Problem
from dancing.model.solution import tidy
from dancing.model.symmetry import Symmetries
from dancing.runtime import clock
from dancing.symmetry.canoniser import Canoniser
from dancing.symmetry.groups import Group

_FEW_PENDING = 500  # solutions
_NODES_FOR_EACH_WANTED = 10


class Classes(Delegating):
    """Finds the group, and then leaves the work to another method.

    Args:
        declared: Makes the one for a group small enough to list, given a problem that declares it.
        lister: Makes a search that lists the solutions below some `roots`.
    """

    name = "classes"

    def __init__(
        self,
        problem: Problem,
        processes: int,
        declared: Callable[[Problem], Method],
        lister: Callable[..., TreeSearch],
        listing: bool,
        exhaustive: bool,
    ) -> None:
        self._problem, self._lister = problem, lister
        self._declared, self._listing, self._exhaustive = declared, listing, exhaustive
        self._crew = Crew(problem, processes, classes=True)
        self._saved: Any = None

    def advance(self, turn: Turn) -> list[Ints]:
        found = []
        if self._inner:
            found = self._inner.advance(turn)
        elif results := self._crew.ask(Canoniser.survey, None, turn.seconds):
            self._begin(*results[0])
        if method := self._inner:
            self.count, self.nodes, self.plan = method.count, method.nodes, method.plan
            self.done = method.done
        return found if self._listing else []

    def state(self) -> Any:
        inner = self._inner.state() if self._inner else self._saved
        return inner and {"count": hex(self.count), "method": inner}

    def restore(self, state: Any) -> None:
        self.count, self._saved = stored.read_count(state["count"]), state["method"]

    def close(self) -> None:
        self._crew.close()
        super().close()

    def _begin(self, group: Group | None, version: str) -> None:
        crew = self._crew
        if group is None:
            method: Method = _ByForms(self._problem, self._lister, crew, version, self._exhaustive)
        else:
            crew.close()
            listed = Symmetries(group.items, group.options)
            method = self._declared(
                replace(self._problem, _symmetries=listed, _all_symmetries=False)
            )
        if self._saved:
            with stored.trusting_nothing():
                method.restore(self._saved)
        self._inner = method


class _ByForms(Method):
    """Merges the top of the tree, lists what is below, and lets by the first of each form."""

    name = "forms"

    def __init__(
        self,
        problem: Problem,
        lister: Callable[..., TreeSearch],
        crew: Crew,
        version: str,
        exhaustive: bool,
    ) -> None:
        self._problem, self._lister = problem, lister
        self._crew, self._version = crew, version
        self._frontier = Frontier(problem, classes=True)
        self._tree = lister() if exhaustive else None
        self._pending: deque[list[int]] = deque()  # solutions that wait for their forms
        self._classes: dict[bytes, list[int]] = {}  # by form: the solution that was handed over
        self._stale: deque[list[int]] = deque()  # such solutions, from another version of igraph

    def advance(self, turn: Turn) -> list[Ints]:
        deadline = clock.now() + turn.seconds
        new: list[list[int]] = []
        while True:
            seconds = max(deadline - clock.now(), 0)
            if not (tree := self._tree):
                self._merge(seconds, turn.wanted)
            elif not tree.done and len(self._pending) < _FEW_PENDING and not self._stale:
                for batch in tree.advance(Turn(seconds, _FEW_PENDING)):
                    self._pending += batch.tolist()
            if tree and (self._pending or self._stale or self._crew.jobs):
                new = self._sift(seconds)
            elif tree:
                self.done = tree.done
            if new or self.done or clock.now() >= deadline:
                break
        self.count += len(new)
        self.nodes = self._frontier.expanded + (tree.nodes if tree else 0)
        self.plan = (tree or self).plan._replace(note="classes by canonical forms")
        return list(tidy(as_batch(new))) if new else []

    def share(self) -> float:
        return self._tree.share() if self._tree else 0.0

    def state(self) -> Any:
        if not self._tree:
            return {"frontier": self._frontier.state()}
        return {
            "tree": self._tree.state(),
            "pending": [*self._out(stale=False), *self._pending],
            "igraph": self._version,
            "classes": {form.hex(): options for form, options in self._classes.items()},
            "stale": [*self._out(stale=True), *self._stale],
        }

    def restore(self, state: Any) -> None:
        if "frontier" in state:
            self._frontier.restore(state["frontier"])
            self._tree = None
            return
        self._tree = self._lister()
        self._tree.restore(state["tree"])
        solutions = [*state["pending"], *state["stale"], *state["classes"].values()]
        stored.require(all(stored.within(x, 0, self._problem.option_count) for x in solutions))
        self._pending += state["pending"]
        self._stale += state["stale"]
        if state["igraph"] == self._version:
            self._classes = {bytes.fromhex(form): x for form, x in state["classes"].items()}
        else:
            self._stale += state["classes"].values()
        self.count = len(self._classes) + len(self._stale)

    def state_bytes(self) -> int:
        return 1000 * (len(self._classes) + len(self._pending) + len(self._frontier))

    def close(self) -> None:
        if self._tree:
            self._tree.close()

    def _merge(self, seconds: float, wanted: int | None) -> None:
        frontier = self._frontier
        enough = wanted is not None and len(frontier) > _NODES_FOR_EACH_WANTED * wanted
        if enough or not frontier.advance(self._crew, seconds):
            self._tree = self._lister(roots=[Task(task.path) for task in frontier.tasks()])

    def _sift(self, seconds: float) -> list[list[int]]:
        """Have some forms made, and return the solutions whose forms are new."""
        job = self._crew.work(self._next_job, seconds)
        if not job or job.function is not Canoniser.form:  # the frontier left it running
            return []
        new = []
        for solution, form in zip(job.arguments, job.results, strict=True):
            if form not in self._classes:
                self._classes[form] = solution
                new.append(solution)
        return [] if job.tag else new  # stale ones were handed over before

    def _next_job(self) -> Job | None:
        """Its tag says whether it is of stale solutions, which all come first."""
        stale = bool(self._stale or self._out(stale=True))
        queue = self._stale if stale else self._pending
        solutions = [queue.popleft() for _ in range(min(self._crew.bundle, len(queue)))]
        return Job(Canoniser.form, solutions, stale) if solutions else None

    def _out(self, stale: bool) -> list[list[int]]:
        return [each for job in self._crew.jobs if job.tag is stale for each in job.arguments]
