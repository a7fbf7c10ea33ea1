"""The one loop that hands out work, and hands it out again when a worker dies."""

from collections.abc import Callable
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from dancing.model.errors import Error
from dancing.parallel.transport import MOST_DEATHS, Inline, Service, Transport
from dancing.parallel.workers import Workers

Tag = TypeVar("Tag")


class Parcel(NamedTuple, Generic[Tag]):
    request: Any  # for the service
    tag: Tag  # stays here, and comes back with the reply
    tasks: int = 1  # for the statistics
    deaths: int = 0  # of workers that held it


class Dispatcher(Generic[Tag]):
    """Gives each request exactly one reply. It takes up workers as soon as there are any."""

    def __init__(self, service: Service, workers: Workers) -> None:
        self._service, self._workers = service, workers
        self.transport: Transport = Inline(service)
        self._starting: Transport | None = None
        self._tickets = count()
        self._out: dict[int, Parcel[Tag]] = {}  # by ticket, the oldest first
        self._lost: list[Parcel[Tag]] = []

    @property
    def parallel(self) -> bool:
        return not isinstance(self.transport, Inline)

    @property
    def pending(self) -> list[Tag]:
        """The tags of the requests that have had no reply."""
        return [parcel.tag for parcel in (*self._out.values(), *self._lost)]

    def send(self, supply: Callable[[], Parcel[Tag] | None]) -> None:
        """Give work to idle workers, for as long as there is any."""
        if self._workers.parallel and not (self.parallel or self._out):
            self._take_up_workers()
        while self.transport.idle and (parcel := self._lost.pop() if self._lost else supply()):
            self._out[ticket := next(self._tickets)] = parcel
            self._workers.subsearches += parcel.tasks * self.parallel
            self.transport.submit(ticket, parcel.request)

    def receive(self, seconds: float) -> tuple[Tag, Any] | None:
        """A tag and its reply, if one comes in time."""
        awaited = self._out or not self.transport.idle  # as while workers start
        if not awaited or (outcome := self.transport.collect(max(seconds, 0))) is None:
            return None
        parcel = self._out.pop(outcome.ticket)
        if outcome.death is None:
            self._workers.messages += self.parallel
            return parcel.tag, outcome.reply
        self._lost.append(parcel._replace(deaths=parcel.deaths + 1))
        if parcel.deaths + 1 == MOST_DEATHS:
            failed = f"a task that failed on {MOST_DEATHS} workers in turn"
            raise Error(f"gave up on {failed}: {outcome.death}")
        return None

    def close(self) -> None:
        """Stop the workers. What they had stays `pending`."""
        for transport in filter(None, [self.transport, self._starting]):
            transport.close()

    def _take_up_workers(self) -> None:
        """This process works on while they start, unless they are awaited."""
        workers = self._workers
        starting = self._starting = self._starting or workers.open(self._service)
        try:
            starting.collect(0)
        except Error:
            if not workers.reserve:
                raise
            starting.close()  # nobody asked for them
            self._starting, workers.count, workers.reserve = None, 0, 0
        else:
            if starting.idle or workers.awaited:
                self.transport, self._starting = starting, None
