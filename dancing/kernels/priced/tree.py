"""Branch and bound with fresh prices at every node."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dancing.kernels import loading
from dancing.kernels.kernel import Harvest, Kernel, Probe
from dancing.kernels.priced.relaxation import FREE, HOPELESS, IN, OUT, Floats, States, states_at
from dancing.kernels.priced.shortlist import LEAF, Priced
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.matrix import Ints, Longs, Matrix

if TYPE_CHECKING:
    from dancing.kernels.priced.appraisal import Appraisal, Appraiser

APPRAISAL = "priced.appraisal"  # the compiled module
MOST_ROWS = 2000  # the simplex method keeps a dense inverse

_SAVED_BYTES = 256 << 20  # of bases; deeper forks share one, and so start less warm
_TRIAL_NODES = 3000  # for the inner kernel: about the time of a few appraisals
_FIRST_REACH = 50


@dataclass(slots=True)
class _Node:
    states: States
    basis: Floats
    bound: int = -HOPELESS  # in ticks
    fork: int = -1  # while it waits its turn: the step that is reversed to get here
    appraisals: int = 0


class Tree(Priced):
    """Includes an option that the relaxation takes in part, and then excludes it.

    Where few options are free, the inner kernel gets a short try at the whole subtree. How few is
    learnt from how those tries end, so the less the prices prune, the more it does.
    """

    def __init__(self, inner: Kernel, matrix: Matrix, size: int) -> None:
        super().__init__(inner, matrix, size)
        self._appraiser: Appraiser = loading.load(APPRAISAL).Appraiser(matrix, self._relaxation)
        self._basis = self._appraiser.first_basis()  # that of the latest start
        self._reach: float = _FIRST_REACH  # free options at which to try the inner kernel
        self._steps: list[int] = []
        self._node: _Node | None = None
        self._waiting: list[_Node] = []

    def start(self, path: Ints, tolls: Longs | None = None) -> None:
        states = states_at(self._matrix, path)
        self._steps, self._waiting = path.tolist(), []
        self._node = None if states is None else _Node(states, self._basis)

    def branching(self) -> Branching:
        """Nothing, until the relaxation is solved; that goes on from call to call."""
        if node := self._node:
            appraisal = self._appraiser.appraise(node.states, node.basis, self._cutoff_ticks)
            if appraisal.finished and appraisal.free:
                return Branching(as_path([appraisal.option]), exclusive=False)
        return LEAF

    def advance(self, budget: int, listing: bool) -> Harvest:
        nodes = 0
        while self._node and nodes < max(budget, 1):
            self._visit(self._node)
            nodes += 1
        return self._harvest(nodes, finished=self._node is None)

    def remaining(self) -> Task:
        return Task(as_path(self._steps), tuple(node.fork for node in self._waiting))

    def probe(self, path: Ints, seed: int) -> Probe:
        self.start(path)
        rng, node, depth = random.Random(seed), self._node, 0
        while node and len(options := self.branching().options) and depth < 1000:
            node.states[options[0]] = rng.choice((IN, OUT))
            depth += 1
        return Probe(2.0 ** (depth + 1) - 1, 0, depth + 1)

    def _visit(self, node: _Node) -> None:
        appraisal = self._appraiser.appraise(node.states, node.basis, self._cutoff_ticks)
        node.appraisals += 1
        if appraisal.covered:
            included = np.flatnonzero(node.states == IN).astype(np.int32)
            self._unreported += self._shortlist.offer(included[np.newaxis])
        if not appraisal.free or self._inner_finishes(node, appraisal):
            self._backtrack()
        elif appraisal.finished or node.appraisals > self._appraiser.patience:
            self._descend(node, appraisal)

    def _inner_finishes(self, node: _Node, appraisal: Appraisal) -> bool:
        if appraisal.free > self._reach or not appraisal.finished:
            return False
        free = node.states == FREE
        settled = np.flatnonzero(~free).astype(np.int32)
        path = np.where(node.states[settled] == IN, settled, ~settled)
        self._inner.allowance = self._gap(appraisal.bound)
        self._inner.start(path, np.maximum(self._appraiser.tolls, 0) * free)
        harvest = self._advance_inner(appraisal.bound, _TRIAL_NODES)
        if not harvest.finished:
            self._reach = 0.9 * appraisal.free
        elif 2 * appraisal.free > self._reach:
            self._reach *= 1.02
        return harvest.finished

    def _descend(self, node: _Node, appraisal: Appraisal) -> None:
        room = len(self._waiting) * node.basis.nbytes < _SAVED_BYTES
        basis = node.basis.copy() if room else node.basis
        other = _Node(node.states.copy(), node.basis, appraisal.bound, len(self._steps))
        node.states[appraisal.option], other.states[appraisal.option] = IN, OUT
        self._waiting.append(other)
        self._steps.append(appraisal.option)
        self._node = _Node(node.states, basis)

    def _backtrack(self) -> None:
        while self._waiting and self._waiting[-1].bound > self._cutoff_ticks:
            self._waiting.pop()
        node = self._node = self._waiting.pop() if self._waiting else None
        if node:
            self._steps[node.fork :] = [~self._steps[node.fork]]
