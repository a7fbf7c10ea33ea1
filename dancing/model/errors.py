"""Everything that dancing raises on purpose."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dancing.model.solution import Solution
    from dancing.model.stats import Stats


class Error(Exception):
    """The base of dancing's exceptions. Its message is one line, fit to show to a user."""


class InputError(Error, ValueError):
    """A problem, puzzle, file or argument is wrong. The message names the place and the cause."""


class Incomplete(Error):
    """A search gave up before it had proved its answer.

    Attributes:
        stats: The work done so far; `stats.solutions` is a partial count.
        best: For `cheapest`, the cheapest covers found so far, not proved to be the cheapest.
        bound: For `cheapest`, a cost that no cover goes below, if one is known.
    """

    def __init__(
        self, message: str, stats: Stats, best: tuple[Solution, ...] = (), bound: int | None = None
    ) -> None:
        super().__init__(message, stats, best, bound)
        self.stats = stats
        self.best = best
        self.bound = bound

    def __str__(self) -> str:
        return str(self.args[0])
