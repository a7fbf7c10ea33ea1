"""From an entry to an object file that stands alone, by way of Numba. For a child process only."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen

from dancing.model.errors import Error
from dancing.runtime import instructions, lanes
from dancing.runtime.arrays import parameters
from dancing.runtime.entry import Entry, entries, helpers
from dancing.runtime.fingerprint import fingerprint
from dancing.runtime.linker import Code
from dancing.runtime.wrapper import numba_type, wrap

# Without Numba's runtime, compiled code cannot allocate, and never pays for reference counts.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "no_rewrites": True,
}


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Keeps its LLVM code as it was before Numba made machine code of it, which rewrites its loops.

    Rewritten twice, some run a tenth slower.
    """

    def _finalize_specific(self) -> None:
        self.optimised = self._final_module.clone()
        super()._finalize_specific()


JITCPUCodegen._library_class = _Library
llvm.set_option("dancing", "--align-all-functions=6")  # on cache lines, for a steadier speed


def compile_entry(entry: Entry) -> Code:
    _show_numba_our_functions()
    kinds = parameters(entry.function)
    signature = tuple(map(numba_type, kinds.values()))
    dispatcher = _dispatcher(entry.function)
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature]

    body = llvm.parse_assembly(str(compiled.library.optimised))
    _hide(body, but=compiled.fndesc.mangled_name)  # so that linking drops what is not called
    module = llvm.parse_assembly(str(wrap(compiled, fingerprint(entry), kinds)))
    module.link_in(body)
    _hide(module, but=fingerprint(entry))
    module.verify()

    needed = [symbol.name for symbol in _symbols(module) if symbol.is_declaration]
    if lacking := [name for name in needed if name.startswith(("numba", "NRT"))]:
        raise Error(f"{entry.function.__name__} needs {lacking[0]}, from Numba's own library")
    imports = [name for name in needed if name.startswith(("Py", "_Py"))]
    return Code(imports, compiled.target_context.codegen()._tm.emit_object(module))


@cache
def _show_numba_our_functions() -> None:
    """Wherever compiled code can see one of them, put Numba's counterpart in its place."""
    functions = [*helpers, *(entry.function for entry in entries)]
    for scope in [vars(lanes), *(function.__globals__ for function in functions)]:
        for name, value in scope.items():
            if isinstance(value, Entry):
                scope[name] = _dispatcher(value.function)
            elif isinstance(value, FunctionType) and value in helpers:
                scope[name] = _dispatcher(value)
            elif isinstance(value, FunctionType) and value.__module__ == lanes.__name__:
                scope[name] = getattr(instructions, value.__name__)


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    return numba.njit(function, forceinline=function in helpers, **_OPTIONS)


def _symbols(module: Any) -> list[Any]:
    return [*module.functions, *module.global_variables]


def _hide(module: Any, but: str) -> None:
    for symbol in _symbols(module):
        if not symbol.is_declaration and symbol.name != but:
            symbol.linkage = "internal"
