"""Drawing a sample from the solutions as a search lists them.

They are numbered by a hash, their *bucket*, and then by their options, so the order in which they
are found does not matter. If they do not all fit, they are listed again for the buckets drawn.
"""

from typing import Any

import numpy as np

from dancing.kernels.kernel import as_batch
from dancing.methods import stored
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.sample.unranking import draw_numbers
from dancing.methods.tree import TreeSearch
from dancing.model.incomplete import Hopeless
from dancing.model.matrix import Flags, Ints, Longs
from dancing.model.numbering import scrambled
from dancing.model.stats import Stats

_BUCKET_BITS = 16
_BUCKETS = 1 << _BUCKET_BITS
_FAIR_TRIAL, _MONTH = 0.1, 30 * 86400  # seconds


class Bucketing(Method):
    """Hands over one batch, of all the draws."""

    def __init__(self, job: Job) -> None:
        self._option_count = job.problem.option_count
        self._draws, self._seed = job.limit or 0, job.seed or 0
        self._room = job.memory // 4  # sorting takes copies
        self._listing = job._replace(seed=None, listing=True)
        self._search = TreeSearch(self._listing)
        self._sizes = np.zeros(_BUCKETS, dtype=np.int64)  # by bucket
        self._bytes = 0  # of all the solutions
        self._wanted: Flags | None = None  # by bucket; None while they are first being counted
        self._kept: list[Ints] = []
        self._drawn: dict[int, list[int]] = {}  # by number

    def advance(self, turn: Turn) -> Report:
        listed = self._search.advance(turn)
        for batch in listed.found:
            self._take(batch)
        report = self._report()._replace(nodes=listed.nodes, plan=listed.plan)
        if not listed.done:
            self._require_hope(report)
            return report
        self._search.close()
        numbers = draw_numbers(self._seed, self._draws, report.count)
        missing = self._pick(np.array(sorted({*numbers} - {*self._drawn}), dtype=np.int64))
        if len(missing):
            self._wanted, self._search = self._that_fit(missing), TreeSearch(self._listing)
            return report
        found = [as_batch([self._drawn[number] for number in numbers])] if numbers else []
        return report._replace(found=found, done=True)

    def seconds_left(self) -> float | None:
        """For this pass, which is the last if the solutions fit."""
        return self._search.seconds_left()

    def state(self) -> Any:
        counting = self._wanted is None  # what it keeps then is only a short cut, and may be huge
        return {
            "search": self._search.state(),
            "sizes": self._sizes.tolist(),
            "bytes": self._bytes,
            "wanted": None if self._wanted is None else np.flatnonzero(self._wanted).tolist(),
            "kept": [] if counting else [batch.tolist() for batch in self._kept],
            "drawn": [[number, *options] for number, options in self._drawn.items()],
        }

    def restore(self, state: Any) -> Report:
        self._search.restore(state["search"])
        stored.require(stored.within([state["bytes"], *state["sizes"]], 0, 2**62))
        self._sizes[:], self._bytes = state["sizes"], state["bytes"]
        if state["wanted"] is not None:
            self._wanted = np.isin(np.arange(_BUCKETS), state["wanted"])
        self._kept = [stored.read_batch(rows, self._option_count) for rows in state["kept"]]
        self._drawn = {number: options for number, *options in state["drawn"]}
        stored.require(all(stored.within(x, 0, self._option_count) for x in self._drawn.values()))
        return self._report()

    def close(self) -> None:
        self._search.close()

    def _report(self) -> Report:
        kept = 0 if self._wanted is None else sum(batch.nbytes for batch in self._kept)
        return Report(count=int(self._sizes.sum()), state_bytes=10 * (_BUCKETS + kept))

    def _require_hope(self, report: Report) -> None:
        """Refuse an endless listing. With no solution yet, there may prove to be none."""
        tried = report.count and self._search.searched_seconds > _FAIR_TRIAL
        if tried and (self.seconds_left() or 0) > _MONTH:
            raise Hopeless(
                "cannot draw a uniform sample: the solutions must first be numbered, but the "
                "problem does not merge within the memory budget, and a list would take months",
                Stats(solutions=report.count, kernel=report.plan.kernel),
            )

    def _take(self, batch: Ints) -> None:
        if self._wanted is None:
            np.add.at(self._sizes, _buckets(batch), 1)
            self._bytes += batch.nbytes + 8 * len(batch)
            if self._bytes > self._room:
                self._kept.clear()
                return
        else:
            batch = batch[self._wanted[_buckets(batch)]]
        if len(batch):
            self._kept.append(batch)

    def _pick(self, numbers: Longs) -> Longs:
        """Look up the numbers whose buckets were kept whole, and return the others' buckets."""
        rows, buckets = _in_order(self._kept)
        self._kept = []
        ends, kept = np.cumsum(self._sizes), np.bincount(buckets, minlength=_BUCKETS)
        homes = np.searchsorted(ends, numbers, side="right")
        whole = (kept == self._sizes)[homes]
        places = numbers[whole] - (ends - np.cumsum(kept))[homes[whole]]
        for number, row in zip(numbers[whole].tolist(), rows[places].tolist(), strict=True):
            self._drawn[number] = [option for option in row if option >= 0]
        return np.unique(homes[~whole])

    def _that_fit(self, buckets: Longs) -> Flags:
        sizes = np.cumsum(self._sizes[buckets]) * (self._bytes / self._sizes.sum())
        fitting = max(1, np.searchsorted(sizes, max(self._room, 1 << 16)))
        return np.isin(np.arange(_BUCKETS), buckets[:fitting])


def _buckets(batch: Ints) -> Longs:
    hashes = scrambled(batch.astype(np.uint64)).sum(axis=1, dtype=np.uint64)
    buckets: Longs = (hashes >> np.uint64(64 - _BUCKET_BITS)).astype(np.int64)
    return buckets


def _in_order(batches: list[Ints]) -> tuple[Ints, Longs]:
    """The rows, padded with -1, by bucket and then by options; and their buckets."""
    batches = [np.zeros((0, 0), dtype=np.int32), *batches]
    width = max(batch.shape[1] for batch in batches)
    rows = np.concatenate(
        [np.pad(b, ((0, 0), (width - b.shape[1], 0)), constant_values=-1) for b in batches]
    )
    buckets = np.concatenate([_buckets(batch) for batch in batches])
    return rows[np.lexsort([*rows.T[::-1], buckets])], buckets
