"""Solving with CaDiCaL, which learns a clause from each conflict."""

from collections.abc import Iterator

from pysat.solvers import Cadical195

from dancing.methods.outside.clauses import Encoder, against, solution_of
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
            solver.add_clause(against(instance, known.pop()))
        solver.conf_budget(_STEP_CONFLICTS)
        satisfied = solver.solve_limited()
        solution = solution_of(instance, solver) if satisfied else None
        decisions = solver.accum_stats()["decisions"]
        yield Step(decisions - reported, solution, exhausted=satisfied is False)
        reported = decisions
