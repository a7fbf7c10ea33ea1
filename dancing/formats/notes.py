"""Notes: comments in a DLX file that hold what Knuth's format cannot. See docs/formats.md."""

import ast
import math
import numbers
import warnings
from collections.abc import Hashable
from decimal import Decimal
from typing import Any

from dancing.formats.options import read_cost
from dancing.formats.text import shown
from dancing.model.errors import InputError

MARK = "|@"
VERSIONS = "1", "2", "3"  # the second adds `unbounded`, and the third `objective`


class Notes:
    """What the notes of a file have said so far. Before `|@dancing` they are plain comments."""

    def __init__(self) -> None:
        self.items: dict[str, Hashable] = {}  # by name in the file: the real name
        self.colors: dict[str, Hashable] = {}
        self.helpers: set[str] = set()
        self.unbounded: set[str] = set()
        self.labels: dict[int, Any] = {}
        self.excluded: list[int] = []
        self.objective: tuple[int, int | Decimal] = 1, 0  # its sign and its constant
        self._active = False

    def take(self, comment: str, next_option: int, after_items: bool) -> str | None:
        """Take in a comment. If it holds an option, return that."""
        if not comment.startswith(MARK):
            return None
        word, rest = _first_word(comment.removeprefix(MARK))
        if word == "dancing":
            if rest not in VERSIONS:
                raise InputError(
                    f"expected notes of version 1 to {VERSIONS[-1]}, not {shown(rest)}"
                )
            self._active = True
        elif not self._active:
            return None
        elif word in ("item", "color"):
            token, original = _first_word(rest)
            (self.items if word == "item" else self.colors)[token] = _value(original, hashable=True)
        elif word == "helpers" and not after_items:
            self.helpers.update(rest.split())
        elif word == "unbounded" and not after_items:
            self.unbounded.update(rest.split())
        elif word == "objective" and (sense := _first_word(rest))[0] in ("+", "-"):
            self.objective = int(sense[0] + "1"), read_cost([sense[1]])
        elif word == "label":
            self.labels[next_option] = _value(rest)
        elif word in ("empty", "excluded") and after_items:
            if word == "excluded":
                self.excluded.append(next_option)
            return rest
        else:
            raise InputError(f"the note {shown(MARK + word)} is unknown or out of place")
        return None


def note(word: str, *parts: str) -> str:
    return " ".join([MARK + word, *parts])


def storable(value: Any) -> Any:
    """An equal value that can be written as a Python literal; failing that, the value's repr."""
    match value:
        case None | bool() | bytes():
            return value
        case str():
            return "".join(value)
        case numbers.Integral():
            return int(value)
        case float() if math.isfinite(value):
            return float(value)
        case tuple():
            return tuple(map(storable, value))
        case list():
            return list(map(storable, value))
        case dict():
            return {storable(key): storable(item) for key, item in value.items()}
    return repr(value)


def _first_word(text: str) -> tuple[str, str]:
    word, rest, *_ = *text.split(maxsplit=1), "", ""
    return word, rest


def _value(literal: str, hashable: bool = False) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(literal)
        hash(value if hashable else None)
    except (SyntaxError, ValueError, TypeError, OverflowError, MemoryError, RecursionError):
        wanted = "a Python literal" + " that can be hashed" * hashable
        raise InputError(f"expected {wanted}, but found {shown(literal)}") from None
    return value
