"""The clock by which searches are scheduled and timed. Tests replace `now` with their own."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

now = time.perf_counter


class _Pauses(threading.local):
    seconds = 0.0


_pauses = _Pauses()


def clock() -> float:
    """Wall time in seconds, less that which this thread has spent off the clock."""
    return now() - _pauses.seconds


def effort() -> float:
    """This thread's processor time, which a busy machine does not stretch. It may be coarse."""
    return time.thread_time() if now is time.perf_counter else clock()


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
