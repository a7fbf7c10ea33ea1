"""Choosing a plan, and choosing again for as long as the search lasts.

Planning is a row of short steps, the most promising first, between which the search goes on. It
keeps to a small share of the time that the search is expected to take, and so a short search stops
after a step or two. A long one gets to simplifying, to kinds of item, and to races.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from dancing import tuning
from dancing.kernels.footprint import TooLarge
from dancing.model.matrix import Ints
from dancing.model.problem import Problem
from dancing.planning import choice
from dancing.planning.candidate import Candidate
from dancing.planning.plan import Plan
from dancing.planning.racer import HEAT, Racer
from dancing.runtime import loading
from dancing.runtime.clock import effort

_CLOSE = 2.5  # a plan within this factor of the best may turn out better
_IN_REACH = 30  # and within this, another order of items may make it so
_SURE = 0.02  # a doubt that is not worth more probes
_WORTH_A_CHANGE = 1.1  # times as fast, since workers must start again
_FIRST_ROUNDS, _PROVING_ROUNDS, _LEARNING_ROUNDS = 2, 3, 10
_FIRST_LOOK, _LEARNING = 0.004, 0.1  # seconds for those rounds of `links`
_RACED_ENOUGH = 0.05  # of the tree
_KEPT = 0.15  # seconds to fill the tables and stacks of the kernels that are kept, but for the best
_HOPELESS = 1e30  # seconds, from which no plan could bring a tree within reach
_LOADING = 0.01  # seconds for a compiled module
_SIMPLIFYING = 2e-7  # seconds an entry, as a rule
_SMALLER = 0.97  # of the entries: a simpler matrix that is worth a new round of plans


class Step(NamedTuple):
    """What the next step of planning needs."""

    seconds: float = 0.0  # if it is known to take long
    modules: Sequence[str] = ()
    share: float = tuning.PLANNING  # of the search, which all planning may have taken by its end


class Planner:
    """Compares plans for the subtrees at `paths`. Making one makes the first choice.

    A search that runs `beside_links` takes another kernel if it can, for a chance of another kind.

    Attributes:
        leader: The plan to search with.
        next_step: What `step` will need.
    """

    def __init__(
        self, problem: Problem, paths: Sequence[Ints], forced: str | None, beside_links: bool
    ) -> None:
        self._matrix, self._paths, self._first = problem._matrix, paths, choice.asked_first(problem)
        self._menu = choice.Menu(self._matrix, min(paths, key=len), self._first)
        self._kernels = choice.all_kernels(self._matrix, forced)
        kernels = choice.first_kernels(self._matrix, forced)
        if beside_links and kernels == ["links", "bitset"]:
            kernels, self._kernels = ["bitset"], ["bitset", "sweep"]
        self._credit = tuning.FIRST_PLANNING if kernels[1:] else 0.0  # or the search goes first
        self._field: list[Candidate] = []  # the best first
        self._kept = 1 + int(_KEPT / (choice.look_seconds(self._matrix) or 1))
        self._tried: set[object] = set()
        self._steps, self.next_step = self._schedule(kernels), Step()

        began = effort()
        self.leader = self._add(next(self._menu.orders(kernels[0])))
        with self._if_it_fits(self.leader):
            self.leader.refine() if kernels[1:] else self.leader.kernel
        self._spent = effort() - began
        while kernels[1:] and self.is_due(0):
            self.step()
            self.leader = self._field[0]

    def is_due(self, searched: float, width: int = 1, may_stop: bool = False) -> bool:
        """Whether to take a step, after so many seconds of search by so many workers.

        If the search `may_stop` at any solution, the size of its tree says little of its time.
        """
        if self.leader.probed_seconds > _HOPELESS and self.leader.plan.kernel == "links":
            return False
        seconds, modules, share = self.next_step
        whole = max(0 if may_stop else self.leader.seconds / width, 2 * searched)
        # The estimate may be far too high, so the time that has really passed sets a limit too.
        most = self._credit + math.sqrt(tuning.EVEN_PLANNING * searched)
        return max(self._spent, seconds) < min(share * whole, most) and loading.ready(*modules)

    def step(self) -> None:
        """This may use the leader's kernel, and may change the leader."""
        began = effort()
        self.next_step = next(self._steps, Step(math.inf))
        self._field.sort(key=lambda each: (each.seconds, each.plan.kernel == "sweep"))
        surest = min(self._field, key=lambda each: each.most_seconds)
        # What one plan leaves of a tree may cost another as much as the whole.
        if surest.most_seconds * _WORTH_A_CHANGE < self.leader.seconds_left:
            self.leader = surest
        for each in self._field[self._kept :]:
            if each is not self.leader:
                each.release()
        self._spent += effort() - began

    def drop(self, candidate: Candidate, error: TooLarge) -> None:
        """Give up a plan that has run out of memory. `links` never does."""
        self._field.remove(candidate)
        if "links" in self._kernels and not self._best("links"):
            self._add(next(self._menu.orders("links")))
        if not self._field:
            raise error
        if candidate is self.leader:
            self.leader = self._field[0]

    def _schedule(self, first_kernels: list[str]) -> Iterator[Step]:
        if self._kernels == ["plain"]:
            return
        if not self.leader.rounds:
            yield Step(_FIRST_LOOK)
            self._refine(self.leader)
        for kernel in first_kernels[1:]:  # the kernel matters more than the order of items
            yield from self._enter(kernel, islice(self._menu.orders(kernel), 1), tuning.NEW_KERNEL)
        yield from self._try_orders()
        if not self._matrix.has_weights:
            yield from self._simplify()
        yield from self._try_kinds()
        yield from self._try_links()
        for rounds in (8 << doubling for doubling in count()):
            yield from self._compare(rounds, alone=True)
            yield from self._race()
            yield Step(self._spent / 4)

    def _try_orders(self) -> Iterator[Step]:
        for kernel in (each for each in ("sweep", "bitset") if each in self._kernels):
            best = self._best(kernel)
            if kernel == "bitset" or (best and self._is_within(best, _IN_REACH)):
                yield from self._enter(kernel, self._menu.orders(kernel))

    def _simplify(self) -> Iterator[Step]:
        entries = len(self._matrix.items)
        yield Step(_LOADING + _SIMPLIFYING * entries, ["dancing.kernels.simplify"])
        from dancing.kernels.simplify import simplify

        common = reduce(np.intersect1d, self._paths)
        selection = simplify(self._matrix, common, 10 * (_LOADING + _SIMPLIFYING * entries))
        simpler = choice.Menu(self._matrix, min(self._paths, key=len), self._first, selection)
        if len(simpler.matrix.items) < _SMALLER * entries:
            self._menu, kernel = simpler, self._field[0].plan.kernel
            yield from self._enter(kernel, islice(simpler.orders(kernel), 1))
            yield from self._try_orders()

    def _try_kinds(self) -> Iterator[Step]:
        plans = (each.plan for each in self._field if each.plan.selection is self._menu.selection)
        if plan := next((each for each in plans if each.kernel == "bitset"), None):
            yield from self._enter("bitset", self._menu.kinds(plan))

    def _try_links(self) -> Iterator[Step]:
        """As it is, and with the order and the kind that have served `bitset` best."""
        if "links" in self._kernels:
            guide = self._best("bitset")
            guided = [guide.plan._replace(kernel="links")] if guide and guide.plan.first else []
            yield from self._enter("links", chain(self._menu.orders("links"), guided))

    def _enter(
        self, kernel: str, plans: Iterator[Plan], share: float = tuning.PLANNING
    ) -> Iterator[Step]:
        """Give each of the plans that is new a first look."""
        matrix, modules = self._menu.matrix, choice.modules_of([kernel])
        seconds = _LEARNING if kernel == "links" else choice.look_seconds(matrix)
        while True:
            yield Step(seconds, modules, share)
            if not (plan := next((each for each in plans if _key(each) not in self._tried), None)):
                return
            candidate = self._add(plan)
            self._refine(candidate)
            while kernel == "links" and candidate.rounds < _LEARNING_ROUNDS:
                yield Step()
                self._refine(candidate)
            yield from self._compare(_FIRST_ROUNDS)

    def _compare(self, rounds: int, alone: bool = False) -> Iterator[Step]:
        """Bring the plans that are close up to this many rounds. The best has more, to prove it."""
        while True:
            yield Step()
            close = [each for each in self._field if self._is_within(each, _CLOSE)]
            doubted = [each for each in close if each.doubt > _SURE]
            if close[0] is not self.leader and close[0].rounds < rounds + _PROVING_ROUNDS:
                self._refine(close[0])
            elif (alone or close[1:]) and (behind := [x for x in doubted if x.rounds < rounds]):
                self._refine(behind[0])
            else:
                return

    def _race(self) -> Iterator[Step]:
        """A race for each plan of `links` that may be the best."""
        for racer in [each for each in self._field if isinstance(each, Racer)]:
            yardstick, best = self._best("bitset"), self._field[0]
            if not yardstick or racer.raced > _RACED_ENOUGH:
                continue
            hope = racer.seconds / _CLOSE if racer.raced else racer.probed_seconds
            if hope <= best.seconds:
                yield Step(HEAT * min(racer.seconds, yardstick.seconds))
                with self._if_it_fits(yardstick):
                    for _ in racer.race(yardstick):
                        yield Step()

    def _add(self, plan: Plan) -> Candidate:
        judged = Racer if plan.kernel == "links" else Candidate
        candidate = judged(plan, self._matrix, self._paths)
        self._field.append(candidate)
        self._tried.add(_key(plan))
        return candidate

    def _refine(self, candidate: Candidate) -> None:
        with self._if_it_fits(candidate):
            candidate.refine(to_beat=_CLOSE * self._field[0].seconds or math.inf)

    def _best(self, kernel: str) -> Candidate | None:
        return next((each for each in self._field if each.plan.kernel == kernel), None)

    def _is_within(self, candidate: Candidate, factor: float) -> bool:
        return candidate.seconds <= factor * self._field[0].seconds

    @contextmanager
    def _if_it_fits(self, candidate: Candidate) -> Iterator[None]:
        try:
            yield
        except TooLarge as error:
            if candidate in self._field:
                self.drop(candidate, error)


def _key(plan: Plan) -> object:
    order = None if plan.order is None else plan.order.tobytes()
    return plan.kernel, order, plan.first, plan.selection is None
