"""One solution of each class under all of a problem's symmetries, however many they are."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from dancing.kernels.kernel import as_batch
from dancing.kernels.task import Task
from dancing.methods import stored
from dancing.methods.method import Entrant, Job, Method, Report, Turn
from dancing.methods.portfolio import Portfolio
from dancing.methods.symmetric.bliss import Bliss, Calls
from dancing.methods.symmetric.frontier import Frontier
from dancing.methods.tree import TreeSearch
from dancing.model.group import Group
from dancing.model.lowering import lower
from dancing.model.solution import tidy
from dancing.planning.choice import suits_plain
from dancing.runtime import clock
from dancing.symmetry.classifier import Classifier

_FEW_PENDING = 500  # solutions
_NODES_FOR_EACH_WANTED = 10


class Classes(Method):
    """Finds the group, and then leaves the work to other methods.

    A group that is small enough to list goes to the job's table, as if it were declared; and a
    problem with no symmetry to the `plain_table`. Neither can be done for a quotient, on which
    the group does not act.
    """

    def __init__(self, job: Job, plain_table: Sequence[Entrant]) -> None:
        self._job, self._plain_table = job, plain_table
        self._posed = job.posed or job.problem
        self._bliss = Bliss(Classifier(self._posed, suits_plain(job.problem._matrix)), job.workers)
        self._inner: Method | None = None
        self._saved: Any = None
        self._count = 0

    def advance(self, turn: Turn) -> Report:
        if self._inner:
            report = self._inner.advance(turn)
            self._count = report.count
            return report
        # A resumed search goes on as it began, wherever the line between the two ways now lies.
        listed = self._saved and not {"frontier", "pending"} & {*self._saved}
        for group, version in self._bliss.ask(Classifier.survey, listed, turn.seconds):
            return self._begin(group, version)
        return Report(count=self._count)

    def seconds_left(self) -> float | None:
        return self._inner.seconds_left() if self._inner else None

    def state(self) -> Any:
        inner = self._inner.state() if self._inner else self._saved
        return {"count": hex(self._count), "method": inner} if inner else None

    def restore(self, state: Any) -> Report:
        self._count, self._saved = stored.read_count(state["count"]), dict(state["method"])
        return Report(count=self._count)

    def close(self) -> None:
        for each in filter(None, [self._bliss, self._inner]):
            each.close()

    def _begin(self, group: Group | None, version: str) -> Report:
        job = self._job
        if self._posed._orbits:
            inner: Method = _ByForms(job._replace(exhaustive=True), self._bliss, version)
        elif group is None:
            inner = _ByForms(job, self._bliss, version)
        else:
            self._bliss.close()
            problem = lower(replace(self._posed, _symmetries=group, _all_symmetries=False)).problem
            table = job.table if len(group) > 1 else self._plain_table
            inner = Portfolio(job._replace(problem=problem, table=table))
        with stored.trusting_nothing():
            report = inner.restore(self._saved) if self._saved else Report()
        self._inner = inner
        return report


class _ByForms(Method):
    """Merges the top of the tree, lists what is below, and lets by the first of each form."""

    def __init__(self, job: Job, bliss: Bliss, version: str) -> None:
        self._problem, self._listing = job.problem, job.listing
        self._lister = partial(TreeSearch, job._replace(listing=True))
        self._bliss, self._version = bliss, version
        self._frontier = Frontier(job.problem, classes=True)
        self._tree = self._lister() if job.exhaustive else None
        self._count = 0
        self._listed = Report()  # the tree's last
        self._pending: deque[list[int]] = deque()  # solutions that wait for their forms
        self._classes: dict[bytes, list[int]] = {}  # by form: the solution that was handed over
        self._stale: deque[list[int]] = deque()  # such solutions, from another version of igraph

    def advance(self, turn: Turn) -> Report:
        deadline, nodes, done = clock.now() + turn.seconds, -self._frontier.expanded, False
        new: list[list[int]] = []
        while True:
            seconds = max(deadline - clock.now(), 0)
            if not (tree := self._tree):
                self._merge(seconds, turn.wanted)
            elif not self._listed.done and len(self._pending) < _FEW_PENDING and not self._stale:
                self._listed = tree.advance(Turn(seconds, _FEW_PENDING))
                self._pending += [row for batch in self._listed.found for row in batch.tolist()]
                nodes += self._listed.nodes
            if tree and (self._pending or self._stale or self._bliss.pending):
                new = self._sift(seconds)
            elif tree:
                done = self._listed.done
            if new or done or clock.now() >= deadline:
                break
        self._count += len(new)
        return Report(
            found=list(tidy(as_batch(new))) if new and self._listing else [],
            nodes=nodes + self._frontier.expanded,
            count=self._count,
            done=done,
            plan=self._listed.plan._replace(note="classes by canonical forms"),
            state_bytes=1000 * (len(self._classes) + len(self._pending) + len(self._frontier)),
        )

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

    def restore(self, state: Any) -> Report:
        if "frontier" in state:
            self._frontier.restore(state["frontier"])
            self._tree = None
            return Report()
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
        self._count = len(self._classes) + len(self._stale)
        return Report(count=self._count)

    def close(self) -> None:
        if self._tree:
            self._tree.close()

    def _merge(self, seconds: float, wanted: int | None) -> None:
        frontier = self._frontier
        enough = wanted is not None and len(frontier) > _NODES_FOR_EACH_WANTED * wanted
        if enough or not frontier.advance(self._bliss, seconds):
            self._tree = self._lister(roots=[Task(task.path) for task in frontier.tasks()])

    def _sift(self, seconds: float) -> list[list[int]]:
        """Have some forms made, and return the solutions whose forms are new."""
        calls = self._bliss.work(self._next_calls, seconds)
        if not calls or calls.function is not Classifier.form:  # the frontier left it running
            return []
        new = []
        for solution, form in zip(calls.arguments, calls.results, strict=True):
            if form not in self._classes:
                self._classes[form] = solution
                new.append(solution)
        return [] if calls.tag else new  # stale ones were handed over before

    def _next_calls(self) -> Calls | None:
        """Its tag says whether it is of stale solutions, which all come first."""
        stale = bool(self._stale or self._out(stale=True))
        queue = self._stale if stale else self._pending
        solutions = [queue.popleft() for _ in range(min(self._bliss.bundle, len(queue)))]
        return Calls(Classifier.form, solutions, stale) if solutions else None

    def _out(self, stale: bool) -> list[list[int]]:
        return [
            each for calls in self._bliss.pending if calls.tag is stale for each in calls.arguments
        ]
