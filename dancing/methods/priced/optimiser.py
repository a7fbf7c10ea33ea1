"""The methods that help branch and bound: HiGHS, and any way to a first cover."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dancing.methods.method import Delegating, Method, Turn
from dancing.methods.outside.method import Outside
from dancing.methods.priced.shortlist import Shortlist
from dancing.model.check import check
from dancing.model.errors import Error
from dancing.model.matrix import Ints
from dancing.model.problem import Problem
from dancing.planning.plan import Plan

if TYPE_CHECKING:
    from dancing.parallel.child import Work

_MOST_TOLD = 20  # covers
_FAVOURITE_ODDS, _OUTSIDER_ODDS = 4, 0.15
_LONG_WAIT = 10  # seconds of its own, by which an outsider has earned an equal share


class Standing(NamedTuple):
    """What HiGHS is told."""

    cutoff: int
    covers: list[Ints]  # the cheapest first


class Finding(NamedTuple):
    """What it answers."""

    nodes: int = 0
    covers: tuple[Ints, ...] = ()
    bound: float = -math.inf  # of the covers that it has neither found nor been told of
    last: bool = False


class Optimiser(Outside):
    """HiGHS. It is done once its bound passes the cutoff that it was told.

    Args:
        favourite: Whether cutting planes are likely to be needed.
    """

    name = "optimum"

    def __init__(
        self, problem: Problem, shortlist: Shortlist, favourite: bool, forced: bool = False
    ) -> None:
        super().__init__(problem, forced)
        self._shortlist, self._favourite = shortlist, favourite
        self._bound = -math.inf
        self._told: tuple[int, int, int] | None = None
        self.plan = Plan("highs")

    def odds(self, spent: float) -> float:
        return _FAVOURITE_ODDS if self._favourite else min(_OUTSIDER_ODDS + spent / _LONG_WAIT, 1)

    def bound(self, seconds: float) -> float:
        return self._bound

    def _work(self) -> Work:
        self._told = None
        return super()._work()

    def _news(self, turn: Turn) -> list[Standing]:
        shortlist, told = self._shortlist, self._told
        self._told = shortlist.cutoff, shortlist.least, len(shortlist)
        if self._told == told:
            return []
        covers = [np.array(cover, np.int32) for _, cover in shortlist.ranking()[:_MOST_TOLD]]
        return [Standing(shortlist.cutoff, covers)]

    def _hear(self, finding: Finding) -> list[Ints]:
        for cover in finding.covers:
            if faults := check(self._problem, cover.tolist()):
                raise Error(f"in its solution, {faults[0]}")
        self.nodes += finding.nodes
        self.done = self._told is not None and finding.bound > self._told[0]
        self._bound = -math.inf if finding.last else max(self._bound, finding.bound)
        if finding.last:
            self.gave_up = True
            self.close()
        return [cover[None] for cover in finding.covers]


class FirstCover(Delegating):
    """The methods of `solve`, until any method has a cover. It is done if there is none."""

    name = "first"
    set_up_seconds = 0.03

    def __init__(
        self, solving: Callable[[], Method], shortlist: Shortlist, favourite: bool
    ) -> None:
        self._solving, self._shortlist, self._favourite = solving, shortlist, favourite

    def advance(self, turn: Turn) -> list[Ints]:
        if len(self._shortlist):
            self.gave_up = True
            self.close()
            return []
        methods = self._inner = self._inner or self._solving()
        found = methods.advance(Turn(turn.seconds, wanted=1))
        self.done = methods.done and not methods.count
        self.nodes, self.plan = methods.nodes, methods.plan
        return found

    def odds(self, spent: float) -> float:
        return 1 if self._favourite else min(_OUTSIDER_ODDS + spent, 2)
