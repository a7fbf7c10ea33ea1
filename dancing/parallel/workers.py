"""The workers that a search was given, which all its methods use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dancing import tuning
from dancing.parallel.transport import Service, Transport
from dancing.runtime import clock
from dancing.runtime.cores import usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass
class Workers:
    """None, some processes, or an executor.

    Attributes:
        count: How many processes; or the size of the executor, if it cannot say.
        depth: How many levels of a tree the main process explores, at most, to make tasks.
        reserve: The most processes to take up if the work proves long.
        subsearches: The tasks that were handed to workers.
        messages: The replies that came back.
        busy_seconds: For how long a tree search has kept them all busy.
        lent: How many of the processes rest, so that other solvers can have their cores.
    """

    count: int = 0
    executor: Executor | None = None
    depth: int = 3
    reserve: int = 0
    subsearches: int = 0
    messages: int = 0
    busy_seconds: float = 0.0
    lent: int = 0

    @property
    def parallel(self) -> bool:
        return self.executor is not None or self.count > 0

    @property
    def awaited(self) -> bool:
        """Whether they were asked for, and are yet to reply."""
        return self.parallel and not (self.reserve or self.messages)

    @property
    def spare(self) -> int:
        """How many more solvers may run beside the workers, on this machine."""
        cores = self.count - 1 if self.executor is None else usable_cores()
        return max(cores - self.lent, 0)

    def adapt(self, seconds: float, seconds_left: Callable[[], float | None]) -> None:
        """Take the usable cores once the work has proved long, or is halfway and expects to be."""
        long = tuning.LONG_SEARCH
        if not self.reserve or self.count or seconds < long / 2:
            return
        left = seconds_left()
        # Late enough, an estimate that says "soon" has been proved wrong.
        if seconds >= (long if left is None else long / 2 if left > long / 2 else 2 * long):
            cores = min(self.reserve, usable_cores())
            self.count, self.reserve = (cores, cores) if cores > 1 else (0, 0)

    def open(self, service: Service) -> Transport:
        """Set them to a service. Each kind of transport is imported only when it is used."""
        with clock.off_the_clock():
            if self.executor is not None:
                from dancing.parallel.executors import Futures

                return Futures(service, self.executor, self.count)
            if getattr(service, "prefers_threads", False):
                from dancing.parallel.executors import Threads

                return Threads(service, min(self.count, usable_cores()))
            from dancing.parallel.processes import Pool

            return Pool(service, self.count, lambda: self.lent)
