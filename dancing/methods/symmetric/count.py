"""Counting with the symmetries that BLISS finds, and showing by them that there is no solution."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dancing.kernels.task import Task, root_path
from dancing.methods.method import Method, Turn
from dancing.methods.refutation import IN_SIGHT
from dancing.methods.tree import TreeSearch
from dancing.model.errors import Error
from dancing.model.problem import Problem
from dancing.model.symmetry import has_igraph
from dancing.parallel.workers import Workers
from dancing.runtime import clock
from dancing.symmetry.groups import group_of

if TYPE_CHECKING:
    from dancing.methods.symmetric.crew import Crew
    from dancing.methods.symmetric.frontier import Frontier

_SHARE = 0.025  # of the time that the rivals expect to take: a look that finds nothing may cost it
_FORESIGHT = 30  # their estimates are believed up to this many times what has passed
_REFINING = 0.005, 2e-7  # seconds, and seconds for each entry
_ASKING = 0.04, 5e-7  # most of it is the import of igraph
_LEAST_PATIENCE = 0.25  # seconds, for BLISS
_LITTLE_GAIN, _CLEAR_GAIN = 0.9, 0.5  # tasks, as a share of those that they stand for
_ODDS = 0.1  # of a refutation, until there is an estimate of it


class Symmetric(Method):
    """Looks for symmetry in steps, each once the `rivals` seem slow enough to make it cheap.

    1. Colour refinement rules it out in most problems that have none, without igraph.
    2. BLISS finds the group. A small one prunes as if it were declared.
    3. A large one merges nodes, for as long as that pays.
    4. A tree search counts the weighted tasks that are left, which needs igraph no more.

    The first rival searches the same tree unpruned. Step 4 retires it, unless it is far along.
    """

    name = "symmetry"
    _debt = 1.0  # its set-up, over the time that the next step will take

    def __init__(self, problem: Problem, workers: Workers, rivals: Sequence[Method] = ()) -> None:
        self._problem, self._workers, self._rivals = problem, workers, list(rivals)
        self._unpruned = rivals[0] if rivals else None
        self._began, self._spent = clock.clock(), 0.0
        self._refined = False
        self._patience = 0.0
        self._crew: Crew | None = None
        self._frontier: Frontier | None = None
        self._tree: TreeSearch | None = None
        self._expanded = 0
        self.set_up_seconds = self._set_up_for(*_REFINING)

    def advance(self, turn: Turn) -> list[Any]:
        began = clock.clock()
        if self._tree:
            self._tree.advance(turn)
        elif not has_igraph():
            self._stop_looking()
        elif self._frontier is None and not self._refined:
            self._refine()
        else:
            try:
                self._look(turn.seconds)
            except Error:  # igraph is broken, or no process can start: the count needs neither
                self._stop_looking()
        self._spent += clock.clock() - began
        self._add_up()
        return []

    def seconds_left(self) -> float | None:
        if self._tree:
            return self._tree.seconds_left()
        if self._frontier is None:
            affordable = self._crew or self.set_up_seconds <= self._affordable_seconds()
        else:
            affordable = self._frontier.kept <= _CLEAR_GAIN or self._spent < 4 * self._patience
        return self._spent if affordable else math.inf  # as long again

    def share(self) -> float:
        return self._tree.share() if self._tree else 0.0

    def state(self) -> Any:
        if self.gave_up:
            return None
        if self._tree:
            alone = bool(self._unpruned and self._unpruned.gave_up)
            return {"tree": self._tree.state(), "alone": alone}
        return None if self._frontier is None else {"frontier": self._frontier.state()}

    def restore(self, state: Any) -> None:
        if "tree" in state:
            self._tree = TreeSearch(self._problem, self._workers)
            self._tree.restore(state["tree"])
            if self._unpruned and state["alone"]:
                self._unpruned.gave_up = True
        else:
            self._new_frontier().restore(state["frontier"])
            self._patience = _LEAST_PATIENCE
        self.set_up_seconds = 0.0
        self._add_up()

    def state_bytes(self) -> int:
        return 0 if self._frontier is None else self._frontier.state_bytes()

    def close(self) -> None:
        crew, self._crew = self._crew, None
        for each in filter(None, [crew, self._tree]):
            each.close()

    def _set_up_for(self, seconds: float, for_each_entry: float) -> float:
        return self._debt * (seconds + for_each_entry * len(self._problem._matrix.items))

    def _affordable_seconds(self) -> float:
        passed = clock.clock() - self._began
        estimates = [rival.seconds_left() for rival in self._rivals if not rival.gave_up]
        left = min((passed if each is None else each for each in estimates), default=math.inf)
        return _SHARE * (passed + min(left, _FORESIGHT * passed))

    def _refine(self) -> None:
        from dancing.symmetry.graphs import Remainder

        matrix, self._refined = self._problem._matrix, True
        graph = Remainder.of(matrix, root_path(self._problem)).graph(matrix)
        self.gave_up = not graph.may_be_symmetric()
        self.set_up_seconds = self._set_up_for(*_ASKING)

    def _look(self, seconds: float) -> None:
        from dancing.methods.symmetric.crew import Crew

        if self._crew is None:
            size = 1 if self._frontier is None else self._workers.count
            self._crew = Crew(self._problem, size, classes=False)
            self._patience = max(self._affordable_seconds(), self._patience, _LEAST_PATIENCE)
        crew, deadline = self._crew, clock.now() + seconds
        while self._crew:
            if self._frontier is None:
                self._ask(crew, deadline - clock.now())
            else:
                self._merge(crew, self._frontier, deadline - clock.now())
            if clock.now() >= deadline:
                break

    def _ask(self, crew: Crew, seconds: float) -> None:
        from dancing.symmetry.canoniser import Canoniser

        declared = group_of(self._problem)
        if results := crew.ask(Canoniser.pruned, len(declared) if declared else 1, seconds):
            if (tasks := results[0]) is None:
                self._new_frontier()
                if self._workers.count > 1:
                    self.close()  # for a larger crew
            else:
                self._search(tasks or [Task(root_path(self._problem))])
        elif crew.waited > self._patience:  # it is tried again when twice as much is affordable
            self.set_up_seconds = self._debt * 2 * crew.waited
            self.close()

    def _merge(self, crew: Crew, frontier: Frontier, seconds: float) -> None:
        going_on = frontier.advance(crew, seconds)
        self._expanded = frontier.expanded
        if not going_on or crew.waited > 10 * (self._patience + crew.seconds):
            self._stop_looking()

    def _new_frontier(self) -> Frontier:
        from dancing.methods.symmetric.frontier import Frontier

        self._frontier = Frontier(self._problem)
        return self._frontier

    def _stop_looking(self) -> None:
        frontier, self._frontier = self._frontier, None
        self._search([Task(root_path(self._problem))] if frontier is None else frontier.tasks())

    def _search(self, tasks: list[Task]) -> None:
        self.close()
        kept = len(tasks) / max(sum(task.weight for task in tasks), 1)
        self.gave_up = kept > _LITTLE_GAIN
        if not self.gave_up:
            self._tree = TreeSearch(self._problem, self._workers, roots=tasks)
            if self._unpruned and self._unpruned.share() < 1 - kept:
                self._unpruned.close()
                self._unpruned.gave_up = True

    def _add_up(self) -> None:
        self.nodes = self._expanded
        if tree := self._tree:
            self.count, self.done, self.busy_seconds = tree.count, tree.done, tree.busy_seconds
            self.nodes += tree.nodes
            note = ", ".join(filter(None, [tree.plan.note, "pruned by the symmetries found"]))
            self.plan = tree.plan._replace(note=note)


class SymmetricRefutation(Symmetric):
    """The same count as a gamble: it is done if it counts none, and gives up on counting any."""

    name = "symmetric refutation"
    most_missed = 0
    _debt = 1 / _ODDS

    def advance(self, turn: Turn) -> list[Any]:
        return super().advance(turn._replace(wanted=None))  # for an estimate of the whole proof

    def odds(self, spent: float) -> float:
        left = self.seconds_left()
        if left is not None and left > IN_SIGHT * spent:
            return _SHARE
        return 1 if self._tree and left is not None else _ODDS

    def _add_up(self) -> None:
        super()._add_up()
        if self.count:
            self.close()
            self.count, self.done, self.gave_up = 0, False, True
