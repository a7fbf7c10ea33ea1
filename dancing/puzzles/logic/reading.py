"""The file format of Grizzly: lines of symbols, `%%`, and a clue on each line."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from dancing import InputError
from dancing.puzzles import kit
from dancing.puzzles.kit import Line, Reading, Source, Text, read_text, shown
from dancing.puzzles.logic.clues import Clue
from dancing.puzzles.logic.puzzle import MOST_CLUES, MOST_LINES, Logic, Symbols

_WORD = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|“([^“”]*)”(?!\S)|(\S+)')
_HASHED = re.compile(r'\s*#(\d|[^\s#].*[\s,;]["“]?#\S)')  # such as the numbers of houses
_Parted = tuple[Logic, list[Line]]  # a puzzle, and the next one's lines of symbols


def read(source: Source) -> Logic:
    """Read a puzzle from a path, an open file, or "-" for standard input."""
    first, *more = _puzzles(text := read_text(source))
    if more:
        raise text.error(more[0].line, "a second puzzle begins: read_each reads several")
    return first


def read_each(source: Source) -> Iterator[Logic]:
    """Each puzzle of a file that has blank lines between them."""
    return iter(_puzzles(read_text(source)))


def _puzzles(text: Text) -> list[Logic]:
    parts: list[list[Line]] = [[]]  # each but the first begins with a divider
    for line in text.lines():
        if line.text.strip() == "%%":
            parts.append([line])
        elif not line.text.lstrip().startswith("#"):
            parts[-1].append(line)
    if len(parts) < 2 or not parts[0]:
        raise text.error(None, "expected lines of symbols, a line that holds only %%, and clues")
    head, puzzles = parts[0], []
    for part in parts[1:-1]:
        if len(part) < 2:
            raise text.error(part[0], "expected lines of symbols between this %% and the next")
        last = part is parts[-2] and len(parts[-1]) == 1
        puzzle, head = kit.only_reading(text, _partings(text, head, part, last))
        puzzles.append(puzzle)
    puzzles += [_puzzle(text, head, parts[-1][1:])] if head else []
    widths = {len(puzzle.lines[0]) for puzzle in puzzles}
    _require_no_symbols_in_comments(text, widths, divider=parts[-1][0])
    return puzzles


def _require_no_symbols_in_comments(text: Text, widths: set[int], divider: Line) -> None:
    """Below the last `divider` there can only be clues."""
    for line in takewhile(lambda line: line.number < divider.number, text.lines()):
        if _HASHED.match(line.text) and widths & {line.text.count("#"), _width(line.text)}:
            doubt = "a comment (put a space after the first #) or as symbols (quote them)"
            raise text.error(line, f"this can be read as {doubt}")


def _partings(
    text: Text, head: list[Line], part: list[Line], last: bool
) -> Iterator[Reading[_Parted]]:
    """Where its clues may end, and the next puzzle's symbols begin: at the widest gaps.

    Where the `last` line of the file follows, that may be a %% which only closes the clues.
    """

    def parted(k: int) -> _Parted:
        _symbols(text, part[k:])
        return _puzzle(text, head, part[1:k]), part[k:]

    gaps = {k: part[k].number - part[k - 1].number for k in range(1, len(part))[-MOST_LINES:]}
    widest = max(gaps.values())
    for k in reversed([k for k in gaps if gaps[k] == widest]):
        meaning = f"a new puzzle from line {part[k].number}"
        yield Reading(meaning, "put more blank lines above it", partial(parted, k))
    if last:
        yield Reading("clues to the end", "delete the last %%", partial(parted, len(part)))


def _puzzle(text: Text, head: list[Line], lines: list[Line]) -> Logic:
    symbols, clues = _symbols(text, head), []
    for line in lines:
        with text.at(line.number):
            operator, *named = _words(line.text)
            clues.append(Clue(operator, named, line.number))
            symbols.require_known(clues[-1])
            kit.require_within(len(clues), MOST_CLUES, "clues")
    puzzle = Logic(symbols.lines, clues)
    puzzle.line = head[0].number
    return puzzle


def _symbols(text: Text, lines: list[Line]) -> Symbols:
    symbols = Symbols()
    if lines and all(line.text.split()[0].endswith(":") for line in lines):
        raise text.error(lines[0], "these lines may begin with labels: delete those, or quote them")
    for line in lines:
        with text.at(line.number):
            symbols.add_line(tuple(_words(line.text)))
        text.require_legible(symbols.lines[-1])
    return symbols


def _width(line: str) -> int:
    return len(_WORD.findall(line))


def _words(line: str) -> list[str]:
    words = []
    for match in _WORD.finditer(line):
        quoted, curly, bare = match.groups("")
        if bare.startswith(('"', "“")):
            raise InputError(f"expected a closing quote, and a space after it, for {shown(bare)}")
        words.append(bare or curly or quoted.replace('""', '"'))
    return words
