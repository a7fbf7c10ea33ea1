"""Counting what a large text holds, so that one past a limit is refused before it is read.

The counts leave out whatever is in doubt. The readers check again, exactly, as they go.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

import numpy as np

from dancing.formats.text import Block, Text
from dancing.model import limits

_PIECE = 1 << 20


def count_words(string: str) -> int:
    """`len(string.split())`, where spaces are ASCII, without making the words."""
    words = 0
    for start in range(0, len(string), _PIECE):
        piece = (string[start - 1] if start else " ") + string[start : start + _PIECE]
        inside = np.frombuffer(piece.encode(errors="replace"), np.uint8) > ord(" ")
        words += int(np.count_nonzero(inside[1:] > inside[:-1]))
    return words


def require_room(
    text: Text, blocks: Iterable[Block], comment: str, count_entries: Callable[[str], int]
) -> None:
    """Check `blocks` that have an option on each line, unless it begins with `comment`."""
    size = len(text.string)
    many_entries = size >= 2 * limits.ENTRIES
    many_lines = size >= 2 * limits.OPTIONS and text.string.count("\n") >= limits.OPTIONS
    options = entries = 0
    for _, string in blocks if many_lines or many_entries else ():
        if comment[0] in string:
            string = re.sub(rf"\n[ \t]*{re.escape(comment)}.*", "", "\n" + string)
        if many_lines:
            marks = f"{string}\n".encode(errors="replace").translate(None, b' \t,;"')
            ends = np.frombuffer(marks, np.uint8) == ord("\n")
            options += int(np.count_nonzero(ends[1:] > ends[:-1]))
        entries += count_entries(string) if many_entries else 0
    with text.at(None):
        limits.require_within(options, limits.OPTIONS, "options")
        limits.require_within(entries, limits.ENTRIES, "entries")
