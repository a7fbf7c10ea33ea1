"""Collections as callers give them, refused where a part of what they say would be ignored."""

import reprlib
from collections.abc import Container, Mapping
from numbers import Real
from typing import Any

import numpy as np

from dancing.model.errors import InputError


def listed(values: Any, what: str, names: Container[Any] = ()) -> list[Any]:
    """A mapping gives its keys, and a string its letters unless it is one of the `names`."""
    if type(values) in (list, tuple):
        return list(values)
    if isinstance(values, str) and len(values) > 1 and values in names:
        raise InputError(f"{values!r} can be one item, written [{values!r}], or its letters")
    valued = isinstance(values, Mapping) and any(value is not None for value in values.values())
    for key, value in values.items() if valued else ():
        if not (isinstance(value, Real | np.bool_) and value == 1):
            raise InputError(
                f"the {reprlib.repr(value)} given for {key!r} would be ignored: list just the "
                f"{what} that count, as in [key for key, value in mapping.items() if value]"
            )
    try:
        members = iter(values)
    except TypeError:
        raise InputError(f"expected a list of {what}, not {reprlib.repr(values)}") from None
    return list(members)
