"""Sharing time among the entrants of a table. No other code does.

The next turn goes to the method that has had least time for its share. Each is charged for its
set-up at the start, and waits until the search has lasted that long. Two limits come before the
shares. Once some method can tell when it will have the answer, the soonest *leads*; near ties go to
one that has simplified the problem. No other then gets more than a small *hedge* of that whole
time, or of the time so far if its own is hopeless. Within the hedge, each is *owed* a sixth of the
time after a short grace, unless it expects to need longer than the search has lasted.
"""

import math
from typing import Any

from dancing import tuning
from dancing.methods.ledger import MOST_FROM_THE_TREE, Ledger
from dancing.methods.method import Entrant, Job, Method, Report, Role, Turn
from dancing.runtime import clock


class _Contender:
    """An entrant, and how it stands in this run."""

    def __init__(self, entrant: Entrant, job: Job) -> None:
        self.entrant, self.role = entrant, entrant.role
        self.name = job.timesheet.prefix + entrant.name
        self.share, self.set_up = entrant.share(job), entrant.set_up(job)
        self.head_start = entrant.head_start(job)
        self.method: Method | None = None
        self.report = Report()
        self.spent = 0.0  # seconds
        self.left: float | None = None  # its last estimate

    @property
    def virtual_time(self) -> float:
        starting = self.spent < self.head_start
        return -math.inf if starting else (self.set_up + self.spent - self.head_start) / self.share


