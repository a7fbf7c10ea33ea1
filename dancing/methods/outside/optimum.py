"""The cheapest covers by HiGHS, whose claim that none is cheaper is put to an exact search.

That search solves the relaxation first, which where it is tight is all that it takes. If it ends
soon after a claim, it is the proof. If it finds the claim false, HiGHS is dropped. Otherwise the
claim stands, less what tolerances could hide, provided that costs and weights are within the range
that HiGHS is made for. Where they are not, the exact search goes on alone.

Costs are divided by their greatest common divisor, and further if they are large. In those terms
the bound is lowered by `_MARGIN`, which is less than one step of small costs. With large or
finely divided ones it is more, so the optimum is not proved by itself: it is ruled out, and the
next is sought, until the bound passes the cutoff. The k cheapest are found in the same way.
"""

import math
import time
from collections import deque
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from dancing.kernels.kernel import UNLIMITED
from dancing.methods.outside import linear
from dancing.methods.outside.exact import ExactSearch
from dancing.methods.outside.instance import Instance
from dancing.methods.outside.messages import Finding, Standing
from dancing.model.matrix import Ints

_MARGIN = 0.75  # a quarter for variables that miss 0 or 1, and a half for rounding the objective
_DUAL_TOLERANCE = 1e-7  # by which each reduced cost may have the wrong sign
_LEAST_CHECK = 0.1  # seconds for the exact search, before a claim ends the question
_CHECKING_SHARE = 0.02  # of the time that HiGHS took, if that is more


def work(instance: Instance, news: list[Standing]) -> Iterator[Finding]:
    rows = linear.all_rows(instance)
    check, ruled_out = _Check(instance, rows, news), set[bytes]()
    yield from check.findings(0)
    while True:
        cutoff, began = news[-1].cutoff, time.process_time()
        run = _Run(instance, rows, news, ruled_out)
        cover = yield from run.findings()
        seconds = time.process_time() - began
        if cover is None or run.bound > news[-1].cutoff:
            seconds = max(_CHECKING_SHARE * seconds, _LEAST_CHECK)
        elif not run.is_trusted and news[-1].cutoff == cutoff < UNLIMITED:
            seconds = math.inf  # another run would have the same costs
        elif not run.is_scaled:
            seconds = 0  # there are more covers to be found
        yield from check.findings(seconds)
        if run.is_contradicted():
            break
        yield Finding(bound=run.bound)
        if cover is None:  # it says that there is no other, and that word is never taken
            break
        ruled_out.add(cover.tobytes())
        rows = rows.plus(linear.row_against(instance, rows.width, cover))
    yield Finding(last=True)


class _Check:
    """One exact search, which goes on from each run of HiGHS to the next."""

    def __init__(self, instance: Instance, rows: linear.Rows, news: list[Standing]) -> None:
        self._search = ExactSearch(instance, rows, instance.costs[instance.options])
        self._steps = self._search.steps()
        self._news, self._paid = news, instance.paid

    def findings(self, seconds: float) -> Iterator[Finding]:
        """For so long, and at least until the relaxation is solved."""
        search, deadline = self._search, time.process_time() + seconds
        while search.bound is None or time.process_time() < deadline:
            cutoff = self._news[-1].cutoff
            search.cutoff = cutoff - self._paid
            if (step := next(self._steps, None)) is None:
                yield Finding(1, bound=cutoff + 1 if cutoff < UNLIMITED else math.inf)
                return
            nodes, cover = step
            bound = -math.inf if search.bound is None else self._paid + search.bound
            yield Finding(nodes, () if cover is None else (cover,), bound)


