"""How requests reach workers. A transport knows nothing of what they mean."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from dancing.model.errors import Error

MOST_DEATHS = 5  # of workers over one request, before we give up on it


class Died(Error):
    """A process ended without a word."""


class Service(Protocol):
    """What workers run. Each has a copy, forked or pickled, which may keep state.

    One that `prefers_threads` has large requests, and lets go of the interpreter while it works.
    """

    def start_up(self) -> None:
        """Load what `serve` will need. The time that this takes is not the search's."""

    def serve(self, request: Any, hurried: Callable[[], bool], /) -> Any:
        """Answer a request; the sooner the better once `hurried()`."""


class Outcome(NamedTuple):
    ticket: int
    reply: Any = None
    death: str | None = None  # if the worker died before it replied: how


class Transport(ABC):
    """Carries each request to a worker, and one outcome back.

    Attributes:
        workers: How many requests are served at once.
        slots: How many may be out.
        shortest_slice, longest_slice: In seconds, given the cost of a round trip.
        can_hurry: Whether `hurry` has any effect.
    """

    workers: int
    slots: int
    shortest_slice: float
    longest_slice: float
    can_hurry = False

    @property
    @abstractmethod
    def idle(self) -> int:
        """How many more requests can be submitted now."""

    @property
    def hungry(self) -> int:
        """For how many more requests it is worth splitting tasks."""
        return self.idle

    @abstractmethod
    def submit(self, ticket: int, request: Any) -> None:
        """Send a request, if possible to the worker that replied last."""

    @abstractmethod
    def collect(self, timeout: float) -> Outcome | None:
        """Wait for one outcome. What a service raised is raised here."""

    def hurry(self, workers: int) -> None:  # noqa: B027
        """Ask the workers that have been busy longest to reply soon."""

    def freeze(self, frozen: bool) -> None:  # noqa: B027
        """Suspend processes whose service allows it, or let them go on."""

    def close(self) -> None:  # noqa: B027
        """Stop at once, and drop the requests that are out."""


class Inline(Transport):
    """The main process as its own worker."""

    workers = slots = 1
    shortest_slice, longest_slice = 0.001, 0.1

    def __init__(self, service: Service) -> None:
        self._service = service
        self._waiting: list[tuple[int, Any]] = []

    @property
    def idle(self) -> int:
        return 1 - len(self._waiting)

    def submit(self, ticket: int, request: Any) -> None:
        self._waiting.append((ticket, request))

    def collect(self, timeout: float) -> Outcome | None:
        ticket, request = self._waiting.pop()
        return Outcome(ticket, self._service.serve(request, never))


def never() -> bool:
    return False
