"""An exact cover solver: choose options so that every item is covered exactly once.

>>> import dancing
>>> problem = dancing.Problem.from_options({"A": [1, 4], "B": [2, 3], "C": [1, 2]})
>>> dancing.solve(problem).labels
('A', 'B')
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dancing.version import __version__ as __version__

if TYPE_CHECKING:
    from dancing.api import cheapest as cheapest
    from dancing.api import count as count
    from dancing.api import count_by_cost as count_by_cost
    from dancing.api import count_by_option as count_by_option
    from dancing.api import estimate as estimate
    from dancing.api import sample as sample
    from dancing.api import solutions as solutions
    from dancing.api import solve as solve
    from dancing.api import solve_batches as solve_batches
    from dancing.api import solve_each as solve_each
    from dancing.conflicts import conflict as conflict
    from dancing.formats.detect import read as read
    from dancing.formats.export import write as write
    from dancing.kernels.tracing import Event as Event
    from dancing.kernels.tracing import trace as trace
    from dancing.model.builder import Builder as Builder
    from dancing.model.check import check as check
    from dancing.model.errors import Error as Error
    from dancing.model.errors import InputError as InputError
    from dancing.model.incomplete import Hopeless as Hopeless
    from dancing.model.incomplete import Incomplete as Incomplete
    from dancing.model.problem import Option as Option
    from dancing.model.problem import Problem as Problem
    from dancing.model.solution import Solution as Solution
    from dancing.model.stats import Estimate as Estimate
    from dancing.model.stats import MethodStats as MethodStats
    from dancing.model.stats import Progress as Progress
    from dancing.model.stats import Stats as Stats
    from dancing.search.explanation import explain as explain
    from dancing.search.output import Destination as Destination
    from dancing.search.progress import Observer as Observer
    from dancing.search.stream import Solutions as Solutions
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
    __all__ = sorted(" ".join(_HOMES.values()).split())

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = value = getattr(import_module(f"dancing.{module}"), name)
                return value
        raise AttributeError(f"module 'dancing' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
