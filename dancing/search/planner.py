"""Which methods are tried on which question. Each is imported only if it may be."""

from __future__ import annotations

import math
from functools import partial

from dancing.kernels.task import root_path
from dancing.methods.ledger import MOST_FROM_THE_TREE, Ledger
from dancing.methods.method import Method
from dancing.methods.outside.method import Cadical, Highs, Weights
from dancing.methods.parts import CountingParts, SamplingParts, SolvingParts
from dancing.methods.refutation import Refutation
from dancing.methods.restarts import Restarts
from dancing.methods.symmetric.count import Symmetric, SymmetricRefutation
from dancing.methods.tree import TreeSearch
from dancing.model.errors import InputError
from dancing.model.matrix import Matrix
from dancing.model.problem import Problem
from dancing.parallel.workers import Workers
from dancing.planning.plan import KERNELS, SOLVERS
from dancing.runtime.cores import usable_cores
from dancing.search import questions
from dancing.search.portfolio import Portfolio
from dancing.search.settings import Settings
from dancing.symmetry.groups import Group, group_of

_FEW = 1_000_000  # a count that may stop this soon has no use for merging, but to count none
_MANY_ITEMS = 10_000
_REFUTING_MEMORY = 1 << 28
_TRIFLE = 50  # options: a part with no more is not worth starting workers for


def methods_for(question: questions.Question, settings: Settings, workers: Workers) -> Portfolio:
    problem, kernel = question.problem, settings.kernel
    if kernel in SOLVERS:
        _require_solvable(question, kernel)
        kernel = None  # for the tree, should it have to take over
    about_solutions = not isinstance(question, questions.Prediction | questions.Each)
    if about_solutions and _is_mostly_bare(problem):
        problem = Problem(("bare",), (), Matrix.of(1, [0], []))  # has no solution either
        return Portfolio([TreeSearch(problem, Workers(), kernel)])
    tree = partial(TreeSearch, problem, workers, kernel, listing=True, seed=settings.seed)
    methods: list[Method]
    gambles: list[Method] = [Weights(problem)]
    match question:
        case questions.Count(group="all") | questions.Listing(group="all"):
            methods = [_classes(question, settings, workers, kernel)]
        case questions.Count(group=None):
            return _counting(question, settings, workers, problem)
        case questions.Count(group=Group() as group):
            from dancing.methods.burnside import Burnside

            methods = [Burnside(problem, group, partial(_counting, question, settings, workers))]
            gambles = []  # each of its counts has its own
        case questions.Listing(group=None):
            gambles.append(Refutation(problem, _REFUTING_MEMORY))
            gambles.append(SymmetricRefutation(problem, workers))
            return _with_solvers(question, settings, workers, problem, [tree()], gambles)
        case questions.Listing(group=Group() as group):
            from dancing.symmetry.canonical import least_of_each_class

            roots, wrapper = least_of_each_class(problem, group, question.exhaustive)
            methods = [tree(roots=roots, wrapper=wrapper)]
            gambles.append(Refutation(problem, _REFUTING_MEMORY))
            gambles = [] if question.exhaustive else gambles
        case questions.Cheapest():
            return _cheapest(question, settings, workers)
        case questions.Sample():

            def sampling(part: Problem, place: int) -> Portfolio:
                seed = question.seed << 32 | place
                return _sampling(question, kernel, _for_part(workers, part), part, seed)

            whole = _sampling(question, kernel, workers, problem, question.seed)
            methods = [SamplingParts(problem, sampling), *whole.methods]
            return Portfolio(methods, [] if kernel else gambles, workers, in_order=True)
        case questions.Prediction():
            from dancing.methods.estimation import Estimation

            cores, haste = max(workers.count, 1), settings.seconds / 4
            methods = [Estimation(problem, kernel, question.seed, cores, haste)]
            gambles = []  # it is the tree that is asked about
        case questions.Each():
            from dancing.methods.cases import EachCase
            from dancing.search.hard_cases import HardCases

            each = EachCase(problem, workers, kernel, question.cases, question.limit)
            methods, gambles = [each], []
            if not kernel and question.limit and question.limit <= MOST_FROM_THE_TREE:
                methods = [HardCases(each, problem, workers, question.limit, _gambles_on_a_case)]
    return Portfolio(methods, [] if kernel else gambles, workers)


def _is_mostly_bare(problem: Problem) -> bool:
    """Whether tables by item would cost far more than the options, only to show no solution."""
    matrix = problem._matrix
    return matrix.primary_count > len(matrix.items) + _MANY_ITEMS and matrix.bare_item is not None


def _wants_few(settings: Settings) -> bool:
    return settings.limit is not None and settings.limit <= MOST_FROM_THE_TREE


