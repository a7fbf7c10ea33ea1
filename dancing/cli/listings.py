"""Telling a file of solutions, which --output may replace, from a puzzle or anything else.

A listing has no header, so it is known by the shape of its solutions.
"""

import re
from collections.abc import Callable

from dancing.search.output import HEAD_BYTES, is_json_listing

Shape = Callable[[list[str]], bool]  # whether these lines are one solution

_OPTION = r"[0-9]+:( .*)?|cost -?[0-9.]+( \(unproved\))?|\(no options\)"
_QUEENS_ROW = r"(\. )*+Q( \.)*+"
_KAKURO_CELL = r"-|[1-9]|[0-9]*\\[0-9]*"
_TILING_ROW = r"[ /\\]*+([A-Za-z.|-]([ /\\]++|$))++"
_SAMURAI_ROW = r"[^\W0_]{9}.{3}[^\W0_]{9}|-{6}[^\W0_]{9}-{6}"


def is_listing(head: bytes, also: Shape | None = None) -> bool:
    """Whether a file that begins so holds only solutions: of any puzzle, or shaped `also`."""
    *solutions, last = head.decode(errors="replace").split("\n\n")
    if len(head) < HEAD_BYTES:
        solutions.append(last)
    elif not solutions:  # the start of a vast one
        solutions.append(last.rpartition("\n")[0])
    blocks = [solution.removesuffix("\n").split("\n") for solution in solutions]
    if is_json_listing(head) or all(_every(_OPTION, lines) for lines in blocks):
        return True
    shapes = filter(None, [_queens, _sudoku, _kakuro, _tiling, also])
    return len(set(map(len, blocks))) == 1 and any(all(map(shape, blocks)) for shape in shapes)


def tiling_with_gaps(lines: list[str]) -> bool:
    """It looks like a position, so it counts only where gaps are allowed."""
    marks = set("".join(lines))
    on_a_grid = len(set(map(len, lines))) == 1 or any(line[:1] in " /\\" for line in lines)
    is_empty_board = not marks.isdisjoint("xo") and marks <= set("xo .|-")
    return _every(_TILING_ROW, lines) and on_a_grid and not is_empty_board


def _tiling(lines: list[str]) -> bool:
    return tiling_with_gaps(lines) and not any("." in line for line in lines)


def _queens(lines: list[str]) -> bool:
    return _every(_QUEENS_ROW, lines)


def _kakuro(lines: list[str]) -> bool:
    cells = " ".join(lines).split()
    return _every(_KAKURO_CELL, cells) and any("\\" in cell for cell in cells)


def _sudoku(lines: list[str]) -> bool:
    rows = [sorted(line.split() if " " in line else line) for line in lines]
    symbols = sorted({symbol for symbol in rows[0] if symbol.isalnum()})
    return rows == [symbols] * len(symbols) or _every(_SAMURAI_ROW, lines)


def _every(pattern: str, texts: list[str]) -> bool:
    return all(map(re.compile(pattern).fullmatch, texts))
