"""Problems as coloured graphs, whose automorphisms and canonical forms BLISS (igraph) finds.

There is a vertex for each option, then for each item, and then for each colour of each item. An
option is joined to its items or, where it has a colour, to that, which is joined to its item.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from dancing.kernels.remainder import Remainder
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.model.symmetry import Words, hashed, scrambled

_MOST_ROUNDS = 30  # of colour refinement


@dataclass(frozen=True, eq=False)
class Graph:
    edges: Longs  # a row for each, from the lesser vertex to the greater
    kinds: Longs  # by vertex: automorphisms keep it
    options: Longs  # by vertex, for the first ones: its number in the matrix
    items: Longs  # the same, for the vertices that follow
    _built: list[Any] = field(default_factory=list)  # igraph's copy, which marked graphs share

    def generators(self) -> Longs:
        """By generator of the automorphism group, and by vertex: its image."""
        found = self._ask("automorphism_group")
        return np.array(found, dtype=np.int64).reshape(len(found), len(self.kinds))

    def order(self) -> int:
        """That of the automorphism group."""
        return int(self._ask("count_automorphisms"))

    def canonical_form(self) -> bytes:
        """A hash of 128 bits, which two graphs share if they are isomorphic."""
        labels = np.array(self._ask("canonical_permutation"), dtype=np.int64)
        vertices = np.argsort(labels)
        if _gives_the_inverse():
            labels, vertices = vertices, labels
        edges = np.sort(labels[self.edges[:, 0]] << 32 | labels[self.edges[:, 1]])
        numbers = np.concatenate([[len(labels)], self.kinds[vertices], edges])
        return hashlib.sha256(numbers.astype("<i8").data).digest()[:16]

    def may_be_symmetric(self) -> bool:
        """False if colour refinement tells all the options apart. This needs no igraph."""
        ends, others = self.edges.ravel(), self.edges[:, ::-1].ravel()
        colors, cells = scrambled(self.kinds.astype(np.uint64)), 0
        for _ in range(_MOST_ROUNDS):
            np.add.at(colors, ends, scrambled(colors)[others])
            if _count_unlike(colors[: len(self.options)]) == len(self.options):
                return False
            before, cells = cells, _count_unlike(colors)
            if cells == before:
                break
        return True

    def with_twins_apart(self, matrix: Matrix, options: bool) -> Graph:
        """Let the k-th of identical items, and if asked of `options`, go only to a k-th."""
        owners, items = matrix.owners, matrix.items
        colors, at = matrix.colors.astype(np.int64) << 32, np.isin(owners, self.options)
        rows = hashed(owners, colors | items, matrix.option_count)
        columns = hashed(items[at], (colors | owners)[at], matrix.item_count)
        shapes = np.concatenate([rows[self.options], columns[self.items]])
        copies = _copy_numbers(scrambled(shapes) + self.kinds[: len(shapes)].astype(np.uint64))
        if not options:
            copies[: len(self.options)] = 0
        return self.ranked().marked(copies).ranked()

    def with_only(self, options: Flags) -> Graph:
        """Without the other options."""
        if options.all():
            return self
        kept = np.ones(len(self.kinds), dtype=np.bool_)
        kept[: len(options)] = options
        edges = (np.cumsum(kept) - 1)[self.edges.compress(kept[self.edges[:, 0]], axis=0)]
        return Graph(edges, self.kinds[kept], self.options[options], self.items)

    def overlaps(self, chosen: Flags) -> Longs:
        """By option: a hash, of 28 bits, of how many items it shares with each of those chosen.

        Refinement cannot see it, so as a mark it can save BLISS a long search.
        """
        owners, ends = self.edges[self.edges[:, 0] < len(chosen)].T
        at = chosen[owners]
        holders = hashed(ends[at], owners[at], len(self.kinds))
        pairs = scrambled(holders)[ends] + owners.astype(np.uint64)
        _, firsts, shared = np.unique(pairs, return_index=True, return_counts=True)
        return (hashed(owners[firsts], shared, len(chosen)) >> np.uint64(36)).astype(np.int64)

    def marked(self, marks: Longs | Flags) -> Graph:
        """With kinds, which were `ranked`, that also tell apart these marks of the first vertices.

        Graphs can be compared only if they were ranked as one. A mark has 32 bits.
        """
        pairs = self.kinds << 32
        pairs[: len(marks)] |= marks
        return replace(self, kinds=pairs)

    def ranked(self) -> Graph:
        return replace(self, kinds=_ranks(self.kinds))

    def _ask(self, question: str) -> Any:
        if not self._built:
            self._built.append(import_module("igraph").Graph(len(self.kinds), self.edges))
        return getattr(self._built[0], question)(sh="fsm", color=_ranks(self.kinds).tolist())


def graph_of(matrix: Matrix, rest: Remainder) -> Graph:
    """All that the number of solutions depends on: neither costs, nor which colour is which."""
    items = (rest.lower > 0) | (rest.sizes > rest.upper)  # those that can bind
    bounds = (rest.lower << 31 | np.minimum(rest.upper, rest.sizes))[items]
    edges, paints = _edges(
        matrix, rest.entries[items[matrix.items[rest.entries]]], rest.live, items
    )
    options = np.flatnonzero(rest.live)
    kinds = np.concatenate([np.full(len(options), -2), bounds, np.full(len(paints), -1)])
    return Graph(edges, kinds, options, np.flatnonzero(items))


def whole_graph(matrix: Matrix, path: Ints) -> Graph:
    """The graph whose automorphisms are the symmetries that `with_symmetries` would accept."""
    options, items = np.arange(matrix.option_count), np.arange(matrix.item_count)
    edges, paints = _edges(matrix, np.arange(len(matrix.items)), options >= 0, items >= 0)
    costs = np.zeros_like(options) if matrix.costs is None else _ranks(matrix.costs)
    bounds = np.full(len(items), -1)  # for secondary items
    bounds[: matrix.primary_count] = matrix.lower.astype(np.int64) << 31 | matrix.upper
    parts = costs, _ranks(bounds), paints
    kinds = np.concatenate([3 * part + place for place, part in enumerate(parts)])
    restriction = np.zeros_like(options)
    restriction[path[path >= 0]], restriction[~path[path < 0]] = 1, 2
    graph = Graph(edges, kinds, options, items)
    return graph.with_twins_apart(matrix, options=True).marked(restriction).ranked()


def orbits_of(generators: Longs) -> Longs:
    """By vertex: the least one in its orbit."""
    least = np.arange(generators.shape[1])
    while len(generators) and ((lesser := least[generators].min(axis=0)) < least).any():
        least = np.minimum(least, lesser)
        least = least[least]
    return least


def _edges(matrix: Matrix, entries: Longs, options: Flags, items: Flags) -> tuple[Longs, Longs]:
    """The edges for these entries, options and items; and by vertex of a colour, that colour."""
    option_count, item_count = np.count_nonzero(options), np.count_nonzero(items)
    owners = (np.cumsum(options) - 1)[matrix.owners[entries]]
    ends = (np.cumsum(items) - 1 + option_count)[matrix.items[entries]]
    if not matrix.has_colors:
        return np.column_stack([owners, ends]), ends[:0]
    colors = matrix.colors[entries]
    pairs, places = np.unique((ends << 32 | colors)[colors > 0], return_inverse=True)
    first = option_count + item_count
    ends[colors > 0] = first + places
    stems = np.column_stack([pairs >> 32, first + np.arange(len(pairs))])
    return np.concatenate([np.column_stack([owners, ends]), stems]), pairs & 0xFFFFFFFF


def _ranks(numbers: Longs) -> Longs:
    return np.unique(numbers, return_inverse=True)[1]


def _count_unlike(numbers: Words) -> int:
    return len(numbers) and 1 + int(np.count_nonzero(np.diff(np.sort(numbers))))


def _copy_numbers(shapes: Words) -> Longs:
    """For each: how many before it are equal to it."""
    order = np.argsort(shapes, kind="stable")
    copies = np.empty(len(shapes), dtype=np.int64)
    copies[order] = np.arange(len(shapes)) - np.searchsorted(shapes[order], shapes[order])
    return copies


@cache
def _gives_the_inverse() -> bool:
    """Whether igraph gives the vertex for each label. Its versions differ, and so do its docs."""
    labels = import_module("igraph").Graph(3).canonical_permutation(color=[1, 2, 0])
    return bool(labels != [1, 2, 0])
