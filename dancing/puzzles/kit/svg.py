"""Pictures as SVG."""

import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator

from dancing.puzzles.kit.picture import BLACK, Cell, Layer, Picture, borders, cell_at, color, extent
from dancing.puzzles.kit.polygons import polygons, sides

_SIDE = 32  # of a cell, in pixels
_MARGIN = 12  # round each board
_LAYER_GAP = 12
_INK, _GIVEN_INK, _FOUND_INK = "#222", "#9c1006", "#1a56b0"
_SHADE = "#e4e4e4"
_INSET = 3  # of a cage's outline
_LETTER, _LEADING, _NOTES_WIDTH = 9, 20, 560  # in labels and notes: a wide letter, a line, all
_STROKES = {"light": 'stroke="#999"', "heavy": f'stroke="{_INK}" stroke-width="2.4"'}
_NOT_XML = r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]"


class Pictured(ABC):
    """A board that can be drawn, and so shows as a picture in a notebook."""

    @abstractmethod
    def picture(self) -> Picture:
        """How the board looks."""

    def _repr_svg_(self) -> str:
        return sheet([self.picture()])


def sheet(pictures: Iterable[Picture]) -> str:
    """An SVG document of boards in rows, somewhat wider than it is tall."""
    drawings = list(map(drawing, pictures))
    width = max((size[0] for size, _ in drawings), default=0) + 2 * _MARGIN
    height = max((size[1] for size, _ in drawings), default=0) + 2 * _MARGIN
    count = max(len(drawings), 1)
    down = math.ceil(count / math.ceil(math.sqrt(1.4 * count * height / width)))
    across = math.ceil(count / down)
    boards = "".join(
        _moved(board, k % across * width + _MARGIN, k // across * height + _MARGIN, "board")
        for k, (_, board) in enumerate(drawings)
    )
    return document(across * width, down * height, boards)


def document(width: int, height: int, content: str) -> str:
    whole = f'width="{width}" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {whole} '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" '
        f'font-size="19" text-anchor="middle" fill="{_INK}" stroke-linecap="square">\n'
        f'<rect {whole} fill="white"/>\n{content}</svg>\n'
    )


def _moved(content: str, x: int, y: int, kind: str) -> str:
    return f'<g class="{kind}" transform="translate({x} {y})">{content}</g>\n'


def drawing(picture: Picture) -> tuple[tuple[int, int], str]:
    """The width and height of a board, and its SVG. A solid has a view beside its layers."""
    if picture.grid in ("hex", "triangle"):
        return _polygons(picture)
    (width, height), layers = _size(picture), "".join(_board(picture))
    if picture.labels or picture.notes:
        return _annotated(picture, width, height, layers)
    if picture.grid == "square":
        return (width, height), layers
    size, view = _polygons(picture)
    x = width + 2 * _LAYER_GAP
    return (x + size[0], max(height, size[1])), layers + _moved(view, x, 0, "view")


