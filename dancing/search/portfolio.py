"""Sharing time among methods, any one of which would answer the question."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from dancing.methods import stored
from dancing.methods.ledger import Ledger
from dancing.methods.method import Method, Turn
from dancing.parallel.workers import Workers
from dancing.runtime import clock

_LONG_SHOT = 0.02  # the time of a method that expects to lose, for each second of one that may win
_SHORTEST_TURN = 0.001
_TURN_ABREAST = 0.02  # seconds between looks at gambles that run beside the workers
_STEADY_FLOW = 10  # solutions, from whose pace it can be told when more will come


class Portfolio(Method):
    """Gives each turn to the method that has had the least time, for its prospects.

    The one that expects to finish first *leads*, and gets a full share, as does any that cannot
    tell. The others get a little, in case an estimate is wrong. A method begins in debt for its
    set-up, so a search that is over sooner than that never pays for it.

    Args:
        gambles: Methods that may answer at any moment, or never. They get time by their odds, but
            no more than a long shot's part of all that the leader expects to need.
        workers: Gambles that work apart run on the cores that these can spare.
        ledger: What the solvers among the gambles enter their solutions in.
        in_order: A method has no turn until all before it have given up. No clock decides between
            them, so a seed can fix their answer.
    """

    name = "portfolio"

    def __init__(
        self,
        methods: Sequence[Method],
        gambles: Sequence[Method] = (),
        workers: Workers | None = None,
        ledger: Ledger | None = None,
        in_order: bool = False,
    ) -> None:
        self._in_order = in_order
        self._main, self._gambles, self.methods = methods, gambles, [*methods, *gambles]
        self._workers = workers or Workers()
        self._ledger = ledger
        self._spent = dict.fromkeys(self.methods, 0.0)
        self._leader = methods[0]
        self._finder: Method | None = None  # the gamble, if any, that came nearest to a limit
        self._absent: dict[str, Any] = {}  # saved states of methods that this run does not use
        self._add_up()

    def advance(self, turn: Turn) -> list[Any]:
        method, abreast = self._next_methods(turn)
        if sum(not each.gave_up for each in self.methods) > 1:
            longest = max(self._spent[method] / 2, _SHORTEST_TURN)
            turn = turn._replace(seconds=min(turn.seconds, _TURN_ABREAST if abreast else longest))
        self._workers.lent = len(abreast)
        for gamble in {*self._gambles} - {*abreast}:
            gamble.pause()
        began, busy_seconds = clock.now(), method.busy_seconds
        found = self._advance(method, turn)
        seconds = clock.now() - began
        if method in self._gambles:
            method.pause()
        self._spent[method] += max(seconds, method.busy_seconds - busy_seconds)
        for gamble in abreast:
            found = [*found, *self._advance(gamble, turn._replace(seconds=0))]
            self._spent[gamble] += seconds
            if self._ledger and found:  # the caller may be away for long
                gamble.pause()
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
        states["ledger"] = self._ledger and self._ledger.state()
        return {name: state for name, state in states.items() if state is not None}

    def restore(self, state: Any) -> None:
        self._absent = dict(state)
        if self._ledger:
            self._ledger.restore(self._absent.pop("ledger", None))
        for method in self.methods:
            if (own := self._absent.pop(method.name, None)) is not None:
                method.restore(own)
        self._add_up()
        if "done" in state:
            self.count, self.done = stored.read_count(state["done"]), True

    def state_bytes(self) -> int:
        return sum(method.state_bytes() for method in self.methods)

    def pause(self) -> None:
        for method in self.methods:
            method.pause()

    def close(self) -> None:
        self._workers.lent = 0
        for method in self.methods:
            method.close()

    def _advance(self, method: Method, turn: Turn) -> list[Any]:
        found = method.advance(turn)
        if self._ledger and not method.uses_ledger:
            found = [self._ledger.sift(batch) for batch in found]
        if turn.wanted and (method.count > self.count or (self._ledger and any(map(len, found)))):
            self._finder = method if method in self._gambles else None
        return found

    def _next_methods(self, turn: Turn) -> tuple[Method, list[Method]]:
        """The method whose turn it is, and the gambles that run beside it."""
        method = self._next_main_method()
        had, spare = sum(self._spent[main] for main in self._main), self._workers.spare
        due = [each for each in self._gambles if not each.gave_up and each.set_up_seconds < had]
        # With cores to spare, a gamble's odds are against the time of all the workers.
        due = [each for each in due if self._weighed_time(each) < had * (1 + spare * each.apart)]
        if due and (turn.wanted is None or self._leader.count >= _STEADY_FLOW):
            left = self._leader.seconds_left()
            stake = math.inf if left is None else _LONG_SHOT * (had + left) * (1 + spare)
            due = [each for each in due if self._weighed_time(each) < stake]
        due.sort(key=self._weighed_time)
        abreast = [gamble for gamble in due if gamble.apart][:spare]
        return next((each for each in due if not (spare and each.apart)), method), abreast

    def _weighed_time(self, gamble: Method) -> float:
        """The time of the leader's that would earn a gamble what it has had."""
        spent = self._spent[gamble]
        odds = gamble.odds(spent)
        return gamble.set_up_seconds / min(odds, 1) + spent / odds

    def _next_main_method(self) -> Method:
        runners = [method for method in self._main if not method.gave_up]
        elapsed = sum(self._spent.values())
        if self._in_order:
            runners = runners[:1]
        # Early estimates are too wild to justify a set-up that is dearer than the search so far.
        runners[1:] = [each for each in runners[1:] if each.set_up_seconds <= elapsed]
        if len(runners) == 1:
            self._leader = runners[0]
            return runners[0]
        left = {method: method.seconds_left() for method in runners}
        # One that cannot tell is taken to need as long again as the search has had.
        expected = {method: elapsed if s is None else s for method, s in left.items()}
        self._leader = min(runners, key=expected.__getitem__)

        def had(method: Method) -> float:
            hopeful = method is self._leader or left[method] is None
            return (method.set_up_seconds + self._spent[method]) / (1 if hopeful else _LONG_SHOT)

        return min(runners, key=had)

    def _add_up(self) -> None:
        methods = self.methods
        self._leader = next((method for method in methods if method.done), self._leader)
        self.done = self._leader.done
        self.plan = (self._leader if self.done else self._finder or self._leader).plan
        entered = len(self._ledger.solutions) if self._ledger else 0
        self.count = max(entered, *(method.count for method in methods))
        self.nodes = sum(method.nodes for method in methods)
        self.busy_seconds = sum(method.busy_seconds for method in methods)
        for gamble in self._gambles:
            if not gamble.gave_up and self.count - gamble.count > gamble.most_missed:
                gamble.gave_up = True
                gamble.close()
