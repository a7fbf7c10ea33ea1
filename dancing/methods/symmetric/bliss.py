"""The processes that run BLISS. They can be frozen or killed in the middle of a call."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from dancing.model.symmetry import has_igraph
from dancing.parallel.dispatcher import Dispatcher, Parcel
from dancing.parallel.worker import allow_freezing
from dancing.parallel.workers import Workers
from dancing.runtime import clock
from dancing.symmetry.canoniser import Canoniser

_BUNDLE_SECONDS = 0.02

Function = Callable[[Any, Any], Any]  # of a canoniser


class Calls(NamedTuple):
    """A bundle of calls of one function."""

    function: Function
    arguments: list[Any]
    tag: Any = None  # for whoever made it
    results: Sequence[Any] = ()  # by argument, once it is done


class _Service(NamedTuple):
    canoniser: Canoniser

    def start_up(self) -> None:
        allow_freezing()
        for drawing in "matplotlib", "plotly", "cairo", "cairocffi":
            # igraph would import them, which can take a second. This process is our own.
            sys.modules.setdefault(drawing, None)  # type: ignore[arg-type]
        if has_igraph():
            import_module("igraph")

    def serve(self, request: tuple[Function, list[Any]], hurried: Callable[[], bool]) -> list[Any]:
        function, arguments = request
        return [function(self.canoniser, argument) for argument in arguments]


class Bliss:
    """Processes on this machine, since a cluster need not have igraph.

    Attributes:
        bundle: How many arguments make a bundle of a good length.
        seconds: Those that were spent waiting for the results so far.
        waited: Those since the last result.
    """

    def __init__(self, canoniser: Canoniser, workers: Workers) -> None:
        self._service, self._workers, self._size = _Service(canoniser), workers, 1
        self._dispatcher: Dispatcher[Calls] = Dispatcher(self._service, Workers(1))
        self.bundle = 1
        self.seconds = self.waited = 0.0

    @property
    def pending(self) -> list[Calls]:
        return self._dispatcher.pending

    def ask(self, function: Function, argument: Any, seconds: float) -> Sequence[Any]:
        """Have one call made, and wait for it. Until it is done, this gives no result."""
        calls = self._exchange(
            lambda: None if self.pending else Calls(function, [argument]), seconds
        )
        return calls.results if calls else ()

    def work(self, supply: Callable[[], Calls | None], seconds: float) -> Calls | None:
        """Keep a process for each worker busy, and return a bundle if one is done in time."""
        if self._size < self._workers.count:
            if self.pending:
                return self._exchange(lambda: None, seconds)
            self.close()
            self._size = self._workers.count
            self._dispatcher = Dispatcher(self._service, Workers(self._size))
        return self._exchange(supply, seconds)

    def freeze(self) -> None:
        """Until there is more work."""
        self._dispatcher.transport.freeze(True)

    def close(self) -> None:
        self._dispatcher.close()

    def _exchange(self, supply: Callable[[], Calls | None], seconds: float) -> Calls | None:
        def parcel() -> Parcel[Calls] | None:
            calls = supply()
            return calls and Parcel((calls.function, calls.arguments), calls)

        began = clock.clock()
        self._dispatcher.transport.freeze(False)
        self._dispatcher.send(parcel)
        received = self._dispatcher.receive(seconds)
        self.waited += clock.clock() - began
        if received is None:
            return None
        calls, results = received
        fitting = len(results) * _BUNDLE_SECONDS / max(self.waited * self._size, 1e-6)
        self.bundle = max(1, min(int(fitting), 2 * self.bundle))
        self.seconds, self.waited = self.seconds + self.waited, 0.0
        return calls._replace(results=results)
