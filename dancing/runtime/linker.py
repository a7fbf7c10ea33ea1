"""Making an object file callable, with llvmlite and without Numba."""

from __future__ import annotations

import ctypes
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from dancing.model.errors import Error
from dancing.runtime.entry import Linked

NDARRAY, TYPE_ERROR = "dancing_ndarray", "dancing_type_error"  # the symbols of two classes

_Wrapper = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)


class Code(NamedTuple):
    imports: list[str]  # the symbols that it needs from Python
    object_file: bytes


def target() -> list[object]:
    """What tells apart the machines that cannot share code."""
    llvm, _ = _llvm()
    facts = [llvm.llvm_version_info, llvm.get_process_triple(), llvm.get_host_cpu_name()]
    with suppress(RuntimeError):  # LLVM cannot list them everywhere
        facts.append(llvm.get_host_cpu_features().flatten())
    return facts


def link(symbol: str, code: Code) -> Linked:
    llvm, engine = _llvm()
    for name in code.imports:
        llvm.add_symbol(name, ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, name)))
    object_file = llvm.ObjectFileRef.from_data(code.object_file)
    engine.object_files.append(object_file)  # a Ctrl-C that struck in its finalizer would be lost
    engine.add_object_file(object_file)
    engine.finalize_object()
    return _Wrapper(engine.get_function_address(symbol))


@cache
def _llvm() -> tuple[Any, Any]:
    """The library, and the engine that holds our code."""
    try:
        import llvmlite.binding as llvm

        llvm.check_jit_execution()  # the engine does not, and the first call would crash
    except Exception as error:
        raise Error(f"cannot load the kernels: {error.__context__ or error}") from error
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.add_symbol(NDARRAY, id(np.ndarray))
    llvm.add_symbol(TYPE_ERROR, id(TypeError))
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.object_files = []
    engine.close = lambda: None  # a thread may be in our code as Python exits
    return llvm, engine
