"""Problems as coloured graphs, whose automorphisms and canonical forms BLISS (igraph) finds.

There is a vertex for each option, then for each item, and then for each colour or weight of each
item. An option is joined to its items, through the vertex of its colour or weight if it has one.
"""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from dancing.model.group import Group
from dancing.model.matrix import Flags, Longs, Matrix
from dancing.model.numbering import Words, copy_numbers, hashed, orbits_of, ranks, scrambled
from dancing.model.symmetry import shades_of

_MOST_ROUNDS = 30  # of colour refinement
_MOST_CELLS = 20_000_000  # in a listed group
_GOLDEN = -0x61C8864680B583EB  # 2**64 over the golden ratio, whose multiples lie far apart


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

    def orbits(self, option_count: int) -> Longs:
        """By option of the matrix: a name for its orbit, or -1 if it has no vertex."""
        orbits = np.full(option_count, -1)
        orbits[self.options] = orbits_of(self.generators())[: len(self.options)]
        return orbits

    def group(self, matrix: Matrix, most: int) -> Group | None:
        """The automorphisms as they act on the matrix, unless there are more than `most`."""
        size = matrix.option_count + matrix.item_count
        numbers = np.concatenate([self.options, matrix.option_count + self.items])
        group = Group.trivial(matrix)
        for generator in self.generators():
            images = np.arange(size, dtype=np.int32)
            images[numbers] = numbers[generator[: len(numbers)]]
            options, items = np.split(images, [matrix.option_count])
            larger = group.joined(items - len(options), options, min(most, _MOST_CELLS // size))
            if larger is None:
                return None
            group = larger
        return group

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

    def twins(self, matrix: Matrix) -> tuple[Longs, Longs]:
        """By option, and by item: how many identical ones come before it."""
        owners, items = matrix.owners, matrix.items
        shades, at = shades_of(matrix) << 32, np.isin(owners, self.options)
        rows = hashed(owners, shades | items, matrix.option_count)[self.options]
        columns = hashed(items[at], (shades | owners)[at], matrix.item_count)[self.items]
        shapes = scrambled(np.concatenate([rows, columns]))
        copies = copy_numbers(shapes + self.kinds[: len(shapes)].astype(np.uint64))
        return copies[: len(rows)], copies[len(rows) :]

    def with_only(self, options: Flags) -> Graph:
        """Without the other options."""
        if options.all():
            return self
        kept = np.ones(len(self.kinds), dtype=np.bool_)
        kept[: len(options)] = options
        edges = (np.cumsum(kept) - 1)[self.edges.compress(kept[self.edges[:, 0]], axis=0)]
        return Graph(edges, self.kinds[kept], self.options[options], self.items)

    def overlaps(self, chosen: Flags) -> Longs:
        """By option: a hash of how many items it shares with each of those chosen.

        Refinement cannot see it, so as a mark it can save BLISS a long search.
        """
        owners, ends = self.edges[self.edges[:, 0] < len(chosen)].T
        at = chosen[owners]
        holders = hashed(ends[at], owners[at], len(self.kinds))
        pairs = scrambled(holders)[ends] + owners.astype(np.uint64)
        _, firsts, shared = np.unique(pairs, return_index=True, return_counts=True)
        return hashed(owners[firsts], shared, len(chosen)).view(np.int64)

    def marked(self, marks: Longs | Flags) -> Graph:
        """With kinds that also tell apart these marks of the first vertices."""
        kinds = self.kinds * _GOLDEN
        kinds[: len(marks)] += marks
        return Graph(self.edges, kinds, self.options, self.items, self._built)

    def _ask(self, question: str) -> Any:
        if not self._built:
            self._built.append(import_module("igraph").Graph(len(self.kinds), self.edges))
        return getattr(self._built[0], question)(sh="fsm", color=ranks(self.kinds).tolist())


def edges_of(matrix: Matrix, entries: Longs, options: Flags, items: Flags) -> tuple[Longs, Longs]:
    """The edges for these entries, options and items; and an entry for each colour or weight."""
    option_count, item_count = np.count_nonzero(options), np.count_nonzero(items)
    owners = (np.cumsum(options) - 1)[matrix.owners[entries]]
    ends = (np.cumsum(items) - 1 + option_count)[matrix.items[entries]]
    if not (matrix.has_colors or matrix.has_weights):
        return np.column_stack([owners, ends]), ends[:0]
    shades = shades_of(matrix)[entries]
    at = np.flatnonzero(shades)
    pairs, firsts, places = np.unique(
        ends[at] << 32 | shades[at], return_index=True, return_inverse=True
    )
    first = option_count + item_count
    ends[at] = first + places
    stems = np.column_stack([pairs >> 32, first + np.arange(len(pairs))])
    return np.concatenate([np.column_stack([owners, ends]), stems]), entries[at[firsts]]


def _count_unlike(numbers: Words) -> int:
    return len(numbers) and 1 + int(np.count_nonzero(np.diff(np.sort(numbers))))


@cache
def _gives_the_inverse() -> bool:
    """Whether igraph gives the vertex for each label. Its versions differ, and so do its docs."""
    labels = import_module("igraph").Graph(3).canonical_permutation(color=[1, 2, 0])
    return bool(labels != [1, 2, 0])
