"""Any `concurrent.futures.Executor` as a transport: threads, Dask, MPI.

An executor chooses the worker, and may lose or replace it. So a request names its service by a key,
and a large service is sent along only when a worker has answered that it lacks it.
"""

from __future__ import annotations

import pickle
import queue
import threading
import time
import uuid
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from typing import Any

from dancing.model.errors import Error
from dancing.runtime.clock import discount
from dancing.search.settings import usable_cores
from dancing.search.transport import Outcome, Service, Transport, never

_SMALL_SERVICE = 1 << 15  # bytes that are cheaper to send every time than to be asked for
_SERVICES_KEPT = 2  # by each thread of a worker
_CENSUS_SECONDS = 1.0


class Futures(Transport):
    shortest_slice, longest_slice = 0.1, 1.0

    def __init__(self, service: Service, executor: Executor, workers: int) -> None:
        self._executor = executor
        self._workers = workers
        self._key = uuid.uuid4().hex
        self._service = pickle.dumps(service)
        self._out: dict[Future[Any], tuple[int, Any]] = {}
        self._done: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._under_way = False
        self._take_census()

    @property
    def idle(self) -> int:
        return max(0, self.slots - len(self._out))

    def submit(self, ticket: int, request: Any) -> None:
        self._send(ticket, request, with_service=len(self._service) <= _SMALL_SERVICE)

    def collect(self, timeout: float) -> Outcome | None:
        if time.monotonic() > self._next_census:
            self._take_census()
        try:
            future = self._done.get(timeout=timeout)
        except queue.Empty:
            return None
        ticket, request = self._out.pop(future)
        try:
            reply, start_up = future.result()
        except Error:
            raise
        except BrokenExecutor as error:
            raise Error(f"the executor is broken: {_first_line(error)}") from error
        except (Exception, CancelledError) as error:  # each executor has its word for a lost worker
            return Outcome(ticket, death=_first_line(error))
        if reply is None:
            self._send(ticket, request, with_service=True)
            return None
        if not self._under_way:  # until this worker had started up, nothing could be searched
            self._under_way = True
            discount(start_up)
        return Outcome(ticket, reply)

    def close(self) -> None:
        for future in self._out:
            future.cancel()

    def _send(self, ticket: int, request: Any, with_service: bool) -> None:
        # As bytes, the request is safe from Dask's search for keys within lists and tuples.
        arguments = self._key, ticket, pickle.dumps(request), self._service * with_service
        try:
            future = self._executor.submit(run_slice, *arguments)
        except Exception as error:
            raise Error(f"the executor takes no work: {_first_line(error)}") from error
        self._out[future] = ticket, request
        future.add_done_callback(self._done.put)

    def _take_census(self) -> None:
        # A second request for each worker hides the time that replies and requests travel.
        self.slots = 2 * max(1, self._workers or _size(self._executor))
        self._next_census = time.monotonic() + _CENSUS_SECONDS


def _size(executor: Any) -> int:
    """How many calls an executor runs at once. The standard interface does not say."""
    if hasattr(getattr(executor, "_client", None), "nthreads"):  # Dask, whose workers come and go
        try:
            return int(sum(executor._client.nthreads().values()))
        except Exception as error:
            raise Error(f"lost the Dask scheduler: {_first_line(error)}") from error
    known = getattr(executor, "num_workers", None) or getattr(executor, "_max_workers", None)
    return int(known or usable_cores())


def _first_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0].rstrip(": ")


_thread = threading.local()


def run_slice(key: str, ticket: int, request: bytes, service: bytes) -> tuple[Any, float]:
    """A worker's reply, or None if it needs the service; and the seconds of its start-up.

    The ticket makes each call differ, since Dask merges identical ones.
    """
    start_up = 0.0
    services: dict[str, Service] = vars(_thread).setdefault("services", {})
    if key not in services:
        if not service:
            return None, start_up
        for old in list(services)[: 1 - _SERVICES_KEPT]:
            del services[old]
        began = time.perf_counter()
        services[key] = pickle.loads(service)
        services[key].start_up()
        start_up = time.perf_counter() - began
    return services[key].serve(pickle.loads(request), never), start_up
