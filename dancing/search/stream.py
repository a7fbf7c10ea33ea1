"""Handing a listing's solutions to the caller, so that each is taken exactly once."""

import os
import threading
import weakref
from collections.abc import Iterator
from operator import length_hint
from typing import Self

from dancing.kernels.kernel import NO_SOLUTIONS
from dancing.model.errors import InputError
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
        self._cursor = _Cursor(search)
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

    def peek(self) -> Ints:
        """The next few solutions, as an array with a row of options for each; empty at the end.

        They stay next until `skip` hands them out, so one that the caller fails to store is not
        lost from a checkpoint.
        """
        return self._cursor.peek()

    def skip(self, count: int) -> None:
        """Hand out so many of the solutions that `peek` gave, with no object for any."""
        self._cursor.skip(count)

    def close(self) -> None:
        """Stop the search, and save its checkpoint if it has one. Any thread may call it."""
        self._cursor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Cursor:
    """The callers' place in the batch on offer. What is not taken is offered again, or saved.

    Attributes:
        rows: The rest of that batch. Drawing one is a single step of the interpreter, so threads
            need the lock only for a new batch.
    """

    def __init__(self, search: Search) -> None:
        self._search = search
        self._lock = threading.RLock()
        self._owner = os.getpid()
        self._searching = False
        self._size, self._offered_at = 0, 0.0
        self.rows: Iterator[tuple[int, ...]] = iter(())
        self._untaken = 0  # of the batch's rows, whether or not they have been drawn
        self._peeked = 0

    def refill(self) -> bool:
        """Whether `rows` has more, once the search has gone on if need be."""
        with self._lock:
            if length_hint(self.rows):
                return True
            batch = self.peek()
            # Of a list, since making a tuple may collect garbage, and so let another thread in.
            self.rows, self._untaken, self._peeked = iter([*as_tuples(batch)]), len(batch), 0
            return len(batch) > 0

    def peek(self) -> Ints:
        with self._lock:
            try:
                self._searching = True
                self._withdraw()
                self._peeked = len(batch := self._offer())
            finally:
                self._searching = False
                if not self._peeked:
                    self._search.close()
            return batch

    def skip(self, count: int) -> None:
        with self._lock, signals.deferred():
            if not 0 <= count <= self._peeked:
                raise InputError(f"cannot skip {count} solutions: peek has {self._peeked} on offer")
            self._take(count)
            self._peeked -= count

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
                    self._withdraw()

    def _offer(self) -> Ints:
        """A batch so small that even a slow caller is soon back; empty if there is no more."""
        search = self._search
        fitting = self._size * _OFFER_SECONDS / max(clock.now() - self._offered_at, 1e-7)
        if not search.run():
            return NO_SOLUTIONS
        most = min(fitting, 4 * self._size, _LARGEST_OFFER, search.wanted or _LARGEST_OFFER)
        batch = search.question.lowering.expand(search.question.held[0][: max(1, int(most))])
        batch.flags.writeable = False
        self._size, self._offered_at = len(batch), clock.now()
        return batch

    def _withdraw(self) -> None:
        with signals.deferred():
            self._peeked = 0
            self._settle(len(list(self.rows)))
            self._untaken = 0

    def _settle(self, left: int) -> None:
        """Take the rows that have been drawn."""
        with signals.deferred():
            self._take(self._untaken - left)
            self._untaken = left

    def _take(self, count: int) -> None:
        """Count the next rows, and write them to the output. If that fails, offer no more."""
        if count <= 0:
            return
        question = self._search.question
        try:
            self._search.records.write(question.held[0][:count])
        except BaseException:
            self.rows, self._untaken, self._peeked, self._search.stopping = iter(()), 0, 0, True
            raise
        batch = question.held.popleft()
        if count < len(batch):
            question.held.appendleft(batch[count:])
        question.solutions += count
