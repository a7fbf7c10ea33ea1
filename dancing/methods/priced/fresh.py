"""Branch and bound with fresh prices at every node."""

import random
from dataclasses import dataclass

import numpy as np

from dancing.kernels.kernel import Kernel, Probe, Searched
from dancing.kernels.task import Branching, Task, as_path
from dancing.methods.priced.appraisal import Appraisal, Appraiser
from dancing.methods.priced.handover import Handover
from dancing.methods.priced.relaxation import FREE, HOPELESS, IN, OUT, Floats, States, states_at
from dancing.methods.priced.shortlist import LEAF, Priced
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime import clock

MOST_ROWS = 2000  # the simplex method keeps a dense inverse

_SAVED_BYTES = 256 << 20  # of bases; deeper forks share one, and so start less warm
_LONGEST_TRY = 50_000  # nodes of the inner kernel, which is never paused
_MOST_WORK = 50_000_000  # in one try: its nodes times the entries that each may have to visit
_LONGEST_ADVANCE = 0.01  # seconds, since one node may take a thousand times as long as another
_LONGEST_PROBE = 0.05  # seconds


@dataclass(slots=True)
class _Node:
    states: States
    basis: Floats
    bound: int = -HOPELESS  # in ticks
    fork: int = -1  # while it waits its turn: the step that is reversed to get here
    appraisals: int = 0


class FreshPrices(Priced):
    """Includes an option that the relaxation takes in part, and then excludes it.

    Where few options are free, the inner kernel takes the whole subtree. That counts as one node.
    """

    def __init__(self, inner: Kernel, matrix: Matrix, size: int) -> None:
        super().__init__(inner, matrix, size)
        self._appraiser = Appraiser(matrix, self._relaxation)
        self._bases = [self._appraiser.first_basis()]  # by the number of forks above a node
        self._handover = Handover()
        self._steps: list[int] = []
        self._node: _Node | None = None
        self._waiting: list[_Node] = []

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        states = states_at(self._matrix, path)
        self._steps, self._waiting = path.tolist(), []
        self._handover.race = None
        self._node = None if states is None else _Node(states, self._bases[0])

    def branching(self) -> Branching:
        """Nothing, until the relaxation is solved; that goes on from call to call."""
        if node := self._node:
            appraisal = self._appraiser.appraise(node.states, node.basis, self._cutoff_ticks)
            if appraisal.finished and appraisal.free:
                return Branching(as_path([appraisal.option]), exclusive=False)
        return LEAF

    def advance(self, budget: int, listing: bool) -> Searched:
        nodes, deadline = 0, clock.now() + _LONGEST_ADVANCE
        while self._node:
            self._visit(self._node)
            nodes, now = nodes + 1, clock.now()
            if (race := self._handover.race) and now > race.deadline:
                self._handover.end_race(race, inner_won=True)
                del self._waiting[race.depth :]
                self._backtrack()
            if nodes >= budget or now > deadline:
                break
        return self._report(nodes, finished=self._node is None)

    def remaining(self) -> Task:
        return Task(as_path(self._steps), tuple(node.fork for node in self._waiting))

    def probe(self, path: Ints, seed: int) -> Probe:
        """A descent that takes long is cut short, and so tells only part of the depth."""
        self.start(path)
        rng, node, depth = random.Random(seed), self._node, 0
        deadline = clock.now() + _LONGEST_PROBE
        while node and len(options := self.branching().options) and depth < 1000:
            node.states[options[0]] = rng.choice((IN, OUT))
            depth += 1
            if clock.now() > deadline:
                break
        return Probe(2.0 ** (depth + 1) - 1, 0, depth + 1)

    def _visit(self, node: _Node) -> None:
        appraisal = self._appraiser.appraise(node.states, node.basis, self._cutoff_ticks)
        node.appraisals += 1
        if appraisal.covered:
            included = np.flatnonzero(self._appraiser.rounded == IN).astype(np.int32)
            self._unreported += self._shortlist.offer(included[np.newaxis])
        if not appraisal.free or appraisal.bound > self._cutoff_ticks:
            self._backtrack()
        elif appraisal.finished or node.appraisals > self._appraiser.patience:
            self._divide(node, appraisal)

    def _divide(self, node: _Node, appraisal: Appraisal) -> None:
        handover = self._handover
        if handover.wants_race(appraisal.free):
            began = clock.now()
            finished = self._hand_over(node, appraisal)
            handover.begin_race(appraisal.free, len(self._waiting), began, finished)
        elif appraisal.free <= handover.reach:
            if self._hand_over(node, appraisal):
                self._backtrack()
                return
            handover.note_loss(appraisal.free)
        self._descend(node, appraisal)

    def _hand_over(self, node: _Node, appraisal: Appraisal) -> bool:
        """Give the inner kernel a short try at a subtree, and say whether it finished."""
        free = node.states == FREE
        settled = np.flatnonzero(~free).astype(np.int32)
        path = np.where(node.states[settled] == IN, settled, ~settled)
        self._inner.allowance = self._gap(appraisal.bound)
        self._inner.start(path, np.maximum(self._appraiser.reduced_costs, 0) * free)
        entries = int(np.diff(self._matrix.starts) @ free) + self._matrix.item_count
        budget = min(_LONGEST_TRY, _MOST_WORK // entries + 1)
        return self._advance_inner(self._gap(appraisal.bound), budget).finished

    def _descend(self, node: _Node, appraisal: Appraisal) -> None:
        bases, depth = self._bases, len(self._waiting) + 1
        if depth == len(bases) and depth * node.basis.nbytes < _SAVED_BYTES:
            bases.append(np.empty_like(node.basis))
        basis = bases[min(depth, len(bases) - 1)]
        if basis is not node.basis:
            np.copyto(basis, node.basis)
        other = _Node(node.states.copy(), node.basis, appraisal.bound, len(self._steps))
        node.states[appraisal.option], other.states[appraisal.option] = IN, OUT
        self._waiting.append(other)
        self._steps.append(appraisal.option)
        self._node = _Node(node.states, basis)

    def _backtrack(self) -> None:
        while self._waiting and self._waiting[-1].bound > self._cutoff_ticks:
            self._waiting.pop()
        if (race := self._handover.race) and len(self._waiting) <= race.depth:
            self._handover.end_race(race, inner_won=False)
        node = self._node = self._waiting.pop() if self._waiting else None
        if node:
            self._steps[node.fork :] = [~self._steps[node.fork]]
