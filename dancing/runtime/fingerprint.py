"""A name for an entry's machine code, which changes with all that the code depends on.

That is the bytecode of the entry and of what it calls, the constants that they read, the types of
its parameters, our compiler and the processor. Paths, dates and comments play no part.
"""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from dancing.runtime import linker
from dancing.runtime.arrays import parameters
from dancing.runtime.entry import Entry, helpers

SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")  # no others are heeded
_COMPILER = ("compiler.py", "instructions.py", "lanes.py", "wrapper.py")


@cache
def fingerprint(entry: Entry) -> str:
    """The name of its machine code."""
    function = entry.function
    facts = _toolchain(), parameters(function), _digest_of(function)
    return f"{function.__name__.strip('_')}-{_digest(repr(facts).encode())}"


@cache
def _toolchain() -> str:
    sources = b"".join(Path(__file__).with_name(name).read_bytes() for name in _COMPILER)
    versions = sys.implementation.cache_tag, object.__basicsize__, np.__version__.split(".")[0]
    settings = [os.environ.get(name) for name in SETTINGS]
    return repr((_digest(sources), versions, settings, linker.target()))


@cache
def _digest_of(function: Callable[..., Any]) -> str:
    facts = [*_facts(function.__code__, function.__globals__), _describe(function.__defaults__)]
    return _digest(repr(facts).encode())


def _facts(code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
    yield code.co_code, code.co_names, code.co_varnames
    for constant in code.co_consts:
        yield [*_facts(constant, scope)] if isinstance(constant, CodeType) else _describe(constant)
    # Bytecode lists globals and attributes together, so we look for every name in every scope.
    scopes = [scope]
    for each in scopes:
        for value in (each[name] for name in code.co_names if name in each):
            if not isinstance(value, ModuleType):
                yield None if _code_of(value) is code else _describe(value)
            elif _is_near(value, scope) and not any(vars(value) is other for other in scopes):
                scopes.append(vars(value))


def _is_near(module: ModuleType, scope: dict[str, Any]) -> bool:
    return module.__name__.partition(".")[0] in ("dancing", scope["__name__"].partition(".")[0])


def _code_of(value: object) -> CodeType | None:
    return getattr(value.function if isinstance(value, Entry) else value, "__code__", None)


def _describe(value: Any) -> object:
    if isinstance(value, Entry):
        return _digest_of(value.function)
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, _digest(value.tobytes())
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [*map(_describe, value)]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype):
        return type(value).__name__, repr(value)
    if callable(value) and value in helpers:
        return _digest_of(value)
    return getattr(value, "__name__", None), getattr(value, "_fields", ())


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()
