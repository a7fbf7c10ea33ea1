"""Solving with HiGHS, which bounds by linear programs.

It works in floating point, so its word that there is no solution is not taken. That is proved again
by a search in which every dead end has weights that are checked in whole numbers.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from dancing.methods.outside import linear
from dancing.methods.outside.method import Report
from dancing.methods.outside.remainder import Remainder
from dancing.model.matrix import Flags, Ints

_STEP_SECONDS = 0.25
_STEP_NODES = 16


def work(remainder: Remainder, known: list[Ints]) -> Iterator[Report]:
    rows = linear.all_rows(remainder)
    highs = linear.model(rows, whole=True)
    while True:
        while known:
            row = linear.row_against(remainder, rows.width, known.pop())
            linear.add_rows(highs, row)
            rows = rows.plus(row)
        yield from (Report() for _ in running(highs))
        chosen: Flags | None = np.array(highs.getSolution().col_value) > 0.5
        if not linear.is_solved(highs):
            chosen = yield from _exact_search(rows)
        nodes = max(highs.getInfo().mip_node_count, 1)
        if chosen is None:
            yield Report(nodes, exhausted=True)
        else:
            yield Report(nodes, remainder.solution(chosen[: remainder.size]))


def running(highs: Any) -> Iterator[None]:
    """Run a model, and yield now and then until that is over."""
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(highs.run)
        while wait([run], _STEP_SECONDS).not_done:
            yield
        run.result()


def _exact_search(rows: linear.Rows) -> Generator[Report, None, Flags | None]:
    """The variables of a solution, or None. The relaxation only suggests weights and branches."""
    highs = linear.model(rows, whole=False, presolve="off")
    columns = np.arange(rows.width, dtype=np.int32)
    waiting, nodes = [(np.zeros(rows.width, np.bool_), np.ones(rows.width, np.bool_))], 0
    while waiting:
        low, high = waiting.pop()
        if (nodes := nodes + 1) % _STEP_NODES == 0:
            yield Report(_STEP_NODES)
        if (low == high).all():
            sums = np.bincount(rows.rows, rows.signs * low[rows.columns], len(rows.lower))
            if ((rows.lower <= sums) & (sums <= rows.upper)).all():
                return low
            continue
        highs.changeColsBounds(rows.width, columns, low * 1.0, high * 1.0)
        yield from (Report() for _ in running(highs))
        if linear.refutation(highs, rows, low, high) is not None:
            continue
        values = np.array(highs.getSolution().col_value)
        doubts = np.where(low == high, -np.inf, np.nan_to_num(values * (1 - values)))
        branch = columns == doubts.argmax()
        waiting += [(low, high & ~branch), (low | branch, high)]
    return None
