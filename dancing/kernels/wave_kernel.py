"""The kernel interface on top of a stack of waves."""

from abc import abstractmethod

import numpy as np

from dancing.kernels import waves as w
from dancing.kernels.aligned import aligned
from dancing.kernels.footprint import MOST_BYTES, TooLarge, require_room
from dancing.kernels.kernel import BATCH_ENTRIES, NO_SOLUTIONS, UNLIMITED, Kernel, Probe, Searched
from dancing.kernels.plain import members
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.matrix import Ints, Longs

SETTLE_ROOT = -1  # the budget that makes a search settle the root and do no more


class WaveKernel(Kernel):
    """A subclass says what a node's state is; this class walks the stack."""

    def __init__(self, waves: w.Waves) -> None:
        self._waves = waves
        self._path = as_path([])

    @abstractmethod
    def _follow(self, path: Ints, reduced_costs: Longs | None) -> bool:
        """Put the node that `path` leads to in slot 0 of level 0; false if there is none."""

    @abstractmethod
    def _search(self, batch: Ints, budget: int) -> int:
        """Settle waves until `next_wave` gives no more, and return its reason."""

    @abstractmethod
    def _root_is_exclusive(self) -> bool:
        """Whether every solution holds exactly one of the moves down from the root."""

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        self._path = path
        self._waves.tally[:] = 0
        self._waves.estimate[:] = 1, 0, 0
        self._waves.levels[0] = 0
        if self._follow(path, reduced_costs):
            self._waves.levels[0, w.SIZE] = 1
            self._search(NO_SOLUTIONS, SETTLE_ROOT)

    def branching(self) -> Branching:
        options = [step for _, step in self._children(0, slot=0) if step >= 0]
        return Branching(as_path(options), bool(options) and self._root_is_exclusive())

    def advance(self, budget: int, listing: bool) -> Searched:
        tally = self._waves.tally
        tally[w.EARLIER] += tally[w.NODES]
        tally[w.NODES] = tally[w.FOUND] = 0
        batches: list[Ints] = []
        batch = self._new_batch() if listing else NO_SOLUTIONS
        outcome = self._walk(batch, max(budget, 1)) if tally[w.TOP] >= 0 else w.FINISHED
        while outcome == w.BATCH_FULL:  # the search can stand still only between retirements
            batch = self._swap(batch, batches)
            outcome = w.next_wave(self._waves, batch, 0)
        if outcome == w.PAUSED:
            for level, link in enumerate(self._links_to_position()):
                if self._waves.levels[level, w.REPORTED] < self._waves.levels[level, w.SOLVED]:
                    if listing and tally[w.FOUND] + w.WIDEST > len(batch):
                        batch = self._swap(batch, batches)
                    w.report(self._waves, batch, level, link >> w.MOVE_BITS)
        found = int(tally[w.FOUND]) + sum(map(len, batches))
        if listing and found:
            rows = np.concatenate([*batches, batch[: tally[w.FOUND]]])
            given = self._path[self._path >= 0]
            batch = np.hstack([np.broadcast_to(given, (found, len(given))), rows])
        else:
            batch = NO_SOLUTIONS
        return Searched(int(tally[w.NODES]), found, batch, finished=outcome == w.FINISHED)

    def remaining(self) -> Task:
        steps: list[int] = self._path.tolist()
        forks = []
        if self._waves.levels[0, w.PENDING] == self._waves.levels[0, w.END]:
            return Task(self._path)
        for level, link in enumerate(self._links_to_position()):
            slot = link >> w.MOVE_BITS
            children = self._children(level, slot)
            steps += [~step for other, step in children if other < link]
            steps.append(dict(children)[link])
            solved = self._waves.solved[level, : self._waves.levels[level, w.SOLVED]]
            if children[-1][0] > link or (len(solved) and slot in solved):
                forks.append(len(steps) - 1)
        return Task(as_path(steps), tuple(forks))

    def probe(self, path: Ints, seed: int) -> Probe:
        self.start(path)
        self._waves.tally[w.SEED] = (seed * 0x9E3779B97F4A7C15) % 2**63 | 1
        while self._walk(NO_SOLUTIONS, UNLIMITED) != w.FINISHED:
            self._grow()
        _, nodes, solutions = self._waves.estimate.tolist()
        return Probe(nodes, solutions, int(self._waves.tally[w.NODES]) + 1)

    def _walk(self, batch: Ints, budget: int) -> int:
        """`_search`, on a stack that grows. If it cannot, what was done is first handed over."""
        while (outcome := self._search(batch, budget)) == w.STACK_FULL:
            try:
                self._grow()
            except TooLarge:
                if self._waves.tally[w.NODES] or self._waves.tally[w.FOUND]:
                    return w.PAUSED
                raise
        return outcome

    def _grow(self) -> None:
        waves = self._waves
        used = waves.levels.item(waves.tally[w.TOP], w.END)
        needed = used + 8 + waves.room
        require_room(type(self).__name__.lower(), 8 * needed)
        self._waves = waves._replace(stack=aligned((min(2 * needed, MOST_BYTES // 8),)))
        self._waves.stack[:used] = waves.stack[:used]

    def _new_batch(self) -> Ints:
        depth = max(len(self._waves.levels) - 1, 1)
        return np.full((BATCH_ENTRIES // depth + w.WIDEST, depth), -1, dtype=np.int32)

    def _swap(self, batch: Ints, batches: list[Ints]) -> Ints:
        batches.append(batch[: self._waves.tally[w.FOUND]])
        self._waves.tally[w.FOUND] = 0
        return self._new_batch()

    def _links_to_position(self) -> list[int]:
        """By level: the link down towards the node where the search stands."""
        waves = self._waves
        top = int(waves.tally[w.TOP])
        moves, first = waves.stack[waves.levels[top, w.CURSOR] :][:2].tolist()
        links = [first + next(members(moves % 2**64))]
        for level in range(top, 0, -1):
            links.append(waves.links.item(level, links[-1] >> w.MOVE_BITS))
        return links[::-1]

    def _children(self, level: int, slot: int) -> list[tuple[int, int]]:
        """The link and the step to each child of a node."""
        waves = self._waves
        pending = waves.stack[waves.levels[level, w.PENDING] : waves.levels[level, w.END]]
        span = np.searchsorted(pending[1::2], [slot << w.MOVE_BITS, (slot + 1) << w.MOVE_BITS])
        numbers = waves.numbers[waves.levels[level, w.NUMBERING] :]
        pairs = pending.reshape(-1, 2)[slice(*span)].tolist()
        links = [first + bit for moves, first in pairs for bit in members(moves % 2**64)]
        return [(link, numbers.item(link & w.MOVE)) for link in links]
