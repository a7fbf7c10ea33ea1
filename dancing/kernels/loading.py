"""Loading compiled modules on demand, and keeping the time that takes off the clock.

A module that is not in the cache is compiled by a child process, because a compiler in our own
could be neither interrupted nor timed out.
"""

from __future__ import annotations

import gc
import importlib
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen

_loaded: dict[str, ModuleType] = {}
_attempted: set[str] = set()  # modules that are in the cache, or that a child could not put there
_loading = threading.RLock()
_announced = False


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


def is_loaded(name: str) -> bool:
    return name in _loaded


def load(name: str) -> ModuleType:
    """Import a compiled module of this package, and have its `warm_up()` call every entry."""
    if name not in _loaded:
        with off_the_clock(), _loading:
            with closing(Compilation([name])) as compilation:
                while not compilation.wait(1):
                    pass
            _warm_up(name)
    return _loaded[name]


def _warm_up(name: str) -> None:
    module = importlib.import_module(f"{__package__}.{name}")
    module.warm_up()
    _loaded[name] = module


class Compilation:
    """Child processes that compile those of some modules that the cache lacks, side by side."""

    def __init__(self, names: Iterable[str]) -> None:
        self._children: dict[str, Popen[bytes]] = {}
        if names := [name for name in names if name not in _loaded and name not in _attempted]:
            with off_the_clock():
                self._start(names)

    def wait(self, seconds: float) -> bool:
        """Whether all is done, after waiting that long at most."""
        deadline = time.monotonic() + seconds
        while any(child.poll() is None for child in self._children.values()):
            if time.monotonic() >= deadline:
                return False
            with off_the_clock():
                time.sleep(0.01)
        _attempted.update(self._children)  # if one failed, loading it here will show why
        return True

    def close(self) -> None:
        for child in self._children.values():
            child.kill()
        for child in self._children.values():
            child.communicate()
        self._children = {}

    def _start(self, names: list[str]) -> None:
        from dancing.kernels import cache

        folder = cache.cache_folder()
        if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
            return
        for name in names:
            if folder is None:
                _announce(
                    "for this run alone: set DANCING_CACHE_DIR to a folder that can keep them"
                )
            elif cache.is_compiled(folder, name):
                _attempted.add(name)
            else:
                from subprocess import DEVNULL, PIPE

                from dancing.kernels.children import start_python

                _announce("for this machine, which is done only once")
                with suppress(OSError):
                    self._children[name] = start_python(__name__, name, stdin=PIPE, stderr=DEVNULL)


def _announce(detail: str) -> None:
    global _announced
    if not _announced and sys.stderr:
        _announced = True
        with suppress(OSError):
            print(f"dancing: compiling kernels {detail}", file=sys.stderr, flush=True)


def main(name: str) -> None:
    """The life of a compiling child. Of several for one module, all but the first only wait."""
    from dancing.kernels import cache, files

    def end_with_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    if folder := cache.cache_folder():
        with files.locked(folder / f"{name}.lock", wait=True):
            if not cache.is_compiled(folder, name):
                cache.discard_damaged(folder)
                gc.disable()  # the compiler's garbage is little, and slow to look through
                _warm_up(name)
                ours = [m for key, m in sys.modules.items() if key.startswith(f"{__package__}.")]
                cache.record(folder, name, {Path(m.__file__ or "").stem for m in ours})
    os._exit(0)  # sooner than LLVM can be taken apart
