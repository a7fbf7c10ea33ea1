"""Why a problem has no solution, in words that a person can check."""

import math
from contextlib import closing

from dancing.methods.method import Job, Turn
from dancing.methods.outside.method import ARGUMENTS, Argument, Weights
from dancing.methods.timesheet import Timesheet
from dancing.model.problem import Problem, require_problem
from dancing.model.reasons import plain_reason
from dancing.parallel.workers import Workers
from dancing.runtime import clock
from dancing.search.settings import Settings

_LONGEST_START = 10  # seconds


def explain(problem: Problem, *, timeout: float | None = 1) -> str | None:
    """Why the problem has no solution, if that can be seen without a search.

    None means only that no reason was found. A proof by weights is sought for `timeout` seconds,
    once its process has started.

    >>> explain(Problem.from_options(["ab", "bc", "d"]))
    "item 'a' forces option 0, and then no remaining option covers item 'c'"
    >>> explain(Problem.from_options(["ab", "bc", "ac"]))
    '3 items are left to cover, but each remaining option covers 2 of them'
    """
    require_problem(problem)
    seconds = Settings(timeout=timeout).seconds
    if reason := plain_reason(problem):
        return reason
    argument = argument_by_weights(problem, seconds)
    return argument.words if argument else None


def argument_by_weights(
    problem: Problem, seconds: float, deadline: float = math.inf
) -> Argument | None:
    """The `seconds` begin once the child has started, which without a fork can take them all."""
    if problem.has_multiples:
        return None
    deadline = min(deadline, clock.now() + _LONGEST_START + seconds)
    with closing(Weights(Job(problem, Workers(), Timesheet()))) as weights:
        while problem not in ARGUMENTS and (left := min(seconds, deadline - clock.now())) > 0:
            report = weights.advance(Turn(min(left, 1), background=True))
            if weights.has_started:
                deadline = min(deadline, clock.now() + seconds)
            if report.gave_up:
                ARGUMENTS[problem] = None
    return ARGUMENTS.get(problem)
