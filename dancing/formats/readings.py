"""Reading without guessing: a text has one reading, or it is refused.

Each way to read a text is a small strict reader, which fits it or raises `InputError`.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from dancing.formats.text import Named
from dancing.model.errors import InputError

_T = TypeVar("_T")


class Reading(NamedTuple, Generic[_T]):
    """One way to read a text."""

    meaning: str  # completes "this can be read as": "two layers"
    choice: str  # what picks it, by its flag and its keyword: "--layers, or layers=True"
    read: Callable[[], _T]


class Unlike(InputError):
    """The text is plainly of another kind, so any other reader's reason is worth more."""


def only_reading(
    source: Named, readings: Iterable[Reading[_T]], same: Callable[[_T, _T], bool] = operator.eq
) -> _T:
    """What every reading that fits agrees on.

    If none fits, the error is that of the one which reached the latest line, or else the first.
    """
    fitting: list[tuple[Reading[_T], _T]] = []
    errors = []
    for reading in readings:
        try:
            result = reading.read()
        except InputError as error:
            errors.append(error)
            continue
        if not any(same(result, other) for _, other in fitting):
            fitting.append((reading, result))
    if not fitting:
        raise max(errors, key=lambda e: -1 if isinstance(e, Unlike) else e._line) from None
    if len(fitting) > 1:
        ways = " or ".join(f"as {reading.meaning} ({reading.choice})" for reading, _ in fitting)
        raise source.error(None, f"this can be read {ways}")
    return fitting[0][1]
