"""An exact cover solver: choose options so that every item is covered exactly once.

>>> import dancing
>>> problem = dancing.Problem.from_options({"A": [1, 4], "B": [2, 3], "C": [1, 2]})
>>> dancing.solve(problem).labels
('A', 'B')
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dancing.version import __version__ as __version__

__all__ = [
    "Builder",
    "Destination",
    "Error",
    "Estimate",
    "Event",
    "Hopeless",
    "Incomplete",
    "InputError",
    "MethodStats",
    "Observer",
    "Option",
    "Problem",
    "Progress",
    "Solution",
    "Solutions",
    "Stats",
    "cheapest",
    "check",
    "conflict",
    "count",
    "count_by_cost",
    "count_by_option",
    "estimate",
    "explain",
    "read",
    "sample",
    "solutions",
    "solve",
    "solve_batches",
    "solve_each",
    "trace",
    "write",
]

if TYPE_CHECKING:
    from dancing.api import (
        cheapest,
        count,
        count_by_cost,
        count_by_option,
        estimate,
        sample,
        solutions,
        solve,
        solve_batches,
        solve_each,
    )
    from dancing.conflicts import conflict
    from dancing.formats.detect import read
    from dancing.formats.export import write
    from dancing.kernels.tracing import Event, trace
    from dancing.model.builder import Builder
    from dancing.model.check import check
    from dancing.model.errors import Error, InputError
    from dancing.model.incomplete import Hopeless, Incomplete
    from dancing.model.problem import Option, Problem
    from dancing.model.solution import Solution
    from dancing.model.stats import Estimate, MethodStats, Progress, Stats
    from dancing.search.explanation import explain
    from dancing.search.output import Destination
    from dancing.search.progress import Observer
    from dancing.search.stream import Solutions
else:
    # Each name is imported when it is first used, so that a short run loads only what it needs.
    _HOMES = {
        "api": "cheapest count count_by_cost count_by_option estimate sample solutions solve "
        "solve_batches solve_each",
        "conflicts": "conflict",
        "formats.detect": "read",
        "formats.export": "write",
        "kernels.tracing": "Event trace",
        "model.builder": "Builder",
        "model.check": "check",
        "model.errors": "Error InputError",
        "model.incomplete": "Hopeless Incomplete",
        "model.problem": "Option Problem",
        "model.solution": "Solution",
        "model.stats": "Estimate MethodStats Progress Stats",
        "search.explanation": "explain",
        "search.output": "Destination",
        "search.progress": "Observer",
        "search.stream": "Solutions",
    }

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = value = getattr(import_module(f"dancing.{module}"), name)
                return value
        raise AttributeError(f"module 'dancing' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
