"""What the loop asks of every way to answer a question."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from dancing.planning.plan import Plan


class Turn(NamedTuple):
    """The time that a method is given, and what the question still needs."""

    seconds: float
    wanted: int | None = None  # this many more solutions will do
    cutoff: int | None = None  # no cover that costs more is of use


class Method(ABC):
    """A way to answer, which can pause. Making one costs nothing: its work begins in `advance`.

    Signals wait while it advances, so it is only ever saved or closed between two slices.

    Attributes:
        name: The key of its state in a checkpoint.
        plan: How it is searching, for the statistics.
        set_up_seconds: Roughly what it must spend before it gains anything.
        count: How many solutions it knows of; all that there are, once it is `done`.
        nodes: Those that it has visited in this run.
        busy_seconds: For how long it has kept all the workers busy.
        done: Whether it has handed over everything that the question needs.
        gave_up: Whether it has failed in a way that more time would not mend.
        apart: Whether it works in a process of its own, which goes on until `pause`.
        uses_ledger: Whether it enters its solutions in the `Ledger` itself, and so repeats none.
        most_missed: It is of no use once others know of more solutions than this beyond its own.
    """

    name: str
    plan = Plan("plain")
    set_up_seconds = 0.0
    count = 0
    nodes = 0
    busy_seconds = 0.0
    done = False
    gave_up = False
    apart = False
    uses_ledger = False
    most_missed = math.inf

    @abstractmethod
    def advance(self, turn: Turn) -> list[Any]:
        """Work for a slice, and return what the question takes in: as a rule, batches."""

    def seconds_left(self) -> float | None:
        """An estimate of the time that it still needs, or None if it cannot tell."""
        return None

    def odds(self, spent: float) -> float:
        """As a gamble that has had so long: the seconds it deserves for each of the leader's."""
        return 1.0

    def share(self) -> float:
        """An estimate of the part of its work that is done."""
        return 0.0

    def bound(self, seconds: float) -> float:
        """A cost that no cover goes below, apart from those handed over, found in `seconds`."""
        return -math.inf

    def state(self) -> Any:
        """What a checkpoint keeps, as data for JSON; None to begin afresh."""
        return None

    def restore(self, state: Any) -> None:  # noqa: B027
        """Take up a saved state. It is read under `stored.trusting_nothing`."""

    def state_bytes(self) -> int:
        """Roughly the size of the state, if it can be large enough to make saving slow."""
        return 0

    def pause(self) -> None:  # noqa: B027
        """Stop working apart, until the next `advance`."""

    def close(self) -> None:  # noqa: B027
        """Stop its workers. Its state can still be asked for."""


class Delegating(Method):
    """A method that gives its turns to an inner one, once it has one."""

    _inner: Method | None = None

    def share(self) -> float:
        return self._inner.share() if self._inner else 0.0

    def state_bytes(self) -> int:
        return self._inner.state_bytes() if self._inner else 0

    def pause(self) -> None:
        if self._inner:
            self._inner.pause()

    def close(self) -> None:
        if self._inner:
            self._inner.close()
