"""Making the steps of a merging count, without going deaf to the loop."""

from __future__ import annotations

import threading

from dancing.kernels.task import root_path
from dancing.methods.merge.steps import Steps, set_up_seconds, steps_of
from dancing.model.errors import Error
from dancing.model.problem import Problem
from dancing.runtime import loading

_MOMENT = 0.05  # seconds


class Preparation:
    """A call of `steps_of`, which cannot pause, and so gets a thread where it may take long.

    One that is abandoned runs out by itself, and touches nothing that is shared.

    Attributes:
        steps: Once it is over; None if the problem cannot be merged.
    """

    def __init__(self, problem: Problem, memory: int) -> None:
        self._problem = problem
        self._memory = memory
        self._thread: threading.Thread | None = None
        self._failure: Exception | None = None
        self.steps: Steps | None = None

    def is_over(self, seconds: float) -> bool:
        """Work or wait for about that long at most."""
        if self._thread is None:
            try:
                if not loading.ready("dancing.methods.merge", within=seconds):
                    return False
            except Error:  # it cannot be compiled here, and a search can do without
                return True
            self._thread = threading.Thread(target=self._prepare, daemon=True)
            if set_up_seconds(self._problem._matrix) < _MOMENT:
                self._prepare()
            else:
                self._thread.start()
        if self._thread.is_alive():
            self._thread.join(seconds)
            return False
        if self._failure:
            raise self._failure
        return True

    def _prepare(self) -> None:
        try:
            self.steps = steps_of(self._problem._matrix, root_path(self._problem), self._memory)
        except Exception as error:
            self._failure = error
