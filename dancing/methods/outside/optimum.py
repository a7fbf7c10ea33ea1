"""The cheapest covers by HiGHS, with a bound that allows for its tolerances.

Costs are divided by their greatest common divisor, and further if they are large. In those terms
the bound is lowered by `_DOUBT`, which is less than one step of small costs. With large or
finely divided ones it is more, so the optimum is not proved by itself: it is ruled out, and the
next is sought, until the bound passes the cutoff. The k cheapest are found in the same way.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from dancing.methods.outside import linear
from dancing.methods.outside.highs import running
from dancing.methods.outside.remainder import Remainder
from dancing.methods.priced.optimiser import Finding, Standing
from dancing.model.matrix import Flags, Ints

_GREATEST_COST = 250_000  # times 1e-6, by which a variable may miss 0 or 1, it is a quarter
_DOUBT = 0.75  # that quarter, and the half by which HiGHS rounds a whole objective
_DOUBT_OF_A_VARIABLE = 1e-7  # by which its reduced cost may have the wrong sign


def work(remainder: Remainder, news: list[Standing]) -> Iterator[Finding]:
    rows = linear.all_rows(remainder)
    ruled_out: set[bytes] = set()
    while (cover := (yield from _Round(remainder, rows, news, ruled_out).run())) is not None:
        ruled_out.add(cover.tobytes())
        rows = rows.plus(linear.row_against(remainder, rows.width, cover))
    yield Finding(last=True)  # there is no other cover, by a word that is not taken


class _Round:
    """One run of HiGHS, on the covers that are not yet ruled out."""

    def __init__(
        self, remainder: Remainder, rows: linear.Rows, news: list[Standing], ruled_out: set[bytes]
    ) -> None:
        self._remainder, self._news, self._ruled_out = remainder, news, ruled_out
        self._width = rows.width
        whole = remainder.matrix.costs
        whole = np.zeros(remainder.matrix.option_count, np.int64) if whole is None else whole
        costs, self._paid = whole[remainder.options], int(whole[remainder.included].sum())

        # Options that are too dear to be of use would only coarsen the scale.
        self._ceiling = news[-1].cutoff + 1
        floor = self._paid + int(np.minimum(costs, 0).sum())
        useless = np.flatnonzero(costs > max(self._ceiling - floor, 0)).astype(np.int32)
        costs[useless] = 0
        self._unit = int(np.gcd.reduce(costs)) or 1
        self._scale = max(int(abs(costs).max(initial=0)) / self._unit / _GREATEST_COST, 1)
        scaled = costs // self._unit / self._scale

        self._highs = highs = linear.model(rows, whole=True, costs=scaled, mip_rel_gap=0.0)
        highs.changeColsBounds(len(useless), useless, *np.zeros((2, len(useless))))
        highs.cbMipImprovingSolution.subscribe(self._note_cover)
        highs.cbMipInterrupt.subscribe(self._note_bound)
        highs.cbMipUserSolution.subscribe(self._offer_cover)
        self._found: deque[Ints] = deque()
        self._dual_bound = -math.inf
        self._nodes = self._reported_nodes = 0
        self._offered: Standing | None = None

    def run(self) -> Generator[Finding, None, Ints | None]:
        """Returns the optimum, if there is one."""
        for _ in running(self._highs):
            yield self._finding()
        if not linear.is_solved(self._highs):
            return None
        info, cover = self._highs.getInfo(), self._cover(self._highs.getSolution().col_value)
        self._found.append(cover)
        self._dual_bound = min(info.mip_dual_bound, info.objective_function_value)
        self._nodes = max(info.mip_node_count, 1)
        yield self._finding()
        return cover

    def _finding(self) -> Finding:
        bound = self._dual_bound - _DOUBT - _DOUBT_OF_A_VARIABLE * self._width
        if math.isfinite(bound):
            bound = min(self._paid + self._unit * math.ceil(bound * self._scale), self._ceiling)
        else:
            bound = -math.inf
        # After the bound, which takes for granted the covers that were found before it.
        covers = tuple(self._found.popleft() for _ in range(len(self._found)))
        nodes = max(self._nodes - self._reported_nodes, 0)
        self._reported_nodes += nodes
        return Finding(nodes, covers, bound)

    def _cover(self, values: Any) -> Ints:
        return self._remainder.solution(np.asarray(values)[: self._remainder.size] > 0.5)

    # HiGHS calls these from its own thread.

    def _note_cover(self, event: Any) -> None:
        self._found.append(self._cover(event.data_out.mip_solution))

    def _note_bound(self, event: Any) -> None:
        self._dual_bound, self._nodes = event.data_out.mip_dual_bound, event.data_out.mip_node_count

    def _offer_cover(self, event: Any) -> None:
        remainder, standing = self._remainder, self._news[-1]
        if standing is not self._offered:
            self._offered = standing
            for cover in (c for c in standing.covers if c.tobytes() not in self._ruled_out):
                chosen: Flags = np.isin(remainder.options, cover)
                values = np.pad(chosen * 1.0, (0, self._width - remainder.size))
                values[remainder.size + remainder.paints[chosen[remainder.painters]]] = 1
                event.data_in.setSolution(values)
                break
