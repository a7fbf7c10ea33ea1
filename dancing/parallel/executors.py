"""Any `concurrent.futures.Executor` as a transport: threads, Dask, MPI.

An executor chooses the worker, and may lose or replace it. So a request names its service by a key,
and a large service is sent along only when a worker has answered that it lacks it.
"""

import asyncio
import pickle
import queue
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from importlib import import_module
from typing import Any

from dancing.model.errors import Error
from dancing.parallel.transport import Outcome, Service, Transport, never
from dancing.runtime.clock import discount
from dancing.runtime.cores import usable_cores

_SMALL_SERVICE = 1 << 15  # bytes that are cheaper to send every time than to be asked for
_SERVICES_KEPT = 2  # by each thread of a worker
_CENSUS_SECONDS = 1.0
_FIRST_CENSUS_PATIENCE = 0.25  # seconds


class Futures(Transport):
    """No call waits on a Dask scheduler for long, since one may stop answering at any time.

    Attributes:
        workers: How many requests run at once. On Dask it follows the workers that come and go.
    """

    shortest_slice, longest_slice = 0.1, 1.0

    def __init__(self, service: Service, executor: Executor, workers: int) -> None:
        if hasattr(executor, "get_executor"):  # a Dask Client, whose own futures block
            executor = executor.get_executor(pure=False)
        self._executor = executor
        self._workers_given = workers
        self._key = uuid.uuid4().hex
        self._service = pickle.dumps(service)
        self._out: dict[Future[Any], tuple[int, Any]] = {}
        # A SimpleQueue waits for ever if its timeout passes during a signal handler.
        self._done: queue.Queue[Future[Any]] = queue.Queue()
        self._under_way = False
        client = getattr(executor, "_client", None)
        self._census = _Census(client) if hasattr(client, "nthreads") else None
        self._run: Callable[..., Any] = _portable_run_slice() if self._census else run_slice
        self._resize()

    @property
    def idle(self) -> int:
        return max(0, self.slots - len(self._out))

    def submit(self, ticket: int, request: Any) -> None:
        self._send(ticket, request, with_service=len(self._service) <= _SMALL_SERVICE)

    def collect(self, timeout: float) -> Outcome | None:
        if self._census:
            self._resize()
        try:
            future = self._done.get(timeout=timeout)
        except queue.Empty:
            return None
        ticket, request = self._out.pop(future)
        try:
            reply, start_up = future.result()
        except Error:
            raise
        except ImportError as error:
            advice = "install the same version of dancing on every worker"
            raise Error(f"{_first_line(error)}; {advice}") from error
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
        if self._census:
            self._census.close()
        for future in self._out:
            future.cancel()

    def _send(self, ticket: int, request: Any, with_service: bool) -> None:
        # As bytes, the request is safe from Dask's search for keys within lists and tuples.
        arguments = self._key, ticket, pickle.dumps(request), self._service * with_service
        try:
            future = self._executor.submit(self._run, *arguments)
        except Exception as error:
            if self._census:
                self._census.require_open()
            raise Error(f"the executor takes no work: {_first_line(error)}") from error
        self._out[future] = ticket, request
        future.add_done_callback(self._done.put)

    def _resize(self) -> None:
        found = self._census.threads() if self._census else _size(self._executor)
        self.workers = max(1, self._workers_given or found)
        self.slots = 2 * self.workers  # the second hides the time that replies and requests travel


class Threads(Futures):
    """Threads of our own."""

    def __init__(self, service: Service, count: int) -> None:
        super().__init__(service, ThreadPoolExecutor(count), count)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


class _Census:
    """Counts the threads of a Dask cluster in the background, and so notices a lost scheduler."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads = 0
        self._answer = self._ask(after=0)
        wait([self._answer], _FIRST_CENSUS_PATIENCE)

    def threads(self) -> int:
        if self._answer.done():
            try:
                self._threads = self._answer.result()
            except (Exception, CancelledError) as error:
                raise Error("lost the Dask scheduler") from error
            self._answer = self._ask(after=_CENSUS_SECONDS)
        return self._threads

    def require_open(self) -> None:
        if self._client.status == "closed":
            raise Error("lost the Dask scheduler: the client is closed")

    def close(self) -> None:
        self._answer.cancel()

    def _ask(self, after: float) -> Future[int]:
        async def count() -> int:
            await asyncio.sleep(after)
            return sum((await self._client.nthreads()).values())

        self.require_open()  # a client's event loop closes with it
        return asyncio.run_coroutine_threadsafe(count(), self._client.loop.asyncio_loop)


def _size(executor: Executor) -> int:
    """How many calls an executor runs at once. The standard interface does not say."""
    known = getattr(executor, "num_workers", None) or getattr(executor, "_max_workers", None)
    return int(known or usable_cores())


def _first_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0].rstrip(": ")


def _portable_run_slice() -> Callable[..., Any]:
    """Dask shuts down a worker that cannot unpickle a function, but sends a local one by value."""

    def dancing_slice(*arguments: Any) -> Any:
        try:
            return import_module(__name__).run_slice(*arguments)
        except ImportError as error:
            worker = import_module("distributed").get_worker().address
            raise ImportError(f"{error} on the worker at {worker}") from error

    return dancing_slice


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
