"""The parent's side of the methods that work in a child process."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from dancing.kernels.task import root_path
from dancing.methods.ledger import options_of
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.outside.instance import Instance
from dancing.methods.outside.messages import Step
from dancing.model.check import check
from dancing.model.errors import Error
from dancing.model.matrix import Ints, Matrix
from dancing.model.problem import Problem
from dancing.parallel.transport import Died
from dancing.planning.plan import Plan

if TYPE_CHECKING:
    from dancing.methods.outside.proof import Proof
    from dancing.parallel.child import Child

_MOST_ENTRIES = 5_000_000  # each takes some hundreds of bytes in another solver
_MOST_DEATHS = 3  # in a row


class Argument(NamedTuple):
    """A proof by weights, as a person is told it."""

    words: str
    items: list[int]  # those that weigh anything


# Kept so that `explain` need not seek again what a search has found. None: there is no proof.
ARGUMENTS: WeakKeyDictionary[Problem, Argument | None] = WeakKeyDictionary()


class Outside(Method):
    """Gives its turns to a child. If that fails it gives up, or raises `Error` if it was forced.

    Attributes:
        module: Beside this one; its `work(instance, news)` is what the child does.
        kernel: What users call it.
    """

    module: str
    kernel: str

    def __init__(self, job: Job) -> None:
        self._job = job
        self._child: Child | None = None
        self._deaths = 0
        self._report = Report(plan=Plan(self.kernel))  # how it stands between messages

    @property
    def has_started(self) -> bool:
        return self._child is not None and self._child.ready

    def advance(self, turn: Turn) -> Report:
        try:
            self._child = self._child or self._start()
            for message in self._child.step(self._news, turn.seconds):
                if message is None:
                    raise Error("it ended without an answer")
                self._deaths = 0
                return self._hear(message)
        except (Error, OSError) as error:
            self.close()
            self._deaths += 1
            if not isinstance(error, Died) or self._deaths == _MOST_DEATHS:
                if self._job.kernel:
                    raise Error(f"{self.kernel} cannot answer: {error}") from None
                return self._report._replace(gave_up=True)
        finally:
            if self._child and not turn.background:
                self._child.pause()
        return self._report

    def close(self) -> None:
        closed, self._child = self._child, None
        if closed:
            closed.close()

    @abstractmethod
    def _hear(self, message: Any) -> Report:
        """Take in what the work yielded."""

    def _news(self) -> list[Any]:
        """What the work should know before its next step."""
        return []

    def _start(self) -> Child:
        from dancing.parallel.child import Child  # `multiprocessing` is slow to load

        problem = self._job.problem
        if len(problem._matrix.items) > _MOST_ENTRIES:
            raise Error(f"the problem has more than {_MOST_ENTRIES:,} entries")
        arguments = self.module, problem._matrix, root_path(problem), self._job.seed
        return Child(partial(_work_of, *arguments))

    def _checked(self, options: Ints) -> Ints:
        """A solution as a batch of one."""
        if faults := check(self._job.problem, options.tolist()):
            raise Error(f"in its solution, {faults[0]}")
        return options[None]


class Solver(Outside):
    """Finds one solution after another, each unlike those in the ledger, until there is none."""

    _told = 0  # how many of the ledger's solutions the child knows of

    def _start(self) -> Child:
        self._told = 0
        return super()._start()

    def _news(self) -> list[Ints]:
        assert self._job.ledger
        known, told = self._job.ledger.solutions, self._told
        self._told = len(known)
        return [options_of(key) for key in islice(reversed(known), len(known) - told)]

    def _hear(self, step: Step) -> Report:
        found = [] if step.solution is None else [self._checked(step.solution)]
        return self._report._replace(found=found, nodes=step.nodes, done=step.exhausted)


class Cadical(Solver):
    module = kernel = "cadical"


class Highs(Solver):
    module = kernel = "highs"


class Weights(Outside):
    """It is done only if it proves that there is no solution."""

    module = kernel = "weights"

    def _hear(self, proof: Proof | Literal[False]) -> Report:
        problem = self._job.problem
        if not (proof and (words := proof.argument(problem))):
            return self._report
        ARGUMENTS[problem] = Argument(words, np.flatnonzero(proof.prices).tolist())
        return self._report._replace(done=True)


def _work_of(
    module: str, matrix: Matrix, path: Ints, seed: int | None, news: list[Any]
) -> Iterator[Any]:
    yield from import_module(f"{__package__}.{module}").work(Instance(matrix, path, seed), news)
