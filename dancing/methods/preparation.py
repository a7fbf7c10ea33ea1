"""Setting a method up, without going deaf to time limits and Ctrl-C."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from dancing.model.matrix import Matrix

_T = TypeVar("_T")

_MUCH_WORK = 1e7  # pairs of entries that share an option, at ten or more to an entry


class Preparation(Generic[_T]):
    """A call that cannot pause, and so gets a thread if the matrix is large, or it is `long`.

    One that is abandoned runs out by itself, so it must touch nothing that is shared.

    Attributes:
        result: Once it is over.
    """

    result: _T

    def __init__(self, matrix: Matrix, call: Callable[[], _T], long: bool = False) -> None:
        self._call = call
        entries = len(matrix.items)
        large = long or entries * max(entries / (matrix.option_count + 1), 10) > _MUCH_WORK
        self._thread = threading.Thread(target=self._prepare, daemon=True) if large else None
        self._begun = False
        self._failure: Exception | None = None

    def is_over(self, seconds: float) -> bool:
        """Work or wait for about that long at most."""
        if not self._begun:
            self._begun = True
            (self._thread.start if self._thread else self._prepare)()
        if self._thread and self._thread.is_alive():
            self._thread.join(seconds)
            return False
        if self._failure:
            raise self._failure
        return True

    def _prepare(self) -> None:
        try:
            self.result = self._call()
        except Exception as error:
            self._failure = error
