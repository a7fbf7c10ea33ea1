"""Problems as coloured graphs, whose automorphisms and canonical forms BLISS (igraph) finds.

There is a vertex for each option, then for each item, and then for each colour of each item. An
option is joined to its items or, where it has a colour, to that, which is joined to its item.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from dancing.kernels.residue import follow
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.model.symmetry import Words, scrambled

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
        rows = _hashed(matrix.owners, matrix.items, matrix.colors, matrix.option_count)
        at = np.isin(matrix.owners, self.options)
        columns = _hashed(matrix.items[at], matrix.owners[at], matrix.colors[at], matrix.item_count)
        shapes = np.concatenate([rows[self.options], columns[self.items]])
        copies = _copy_numbers(scrambled(shapes) + self.kinds[: len(shapes)].astype(np.uint64))
        if not options:
            copies[: len(self.options)] = 0
        return self.marked(copies)

    def marked(self, marks: Longs) -> Graph:
        """With kinds that also tell apart these marks of 32 bits, for the first vertices."""
        pairs = _ranks(self.kinds) << 32
        pairs[: len(marks)] |= marks
        return replace(self, kinds=pairs)

    def _ask(self, question: str) -> Any:
        if not self._built:
            self._built.append(import_module("igraph").Graph(len(self.kinds), self.edges))
        return getattr(self._built[0], question)(sh="fsm", color=_ranks(self.kinds).tolist())


class Remainder(NamedTuple):
    """What a path leaves of a problem."""

    live: Flags  # by option
    entries: Longs  # the numbers of those of live options that can still matter
    sizes: Longs  # by item: its live options
    lower: Longs  # by item
    upper: Longs  # by item

    @staticmethod
    def of(matrix: Matrix, path: Ints) -> Remainder:
        live, spent, lower, upper = follow(matrix, path)
        entries = np.flatnonzero(live[matrix.owners] & ~spent[matrix.items])
        sizes = np.bincount(matrix.items[entries], minlength=matrix.item_count)
        binding = (lower > 0) | (sizes > upper)
        entries = entries[binding[matrix.items[entries]]]
        return Remainder(live, entries, sizes * binding, lower, np.minimum(upper, sizes))

    def graph(self, matrix: Matrix) -> Graph:
        """All that the number of solutions depends on: neither costs, nor which colour is which."""
        items = (self.sizes > 0) | (self.lower > 0)
        bounds = (self.lower << 31 | self.upper)[items]
        edges, paints = _edges(matrix, self.entries, self.live, items)
        options = np.flatnonzero(self.live)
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
    return graph.with_twins_apart(matrix, options=True).marked(restriction)


def overlaps(matrix: Matrix, chosen: Flags) -> Longs:
    """By option: a hash, of 28 bits, of how many items it shares with each of those chosen.

    Symmetries keep it, yet refinement cannot see it, so as a mark it can save BLISS a long search.
    """
    at = chosen[matrix.owners]
    holders = _hashed(matrix.items[at], matrix.owners[at], matrix.colors[at], matrix.item_count)
    pairs = scrambled(holders)[matrix.items] + matrix.owners.astype(np.uint64)
    _, firsts, shared = np.unique(pairs, return_index=True, return_counts=True)
    times = shared.astype(np.int32)
    hashes = _hashed(matrix.owners[firsts], times, times, matrix.option_count)
    return (hashes >> np.uint64(36)).astype(np.int64)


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


def _hashed(groups: Ints, members: Ints, colors: Ints, count: int) -> Words:
    """By group of entries: a hash of its members and their colours."""
    sums = np.zeros(count, dtype=np.uint64)
    np.add.at(sums, groups, scrambled((members.astype(np.int64) << 32 | colors).astype(np.uint64)))
    return sums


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
