"""Pictures on a terminal."""

import sys
from collections.abc import Iterator
from itertools import pairwise, product, zip_longest

from rich.cells import cell_len
from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style

from dancing.cli import polygons, streams
from dancing.cli.polygons import Layer, Span
from dancing.puzzles.kit import BLACK, Cell, Picture

# By the arms that meet: up 1, right 2, down 4, left 8.
_JUNCTIONS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
_SYMBOLS = _JUNCTIONS + "♛╲■·"
_ASCII = str.maketrans(_SYMBOLS, " |-+||++-+-+++++" + "Q\\#.")
_LAYER_GAP = "   "

Drawing = list[list[Span]]


class Terminal:
    """Standard output, when it is a terminal."""

    def __init__(self) -> None:
        console = Console(file=sys.stdout)
        self.width = console.width
        self._colors = None if console.no_color else COLOR_SYSTEMS.get(console.color_system or "")
        self._unicode = streams.can_show(sys.stdout, _SYMBOLS)

    def paint(self, text: str, style: str = "") -> str:
        """Text in a style, with ASCII for our symbols if the terminal lacks them."""
        text = text if self._unicode else text.translate(_ASCII)
        if not style:
            return text
        painted = Style.parse(style).render(streams.escaped(text), color_system=self._colors)
        return streams.trusted(painted)

    def draw(self, picture: Picture) -> str | None:
        """The picture, its layers side by side as far as they fit, or None if text is better."""
        if picture.labels:  # a logic grid reads better as text
            return None
        shelves: list[list[Drawing]] = []
        room = 0
        for layer in picture.layers:
            if picture.grid in ("hex", "triangle"):
                if not (self._colors and streams.can_show(sys.stdout, polygons.SLOPES)):
                    return None
                draw = polygons.hexagons if picture.grid == "hex" else polygons.triangles
                drawing = draw(layer, _span)
            elif self._colors and not picture.ruled and _told_by_color(layer):
                drawing = _squares(layer)
            else:
                drawing = _lattice(layer, picture.ruled, colored=bool(self._colors))
            if (width := _width(drawing)) > self.width:
                return None
            if not shelves or width > room:
                shelves.append([])
                room = self.width
            shelves[-1].append(drawing)
            room -= width + len(_LAYER_GAP)
        return "\n\n".join("\n".join(self._lines(shelf)) for shelf in shelves)

    def _lines(self, shelf: list[Drawing]) -> Iterator[str]:
        blanks = [[(" " * _width(drawing), "")] for drawing in shelf]
        for parts in zip_longest(*shelf):
            yield _LAYER_GAP.join(
                "".join(self.paint(*span) for span in part or blank)
                for part, blank in zip(parts, blanks, strict=True)
            ).rstrip()


def _width(drawing: Drawing) -> int:
    return sum(cell_len(text) for text, _ in drawing[0]) if drawing else 0


def _told_by_color(layer: Layer) -> bool:
    """Whether the fills alone show where each region ends."""
    for line in (*layer, *zip_longest(*layer)):
        for one, other in pairwise([None, *line, None]):
            fills = {cell.color if cell else "" for cell in (one, other)}
            if _parted(one, other) and (len(fills) == 1 or None in fills):
                return False
    return True


def _parted(one: Cell | None, other: Cell | None, ruled: bool = False) -> bool:
    """Whether a line goes between two neighbours."""
    return (ruled or one.region != other.region) if one and other else one is not other


def _squares(layer: Layer) -> Drawing:
    """Coloured squares with no lines between them."""
    width, columns = max(2, _widest(layer)), max(map(len, layer), default=0)
    return [[_span(cell, width) for cell, _ in zip_longest(row, range(columns))] for row in layer]


def _lattice(layer: Layer, ruled: bool, colored: bool) -> Drawing:
    """Cells between box lines. Where regions are regular boxes, only their outlines take room."""
    rows, columns = len(layer), max(map(len, layer), default=0)
    at = {(r, c): cell for r, line in enumerate(layer) for c, cell in enumerate(line) if cell}
    cells = at.values()
    clued = any(cell.clue for cell in cells)
    lines = {  # from the top left corner of a cell, along its top or down its left side
        (r, c, vertical)
        for r, c, vertical in product(range(rows + 1), range(columns + 1), (False, True))
        if _parted(at.get((r, c)), at.get((r - (not vertical), c - vertical)), ruled and clued)
    }
    across = {row for row, _, vertical in lines if not vertical}
    down = {column for _, column, vertical in lines if vertical}
    boxed = len(lines) == len(across) * columns + len(down) * rows and not clued
    boxed &= ruled or len({cell.region for cell in cells}) == 1
    width = _widest(layer) + (0 if clued else 1 if boxed else 2)

    def place(y: int, x: int) -> Span:
        """A place on a grid twice as fine as the board's: lines at even numbers, cells at odd."""
        row, column = y // 2, x // 2
        cell = at.get((row, column))
        if y % 2 and x % 2:
            return _span(cell, width, colored, ">" if boxed else "^")
        up = (row - (y + 1) % 2, column, True) in lines and not x % 2
        left = (row, column - (x + 1) % 2, False) in lines and not y % 2
        below = (row, column, True) in lines and not x % 2
        right = (row, column, False) in lines and not y % 2
        mark = _JUNCTIONS[up + 2 * right + 4 * below + 8 * left]
        if mark == " ":
            return " " * (width if x % 2 else 1), _style(cell)
        if x % 2:
            return mark * width, "dim"
        return ("─" if left else " ") * (boxed and x > 0) + mark, "dim"

    ys = [y for y in range(2 * rows + 1) if y % 2 or not boxed or y // 2 in across]
    xs = [x for x in range(2 * columns + 1) if x % 2 or not boxed or x // 2 in down]
    return [[place(y, x) for x in xs] for y in ys]


def _text(cell: Cell) -> str:
    text = f"{cell.clue[0]:>2}╲{cell.clue[1]:<2}" if cell.clue else cell.text
    return text if text.isprintable() else ascii(text)[1:-1]


def _widest(layer: Layer) -> int:
    return max([1, *(cell_len(_text(cell)) for line in layer for cell in line if cell)])


def _span(cell: Cell | None, width: int, colored: bool = True, align: str = "^") -> Span:
    text = _text(cell) if cell else ""
    if cell and not text and not colored:
        text = "#" * width if cell.fill == BLACK else "·"
    return f"{text:{align}{width - cell_len(text) + len(text)}}", _style(cell)


def _style(cell: Cell | None) -> str:
    if cell is None:
        return ""
    if cell.clue or cell.fill == BLACK:
        return f"#eeeeee on {BLACK}"
    if cell.fill is None:
        return "bold" if cell.given else "cyan"
    return f"{'bold #9c1006' if cell.given else '#000000'} on {cell.color}"
