"""Telling a file of solutions, which --output may replace, from a puzzle or anything else.

A listing has no header, so it is known by the shape of its solutions, which each command gives.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from dancing import Problem
from dancing.cli.spelling import spell_names
from dancing.runtime import files

Shape = Callable[[list[str]], bool]  # whether these lines are one solution

_HEAD_BYTES = 1 << 21  # by which to judge a file: more than the largest board
_OPTION = r"\S+:( .*)?|cost -?[0-9.]+( \(unproved\))?|\(no options\)"


def is_listing(file: Path, shape: Shape) -> bool:
    """Whether a file holds only solutions: as JSON Lines, or of this shape."""
    head = files.head(file, _HEAD_BYTES)
    *solutions, last = head.decode(errors="replace").split("\n\n")
    if len(head) < _HEAD_BYTES:
        solutions.append(last.removesuffix("\n"))
    elif not solutions:  # the start of a vast one
        solutions.append(last.rpartition("\n")[0])
    return head.startswith(b'{"options": [') or all(shape(each.split("\n")) for each in solutions)


def options_of(problem: Problem) -> Shape:
    """Numbered options. Most of their words are its items, even if it has been edited since."""

    @cache
    def names() -> set[str]:
        return set(re.findall(r"[^\s:]+", spell_names([*problem.primary, *problem.secondary])))

    def shape(lines: list[str]) -> bool:
        items = " ".join(line.partition(": ")[2] for line in lines)
        words = re.findall(r"(?<!\S)(?!\*[0-9])[^\s:|][^\s:]*", items)
        known = [word in names() or word.rpartition("*")[0] in names() for word in words]
        return every(_OPTION, lines) and 2 * sum(known) >= len(known)

    return shape


def every(pattern: str, texts: list[str]) -> bool:
    return all(map(re.compile(pattern).fullmatch, texts))
