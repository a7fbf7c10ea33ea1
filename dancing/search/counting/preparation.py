"""Making the steps of a merging count, without going deaf to the deadline."""

from __future__ import annotations

import threading

from dancing.kernels.merge.steps import WIDEST, Steps, setting_up_seconds, steps_of
from dancing.model.matrix import Ints, Matrix

_MOMENT = 0.05  # seconds


class Preparation:
    """A call of `steps_of`, which cannot pause, and so gets a thread where it may take long.

    One that is abandoned runs out by itself, and touches nothing that is shared.
    """

    def __init__(self, matrix: Matrix, path: Ints, memory: int, widest: int = WIDEST) -> None:
        self._done = threading.Event()
        self._outcome: Steps | Exception | None = None
        arguments = matrix, path, memory, widest
        if setting_up_seconds(matrix) < _MOMENT:
            self._prepare(*arguments)
        else:
            threading.Thread(target=self._prepare, args=arguments, daemon=True).start()

    def wait(self) -> bool:
        """Whether it is done, after waiting a moment at most."""
        return self._done.wait(_MOMENT)

    def steps(self) -> Steps | None:
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def _prepare(self, matrix: Matrix, path: Ints, memory: int, widest: int) -> None:
        try:
            self._outcome = steps_of(matrix, path, memory, widest)
        except Exception as error:
            self._outcome = error
        self._done.set()
