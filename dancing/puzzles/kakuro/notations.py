"""The ways in which a kakuro's cells are written."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.kakuro.board import Clue, Square
from dancing.puzzles.kit import shown, whole_number

_BACKSLASH_CLUE = re.compile(r"([0-9]{0,3})\\([0-9]{0,3})")
_KAK_CLUE = re.compile(r"(?:C([0-9]{1,3}))?(?:F([0-9]{1,3}))?", re.IGNORECASE)
_DIGITS = {str(digit): digit for digit in range(10)}


class Notation(NamedTuple):
    square: Callable[[str], Square | None]  # None for a token that is no cell
    expected: str


def _csv_square(token: str) -> Square | None:
    number = whole_number(token)
    if number is None or not -1 <= number <= 9999:
        return None
    return Clue(*divmod(max(number, 0), 100)) if number else 0


def _pasted_square(token: str) -> Square | None:
    number = whole_number(token)
    if number in (-1, 0):
        return Clue() if number else 0
    if number is None or not 0 < number < 100_000 or number % 10:
        return None
    return Clue(down=number // 10 % 100, across=number // 1000)


def _backslash_square(token: str) -> Square | None:
    if token in ("-", "#"):
        return Clue()
    if token == "." or set(token) == {"_"}:
        return 0
    return _clue(_BACKSLASH_CLUE, token) if "\\" in token else _DIGITS.get(token)


def _kak_square(token: str) -> Square | None:
    if token in ("*", "?"):
        return Clue() if token == "*" else 0
    return _clue(_KAK_CLUE, token) if token[:1].isalpha() else _DIGITS.get(token)


def _clue(pattern: re.Pattern[str], token: str) -> Clue | None:
    match = pattern.fullmatch(token)
    return Clue(int(match[1] or 0), int(match[2] or 0)) if match else None


CSV = Notation(_csv_square, "0, -1, or 100 times the sum down plus the sum across")
PASTED = Notation(_pasted_square, "0, -1, or 1000 times the sum across plus 10 times the sum down")
BACKSLASH = Notation(
    _backslash_square, "a clue such as 17\\4, - for black, . for white, or a digit"
)
KAK = Notation(_kak_square, "a clue such as C17F4, * for black, ? for white, or a digit")


def parse_row(tokens: Sequence[str], notation: Notation) -> list[Square]:
    squares = []
    for column, token in enumerate(tokens, 1):
        if (square := notation.square(token)) is None:
            found = shown(token) if token else "nothing"
            raise InputError(f"column {column}: expected {notation.expected}, but found {found}")
        squares.append(square)
    return squares


def notation_of(tokens: Sequence[str]) -> Notation:
    """The notation that fits the tokens, or else comes nearest.

    Only whole numbers fit more than one, and those alone are CSV.
    """
    tally = Counter(tokens).items()
    return max(
        (CSV, BACKSLASH, KAK),
        key=lambda notation: sum(
            times for token, times in tally if notation.square(token) is not None
        ),
    )


def is_cell(token: str) -> bool:
    return any(notation.square(token) is not None for notation in (CSV, BACKSLASH, KAK))
