"""Which kind of value a count adds up, and all that a method must do differently for each."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from dancing.kernels.kernel import NO_SOLUTIONS, Wrapper
from dancing.kernels.sifted import sifting
from dancing.methods import stored
from dancing.methods.breakdown import Breakdown, ByCost
from dancing.model.matrix import Ints, Longs


class Measure:
    """Whole numbers: every solution is worth 1."""

    kind: type[int] = int
    keys: Longs

    def of(self, batch: Ints) -> int:
        """The count of these solutions."""
        return len(batch)

    def for_part(self, options: Ints) -> Self:
        """For a problem that has these of our options."""
        return self

    def wrapper(self) -> Wrapper | None:
        """What makes a kernel count in this way."""
        return None

    def store(self, count: int) -> Any:
        return hex(count)

    def read(self, data: Any) -> int:
        return stored.read_count(data)


@dataclass(frozen=True, eq=False)
class Keyed(Measure):
    """Every count is a breakdown of this kind, or else 0."""

    keys: Longs  # by option: its cost, or its number in the whole problem
    kind: type[Breakdown]

    def of(self, batch: Ints) -> int:
        return len(batch) and self.kind.of(batch, self.keys)

    def for_part(self, options: Ints) -> Self:
        return replace(self, keys=self.keys[options])

    def wrapper(self) -> Wrapper:
        return sifting(self._summed)

    def store(self, count: int) -> Any:
        terms = count.items() if isinstance(count, Breakdown) else []
        return {"total": hex(count), "terms": [[key, hex(number)] for key, number in terms]}

    def read(self, data: Any) -> int:
        total, keys = stored.read_count(data["total"]), [key for key, _ in data["terms"]]
        counts = [stored.read_count(number) for _, number in data["terms"]]
        stored.require(stored.within(keys, -(2**62), 2**62) and stored.within(counts, 1, total + 1))
        stored.require(self.kind is ByCost or np.isin(keys, self.keys).all())
        return self.kind(total, keys, counts)

    def _summed(self, batch: Ints) -> tuple[int, Ints]:
        return self.of(batch), NO_SOLUTIONS
