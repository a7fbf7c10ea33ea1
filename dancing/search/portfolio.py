"""Sharing time among methods, any one of which would answer the question."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from dancing.methods import stored
from dancing.methods.method import Method, Turn
from dancing.runtime import clock

_LONG_SHOT = 0.02  # the time of a method that expects to lose, for each second of one that may win
_SHORTEST_TURN = 0.001


class Portfolio(Method):
    """Gives each turn to the method that has had the least time, for its prospects.

    The one that expects to finish first gets a full share, and so does any that cannot tell. The
    others get a little, in case an estimate is wrong. A method begins in debt for its set-up, so
    a search that is over sooner than that never pays for it.

    Methods that are taken `in_order` have no turn until all before them have given up. No clock
    decides between them, so a seed can fix their answer.
    """

    name = "portfolio"

    def __init__(self, methods: Sequence[Method], in_order: bool = False) -> None:
        self._in_order = in_order
        self.methods = methods
        self._spent = dict.fromkeys(methods, 0.0)
        self._leader = methods[0]
        self._absent: dict[str, Any] = {}  # saved states of methods that this run does not use
        self._add_up()

    def advance(self, turn: Turn) -> list[Any]:
        method = self._next_method()
        if len(self.methods) > 1 and not self._in_order:
            longest = max(self._spent[method] / 2, _SHORTEST_TURN)
            turn = turn._replace(seconds=min(turn.seconds, longest))
        began, busy_seconds = clock.now(), method.busy_seconds
        found = method.advance(turn)
        self._spent[method] += max(clock.now() - began, method.busy_seconds - busy_seconds)
        self._add_up()
        return found

    def share(self) -> float:
        return self._leader.share()

    def bound(self, seconds: float) -> float:
        return math.inf if self.done else max(each.bound(seconds) for each in self.methods)

    def state(self) -> Any:
        if self.done:
            return {"done": hex(self.count)}
        states = self._absent | {method.name: method.state() for method in self.methods}
        return {name: state for name, state in states.items() if state is not None}

    def restore(self, state: Any) -> None:
        self._absent = dict(state)
        for method in self.methods:
            if (own := self._absent.pop(method.name, None)) is not None:
                method.restore(own)
        self._add_up()
        if "done" in state:
            self.count, self.done = stored.read_count(state["done"]), True

    def state_bytes(self) -> int:
        return sum(method.state_bytes() for method in self.methods)

    def close(self) -> None:
        for method in self.methods:
            method.close()

    def _next_method(self) -> Method:
        runners = [method for method in self.methods if not method.gave_up]
        if len(runners) == 1 or self._in_order:
            self._leader = runners[0]
            return runners[0]
        left = {method: method.seconds_left() for method in runners}
        # One that cannot tell is taken to need as long again as the search has had.
        elapsed = sum(self._spent.values())
        expected = {method: elapsed if s is None else s for method, s in left.items()}
        self._leader = min(runners, key=expected.__getitem__)

        def had(method: Method) -> float:
            hopeful = method is self._leader or left[method] is None
            return (method.set_up_seconds + self._spent[method]) / (1 if hopeful else _LONG_SHOT)

        return min(runners, key=had)

    def _add_up(self) -> None:
        methods = self.methods
        self._leader = next((method for method in methods if method.done), self._leader)
        self.done, self.plan = self._leader.done, self._leader.plan
        self.count = max(method.count for method in methods)
        self.nodes = sum(method.nodes for method in methods)
        self.busy_seconds = sum(method.busy_seconds for method in methods)
