"""A compiled function as Python sees it, and the lists of all that are declared."""

from __future__ import annotations

from collections.abc import Callable
from functools import update_wrapper
from typing import Any

Linked = Callable[[tuple[Any, ...]], Any]  # machine code, which takes its arguments as a tuple

entries: list[Entry] = []
helpers: set[Callable[..., Any]] = set()


class Entry:
    def __init__(self, function: Callable[..., Any], await_code: Callable[[Entry], Linked]) -> None:
        update_wrapper(self, function)
        self.function = function
        self.linked: Linked | None = None
        self._await_code = await_code
        self._arity = function.__code__.co_argcount

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if named or len(arguments) != self._arity:
            from inspect import signature

            bound = signature(self.function).bind(*arguments, **named)
            bound.apply_defaults()
            arguments = bound.args
        result = (self.linked or self._await_code(self))(arguments)
        if type(result) is bytes:  # an exception, such as a failed check of an index
            import pickle

            exception, details, _ = pickle.loads(result)
            raise exception(*details or ())
        return result
