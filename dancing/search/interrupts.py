"""Making Ctrl-C and SIGTERM arrive as exceptions, and only while the books are in order."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


class _Deferral(threading.local):
    """Signal handlers run in the main thread, so they see that thread's state."""

    depth = 0
    waiting: Callable[[], object] | None = None

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *_: object) -> None:
        self.depth -= 1
        if self.waiting and not self.depth:
            handle, self.waiting = self.waiting, None
            handle()


_deferral = _Deferral()


def deferred() -> _Deferral:
    """A context in which guarded signals wait."""
    return _deferral


class _Guard:
    def __init__(self, usual: Any) -> None:
        self.usual = usual

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if _deferral.depth:
            _deferral.waiting = lambda: self(number, frame)
        elif callable(self.usual):
            self.usual(number, frame)
        else:
            raise SystemExit(128 + number)  # in place of sudden death, so that we can save


@contextmanager
def guarded() -> Iterator[None]:
    """Put guards in front of the handlers of SIGINT and SIGTERM, if this thread may."""
    guards = {}
    _deferral.depth = 0  # an unguarded Ctrl-C may have struck within `__exit__`
    for number in (signal.SIGINT, signal.SIGTERM) if _in_main_thread() else ():
        usual = signal.getsignal(number)
        if usual not in (None, signal.SIG_IGN):
            guards[number] = _Guard(usual)
            signal.signal(number, guards[number])
    try:
        yield
    finally:
        for number, guard in guards.items():
            usual = guard.usual
            if _in_main_thread() and signal.getsignal(number) is guard:
                signal.signal(number, usual)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
