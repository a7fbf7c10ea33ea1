"""The file format of Grizzly: lines of symbols, `%%`, and a clue on each line."""

import re

from dancing import InputError
from dancing.puzzles.kit import Source, read_text, require_within, shown
from dancing.puzzles.logic.clues import Clue
from dancing.puzzles.logic.puzzle import MOST_CLUES, Logic, Symbols

_WORD = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|“([^“”]*)”(?!\S)|(\S+)')


def read(source: Source) -> Logic:
    """Read a puzzle from a path, an open file, or "-" for standard input."""
    text = read_text(source)
    lines = [line for line in text.lines() if not line.text.lstrip().startswith("#")]
    divider = next((k for k, line in enumerate(lines) if line.text.strip() == "%%"), 0)
    if not divider:
        raise text.error(None, "expected lines of symbols, a line that holds only %%, and clues")
    for line in lines[divider + 1 :]:
        if line.text.strip() == "%%":
            raise text.error(line, "a second line %%: a file holds only one puzzle")
    symbols, clues = Symbols(), []
    for line in lines[:divider]:
        with text.at(line.number):
            symbols.add_line(tuple(_words(line.text)))
    for line in lines[divider + 1 :]:
        with text.at(line.number):
            operator, *named = _words(line.text)
            clues.append(Clue(operator, named, line.number))
            symbols.require_known(clues[-1])
            require_within(len(clues), MOST_CLUES, "clues")
    return Logic(symbols.lines, clues)


def _words(line: str) -> list[str]:
    words = []
    for match in _WORD.finditer(line):
        quoted, curly, bare = match.groups("")
        if bare.startswith(('"', "“")):
            raise InputError(f"expected a closing quote, and a space after it, for {shown(bare)}")
        words.append(bare or curly or quoted.replace('""', '"'))
    return words
