"""Telling the caller how far along a search is."""

import math
from collections import deque
from collections.abc import Callable

from dancing.methods.method import Method, Turn
from dancing.model.incomplete import Incomplete
from dancing.model.stats import Progress, Stats
from dancing.runtime import clock
from dancing.search.questions import Question

_INTERVAL = 0.25  # seconds between reports
_REPORTS_A_RATE = 40  # enough to even out the arrival of long slices
_BOUNDING = Turn(0.01, bounding=True)  # for each report
_NEARLY_ALL = 0.9999
_REMEMBERED = 1000  # forecasts


class Observer:
    """A `progress` function that can also say how a search stands, however it has ended.

    Give one to a verb that returns no `Stats`, or that may be interrupted.

    Attributes:
        show: Where reports go. Without it none is made, which saves their probes.
        stats: Gives the totals so far.
        incomplete: Gives what the verb would raise, with this message, if its time were up.
    """

    def __init__(self, show: Callable[[Progress], object] | None = None) -> None:
        self.show = show
        self._watch(Stats, lambda message: Incomplete(message, Stats()))

    def _watch(self, stats: Callable[[], Stats], incomplete: Callable[[str], Incomplete]) -> None:
        self.stats, self.incomplete = stats, incomplete

    def __call__(self, progress: Progress) -> None:
        if self.show:
            self.show(progress)


class Reporter:
    """Calls the caller's function, if there is one, a few times a second."""

    def __init__(self, callback: Callable[[Progress], object] | None) -> None:
        self._callback = callback.show if isinstance(callback, Observer) else callback
        self._recent: deque[tuple[float, int]] = deque(maxlen=_REPORTS_A_RATE)  # times and nodes
        self._forecasts: deque[tuple[float, float]] = deque(maxlen=_REMEMBERED)  # times and ends
        self._kernel = ""

    def report_if_due(
        self, question: Question, method: Method, totals: Callable[[], Stats]
    ) -> None:
        if self._callback is None:
            return
        now, recent = clock.now(), self._recent
        if recent and now - recent[-1][0] < _INTERVAL:
            return
        stats = totals()
        if recent:
            rate = (stats.nodes - recent[0][1]) / (now - recent[0][0])
            left = self._seconds_left(question, method, stats)
            share = 0.0 if left is None else stats.seconds / (stats.seconds + left + 1e-9)
            share = min(question.share() or share, _NEARLY_ALL)
            costs = question.costs(lambda: method.advance(_BOUNDING).bound)
            self._callback(Progress(stats, share, rate, left, *costs))
        if stats.kernel != self._kernel:  # another kernel has another pace
            self._kernel = stats.kernel
            recent.clear()
        recent.append((now, stats.nodes))

    def conclude(self, question: Question, stats: Stats) -> None:
        if self._callback and stats.complete:
            rate = stats.nodes / max(stats.seconds, 1e-9)
            self._callback(Progress(stats, 1.0, rate, 0.0, *question.costs(lambda: math.inf)))

    def _seconds_left(self, question: Question, method: Method, stats: Stats) -> float | None:
        """An estimate is taken as sound if an earlier one foresaw much the same end."""
        now = stats.seconds
        if share := question.share():
            left: float | None = now * (1 - share) / share
        else:  # failure weights change the tree as it is searched, so its probes say little
            left = None if stats.kernel == "links" else method.seconds_left()
        if left is None or left == math.inf:
            self._forecasts.clear()
            return None
        then = now - min(now / 2, left, _INTERVAL * _REMEMBERED / 2)
        earlier = next((end for time, end in reversed(self._forecasts) if time <= then), math.inf)
        self._forecasts.append((now, now + left))
        return left if abs(now + left - earlier) <= left / 2 + _INTERVAL else None