def _annotated(
    picture: Picture, width: int, height: int, board: str
) -> tuple[tuple[int, int], str]:
    from textwrap import wrap

    rows, columns = picture.labels or ((), ())
    left, top = (_LETTER * max(map(len, each), default=0) + _LETTER for each in (rows, columns))
    small, middle = ' font-size="15" text-anchor=', _SIDE // 2 + 5
    parts = [_moved(board, left, top, "grid")]
    for k, label in enumerate(rows):
        parts.append(text_at(left - 6, top + k * _SIDE + middle, label, f'{small}"end"'))
    for k, label in enumerate(columns):
        turned = f'{small}"start" transform="rotate(-90)"'
        parts.append(text_at(6 - top, left + k * _SIDE + middle, label, turned))
    width, height = max(left + width, _NOTES_WIDTH * bool(picture.notes)), top + height
    height += _LEADING * bool(picture.notes)
    for line in (line for note in picture.notes for line in wrap(note, width // (_LETTER - 1))):
        parts.append(text_at(0, (height := height + _LEADING) - 5, line, f'{small}"start"'))
    return (width, height), "".join(parts)


def _polygons(picture: Picture) -> tuple[tuple[int, int], str]:
    cells, texts = polygons(picture), list[str]()
    paths: defaultdict[str, list[str]] = defaultdict(list)  # by their attributes
    for corners, cell in cells.items():
        if cell.fill is not None:
            outline = " ".join(f"{x} {y}" for x, y in corners)
            paths[f'fill="{_escaped(color(cell.fill))}"'].append(f"M{outline}z")
        x, y = (sum(axis) // len(corners) - _SIDE // 2 for axis in zip(*corners, strict=True))
        texts += _writing(x, y, cell)
    lines = sorted(sides(cells, picture.ruled), key=lambda side: side[2] == "heavy")
    for (x, y), (to_x, to_y), weight in lines:
        style = f'fill="none" stroke-linecap="round" {_STROKES[weight]}'
        paths[style].append(f"M{x} {y} {to_x} {to_y}")
    width, height = (max((p[k] for shape in cells for p in shape), default=0) for k in (0, 1))
    drawn = [f'<path {style} d="{"".join(parts)}"/>' for style, parts in paths.items()]
    return (width, height), "".join(drawn + texts)


def _size(picture: Picture) -> tuple[int, int]:
    extents = [extent(layer) for layer in picture.layers]
    width = sum(columns * _SIDE + _LAYER_GAP for _, columns in extents) - _LAYER_GAP
    return max(width, 0), max((rows for rows, _ in extents), default=0) * _SIDE


def _board(picture: Picture) -> Iterator[str]:
    x = 0
    for layer in picture.layers:
        yield _moved("".join(_layer(layer, picture.ruled)), x, 0, "layer")
        x += extent(layer)[1] * _SIDE + _LAYER_GAP


def _layer(layer: Layer, ruled: bool) -> Iterator[str]:
    cells = [
        (column * _SIDE, row * _SIDE, cell)
        for row, line in enumerate(layer)
        for column, cell in enumerate(line)
        if cell is not None
    ]
    # One path for each colour and each kind of line keeps a sheet small, and shows no seams.
    areas: defaultdict[str, list[str]] = defaultdict(list)
    for x, y, cell in cells:
        usual = BLACK if cell.clue else _SHADE if cell.shaded else None
        if (fill := usual if cell.fill is None else cell.fill) is not None:
            areas[color(fill)].append(f"M{x} {y}h{_SIDE}v{_SIDE}h-{_SIDE}z")
    for fill, squares in areas.items():
        yield f'<path fill="{_escaped(fill)}" d="{"".join(squares)}"/>'

    lines: dict[str, list[str]] = {weight: [] for weight in _STROKES}
    for row, column, vertical, weight in borders(layer, ruled):
        lines[weight].append(f"M{column * _SIDE} {row * _SIDE}{'v' if vertical else 'h'}{_SIDE}")
    for kind, strokes in lines.items():
        if strokes:
            yield f'<path fill="none" {_STROKES[kind]} d="{"".join(strokes)}"/>'

    if dashes := "".join(d for x, y, cell in cells for d in _cage_sides(layer, x, y, cell)):
        style = f'stroke="{_INK}" stroke-width="0.7" stroke-dasharray="2 2" stroke-linecap="butt"'
        yield f'<path fill="none" {style} d="{dashes}"/>'

    for x, y, cell in cells:
        yield from _writing(x, y, cell)


def _cage_sides(layer: Layer, x: int, y: int, cell: Cell) -> Iterator[str]:
    """A cell's part of the outline of its cage. Each side ends where the next one begins."""

    def joined(dx: int, dy: int) -> bool:
        other = cell_at(layer, y // _SIDE + dy, x // _SIDE + dx)
        return other is not None and other.cage == cell.cage

    half = _SIDE // 2
    for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0)) if cell.cage is not None else ():
        if not joined(dx, dy):
            ends = []
            for ex, ey in ((dy, dx), (-dy, -dx)):
                reach = half + _INSET * (joined(ex + dx, ey + dy) if joined(ex, ey) else -1)
                out = half - _INSET
                ends.append(
                    f"{x + half + dx * out + ex * reach} {y + half + dy * out + ey * reach}"
                )
            yield "M" + "L".join(ends)


def _writing(x: int, y: int, cell: Cell) -> Iterator[str]:
    if cell.corner:
        width, paper = 5 * len(cell.corner) + 1, _SHADE if cell.shaded else "white"
        yield f'<path fill="{paper}" d="M{x + 2} {y + 2}h{width}v8h-{width}z"/>'
        yield text_at(x + 2, y + 9, cell.corner, ' font-size="8" text-anchor="start"')
    if cell.clue:
        yield f'<path stroke="#bbb" d="M{x + 1} {y + 1}l{_SIDE - 2} {_SIDE - 2}"/>'
        for text, (dx, dy) in zip(cell.clue, ((10, 28), (22, 13)), strict=True):
            if text:
                yield text_at(x + dx, y + dy, text, ' font-size="11" fill="white"')
    elif cell.text:
        if cell.fill is None:
            style = ' font-weight="bold"' if cell.given else f' fill="{_FOUND_INK}"'
        else:
            style = f' font-weight="bold" fill="{_GIVEN_INK}"' if cell.given else ""
        size = min(19 if cell.cage is None else 16, max(2, 40 // len(cell.text)))
        style += f' font-size="{size}"' if size < 19 else ""
        yield text_at(x + _SIDE // 2, y + _SIDE // 2 + round(0.36 * size), cell.text, style)


def text_at(x: int, y: int, text: str, style: str) -> str:
    return f'<text x="{x}" y="{y}"{style}>{_escaped(text)}</text>'


def _escaped(text: str) -> str:
    from html import escape  # which a run that draws nothing is spared

    return escape(re.sub(_NOT_XML, "\ufffd", text))
