"""The types of an entry's parameters, as its annotations give them.

A parameter is an `int`, a `float`, a `bool`, an array, or a NamedTuple of those. `NDArray[dtype]`
has one dimension, and `Annotated[NDArray[dtype], n]` has n.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

Ints2D = Annotated[NDArray[np.int32], 2]
Longs2D = Annotated[NDArray[np.int64], 2]
Longs3D = Annotated[NDArray[np.int64], 3]


class Array(NamedTuple):
    dtype: str
    dimensions: int


class Record(NamedTuple):
    named_tuple: type
    fields: dict[str, Kind]

    def __repr__(self) -> str:
        return repr(self.fields)  # the same wherever the class lives


Kind = type | Array | Record


def parameters(function: Callable[..., Any]) -> dict[str, Kind]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    return {name: _kind(function.__annotations__.get(name), function.__module__) for name in names}


@cache
def _kind(annotation: Any, module: str) -> Kind:
    text = getattr(annotation, "__forward_arg__", annotation)
    hint = eval(text, vars(sys.modules[module])) if isinstance(text, str) else text
    if hint in (int, float, bool):
        return hint  # type: ignore[no-any-return]
    if hasattr(hint, "_fields"):
        fields = {name: _kind(hint.__annotations__[name], hint.__module__) for name in hint._fields}
        return Record(hint, fields)
    array, dimensions = get_args(hint) if get_origin(hint) is Annotated else (hint, 1)
    if not get_args(array):
        raise TypeError(f"an entry in {module} cannot take a parameter of type {text}")
    element = get_args(array)[-1]  # before NumPy 2.5, within a dtype[...]
    return Array(np.dtype((get_args(element) or [element])[0]).name, dimensions)
