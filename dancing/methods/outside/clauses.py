"""A problem as clauses. Variables count from 1: the options, the paints, and then helpers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

import numpy as np

from dancing.methods.outside.instance import Instance, grouped
from dancing.model.errors import Error

Clauses = Iterator[Sequence[int]]

_MOST_PAIRED = 6  # literals, for which a clause for each pair is the least
_LARGEST_COUNTER = 200_000  # cells; a sorting network is smaller, but propagates more slowly
_MOST_CELLS = 5_000_000  # of all counters and networks


class Encoder:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._first_paint = instance.size + 1
        self._top = instance.size + len(instance.painted)
        self._cells = 0

    def clauses(self) -> Clauses:
        instance = self._instance
        paints = self._first_paint + np.arange(len(instance.painted))
        users = grouped(
            np.append(instance.items, instance.painted),
            np.append(instance.owners + 1, paints),
            len(instance.lower),
        )
        bounds = instance.lower.tolist(), instance.upper.tolist()
        for literals, least, most in zip(users, *bounds, strict=True):
            if least == 1:
                yield literals
            elif least:
                yield from self._at_most([-literal for literal in literals], len(literals) - least)
            yield from self._at_most(literals, most)
        if len(paints):
            yield from np.column_stack([~instance.painters, paints[instance.paints]]).tolist()
            yield from self._supports([users[item] for item in np.flatnonzero(instance.lower)])

    def _supports(self, choices: list[list[int]]) -> Clauses:
        """If all the options of a needed item colour some item, its paint needs one of them."""
        instance = self._instance
        paints_of = [[], *grouped(instance.painters, instance.paints, instance.size)]
        item_of = instance.painted.tolist()
        palettes = grouped(instance.painted, np.arange(len(item_of)), len(instance.lower))
        for options in choices:
            painters = defaultdict(list)
            for option in options:
                for paint in paints_of[option]:
                    painters[paint].append(option)
            uses = Counter[int]()
            for paint, some in painters.items():
                uses[item_of[paint]] += len(some)
            always = (palettes[item] for item, times in uses.items() if times == len(options))
            for paint in chain.from_iterable(always):
                yield [-(self._first_paint + paint), *painters.get(paint, ())]

    def _at_most(self, literals: list[int], most: int) -> Clauses:
        if most < 0:
            yield []
        elif most == 0:
            yield from ([-literal] for literal in literals)
        elif most == 1:
            yield from self._at_most_one(literals)
        elif most < len(literals):
            yield from self._counted(literals, most)

    def _at_most_one(self, literals: list[int]) -> Clauses:
        """Chen's product encoding: each literal implies its row and its column in a square."""
        if len(literals) <= _MOST_PAIRED:
            yield from combinations([-literal for literal in literals], 2)
            return
        width = math.isqrt(len(literals) - 1) + 1
        rows, columns = self._helpers(-(-len(literals) // width)), self._helpers(width)
        for place, literal in enumerate(literals):
            yield -literal, rows[place // width]
            yield -literal, columns[place % width]
        yield from self._at_most_one(rows)
        yield from self._at_most_one(columns)

    def _counted(self, literals: list[int], most: int) -> Clauses:
        from pysat.card import CardEnc, EncType

        size = len(literals)
        cells, kind = most * (size - most), EncType.seqcounter
        if cells > _LARGEST_COUNTER:
            cells, kind = size * size.bit_length() ** 2, EncType.cardnetwrk
        self._cells += cells
        if self._cells > _MOST_CELLS:
            raise Error("the bounds would take too many clauses")
        formula = CardEnc.atmost(literals, most, self._top, encoding=kind)
        self._top = max(self._top, formula.nv)
        yield from formula.clauses

    def _helpers(self, count: int) -> list[int]:
        self._top += count
        return list(range(self._top - count + 1, self._top + 1))
