"""The time that a search takes, less that of starting up and compiling."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _Pauses(threading.local):
    seconds = 0.0


_pauses = _Pauses()


def clock() -> float:
    """Wall time in seconds, less that which this thread has spent off the clock."""
    return time.perf_counter() - _pauses.seconds


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Mark start-up or compilation."""
    began = clock()
    try:
        yield
    finally:
        _pauses.seconds += clock() - began


def discount(seconds: float) -> None:
    """Take off the clock some start-up that happened in another process."""
    _pauses.seconds += seconds
