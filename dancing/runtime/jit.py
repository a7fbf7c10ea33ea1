"""The two decorators of compiled code, which is the subset of Python that Numba can compile.

Such code cannot allocate or raise, and nothing checks its indices. Its globals are constants.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from dancing.runtime.entry import Entry, entries, helpers
from dancing.runtime.loading import await_entry

Function = TypeVar("Function", bound=Callable[..., Any])


def helper(function: Function) -> Function:
    """Compile a function into the compiled functions that call it."""
    helpers.add(function)
    return function


def entry(function: Function) -> Function:
    """Compile a function for Python to call, with the types in its annotations (see `arrays`).

    It returns nothing, a number or a tuple of numbers, and other threads run meanwhile. A call
    waits for the compiler if need be; `loading.ready` says whether it would.
    """
    entries.append(Entry(function, await_entry))
    return cast(Function, entries[-1])
