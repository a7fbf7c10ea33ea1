"""Counting classes of solutions: the mean of the numbers that each symmetry fixes (Burnside)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from dancing.kernels.task import root_path
from dancing.methods import stored
from dancing.methods.method import Method, Turn
from dancing.model.problem import Problem
from dancing.symmetry.groups import Group
from dancing.symmetry.quotient import quotient


class Burnside(Method):
    """Counts what each kind of symmetry fixes, by the methods that `counter` makes.

    The identity fixes everything. The others' counts are far smaller as a rule, so they come
    first, and a checkpoint keeps only their sum, once it is known.
    """

    name = "burnside"

    def __init__(
        self, problem: Problem, group: Group, counter: Callable[[Problem], Method]
    ) -> None:
        self._order = len(group)
        self._idle = int((group.options == group.options[0]).all(axis=1).sum())  # move no option
        self._counter = counter
        self._quotients = _quotients(problem, group)
        self._identity = counter(problem)
        self._current: Method | None = None
        self._weight = 0  # the symmetries that the current count stands for
        self._fixed = self._finished_nodes = 0

    def advance(self, turn: Turn) -> list[Any]:
        if current := self._current:
            current.advance(turn._replace(wanted=turn.wanted and turn.wanted * self._order))
            if current.done and current is not self._identity:
                current.close()
                self._fixed += self._weight * current.count
                self._finished_nodes += current.nodes
                self._current = None
        elif following := next(self._quotients, None):
            fixed, self._weight = following
            self._current = self._counter(fixed) if fixed else None
        else:
            self._current, self._weight = self._identity, self._idle
        self._add_up()
        return []

    def share(self) -> float:
        return self._identity.share()

    def state(self) -> Any:
        fixed = hex(self._fixed) if self._current is self._identity else None
        return {"fixed": fixed, "identity": self._identity.state()}

    def restore(self, state: Any) -> None:
        self._identity.restore(state["identity"])
        if state["fixed"] is not None:
            self._fixed = stored.read_count(state["fixed"])
            self._current, self._weight = self._identity, self._idle
            self._add_up()

    def state_bytes(self) -> int:
        return self._identity.state_bytes()

    def close(self) -> None:
        if self._current:
            self._current.close()

    def _add_up(self) -> None:
        fixed, self.nodes = self._fixed, self._finished_nodes
        if current := self._current:
            fixed += self._weight * current.count
            self.nodes += current.nodes
            self.plan = current.plan
        self.count = fixed // self._order
        self.done = current is self._identity and current.done


def _quotients(problem: Problem, group: Group) -> Iterator[tuple[Problem | None, int]]:
    """By conjugacy class: what it fixes, if it moves an option and fixes anything; and its size."""
    for element, size in group.classes():
        items, options = group.items[element], group.options[element]
        if (options != group.options[0]).any():
            yield quotient(problem._matrix, root_path(problem), items, options), size
