"""The workers that a search was given, which the loop lends to its methods."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from dancing.parallel.transport import Inline, Service, Transport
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
        subsearches: The tasks that were handed to workers.
        messages: The replies that came back.
        lent: How many of the processes rest, so that other solvers can have their cores.
    """

    count: int = 0
    executor: Executor | None = None
    depth: int = 3
    subsearches: int = 0
    messages: int = 0
    lent: int = 0

    @property
    def parallel(self) -> bool:
        return self.executor is not None or self.count > 0

    @property
    def spare(self) -> int:
        """How many other solvers may run beside the workers, on this machine."""
        return max(self.count - 1, 0) if self.executor is None else usable_cores()

    def open(self, service: Service) -> Transport:
        """Set them to a service. Each kind of transport is imported only when it is used."""
        with clock.off_the_clock():
            if self.executor is not None:
                from dancing.parallel.executors import Futures

                return Futures(service, self.executor, self.count)
            if self.count:
                from dancing.parallel.processes import Pool

                return Pool(service, self.count, lambda: self.lent)
        return Inline(service)
