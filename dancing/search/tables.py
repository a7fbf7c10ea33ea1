"""Who is tried on which question: a table of entrants for each. The first row goes first."""

from collections.abc import Callable, Sequence
from importlib import import_module

import numpy as np

from dancing import tuning
from dancing.methods.measure import Measure
from dancing.methods.method import Entrant, Job, Method, Role
from dancing.methods.portfolio import Portfolio
from dancing.methods.tree import TreeSearch
from dancing.planning.plan import SOLVERS

ANSWERS, FINDS, REFUTES = Role
Table = Sequence[Entrant]


def _method(name: str, nests: Table = (), *arguments: Table) -> Callable[[Job], Method]:
    """One from `methods/`, imported only if it gets a turn; and the table that it nests."""

    def make(job: Job) -> Method:
        module, _, attribute = f"dancing.methods.{name}".rpartition(".")
        job = job._replace(table=nests or job.table)
        method: Method = getattr(import_module(module), attribute)(job, *arguments)
        return method

    return make


def _seconds(job: Job, costs: tuple[float, ...]) -> float:
    sizes = 1, len(job.problem._matrix.items), job.problem._matrix.item_count
    return sum(cost * size for cost, size in zip(costs, sizes, strict=False))


def _options_an_item(job: Job) -> float:
    matrix = job.problem._matrix
    return np.count_nonzero(matrix.items < matrix.primary_count) / max(matrix.primary_count, 1)


def _free(job: Job) -> bool:
    """Whether the user has left the choice of method open."""
    return not (job.kernel or job.exhaustive)


def _brief(job: Job) -> bool:
    return job.limit is not None and job.limit <= tuning.FEW_TO_COUNT


def _share_if(favoured: bool) -> float:
    return tuning.FAVOURITE if favoured else tuning.OUTSIDER


def _suits_clauses(job: Job) -> bool:
    return not job.problem._matrix.has_bounds and _options_an_item(job) <= tuning.CADICAL_OPTIONS


def _suits_linear_programs(job: Job) -> bool:
    return _options_an_item(job) <= tuning.HIGHS_OPTIONS


def _has_weak_prices(job: Job) -> bool:
    from dancing.methods.priced.fresh import MOST_ROWS

    matrix = job.problem._matrix
    return matrix.has_bounds or matrix.has_colors or matrix.item_count > MOST_ROWS


def _has_penalties(job: Job) -> bool:
    """Where most options are free, the relaxation can often dodge every cost."""
    matrix = job.problem._matrix
    return 2 * int(np.count_nonzero(matrix.costs_or_zeros)) <= matrix.option_count


def _suits_cores(job: Job) -> bool:
    return (
        _has_penalties(job)
        and job.problem._matrix.has_colors
        and not job.problem._matrix.has_bounds
    )


def _restarts_set_up(job: Job) -> float:
    """Where a few solutions will do, restarts begin as soon as the tree has had its opening."""
    opening = TreeSearch.opening_seconds(job.problem._matrix)
    return opening if job.wants_few else _seconds(job, tuning.RESTARTS_SET_UP)


def _in_a_child(name: str, method: str, role: Role) -> Entrant:
    return Entrant(
        name,
        _method(method),
        role,
        applies=_free,
        set_up=lambda job: _seconds(job, tuning.CHILD_SET_UP),
        apart=True,
    )


_TREE = Entrant("tree", TreeSearch, ANSWERS)
_RESTARTS = Entrant(
    "restarts",
    _method("restarts.Restarts"),
    FINDS,
    applies=lambda job: not (job.kernel or (job.exhaustive and job.workers.parallel)),
    share=lambda job: tuning.SECOND_STRING,
    set_up=_restarts_set_up,
    head_start=lambda job: job.wants_few * _seconds(job, tuning.RESTARTS_HEAD_START),
)
_CADICAL = _in_a_child("cadical", "outside.method.Cadical", FINDS)._replace(
    share=lambda job: _share_if(_suits_clauses(job))
)
_HIGHS = _in_a_child("highs", "outside.method.Highs", FINDS)._replace(
    share=lambda job: _share_if(job.problem._matrix.has_bounds and _suits_linear_programs(job))
)
_WEIGHTS = _in_a_child("weights", "outside.method.Weights", REFUTES)._replace(
    share=lambda job: tuning.OUTSIDER,
    head_start=lambda job: _suits_linear_programs(job) * tuning.WEIGHTS_HEAD_START,
)
_OPTIMUM = _in_a_child("highs", "priced.optimiser.Optimiser", ANSWERS)._replace(
    share=lambda job: _share_if(_has_weak_prices(job) and not _suits_cores(job))
)
_CORES = _in_a_child("cores", "priced.optimiser.Cores", ANSWERS)._replace(
    share=lambda job: _share_if(_has_penalties(job) and _has_weak_prices(job))
)
_MERGING = Entrant(
    "merging",
    _method("merge.method.Merging"),
    ANSWERS,
    applies=lambda job: _free(job) and not _brief(job),
    share=lambda job: tuning.FAVOURITE,
    set_up=lambda job: _seconds(job, tuning.MERGING_SET_UP),
)
_SYMMETRY = _MERGING._replace(
    name="symmetry",
    make=_method("symmetric.count.Symmetric"),
    set_up=lambda job: _seconds(job, tuning.BLISS_SET_UP),
)
_NARROW_SYMMETRY = _SYMMETRY._replace(
    name="narrow symmetry",
    make=_method("symmetric.count.NarrowlySymmetric"),
    set_up=lambda job: tuning.LONG_SEARCH + _SYMMETRY.set_up(job),
)
_PARTS = Entrant(
    "parts",
    _method("parts.CountingParts"),
    ANSWERS,
    applies=_free,
    share=lambda job: tuning.FAVOURITE,
    set_up=lambda job: _seconds(job, tuning.PARTS_SET_UP),
)


