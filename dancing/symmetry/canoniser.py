"""All the work that needs BLISS, as a service for worker processes.

A *node* is a path. Two nodes are alike, for a count, if their remainders are isomorphic; and for
classes, if a symmetry of the whole problem takes one to the other. No large group is ever listed.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from dancing.kernels.kernel import Probe
from dancing.kernels.plain import Plain
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.model.symmetry import Symmetries
from dancing.runtime import clock
from dancing.symmetry.graphs import Graph, Remainder, orbits_of, overlaps, whole_graph
from dancing.symmetry.groups import Group
from dancing.symmetry.orbits import weighted_tasks

_MOST_FOR_PRUNING = 64  # symmetries: a larger group is better used by merging nodes
# Symmetries: comparing with as many images takes a canonical form's time. A checkpoint of classes
# does not say which side of this it was on, so changing it changes the format.
_MOST_FOR_CLASSES = 1000
_MOST_CELLS = 20_000_000  # in a listed group
_PROBING_SHARE = 0.1
_MOST_REMEMBERED = 1_000_000  # anchored forms
_SLOW_FORM = 3  # times as long as an anchored one takes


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
    """A request is one of its functions, with a list of arguments to call it on in turn.

    Args:
        classes: Whether nodes are compared for classes, and not for a count.
        probing: Whether `plain` can probe this matrix.
    """

    def __init__(self, matrix: Matrix, root: Ints, classes: bool, probing: bool) -> None:
        self._matrix, self._root, self._classes = matrix, root, classes
        self._probing_credit = 1e-2 if probing else -np.inf  # seconds
        self._forms: dict[bytes, bytes] = {}  # of solutions, by their anchored forms

    def start_up(self) -> None:
        for drawing in "matplotlib", "plotly", "cairo", "cairocffi":
            # igraph would import them, which can take a second. This process is our own.
            sys.modules.setdefault(drawing, None)  # type: ignore[arg-type]
        import_module("igraph")

    def serve(self, request: tuple[Any, list[Any]], hurried: Callable[[], bool]) -> list[Any]:
        function, arguments = request
        return [function(self, argument) for argument in arguments]

    def pruned(self, declared: int) -> list[Task] | None:
        """Weighted tasks for a count, or None if the group is too large to list.

        There are none if the group has no more elements than are `declared`.
        """
        graph = Remainder.of(self._matrix, self._root).graph(self._matrix)
        group = self._listed(graph.with_twins_apart(self._matrix, options=False), _MOST_FOR_PRUNING)
        if group is None:
            return None
        return weighted_tasks(self._matrix, group, self._root) if len(group) > declared else []

    def survey(self, _: None) -> tuple[Group | None, str]:
        """The whole group, if it is small; and the version on which canonical forms depend."""
        return self._listed(self._whole, _MOST_FOR_CLASSES), import_module("igraph").__version__

    def form(self, solution: list[int]) -> bytes:
        """The same for solutions of one class.

        On a design, BLISS must try each option as the first. With one *anchored* it is many times
        as fast, and each class is met again and again, so those forms are remembered.
        """
        marks = self._marks(solution)

        def anchored(options: list[int]) -> bytes:
            anchor = np.zeros_like(marks)
            anchor[options] = 1
            return self._whole.marked(marks | anchor).canonical_form()

        began, key = clock.now(), anchored(solution[:1])
        if key not in self._forms:
            missed, form = clock.now(), anchored([])
            slow = clock.now() - missed > _SLOW_FORM * (missed - began)
            if len(self._forms) > _MOST_REMEMBERED:
                self._forms.clear()
            self._forms[key] = form
            self._forms |= {anchored([option]): form for option in solution[1:] if slow}
        return self._forms[key]

    def expand(self, path: Ints) -> Expansion:
        began, rest = clock.now(), Remainder.of(self._matrix, path)
        children = [self._node(child, weight) for child, weight in self._children(path, rest)]
        seconds = clock.now() - began
        return Expansion([*filter(None, children)], seconds, self._probe(path, seconds))

    @cached_property
    def _whole(self) -> Graph:
        return whole_graph(self._matrix, self._root)

    @cached_property
    def _plain(self) -> Plain:
        return Plain(self._matrix)

    def _graph(self, path: Ints, rest: Remainder) -> Graph:
        if not self._classes:
            return rest.graph(self._matrix)
        return self._whole.marked(self._marks(path[path >= 0]) | rest.live)

    def _marks(self, options: Ints | list[int]) -> Longs:
        """By option: marks that tell those chosen. The lowest bit is left free."""
        chosen = np.zeros(self._matrix.option_count, dtype=np.bool_)
        chosen[options] = True
        return overlaps(self._matrix, chosen) << 2 | 2 * chosen

    def _children(self, path: Ints, rest: Remainder) -> list[tuple[Ints, int]]:
        """Paths with their weights. For classes, they need hold only one solution of each."""
        matrix, needy = self._matrix, rest.lower > 0
        owners, items = matrix.owners[rest.entries], matrix.items[rest.entries]
        if not rest.live.any():  # only the root can be so
            return [(path, 1)]
        if not needy.any():  # a solution, which may grow into others
            first = np.flatnonzero(rest.live)[:1]
            orbits = self._orbits(path, rest) if self._classes else np.arange(matrix.option_count)
            alike = np.flatnonzero(orbits == orbits[first])
            return [(np.append(path, as_path(steps)), 1) for steps in (first, ~alike)]

        # If an item has room for one option, those of an orbit leave nodes that are alike. If it
        # has more, one of each orbit will do for classes, though not for a count.
        eligible = needy & (rest.upper == (rest.upper[needy].min() if self._classes else 1))
        if not eligible.any():
            item = int(np.argmin(np.where(needy, rest.sizes - rest.lower, matrix.option_count)))
            branching = Branching(owners[items == item], exclusive=False)
            return [(child, 1) for child in branching.children(path)]
        orbits = self._orbits(path, rest)
        item = _with_fewest_orbits(eligible, rest.sizes, items, orbits[owners])
        options = owners[items == item]
        leaders, firsts, sizes = np.unique(orbits[options], return_index=True, return_counts=True)
        children = []
        for place, (option, size) in enumerate(zip(options[firsts], sizes.tolist(), strict=True)):
            passed = np.flatnonzero(np.isin(orbits, leaders[:place]) & (rest.upper[item] > 1))
            children.append((np.append(path, as_path([*~passed, option])), size))
        return children

    def _orbits(self, path: Ints, rest: Remainder) -> Longs:
        """By live option: a name for its orbit under the symmetries of the node."""
        graph = self._graph(path, rest)
        orbits = np.full(self._matrix.option_count, -1)
        orbits[graph.options] = orbits_of(graph.generators())[: len(graph.options)]
        return orbits

    def _node(self, path: Ints, weight: int) -> Node | None:
        """The node after all forced moves, unless it is a dead end."""
        matrix = self._matrix
        while True:
            rest = Remainder.of(matrix, path)
            if (rest.sizes < rest.lower).any():
                return None
            forcing = (rest.sizes == rest.lower)[matrix.items[rest.entries]]
            if not forcing.any():
                form = self._graph(path, rest).canonical_form()
                return Node(path, weight, form, int(np.count_nonzero(rest.live)))
            path = np.append(path, matrix.owners[rest.entries[np.argmax(forcing)]])

    def _probe(self, path: Ints, worked: float) -> Probe | None:
        self._probing_credit += _PROBING_SHARE * worked
        if self._probing_credit <= 0:
            return None
        plain, began = self._plain, clock.now()
        probe = plain.probe(path, random.Random(path.tobytes()).getrandbits(31))
        self._probing_credit -= clock.now() - began
        return probe

    def _listed(self, graph: Graph, most: int) -> Group | None:
        """The automorphisms as they act on the matrix, unless there are more than `most`."""
        matrix, size = self._matrix, self._matrix.option_count + self._matrix.item_count
        numbers = np.concatenate([graph.options, matrix.option_count + graph.items])
        group = Symmetries.trivial(matrix)
        for generator in graph.generators():
            images = np.arange(size, dtype=np.int32)
            images[numbers] = numbers[generator[: len(numbers)]]
            options, items = np.split(images, [matrix.option_count])
            larger = group.joined(items - len(options), options, min(most, _MOST_CELLS // size))
            if larger is None:
                return None
            group = larger
        return Group(group.items, group.options)


def _with_fewest_orbits(eligible: Flags, sizes: Longs, items: Ints, orbits: Longs) -> int:
    """The item whose options lie in the fewest orbits, and then are fewest. Those are by entry."""
    pairs = np.unique(items.astype(np.int64) << 32 | orbits)
    return int(np.lexsort([sizes, np.bincount(pairs >> 32, minlength=len(sizes)), ~eligible])[0])
