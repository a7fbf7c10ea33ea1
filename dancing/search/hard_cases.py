"""Gambling on a case of `solve_each` that holds up those behind it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from dancing.kernels.cases import Answers
from dancing.kernels.task import as_path
from dancing.methods.cases import EachCase
from dancing.methods.ledger import Ledger, options_of
from dancing.methods.method import Method, Turn
from dancing.model.problem import Problem
from dancing.parallel.workers import Workers
from dancing.runtime import clock
from dancing.search.portfolio import Portfolio

_PATIENCE = 0.1  # seconds


class HardCases(Method):
    """While one case holds up the rest, its search shares time with what `gambles_on` makes."""

    name = "cases"
    _ledger: Ledger
    _gambles: Sequence[Method] = ()
    _method: Method  # the cases alone, or with the gambles

    def __init__(
        self,
        each: EachCase,
        problem: Problem,
        workers: Workers,
        limit: int,
        gambles_on: Callable[[Problem, Ledger], Sequence[Method]],
    ) -> None:
        self._each, self._problem, self._workers, self._limit = each, problem, workers, limit
        self._gambles_on = gambles_on
        self._case: object = None
        self._since = 0.0
        self._stop_gambling()

    def advance(self, turn: Turn) -> list[Any]:
        each = self._each
        found = (each if self._is_settled else self._method).advance(turn)
        case, options = each.hold_up() or (None, None)
        if case != self._case or options is None:
            self._stop_gambling()
            self._case, self._since = case, clock.now()
        elif self._is_settled:
            for gamble in self._gambles:
                gamble.close()
            solutions = [*map(options_of, self._ledger.solutions)][: self._limit]
            each.settle(len(solutions), solutions[0] if solutions else as_path([]))
        elif not self._gambles and clock.now() - self._since > _PATIENCE:
            problem = self._problem.restrict(include=options[options >= 0].tolist())
            self._gambles = self._gambles_on(problem, self._ledger)
            self._method = Portfolio([each], self._gambles, self._workers)
        self.nodes, self.plan, self.done = each.nodes, each.plan, each.done
        return [answers for answers in found if isinstance(answers, Answers)]

    def close(self) -> None:
        self._stop_gambling()
        self._each.close()

    @property
    def _is_settled(self) -> bool:
        enough = len(self._ledger.solutions) >= self._limit
        return enough or any(gamble.done for gamble in self._gambles)

    def _stop_gambling(self) -> None:
        for gamble in self._gambles:
            gamble.close()
        self._ledger, self._workers.lent = Ledger(self._problem.option_count), 0
        self._gambles, self._method = (), self._each
