"""Ending a run on Ctrl-C, SIGTERM or an alarm, but not in the middle of a solution."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from types import FrameType

_GRACE = 0.3  # seconds that an interrupt waits for a slow reader
_WATCH_INTERVAL = 0.1

_give_up: Callable[[], None] | None = None  # set while interrupts are held
_grace_ends: float | None = None  # set while one waits
_watch: Callable[[], Exception | None] | None = None
_cause: Exception | None = None  # what the watch found


@contextmanager
def handled() -> Iterator[None]:
    """Take over the signals, but for those that we were started with orders to ignore."""
    with ExitStack() as stack:
        for name, handler in (("SIGINT", _interrupt), ("SIGTERM", _interrupt), ("SIGALRM", _ring)):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) not in (None, signal.SIG_IGN):
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def held(give_up: Callable[[], None]) -> Iterator[None]:
    """Keep an interrupt until the block ends. If that takes too long, `give_up` and raise it."""
    global _give_up, _grace_ends
    outer, _give_up = _give_up, give_up
    try:
        yield
    finally:
        _give_up = outer
        if _grace_ends and not outer:
            _grace_ends = None
            _set_alarm(0)
            raise _cause or KeyboardInterrupt


@contextmanager
def watching(watch: Callable[[], Exception | None]) -> Iterator[None]:
    """Call `watch` now and then, and raise what it returns as if it were an interrupt.

    It runs on an alarm, because a thread would keep workers from being forked.
    """
    global _watch, _cause
    _watch = watch
    _set_alarm(_WATCH_INTERVAL)
    try:
        yield
    finally:
        _watch = _cause = None
        _set_alarm(0)


def _interrupt(number: int, frame: FrameType | None) -> None:
    global _grace_ends, _watch
    _watch = None
    if _give_up and not _grace_ends:
        _grace_ends = monotonic() + _GRACE
        _set_alarm(_GRACE)
        return
    if _give_up:
        _give_up()
    raise _cause or KeyboardInterrupt


def _ring(number: int, frame: FrameType | None) -> None:
    global _cause
    if _grace_ends:
        # The watch's last alarm may ring just after an interrupt, so only the clock can tell.
        if (left := _grace_ends - monotonic()) <= 0:
            _interrupt(number, frame)
        else:
            _set_alarm(max(left, _WATCH_INTERVAL))
    elif watch := _watch:
        if _cause := watch():
            signal.raise_signal(signal.SIGTERM)  # which a search puts off until it is safe
        else:
            _set_alarm(_WATCH_INTERVAL)


def _set_alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):  # elsewhere, a second Ctrl-C or the next write does it
        signal.setitimer(signal.ITIMER_REAL, seconds)
