"""Learning how small a subtree must be for a bare kernel to search it sooner than priced nodes do.

Now and then the two race on one subtree. The kernel goes first, so the work is done either way, and
the priced nodes are stopped once they have had as long. The less prices prune, the more it gets.
"""

from typing import NamedTuple

from dancing.runtime import clock

_FIRST_REACH = 100
_REST = 15  # times as long as the kernel ran in one race, before the next
_RETREAT = 0.85


class Race(NamedTuple):
    free: int  # options in the subtree
    depth: int  # forks above it
    deadline: float


class Handover:
    """Subtrees with at most `reach` free options go to the inner kernel."""

    def __init__(self) -> None:
        self.reach: float = _FIRST_REACH
        self.race: Race | None = None
        self._next_race = 0.0

    def wants_race(self, free: int) -> bool:
        return not self.race and free > _RETREAT * self.reach and clock.now() > self._next_race

    def begin_race(self, free: int, depth: int, began: float, inner_finished: bool) -> None:
        now = clock.now()
        self._next_race = now + _REST * (now - began)
        if inner_finished:
            self.race = Race(free, depth, now + (now - began))
        else:
            self.note_loss(free)

    def end_race(self, race: Race, inner_won: bool) -> None:
        self.race = None
        if inner_won:
            self.reach = max(self.reach, (self.reach + race.free) / 2)
        else:
            self.note_loss(race.free)

    def note_loss(self, free: int) -> None:
        if free <= self.reach:
            self.reach *= _RETREAT
