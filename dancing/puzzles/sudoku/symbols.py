"""Working out which symbols a puzzle is written in, and which marks stand for blank."""

from collections.abc import Sequence
from string import ascii_lowercase, digits

from dancing.puzzles.kit import cell_name, shown
from dancing.puzzles.sudoku.board import Symbols, numerals
from dancing.puzzles.sudoku.layouts import BLANKS, Table


def decipher(table: Table, n: int) -> tuple[bytes, Symbols]:
    """The digit of each cell, and the symbols."""
    marks = _with_usual_blanks(table.marks, n)
    used = set(marks) - BLANKS
    plain = {mark: mark.lower().removeprefix("0") or "0" for mark in used}
    seen = set(plain.values())
    # Past size 9 zero is a symbol, where another mark stands for blank or no cell is blank at all.
    if n <= 9 or (BLANKS.isdisjoint(marks) and not len(used) == marks.count("0") == n):
        seen.discard("0")
    symbols = _alphabet(seen, n, table.spaced)
    digit_of = {symbol: digit for digit, symbol in enumerate(symbols, 1)}
    if strays := seen.difference(symbols):
        cell = next(k for k, mark in enumerate(marks) if plain.get(mark) in strays)
        place = divmod(cell, table.width)
        wanted = f"a blank or a symbol from {symbols[0]} to {symbols[-1]} in {cell_name(place)}"
        fault = f"expected {wanted}, but found {shown(marks[cell])}"
        raise table.named.error(table.lines[place[0]], fault)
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
