"""The public verbs."""

from collections.abc import Iterator
from itertools import islice

from dancing.kernels import planner
from dancing.kernels.task import as_path
from dancing.model.problem import Problem
from dancing.model.solution import Solution, unpack


def solutions(
    problem: Problem, *, limit: int | None = None, kernel: str | None = None
) -> Iterator[Solution]:
    """Every solution, found as it is asked for."""
    return islice(_search(problem, kernel), limit)


def solve(problem: Problem, *, kernel: str | None = None) -> Solution | None:
    """A solution, or None when it is proved that none exists."""
    return next(solutions(problem, kernel=kernel), None)


def count(problem: Problem, *, kernel: str | None = None) -> int:
    """The number of solutions."""
    return sum(1 for _ in solutions(problem, kernel=kernel))


def _search(problem: Problem, forced: str | None) -> Iterator[Solution]:
    path = as_path([*problem.included, *(~option for option in problem.excluded)])
    _, kernel, _ = planner.choose(problem._matrix, [path], forced)
    kernel.start(path)
    while True:
        harvest = kernel.advance(1000, listing=True)
        yield from unpack(problem, harvest.batch)
        if harvest.finished:
            return
