"""Solving with HiGHS. Its word that there is no solution is not taken, but proved again."""

from collections.abc import Iterator

import numpy as np

from dancing.methods.outside import linear
from dancing.methods.outside.cuts import with_cuts
from dancing.methods.outside.exact import ExactSearch
from dancing.methods.outside.instance import Instance
from dancing.methods.outside.messages import Step
from dancing.model.matrix import Ints


def work(instance: Instance, known: list[Ints]) -> Iterator[Step]:
    rows = linear.all_rows(instance)
    highs = linear.model(rows, whole=True)
    while True:
        while known:
            row = linear.row_against(instance, rows.width, known.pop())
            linear.add_rows(highs, row)
            rows = rows.plus(row)
        yield from (Step() for _ in linear.running(highs))
        nodes = max(highs.getInfo().mip_node_count, 1)
        chosen = np.resize(highs.getSolution().col_value, instance.size) > 0.5
        if linear.is_solved(highs) and rows.allow(instance.variables(chosen)):
            yield Step(nodes, instance.solution(chosen))
            continue
        search = ExactSearch(instance, with_cuts(rows, instance), np.zeros(instance.size, np.int64))
        for nodes, solution in search.steps():
            yield Step(nodes, solution)
            if solution is not None:
                break
        else:
            yield Step(1, exhausted=True)
