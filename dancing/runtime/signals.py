"""Making Ctrl-C and SIGTERM arrive as exceptions, and only while a search can be saved."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_usual: dict[int, Any] = {}  # the handlers that ours stands in front of
_holders: set[object] = set()  # the `guarded` blocks that are open


class _Deferral(threading.local):
    """Signal handlers run in the main thread, so they see that thread's state."""

    depth = 0
    waiting: tuple[Any, int] | None = None

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *_: object) -> None:
        self.depth = max(self.depth - 1, 0)
        if self.waiting and not self.depth:
            (usual, number), self.waiting = self.waiting, None
            _deliver(usual, number, None)


_deferral = _Deferral()


def deferred() -> _Deferral:
    """A context in which guarded signals wait."""
    return _deferral


@contextmanager
def guarded() -> Iterator[None]:
    """Stand in front of the handlers of SIGINT and SIGTERM, if this thread may. Blocks overlap."""
    if _in_main_thread():
        if not _holders:
            _deferral.depth = 0  # an unguarded Ctrl-C may have struck within `__exit__`
        for number in signal.SIGINT, signal.SIGTERM:
            if (usual := signal.getsignal(number)) not in (None, signal.SIG_IGN, _guard):
                _usual[number] = usual
                signal.signal(number, _guard)
    _holders.add(holder := object())
    try:
        yield
    finally:
        _holders.discard(holder)
        if not _holders and _in_main_thread():
            _step_aside()


def _guard(number: int, frame: FrameType | None) -> None:
    if not _holders and signal.getsignal(number) is _guard:  # another thread closed the last block
        _step_aside()
        signal.raise_signal(number)
    elif _deferral.depth:
        _deferral.waiting = _usual[number], number
    else:
        _deliver(_usual[number], number, frame)


def _deliver(usual: Any, number: int, frame: FrameType | None) -> None:
    if not callable(usual):
        raise SystemExit(128 + number)  # in place of sudden death, so that we can save
    usual(number, frame)


def _step_aside() -> None:
    for number, usual in _usual.items():
        if signal.getsignal(number) is _guard:
            signal.signal(number, usual)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _leave_child_alone() -> None:
    _holders.clear()
    _step_aside()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_child_alone)
