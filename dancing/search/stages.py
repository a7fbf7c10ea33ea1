"""Which kernel a search runs on, and when.

Loading Numba takes most of a second, and compiling takes several. So a search that may be short
opens on `plain`, and goes on there while compilers work. Tasks mean the same to every kernel, so
each stage takes up just where the last one stopped.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple

from dancing.kernels import loading, planner
from dancing.kernels.kernel import Kernel
from dancing.kernels.plan import Plan
from dancing.model.matrix import Matrix
from dancing.search.goals import Goal
from dancing.search.ledger import Ledger
from dancing.search.settings import Settings

# Seconds on `plain` before a compiled kernel takes over.
_HOPEFUL_OPENING = 0.5  # when the search may well end before Numba would have loaded
_BRIEF_OPENING = 0.05  # for a first few solutions, in case the caller wants no more
_LOADED_OPENING = 0.002  # when there is only planning to save
_LOADED_ENTRIES = 1000  # past which `plain` cannot even set up in that time


class Stage(NamedTuple):
    plan: Plan
    kernel: Kernel
    over: Callable[[float], bool] = lambda _: False  # given the seconds searched in this stage
    inline: bool = False  # whatever the settings say
    compilation: loading.Compilation | None = None  # whose time this stage only fills


def stages(
    matrix: Matrix, goal: Goal, settings: Settings, ledger: Ledger
) -> Generator[Stage | Plan | None, None, None]:
    """The stages of a search, each made when the last is over.

    Between them comes None after a moment's waiting, or a plan after a moment's work on it.
    """
    yield from goal.prelude(settings, ledger)
    forced = settings.kernel
    modules = goal.contenders(matrix, forced)
    loaded = bool(modules) and all(map(loading.is_loaded, modules))
    plan, plain = Plan("plain"), None
    worthwhile = not loaded or (len(matrix.items) <= _LOADED_ENTRIES and not settings.parallel)
    if forced is None and worthwhile and goal.suits_plain(matrix):
        plain = plan.build(matrix)
        if opening := _opening_seconds(plain, goal, settings, ledger, loaded):
            yield Stage(plan, plain, lambda seconds: seconds >= opening)
    with closing(loading.Compilation(modules)) as compilation:
        if plain and not compilation.wait(0):
            began = loading.clock()
            yield Stage(
                plan, plain, lambda _: compilation.wait(0), inline=True, compilation=compilation
            )
            loading.discount(loading.clock() - began)  # the compilers' time, however it was filled
        while not compilation.wait(0.05):
            yield None
    for module in modules:
        loading.load(module)
        yield None
    paths = [task.path for task in ledger.tasks()]
    paths += [task.other_side(fork) for task in ledger.tasks() for fork in task.forks[:16]]
    plan, kernel = goal.choose(matrix, paths, forced)
    yield from goal.last_stages(Stage(plan, kernel), settings, ledger)


def _opening_seconds(
    plain: Kernel, goal: Goal, settings: Settings, ledger: Ledger, loaded: bool
) -> float:
    def looks_small() -> bool:
        tasks = ledger.tasks()
        paths = [task.other_side(task.forks[0]) if task.forks else task.path for task in tasks]
        return planner.looks_small(plain, paths)

    wants_few = settings.limit is not None and settings.limit <= 1000
    if loaded:
        return _LOADED_OPENING if wants_few or goal.listing or looks_small() else 0
    if wants_few or looks_small():
        return _HOPEFUL_OPENING
    return _BRIEF_OPENING if goal.listing else 0
