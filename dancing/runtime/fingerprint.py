"""A name for an entry's machine code, which changes with all that the code depends on.

That is the bytecode of the entry and of what it calls, the constants that they read, the types of
its parameters, our compiler, Numba and the processor. Paths, dates and comments play no part.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from enum import Enum, EnumType
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, EllipsisType, ModuleType
from typing import Any

import numpy as np

from dancing.runtime import linker
from dancing.runtime.arrays import parameters
from dancing.runtime.entry import Entry, helpers

SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")  # no others are heeded
_COMPILER = ("compiler", "instructions", "lanes", "wrapper")
_SPELT_IN_FULL = (  # by `repr`
    int | float | complex | str | bytes | slice | EllipsisType | Enum | np.generic | np.dtype
)


@cache
def fingerprint(entry: Entry) -> str:
    """The name of its machine code."""
    function = entry.function
    facts = _toolchain(), parameters(function), _digest_of(function)
    return f"{function.__name__.strip('_')}-{_digest(repr(facts).encode())}"


@cache
def _toolchain() -> str:
    specs: list[Any] = [find_spec(f"{__package__}.{name}") for name in _COMPILER]
    compiler = _digest(b"".join(spec.loader.get_data(spec.origin) for spec in specs))
    versions = sys.implementation.cache_tag, object.__basicsize__, np.__version__.split(".")[0]
    settings = [os.environ.get(name) for name in SETTINGS]
    facts = compiler, _numba_version(), versions, settings, linker.target()
    return _digest(repr(facts).encode())


def _numba_version() -> str:
    """A hash of the file that holds it: to ask Numba, or for its metadata, takes too long."""
    try:
        spec: Any = find_spec("numba")
        return _digest(spec.loader.get_data(str(Path(spec.origin).with_name("_version.py"))))
    except (AttributeError, OSError, TypeError):  # it is missing, which the compiler will report
        return ""


@cache
def _digest_of(function: Callable[..., Any]) -> str:
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    facts = [*_facts(function.__code__, function.__globals__)]
    facts += map(_describe, [function.__defaults__, enclosed])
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
    if isinstance(value, EnumType):
        return repr(value.__members__)
    if isinstance(value, _SPELT_IN_FULL):
        return type(value).__name__, repr(value)
    if callable(value) and value in helpers:
        return _digest_of(value)
    return getattr(value, "__name__", None), getattr(value, "_fields", ())


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()
