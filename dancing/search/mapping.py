"""Calling one function many times on workers, for work that is not a search."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from dancing.model.incomplete import Incomplete
from dancing.model.stats import Stats
from dancing.parallel.dispatcher import Dispatcher, Parcel
from dancing.runtime import clock
from dancing.search.settings import Settings, WorkerCount

if TYPE_CHECKING:
    from concurrent.futures import Executor

_LEAD = 4  # calls for each worker that may be ahead of the caller
_POLLING_SECONDS = 0.1

_Argument = TypeVar("_Argument")
_Result = TypeVar("_Result")


class _Calling(NamedTuple):
    """A function, as a worker's service."""

    function: Callable[[Any], Any]

    def start_up(self) -> None:
        pass

    def serve(self, argument: list[Any], hurried: Callable[[], bool]) -> list[Any]:
        return [self.function(*argument)]  # in lists, since None has a meaning of its own


def map_in_order(
    function: Callable[[_Argument], _Result],
    arguments: Iterable[_Argument],
    *,
    workers: WorkerCount = None,
    executor: Executor | None = None,
    timeout: float | None = None,
) -> Generator[_Result, None, None]:
    """Like `map`, on workers that may die; so the function must pickle, and may be called twice.

    The keywords are those of `solve`, and are checked at once. No call is cut short at the timeout.

    >>> list(map_in_order(abs, [-1, 2, -3], workers=2))
    [1, 2, 3]
    """
    settings = Settings(workers=workers, executor=executor, timeout=timeout)
    deadline, source = clock.now() + settings.seconds, iter(arguments)
    results: deque[list[_Result]] = deque()  # a list for each call, which its result will fill
    dispatcher: Dispatcher[list[_Result]] = Dispatcher(
        _Calling(function), hands := settings.new_workers()
    )

    def supply() -> Parcel[list[_Result]] | None:
        for argument in source if len(results) < _LEAD * dispatcher.transport.slots else ():
            results.append([])
            return Parcel([argument], results[-1])
        return None

    def in_order() -> Generator[_Result, None, None]:
        began = clock.clock()
        with closing(dispatcher):
            while clock.now() < deadline:
                hands.adapt(clock.clock() - began, lambda: None)
                dispatcher.send(supply)
                if dispatcher.transport.idle and not results:
                    return
                if received := dispatcher.receive(_POLLING_SECONDS):
                    received[0].extend(received[1])
                while results and results[0]:
                    yield results.popleft()[0]
        raise Incomplete(settings.timeout_message, Stats())

    return in_order()
