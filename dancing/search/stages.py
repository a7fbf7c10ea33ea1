"""Which kernel a search runs on, and when.

A search runs on `plain` while compilers work. Tasks mean the same to every kernel, so
each stage takes up just where the last one stopped.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from typing import NamedTuple

from dancing.kernels.kernel import Kernel
from dancing.kernels.plan import Plan
from dancing.model.matrix import Matrix
from dancing.runtime import loading
from dancing.runtime.clock import clock, discount, off_the_clock
from dancing.search.goals import Goal
from dancing.search.ledger import Ledger
from dancing.search.settings import Settings


class Stage(NamedTuple):
    plan: Plan
    kernel: Kernel
    over: Callable[[float], bool] = lambda _: False  # given the seconds searched in this stage
    inline: bool = False  # whatever the settings say


def stages(
    matrix: Matrix, goal: Goal, settings: Settings, ledger: Ledger
) -> Generator[Stage | Plan | None, None, None]:
    """The stages of a search, each made when the last is over.

    Between them comes None after a moment's waiting, or a plan after a moment's work on it.
    """
    yield from goal.prelude(settings, ledger)
    forced = settings.kernel
    modules = goal.contenders(matrix, forced)
    if not loading.ready(*modules) and forced is None and goal.suits_plain(matrix):
        plan, began = Plan("plain"), clock()
        yield Stage(plan, plan.build(matrix), lambda _: loading.ready(*modules), inline=True)
        discount(clock() - began)  # the compilers' time, however it was filled
    while not loading.ready(*modules):
        with off_the_clock():
            time.sleep(0.01)
        yield None
    paths = [task.path for task in ledger.tasks()]
    paths += [task.other_side(fork) for task in ledger.tasks() for fork in task.forks[:16]]
    plan, kernel = goal.choose(matrix, paths, forced)
    yield from goal.last_stages(Stage(plan, kernel), settings, ledger)
