"""Making entries callable: from the cache, or else when a child process has compiled them."""

from __future__ import annotations

import math
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Any
from warnings import warn

from dancing.model.errors import Error
from dancing.runtime.clock import off_the_clock
from dancing.runtime.entry import Entry, Linked
from dancing.runtime.limits import with_limits

if TYPE_CHECKING:
    from dancing.runtime.compilation import Compilation

_POLLING_SECONDS = 0.01

_ready: set[str] = set()
_failed: set[str] = set()
_compilations: dict[Entry, Compilation] = {}  # by each entry that is awaited
_lock = threading.RLock()


def ready(*modules: str, within: float = 0.0) -> bool:
    """Whether the entries of these modules, and of those that they import, can be called at once.

    A package stands for all the modules in it. This sets a compiler to work on what is missing, one
    for each name, and waits for `within` seconds at most. If the code cannot be had, one who would
    wait gets an `Error`. One who would not has other means, and gets False after one warning.
    """
    if _ready.issuperset(modules):
        return True
    if not within and _failed.intersection(modules):
        return False
    deadline = time.monotonic() + within
    with off_the_clock():
        while True:
            try:
                _ready.update(name for name in modules if name in _ready or _load(_entries(name)))
            except Error as error:
                if within:
                    raise
                if not _failed:
                    warn(f"{with_limits(str(error))}; the search goes on, slowly", stacklevel=1)
                _failed.update({*modules} - _ready)
            if _ready.issuperset(modules) or time.monotonic() >= deadline:
                return _ready.issuperset(modules)
            time.sleep(_POLLING_SECONDS)


def await_entry(entry: Entry) -> Linked:
    """Its neighbours will be wanted too, and starting a compiler takes longer than most do."""
    ready(entry.function.__module__, within=math.inf)
    assert entry.linked, "an entry must be at the top level of its module"
    return entry.linked


def compile_all(compilers: int) -> None:
    """Fill the cache with every entry that we have, running so many compilers at most."""
    waiting = [*_compiled_modules("dancing", import_module("dancing").__path__)]
    while waiting:
        waiting[:compilers] = [
            name for name in waiting[:compilers] if not ready(name, within=_POLLING_SECONDS)
        ]


def _compiled_modules(package: str, folders: Iterable[str]) -> Iterator[str]:
    """The modules in a package that have compiled code, found without importing any."""
    for finder, name, _ in iter_modules(folders, f"{package}."):
        spec: Any = finder.find_spec(name, None)
        if f"{__package__}.jit".encode() in spec.loader.get_data(spec.origin):
            yield name
        yield from _compiled_modules(name, spec.submodule_search_locations or ())


@cache
def _entries(name: str) -> list[Entry]:
    names = [name, *_compiled_modules(name, getattr(import_module(name), "__path__", ()))]
    entries: dict[Entry, None] = {}
    ours = f"{name.partition('.')[0]}."
    for each in names:
        for value in list(vars(import_module(each)).values()):
            if isinstance(value, Entry):
                entries[value] = None
            home = value.__name__ if isinstance(value, ModuleType) else _home_of(value)
            if home.startswith(ours) and home not in names:
                names.append(home)
    return list(entries)


def _home_of(value: object) -> str:
    return str(getattr(value, "__module__", "")) if callable(value) else ""


def _load(entries: list[Entry]) -> bool:
    """Link those whose code is at hand, and have the rest compiled. Are all callable?"""
    with _lock:
        if unclaimed := [entry for entry in entries if not _link(entry)]:
            from dancing.runtime.compilation import Compilation

            _compilations.update(dict.fromkeys(unclaimed, Compilation(unclaimed)))
        return all(entry.linked for entry in entries)


def _link(entry: Entry) -> bool:
    """Link an entry if its code is at hand. False if it is not, and nobody is making it."""
    from dancing.runtime import cache, linker
    from dancing.runtime.fingerprint import fingerprint

    if entry.linked:
        return True
    if compilation := _compilations.get(entry):
        try:
            code = compilation.result(entry)
        except Error:
            for key in [key for key, each in _compilations.items() if each is compilation]:
                del _compilations[key]  # so that the next to ask tries again
            raise
    else:
        code = cache.read(fingerprint(entry))
    if code:
        entry.linked = linker.link(fingerprint(entry), code)
    return bool(code or compilation)


def _forget_other_threads() -> None:
    global _lock
    _lock = threading.RLock()
    _compilations.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_other_threads)
