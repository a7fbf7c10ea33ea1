"""Where the cells of a picture lie when they are not squares."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from dancing.puzzles.kit.picture import Cell, Layer, Picture, color

Point = tuple[int, int]  # x and y, in pixels
Polygons = dict[tuple[Point, ...], Cell]  # by their corners

_HEXAGON = (0, -20), (17, -10), (17, 10), (0, 20), (-17, 10), (-17, -10)
_HALF_SIDE, _HEIGHT = 26, 45  # of a triangle
_CUBE = (0, -22), (19, -11), (19, 11), (0, 22), (-19, 11), (-19, -11)
# The faces that show, each as its axis, its light, and the first of its three corners in _CUBE.
_FACES = (0, 1.0, 5), (2, 0.7, 1), (1, 0.85, 3)


def polygons(picture: Picture) -> Polygons:
    """The hexagons or triangles of a flat board, or a view of a solid, moved to the origin."""
    draw = {"hex": _hexagons, "triangle": _triangles, "cube": _isometric}[picture.grid]
    found = dict(draw(picture))
    left, top = (min((point[k] for shape in found for point in shape), default=0) for k in (0, 1))
    return {tuple((x - left, y - top) for x, y in shape): cell for shape, cell in found.items()}


def sides(cells: Polygons, ruled: bool) -> Iterator[tuple[Point, Point, Literal["light", "heavy"]]]:
    """Every line, once."""
    owners = {side: cell for shape, cell in cells.items() for side in pairwise(shape + shape[:1])}
    for (start, end), cell in owners.items():
        other = owners.get((end, start))  # all run clockwise
        if other is None or (start < end and other.region != cell.region):
            yield start, end, "heavy"
        elif start < end and ruled:
            yield start, end, "light"


def _cells(layer: Layer) -> Iterator[tuple[int, int, Cell]]:
    return ((r, c, cell) for r, row in enumerate(layer) for c, cell in enumerate(row) if cell)


def _hexagons(picture: Picture) -> Iterator[tuple[tuple[Point, ...], Cell]]:
    for row, column, cell in _cells(picture.layers[0]):
        x, y = 17 * (2 * column - row), 30 * row
        yield tuple((x + dx, y + dy) for dx, dy in _HEXAGON), cell


def _triangles(picture: Picture) -> Iterator[tuple[tuple[Point, ...], Cell]]:
    for row, column, cell in _cells(picture.layers[0]):
        x, top, bottom = _HALF_SIDE * (column - row), _HEIGHT * row, _HEIGHT * (row + 1)
        if column % 2:
            yield ((x - _HALF_SIDE, top), (x + _HALF_SIDE, top), (x, bottom)), cell
        else:
            yield ((x, top), (x + _HALF_SIDE, bottom), (x - _HALF_SIDE, bottom)), cell


def _isometric(picture: Picture) -> Iterator[tuple[tuple[Point, ...], Cell]]:
    """Each cube as six triangles. Nearer cubes come later, and replace just what they hide."""
    cubes = [
        ((height, row, column), cell)
        for height, layer in enumerate(picture.layers)
        for row, column, cell in _cells(layer)
    ]
    for place, cell in [cube for cube in cubes if cube[1].fill is not None] or cubes:
        height, row, column = place
        x, y = 19 * (column - row), 11 * (column + row) - 22 * height
        rim = [(x + dx, y + dy) for dx, dy in _CUBE] * 2
        for axis, light, first in _FACES:
            face = Cell(fill=_shaded(cell.fill, light), region=(cell.region, axis, place[axis]))
            for k in (first, first + 1):
                corners = [(x, y), rim[k], rim[k + 1]]
                start = corners.index(min(corners))
                yield (*corners[start:], *corners[:start]), face


def _shaded(fill: int | str | None, light: float) -> str:
    channels = bytes.fromhex(color("#ffffff" if fill is None else fill)[1:])
    return "#" + bytes(round(light * channel) for channel in channels).hex()
