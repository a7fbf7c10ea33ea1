"""The public verbs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from dancing.model.costs import Cost
from dancing.model.incomplete import Incomplete
from dancing.model.matrix import Ints, Longs
from dancing.model.problem import Problem
from dancing.model.solution import Solution
from dancing.model.stats import Estimate, Progress
from dancing.search import breakdowns, questions
from dancing.search.cases import as_pairs, read_batches, read_cases
from dancing.search.loop import Search
from dancing.search.settings import FilePath, Settings, WorkerCount
from dancing.search.stream import Solutions

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solutions(
    problem: Problem,
    *,
    limit: int | None = None,
    distinct: bool = False,
    exhaustive: bool = False,
    output: FilePath | None = None,
    seed: int | None = None,
    workers: WorkerCount = None,
    depth: int = 3,
    kernel: str | None = None,
    timeout: float | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Solutions:
    """Every solution, found as it is asked for, in no promised order.

    >>> with solutions(Problem.from_options(["ab", "a", "b"])) as found:
    ...     sorted(solution.options for solution in found)
    [(0,), (1, 2)]
    >>> found.stats.complete
    True

    Args:
        limit: Stop after this many; in a resumed search, after this many more.
        distinct: Give one solution of each class under the problem's symmetries.
        exhaustive: Visit every solution, with no merging and no pruning by symmetry.
        output: A file that gets each solution as a line of JSON; with a checkpoint, exactly once.
        seed: Search in another order, so that other solutions come first.
        workers: A number of worker processes, or "auto" for one on each usable core; or
            "adaptive", for none at first and then those, if the search proves long.
        depth: How many levels the main process explores, at most, to make tasks for workers.
        kernel: "plain", "links", "bitset" or "sweep", in place of our own choice; or another
            solver, "cadical" or "highs".
        timeout: Raise `Incomplete` after this many seconds of wall time.
        checkpoint: A file in which the search is saved, and from which it resumes.
        executor: A `concurrent.futures.Executor` to search on; `workers` may give its size.
        progress: A function that is called with a `Progress` a few times a second.
    """
    settings = _settings(locals())
    return Solutions(Search(questions.Listing(problem, distinct), settings))


def solve(
    problem: Problem,
    *,
    seed: int | None = None,
    workers: WorkerCount = None,
    depth: int = 3,
    kernel: str | None = None,
    timeout: float | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Solution | None:
    """A solution, or None when it is proved that none exists. `solutions` explains the keywords.

    >>> solve(Problem.from_options(["ab", "bc", "c"]))
    Solution(options=(0, 2))
    """
    settings = _settings(locals() | {"limit": 1})
    Search(question := questions.First(problem), settings).finish()
    return question.solution(question.held[0][0]) if question.held else None


def count(
    problem: Problem,
    *,
    limit: int | None = None,
    distinct: bool = False,
    exhaustive: bool = False,
    memory: int | None = None,
    seed: int | None = None,
    workers: WorkerCount = None,
    depth: int = 3,
    kernel: str | None = None,
    timeout: float | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> int:
    """The exact number of solutions, or `limit` if there are more.

    `memory` is the budget, in bytes, for merging equal subproblems: 1 GiB unless given.
    `solutions` explains the rest.

    >>> count(Problem.from_options(["ab", "a", "b"]))
    2
    """
    settings = _settings(locals())
    question = questions.Count(problem, distinct, memory)
    found = Search(question, settings).finish().solutions  # with those of earlier runs
    return found if limit is None else min(found, int(limit))


def count_by_cost(
    problem: Problem,
    *,
    exhaustive: bool = False,
    memory: int | None = None,
    workers: WorkerCount = None,
    depth: int = 3,
    kernel: str | None = None,
    timeout: float | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> dict[Cost, int]:
    """For each cost that a solution has, the least first: the exact number that have it.

    Past the timeout, `Incomplete` has the `counts` so far. `count` explains the keywords.

    >>> from dancing import Builder
    >>> b = Builder(); b.primary("a", "b")
    >>> _ = [b.option(items, cost=1) for items in ("ab", "a", "b", "b")]
    >>> count_by_cost(b.build())
    {1: 1, 2: 2}
    """
    settings = _settings(locals())
    Search(question := breakdowns.CountByCost(problem, memory), settings).finish()
    return question.counts()


def count_by_option(
    problem: Problem,
    *,
    exhaustive: bool = False,
    memory: int | None = None,
    workers: WorkerCount = None,
    depth: int = 3,
    kernel: str | None = None,
    timeout: float | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> list[int]:
    """For each option: the exact number of solutions that hold it, once or more.

    Past the timeout, `Incomplete` has the `counts` so far. `count` explains the keywords.

    >>> count_by_option(Problem.from_options(["ab", "a", "b", "b"]))
    [1, 2, 1, 1]
    """
    settings = _settings(locals())
    Search(question := breakdowns.CountByOption(problem, memory), settings).finish()
    return question.counts()


def cheapest(
    problem: Problem,
    k: int = 1,
    *,
    gap: float = 0,
    hint: Solution | Iterable[int] | None = None,
    workers: WorkerCount = None,
    depth: int = 3,
    kernel: str | None = None,
    timeout: float | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> list[Solution]:
    """The `k` cheapest solutions, cheapest first; or all of them, if there are fewer.

    Which of several at one cost are given is not promised. Past the timeout, `Incomplete` has the
    `best` found and a `bound` on the least cost. `solutions` explains the other keywords.

    Args:
        gap: Stop when they are proved this near the least cost, such as 0.01 for 1%. The last
            `Progress` has the bound.
        hint: A solution to start from, or option numbers that may be only part of one, or clash.

    >>> from dancing import Builder
    >>> b = Builder(); b.primary("a", "b")
    >>> b.option("ab", cost=9), b.option("a", cost=3), b.option("b", cost=4)
    (0, 1, 2)
    >>> [(solution.options, solution.cost) for solution in cheapest(b.build(), k=2)]
    [((1, 2), 7), ((0,), 9)]
    """
    settings = _settings(locals())
    Search(question := questions.Cheapest(problem, k, gap, hint), settings).finish()
    return question.best


def sample(
    problem: Problem,
    n: int,
    *,
    seed: int | None = None,
    memory: int | None = None,
    workers: WorkerCount = None,
    depth: int = 3,
    kernel: str | None = None,
    timeout: float | None = None,
    checkpoint: FilePath | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> list[Solution]:
    """`n` solutions, each drawn exactly uniformly and independently; none if there is none.

    The same problem, `seed` and `memory` give the same sample. `count` explains the keywords.

    >>> sample(Problem.from_options(["ab", "c", "bc"]), 2, seed=1)
    [Solution(options=(0, 1)), Solution(options=(0, 1))]
    """
    settings = _settings(locals())
    Search(question := questions.Sample(problem, n, seed, memory), settings).finish()
    return question.drawn


def estimate(
    problem: Problem,
    *,
    seed: int | None = None,
    workers: WorkerCount = None,
    kernel: str | None = None,
    timeout: float | None = None,
) -> Estimate:
    """Predict, in about a second, the nodes, solutions and time of visiting every solution.

    The time is for `workers` cores like this one. `seed` fixes the random probes, though not how
    many there is time for.

    >>> estimate(Problem.from_options(["ab", "a", "b"])).solutions
    2.0
    """
    settings, question = _settings(locals()), questions.Prediction(problem)
    try:
        Search(question, settings).finish()
    except Incomplete:
        if question.estimate is None:  # or else it merely rests on fewer probes
            raise
    assert question.estimate
    return question.estimate


def solve_each(
    problem: Problem,
    includes: Iterable[Sequence[int]],
    *,
    limit: int | None = 2,
    workers: WorkerCount = None,
    kernel: str | None = None,
    timeout: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Iterator[tuple[int, Solution | None]]:
    """For each list of options to include: the number of solutions up to `limit`, and the first.

    The tables are built once. Answers come in order, as they are asked for; `includes` is read
    ahead in chunks. Options that clash give no solution. `timeout` is for all the lists together.

    >>> list(solve_each(Problem.from_options(["ab", "a", "b"]), [[1], [0, 1]]))
    [(1, Solution(options=(1, 2))), (0, None)]
    """
    settings = _settings(locals() | {"limit": None})  # the limit is each case's
    size = len(includes) if isinstance(includes, Sized) else 0
    question = questions.Each(problem, read_cases(problem, includes), limit, size)

    def pairs() -> Iterator[tuple[int, Solution | None]]:
        with Search(question, settings) as search:
            while search.run():
                yield from as_pairs(problem, question.take())

    return pairs()


def solve_batches(
    problem: Problem,
    batches: Iterable[ArrayLike],
    *,
    limit: int | None = 2,
    workers: WorkerCount = None,
    kernel: str | None = None,
    timeout: float | None = None,
    executor: Executor | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Iterator[tuple[Longs, Ints]]:
    """`solve_each` on arrays. A batch has a row of options to include for each case; -1 is padding.

    It yields the counts and first solutions of the next few cases, all from one batch. A solution
    is a row of options in increasing order, padded with -1.

    >>> problem, batch = Problem.from_options(["ab", "a", "b"]), [[1, -1], [0, -1], [0, 1]]
    >>> [row for _, firsts in solve_batches(problem, [batch]) for row in firsts.tolist()]
    [[1, 2], [0, -1], [-1, -1]]
    """
    settings = _settings(locals() | {"limit": None})
    question = questions.Each(problem, read_batches(problem, batches), limit)

    def arrays() -> Iterator[tuple[Longs, Ints]]:
        with Search(question, settings) as search:
            while search.run():
                counts, _, firsts = question.take()
                yield counts, firsts

    return arrays()


def _settings(arguments: dict[str, Any]) -> Settings:
    """Those of a verb's arguments that say how to search."""
    names = {field.name for field in fields(Settings)} & arguments.keys()
    return Settings(**{name: arguments[name] for name in names})
