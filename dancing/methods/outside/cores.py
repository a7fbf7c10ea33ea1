"""The cheapest covers by unsatisfiable cores, with python-sat's RC2. All of it is exact.

Assume that nothing is paid. If that cannot be, the solver names a *core* of assumptions of which
one must fail, so the bound rises, and the next assumption is that only one does. This proves what
no relaxation sees, such as the least number of breaks in a league. The dearest assumptions go
first, and each level of them gives a cover.
"""

import math
import time
from collections.abc import Iterator

import numpy as np
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from dancing.methods.outside.clauses import Encoder, against, solution_of
from dancing.methods.outside.instance import Instance
from dancing.methods.outside.messages import Finding, Standing

_STEP_SECONDS = 0.03
_STEP_CONFLICTS = 5000


def work(instance: Instance, news: list[Standing]) -> Iterator[Finding]:
    costs, formula = instance.costs[instance.options], WCNF()
    formula.extend(Encoder(instance).clauses())
    formula.nv = max(formula.nv, instance.size + len(instance.painted))
    for option, cost in enumerate(costs.tolist(), 1):
        if cost:
            formula.append([-option if cost > 0 else option], weight=abs(cost))
    rc2, floor = RC2(formula), instance.paid + int(np.minimum(costs, 0).sum())
    level, reported, due = int(abs(costs).max(initial=0)) // 2, 0, 0.0
    while floor + rc2.cost <= news[-1].cutoff:
        weights = {literal: rc2.wght[literal] for literal in rc2.sels + rc2.sums}
        rc2.oracle.conf_budget(_STEP_CONFLICTS)
        satisfied = rc2.oracle.solve_limited([each for each in weights if weights[each] > level])
        covers = (solution_of(instance, rc2.oracle),) if satisfied else ()
        if satisfied:
            rc2.oracle.add_clause(against(instance, *covers))
            level = max((weight for weight in weights.values() if weight <= level), default=0) // 2
        elif satisfied is False:
            rc2.get_core()
            if not rc2.core:
                yield Finding(1, bound=math.inf)
                return
            rc2.process_core()
        if covers or time.process_time() > due:
            decisions = rc2.oracle.accum_stats()["decisions"]
            yield Finding(decisions - reported, covers, floor + rc2.cost)
            reported, due = decisions, time.process_time() + _STEP_SECONDS
    yield Finding(1, bound=floor + rc2.cost)
