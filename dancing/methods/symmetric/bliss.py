"""The processes that run BLISS. They can be frozen or killed in the middle of a call."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dancing.kernels.task import root_path
from dancing.model.problem import Problem
from dancing.parallel.dispatcher import Dispatcher, Parcel
from dancing.parallel.worker import allow_freezing
from dancing.parallel.workers import Workers
from dancing.planning.choice import suits_plain
from dancing.runtime import clock
from dancing.symmetry.canoniser import Canoniser

_BUNDLE_SECONDS = 0.02

Function = Callable[[Canoniser, Any], Any]


class Calls(NamedTuple):
    """A bundle of calls of one function."""

    function: Function
    arguments: list[Any]
    tag: Any = None  # for whoever made it
    results: Sequence[Any] = ()  # by argument, once it is done


class _Freezable(Canoniser):
    def start_up(self) -> None:
        allow_freezing()
        super().start_up()


class Bliss:
    """Processes on this machine, since a cluster need not have igraph.

    Attributes:
        bundle: How many arguments make a bundle of a good length.
        seconds: Those that were spent waiting for the results so far.
        waited: Those since the last result.
    """

    def __init__(self, problem: Problem, workers: Workers, classes: bool) -> None:
        matrix, self._workers, self._size = problem._matrix, workers, 1
        self._canoniser = _Freezable(matrix, root_path(problem), classes, suits_plain(matrix))
        self._dispatcher: Dispatcher[Calls] = Dispatcher(self._canoniser, Workers(1))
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
            self._dispatcher = Dispatcher(self._canoniser, Workers(self._size))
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