def _counting(
    question: questions.Count,
    settings: Settings,
    workers: Workers,
    problem: Problem,
) -> Portfolio:
    roots = None
    # The first moves that symmetry picks may all be poor ones, if a few solutions will do.
    if not (question.exhaustive or _wants_few(settings)) and (group := group_of(problem)):
        from dancing.symmetry.orbits import weighted_tasks

        roots = weighted_tasks(problem._matrix, group, root_path(problem))
    kernel = None if settings.kernel in SOLVERS else settings.kernel
    methods: list[Method] = [TreeSearch(problem, workers, kernel, roots=roots, seed=settings.seed)]
    gambles: list[Method] = [Weights(problem)]
    if brief := settings.limit is not None and settings.limit <= _FEW:
        gambles += Refutation(problem, question.memory), SymmetricRefutation(problem, workers)
    elif not (question.exhaustive or settings.kernel):
        from dancing.methods.merge.method import Merging

        methods.append(Merging(problem, question.memory, min(workers.count, usable_cores()) or 1))
    if not (question.exhaustive or settings.kernel):

        def counting(part: Problem, _: int) -> Portfolio:
            return _counting(question, settings, _for_part(workers, part), part)

        methods.append(CountingParts(problem, counting))
    if not (question.exhaustive or settings.kernel or brief):
        methods.append(Symmetric(problem, workers, rivals=methods))
    return _with_solvers(question, settings, workers, problem, methods, gambles)


def _with_solvers(
    question: questions.Count | questions.Listing,
    settings: Settings,
    workers: Workers,
    problem: Problem,
    methods: list[Method],
    gambles: list[Method],
) -> Portfolio:
    """There is always a ledger, since a run with solvers may come before this one, or after."""
    ledger, kernel = Ledger(problem.option_count), settings.kernel
    solvers = [kind(problem, ledger, bool(kernel), settings.seed) for kind in (Cadical, Highs)]
    if kernel in SOLVERS:
        methods[0].set_up_seconds = math.inf  # it goes on only from where no solver can
        methods = [*(solver for solver in solvers if solver.name == kernel), *methods]
    if isinstance(question, questions.Listing):

        def listing(part: Problem, _: int) -> Portfolio:
            return methods_for(questions.Listing(part), settings, _for_part(workers, part))

        gambles.append(SolvingParts(problem, listing, ledger))
    if kernel or (question.exhaustive and workers.parallel):
        return Portfolio(methods, [], workers, ledger)
    restarts = _restarts(question, settings, problem, ledger)
    gambles = [restarts] if question.exhaustive else [restarts, *gambles, *solvers]
    return Portfolio(methods, gambles, workers, ledger)


def _restarts(
    question: questions.Question, settings: Settings, problem: Problem, ledger: Ledger
) -> Restarts:
    """Where very few solutions are wanted they go first, so that easy ones wait for no plan."""
    listing, leads = isinstance(question, questions.Listing), _wants_few(settings)
    leads_from = TreeSearch.opening_seconds(problem._matrix) if leads else None
    seeking = listing or leads
    return Restarts(problem, ledger if listing else None, settings.seed, seeking, leads_from)


def _gambles_on_a_case(problem: Problem, ledger: Ledger) -> list[Method]:
    return [Weights(problem), Cadical(problem, ledger), Highs(problem, ledger)]


def _cheapest(question: questions.Cheapest, settings: Settings, workers: Workers) -> Portfolio:
    from dancing.methods.priced.method import BranchAndBound
    from dancing.methods.priced.optimiser import FirstCover, Optimiser

    problem, shortlist, kernel = question.problem, question.shortlist, settings.kernel
    tree = BranchAndBound(problem, workers, None if kernel in SOLVERS else kernel, question.k)
    highs = Optimiser(problem, shortlist, favourite=tree.is_weak, forced=bool(kernel))
    if kernel:
        return Portfolio([highs, tree] if kernel in SOLVERS else [tree], in_order=True)
    solving = partial(methods_for, questions.First(problem), Settings(limit=1), Workers())
    return Portfolio([tree], [highs, FirstCover(solving, shortlist, tree.is_weak)], workers)


def _require_solvable(question: questions.Question, solver: str) -> None:
    choices = [*KERNELS]
    match question:
        case questions.Count() | questions.Listing(group=None):
            choices += SOLVERS
        case questions.Cheapest():
            choices.append("highs")
    if solver in choices:
        return
    raise InputError(
        f"{solver} can only solve, count, {'find the cheapest, ' * (solver == 'highs')}"
        "and list without regard to symmetry: "
        f"choose {', '.join(choices)}"
    )


def _classes(
    question: questions.Count | questions.Listing,
    settings: Settings,
    workers: Workers,
    kernel: str | None,
) -> Method:
    from dancing.methods.symmetric.classes import Classes

    def declared(problem: Problem) -> Portfolio:
        if isinstance(question, questions.Listing):
            return methods_for(questions.Listing(problem, True, exhaustive), settings, workers)
        count = questions.Count(problem, True, exhaustive, question.memory)
        return methods_for(count, settings, workers)

    exhaustive, listing = question.exhaustive, isinstance(question, questions.Listing)
    lister = partial(
        TreeSearch, question.problem, workers, kernel, listing=True, seed=settings.seed
    )
    return Classes(question.problem, workers.count, declared, lister, listing, exhaustive)


def _sampling(
    question: questions.Sample, kernel: str | None, workers: Workers, problem: Problem, seed: int
) -> Portfolio:
    from dancing.methods.sample.bucketing import Bucketing
    from dancing.methods.sample.unranking import Unranking

    n, memory = question.n, question.memory
    lister = partial(TreeSearch, problem, workers, kernel, listing=True)
    methods = [Unranking(problem, n, seed, memory), Bucketing(problem, n, seed, memory, lister)]
    return Portfolio(methods, in_order=True)


def _for_part(workers: Workers, part: Problem) -> Workers:
    return workers if part.option_count > _TRIFLE else Workers()
