"""Handing a listing's solutions to the caller, so that each is taken exactly once."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterator
from operator import length_hint
from typing import Self

from dancing.kernels.kernel import NO_SOLUTIONS
from dancing.model.matrix import Ints
from dancing.model.solution import Solution, as_tuples
from dancing.model.stats import Stats
from dancing.runtime import clock, signals
from dancing.search.loop import Search

_OFFER_SECONDS = 0.02  # the caller gets as many solutions at once as it deals with in this time
_LARGEST_OFFER = 1 << 14


class Solutions:
    """An iterator over a problem's solutions, which searches as they are asked for.

    Leaving its `with` block, closing it or dropping it stops the search and its workers. Threads
    may share it: each solution goes to one of them.
    """

    def __init__(self, search: Search) -> None:
        self._problem = search.question.problem
        self._batches = Batches(search)
        self._cursor = _Cursor(self._batches)
        weakref.finalize(self, self._cursor.close)  # at exit too

    @property
    def stats(self) -> Stats:
        """The totals so far. `stats.solutions` counts those handed out, before a resumption too."""
        return self._cursor.stats()

    def __iter__(self) -> Iterator[Solution]:
        return self

    def __next__(self) -> Solution:
        while (options := next(self._cursor.rows, None)) is None:
            if not self._cursor.refill():
                raise StopIteration
        return Solution(self._problem, options)

    def close(self) -> None:
        """Stop the search, and save its checkpoint if it has one. Any thread may call it."""
        self._cursor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Batches:
    """A listing's solutions a batch at a time. What is not taken is offered again, or saved."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self._size, self._offered_at = 0, 0.0

    def offer(self) -> Ints:
        """A batch so small that even a slow caller is soon back; empty if there is no more."""
        search = self.search
        fitting = self._size * _OFFER_SECONDS / max(clock.now() - self._offered_at, 1e-7)
        if not search.run():
            return NO_SOLUTIONS
        most = min(fitting, 4 * self._size, _LARGEST_OFFER, search.wanted or _LARGEST_OFFER)
        batch: Ints = search.question.held[0][: max(1, int(most))]
        self._size, self._offered_at = len(batch), clock.now()
        return batch

    def take(self, rows: int) -> None:
        """Count the next rows of the batch on offer, and write them to the output."""
        question = self.search.question
        with signals.deferred():
            self.search.records.write(question.held[0][:rows])
            batch = question.held.popleft()
            if rows < len(batch):
                question.held.appendleft(batch[rows:])
            question.solutions += rows


class _Cursor:
    """The callers' place in the batch on offer.

    Attributes:
        rows: The rest of that batch. Drawing one is a single step of the interpreter, so threads
            need the lock only for a new batch.
    """

    def __init__(self, batches: Batches) -> None:
        self._batches = batches
        self._search = batches.search
        self._lock = threading.RLock()
        self._owner = os.getpid()
        self._searching = False
        self.rows: Iterator[tuple[int, ...]] = iter(())
        self._untaken = 0  # of the batch's rows, whether or not they have been drawn

    def refill(self) -> bool:
        """Whether `rows` has more, once the search has gone on if need be."""
        with self._lock:
            if length_hint(self.rows):
                return True
            try:
                self._searching = True
                self._settle(0)
                batch = self._batches.offer()
                # Of a list, since making a tuple may collect garbage, and so let another thread in.
                self.rows, self._untaken = iter([*as_tuples(batch)]), len(batch)
            finally:
                self._searching = False
                if not (refilled := self._untaken > 0):
                    self._search.close()
            return refilled

    def stats(self) -> Stats:
        if self._lock.acquire(blocking=False):  # or else another thread has just settled
            try:
                self._settle(length_hint(self.rows))
            finally:
                self._lock.release()
        return self._search.stats

    def close(self) -> None:
        self._search.stopping = True  # so that a thread which is searching lets go of the lock
        if os.getpid() != self._owner:
            return
        with self._lock:
            if not self._searching:  # as in a progress function; `refill` then closes it
                with self._search:
                    self._settle(len(list(self.rows)))
                self._untaken = 0

    def _settle(self, left: int) -> None:
        """Take the rows that have been drawn. If they cannot be written, offer no more."""
        with signals.deferred():
            if (drawn := self._untaken - left) > 0:
                try:
                    self._batches.take(drawn)
                except BaseException:
                    self.rows, self._untaken, self._search.stopping = iter(()), 0, True
                    raise
                self._untaken = left
