"""Drawing a sample from the solutions as a search lists them.

They are numbered by a hash, their *bucket*, and then by their options, so the order in which they
are found does not matter. If they do not all fit, they are listed again for the buckets drawn.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dancing.kernels.kernel import as_batch
from dancing.methods import stored
from dancing.methods.method import Method, Turn
from dancing.methods.sample.unranking import draw_numbers
from dancing.model.incomplete import Hopeless
from dancing.model.matrix import Flags, Ints, Longs
from dancing.model.problem import Problem
from dancing.model.stats import Stats
from dancing.model.symmetry import scrambled

_BUCKET_BITS = 16
_BUCKETS = 1 << _BUCKET_BITS
_FAIR_TRIAL, _MONTH = 0.1, 30 * 86400  # seconds


class Bucketing(Method):
    """Hands over one batch, of `n` draws. `lister` makes a method that lists every solution."""

    name = "bucketing"

    def __init__(
        self, problem: Problem, n: int, seed: int, memory: int, lister: Callable[[], Method]
    ) -> None:
        self._option_count = problem.option_count
        self._n, self._seed = n, seed
        self._room = memory // 4  # sorting takes copies
        self._lister = lister
        self._search = lister()
        self._begun = False
        self._sizes = np.zeros(_BUCKETS, dtype=np.int64)  # by bucket
        self._bytes = 0  # of all the solutions
        self._wanted: Flags | None = None  # by bucket; None while they are first being counted
        self._kept: list[Ints] = []
        self._drawn: dict[int, list[int]] = {}  # by number

    def advance(self, turn: Turn) -> list[Ints]:
        search, nodes, self._begun = self._search, self._search.nodes, True
        for batch in search.advance(turn):
            self._take(batch)
        self.nodes, self.plan = self.nodes + search.nodes - nodes, search.plan
        self.count = max(self.count, search.count)
        if not search.done:
            self._require_hope()
            return []
        search.close()
        numbers = draw_numbers(self._seed, self._n, self.count)
        missing = self._pick(np.array(sorted({*numbers} - {*self._drawn}), dtype=np.int64))
        if len(missing):
            self._wanted, self._search = self._that_fit(missing), self._lister()
            return []
        self.done = True
        return [as_batch([self._drawn[number] for number in numbers])] if numbers else []

    def share(self) -> float:
        return self._search.share()

    def state(self) -> Any:
        if not self._begun:
            return None
        counting = self._wanted is None  # what it keeps then is only a short cut, and may be huge
        return {
            "search": self._search.state(),
            "sizes": self._sizes.tolist(),
            "bytes": self._bytes,
            "wanted": None if self._wanted is None else np.flatnonzero(self._wanted).tolist(),
            "kept": [] if counting else [batch.tolist() for batch in self._kept],
            "drawn": [[number, *options] for number, options in self._drawn.items()],
        }

    def restore(self, state: Any) -> None:
        self._search.restore(state["search"])
        self._begun = True
        stored.require(stored.within([state["bytes"], *state["sizes"]], 0, 2**62))
        self._sizes[:], self._bytes = state["sizes"], state["bytes"]
        self.count = int(self._sizes.sum())
        if state["wanted"] is not None:
            self._wanted = np.isin(np.arange(_BUCKETS), state["wanted"])
        self._kept = [stored.read_batch(rows, self._option_count) for rows in state["kept"]]
        self._drawn = {number: options for number, *options in state["drawn"]}
        stored.require(all(stored.within(x, 0, self._option_count) for x in self._drawn.values()))

    def state_bytes(self) -> int:
        return 10 * (_BUCKETS + (self._wanted is not None) * sum(x.nbytes for x in self._kept))

    def close(self) -> None:
        self._search.close()

    def _require_hope(self) -> None:
        """Refuse an endless listing. With no solution yet, there may prove to be none."""
        search = self._search
        if (
            self.count
            and search.busy_seconds > _FAIR_TRIAL
            and (search.seconds_left() or 0) > _MONTH
        ):
            raise Hopeless(
                "cannot draw a uniform sample: the solutions must first be numbered, but the "
                "problem does not merge within the memory budget, and a list would take months",
                Stats(solutions=self.count, nodes=self.nodes, kernel=self.plan.kernel),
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
        sizes = np.cumsum(self._sizes[buckets]) * (self._bytes / self.count)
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
