"""Symbols that move together, because clues fix the distances between their columns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from dancing.puzzles.logic.clues import Clue

_STEPS = {"=": 0, "1": 1}


@dataclass(frozen=True, eq=False)
class Block:
    """Symbols that `=` and `1` clues tie to each other. The first line is tied in the same way.

    Attributes:
        offsets: The column of each symbol, less the block's *position*: that of its first symbol.
        positions: Those where the block fits. There are none if its ties contradict each other.
    """

    offsets: dict[str, int]
    positions: range


def find_blocks(lines: Sequence[Sequence[str]], clues: Sequence[Clue]) -> Iterator[Block]:
    """The blocks of a puzzle. Each symbol is in one."""
    ties = _ties(lines[0], clues)
    line_of = {symbol: k for k, line in enumerate(lines) for symbol in line}
    seen: set[str] = set()
    for first in line_of:
        if first in seen:
            continue
        offsets, reached, sound = {first: 0}, [first], True
        for symbol in reached:
            for other, step in ties[symbol]:
                if other not in offsets:
                    reached.append(other)
                sound &= offsets.setdefault(other, offsets[symbol] + step) == offsets[symbol] + step
        sound &= len({(line_of[symbol], offsets[symbol]) for symbol in offsets}) == len(offsets)
        seen.update(offsets)
        fitting = range(-min(offsets.values()), len(lines[0]) - max(offsets.values()))
        yield Block(offsets, fitting if sound else range(0))


def _ties(first_line: Sequence[str], clues: Sequence[Clue]) -> dict[str, list[tuple[str, int]]]:
    """By symbol: the others tied to it, and how many columns to its right each is."""
    chains = [(clue.symbols, _STEPS[clue.operator]) for clue in clues if clue.operator in _STEPS]
    ties = defaultdict(list)
    for symbols, step in [(first_line, 1), *chains]:
        for left, right in pairwise(symbols):
            ties[left].append((right, step))
            ties[right].append((left, -step))
    return ties
