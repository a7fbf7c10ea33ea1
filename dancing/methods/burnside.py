"""Counting classes of solutions: the mean of the numbers that each symmetry fixes (Burnside)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from dancing.kernels.task import root_path
from dancing.methods import stored
from dancing.methods.method import Delegating, Method, Turn
from dancing.model.problem import Problem
from dancing.symmetry.groups import Group
from dancing.symmetry.quotient import quotient


class Burnside(Delegating):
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
        self._weight = 0  # the symmetries that the inner count stands for
        self._fixed = self._finished_nodes = 0

    def advance(self, turn: Turn) -> list[Any]:
        if inner := self._inner:
            inner.advance(turn._replace(wanted=turn.wanted and turn.wanted * self._order))
            if inner.done and inner is not self._identity:
                inner.close()
                self._fixed += self._weight * inner.count
                self._finished_nodes += inner.nodes
                self._inner = None
        elif following := next(self._quotients, None):
            fixed, self._weight = following
            self._inner = self._counter(fixed) if fixed else None
        else:
            self._inner, self._weight = self._identity, self._idle
        self._add_up()
        return []

    def share(self) -> float:
        return self._identity.share()

    def state(self) -> Any:
        fixed = hex(self._fixed) if self._inner is self._identity else None
        return {"fixed": fixed, "identity": self._identity.state()}

    def restore(self, state: Any) -> None:
        self._identity.restore(state["identity"])
        if state["fixed"] is not None:
            self._fixed = stored.read_count(state["fixed"])
            self._inner, self._weight = self._identity, self._idle
            self._add_up()

    def state_bytes(self) -> int:
        return self._identity.state_bytes()

    def _add_up(self) -> None:
        fixed, self.nodes = self._fixed, self._finished_nodes
        if inner := self._inner:
            fixed += self._weight * inner.count
            self.nodes += inner.nodes
            self.plan = inner.plan
        self.count = fixed // self._order
        self.done = inner is self._identity and inner.done


def _quotients(problem: Problem, group: Group) -> Iterator[tuple[Problem | None, int]]:
    """By conjugacy class: what it fixes, if it moves an option and fixes anything; and its size."""
    for element, size in group.classes():
        items, options = group.items[element], group.options[element]
        if (options != group.options[0]).any():
            yield quotient(problem._matrix, root_path(problem), items, options), size