class _Run:
    """One run of HiGHS, on the covers that are not yet ruled out."""

    def __init__(
        self, instance: Instance, rows: linear.Rows, news: list[Standing], ruled_out: set[bytes]
    ) -> None:
        self._instance, self._news, self._ruled_out = instance, news, ruled_out
        self._rows = rows
        costs = instance.costs[instance.options]

        # Options that are too dear to be of use would only coarsen the scale.
        known = (int(instance.costs[cover].sum()) for cover in news[-1].covers)
        self._ceiling = max([news[-1].cutoff + 1, *known])
        floor = instance.paid + int(np.minimum(costs, 0).sum())
        useless = np.flatnonzero(costs > max(self._ceiling - floor, 0)).astype(np.int32)
        costs[useless] = 0
        self._unit = int(np.gcd.reduce(costs)) or 1
        self._scale = max(int(abs(costs).max(initial=0)) / self._unit / linear.GREATEST_COST, 1)
        scaled = costs // self._unit / self._scale
        self.is_scaled = self._scale > 1
        self.is_trusted = bool(
            (abs(scaled[costs != 0]) >= linear.LEAST_COST).all()
            and (rows.factors <= linear.GREATEST_WEIGHT).all()
        )

        self._highs = highs = linear.model(rows, whole=True, costs=scaled, mip_rel_gap=0.0)
        highs.changeColsBounds(len(useless), useless, *np.zeros((2, len(useless))))
        highs.cbMipImprovingSolution.subscribe(self._note_cover)
        highs.cbMipInterrupt.subscribe(self._note_bound)
        highs.cbMipUserSolution.subscribe(self._offer_cover)
        self._found: deque[Ints] = deque()
        self._dual_bound = -math.inf
        self._nodes = self._reported_nodes = 0
        self._offered: Standing | None = None

    @property
    def bound(self) -> float:
        """What HiGHS claims so far, in the problem's costs."""
        bound = self._dual_bound - _MARGIN - _DUAL_TOLERANCE * self._rows.width
        if not (self.is_trusted and math.isfinite(bound)):
            return -math.inf
        cost = self._instance.paid + self._unit * math.ceil(bound * self._scale)
        return min(cost, self._ceiling)

    def findings(self) -> Generator[Finding, None, Ints | None]:
        """Returns the best cover; or None if there is none, or it no longer matters."""
        for _ in linear.running(self._highs):
            yield self._finding()
        info, cover = self._highs.getInfo(), None
        if linear.is_solved(self._highs):
            cover = self._keep(self._highs.getSolution().col_value)
            self._dual_bound = min(info.mip_dual_bound, info.objective_function_value)
        self._nodes = max(info.mip_node_count, 1)
        yield self._finding()
        return cover

    def is_contradicted(self) -> bool:
        """Whether anyone has found a cover below the bound."""
        return any(self._instance.costs[cover].sum() < self.bound for cover in self._candidates())

    def _finding(self) -> Finding:
        bound = min(self.bound, self._news[-1].cutoff)  # it may pass that only once it is checked
        # After the bound, which takes for granted the covers that were found before it.
        covers = tuple(self._found.popleft() for _ in range(len(self._found)))
        nodes = max(self._nodes - self._reported_nodes, 0)
        self._reported_nodes += nodes
        return Finding(nodes, covers, bound)

    def _candidates(self) -> Iterator[Ints]:
        """The known covers that this run may still find, the cheapest first."""
        return (cover for cover in self._news[-1].covers if cover.tobytes() not in self._ruled_out)

    def _keep(self, values: Any) -> Ints | None:
        """The cover that they round to, if they do: a heavy weight magnifies a tolerance."""
        chosen = np.asarray(values)[: self._instance.size] > 0.5
        if not self._rows.allow(self._instance.variables(chosen)):
            return None
        self._found.append(cover := self._instance.solution(chosen))
        return cover

    # HiGHS calls these from its own thread.

    def _note_cover(self, event: Any) -> None:
        self._keep(event.data_out.mip_solution)

    def _note_bound(self, event: Any) -> None:
        self._dual_bound, self._nodes = event.data_out.mip_dual_bound, event.data_out.mip_node_count
        event.data_in.user_interrupt = self.bound > self._news[-1].cutoff

    def _offer_cover(self, event: Any) -> None:
        if self._news[-1] is not self._offered:
            self._offered = self._news[-1]
            if (cover := next(self._candidates(), None)) is not None:
                chosen = np.isin(self._instance.options, cover)
                event.data_in.setSolution(self._instance.variables(chosen) * 1.0)
