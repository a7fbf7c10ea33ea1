"""A checker of solutions that shares no code with the solver."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from dancing.model.problem import Problem, require_problem
from dancing.model.solution import Solution

_UNCOLORED = object()


def check(problem: Problem, solution: Solution | Iterable[int]) -> list[str]:
    """List what keeps these options from being a solution: nothing, if they are one.

    >>> problem = Problem.from_options(["ab", "a", "b"])
    >>> check(problem, [1, 2]), check(problem, [1])
    ([], ["item 'b' is covered 0 times, not 1"])
    """
    require_problem(problem)
    given = solution.options if isinstance(solution, Solution) else solution
    chosen = Counter(problem._each_checked(given))
    bounds = problem.bounds
    missing = Counter(problem.included) - chosen
    faults = [f"option {k} must be chosen" + " more often" * (k in chosen) for k in missing]
    faults += [f"option {k} is ruled out" for k in problem.excluded if k in chosen]
    if problem._orbits:
        pairs = enumerate(problem._orbits[1].tolist())
        unlike = [(least, k) for k, least in pairs if chosen[k] != chosen[least]]
        faults += [f"options {a} and {b} are in one orbit, but not chosen alike" for a, b in unlike]

    uses: defaultdict[Any, list[Any]] = defaultdict(list)
    covers: Counter[Any] = Counter()
    for number, times in sorted(chosen.items()):
        option = problem.option(number)
        if times > option.repeat:
            allowed = "once" if option.repeat == 1 else f"{option.repeat} times"
            faults.append(f"option {number} is chosen {times} times, but may be only {allowed}")
            times = option.repeat
        if not any(item in bounds for item in option.items):
            faults.append(f"option {number} has no primary item")
        for item in option.items:
            uses[item] += [option.colors.get(item, _UNCOLORED)] * min(times, 2)
            covers[item] += times * option.weights.get(item, 1)

    for item, (least, most) in bounds.items():
        if covers[item] < least or (most is not None and covers[item] > most):
            span = f"{least} or more" if most is None else f"{least} to {most}"
            wanted = least if least == most else span
            faults.append(f"item {item!r} is covered {covers[item]} times, not {wanted}")
    for item in problem.secondary:
        if len(uses[item]) > 1 and (len(set(uses[item])) > 1 or _UNCOLORED in uses[item]):
            faults.append(f"item {item!r} is shared by options that do not agree on a colour")
    return faults
