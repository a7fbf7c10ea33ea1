"""The line on a terminal that shows how far a search is, or how many puzzles have been made."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from dancing import Progress
from dancing.cli import streams
from dancing.cli.report import counted, duration, rounded

_QUIET_SECONDS = 1.0  # at the start, and after anything else is written to the terminal
_BAR = 20

SoFar = Callable[[Progress], str]  # what a search has found, in a few words


def found(progress: Progress) -> str:
    stats = progress.stats
    digits = len(str(stats.solutions))
    return counted(stats.solutions, "solution") if digits < 20 else f"over 1e{digits - 1} solutions"


@contextmanager
def display(so_far: SoFar) -> Iterator[Callable[[Progress], None] | None]:
    """The callback that draws the progress and asks the lookouts; None if neither is needed."""

    def show(progress: Progress) -> None:
        streams.look_out(answering=False)
        if not progress.stats.complete:
            put(_describe(progress, so_far))

    with _line(_QUIET_SECONDS) as put:
        yield show if sys.stderr.isatty() or streams.lookouts else None


@contextmanager
def counter() -> Iterator[Callable[[int, int], None]]:
    """A function that takes how many puzzles are made, and of how many."""
    with _line(0) as put:
        yield lambda made, total: put(f"{made:,} of {counted(total, 'puzzle')}" if total else "")


@contextmanager
def _line(quiet: float) -> Iterator[Callable[[str], None]]:
    """A function that rewrites the line, which goes whenever anything else is written."""
    shown, due = "", time.monotonic() + quiet

    def put(text: str) -> None:
        nonlocal shown
        if (shown or (text and time.monotonic() >= due)) and sys.stderr.isatty():
            with suppress(OSError):  # a line that wraps cannot be rewritten
                text = text[: (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1]
            padded, shown = text.ljust(len(shown)), text
            with suppress(OSError):  # the cursor stays at the left, for whoever writes next
                print(f"{padded}\r", end="", file=sys.stderr, flush=True)

    def erase() -> None:
        nonlocal due
        due = time.monotonic() + quiet
        put("")

    streams.before_writing.append(erase)
    try:
        yield put
    finally:
        streams.before_writing.remove(erase)
        erase()


def _describe(progress: Progress, so_far: SoFar) -> str:
    """Without a sound estimate, the work that is done."""
    stats, pace = progress.stats, f"{rounded(progress.nodes_per_second)} nodes/s"
    if progress.seconds_left is None:
        done = f"{rounded(stats.nodes)} nodes in {duration(stats.seconds)}"
        return f"{done}  {so_far(progress)}  {pace}"
    percent, bar = math.floor(progress.share * 1000) / 10, "=" * int(progress.share * _BAR)
    left = f"{duration(progress.seconds_left)} left"
    return f"{percent:4.1f}%  {left}  {so_far(progress)}  {pace}  [{bar:{_BAR}}]"
