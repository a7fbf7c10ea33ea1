"""Where the cells of a picture lie when they are not squares."""

from collections.abc import Iterator
from itertools import pairwise

from dancing.puzzles.kit.picture import Cell, Layer, cells_of

Corner = tuple[int, int]  # x and y, in pixels
Polygon = tuple[Corner, ...]  # clockwise
Polygons = dict[Polygon, Cell]

_HEXAGON = (0, -20), (17, -10), (17, 10), (0, 20), (-17, 10), (-17, -10)
_HALF_SIDE, _HEIGHT = 26, 45  # of a triangle


def hexagons(layer: Layer) -> Iterator[tuple[Polygon, Cell]]:
    for row, column, cell in cells_of(layer):
        yield moved(_HEXAGON, 17 * (2 * column - row), 30 * row), cell


def triangles(layer: Layer) -> Iterator[tuple[Polygon, Cell]]:
    for row, column, cell in cells_of(layer):
        x, top, bottom = _HALF_SIDE * (column - row), _HEIGHT * row, _HEIGHT * (row + 1)
        if column % 2:
            yield ((x - _HALF_SIDE, top), (x + _HALF_SIDE, top), (x, bottom)), cell
        else:
            yield ((x, top), (x + _HALF_SIDE, bottom), (x - _HALF_SIDE, bottom)), cell


def moved(shape: Polygon, dx: int, dy: int) -> Polygon:
    return tuple([(x + dx, y + dy) for x, y in shape])


def at_origin(shapes: Polygons) -> Polygons:
    left, top = (
        min((corner[k] for shape in shapes for corner in shape), default=0) for k in (0, 1)
    )
    return {moved(shape, -left, -top): cell for shape, cell in shapes.items()}


def sides(shapes: Polygons, ruled: bool) -> Iterator[tuple[Corner, Corner, str]]:
    """Every line, once, with its weight."""
    owners = {side: cell for shape, cell in shapes.items() for side in pairwise(shape + shape[:1])}
    for (start, end), cell in owners.items():
        other = owners.get((end, start))
        if other is None or (start < end and other.region != cell.region):
            yield start, end, "heavy"
        elif start < end and ruled:
            yield start, end, "light"
