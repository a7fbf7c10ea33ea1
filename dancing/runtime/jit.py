"""The two decorators of compiled code, which is the subset of Python that Numba can compile.

Such code cannot allocate or raise, and nothing checks its indices. Its globals are constants.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

entries: list[Entry] = []
helpers: set[Callable[..., Any]] = set()


def helper(function: Function) -> Function:
    """Compile a function into the compiled functions that call it."""
    helpers.add(function)
    return function


def entry(function: Function) -> Function:
    """Compile a function for Python to call, with the types in its annotations (see `arrays`).

    It returns nothing, a number or a tuple of numbers, and other threads run meanwhile. A call
    waits for the compiler if need be; `loading.ready` says whether it would.
    """
    entries.append(Entry(function))
    return cast(Function, entries[-1])


class Entry:
    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self.function = function
        self.linked: Callable[[tuple[Any, ...]], Any] | None = None
        self._arity = function.__code__.co_argcount

    @cached_property
    def key(self) -> str:
        """The name of its machine code."""
        from dancing.runtime.fingerprint import fingerprint

        return fingerprint(self.function)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if named or len(arguments) != self._arity:
            from inspect import signature

            bound = signature(self.function).bind(*arguments, **named)
            bound.apply_defaults()
            arguments = bound.args
        result = (self.linked or self._await_code())(arguments)
        if type(result) is bytes:  # an exception, such as a failed check of an index
            import pickle

            exception, details, _ = pickle.loads(result)
            raise exception(*details or ())
        return result

    def _await_code(self) -> Callable[[tuple[Any, ...]], Any]:
        from dancing.runtime.loading import await_entry

        return await_entry(self)
