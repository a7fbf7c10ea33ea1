"""All the work that needs BLISS, as a service for worker processes.

A *node* is a path. Two nodes are alike, for a count, if their remainders are isomorphic; and for
classes, if a symmetry of the whole problem takes one to the other. No large group is ever listed.
"""

import random
import sys
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from dancing.kernels.kernel import Probe
from dancing.kernels.plain import Plain
from dancing.kernels.remainder import Remainder, remainder_of
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.group import Group
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.runtime import clock, loading
from dancing.symmetry.graphs import Graph, graph_of, orbits_of, whole_graph
from dancing.symmetry.leaves import leaves
from dancing.symmetry.orbits import weighted_tasks

_MOST_FOR_PRUNING = 64  # symmetries: a larger group is better used by merging nodes
_MOST_FOR_CLASSES = 1000  # symmetries: comparing with as many images takes a canonical form's time
_MOST_CELLS = 20_000_000  # in a listed group
_PROBING_SHARE = 0.1
_MOST_REMEMBERED = 1_000_000  # leaves
_FORMS_VERSION = 2  # of the graphs that we give BLISS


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
        self._forms: dict[tuple[int, int], bytes] = {}  # of solutions, by their leaves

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
        graph = graph_of(self._matrix, remainder_of(self._matrix, self._root))
        group = self._listed(graph.with_twins_apart(self._matrix, options=False), _MOST_FOR_PRUNING)
        if group is None:
            return None
        return weighted_tasks(self._matrix, group, self._root) if len(group) > declared else []

    def survey(self, listed: bool | None) -> tuple[Group | None, str]:
        """The whole group, if it is to be `listed` or else is small; and the version on which
        canonical forms depend."""
        most = _MOST_FOR_CLASSES if listed is None else _MOST_CELLS if listed else 0
        version = f"{import_module('igraph').__version__}/{_FORMS_VERSION}"
        return self._listed(self._whole, most), version

    def form(self, solution: list[int]) -> bytes:
        """The same for solutions of one class.

        Each class is met again and again, so BLISS is asked only if none of its leaves is known.
        """
        graph, chosen = self._around(solution, self._skeleton)
        met, form = [], None
        if loading.ready(leaves.__module__):
            for leaf in leaves(graph.edges, graph.marked(chosen).kinds):
                if form := self._forms.get(leaf):
                    break
                met.append(leaf)
        form = form or graph.marked(graph.overlaps(chosen) << 1 | chosen).canonical_form()
        if len(self._forms) > _MOST_REMEMBERED:
            self._forms.clear()
        self._forms |= dict.fromkeys(met, form)
        return form

    def expand(self, path: Ints) -> Expansion:
        began, rest = clock.now(), remainder_of(self._matrix, path)
        children = [self._node(child, weight) for child, weight in self._children(path, rest)]
        seconds = clock.now() - began
        return Expansion([*filter(None, children)], seconds, self._probe(path, seconds))

    @cached_property
    def _whole(self) -> Graph:
        return whole_graph(self._matrix, self._root)

    @cached_property
    def _skeleton(self) -> Flags:
        """The options of the smallest orbits that leave the items no more symmetries than all do.

        A node's graph needs no others, but for its own. If any order of items will do, it is empty.
        """
        whole = self._whole
        orbits = orbits_of(whole.generators())[: len(whole.options)]
        sizes, order = np.bincount(orbits)[orbits], whole.order()
        most = 0
        while not (kept := sizes <= most).all() and whole.with_only(kept).order() > order:
            most = max(2 * most, sizes[~kept].min())
        return kept

    @cached_property
    def _with_skeleton_marked(self) -> Graph:
        return self._whole.marked(self._skeleton).ranked()

    @cached_property
    def _plain(self) -> Plain:
        return Plain(self._matrix)

    def _graph(self, path: Ints, rest: Remainder) -> Graph:
        if not self._classes:
            return graph_of(self._matrix, rest)
        graph, chosen = self._around(path[path >= 0], self._skeleton | rest.live)
        return graph.marked(graph.overlaps(chosen) << 2 | 2 * chosen | rest.live[graph.options])

    def _around(self, options: Ints | list[int], others: Flags) -> tuple[Graph, Flags]:
        """The graph of these options and some others, and which in it are the former."""
        chosen = np.zeros_like(others)
        chosen[options] = True
        graph = self._with_skeleton_marked.with_only(chosen | others)
        return graph, chosen[graph.options]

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
        room = np.minimum(rest.upper, rest.sizes)
        eligible = needy & (room == (room[needy].min() if self._classes else 1))
        if not eligible.any():
            item = int(np.argmin(np.where(needy, rest.sizes - rest.lower, matrix.option_count)))
            branching = Branching(owners[items == item], exclusive=False)
            return [(child, 1) for child in branching.children(path)]
        orbits = self._orbits(path, rest)
        item = self._pivot(eligible, rest.sizes, items, orbits[owners])
        options = owners[items == item]
        leaders, firsts, sizes = np.unique(orbits[options], return_index=True, return_counts=True)
        children = []
        for place, (option, size) in enumerate(zip(options[firsts], sizes.tolist(), strict=True)):
            passed = np.flatnonzero(np.isin(orbits, leaders[:place]) & (room[item] > 1))
            children.append((np.append(path, as_path([*~passed, option])), size))
        return children

    def _pivot(self, eligible: Flags, sizes: Longs, items: Ints, orbits: Longs) -> int:
        """The item to branch on, given the orbit of each entry's option.

        For a count, that with the fewest orbits. For classes, that with the fewest options, in the
        smallest orbits: it keeps to one part of a design, which a class has in few ways.
        """
        holders, met = np.divmod(np.unique(items.astype(np.int64) << 32 | orbits), 1 << 32)
        if self._classes:
            keys = np.bincount(holders, np.bincount(orbits)[met], len(sizes)), sizes
        else:
            keys = sizes, np.bincount(holders, minlength=len(sizes))
        return int(np.lexsort([*keys, ~eligible])[0])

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
            rest = remainder_of(matrix, path)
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
        group = Group.trivial(matrix)
        for generator in graph.generators():
            images = np.arange(size, dtype=np.int32)
            images[numbers] = numbers[generator[: len(numbers)]]
            options, items = np.split(images, [matrix.option_count])
            larger = group.joined(items - len(options), options, min(most, _MOST_CELLS // size))
            if larger is None:
                return None
            group = larger
        return group
