"""Making an object file callable, without Numba.

llvmlite can link it on any machine, but loading it adds a fifth to a short command's time, and 50
MB. On the commonest machine, `elf` can.
"""

from __future__ import annotations

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dancing.model.errors import Error
from dancing.runtime import elf
from dancing.runtime.entry import Linked

NDARRAY, TYPE_ERROR = "dancing_ndarray", "dancing_type_error"  # the symbols of two classes

_CLASSES = {NDARRAY: np.ndarray, TYPE_ERROR: TypeError}
_LINUX_X86 = sys.platform == "linux" and os.uname().machine == "x86_64"
_Wrapper = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)


class Code(NamedTuple):
    imports: list[str]  # the symbols that it needs from Python
    object_file: bytes


def target() -> list[object]:
    """What tells apart the machines that cannot share code."""
    with suppress(OSError):
        if _LINUX_X86:
            with Path("/proc/cpuinfo").open() as file:
                lines = file.read(8192).split("\n\n")[0].splitlines()
            return [line for line in lines if line.startswith(("cpu family", "model\t", "flags"))]
    llvm, _ = _llvm()
    facts = [llvm.llvm_version_info, llvm.get_process_triple(), llvm.get_host_cpu_name()]
    with suppress(RuntimeError):  # LLVM cannot list them everywhere
        facts.append(llvm.get_host_cpu_features().flatten())
    return facts


def link(symbol: str, code: Code) -> Linked:
    with suppress(LookupError):
        if _LINUX_X86:
            return _Wrapper(elf.load(code.object_file, symbol, _address_of))
    llvm, engine = _llvm()
    for name in (*_CLASSES, *code.imports):
        llvm.add_symbol(name, _address_of(name))
    object_file = llvm.ObjectFileRef.from_data(code.object_file)
    engine.object_files.append(object_file)  # a Ctrl-C that struck in its finalizer would be lost
    engine.add_object_file(object_file)
    engine.finalize_object()
    return _Wrapper(engine.get_function_address(symbol))


def _address_of(symbol: str) -> int:
    if symbol in _CLASSES:
        return id(_CLASSES[symbol])
    try:
        return ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, symbol))
    except ValueError:
        raise LookupError(symbol) from None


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
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.object_files = []
    engine.close = lambda: None  # a thread may be in our code as Python exits
    return llvm, engine
