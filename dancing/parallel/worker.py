"""A worker process: how it is started, and its life.

It says that it is ready, and then answers each request on its own connection. `None` for a request
is a plea to hurry. It ends when the connection or its parent does.
"""

import ctypes
import gc
import os
import select
import signal
import subprocess
import sys
import threading
import time
import warnings
from contextlib import suppress
from multiprocessing import connection as connections
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, NoReturn

from dancing.model.errors import Error
from dancing.parallel.transport import Service
from dancing.runtime.children import connection_to_parent, start_python

_PR_SET_PDEATHSIG = 1


class _Failure(NamedTuple):
    """The reply of a service that raised an exception."""

    error: Error


class Worker:
    """The main process's end of a worker: a fork if that is safe, unless it must be `fresh`."""

    def __init__(self, service: Service, fresh: bool = False) -> None:
        self.connection, theirs = connections.Pipe()
        self._process: subprocess.Popen[bytes] | None = None
        self._frozen = False
        self._unsent = service if fresh or not can_fork() else None  # a fork inherits it
        with theirs:  # with our copy of their end closed, their death reads as the end of the file
            if self._unsent is not None:
                self._process = start_python(__name__, str(theirs.fileno()), keep=theirs.fileno())
            self.pid = self._process.pid if self._process else _fork(theirs, service)

    def receive(self) -> list[Any]:
        """A list of its one reply, or an empty one if it has only asked for its service.

        What the service raised is raised here; EOFError or OSError means that the worker has died.
        """
        reply = self.connection.recv()
        if isinstance(reply, _Failure):
            raise reply.error
        if self._unsent is None:
            return [reply]
        self.connection.send(self._unsent)
        self._unsent = None
        return []

    def freeze(self, frozen: bool) -> None:
        """Once it has called `allow_freezing`. Windows has no signal for this."""
        if frozen != self._frozen and sys.platform != "win32":
            self._frozen = frozen
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGSTOP if frozen else signal.SIGCONT)

    def kill(self) -> None:
        if self._process:
            self._process.kill()
        else:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
        self.connection.close()

    def bury(self) -> str:
        """Wait for a killed worker to be gone, and say how it ended."""
        status = 0
        if self._process:
            status = self._process.wait()
        else:
            with suppress(ChildProcessError):  # the caller's program may reap children itself
                status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return f"killed by signal {-status}" if status < 0 else f"ended with status {status}"


def allow_freezing() -> None:
    """A frozen worker cannot watch its parent. Linux does so on request, and any Unix hangs up on
    a frozen group that has lost its parent. Ctrl-C does not reach that group, either."""
    if sys.platform != "win32":
        with suppress(PermissionError):  # it leads one already
            os.setpgid(0, 0)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def can_fork() -> bool:
    """A fork inherits the kernel and its tables, which saves starting up; but it is safe only on
    Linux, and only if no other thread may hold a lock. Otherwise we start a new interpreter."""
    return sys.platform == "linux" and threading.active_count() == 1


def _fork(connection: Connection, service: Service) -> int:
    parent = os.getpid()
    # Until the child has its own handlers, a signal would send it off into the caller's code.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        with warnings.catch_warnings(action="ignore"):  # about the idle threads of NumPy's BLAS
            pid = os.fork()
        if pid == 0:
            _live_forked(connection, service, parent)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return pid


def _live_forked(connection: Connection, service: Service, parent: int) -> NoReturn:
    """Let go of the parent's garbage, handlers and files; work; and leave without its clean-up."""
    try:
        gc.freeze()
        signal.set_wakeup_fd(-1)
        for number in signal.valid_signals():
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in map(int, os.listdir("/proc/self/fd")):  # noqa: PTH208
            if descriptor not in (2, nowhere, connection.fileno()):
                os.dup2(nowhere, descriptor)
        _live(connection, service, parent)
    finally:
        os._exit(1)


def main(handle: str) -> NoReturn:
    """The life of a worker in an interpreter of its own."""
    try:
        connection = connection_to_parent(int(handle))
        connection.send(None)
        _live(connection, connection.recv(), os.getppid())
    finally:
        os._exit(1)


def _live(connection: Connection, service: Service, parent: int) -> None:
    def hurried() -> bool:
        return bool(poller.poll(0)) if poller else connection.poll()

    poller = select.poll() if hasattr(select, "poll") else None  # ten times as fast
    if poller:
        poller.register(connection, select.POLLIN)
    threading.Thread(target=_follow, args=[parent], daemon=True).start()
    reply: Any = None
    try:
        service.start_up()
        while True:
            connection.send(reply)
            while (request := connection.recv()) is None:
                pass  # a plea that crossed with our reply
            reply = service.serve(request, hurried)
    except Exception as error:
        known = error if isinstance(error, Error) else Error(f"a worker failed: {error!r}")
        connection.send(_Failure(known))


def _follow(parent: int) -> None:
    """End with the parent, even in the middle of a long request."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)
