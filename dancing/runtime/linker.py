"""Making an object file callable, with llvmlite and without Numba."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm
import numpy as np

NDARRAY, TYPE_ERROR = "dancing_ndarray", "dancing_type_error"  # the symbols of two classes

_Wrapper = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)
# llvmlite's objects are never dropped, since a Ctrl-C that struck in a finalizer would be lost.
_kept: list[object] = []


class Code(NamedTuple):
    imports: list[str]  # the symbols that it needs from Python
    object_file: bytes


def target() -> list[str]:
    """What tells apart the machines that cannot share code."""
    facts = [llvmlite.__version__, llvm.get_process_triple(), llvm.get_host_cpu_name()]
    with suppress(RuntimeError):  # LLVM cannot list them everywhere
        facts.append(llvm.get_host_cpu_features().flatten())
    return facts


def link(symbol: str, code: Code) -> Callable[[tuple[Any, ...]], Any]:
    engine = _engine()
    for name in code.imports:
        llvm.add_symbol(name, ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, name)))
    _kept.append(object_file := llvm.ObjectFileRef.from_data(code.object_file))
    engine.add_object_file(object_file)
    engine.finalize_object()
    return _Wrapper(engine.get_function_address(symbol))


@cache
def _engine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.add_symbol(NDARRAY, id(np.ndarray))
    llvm.add_symbol(TYPE_ERROR, id(TypeError))
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.detach = engine.close = lambda: None  # a thread may be in our code as Python exits
    return engine
