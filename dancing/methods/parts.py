"""Answering for each independent part by itself, and multiplying the answers."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, islice, product
from typing import Any

from dancing import tuning
from dancing.kernels.kernel import as_batch
from dancing.methods import stored
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.portfolio import Portfolio
from dancing.methods.preparation import Preparation
from dancing.model.incomplete import Hopeless
from dancing.parallel.workers import Workers
from dancing.planning.parts import Division, divide

_LEAD = 10  # of one part's count over the least
_MOST_COMBINED = 1000  # solutions, all of which the ledger must keep


@dataclass
class _Record:
    """What is known of one part."""

    count: int = 0
    done: bool = False
    solutions: list[list[int]] = field(default_factory=list)  # in the numbers of the whole
    state: Any = None  # of its method, while another part has the turn


class Parts(Method):
    """Gives each part a portfolio in turn, the smallest first. It gives up if there is only one."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._dividing = Preparation(job.problem._matrix, lambda: divide(job.problem))
        self._division = Division([], [])
        self._records: list[_Record] = []
        self._saved: Any = None
        self._place = 0  # of the part in hand
        self._inner: Portfolio | None = None

    def advance(self, turn: Turn) -> Report:
        if not self._dividing.is_over(turn.seconds):
            return Report()
        if not (self._records or self._begin()):
            return Report(gave_up=True)
        record, part = self._records[self._place], self._division.parts[self._place]
        if (inner := self._inner) is None:
            inner = self._inner = Portfolio(self._job_for(self._place))
            if record.state is not None:
                with stored.trusting_nothing():
                    inner.restore(record.state)
        report = inner.report if inner.report.done else inner.advance(turn)
        for batch in report.found:
            record.solutions += [part.options[row[row >= 0]].tolist() for row in batch]
        record.count, record.done = report.count, report.done
        if self._has_enough(record, turn):
            self._move_on(turn)
        whole = Report(done=True) if record.done and not record.count else self._combine(turn)
        plan = report.plan._replace(note=f"{len(self._records):,} independent parts")
        return whole._replace(simplified=True, plan=plan, state_bytes=report.state_bytes)

    def seconds_left(self) -> float | None:
        """As if the parts to come were like the one in hand. A limit is met far sooner."""
        left = self._inner.seconds_left() if self._inner and self._job.limit is None else None
        return left and left * sum(not record.done for record in self._records)

    def state(self) -> Any:
        if not self._records:
            return self._saved
        if self._inner:
            self._records[self._place].state = self._inner.state()
        store = self._job.measure.store
        parts = [vars(record) | {"count": store(record.count)} for record in self._records]
        return {"division": self._division.fingerprint(), "parts": parts}

    def restore(self, state: Any) -> Report:
        self._saved = state
        return Report()

    def close(self) -> None:
        if self._inner:
            self._inner.close()

    @abstractmethod
    def _has_enough(self, record: _Record, turn: Turn) -> bool:
        """Whether the other parts should come before any more of this one."""

    @abstractmethod
    def _combine(self, turn: Turn) -> Report:
        """What the parts so far say of the whole."""

    def _job_for(self, place: int) -> Job:
        part, options = self._division.parts[place]
        workers = self._job.workers if part.option_count > tuning.TRIFLE else Workers()
        measure = self._job.measure.for_part(options)
        return self._job._replace(problem=part, workers=workers, measure=measure)

    def _begin(self) -> bool:
        if (division := self._dividing.result) is None:
            return False
        records, options = [_Record() for _ in division.parts], self._job.problem.option_count
        with stored.trusting_nothing():
            if self._saved and self._saved["division"] == division.fingerprint():
                records = [_Record(**fields) for fields in self._saved["parts"]]
                stored.require(len(records) == len(division.parts))
                for record, fields in zip(records, self._saved["parts"], strict=True):
                    record.count = self._job.measure.read(fields["count"])
                    stored.require(all(stored.within(row, 0, options) for row in record.solutions))
        self._division, self._records = division, records
        return True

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

    def _combine(self, turn: Turn) -> Report:
        if not self._records[-1].count:  # the product is 0, and slow with many parts
            return Report()
        count = math.prod(record.count for record in self._records)
        return Report(count=count, done=all(record.done for record in self._records))


class BreakdownParts(CountingParts):
    """A product of breakdowns is dear, so each part is multiplied in just once, when it is done."""

    _product, _factors = 1, 0

    def _combine(self, turn: Turn) -> Report:
        for record in self._records[self._factors :]:
            if not record.done:
                return Report()
            self._product, self._factors = self._product * record.count, self._factors + 1
        forced = self._job.measure.of(as_batch([self._division.forced]))
        return Report(count=self._product * forced, done=True)


class SamplingParts(CountingParts):
    """The k-th draw of the whole is made of the k-th draw of each part.

    If a part cannot be sampled, the refusal waits until every part is known to have a solution.
    """

    _refusal: Hopeless | None = None

    def advance(self, turn: Turn) -> Report:
        if self._refusal and all(record.count for record in self._records):
            raise self._refusal
        try:
            return super().advance(turn)
        except Hopeless as refusal:
            self._refusal = refusal
            self._records[self._place].count = refusal.stats.solutions
            self._move_on(turn)
            return Report()

    def _job_for(self, place: int) -> Job:
        return super()._job_for(place)._replace(seed=(self._job.seed or 0) << 32 | place)

    def _has_enough(self, record: _Record, turn: Turn) -> bool:
        return record.count > 0 if self._refusal else record.done

    def _combine(self, turn: Turn) -> Report:
        if not (report := super()._combine(turn)).done:
            return report
        draws = zip(*(record.solutions for record in self._records), strict=True)
        return report._replace(found=[as_batch([*map(self._whole, draws)])])


class SolvingParts(Parts):
    """For a few solutions: a search of the whole redoes one part for another's faults."""

    def _has_enough(self, record: _Record, turn: Turn) -> bool:
        return record.done or (record.count > 0 and not all(x.count for x in self._records))

    def _combine(self, turn: Turn) -> Report:
        if not self._records[-1].count:
            return Report()
        assert self._job.ledger
        known = len(self._job.ledger.solutions)
        most = min(known + (turn.wanted or _MOST_COMBINED), _MOST_COMBINED)
        choices = [*islice(product(*(record.solutions for record in self._records)), most)]
        done = len(choices) < most and all(record.done for record in self._records)
        found = [as_batch([self._whole(choice)]) for choice in choices]
        return Report(found, done=done, gave_up=len(choices) == _MOST_COMBINED)
