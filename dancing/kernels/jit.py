"""The two decorators of compiled code. Importing this module loads Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from dancing.kernels.cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime, compiled code cannot allocate, and never pays for reference counts.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}


def helper(function: Function) -> Function:
    """Compile a function into the compiled functions that call it. Python cannot call it."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(function, **options))


def entry(function: Function) -> Function:
    """Compile a function for Python to call, always with the same types, and keep it on disk."""
    folder = cache_folder()
    usual_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)  # read only now, so the user's own functions don't move
    try:
        return cast(Function, numba.njit(function, cache=bool(folder), nogil=True, **_OPTIONS))
    finally:
        numba.config.CACHE_DIR = usual_folder
