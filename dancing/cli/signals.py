"""Ctrl-C and SIGTERM: both unwind as KeyboardInterrupt, but not in the middle of a solution."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_GRACE = 0.3  # seconds that an interrupt waits for a slow reader

_give_up: Callable[[], None] | None = None  # set while interrupts are held
_waiting = False


@contextmanager
def handled() -> Iterator[None]:
    """Take over the signals, but for those that we were started with orders to ignore."""
    with ExitStack() as stack:
        for name in ("SIGINT", "SIGTERM", "SIGALRM"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) not in (None, signal.SIG_IGN):
                stack.callback(signal.signal, number, signal.signal(number, _interrupt))
        yield


@contextmanager
def held(give_up: Callable[[], None]) -> Iterator[None]:
    """Keep an interrupt until the block ends. If that takes too long, `give_up` and raise it."""
    global _give_up, _waiting
    outer, _give_up = _give_up, give_up
    try:
        yield
    finally:
        _give_up = outer
        if _waiting and not outer:
            _waiting = False
            _set_alarm(0)
            raise KeyboardInterrupt


def _interrupt(number: int, frame: FrameType | None) -> None:
    global _waiting
    if _give_up and not _waiting:
        _waiting = True
        _set_alarm(_GRACE)
        return
    if _give_up:
        _give_up()
    raise KeyboardInterrupt


def _set_alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):  # elsewhere, a second Ctrl-C does it
        signal.setitimer(signal.ITIMER_REAL, seconds)
