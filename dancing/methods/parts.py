"""Answering for each independent part by itself, and multiplying the answers."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from itertools import chain, islice, product
from typing import Any

import numpy as np

from dancing.kernels.kernel import as_batch
from dancing.methods import stored
from dancing.methods.ledger import MOST_FROM_THE_TREE, Ledger
from dancing.methods.method import Delegating, Method, Turn
from dancing.model.incomplete import Hopeless
from dancing.model.matrix import Ints
from dancing.model.problem import Problem
from dancing.planning.parts import Division, divide

_TRUST = 0.04  # of a rival's time, for finding out whether there are parts
_LEAD = 10  # of one part's count over the least
_MOST_COMBINED = 1000  # solutions, all of which the ledger must keep

MethodFor = Callable[[Problem, int], Method]  # given a part and its place


@dataclass
class _Record:
    """What is known of one part."""

    count: int = 0
    done: bool = False
    solutions: list[list[int]] = field(default_factory=list)  # in the numbers of the whole
    state: Any = None  # of its method, while another part has the turn


class Parts(Delegating):
    """Takes the parts in turn, the smallest first. It gives up if there is only one."""

    name = "parts"

    def __init__(self, problem: Problem, method_for: MethodFor) -> None:
        self._problem = problem
        self._method_for = method_for
        self.set_up_seconds = 0.001 + 3e-7 * len(problem._matrix.items)
        self._division = Division([], [])
        self._records: list[_Record] = []
        self._saved: Any = None
        self._place = 0  # of the part that the inner method has

    def advance(self, turn: Turn) -> list[Ints]:
        if not self._records:
            self._begin()
            return []
        record, part = self._records[self._place], self._division.parts[self._place]
        if (method := self._inner) is None:
            method = self._inner = self._method_for(part.problem, self._place)
            if record.state is not None:
                with stored.trusting_nothing():
                    method.restore(record.state)
        nodes, busy_seconds = method.nodes, method.busy_seconds
        for batch in [] if method.done else method.advance(turn):
            record.solutions += [part.options[row[row >= 0]].tolist() for row in batch]
        self.nodes += method.nodes - nodes
        self.busy_seconds += method.busy_seconds - busy_seconds
        self.plan = method.plan._replace(note=f"{len(self._records):,} independent parts")
        record.count, record.done = method.count, method.done
        if record.done and not record.count:
            self.done = True
            return []
        if self._has_enough(record, turn):
            self._move_on(turn)
        return self._combine(turn)

    def seconds_left(self) -> float:
        """No search of the whole can beat that of its parts."""
        return 0.0 if self._records else self.set_up_seconds / _TRUST

    def share(self) -> float:
        current = self._inner.share() if self._inner and not self._inner.done else 0.0
        return (sum(each.done for each in self._records) + current) / (len(self._records) or 1)

    def state(self) -> Any:
        if not self._records:
            return self._saved
        if self._inner:
            self._records[self._place].state = self._inner.state()
        parts = [asdict(record) | {"count": hex(record.count)} for record in self._records]
        return {"division": self._division.fingerprint(), "parts": parts}

    def restore(self, state: Any) -> None:
        self._saved = state

    @abstractmethod
    def _has_enough(self, record: _Record, turn: Turn) -> bool:
        """Whether the other parts should come before any more of this one."""

    @abstractmethod
    def _combine(self, turn: Turn) -> list[Ints]:
        """Bring `count` and `done` up to date, and return what can be handed over."""

    def _begin(self) -> None:
        if (division := divide(self._problem)) is None:
            self.gave_up = True
            return
        records, options = [_Record() for _ in division.parts], self._problem.option_count
        with stored.trusting_nothing():
            if self._saved and self._saved["division"] == division.fingerprint():
                records = [_Record(**fields) for fields in self._saved["parts"]]
                stored.require(len(records) == len(division.parts))
                for record, fields in zip(records, self._saved["parts"], strict=True):
                    record.count = stored.read_count(fields["count"])
                    stored.require(all(stored.within(row, 0, options) for row in record.solutions))
        self._division, self._records = division, records

    def _move_on(self, turn: Turn) -> None:
        later = range(self._place + 1, len(self._records))
        places = chain(later, range(self._place))
        place = next((k for k in places if not self._has_enough(self._records[k], turn)), None)
        if place is not None and self._inner:
            self._inner.close()
            self._records[self._place].state = self._inner.state()
            self._place, self._inner = place, None

    def _whole(self, choice: Iterable[list[int]]) -> list[int]:
        return sorted([*self._division.forced, *chain(*choice)])


class CountingParts(Parts):
    def _has_enough(self, record: _Record, turn: Turn) -> bool:
        if record.done or turn.wanted is None:
            return record.done
        # A product reaches a limit soonest when its factors grow together.
        return record.count > _LEAD * min(each.count for each in self._records if not each.done)

    def _combine(self, turn: Turn) -> list[Ints]:
        if self._records[-1].count:  # until then the product is 0, and slow with many parts
            self.count = math.prod(record.count for record in self._records)
            self.done = all(record.done for record in self._records)
        return []


class SamplingParts(CountingParts):
    """The k-th draw of the whole is made of the k-th draw of each part.

    If a part cannot be sampled, the refusal waits until every part is known to have a solution.
    """

    _refusal: Hopeless | None = None

    def advance(self, turn: Turn) -> list[Ints]:
        if self._refusal and all(record.count for record in self._records):
            raise self._refusal
        try:
            return super().advance(turn)
        except Hopeless as refusal:
            self._refusal = refusal
            self._records[self._place].count = refusal.stats.solutions
            self._move_on(turn)
            return []

    def _has_enough(self, record: _Record, turn: Turn) -> bool:
        return record.count > 0 if self._refusal else record.done

    def _combine(self, turn: Turn) -> list[Ints]:
        super()._combine(turn)
        draws = (record.solutions for record in self._records)
        return [as_batch([*map(self._whole, zip(*draws, strict=True))])] if self.done else []


class SolvingParts(Parts):
    """A gamble for a few solutions: a search of the whole redoes one part for another's faults."""

    uses_ledger = True
    most_missed = MOST_FROM_THE_TREE

    def __init__(self, problem: Problem, method_for: MethodFor, ledger: Ledger) -> None:
        super().__init__(problem, method_for)
        self.set_up_seconds /= _TRUST
        self._ledger = ledger

    def odds(self, spent: float) -> float:
        return 1 / _TRUST

    def _has_enough(self, record: _Record, turn: Turn) -> bool:
        return record.done or (record.count > 0 and not all(x.count for x in self._records))

    def _combine(self, turn: Turn) -> list[Ints]:
        self.gave_up = not self._ledger.whole or self.count >= _MOST_COMBINED
        if self.gave_up or not self._records[-1].count:
            return []
        most = min(len(self._ledger.solutions) + (turn.wanted or _MOST_COMBINED), _MOST_COMBINED)
        choices = [*islice(product(*(record.solutions for record in self._records)), most)]
        rows = [np.array(self._whole(choice), dtype=np.int32) for choice in choices]
        found = [row[None] for row in rows if self._ledger.enter(row)]
        self.count = len(self._ledger.solutions)
        self.done = len(choices) < most and all(record.done for record in self._records)
        return found
