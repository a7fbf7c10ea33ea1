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
    def spare(self) -> int:
        """How many more solvers may run beside the workers, on this machine."""
        cores = self.count - 1 if self.executor is None else usable_cores()
        return max(cores - self.lent, 0)

    def adapt(self, seconds: float, seconds_left: Callable[[], float | None]) -> None:
        """Take the usable cores halfway to a long search, if it expects to be one or has been."""
        half = tuning.LONG_SEARCH / 2
        if self.reserve and seconds >= half:
            left = seconds_left()
            if seconds >= tuning.LONG_SEARCH if left is None else left > half or seconds > 4 * half:
                cores, self.reserve = min(self.reserve, usable_cores()), 0
                self.count = cores if cores > 1 else 0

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
