"""Algorithm X a step at a time, for people to follow."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from dancing.kernels.plain import Node, Rules, members
from dancing.kernels.task import root_path
from dancing.model.lowering import lower
from dancing.model.problem import Problem, require_problem
from dancing.model.solution import Solution


class Event(NamedTuple):
    """One step of a search.

    Attributes:
        kind: "choose" an option, "undo" that choice, find a "solution", or get "stuck" on an item.
        depth: How many choices stand, not counting the one being made or undone.
        item: The item that the option is chosen for, or that the search is stuck on. It is None
            where, under bounds, an option is added to what is already a solution.
        option: The number of the option chosen or undone.
        branch: Which of the item's remaining options that is, counted from 1.
        branches: How many remaining options the item has: 1 for a forced move.
        solution: The solution found.
    """

    kind: Literal["choose", "undo", "solution", "stuck"]
    depth: int
    item: Any = None
    option: int | None = None
    branch: int = 0
    branches: int = 0
    solution: Solution | None = None


def trace(problem: Problem) -> Iterator[Event]:
    """The steps of a search for every solution, taken as they are asked for.

    >>> for event in trace(Problem.from_options(["ab", "bc", "c"])):
    ...     print(event.kind, event.item, event.option)
    choose a 0
    choose c 2
    solution None None
    undo c 2
    undo a 0
    """
    require_problem(problem)
    lowering = lower(problem)
    rules, path = Rules(lowering.problem._matrix, problem._first), root_path(lowering.problem)
    included = lowering.options(lowering.problem.included)
    chosen: list[int] = []

    def visit(node: Node) -> Iterator[Event | Node]:
        """The events at one node, and between them the nodes to go down to."""
        depth = len(chosen)
        number, options = rules.choose(node)
        item = None if number is None else lowering.problem.primary[number]
        if number is None:
            found = Solution(problem, tuple(sorted([*included, *chosen])))
            yield Event("solution", depth, solution=found)
        elif not options:
            too_few = (node.live & rules.holders[number]).bit_count()
            yield Event("stuck", depth, item, branches=too_few)
        for branch, option in enumerate(members(options), start=1):
            choice = Event("choose", depth, item, None, branch, options.bit_count())
            for copy in lowering.options([option]):
                yield choice._replace(depth=len(chosen), option=copy)
                chosen.append(copy)
            yield rules.include(node, option, ruled_out=options & ((1 << option) - 1))
            while len(chosen) > depth:
                yield choice._replace(kind="undo", depth=len(chosen) - 1, option=chosen.pop())

    root = rules.follow(path)
    visits = [] if root is None else [visit(root)]
    while visits:
        step = next(visits[-1], None)
        if step is None:
            visits.pop()
        elif isinstance(step, Event):
            yield step
        else:
            visits.append(visit(step))
