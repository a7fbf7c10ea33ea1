"""Symbols that move together, because clues fix the distances between their columns."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from dancing.puzzles.logic.clues import Clue

_STEPS = {"=": 0, "1": 1}
# About how much a clue narrows things down, in the logarithm of the ways that it leaves.
_TIGHTNESS = {"!": 0.15, "<": 0.7, ">": 0.7, "A": 1.7, "i": 1.0, "p": 2.0, "^": 0.05, "X": 0.05}
_HEAD_START = 0.3  # the share of a bond that counts before its other end is placed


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


def most_entangled_first(
    blocks: Sequence[Block], lines: Sequence[Sequence[str]], clues: Sequence[Clue]
) -> list[Block]:
    """An order in which each block is the one most tightly bound to those before it.

    The search breaks ties by the order of items. Keeping related blocks together lets it meet a
    contradiction soon after the guess that caused it, and not under many idle ones.
    """
    block_of = {symbol: block for block in blocks for symbol in block.offsets}
    groups = [(line, _TIGHTNESS["!"]) for line in lines]
    groups += [(clue.symbols, _TIGHTNESS.get(clue.operator, 0.0)) for clue in clues]
    bonds = defaultdict(list)
    pull = {block: -math.log(len(block.positions) or 0.01) for block in blocks}
    for symbols, tightness in groups:
        members = list(dict.fromkeys(block_of[symbol] for symbol in symbols))
        for block in members if len(members) > 1 else ():
            bonds[block].append((members, tightness))
            pull[block] += tightness * _HEAD_START
    order = []
    while pull:
        order.append(chosen := max(pull, key=pull.__getitem__))
        del pull[chosen]
        for members, tightness in bonds[chosen]:
            for block in members:
                if block in pull:
                    pull[block] += tightness
    return order
