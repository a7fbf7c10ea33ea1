"""The marks that draw a picture's board."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise, zip_longest

from dancing.puzzles.kit import solids
from dancing.puzzles.kit.marks import (
    INK,
    Area,
    Drawing,
    Label,
    Lines,
    Mark,
    Measure,
    Placed,
    Point,
    beside,
    stacked,
)
from dancing.puzzles.kit.picture import BLACK, Cell, Layer, Picture, cells_of
from dancing.puzzles.kit.polygons import Polygons, at_origin, hexagons, sides, triangles

_SIDE = 32  # of a cell
_GAP, _ROW = 16, 720  # between layers; and the width of a row of them
_INSET = 3  # of a cage's outline
_LABEL_SIZE = 17
_GIVEN_INK, _FOUND_INK, _SHADE, _WHITE = "#9c1006", "#1a56b0", "#dcdcdc", "#ffffff"
_PENS = {"light": ("#666666", 0.7), "heavy": (INK, 2.4)}


def board(picture: Picture, measure: Measure) -> Drawing:
    """All of a picture but its notes."""
    if picture.grid in ("hex", "triangle"):
        shapes = hexagons if picture.grid == "hex" else triangles
        drawing = _polygons(dict(shapes(picture.layers[0])), picture.ruled)
    elif picture.grid == "cube":
        drawing = _solid(picture)
    else:
        drawing = beside((_squares(layer, picture.ruled) for layer in picture.layers), _GAP)
    if picture.labels:
        drawing = _labelled(drawing, *picture.labels, measure)
    return drawing._replace(kind="board")


def _labelled(
    grid: Drawing, rows: Sequence[str], columns: Sequence[str], measure: Measure
) -> Drawing:
    left, top = (_LABEL_SIZE * max(map(measure, each), default=0) + 8 for each in (rows, columns))
    marks: list[Mark] = [Placed(grid, left, top)]
    middle = _SIDE / 2 + 0.36 * _LABEL_SIZE
    for k, text in enumerate(rows):
        marks.append(Label(left - 8, top + k * _SIDE + middle, text, _LABEL_SIZE, "end"))
    for k, text in enumerate(columns):
        marks.append(Label(left + k * _SIDE + middle, top - 8, text, _LABEL_SIZE, upright=True))
    return Drawing(left + grid.width, top + grid.height, marks)


def _solid(picture: Picture) -> Drawing:
    """The layers; and below them the whole, and then its pieces pulled apart."""
    layers = []
    for k, layer in enumerate(picture.layers, 1):
        name = Label(0, _GAP, "bottom" if k == 1 else f"layer {k}", 13)
        layers.append(stacked([_squares(layer, picture.ruled), Drawing(0, _GAP, [name])]))
    across = max(int(_ROW // (layers[0].width + _GAP)), math.ceil(math.sqrt(len(layers))))
    rows = [beside(layers[k : k + across], _GAP) for k in range(0, len(layers), across)]
    views = [_polygons(view, ruled=True)._replace(kind="view") for view in solids.views(picture)]
    return stacked([*rows, beside(views, 3 * _GAP)], _GAP)


def _polygons(shapes: Polygons, ruled: bool) -> Drawing:
    shapes = at_origin(shapes)
    marks = [
        *_areas((shape, _ground(cell)) for shape, cell in shapes.items()),
        *_lines(sides(shapes, ruled)),
    ]
    for corners, cell in shapes.items():
        x, y = (sum(axis) / len(corners) for axis in zip(*corners, strict=True))
        marks += _writing(x - _SIDE / 2, y - _SIDE / 2, cell)
    width, height = (max((p[k] for shape in shapes for p in shape), default=0) for k in (0, 1))
    return Drawing(width, height, marks)


def _squares(layer: Layer, ruled: bool) -> Drawing:
    """Neighbours share an area, and their sides a line, which keeps a file small."""
    columns = list(zip_longest(*layer))
    marks = [
        *_areas(
            (_box(begin, r * _SIDE, end - begin, _SIDE), ground)
            for r, row in enumerate(layer)
            for begin, end, ground in _stretches(map(_ground, row))
        )
    ]
    across = [((a, y), (b, y), weight) for y, a, b, weight in _borders(layer, ruled)]
    down = [((x, a), (x, b), weight) for x, a, b, weight in _borders(columns, ruled)]
    marks += _lines(across + down)
    cells = {(column * _SIDE, row * _SIDE): cell for row, column, cell in cells_of(layer)}
    if cages := {place: cell.cage for place, cell in cells.items() if cell.cage is not None}:
        marks.append(Lines([s for x, y in cages for s in _cage_sides(cages, x, y)], INK, 0.7, 2))
    for (x, y), cell in cells.items():
        marks += _writing(x, y, cell)
    return Drawing(len(columns) * _SIDE, len(layer) * _SIDE, marks, "layer")


def _borders(rows: Layer, ruled: bool) -> Iterator[tuple[int, int, int, str]]:
    """The lines that run along rows: where each lies, its two ends, and its weight."""

    def weight(one: Cell | None, other: Cell | None) -> str:
        if one and other and one.region == other.region:
            return "light" * ruled
        return "heavy" if one or other else ""

    for k, neighbours in enumerate(pairwise([(), *rows, ()])):
        weights = [weight(one, other) for one, other in zip_longest(*neighbours)]
        yield from ((k * _SIDE, *stretch) for stretch in _stretches(weights))


def _stretches(looks: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    """Where each run of cells that look alike begins and ends, but for the blank ones."""
    end = 0
    for look, run in groupby(looks):
        begin, end = end, end + _SIDE * len([*run])
        if look:
            yield begin, end, look


def _ground(cell: Cell | None) -> str:
    return (cell.color or (BLACK if cell.clue else _SHADE * cell.shaded)) if cell else ""


def _box(x: float, y: float, width: float, height: float) -> Sequence[Point]:
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height)


def _areas(filled: Iterable[tuple[Sequence[Point], str]]) -> Iterator[Mark]:
    """One mark for each colour, which shows no seams."""
    outlines = defaultdict(list)
    for outline, fill in filled:
        outlines[fill].append(outline)
    return (Area(outlines[fill], fill) for fill in outlines if fill)


def _lines(weighted: Iterable[tuple[Point, Point, str]]) -> Iterator[Mark]:
    segments = defaultdict(list)
    for start, end, weight in weighted:
        segments[weight].append((start, end))
    return (Lines(segments[weight], *pen) for weight, pen in _PENS.items() if weight in segments)


def _cage_sides(
    cages: Mapping[tuple[int, int], object], x: int, y: int
) -> Iterator[tuple[Point, Point]]:
    """A cell's part of the outline of its cage. Each side ends where the next one begins."""

    def joined(dx: int, dy: int) -> bool:
        return cages.get((x + dx * _SIDE, y + dy * _SIDE)) == cages[x, y]

    def end(dx: int, dy: int, ex: int, ey: int) -> Point:
        reach = half + _INSET * (joined(ex + dx, ey + dy) if joined(ex, ey) else -1)
        return x + half + dx * out + ex * reach, y + half + dy * out + ey * reach

    half, out = _SIDE // 2, _SIDE // 2 - _INSET
    for dx, dy in (0, -1), (1, 0), (0, 1), (-1, 0):
        if not joined(dx, dy):
            yield end(dx, dy, dy, dx), end(dx, dy, -dy, -dx)


def _writing(x: float, y: float, cell: Cell) -> Iterator[Mark]:
    if cell.corner:
        patch = _box(x + 2, y + 2, 5 * len(cell.corner) + 1, 8)
        yield Area([patch], _SHADE if cell.shaded else _WHITE)
        yield Label(x + 2.5, y + 9, cell.corner, 8)
    if cell.clue:
        yield Lines([((x + 1, y + 1), (x + _SIDE - 1, y + _SIDE - 1))], "#bbbbbb", 1)
        for text, (dx, dy) in zip(cell.clue, ((10, 28), (22, 13)), strict=True):
            if text:
                yield Label(x + dx, y + dy, text, 12, "middle", bold=True, ink=_WHITE)
    elif cell.text:
        inks = (_FOUND_INK, INK) if cell.fill is None else (INK, _GIVEN_INK)
        size = min(19 if cell.cage is None else 15, max(2, 40 // len(cell.text)))
        x, y = x + _SIDE / 2, y + _SIDE / 2 + round(0.36 * size)
        yield Label(x, y, cell.text, size, "middle", cell.given, inks[cell.given])
