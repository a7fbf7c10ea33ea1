"""Isometric views of a solid: whole, and with its pieces pulled apart.

A cube shows as six triangles of one lattice, so a nearer cube hides whole triangles.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from statistics import fmean

from dancing.puzzles.kit.picture import Cell, Picture, cells_of
from dancing.puzzles.kit.polygons import Corner, Polygons, moved

_Cube = tuple[tuple[int, int, int], Cell]  # by height, row and column

_X, _Y = 26, 15  # how far a level edge reaches across and down
_RIM = ((0, -2 * _Y), (_X, -_Y), (_X, _Y), (0, 2 * _Y), (-_X, _Y), (-_X, -_Y)) * 2
# The faces that show, each as its axis, its light, and the first of its three corners on the rim.
_FACES = (2, 0.76, 1), (1, 0.88, 3), (0, 1.0, 5)
_SPREAD = 1.8  # pieces are at least so many times further from the middle than in the whole
_MOST_PIECES = 60  # more would be too small to make out on a page


def views(picture: Picture) -> Iterator[Polygons]:
    """The pieces that are placed, or else the empty board; and then the pieces, if several."""
    cubes = [
        ((height, row, column), cell)
        for height, layer in enumerate(picture.layers)
        for row, column, cell in cells_of(layer)
    ]
    placed = [cube for cube in cubes if cube[1].fill is not None]
    yield _view(placed or cubes)
    pieces: dict[Hashable, list[_Cube]] = defaultdict(list)
    for cube in placed:
        pieces[cube[1].region].append(cube)
    if 1 < len(pieces) <= _MOST_PIECES:
        yield _pulled_apart([_view(piece) for piece in pieces.values()])


def _view(cubes: Sequence[_Cube]) -> Polygons:
    """What shows of cubes that are listed from back to front. One face of each piece is named."""
    faces = []
    for place, cell in cubes:
        height, row, column = place
        x, y = _X * (column - row), _Y * (column + row - 2 * height)
        for axis, light, first in _FACES:
            look = Cell(fill=_shaded(cell, light), region=(cell.region, axis, place[axis]))
            faces.append((moved(((0, 0), *_RIM[first : first + 3]), x, y), look, cell))
    shapes: Polygons = {}
    hidden: set[frozenset[Corner]] = set()
    named: set[Hashable] = set()
    for face, look, cell in reversed(faces):
        halves = [
            half for half in (face[:3], (face[0], *face[2:])) if frozenset(half) not in hidden
        ]
        hidden.update(map(frozenset, halves))
        if len(halves) == 2:
            shapes[face] = look if cell.region in named else look._replace(text=cell.text)
            named.add(cell.region)
        elif halves:
            shapes[halves[0]] = look
    return shapes


def _shaded(cell: Cell, light: float) -> str:
    channels = bytes.fromhex((cell.color or "#ffffff")[1:])
    return "#" + bytes(round(light * channel) for channel in channels).hex()


def _pulled_apart(pieces: Sequence[Polygons]) -> Polygons:
    """Each piece moves straight out from the middle, the inner ones first, until it is clear."""
    corners = [tuple({corner for shape in piece for corner in shape}) for piece in pieces]
    centres = [complex(*map(fmean, zip(*each, strict=True))) for each in corners]
    middle = sum(centres) / len(centres)
    shapes: Polygons = {}
    taken: set[Corner] = set()
    for k in sorted(range(len(pieces)), key=lambda k: abs(centres[k] - middle)):
        shifts = _outwards(centres[k] - middle)
        shift = next(each for each in shifts if taken.isdisjoint(moved(corners[k], *each)))
        taken.update(moved(corners[k], *shift))
        shapes |= {moved(shape, *shift): cell for shape, cell in pieces[k].items()}
    return shapes


def _outwards(offset: complex) -> Iterator[Corner]:
    """Ever longer shifts in the direction of an offset, each of which keeps to the lattice."""
    direction = offset / abs(offset) if offset else -1j
    for length in count(math.floor((_SPREAD - 1) * abs(offset)), _Y):
        across = round(length * direction.real / _X)
        down = 2 * round((length * direction.imag / _Y - across) / 2) + across
        yield across * _X, down * _Y