def _refuting(count: Entrant, name: str) -> Entrant:
    """A count may be the quickest proof that there is no solution."""
    return count._replace(
        name=name,
        make=lambda job: count.make(job._replace(memory=job.memory // 4)),  # for a long shot
        role=REFUTES,
        applies=lambda job: _free(job) and (job.listing or _brief(job)),
        share=lambda job: tuning.OUTSIDER,
    )


_REFUTATION = _refuting(_MERGING, "refutation")
_SYMMETRIC_REFUTATION = _refuting(_SYMMETRY, "symmetric refutation")

COUNT = [
    _TREE._replace(make=_method("declared.pruned_tree")),
    _MERGING,
    _PARTS,
    _SYMMETRY,
    _NARROW_SYMMETRY,
    _RESTARTS._replace(role=ANSWERS),
    _CADICAL,
    _HIGHS,
    _WEIGHTS,
    _REFUTATION,
    _SYMMETRIC_REFUTATION,
]
COUNT_BY = [
    COUNT[0],
    _MERGING,
    _PARTS._replace(make=_method("parts.BreakdownParts")),
    _SYMMETRY,
    Entrant(
        "first",
        lambda job: Portfolio(job._replace(table=COUNT, measure=Measure(), limit=1)),
        REFUTES,
        applies=_free,
        share=lambda job: tuning.SECOND_STRING,
        set_up=lambda job: _seconds(job, tuning.RESTARTS_SET_UP),
    ),
]
LIST = [
    _TREE,
    _RESTARTS,
    _PARTS._replace(
        make=_method("parts.SolvingParts"),
        role=FINDS,
        set_up=lambda job: _PARTS.set_up(job) / tuning.HEDGE,
    ),
    _CADICAL,
    _HIGHS,
    _WEIGHTS,
    _REFUTATION,
    _SYMMETRIC_REFUTATION,
]
COUNT_CLASSES = [Entrant("burnside", _method("declared.Burnside", COUNT), ANSWERS)]
LIST_CLASSES = [_TREE._replace(make=_method("declared.LeastOfEachClass")), _WEIGHTS, _REFUTATION]
_CLASSES = _TREE._replace(name="classes")
COUNT_ALL_CLASSES = [
    _CLASSES._replace(make=_method("symmetric.classes.Classes", COUNT_CLASSES, COUNT)),
    _WEIGHTS,
]
LIST_ALL_CLASSES = [
    _CLASSES._replace(make=_method("symmetric.classes.Classes", LIST_CLASSES, LIST)),
    _WEIGHTS,
]
CHEAPEST = [
    _TREE._replace(make=_method("priced.method.BranchAndBound")),
    _OPTIMUM,
    _CORES,
    Entrant(
        "hint",
        _method("priced.optimiser.Mending"),
        ANSWERS,
        applies=lambda job: bool(job.hint),
        head_start=lambda job: _seconds(job, tuning.HINT_HEAD_START),
    ),
    Entrant(
        "first",
        _method("priced.optimiser.FirstCover", LIST),
        REFUTES,
        applies=_free,
        set_up=lambda job: _seconds(job, tuning.RESTARTS_SET_UP),
    ),
]
# No clock decides between these, so that a seed can fix the sample.
SAMPLE = [
    Entrant("parts", _method("parts.SamplingParts"), ANSWERS),
    Entrant("unranking", _method("sample.unranking.Unranking"), ANSWERS, waits=True),
    Entrant("bucketing", _method("sample.bucketing.Bucketing"), ANSWERS, waits=True),
    _WEIGHTS,
]
ESTIMATE = [Entrant("estimate", _method("estimation.Estimation"), ANSWERS)]
EACH = [Entrant("cases", _method("cases.EachCase", LIST), ANSWERS)]
EACH_LOWERED = [EACH[0]._replace(make=_method("case_by_case.CaseByCase", LIST))]


def solvers_in(table: Table) -> list[str]:
    """Those that a user can force on the question."""
    nested = COUNT if table in (COUNT_CLASSES, COUNT_ALL_CLASSES) else table
    return [entrant.name for entrant in nested if entrant.name in SOLVERS]
