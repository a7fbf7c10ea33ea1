"""An exact cover solver: choose options so that every item is covered exactly once.

>>> problem = Problem.from_options({"A": [1, 4], "B": [2, 3], "C": [1, 2]})
>>> solve(problem).labels
('A', 'B')
"""

from dancing.api import cheapest, count, estimate, sample, solutions, solve, solve_each
from dancing.formats.detect import read
from dancing.formats.export import write
from dancing.kernels.tracing import Event, trace
from dancing.model.builder import Builder
from dancing.model.check import check
from dancing.model.errors import Error, Incomplete, InputError
from dancing.model.problem import Option, Problem
from dancing.model.reasons import explain
from dancing.model.solution import Solution
from dancing.model.stats import Estimate, Progress, Stats
from dancing.search.stream import Solutions
from dancing.version import __version__ as __version__

__all__ = [
    "Builder",
    "Error",
    "Estimate",
    "Event",
    "Incomplete",
    "InputError",
    "Option",
    "Problem",
    "Progress",
    "Solution",
    "Solutions",
    "Stats",
    "cheapest",
    "check",
    "count",
    "estimate",
    "explain",
    "read",
    "sample",
    "solutions",
    "solve",
    "solve_each",
    "trace",
    "write",
]
