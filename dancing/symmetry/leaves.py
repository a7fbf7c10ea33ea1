"""A quick proof that two graphs are isomorphic: a leaf that their search trees share.

BLISS refines a colouring, gives one vertex of a cell a colour of its own, and repeats, until every
vertex has one. That leaf labels the graph. A canonical form is the least leaf of the whole tree,
but any leaf will do to recognise a graph that we have met, and takes only one descent.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dancing.model.matrix import Longs
from dancing.model.symmetry import Words
from dancing.runtime.arrays import Longs2D
from dancing.runtime.jit import entry, helper


class _Colouring(NamedTuple):
    colors: Words  # by vertex
    mixed: Words  # by vertex
    cells: Longs  # by vertex: the place of its colour in a hash table
    keys: Words  # by place: the colour
    sizes: Longs  # by place: its vertices


def leaves(edges: Longs, kinds: Longs) -> Iterator[tuple[int, int]]:
    """A hash of 128 bits of the labelled graph, for one leaf below each child of the root."""
    places = 2 << len(kinds).bit_length()
    colors, mixed, cells = np.empty((3, len(kinds)), np.uint64)
    table = np.empty(places, np.uint64), np.empty(places, np.int64)
    colouring = _Colouring(colors, mixed, cells.view(np.int64), *table)
    child, children = 0, 1
    while child < children:
        children, low, high = _descend(edges, kinds, child, colouring)
        yield low, high
        child += 1


@entry
def _descend(edges: Longs2D, kinds: Longs, child: int, at: _Colouring) -> tuple[int, int, int]:
    """How many children the root has, and the hash of the first leaf below that one."""
    colors, children = at.colors, 0
    for vertex in range(len(kinds)):
        colors[vertex] = _mix(np.uint64(kinds[vertex]))
    while _refine(edges, at) < len(kinds):
        cell = _smallest_cell(at)
        children = children or at.sizes[cell]
        vertex = 0
        while child or at.cells[vertex] != cell:
            child -= at.cells[vertex] == cell
            vertex += 1
        colors[vertex] = _mix(colors[vertex])

    low = high = np.uint64(0)
    for vertex in range(len(kinds)):
        low += _mix(colors[vertex] + _mix(np.uint64(kinds[vertex])))
        high += _mix(_mix(colors[vertex]) - np.uint64(kinds[vertex]))
    for edge in range(len(edges)):
        one, other = colors[edges[edge, 0]], colors[edges[edge, 1]]
        low += _mix(one + _mix(other))
        high += _mix(_mix(one) - other)
    return children, int(low), int(high)


@helper
def _refine(edges: Longs2D, at: _Colouring) -> int:
    """Add neighbours' colours to each one's until no cell splits. Returns the number of cells."""
    colors, mixed = at.colors, at.mixed
    before, cells = -1, 0
    while before < cells < len(colors):
        for end in range(2):  # there and back, so that news travels two edges in a round
            for vertex in range(len(colors)):
                mixed[vertex] = _mix(colors[vertex])
            for edge in range(len(edges)):
                colors[np.uint64(edges[edge, 1 - end])] += mixed[np.uint64(edges[edge, end])]
        before, cells = cells, _find_cells(at)
    return cells


@helper
def _find_cells(at: _Colouring) -> int:
    keys, sizes, cells = at.keys, at.sizes, 0
    sizes[:] = 0
    for vertex, color in enumerate(at.colors):
        place = np.int64(color) & (len(keys) - 1)
        while sizes[place] and keys[place] != color:
            place = (place + 1) & (len(keys) - 1)
        cells += sizes[place] == 0
        keys[place], at.cells[vertex] = color, place
        sizes[place] += 1
    return cells


@helper
def _smallest_cell(at: _Colouring) -> int:
    """Of those with several vertices. Ties go by colour, so that isomorphic graphs choose alike."""
    best, least = 0, (len(at.cells) + 1, np.uint64(0))
    for cell in at.cells:
        if at.sizes[cell] > 1 and (at.sizes[cell], at.keys[cell]) < least:
            best, least = cell, (at.sizes[cell], at.keys[cell])
    return best


@helper
def _mix(word: np.uint64) -> np.uint64:
    """That of SplitMix64."""
    word += np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ word >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return word ^ word >> np.uint64(31)
