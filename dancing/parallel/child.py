"""A process for work that cannot pause by itself, such as another solver's."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from dancing.parallel.transport import Died
from dancing.parallel.worker import Worker, allow_freezing
from dancing.runtime.children import readable

# It is given a list, to which the parent's news is added between one step and the next.
Work = Callable[[list[Any]], Iterator[Any]]


class Child:
    """Takes the steps of `work`, which must pickle, and is frozen by `pause` in mid-step.

    Windows has no signal for that, so there it pauses only at the end of a step.
    """

    def __init__(self, work: Work) -> None:
        self._owner = os.getpid()
        # A fork would inherit the caller's HiGHS less its threads, or OR-Tools' rival copy of it.
        fresh = "highspy" in sys.modules or "ortools" in sys.modules
        self._worker = Worker(_Steps(work), fresh)
        self.ready = self._stepping = False

    def step(self, news: Callable[[], list[Any]], seconds: float) -> list[Any]:
        """What the work yields next, if that comes in time; and None once it has ended."""
        connection = self._worker.connection
        self._worker.freeze(False)
        try:
            if self.ready and not self._stepping:
                connection.send(news())
                self._stepping = True
            replies = self._worker.receive() if readable([connection], seconds) else []
        except (EOFError, OSError):
            raise Died(self.close()) from None
        if not replies:
            return []
        stepped, self.ready, self._stepping = self._stepping, True, False
        return replies if stepped else self.step(news, 0)

    def pause(self) -> None:
        if self.ready:  # until then, it would not know to end with us
            self._worker.freeze(True)

    def close(self) -> str:
        """End it, and say how it ended."""
        if os.getpid() != self._owner or self._worker.connection.closed:
            return ""
        self._worker.kill()
        return self._worker.bury()


class _Steps:
    """The work, as a worker's service."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._news: list[Any] = []

    def start_up(self) -> None:
        allow_freezing()
        self._steps = self._work(self._news)

    def serve(self, news: list[Any], hurried: Callable[[], bool]) -> Any:
        self._news += news
        return next(self._steps, None)
