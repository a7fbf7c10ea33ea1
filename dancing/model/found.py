"""The group of all a problem's symmetries. It is held as a graph, since it may be of any size."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dancing.model.graph import Graph, edges_of
from dancing.model.group import Group
from dancing.model.matrix import Flags, Longs, Matrix
from dancing.model.numbering import ranks
from dancing.model.symmetry import shades_of, traits_of

_FEW = 1000  # symmetries: comparing with as many images takes the time of a call of BLISS


class FoundGroup:
    """Every symmetry that `with_symmetries` would accept. Nothing is found until it is needed."""

    def __init__(self, matrix: Matrix, included: Sequence[int], excluded: Sequence[int]) -> None:
        self._matrix, self._included, self._excluded = matrix, list(included), list(excluded)

    @cached_property
    def small(self) -> Group | None:
        """As it is `listed`, if that makes it quicker to use."""
        return self.listed(_FEW)

    def listed(self, most: int) -> Group | None:
        """One for each way to move the options, unless those are more than `most`."""
        return self._whole.group(self._matrix, most)

    def automorphisms(self, options: Sequence[int]) -> int:
        """How many symmetries fix a solution, whose options are in order."""
        if self.small:
            return self._idle * self.small.automorphisms(options)
        return self._idle * self.around(self._times(options)).order()

    def around(self, times: Longs, live: Longs | int = 0, hinted: bool = True) -> Graph:
        """The graph of a node, given by option how many copies are chosen and how many are `live`.

        Hints take time, but can save BLISS much more.
        """
        marks = times + (live << 32)
        graph = self._with_skeleton_marked.with_only(self._skeleton | (marks > 0))
        graph = graph.marked(marks[graph.options])
        return graph.marked(graph.overlaps(times[graph.options] > 0)) if hinted else graph

    def _times(self, options: Sequence[int]) -> Longs:
        return np.bincount(np.array(options, np.int64), minlength=self._matrix.option_count)

    @cached_property
    def _with_twins(self) -> Graph:
        """That of the matrix, in which identical options or items can change places."""
        matrix = self._matrix
        options, items = np.arange(matrix.option_count), np.arange(matrix.item_count)
        edges, shaded = edges_of(matrix, np.arange(len(matrix.items)), options >= 0, items >= 0)
        bounds = np.full(len(items), -1)  # for secondary items
        bounds[: matrix.primary_count] = matrix.lower.astype(np.int64) << 31 | matrix.upper
        kinds = np.concatenate([np.full(len(options), -2), bounds, -2 - shades_of(matrix)[shaded]])
        graph = Graph(edges, kinds, options, items)
        for trait in traits_of(matrix):
            graph = graph.marked(ranks(trait))
        return graph

    @cached_property
    def _whole(self) -> Graph:
        """Of identical options or items, the k-th goes only to a k-th."""
        graph = self._with_twins
        restriction = self._times(self._included) - self._times(self._excluded)
        return graph.marked(np.concatenate(graph.twins(self._matrix))).marked(restriction)

    @cached_property
    def _idle(self) -> int:
        """How many symmetries move no option: they only exchange identical items."""
        return math.prod((self._with_twins.twins(self._matrix)[1] + 1).tolist())

    @cached_property
    def _skeleton(self) -> Flags:
        """The options of the smallest orbits that leave the items no more symmetries than all do.

        A node's graph needs no others, but for its own. If any order of items will do, it is empty.
        """
        whole = self._whole
        orbits = whole.orbits(len(whole.options))
        sizes, order = np.bincount(orbits)[orbits], whole.order()
        most = 0
        while not (kept := sizes <= most).all() and whole.with_only(kept).order() > order:
            most = max(2 * most, sizes[~kept].min())
        return kept

    @cached_property
    def _with_skeleton_marked(self) -> Graph:
        return self._whole.marked(self._skeleton)
