"""Pictures of boards and pieces, and of pieces already laid."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from dancing.puzzles.kit import Line, Source, Text, cell_name, read_text, shown
from dancing.puzzles.tiling import geometry
from dancing.puzzles.tiling.geometry import Cell, Shape
from dancing.puzzles.tiling.layout import HOLE
from dancing.puzzles.tiling.names import named_box, named_pieces, parse_copies
from dancing.puzzles.tiling.piece import Piece, require_few_cells
from dancing.puzzles.tiling.puzzle import Cells, Tiling

MOST_MARKS = 300_000
MOST_CHARACTERS = 32 * MOST_MARKS

_MARK = re.compile(r"[^\s.]")
_UNCOVERED = ".·_0"
_BETWEEN_CELLS = re.compile(r'[\s,;"|]')


class Figure(NamedTuple):
    """One connected shape of a picture, where it was drawn."""

    cells: Shape
    name: str  # its letter if it has just one, or else its number
    line: int


def read(
    source: Source,
    *,
    board: str | Cells | None = None,
    pieces: str | None = None,
    copies: int | str | None = None,
    heights: bool = False,
    flips: bool | None = None,
    spare: bool = False,
    gaps: bool = False,
    laid: Source | None = None,
) -> Tiling:
    """Read a picture from a path, an open file, or "-" for standard input.

    Each mark but a space or `.` is a cell, and cells that share an edge form a shape. The largest
    shape is the board, unless `board` is given, and the others are the pieces.

    Args:
        pieces: The names of more pieces.
        copies: Of each piece that states none: 4, "0-3", "2-any" or "any".
        heights: Whether a digit stands for a stack of that many cubes.
        laid: A picture of the board with letters where pieces lie, as solutions are printed.
    """
    text = read_text(source)
    figures = _figures(text, heights)
    if board is None:
        board = _take_board(text, figures)
    if copies is None and figures:
        copies = 1
    each = None if copies is None else parse_copies(copies)
    with text.at(None):
        require_few_cells(sum(len(figure.cells) for figure in figures))
        drawn = [Piece(figure.name, figure.cells, each) for figure in figures]
        shape = named_box(board) if isinstance(board, str) else geometry.checked(board, "the board")
    if not drawn and pieces is None:
        raise text.error(None, "the picture holds only a board, so the pieces must be named")
    named = [] if pieces is None else named_pieces(pieces, copies)
    shape = geometry.at_origin(shape)
    placed = [] if laid is None else laid_pieces(read_text(laid), shape)
    return Tiling(shape, drawn + named, flips=flips, spare=spare, gaps=gaps, laid=placed)


def read_board(source: Source, heights: bool = False) -> Shape:
    """Every cell of a picture, whether or not they are connected."""
    text = read_text(source)
    cells = (cell for figure in _figures(text, heights) for cell in figure.cells)
    return geometry.at_origin(geometry.checked(cells, text.name))


def drawn_board(text: Text) -> Shape | None:
    """The flat board that a picture of laid pieces shows, if its rows are of one length."""
    rows = [marks for _, marks in _rows(text)]
    if len(set(map(len, rows))) != 1:
        return None
    cells = product(range(len(rows)), range(len(rows[0])))
    board = frozenset((r, c) for r, c in cells if rows[r][c] not in (HOLE, "#"))
    return board if board and board == geometry.at_origin(board) else None


def laid_pieces(text: Text, board: Shape) -> list[Shape]:
    """The connected groups of one letter or digit in a picture of `board`.

    A row has a mark for each cell of the board, or for each of the box around it.
    """
    *layers, height, width = geometry.extent(board)
    rows = _rows(text)
    if len(rows) != height:
        raise text.error(None, f"expected the board's {height} rows, but found {len(rows)}")
    groups: defaultdict[str, list[Cell]] = defaultdict(list)
    for r, (line, marks) in enumerate(rows):
        places = [(*layer, r, c) for layer in product(*map(range, layers)) for c in range(width)]
        cells = places if len(marks) == len(places) else [p for p in places if p in board]
        if len(marks) != len(cells):
            raise text.error(line, f"expected {len(places)} cells, but found {len(marks)}")
        for cell, mark in zip(cells, marks, strict=True):
            if mark in _UNCOVERED or not (mark.isalnum() or cell in board):
                continue
            found = f"{shown(mark)} at {cell_name(cell)}"
            if cell not in board:
                raise text.error(line, f"{found} is off the board")
            if not mark.isalnum():
                raise text.error(line, f"expected a piece's letter or a dot, but found {found}")
            groups[mark].append(cell)
    return [part for cells in groups.values() for part in geometry.connected_parts(cells)]


def _rows(text: Text) -> list[tuple[Line, str]]:
    rows, size = [], 0
    for line in text.lines():
        if marks := _BETWEEN_CELLS.sub("", line.text):
            size += len(marks)
            if size > MOST_MARKS:
                raise text.error(line, f"more cells than the limit of {MOST_MARKS:,}")
            rows.append((line, marks))
    return rows


def _figures(text: Text, heights: bool) -> list[Figure]:
    if len(text.string) > MOST_CHARACTERS:
        raise text.error(None, f"longer than the limit of {MOST_CHARACTERS:,} characters")
    figures = _figures_with_tabs(text, heights, 8)
    if not figures:
        raise text.error(None, "expected a picture of a board, but found no cells")
    if "\t" in text.string:
        wide, narrow = (
            [geometry.at_origin(figure.cells) for figure in found]
            for found in (figures, _figures_with_tabs(text, heights, 4))
        )
        if wide != narrow:
            line = next(line for line in text.lines() if "\t" in line.text)
            raise text.error(line, "the shapes depend on the width of a tab; use spaces")
    return figures


def _figures_with_tabs(text: Text, heights: bool, tab_width: int) -> list[Figure]:
    marks = dict(islice(_marks(text, heights, tab_width), MOST_MARKS + 1))
    if len(marks) > MOST_MARKS:
        raise text.error(None, f"more cells than the limit of {MOST_MARKS:,}")
    figures = []
    for number, cells in enumerate(geometry.connected_parts(marks), 1):
        letter, *others = {marks[cell] for cell in cells}
        name = letter if letter.isalpha() and not others else str(number)
        figures.append(Figure(cells, name, min(cells)[-2] + 1))
    if len({figure.name for figure in figures}) * 2 < len(figures):  # one letter draws them all
        return [figure._replace(name=str(number)) for number, figure in enumerate(figures, 1)]
    return figures


def _marks(text: Text, heights: bool, tab_width: int) -> Iterator[tuple[Cell, str]]:
    for line in text.lines():
        for mark in _MARK.finditer(line.text.expandtabs(tab_width)):
            cell = line.number - 1, mark.start()
            if heights:
                for layer in range(int(mark[0]) if mark[0] in "0123456789" else 1):
                    yield (layer, *cell), mark[0]
            else:
                yield cell, mark[0]


def _take_board(text: Text, figures: list[Figure]) -> Shape:
    """Remove the largest shape from the figures."""
    size = max(len(figure.cells) for figure in figures)
    board, *rivals = (figure for figure in figures if len(figure.cells) == size)
    shape = geometry.at_origin(board.cells)
    for rival in rivals:
        if geometry.at_origin(rival.cells) != shape:
            raise text.error(
                rival.line,
                f"a shape here has {size} cells like the largest, on line {board.line}, "
                "so either could be the board",
            )
    figures.remove(board)
    return shape
