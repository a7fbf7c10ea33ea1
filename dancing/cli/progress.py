"""The line that shows a long search's progress on a terminal."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dancing import Progress
from dancing.cli import streams
from dancing.cli.report import counted, duration, rounded

if TYPE_CHECKING:
    from rich.live import Live

_QUIET_SECONDS = 1.0  # at the start, and after anything else is written to the terminal


SoFar = Callable[[Progress], str]  # what a search has found, in a few words


def found(progress: Progress) -> str:
    stats = progress.stats
    digits = len(str(stats.solutions))
    return counted(stats.solutions, "solution") if digits < 20 else f"over 1e{digits - 1} solutions"


@contextmanager
def display(so_far: SoFar = found) -> Iterator[Callable[[Progress], None] | None]:
    """The callback that draws the progress and asks the lookouts; None if neither is needed."""
    if not sys.stderr.isatty():
        yield _look_out if streams.lookouts else None
        return
    line = _Line(so_far)
    streams.before_writing.append(line.erase)
    try:
        yield line.draw
    finally:
        streams.before_writing.remove(line.erase)
        line.erase()


def _look_out(_: Progress) -> None:
    streams.look_out(answering=False)


class _Line:
    def __init__(self, so_far: SoFar) -> None:
        self._so_far = so_far
        self._live: Live | None = None
        self._due = time.monotonic() + _QUIET_SECONDS

    def draw(self, progress: Progress) -> None:
        _look_out(progress)
        if time.monotonic() < self._due or progress.stats.complete:
            return
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if self._live is None:
            # No refreshing thread, since workers may be forked.
            console = Console(file=sys.stderr)
            self._live = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._live.start()
        words = Text(_describe(progress, self._so_far), no_wrap=True, overflow="crop")
        room = min(30, self._live.console.width - len(words) - 2)
        row = Table.grid(padding=(0, 1))
        has_bar = room > 4 and progress.seconds_left is not None
        row.add_row(*[ProgressBar(1, progress.share, width=room)] * has_bar, words)
        self._live.update(row, refresh=True)

    def erase(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        if self._live:
            live, self._live = self._live, None
            live.stop()


def _describe(progress: Progress, so_far: SoFar) -> str:
    """Without a sound estimate, the work that is done."""
    stats, middle = (
        progress.stats,
        f"{so_far(progress)}  {rounded(progress.nodes_per_second)} nodes/s",
    )
    if progress.seconds_left is None:
        return f"{rounded(stats.nodes)} nodes in {duration(stats.seconds)}  {middle}"
    percent = math.floor(progress.share * 1000) / 10
    return f"{percent:4.1f}%  {middle}  {duration(progress.seconds_left)} left"
