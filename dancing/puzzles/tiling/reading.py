"""A tiling from its files: pictures of the board, the pieces and those laid; or BurrTools' XML."""

import os
import warnings
from collections.abc import Hashable
from itertools import product
from typing import Any

from dancing import InputError
from dancing.puzzles.kit import Source, Text
from dancing.puzzles.tiling import geometry
from dancing.puzzles.tiling.figures import (
    SPACES_AS_HOLES,
    Figure,
    Holds,
    figures,
    warn_of_mixed_marks,
)
from dancing.puzzles.tiling.geometry import Cell, Cells, Shape
from dancing.puzzles.tiling.grids import SQUARE, Grid
from dancing.puzzles.tiling.laid import laid_pieces
from dancing.puzzles.tiling.names import board_shape, grid_for, named_pieces, parse_copies
from dancing.puzzles.tiling.piece import Piece, require_few_cells
from dancing.puzzles.tiling.puzzle import Tiling
from dancing.puzzles.tiling.scanning import (
    Style,
    is_xml,
    looks_spaced,
    picture_lines,
    picture_text,
    plain_marks,
)

ANY_MARK = "?"

BoardSource = str | Cells | os.PathLike[str]


class Assembly(Tiling):
    """A puzzle from BurrTools, whose pieces are meant to be taken apart too."""

    _marks_show = True


def read(
    source: Source | None,
    *,
    board: BoardSource | None = None,
    pieces: str | None = None,
    copies: int | str | None = None,
    heights: bool = False,
    flips: bool | None = None,
    spare: bool = False,
    gaps: bool = False,
    laid: Source | None = None,
    grid: str | None = None,
    torus: bool = False,
    rotations: bool = True,
    holes: str | None = None,
    spaced: bool | None = None,
    optional: str = "",
    marks: bool = False,
    by_letter: bool = False,
    problem: int | str | None = None,
    mirrors_apart: bool = False,
) -> Tiling:
    """Read a picture or a BurrTools file from a path, an open file, or "-" for standard input.

    Each mark but a space or `.` is a cell, and cells that share an edge form a shape. The largest
    shape is the board, unless `board` is given, and the others are the pieces.

    Args:
        source: None, if `board` and `pieces` say it all.
        board: Its cells, its name, or a `Path` to a picture of it.
        pieces: The names of more pieces.
        copies: Of each piece that states none: 4, "0-3", "2-any" or "any".
        heights: Whether a digit stands for a stack of that many cubes.
        laid: A picture of the board with letters where pieces lie, as solutions are printed.
        holes: The marks that are not cells.
        spaced: Whether there is a space between cells. By default, the picture shows it.
        optional: The marks of the board's cells that may stay uncovered.
        marks: Whether the marks of a piece must match the board's. `?` matches any.
        by_letter: Whether all cells of one letter or digit are one piece, touching or not.
        problem: The number, from 1, or the name of a problem in a BurrTools file.
    """
    holes, optional = holes and plain_marks(holes), plain_marks(optional)
    style = Style(grid_for(pieces, grid), heights, holes, spaced, optional, marks, by_letter)
    text = None if source is None else picture_text(source)
    kind = Tiling
    if text is not None and is_xml(text):
        from dancing.puzzles.tiling.burrtools import read_problem

        if style != Style() or any(x is not None for x in (board, pieces, copies)):
            raise text.error(
                None, "this is XML, so the options for pictures and names do not apply"
            )
        kind, puzzle = Assembly, read_problem(text, problem)
    elif problem is not None:
        raise InputError("--problem chooses among those of a BurrTools file")
    else:
        puzzle = _pictured(text, style, board, pieces, copies)
    shape = frozenset(puzzle["board"])
    if torus:
        warn_of_torus(shape, style.grid)
    if laid is not None:
        back = tuple(-k for k in style.grid.corner(shape))
        at_origin = style.grid.at_origin(shape)
        placed = laid_pieces(picture_text(laid), at_origin, style.grid, torus, by_letter)
        puzzle["laid"] = [geometry.moved(piece, back) for piece in placed]
    puzzle |= {"torus": torus, "rotations": rotations, "mirrors_apart": mirrors_apart}
    return kind(**puzzle, flips=flips, spare=spare, gaps=gaps)


