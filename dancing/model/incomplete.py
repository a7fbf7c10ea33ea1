"""The outcome of a search that stopped early."""

from typing import Any

from dancing.model.costs import Cost
from dancing.model.errors import Error
from dancing.model.solution import Solution
from dancing.model.stats import Stats


class Incomplete(Error):
    """A search gave up before it had proved its answer.

    Attributes:
        stats: The work done so far; `stats.solutions` is a partial count.
        best: For `cheapest`, the cheapest covers found so far, not proved to be the cheapest.
        bound: For `cheapest`, a cost that no cover goes below, if one is known.
        conflict: For `conflict`, the fewest items yet shown to clash; some may be needless.
        counts: For `count_by_cost` and `count_by_option`, the counts so far; each may be too low.
    """

    def __init__(
        self,
        message: str,
        stats: Stats,
        best: tuple[Solution, ...] = (),
        bound: Cost | None = None,
        conflict: tuple[Any, ...] | None = None,
        counts: Any = None,
    ) -> None:
        super().__init__(message, stats, best, bound, conflict, counts)
        self.stats = stats
        self.best = best
        self.bound = bound
        self.conflict = conflict
        self.counts = counts

    def __str__(self) -> str:
        return str(self.args[0])


class Hopeless(Incomplete):
    """It gave up by itself, since it could not finish in any time that a person would wait."""
