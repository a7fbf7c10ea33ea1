"""The work of BLISS for classes, which are those of the user's own problem.

Two nodes or solutions are alike if one of its symmetries takes the options that one stands for to
those of the other.
"""

import hashlib
import sys
from importlib import import_module

import numpy as np

from dancing.kernels.remainder import Remainder
from dancing.kernels.task import root_path
from dancing.model.found import FoundGroup
from dancing.model.graph import Graph
from dancing.model.group import Group
from dancing.model.lowering import lower
from dancing.model.matrix import Ints, Longs
from dancing.model.numbering import ranks
from dancing.model.problem import Problem
from dancing.runtime import loading
from dancing.symmetry.canoniser import Canoniser
from dancing.symmetry.leaves import leaves

_MOST_REMEMBERED = 1_000_000  # leaves
_FORMS_VERSION = 3  # of the graphs that we give BLISS


class Classifier(Canoniser):
    """Gives solutions their forms, and expands nodes so as to keep one solution of each class."""

    _counting = False

    def __init__(self, problem: Problem, probing: bool) -> None:
        lowering = lower(problem)
        matrix = lowering.problem._matrix
        super().__init__(matrix, root_path(lowering.problem), probing, narrow=True)
        numbers = np.arange(matrix.option_count)
        self._meanings = numbers[:, None] if lowering.meanings is None else lowering.meanings
        self._copies = np.ones_like(numbers) if lowering.copies is None else lowering.copies
        self._option_count = problem.option_count
        self._found = FoundGroup(problem._matrix, problem.included, problem.excluded)
        self._declared = None if problem._all_symmetries else problem._group()
        self._forms: dict[tuple[int, int], bytes] = {}  # of solutions, by their leaves

    def survey(self, listed: bool | None) -> tuple[Group | None, str]:
        """The whole group, if it is to be `listed` or else is small; and the version on which
        canonical forms depend."""
        if self._declared:
            return None, "least images"
        version = f"{import_module('igraph').__version__}/{_FORMS_VERSION}"
        found = self._found
        return found.small if listed is None else found.listed(listed * sys.maxsize), version

    def form(self, solution: list[int]) -> bytes:
        """The same for solutions of one class.

        Each class is met again and again, so BLISS is asked only if none of its leaves is known.
        """
        times = self._times(np.array(solution, np.int64))
        if self._declared:
            least = self._declared.least_image(np.repeat(np.arange(len(times)), times).tolist())
            return hashlib.sha256(repr(least).encode()).digest()[:16]
        met, form = [], None
        if loading.ready(leaves.__module__):
            graph = self._found.around(times, hinted=False)
            for leaf in leaves(graph.edges, graph.kinds, len(graph.options)):
                if form := self._forms.get(leaf):
                    break
                met.append(leaf)
        form = form or self._found.around(times).canonical_form()
        if len(self._forms) > _MOST_REMEMBERED:
            self._forms.clear()
        self._forms |= dict.fromkeys(met, form)
        return form

    def _form(self, path: Ints, rest: Remainder) -> bytes:
        return self._around(path, rest).canonical_form()

    def _orbits(self, path: Ints, rest: Remainder) -> Longs:
        orbits = self._around(path, rest).orbits(self._option_count)[self._meanings[:, 0]]
        return np.where(rest.live, ranks(orbits << 32 | self._copies), -1)

    def _around(self, path: Ints, rest: Remainder) -> Graph:
        live = self._times(np.flatnonzero(rest.live))
        return self._found.around(self._times(path[path >= 0]), live)

    def _times(self, options: Ints | Longs) -> Longs:
        """By option of the user's: how many copies of it these stand for."""
        times = np.zeros(self._option_count + 1, np.int64)  # the last takes the padding
        np.add.at(times, self._meanings[options], self._copies[options, None])
        return times[:-1]
