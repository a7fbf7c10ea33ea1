"""Where a search's time and nodes go, by method."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from dancing.model.stats import MethodStats
from dancing.runtime import clock


class Timesheet:
    """Each moment belongs to whoever had the last turn, so the lines add up to the whole."""

    def __init__(self) -> None:
        self.nodes: Counter[str] = Counter()
        self.outcomes: dict[str, str] = {}
        self.prefix = ""  # of the names of those whom the method in hand runs
        self._seconds: dict[str, float] = {}
        self._working: tuple[str, ...] = ()
        self._since = clock.clock()

    def switch(self, *names: str) -> None:
        """From now on the time is shared by these; with none, the clock stops."""
        if self._working:
            self._seconds, self._since = self._up_to(now := clock.clock()), now
        self._working = names

    @contextmanager
    def within(self, name: str) -> Iterator[None]:
        """Around a call of this method, which may make portfolios of its own."""
        outer, self.prefix = self.prefix, f"{name}/"
        try:
            yield
        finally:
            self.prefix = outer

    def lines(self) -> tuple[MethodStats, ...]:
        return tuple(
            MethodStats(name, max(seconds, 0), self.nodes[name], self.outcomes.get(name, "stopped"))
            for name, seconds in self._up_to(clock.clock()).items()
        )

    def _up_to(self, now: float) -> dict[str, float]:
        seconds, working = dict(self._seconds), self._working
        for name in working:
            seconds[name] = seconds.get(name, 0) + (now - self._since) / len(working)
        return seconds