def read_board(board: BoardSource, style: Style) -> Figure:
    """Every cell of a picture is one of the board, whether or not they are connected."""
    if not isinstance(board, os.PathLike) and not (isinstance(board, str) and board == "-"):
        return Figure(dict.fromkeys(board_shape(board, style.grid), ANY_MARK), 0)
    text = picture_text(board)
    (figure,) = figures(text, style, Holds.BOARD)
    _require_board(text, figure, style)
    return figure


def warn_of_torus(board: Shape, grid: Grid) -> None:
    """A hexagon, or a parallelogram that leans the other way, looks as if its own sides join."""
    board = grid.at_origin(board)
    if not board.issuperset(product(*((0, side - 1) for side in grid.sides(board)))):
        box = "box" if grid == SQUARE else "parallelogram, with its top to the right,"
        doubt = f"--torus joins the sides of the {box} around the board, not the board's own"
        warnings.warn(doubt, stacklevel=2)


def _pictured(
    text: Text | None,
    style: Style,
    board: BoardSource | None,
    pieces: str | None,
    copies: int | str | None,
) -> dict[str, Any]:
    """The arguments of `Tiling` that pictures and names give."""
    if style.marks and (style.by_letter or style.heights):
        raise InputError("with --marks, a mark cannot also be a piece's letter or a height")
    if style.heights and style.grid != SQUARE:
        raise InputError("--heights needs the square grid")
    whole, shapes = None if board is None else read_board(board, style), []
    if text is not None:
        shapes = figures(text, style, Holds.PIECES if whole else Holds.BOTH)
        if not whole and len(shapes) == 1 and pieces is None and _may_be_bars(text, style):
            text.warn(None, f"{SPACES_AS_HOLES}; see --spaced")
            shapes = figures(text, style._replace(spaced=False), Holds.BOTH)
        whole = whole or _take_board(text, shapes, style)
        if not shapes and pieces is None:
            raise text.error(None, "the picture holds only a board, so the pieces must be named")
    if whole is None or not (shapes or pieces is not None):
        raise InputError("give a FILE with a picture, or both --board and --pieces")
    supply = []
    if text and shapes:
        copies = 1 if copies is None else copies
        supply = _drawn_pieces(text, shapes, style, copies)
    if pieces is not None:
        supply += named_pieces(pieces, copies, grid=style.grid.name)
    optional = [cell for cell, mark in whole.characters.items() if mark in style.optional]
    if style.optional and not (optional and whole.line):
        raise InputError(
            f"no cell of the board is drawn with {style.optional!r}, as --optional asks"
        )
    return {
        "board": whole.cells,
        "pieces": supply,
        "optional": optional,
        "marks": _marks(whole, style),
    }


def _may_be_bars(text: Text, style: Style) -> bool:
    """Whether a spaced shape may be upright bars of unequal length, side by side."""
    lines = picture_lines(text)
    unequal = len({len(line.text.split()) for line in lines}) > 1
    return style.grid == SQUARE and style.spaced is None and looks_spaced(lines) and unequal


def _drawn_pieces(text: Text, shapes: list[Figure], style: Style, copies: int | str) -> list[Piece]:
    each, grid = parse_copies(copies), style.grid.name
    with text.at(None):
        require_few_cells(sum(len(shape.characters) for shape in shapes))
        pieces = [Piece(s.name, s.cells, each, grid=grid, marks=_marks(s, style)) for s in shapes]
    for shape in shapes:
        if warn_of_mixed_marks(text, shape, style, is_board=False):
            break
    return pieces


def _marks(figure: Figure, style: Style) -> dict[Cell, Hashable]:
    marked = figure.characters.items() if style.marks else ()
    return {cell: mark for cell, mark in marked if mark not in ANY_MARK + style.optional}


def _take_board(text: Text, shapes: list[Figure], style: Style) -> Figure:
    """Remove the largest shape from the figures."""
    size = max(len(figure.characters) for figure in shapes)
    board, *rivals = (figure for figure in shapes if len(figure.characters) == size)
    shape = style.grid.at_origin(board.cells)
    for rival in rivals:
        if style.grid.at_origin(rival.cells) != shape:
            raise text.error(
                rival.line,
                f"a shape here has {size} cells like the largest, on line {board.line}, "
                "so either could be the board",
            )
    shapes.remove(board)
    _require_board(text, board, style)
    return board


def _require_board(text: Text, figure: Figure, style: Style) -> None:
    with text.at(None):
        geometry.require_room(geometry.extent(figure.cells))
    warn_of_mixed_marks(text, figure, style, is_board=True)
