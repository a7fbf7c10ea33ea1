"""Branch and bound on linear programs, in which floating point proves nothing.

HiGHS solves each node's relaxation, and so suggests prices and a branch. The prices are rounded,
and a node is dropped only for what they prove in whole numbers. A fault of HiGHS can cost time,
and never an answer.
"""

from collections.abc import Iterator

import highspy
import numpy as np

from dancing.kernels.kernel import UNLIMITED
from dancing.methods.outside import linear
from dancing.methods.outside.instance import Instance
from dancing.methods.priced.relaxation import Floats, fixed_point, heaviest_by_row
from dancing.model.matrix import Flags, Ints, Longs

_STEP_NODES = 16
_FIRST_PIVOTS = 500  # at one node; a pause follows, and then twice as many
_INTEGRALITY = 1e-6  # by which a value may miss 0 or 1, and not be branched on first


class ExactSearch:
    """Finds every solution of `rows` whose options' `costs` are within the cutoff.

    Attributes:
        cutoff: It may be lowered between steps.
        bound: What the relaxation proves of every solution's cost, once it is solved.
    """

    def __init__(self, instance: Instance, rows: linear.Rows, costs: Longs) -> None:
        self.cutoff = UNLIMITED
        self.bound: int | None = None
        self._instance, self._rows = instance, rows
        self._unit = int(np.gcd.reduce(costs)) or 1
        units = np.pad(costs // self._unit, (0, rows.width - len(costs)))
        heaviest = heaviest_by_row(rows.rows, rows.factors, len(rows.lower))
        self._scale, self._price_limits = fixed_point(units, heaviest, len(rows.rows))
        self._costs = units * self._scale  # in ticks
        divisor = max(int(abs(units).max(initial=0)) / linear.GREATEST_COST, 1)
        self._ticks = divisor * self._scale  # in a cost of 1 in the relaxation
        self._highs = linear.model(rows, whole=False, costs=units / divisor, presolve="off")
        self._columns = np.arange(rows.width, dtype=np.int32)
        self._seen: set[bytes] = set()

    def steps(self) -> Iterator[tuple[int, Ints | None]]:
        """Yields the nodes since the last step, and any new solution."""
        size, width = self._instance.size, self._rows.width
        waiting, nodes = [(np.zeros(width, np.bool_), np.ones(width, np.bool_))], 0
        while waiting:
            low, high = waiting.pop()
            nodes += 1
            if (low == high)[:size].all():
                values = low.astype(np.float64)
            else:
                yield from ((0, None) for _ in self._relax(low, high))
                if linear.refutation(self._highs, self._rows, low, high) is not None:
                    continue
                values = np.nan_to_num(np.resize(self._highs.getSolution().col_value, width))
            if (solution := self._if_new_solution(values[:size] > 0.5)) is not None:
                yield nodes, solution
                nodes = 0
            at_root = self.bound is None
            if not (low == high)[:size].all():
                waiting += self._children(values, low, high)
            if waiting and (at_root or nodes >= _STEP_NODES):
                yield nodes, None
                nodes = 0

    def _relax(self, low: Flags, high: Flags) -> Iterator[None]:
        highs, pivots = self._highs, _FIRST_PIVOTS
        highs.changeColsBounds(len(low), self._columns, low * 1.0, high * 1.0)
        while True:
            highs.setOptionValue("simplex_iteration_limit", pivots)
            highs.run()
            if highs.getModelStatus() != highspy.HighsModelStatus.kIterationLimit:
                return
            pivots *= 2
            yield

    def _if_new_solution(self, chosen: Flags) -> Ints | None:
        variables = self._instance.variables(chosen)
        if int(self._costs @ variables) > self._cutoff_ticks or not self._rows.allow(variables):
            return None
        solution = self._instance.solution(chosen)
        if solution.tobytes() in self._seen:
            return None
        self._seen.add(solution.tobytes())
        return solution

    def _children(self, values: Floats, low: Flags, high: Flags) -> list[tuple[Flags, Flags]]:
        """What the prices leave of a node. The last is to be searched first."""
        bound, reduced_costs = self._rows.bound(self._costs, self._prices(), low, high)
        if self.bound is None:
            self.bound = -(-bound // self._scale) * self._unit
        if (gap := min(self._cutoff_ticks - bound, UNLIMITED)) < 0:
            return []
        free = low != high
        low, high = low | free & (-reduced_costs > gap), high & ~(free & (reduced_costs > gap))
        free = (low != high)[: self._instance.size]
        if not free.any():
            return [(low, high)]
        merits = values * (1 - values) + _INTEGRALITY * values
        branch = self._columns == np.where(free, merits[: len(free)], -np.inf).argmax()
        return [(low, high & ~branch), (low | branch, high)]

    def _prices(self) -> Longs:
        duals = np.resize(self._highs.getSolution().row_dual, len(self._rows.lower))
        limits = self._price_limits
        prices: Floats = np.nan_to_num(duals * self._ticks).clip(-limits, limits)
        return prices.round().astype(np.int64)

    @property
    def _cutoff_ticks(self) -> int:
        return self.cutoff // self._unit * self._scale
