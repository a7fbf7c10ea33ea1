"""Solving with CaDiCaL, which learns a clause from each conflict."""

from collections.abc import Iterator

import numpy as np
from pysat.solvers import Cadical195

from dancing.methods.outside.clauses import Encoder
from dancing.methods.outside.instance import Instance
from dancing.methods.outside.messages import Step
from dancing.model.matrix import Ints

_STEP_CONFLICTS = 50_000  # each step begins its schedules afresh, so steps are long


def work(instance: Instance, known: list[Ints]) -> Iterator[Step]:
    solver, reported = Cadical195(), 0
    for clause in Encoder(instance).clauses():
        solver.add_clause(clause)
    while True:
        while known:
            signs = instance.signs_against(known.pop())
            options = np.flatnonzero(signs)
            solver.add_clause((-signs[options] * (options + 1)).tolist())
        solver.conf_budget(_STEP_CONFLICTS)
        satisfied = solver.solve_limited()
        solution = None
        if satisfied:
            chosen = np.isin(np.arange(instance.size) + 1, solver.get_model() or [])
            solution = instance.solution(chosen)
        decisions = solver.accum_stats()["decisions"]
        yield Step(decisions - reported, solution, exhausted=satisfied is False)
        reported = decisions
