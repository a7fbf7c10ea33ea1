"""The line that shows on a terminal how many puzzles have been made."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from dancing.cli import streams
from dancing.cli.report import counted


@contextmanager
def counter() -> Iterator[Callable[[int, int], None]]:
    """A function that takes how many are made, and of how many. The line is gone afterwards."""
    line = ""

    def put(text: str) -> None:
        nonlocal line
        if sys.stderr.isatty() and (text or line):
            with suppress(OSError):  # the cursor stays at the left, for whoever writes next
                print(text.ljust(len(line)), end="\r", file=sys.stderr, flush=True)
            line = text

    streams.before_writing.append(erase := partial(put, ""))
    try:
        yield lambda made, total: put(f"{made:,} of {counted(total, 'puzzle')}" if total else "")
    finally:
        streams.before_writing.remove(erase)
        erase()
