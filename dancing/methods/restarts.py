"""A second search, on `links`, that learns from its failures and begins again when it is stuck.

Its nodes cost ten times those of the planned kernel, but failure weights can spare it all but a
millionth of them, which no estimate foresees. So it is a gamble beside the tree search.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from dancing.kernels.kernel import Kernel
from dancing.kernels.task import root_path
from dancing.methods.ledger import MOST_FROM_THE_TREE, Ledger
from dancing.methods.method import Method, Turn
from dancing.model.matrix import Ints, Matrix
from dancing.model.problem import Problem
from dancing.parallel.runner import Budget
from dancing.planning.plan import Plan
from dancing.runtime import loading

_LOADING_SECONDS = 0.005
_SHORT_SEARCH = 0.03  # seconds: no second search could save enough of it to matter
_ENTRY_SECONDS = 1.5e-7  # to lay one out
_PLANNING_SECONDS = 1e-6  # for each entry: about what the tree search spends before it begins
_POLLING_SECONDS = 0.02  # between looks at the compiler
_ODDS, _LEAST_ODDS = 1, 0.25
_DOUBTING_SECONDS = 0.3
_FIRST_PATIENCE = 1000  # nodes without a solution, and two more for each option that one may have
_GROWTH = 1.1
_FEW_PAIRS = 1 << 20  # of rivals, past which `tallies` is slow to set up


class Restarts(Method):
    """Done if one run gets to the end of its tree. Runs share weights, and nothing is saved.

    Args:
        ledger: Where to enter solutions, if they are listed.
        seeking: Whether a few solutions may do. If not, there is a single run.
        leads_from: If it is to go before planning: the seconds that the tree search has first.
    """

    name = "restarts"
    uses_ledger = True

    def __init__(
        self,
        problem: Problem,
        ledger: Ledger | None,
        seed: int | None,
        seeking: bool,
        leads_from: float | None = None,
    ) -> None:
        self._problem, self._ledger, self._seeking = problem, ledger, seeking
        self._kernel: Kernel | None = None
        self._budget = Budget()
        self._patience = _FIRST_PATIENCE + 2.0 * problem._matrix.longest_solution
        self._barren_nodes = self._found = 0  # in this run
        self._lead_seconds = 0.0
        self.plan = Plan("links", note="restarts, with failure weights", seed=seed)
        self.most_missed = MOST_FROM_THE_TREE if ledger else math.inf
        entries = len(problem._matrix.items)
        self.set_up_seconds = _SHORT_SEARCH + _ENTRY_SECONDS * entries
        if leads_from is not None:
            self._lead_seconds = _LOADING_SECONDS + (_ENTRY_SECONDS + _PLANNING_SECONDS) * entries
            self.set_up_seconds = leads_from - 1e-9

    def odds(self, spent: float) -> float:
        if spent < self._lead_seconds:
            return math.inf
        return max(_ODDS * _DOUBTING_SECONDS / (_DOUBTING_SECONDS + spent), _LEAST_ODDS)

    def advance(self, turn: Turn) -> list[Any]:
        ledger = self._ledger
        if ledger and not (ledger.whole and len(ledger.solutions) < MOST_FROM_THE_TREE):
            self.gave_up = True
            self.close()
        elif self._kernel or loading.ready(self.plan.module, within=0):
            return self._search(self._kernel or self._begin(), turn)
        else:
            self.set_up_seconds += _POLLING_SECONDS
        return []

    def close(self) -> None:
        self._kernel = None

    def _begin(self) -> Kernel:
        matrix, seed = self._problem._matrix, self.plan.seed
        if seed is None:
            self._kernel = self._build(matrix)
        else:
            from dancing.kernels.shuffled import Shuffled

            self._kernel = Shuffled(matrix, seed, self._build)
        self._restart(self._kernel)
        return self._kernel

    def _build(self, matrix: Matrix) -> Kernel:
        from dancing.kernels import cells, tallies

        sizes = np.bincount(matrix.items)
        if sizes @ sizes <= _FEW_PAIRS and tallies.suits(matrix):
            return tallies.TalliesKernel(matrix, None)
        return cells.CellsKernel(matrix, None, self._seeking)

    def _restart(self, kernel: Kernel) -> None:
        kernel.start(root_path(self._problem))
        self._barren_nodes = self._found = 0

    def _search(self, kernel: Kernel, turn: Turn) -> list[Ints]:
        """One call of the kernel, fitted to the turn."""
        patience = self._patience if self._seeking else math.inf
        listing, most = self._ledger is not None, patience - self._barren_nodes
        harvest = self._budget.spend(kernel, turn.seconds, listing, most)
        self.nodes += harvest.nodes
        self._found += harvest.found
        self._barren_nodes = 0 if harvest.found else self._barren_nodes + harvest.nodes
        self.count, self.done = max(self.count, self._found), harvest.finished
        if self._barren_nodes >= patience and not self.done:
            self._patience *= _GROWTH
            self._restart(kernel)
        return self._enter(harvest.batch, self._ledger) if self._ledger else []

    def _enter(self, batch: Ints, ledger: Ledger) -> list[Ints]:
        if len(batch) > MOST_FROM_THE_TREE:  # the tree search is better at listing so many
            batch, self.done, self.gave_up = batch[:MOST_FROM_THE_TREE], False, True
        solutions = (np.sort(row[row >= 0]) for row in batch)
        found = [options[None] for options in solutions if ledger.enter(options)]
        self.count = len(ledger.solutions)
        return found
