"""A quick proof that two graphs are isomorphic: a leaf that their search trees share.

BLISS refines a colouring, gives one vertex of a cell a colour of its own, and repeats, until every
vertex has one. That leaf labels the graph. A canonical form is the least leaf of the whole tree,
but any leaf will do to recognise a graph that we have met, and takes only one descent.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dancing.model.matrix import Longs
from dancing.model.numbering import Words
from dancing.runtime.arrays import Longs2D
from dancing.runtime.jit import entry, helper
from dancing.runtime.lanes import flat


class _Colouring(NamedTuple):
    colors: Words  # by vertex
    mixed: Words  # by vertex
    cells: Longs  # by vertex: the place of its colour in a hash table
    keys: Words  # by place: the colour
    sizes: Longs  # by place: its vertices


def leaves(edges: Longs, kinds: Longs, options: int) -> Iterator[tuple[int, int]]:
    """A hash of 128 bits of the labelled graph, for one leaf below each child of the root.

    The first vertices are so many `options`, which have no edges among themselves.
    """
    places = 4 << len(kinds).bit_length()
    colors, mixed, cells = np.empty((3, len(kinds)), np.uint64)
    table = np.empty(places, np.uint64), np.empty(places, np.int64)
    colouring = _Colouring(colors, mixed, cells.view(np.int64), *table)
    child, children = 0, 1
    while child < children:
        children, low, high = _descend(edges, kinds, options, child, colouring)
        yield low, high
        child += 1


@entry
def _descend(
    edges: Longs2D, kinds: Longs, options: int, child: int, at: _Colouring
) -> tuple[int, int, int]:
    """How many children the root has, and the hash of the first leaf below that one."""
    colors, mixed, children = at.colors, at.mixed, 0
    for vertex in range(len(kinds)):
        colors[vertex] = _mix(np.uint64(kinds[vertex]))
    while _refine(edges, options, at) < len(kinds):
        cell = _smallest_cell(at)
        children = children or at.sizes[cell]
        vertex = 0
        while child or at.cells[vertex] != cell:
            child -= at.cells[vertex] == cell
            vertex += 1
        colors[vertex] = _mix(colors[vertex])

    low = high = np.uint64(0)
    for vertex in range(len(kinds)):
        mixed[vertex] = _mix(colors[vertex] + _mix(np.uint64(kinds[vertex])))
        low, high = low + mixed[vertex], high + _stir(mixed[vertex])
    for edge in range(len(edges)):
        word = _mix(colors[np.uint64(edges[edge, 0])] + mixed[np.uint64(edges[edge, 1])])
        low, high = low + word, high + _stir(word)
    return children, int(low), int(high)


@helper
def _refine(edges: Longs2D, options: int, at: _Colouring) -> int:
    """Add neighbours' colours to each one's until no cell splits. Returns the number of cells.

    Options follow from the other vertices, which as a rule are far fewer: only those are watched.
    """
    ends, colors, mixed = flat(edges, 0), flat(at.colors, 0), flat(at.mixed, 0)
    before, cells = -1, _find_cells(at, options)
    while before < 0 or before < cells < len(at.colors) - options:
        for end in range(2):  # there and back, so that news travels two edges in a round
            for vertex in range(len(at.colors)):
                mixed[vertex] = _stir(colors[vertex])
            for edge in range(len(edges)):
                colors[ends[2 * edge + 1 - end]] += mixed[ends[2 * edge + end]]
        before, cells = cells, _find_cells(at, options)
    return _find_cells(at, 0)


@helper
def _find_cells(at: _Colouring, first: int) -> int:
    """Those of the vertices from `first` on."""
    keys, sizes, cells, places = flat(at.keys, 0), flat(at.sizes, 0), 0, 1
    while places < 4 * (len(at.colors) - first):
        places *= 2
    at.sizes[:places] = 0
    for vertex in range(first, len(at.colors)):
        color = at.colors[vertex]
        place = np.int64(color >> np.uint64(32)) & (places - 1)
        while (sizes[place] != 0) & (keys[place] != color):
            place = (place + 1) & (places - 1)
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


@helper
def _stir(word: np.uint64) -> np.uint64:
    """Quicker than `_mix`, and enough to tell neighbours apart."""
    return (word ^ word >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
