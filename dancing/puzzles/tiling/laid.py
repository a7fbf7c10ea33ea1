"""Pictures of pieces that already lie on a board."""

import re
from collections import defaultdict
from itertools import product

from dancing.puzzles.kit import Line, Text, cell_name, shown
from dancing.puzzles.tiling import outlines
from dancing.puzzles.tiling.geometry import Cell, Shape, moved
from dancing.puzzles.tiling.grids import SQUARE, TRIANGLE, Grid
from dancing.puzzles.tiling.layout import GAP, HOLE
from dancing.puzzles.tiling.scanning import picture_lines

_UNCOVERED = ".·_0"


def drawn_board(text: Text) -> Shape | None:
    """The flat board that a picture of laid pieces shows, if its rows are of one length."""
    rows = [marks for _, marks in _rows(picture_lines(text), SQUARE)]
    cells = ((r, c, mark) for r, row in enumerate(rows) for c, mark in enumerate(row))
    board = frozenset((r, c) for r, c, mark in cells if mark not in (HOLE, "#"))
    even = len(set(map(len, rows))) == 1
    return board if even and board and board == SQUARE.at_origin(board) else None


def laid_pieces(
    text: Text, board: Shape, grid: Grid = SQUARE, torus: bool = False, by_letter: bool = False
) -> list[Shape]:
    """The groups of one letter or digit in a picture of `board`, which is at the origin."""
    lines = picture_lines(text)
    if outlines.are_drawn(lines, grid):
        return _outlined(text, outlines.shapes(text, lines, grid), board, grid)
    *layers, height, width = sides = grid.sides(board)
    rows = _rows(_sheet_lines(text, height, width) or lines, grid)
    if len(rows) != height:
        raise text.error(None, f"expected the board's {height} rows, but found {len(rows)}")
    groups: defaultdict[str, list[Cell]] = defaultdict(list)
    for r, (line, marks) in enumerate(rows):
        places = [(*layer, r, c) for layer in product(*map(range, layers)) for c in range(width)]
        if (cells := _shown_cells(places, board, len(marks))) is None:
            expected = len(places) if grid == SQUARE else len(board.intersection(places))
            raise text.error(line, f"expected {expected} cells, but found {len(marks)}")
        for cell, mark in zip(cells, marks, strict=True):
            if mark in _UNCOVERED or not (mark.isalnum() or cell in board):
                continue
            found = f"{shown(mark)} at {cell_name(cell)}"
            if cell not in board:
                raise text.error(line, f"{found} is off the board")
            if not mark.isalnum():
                raise text.error(line, f"expected a piece's letter or a dot, but found {found}")
            groups[mark].append(cell)
    if by_letter:
        return [frozenset(cells) for cells in groups.values()]
    return [part for cells in groups.values() for part in grid.parts(cells, sides * torus)]


def _shown_cells(places: list[Cell], board: Shape, marks: int) -> list[Cell] | None:
    """A row shows all its places, those on the board, or those and the holes between them."""
    inside = [cell for cell in places if cell in board]
    spanned = [cell for cell in places if inside and inside[0] <= cell <= inside[-1]]
    return next((cells for cells in (places, inside, spanned) if len(cells) == marks), None)


def _sheet_lines(text: Text, height: int, width: int) -> list[Line] | None:
    """The lines with a dot in each empty cell, if they are a spreadsheet of just this size."""
    if re.search(r"[\w.]{2}", text.string):
        return None
    for mark in ",;\t":
        if text.string.count(mark) == height * (width - 1):
            dotted = re.sub(f"(?m)^(?={mark})|(?<={mark})(?={mark}|$)", GAP, text.string)
            return picture_lines(Text(text.name, dotted))
    return None


def _rows(lines: list[Line], grid: Grid) -> list[tuple[Line, str]]:
    between = re.compile(r'[\s,;"|/\\]+' if grid == TRIANGLE else r'[\s,;"|]+')
    return [(line, marks) for line in lines if (marks := between.sub("", line.text))]


def _outlined(text: Text, shapes: list[Shape], board: Shape, grid: Grid) -> list[Shape]:
    """The pieces of a whole solution, without the holes that they surround."""
    origin = grid.corner(frozenset[Cell]().union(*shapes))
    pieces = [piece for shape in shapes if (piece := moved(shape, origin)) & board]
    if frozenset[Cell]().union(*pieces) != board:
        raise text.error(None, "the outlines do not make up the board, lying as it does")
    return pieces
