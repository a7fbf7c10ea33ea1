"""A second search, on `links`, that learns from its failures and begins again when it is stuck.

Its nodes cost ten times those of the planned kernel, but failure weights can spare it all but a
millionth of them, which no estimate foresees. So it runs beside the tree search.
"""

import math

import numpy as np

from dancing.kernels.kernel import Kernel
from dancing.kernels.selection import Selected, Selection
from dancing.kernels.task import root_path
from dancing.methods.ledger import MOST_FROM_THE_TREE
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.preparation import Preparation
from dancing.model.errors import Error
from dancing.model.matrix import Matrix
from dancing.parallel.runner import Budget
from dancing.planning import choice
from dancing.planning.plan import Plan
from dancing.runtime import loading

_FIRST_PATIENCE = 1000  # nodes without a solution, and two more for each option that one may have
_GROWTH = 1.1
_FEW_PAIRS = 1 << 20  # of rivals, past which `tallies` is slow to set up


class Restarts(Method):
    """Done if one run gets to the end of its tree. Runs share weights, and nothing is saved."""

    def __init__(self, job: Job) -> None:
        self._problem, self._listing = job.problem, job.listing
        self._seeking = job.listing or job.wants_few  # or else there is a single run
        plan = Plan("links", note="restarts, with failure weights", seed=job.seed)
        self._plan = choice.putting_first(plan, choice.asked_first(job.problem))
        self._preparation = Preparation(job.problem._matrix, self._first_kernel)
        self._budget = Budget()
        self._patience = _FIRST_PATIENCE + 2.0 * job.problem._matrix.longest_solution
        self._barren_nodes = self._found = 0  # in this run
        self._count = 0  # the most that any run has found

    def advance(self, turn: Turn) -> Report:
        try:
            compiled = loading.ready(
                *choice.modules(self._problem._matrix, "links"), within=turn.seconds
            )
        except Error:  # it cannot be compiled here, and the tree search may do without
            return Report(gave_up=True)
        if compiled and self._preparation.is_over(turn.seconds):
            return self._search(self._preparation.result, turn)
        return Report()

    def _first_kernel(self) -> Kernel:
        matrix, seed = self._problem._matrix, self._plan.seed
        if seed is None:
            kernel = self._build(matrix)
        else:
            kernel = Selected(matrix, Selection.shuffled(matrix, seed), self._build)
        self._restart(kernel)
        return kernel

    def _build(self, matrix: Matrix) -> Kernel:
        from dancing.kernels import cells, tallies

        order, first = self._plan.order, self._plan.first
        sizes = np.bincount(matrix.items)
        if sizes @ sizes <= _FEW_PAIRS and tallies.suits(matrix):
            return tallies.TalliesKernel(matrix, order, first)
        return cells.CellsKernel(matrix, order, first, self._seeking)

    def _restart(self, kernel: Kernel) -> None:
        kernel.start(root_path(self._problem))
        self._barren_nodes = self._found = 0

    def _search(self, kernel: Kernel, turn: Turn) -> Report:
        """One call of the kernel, fitted to the turn."""
        patience = self._patience if self._seeking else math.inf
        most = patience - self._barren_nodes
        nodes, found, batch, done = self._budget.spend(kernel, turn.seconds, self._listing, most)
        self._found += found
        self._count = max(self._count, self._found)
        self._barren_nodes = 0 if found else self._barren_nodes + nodes
        if self._barren_nodes >= patience and not done:
            self._patience *= _GROWTH
            self._restart(kernel)
        many = self._listing and self._count > MOST_FROM_THE_TREE  # which the tree lists better
        solutions = [np.sort(row[row >= 0])[None] for row in batch[:MOST_FROM_THE_TREE]]
        return Report(solutions, nodes, self._count, done and not many, many, plan=self._plan)
