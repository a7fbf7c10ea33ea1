"""A problem as clauses. Variables count from 1: the options, the paints, and then helpers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import Any

import numpy as np
from pysat.card import CardEnc, EncType, ITotalizer

from dancing.methods.outside.instance import Instance, grouped
from dancing.model.errors import Error
from dancing.model.matrix import Ints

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
        instance, choices = self._instance, []
        for least, most, users, weights in instance.rules():
            literals = [user + 1 for user in users]
            if least:
                choices.append(literals)
                if least <= min(weights, default=least):
                    yield literals
                else:
                    yield from self._at_most(
                        [~user for user in users], weights, sum(weights) - least
                    )
            yield from self._at_most(literals, weights, most)
        if len(instance.paints):
            paints = self._first_paint + instance.paints
            yield from np.column_stack([~instance.painters, paints]).tolist()
            yield from self._supports(choices)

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

    def _at_most(self, literals: list[int], weights: list[int], most: int) -> Clauses:
        if sum(weights) <= most:
            return
        unit = math.gcd(*weights)
        if most < 0:
            yield []
        elif most < unit:
            yield from ([-literal] for literal in literals)
        elif max(weights) > unit:
            yield from self._weighed(literals, [weight // unit for weight in weights], most // unit)
        elif most < 2 * unit:
            yield from self._at_most_one(literals)
        else:
            yield from self._counted(literals, most // unit)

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
        size = len(literals)
        cells, kind = most * (size - most), EncType.seqcounter
        if cells > _LARGEST_COUNTER:
            cells, kind = size * size.bit_length() ** 2, EncType.cardnetwrk
        self._afford(cells)
        formula = CardEnc.atmost(literals, most, self._top, encoding=kind)
        self._top = max(self._top, formula.nv)
        yield from formula.clauses

    def _weighed(self, literals: list[int], weights: list[int], most: int) -> Clauses:
        """The polynomial watchdog of Bailleux, Boufkhad and Roussel.

        Each binary place of the weights has a counter, which carries half its count to the next. A
        constant is added to the sum, so that the last counter alone shows when it passes `most`.
        """
        top_place, (true,) = max(weights).bit_length() - 1, self._helpers(1)
        yield [true]
        constant = -(most + 1) % (1 << top_place)
        terms, counts = [*zip(literals, weights, strict=True), (true, constant)], list[int]()
        for place in range(top_place + 1):
            counted = [literal for literal, weight in terms if weight >> place & 1] + counts[1::2]
            too_many = most + 1 + constant >> place
            self._afford(len(counted) * min(len(counted), too_many))
            with ITotalizer(counted, min(len(counted), too_many), self._top) as counter:
                self._top, counts = max(self._top, counter.top_id), counter.rhs
                yield from counter.cnf.clauses
        yield from ([-literal] for literal in counts[too_many - 1 :])

    def _afford(self, cells: int) -> None:
        self._cells += cells
        if self._cells > _MOST_CELLS:
            raise Error("the bounds would take too many clauses")

    def _helpers(self, count: int) -> list[int]:
        self._top += count
        return list(range(self._top - count + 1, self._top + 1))


def solution_of(instance: Instance, solver: Any) -> Ints:
    """That of a solver which has just satisfied the clauses."""
    return instance.solution(np.isin(np.arange(instance.size) + 1, solver.get_model() or []))


def against(instance: Instance, solution: Ints) -> Sequence[int]:
    """The clause that this solution alone breaks."""
    signs = instance.signs_against(solution)
    options = np.flatnonzero(signs)
    clause: list[int] = (-signs[options] * (options + 1)).tolist()
    return clause
