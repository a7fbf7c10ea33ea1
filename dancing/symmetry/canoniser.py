"""The work of BLISS for a count: finding a small group, or expanding the nodes under a large one.

A *node* is a path. Two nodes are alike if their remainders are isomorphic.
"""

import hashlib
import random
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dancing.kernels.kernel import Probe
from dancing.kernels.plain import Plain
from dancing.kernels.remainder import Remainder, remainder_of
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.graph import Graph, edges_of
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.model.numbering import ranks
from dancing.runtime import clock
from dancing.symmetry.orbits import weighted_tasks

_MOST_FOR_PRUNING = 64  # symmetries: a larger group is better used by merging nodes
_PROBING_SHARE = 0.1


class Node(NamedTuple):
    path: Ints
    weight: int  # how many nodes it stands for
    form: bytes  # the same for nodes that are alike
    size: int  # its live options


class Expansion(NamedTuple):
    """A node's children, one of each orbit; and what it took to find them."""

    children: list[Node]
    seconds: float
    probe: Probe | None  # of the node's subtree, now and then


class Canoniser:
    """Each public function is a request that a worker process can serve.

    Args:
        probing: Whether `plain` can probe this matrix.
        narrow: Whether to finish one part of a design before the next, so that more nodes are
            alike; or else to take as few branches as symmetry allows.
    """

    _counting = True  # if not, a node's children need hold only one solution of each class

    def __init__(self, matrix: Matrix, root: Ints, probing: bool, narrow: bool = False) -> None:
        self._matrix, self._root, self._narrow = matrix, root, narrow
        self._probing_credit = 1e-2 if probing else -np.inf  # seconds

    def pruned(self, declared: int) -> list[Task] | None:
        """Weighted tasks for a count, or None if the group is too large to list.

        There are none if the group has no more elements than are `declared`.
        """
        matrix = self._matrix
        graph = graph_of(matrix, remainder_of(matrix, self._root))
        # Identical items keep their order, since to exchange them moves no option.
        twins = np.pad(graph.twins(matrix)[1], (len(graph.options), 0))
        if (group := graph.marked(twins).group(matrix, _MOST_FOR_PRUNING)) is None:
            return None
        return weighted_tasks(matrix, group, self._root) if len(group) > declared else []

    def orbits(self, path: Ints) -> Longs:
        """By option: a name for its orbit under the node's symmetries, or -1 if it is not live."""
        return self._orbits(path, remainder_of(self._matrix, path))

    def expand(self, path: Ints) -> Expansion:
        began, rest = clock.now(), remainder_of(self._matrix, path)
        children = [self._node(child, weight) for child, weight in self._children(path, rest)]
        seconds = clock.now() - began
        return Expansion([*filter(None, children)], seconds, self._probe(path, seconds))

    @cached_property
    def _plain(self) -> Plain:
        return Plain(self._matrix)

    def _form(self, path: Ints, rest: Remainder) -> bytes:
        form, costs = graph_of(self._matrix, rest).canonical_form(), self._matrix.costs
        if costs is None:
            return form
        paid = np.sort(costs[path[path >= 0]]).astype("<i8")
        return hashlib.sha256(form + paid.tobytes()).digest()[: len(form)]

    def _orbits(self, path: Ints, rest: Remainder) -> Longs:
        return graph_of(self._matrix, rest).orbits(self._matrix.option_count)

    def _children(self, path: Ints, rest: Remainder) -> list[tuple[Ints, int]]:
        """Paths with their weights."""
        matrix, needy = self._matrix, rest.lower > 0
        owners, items = matrix.owners[rest.entries], matrix.items[rest.entries]
        if not rest.live.any():  # only the root can be so
            return [(path, 1)]
        if not needy.any():  # a solution, which may grow into others
            first = np.flatnonzero(rest.live)[:1]
            orbits = np.arange(matrix.option_count) if self._counting else self._orbits(path, rest)
            alike = np.flatnonzero(orbits == orbits[first])
            return [(np.append(path, as_path(steps)), 1) for steps in (first, ~alike)]

        # If an item has room for one option, those of an orbit leave nodes that are alike. If it
        # has more, one of each orbit will do for classes, though not for a count.
        room = np.minimum(rest.upper, rest.sizes)
        eligible = needy & (room == (1 if self._counting else room[needy].min()))
        if not eligible.any():
            spare = matrix.loads(rest.entries) - rest.lower
            item = int(np.flatnonzero(needy)[spare[needy].argmin()])
            branching = Branching(owners[items == item], exclusive=False)
            return [(child, 1) for child in branching.children(path)]
        orbits = self._orbits(path, rest)
        item = self._pivot(eligible, rest.sizes, items, orbits[owners])
        options = owners[items == item]
        leaders, firsts, sizes = np.unique(orbits[options], return_index=True, return_counts=True)
        children = []
        for place, (option, size) in enumerate(zip(options[firsts], sizes.tolist(), strict=True)):
            passed = np.flatnonzero(np.isin(orbits, leaders[:place]) & (room[item] > 1))
            children.append((np.append(path, as_path(np.append(~passed, option))), size))
        return children

    def _pivot(self, eligible: Flags, sizes: Longs, items: Ints, orbits: Longs) -> int:
        """The item to branch on, given the orbit of each entry's option.

        That with the fewest orbits; or if `narrow`, the fewest options, in the smallest orbits.
        """
        holders, met = np.divmod(np.unique(items.astype(np.int64) << 32 | orbits), 1 << 32)
        if self._narrow:
            keys = np.bincount(holders, np.bincount(orbits)[met], len(sizes)), sizes
        else:
            keys = sizes, np.bincount(holders, minlength=len(sizes))
        return int(np.lexsort([*keys, ~eligible])[0])

    def _node(self, path: Ints, weight: int) -> Node | None:
        """The node after all forced moves, unless it is a dead end."""
        matrix = self._matrix
        while True:
            rest = remainder_of(matrix, path)
            spare = matrix.loads(rest.entries) - rest.lower
            if (spare < 0).any():
                return None
            forcing = (spare == 0)[matrix.items[rest.entries]]
            if not forcing.any():
                return Node(path, weight, self._form(path, rest), int(np.count_nonzero(rest.live)))
            path = np.append(path, matrix.owners[rest.entries[np.argmax(forcing)]])

    def _probe(self, path: Ints, worked: float) -> Probe | None:
        self._probing_credit += _PROBING_SHARE * worked
        if self._probing_credit <= 0:
            return None
        plain, began = self._plain, clock.now()
        probe = plain.probe(path, random.Random(path.tobytes()).getrandbits(31))
        self._probing_credit -= clock.now() - began
        return probe


def graph_of(matrix: Matrix, rest: Remainder) -> Graph:
    """All that the number of solutions at each cost depends on: not which colour is which."""
    loads, options = matrix.loads(rest.entries), np.flatnonzero(rest.live)
    items = (rest.lower > 0) | (loads > rest.upper)  # those that can bind
    bounds = (rest.lower << 31 | np.minimum(rest.upper, loads))[items]
    entries = rest.entries[items[matrix.items[rest.entries]]]
    edges, shaded = edges_of(matrix, entries, rest.live, items)
    costs = np.zeros_like(options) if matrix.costs is None else ranks(matrix.costs)[options]
    weights = matrix.weights[shaded].astype(np.int64)
    kinds = np.concatenate([-2 - costs, bounds, -1 - (weights - 1 << 32)])
    return Graph(edges, kinds, options, np.flatnonzero(items))
