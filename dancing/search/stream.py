"""Solutions one at a time, with no Python code between a batch and the caller's loop."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from itertools import chain, repeat
from operator import length_hint
from typing import Self

from dancing.model.problem import Problem
from dancing.model.solution import Solution, as_tuples
from dancing.model.stats import Stats
from dancing.search.run import Search


class Solutions:
    """An iterator over a problem's solutions, which searches as they are asked for.

    Leaving its `with` block, closing it or dropping it stops the search and its workers.
    """

    def __init__(self, problem: Problem, search: Search) -> None:
        self._cursor = _Cursor(search)
        self._batches = self._cursor.batches(problem)
        self._solutions = chain.from_iterable(self._batches)

    @property
    def stats(self) -> Stats:
        """The totals so far. `stats.solutions` counts those handed out, before a resumption too."""
        self._cursor.settle()
        return self._cursor.search.stats

    def __iter__(self) -> Iterator[Solution]:
        return self._solutions

    def __next__(self) -> Solution:
        return next(self._solutions)

    def close(self) -> None:
        """Stop the search, and save its checkpoint if it has one."""
        self._batches.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Cursor:
    """Knows how far the caller is in a batch: each solution handed out uses up a token."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self._size = 0
        self._tokens: Iterator[Problem] = iter(())

    def batches(self, problem: Problem) -> Generator[Iterator[Solution], None, None]:
        with self.search:
            for batch in self.search:
                self._size, self._tokens = len(batch), repeat(problem, len(batch))
                try:
                    yield map(Solution, self._tokens, as_tuples(batch))
                finally:
                    self.settle()
                    self._size = 0
                    deque(self._tokens, maxlen=0)  # once closed, hand out no more

    def settle(self) -> None:
        self.search.take(self._size - length_hint(self._tokens))