class Portfolio(Method):
    """The entrants of the job's table that apply to it, as one method. It enters their nodes in
    the timesheet, and so reports none."""

    def __init__(self, job: Job) -> None:
        # Whether or not a finder applies: a run with one may come before this run, or after.
        shared = any(entrant.role is Role.FINDS for entrant in job.table)
        self._ledger = Ledger(job.problem.option_count) if shared else None
        self._job = job = job._replace(ledger=self._ledger)
        entrants = [entrant for entrant in job.table if entrant.applies(job)]
        if forced := [entrant for entrant in job.table if entrant.name == job.kernel]:
            # The tree takes over if a resumed listing is beyond the ledger.
            entrants = [*forced, job.table[0]._replace(waits=True)]
        self._all = [_Contender(entrant, job) for entrant in entrants]
        self._running = list(self._all)  # those that have not given up
        self._leader = self._all[0]
        self._finder: _Contender | None = None  # of the latest solution, where a few will do
        self._absent: dict[str, Any] = {}  # saved states of methods that this run does not use
        self._began, self._elapsed = clock.clock(), 0.0
        self.report = Report()

    def advance(self, turn: Turn) -> Report:
        if turn.bounding:
            return self._bound(turn)
        workers, glance = self._job.workers, turn._replace(seconds=0)
        first, beside = self._whose_turn()
        if len(self._running) > 1:
            longest = max(first.spent / 2, tuning.SHORTEST_TURN)
            turn = turn._replace(
                seconds=min(turn.seconds, tuning.WATCHING_TURN if beside else longest)
            )
        began, busy_seconds, found = clock.now(), workers.busy_seconds, list[Any]()
        self._job.timesheet.switch(first.name, *(each.name for each in beside))
        for each in beside:
            if not (found or self.report.done):
                found += self._give(each, glance._replace(background=True))
        if not (found or self.report.done):
            workers.lent += len(beside)
            found += self._give(first, turn)
            workers.lent -= len(beside)
        seconds = clock.now() - began
        self._elapsed += seconds
        first.spent += max(seconds, workers.busy_seconds - busy_seconds)  # they work between turns
        for each in beside:
            each.spent += seconds
            if each.method and not self.report.done:
                found += self._give(each, glance)
        return self.report._replace(found=found)

    def seconds_left(self) -> float | None:
        self._choose_leader()
        return self._leader.left if self._leader.role is Role.ANSWERS else None

    def state(self) -> Any:
        if self.report.done:
            return {"done": self._job.measure.store(self.report.count)}
        own = {each.entrant.name: each.method.state() for each in self._all if each.method}
        states = self._absent | own | {"ledger": self._ledger and self._ledger.state()}
        return {name: state for name, state in states.items() if state is not None}

    def restore(self, state: Any) -> Report:
        self._absent = dict(state)
        if self._ledger:
            self._ledger.restore(self._absent.pop("ledger", None))
        for each in self._all:
            if (own := self._absent.pop(each.entrant.name, None)) is not None:
                each.report, each.set_up = self._method_of(each).restore(own), 0
        self._add_up()
        if "done" in state:
            self.report = Report(count=self._job.measure.read(state["done"]), done=True)
        return self.report

    def close(self) -> None:
        for each in self._all:
            if each.method:
                each.method.close()

    def _whose_turn(self) -> tuple[_Contender, list[_Contender]]:
        """A method for this process and the workers, and any to run beside it on spare cores."""
        workers, lasted = self._job.workers, clock.clock() - self._began
        top = self._running[0]
        ready = [
            each
            for each in self._running
            if (each is top or each.method or each.set_up <= lasted) and not self._must_wait(each)
        ]
        # Workers that were asked for get their work, however quick another method might be.
        if (workers.awaited and lasted < tuning.GRACE) or len(ready) == 1:
            self._leader = top
            return top, []
        left = self._choose_leader()
        ready = [each for each in ready if left is None or self._is_in_hedge(each, left)]
        ready.sort(key=lambda each: (not self._is_owed(each), each.virtual_time))
        if not (spare := workers.spare):
            return ready[0], []
        first = next((each for each in ready if not each.entrant.apart), ready[0])
        beside = [
            each
            for each in ready
            if each.entrant.apart and each is not first
            if self._is_owed(each) or each.virtual_time < (1 + spare) * first.virtual_time
        ]
        return first, beside[:spare]

    def _must_wait(self, contender: _Contender) -> bool:
        above = self._running[: self._running.index(contender)]
        return contender.entrant.waits and any(each.role is not Role.REFUTES for each in above)

    def _is_in_hedge(self, contender: _Contender, left: float) -> bool:
        hopeless = (contender.left or 0) > tuning.HOPELESS * left
        hedge = tuning.HEDGE * (self._elapsed + (0 if hopeless else left))
        return contender is self._leader or contender.set_up + contender.spent < hedge

    def _is_owed(self, contender: _Contender) -> bool:
        in_sight = contender.left is None or contender.spent + contender.left < self._elapsed
        return in_sight and contender.spent < tuning.OWED * (self._elapsed - tuning.GRACE)

    def _choose_leader(self) -> float | None:
        """Ask every method for the time that it needs, and return the leader's, if one leads."""
        claims = {}
        for each in self._running:
            each.left = each.method.seconds_left() if each.method else None
            if each.report.simplified and each.role is not Role.REFUTES:
                claims[each] = (each.left or 0) / tuning.SIMPLER
            elif each.left is not None and each.role is Role.ANSWERS:
                claims[each] = each.left
        self._leader = min(claims, key=claims.__getitem__, default=self._running[0])
        return (self._leader.left or 0) if claims else None

    def _method_of(self, contender: _Contender) -> Method:
        if contender.method is None:
            job = self._job._replace(
                listing=self._job.listing and contender.role is not Role.REFUTES
            )
            with job.timesheet.within(contender.name):
                contender.method = contender.entrant.make(job)
        return contender.method

    def _give(self, contender: _Contender, turn: Turn) -> list[Any]:
        """Give a method its turn, and return what it found that is new."""
        if contender not in self._running:  # since this turn began
            return []
        sheet, ledger, known = self._job.timesheet, self._ledger, self.report.count
        wanted = None if contender.role is Role.REFUTES else turn.wanted
        with sheet.within(contender.name):
            report = self._method_of(contender).advance(turn._replace(wanted=wanted))
        found, contender.report = list(report.found), report._replace(found=())
        sheet.nodes[contender.name] += report.nodes
        if ledger and contender.role is Role.FINDS:
            found = [batch for batch in found if ledger.enter(batch[0])]
        elif ledger:
            found = [ledger.sift(batch) for batch in found]
        self._add_up()
        if turn.wanted and self.report.count > known:
            self._finder = contender
            self.report = self.report._replace(plan=report.plan)
        if report.gave_up:
            sheet.outcomes[contender.name] = "gave up"
        elif self._has_answered(contender) or self.report.count - known >= (wanted or math.inf):
            sheet.outcomes[contender.name] = "answered"
        return found

    def _has_answered(self, contender: _Contender) -> bool:
        return contender.report.done and not (
            contender.role is Role.REFUTES and contender.report.count
        )

    def _add_up(self) -> None:
        entered = len(self._ledger.solutions) if self._ledger else 0
        counts = [each.report.count for each in self._all if each.role is Role.ANSWERS]
        count = max([entered, *counts])
        winner = next(filter(self._has_answered, self._all), None)
        self.report = Report(
            count=count,
            done=winner is not None,
            plan=(winner or self._finder or self._leader).report.plan,
            state_bytes=sum(each.report.state_bytes for each in self._all),
        )
        solvable = count or any(each.report.count for each in self._all)
        plenty = count - entered > MOST_FROM_THE_TREE or (self._ledger and not self._ledger.whole)
        useless = [Role.REFUTES] * bool(solvable) + [Role.FINDS] * bool(plenty)
        for each in [x for x in self._running if x.report.gave_up or x.role in useless]:
            self._drop(each)

    def _drop(self, contender: _Contender) -> None:
        self._running.remove(contender)
        if contender.method:
            contender.method.close()
        if contender.role is not Role.ANSWERS:  # its memory goes back, and its state is worthless
            contender.method, contender.report = None, contender.report._replace(state_bytes=0)

    def _bound(self, turn: Turn) -> Report:
        """Only the methods that answer in full know of a bound."""
        methods = [self._method_of(each) for each in self._all if each.role is Role.ANSWERS]
        bounds = [math.inf] if self.report.done else [x.advance(turn).bound for x in methods]
        return self.report._replace(bound=max(bounds, default=-math.inf))
