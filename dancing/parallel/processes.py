"""Worker processes on this machine, each on a connection of its own.

Nothing is shared, so a worker killed at any moment harms no other; and large messages go only to
workers that wait for them, so neither side can block the other.
"""

import os
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

from dancing.model.errors import Error
from dancing.parallel.transport import MOST_DEATHS, Outcome, Service, Transport
from dancing.parallel.worker import Worker
from dancing.runtime import clock
from dancing.runtime.children import readable
from dancing.runtime.cores import usable_cores

_LONGEST_HIRING = 0.1  # seconds at a time


class Pool(Transport):
    shortest_slice, longest_slice = 0.02, 0.5
    can_hurry = True

    def __init__(self, service: Service, size: int, lent: Callable[[], int] = lambda: 0) -> None:
        self.workers = self.slots = size
        self._service = service
        self._lent = lent  # how many must rest, while other processes have their cores
        self._cores = usable_cores()
        self._owner = os.getpid()
        self._workers: dict[Any, Worker] = {}  # by connection
        self._idle: list[Worker] = []
        self._tickets: dict[Worker, int] = {}  # of busy workers, the longest busy first
        self._hurried: set[Worker] = set()
        self._readable: list[Any] = []
        self._assembled = False  # work begins when all are ready, so start-up is a span apart
        self._false_starts = 0

    @property
    def idle(self) -> int:
        return max(0, len(self._idle) - self._lent()) if self._assembled else 0

    @property
    def hungry(self) -> int:
        return max(0, min(self.idle, self._cores - len(self._tickets)))  # no more than idle cores

    def submit(self, ticket: int, request: Any) -> None:
        worker = self._idle.pop()
        self._tickets[worker] = ticket
        _tell(worker, request)

    def hurry(self, workers: int) -> None:
        for worker in list(self._tickets)[:workers]:
            if worker not in self._hurried:
                self._hurried.add(worker)
                _tell(worker, None)

    def freeze(self, frozen: bool) -> None:
        for worker in self._tickets:
            worker.freeze(frozen)

    def collect(self, timeout: float) -> Outcome | None:
        with nullcontext() if self._assembled else clock.off_the_clock():
            deadline = clock.now() + _LONGEST_HIRING
            while len(self._workers) < self.slots and clock.now() < deadline:
                self._hire()
            self._readable = self._readable or readable(self._workers, timeout)
            while self._readable:
                if outcome := self._hear(self._workers[self._readable.pop()]):
                    return outcome
            return None

    def close(self) -> None:
        if os.getpid() != self._owner:  # a copy, in a process that the caller forked
            return
        with clock.off_the_clock():
            workers, self._workers = self._workers.values(), {}
            for worker in workers:
                worker.kill()
            for worker in workers:
                worker.bury()

    def _hire(self) -> None:
        try:
            worker = Worker(self._service)
        except OSError as error:
            number = len(self._workers) + 1
            raise Error(f"cannot start worker {number} of {self.slots}: {error.strerror}") from None
        self._workers[worker.connection] = worker

    def _hear(self, worker: Worker) -> Outcome | None:
        try:
            replies = worker.receive()
        except (EOFError, OSError):
            return self._replace(worker)
        if not replies:
            return None
        self._idle.append(worker)
        self._hurried.discard(worker)
        if worker in self._tickets:
            return Outcome(self._tickets.pop(worker), replies[0])
        self._false_starts = 0
        self._assembled |= len(self._idle) == self.slots
        return None

    def _replace(self, worker: Worker) -> Outcome | None:
        del self._workers[worker.connection]
        self._hurried.discard(worker)
        worker.kill()
        death = worker.bury()
        if worker in self._tickets:
            return Outcome(self._tickets.pop(worker), death=death)
        if worker in self._idle:
            self._idle.remove(worker)
        else:
            self._false_starts += 1
            if self._false_starts >= MOST_DEATHS + self.slots:
                raise Error(f"workers keep dying as they start ({death})")
        return None


def _tell(worker: Worker, message: Any) -> None:
    with suppress(OSError):  # the next `collect` finds out that it is dead
        worker.connection.send(message)
