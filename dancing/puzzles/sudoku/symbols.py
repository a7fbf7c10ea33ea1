"""Working out which symbols a puzzle is written in, and which marks stand for blank."""

from collections.abc import Sequence
from math import isqrt
from string import ascii_lowercase, digits

from dancing import InputError
from dancing.puzzles.kit import cell_name, shown
from dancing.puzzles.sudoku.board import Symbols, numerals

BLANKS = frozenset(["", *".-+_*"])


class StrayMark(InputError):
    """A cell holds something that is not one of its puzzle's symbols."""

    def __init__(self, message: str, cell: int) -> None:
        super().__init__(message)
        self.cell = cell


def decipher(marks: Sequence[str], n: int, spaced: bool) -> tuple[bytes, Symbols]:
    """The digit of each cell, and the symbols. Only `spaced` marks may be numbers above 9."""
    marks = _with_usual_blanks(marks, n)
    used = set(marks) - BLANKS
    plain = {mark: mark.lower().removeprefix("0") or "0" for mark in used}
    seen = set(plain.values())
    if not _zero_is_a_symbol(marks, n):
        seen.discard("0")
    symbols = _alphabet(seen, n, spaced)
    digit_of = {symbol: digit for digit, symbol in enumerate(symbols, 1)}
    if strays := seen.difference(symbols):
        cell = next(k for k, mark in enumerate(marks) if plain.get(mark) in strays)
        place = cell_name(divmod(cell, isqrt(len(marks))))
        wanted = f"a blank or a symbol from {symbols[0]} to {symbols[-1]}"
        raise StrayMark(f"expected {wanted} in {place}, but found {shown(marks[cell])}", cell)
    cells = bytes([digit_of.get(plain.get(mark, ""), 0) for mark in marks])
    return cells, tuple(map(str.upper, symbols)) if "".join(used).isupper() else symbols


def _with_usual_blanks(marks: Sequence[str], n: int) -> Sequence[str]:
    """Where no other mark is blank, `?` is; and so is `x`, unless it may be one of the letters."""
    used = set(marks)
    if len(odd := used & set("?xX")) != 1 or used & BLANKS or (n <= 9 and "0" in used):
        return marks
    blank = odd.pop()
    if len(used) > 1 and (blank == "?" or marks.count(blank) > n or used & set("123456789")):
        return ["." if mark == blank else mark for mark in marks]
    return marks


def _zero_is_a_symbol(marks: Sequence[str], n: int) -> bool:
    """Past size 9 it is, where another mark stands for blank or no cell is blank at all."""
    if n <= 9 or "0" not in marks:
        return False
    if not BLANKS.isdisjoint(marks):
        return True
    return len(set(marks)) == n and marks.count("0") == n


def _alphabet(seen: set[str], n: int, spaced: bool) -> Symbols:
    """The usual set of symbols that holds most of those seen, or else the puzzle's own letters."""
    characters = digits + ascii_lowercase
    usual = [tuple(characters[first : first + n]) for first in (1, 0, 10)]
    if n <= 9:
        del usual[1]
    elif spaced:
        usual = [numerals(n), numerals(n, 0), *usual]
    best = max(usual, key=lambda symbols: len(seen.intersection(symbols)))
    if len(seen) == n and all(len(mark) == 1 and mark.isalpha() for mark in seen):
        return tuple(sorted(seen))
    return best
