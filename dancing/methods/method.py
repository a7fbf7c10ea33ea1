"""What a method is: what it is given, its five calls, and its row in a table of entrants."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from dancing.methods.ledger import MOST_FROM_THE_TREE, Ledger
from dancing.methods.measure import Measure
from dancing.methods.timesheet import Timesheet
from dancing.model.problem import Problem
from dancing.parallel.workers import Workers
from dancing.planning.plan import KERNELS, Plan

if TYPE_CHECKING:
    from dancing.kernels.cases import Cases
    from dancing.methods.priced.shortlist import Shortlist

DEFAULT_MEMORY = 1 << 30


class Job(NamedTuple):
    """What every method is made from: a problem, and what is asked of it.

    Attributes:
        table: The entrants, for a method that puts smaller problems to portfolios of its own.
        kernel: The kernel or the solver that the user forces.
        listing: Whether solutions are to be handed over, or only counted.
        measure: What a count adds up.
        limit: How many solutions will do: in all, for each case, or in a sample.
        memory: The budget, in bytes, for merging and for adaptive workers.
        seconds: The time limit.
        ledger: The solutions that are known, if any entrant only finds some.
        shortlist: The cheapest covers so far, if those are sought.
        hint: Options that a cheap cover is likely to have, though they are no solution.
        cases: Those of `solve_each`.
        posed: The user's own problem, of which `problem` is the lowering.
    """

    problem: Problem
    workers: Workers
    timesheet: Timesheet
    table: Sequence[Entrant] = ()
    kernel: str | None = None
    seed: int | None = None
    listing: bool = False
    exhaustive: bool = False
    measure: Measure = Measure()
    limit: int | None = None
    memory: int = DEFAULT_MEMORY
    seconds: float = math.inf
    ledger: Ledger | None = None
    shortlist: Shortlist | None = None
    hint: Sequence[int] = ()
    cases: Iterator[Cases] = iter(())
    posed: Problem | None = None

    @property
    def own_kernel(self) -> str | None:
        return self.kernel if self.kernel in KERNELS else None

    @property
    def wants_few(self) -> bool:
        return self.limit is not None and self.limit <= MOST_FROM_THE_TREE


class Turn(NamedTuple):
    """The time that a method is given, and what the question still needs."""

    seconds: float
    wanted: int | None = None  # this many more solutions will do
    cutoff: int | None = None  # no cover that costs more is of use
    bounding: bool = False  # only a better bound is wanted; the method may be closed
    background: bool = False  # a method with a process of its own goes on until its next turn


class Report(NamedTuple):
    """What came of a turn, and how the method stands."""

    found: Sequence[Any] = ()  # in this turn, for the question: as a rule, batches
    nodes: int = 0  # in this turn
    # The solutions that it knows of; all that there are, once it is done.
    count: int = 0  # type: ignore[assignment]
    done: bool = False  # it has handed over everything that the question needs
    gave_up: bool = False  # it has failed in a way that more time would not mend
    simplified: bool = False  # it is at work on an easier problem that has the same answer
    plan: Plan = Plan("plain")  # how it is searching, for the statistics
    bound: float = -math.inf  # no cover costs less, apart from those handed over
    state_bytes: int = 0  # roughly, if the state can be large enough to make saving slow


class Method(ABC):
    """A way to answer, which can pause. It is made from a `Job`, and knows of no rival.

    While a checkpoint is open, signals wait for the end of a turn; so its state is always whole.
    """

    @abstractmethod
    def advance(self, turn: Turn) -> Report:
        """Work for about that long."""

    def seconds_left(self) -> float | None:
        """The time that it expects to need still, or None if it cannot tell."""
        return None

    def state(self) -> Any:
        """What a checkpoint keeps, as data for JSON; None to begin afresh."""
        return None

    def restore(self, state: Any) -> Report:
        """Take up a saved state. It is read under `stored.trusting_nothing`."""
        return Report()

    def close(self) -> None:  # noqa: B027
        """Stop its workers. Its state can still be asked for."""


class Role(Enum):
    ANSWERS = auto()  # in full, given the time
    FINDS = auto()  # some solutions, each a batch of one; it is done if there are no more
    REFUTES = auto()  # it is done if it counts no solution, and of no use once there is one


class Entrant(NamedTuple):
    """A row in the table of a question.

    Attributes:
        name: In the statistics, and as the key of its state in a checkpoint.
        make: Called at its first turn.
        share: Its seconds for each second of a method whose share is 1.
        set_up: The seconds that it must spend before it gains anything.
        head_start: The seconds that it has, once it starts, before its share counts.
        waits: Whether it starts only when all that answer above it have given up.
        apart: Whether it works in a process of its own, and so can use a spare core.
    """

    name: str
    make: Callable[[Job], Method]
    role: Role
    applies: Callable[[Job], bool] = lambda job: True
    share: Callable[[Job], float] = lambda job: 1
    set_up: Callable[[Job], float] = lambda job: 0
    head_start: Callable[[Job], float] = lambda job: 0
    waits: bool = False
    apart: bool = False
