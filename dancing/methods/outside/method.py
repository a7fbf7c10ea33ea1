"""The parent's side of the methods that work in a child process."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property, partial
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from dancing.kernels.task import root_path
from dancing.methods.ledger import MOST_FROM_THE_TREE, Ledger, options_of
from dancing.methods.method import Method, Turn
from dancing.model.errors import Error
from dancing.model.matrix import Ints, Matrix
from dancing.model.problem import Problem
from dancing.planning.plan import Plan

if TYPE_CHECKING:
    from dancing.methods.outside.proof import Proof
    from dancing.parallel.child import Child, Work

_STARTING_SECONDS = 0.03  # of a process and a library
_ENTRY_SECONDS = 2e-6  # to encode one
_MOST_ENTRIES = 5_000_000  # each takes some hundreds of bytes in another solver
_MOST_DEATHS = 3  # in a row
_BEST_ODDS = 4
_DOUBTING_SECONDS = 3
_SOON = 0.25  # seconds


class Argument(NamedTuple):
    """A proof by weights, as a person is told it."""

    words: str
    items: list[int]  # those that weigh anything


# Kept so that `explain` need not seek again what a search has found. None: there is no proof.
ARGUMENTS: WeakKeyDictionary[Problem, Argument | None] = WeakKeyDictionary()


class Outside(Method):
    """Gives its turns to a child. If that fails it gives up, or raises `Error` if it is `forced`.

    Args:
        seed: Picks another order of the options.
    """

    apart = True

    def __init__(self, problem: Problem, forced: bool = False, seed: int | None = None) -> None:
        self._seed = seed
        self._problem = problem
        self._forced = forced
        self._child: Child | None = None
        self._deaths = 0
        self.plan = Plan(self.name)
        self.set_up_seconds = _STARTING_SECONDS + _ENTRY_SECONDS * len(problem._matrix.items)

    def _work(self) -> Work:
        """What a new child is to do: `work(remainder, news)`, in the module of the same name."""
        problem = self._problem
        return partial(_work_of, self.name, problem._matrix, root_path(problem), self._seed)

    @abstractmethod
    def _hear(self, message: Any) -> list[Any]:
        """Take in what the work yielded, and return what the question takes in."""

    def _news(self, turn: Turn) -> list[Any]:
        """What the work should know before its next step."""
        return []

    def advance(self, turn: Turn) -> list[Any]:
        from dancing.parallel.child import Child, Died

        try:
            if len(self._problem._matrix.items) > _MOST_ENTRIES:
                raise Error(f"the problem has more than {_MOST_ENTRIES:,} entries")
            self._child = self._child or Child(self._work())
            for message in self._child.step(partial(self._news, turn), turn.seconds):
                if message is None:
                    raise Error("it ended without an answer")
                self._deaths = 0
                return self._hear(message)
        except (Error, OSError) as error:
            self.close()
            self._deaths += 1
            self.gave_up = not isinstance(error, Died) or self._deaths == _MOST_DEATHS
            if self.gave_up and self._forced:
                raise Error(f"{self.name} cannot answer: {error}") from None
        return []

    @property
    def has_started(self) -> bool:
        return self._child is not None and self._child.ready

    def pause(self) -> None:
        if self._child:
            self._child.pause()

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def _aptitude(self, suits: float, least: float) -> float:
        """Even odds where items have as many options as it `suits`; our kernels want more."""
        return min(max((suits / self._choices) ** 2, least), _BEST_ODDS)

    @cached_property
    def _choices(self) -> float:
        """The mean number of options that a primary item has."""
        matrix = self._problem._matrix
        entries = int(np.count_nonzero(matrix.items < matrix.primary_count))
        return (entries + 1) / (matrix.primary_count + 1)


class Report(NamedTuple):
    """What a solver yields."""

    nodes: int = 0  # since the last report
    solution: Ints | None = None  # its sorted options
    exhausted: bool = False  # there is none but those that it has reported, or was told of


class Solver(Outside):
    """Finds one solution after another, each unlike those in the ledger, until there is none."""

    uses_ledger = True
    most_missed = MOST_FROM_THE_TREE

    def __init__(
        self, problem: Problem, ledger: Ledger, forced: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(problem, forced, seed)
        self._ledger = ledger
        self._told = 0  # how many of the ledger's solutions the child knows of

    def advance(self, turn: Turn) -> list[Ints]:
        if self._ledger.whole:
            return super().advance(turn)
        self.gave_up = True
        self.close()
        return []

    def _work(self) -> Work:
        self._told = 0
        return super()._work()

    def _news(self, turn: Turn) -> list[Ints]:
        known, told = self._ledger.solutions, self._told
        self._told = len(known)
        return [options_of(key) for key in islice(reversed(known), len(known) - told)]

    def _hear(self, report: Report) -> list[Ints]:
        from dancing.model.check import check

        found = []
        if (options := report.solution) is not None:
            if faults := check(self._problem, options.tolist()):
                raise Error(f"in its solution, {faults[0]}")
            found = [options[None]] if self._ledger.enter(options) else []
        self.nodes += report.nodes
        self.count, self.done = len(self._ledger.solutions), report.exhausted
        return found

    def _odds(self, suits: float, at_length: float, spent: float) -> float:
        """The longer that the tree goes on failing, the less a problem's shape says."""
        at_first = self._aptitude(suits, at_length / 10)
        return at_first + max(at_length - at_first, 0) * spent / (spent + _DOUBTING_SECONDS)


class Cadical(Solver):
    name = "cadical"

    def odds(self, spent: float) -> float:
        counting = self._problem._matrix.has_bounds  # which clauses do badly
        return self._odds(6, 0.5, spent) if counting else self._odds(12, 1, spent)


class Highs(Solver):
    name = "highs"

    def odds(self, spent: float) -> float:
        counting = self._problem._matrix.has_bounds
        return self._odds(40, 1, spent) if counting else self._odds(0, 0.4, spent)


class Weights(Outside):
    """It is done only if it proves that there is no solution."""

    name = "weights"
    most_missed = 0

    def odds(self, spent: float) -> float:
        """A proof comes soon, as a rule, or not at all."""
        return self._aptitude(45, 0.3) * (0.05 + 1 / (1 + (spent / _SOON) ** 2))

    def _hear(self, proof: Proof | Literal[False]) -> list[Any]:
        if proof and (words := proof.argument(self._problem)):
            ARGUMENTS[self._problem] = Argument(words, np.flatnonzero(proof.weights).tolist())
            self.done = True
        return []


def _work_of(
    module: str, matrix: Matrix, path: Ints, seed: int | None, news: list[Any]
) -> Iterator[Any]:
    from dancing.methods.outside.remainder import Remainder

    yield from import_module(f"{__package__}.{module}").work(Remainder(matrix, path, seed), news)
