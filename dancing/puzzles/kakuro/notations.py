"""The ways in which a kakuro's cells are written."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.kakuro.board import Clue, Square
from dancing.puzzles.kit import shown, whole_number


class Notation(NamedTuple):
    white: re.Pattern[str]  # a number among these is the cell's digit
    black: re.Pattern[str]  # with the groups `down` and `across`
    expected: str

    def square(self, token: str) -> Square | None:
        """None for a token that is no cell."""
        if self.white.fullmatch(token):
            return whole_number(token) or 0
        clue = self.black.fullmatch(token)
        return Clue(int(clue["down"] or 0), int(clue["across"] or 0)) if clue else None


CSV = Notation(
    re.compile("[-+]?0+"),
    re.compile(r"-0*1|\+?0*(?P<down>[0-9]{0,2}?)(?P<across>[0-9]{1,2})"),
    "0, -1, or 100 times the sum down plus the sum across",
)
PASTED = Notation(
    CSV.white,
    re.compile(r"-0*1|\+?0*(?P<across>[0-9]{0,2}?)(?P<down>[0-9]{1,2})0"),
    "0, -1, or 1000 times the sum across plus 10 times the sum down",
)
BACKSLASH = Notation(
    re.compile(r"[.0-9]|_+"),
    re.compile(r"[-#]|(?P<down>[0-9]{0,3})\\(?P<across>[0-9]{0,3})"),
    "a clue such as 17\\4, - for black, . for white, or a digit",
)
KAK = Notation(
    re.compile(r"[?0-9]"),
    re.compile(r"(?i)\*|(?=.)(C(?P<down>[0-9]{1,3}))?(F(?P<across>[0-9]{1,3}))?"),
    "a clue such as C17F4, * for black, ? for white, or a digit",
)
_IN_TABLES = CSV, BACKSLASH, KAK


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
    return max(_IN_TABLES, key=lambda way: sum(n for t, n in tally if way.square(t) is not None))


def is_cell(token: str) -> bool:
    return any(notation.square(token) is not None for notation in _IN_TABLES)
