"""A tiling from its files: pictures of the board, the pieces and those laid; or BurrTools' XML."""

import os
from itertools import product
from typing import Any

from dancing import InputError
from dancing.puzzles.kit import Source, Text
from dancing.puzzles.tiling import geometry
from dancing.puzzles.tiling.figures import ANY_MARK, Figure, Style, figures
from dancing.puzzles.tiling.geometry import Cells
from dancing.puzzles.tiling.grids import SQUARE
from dancing.puzzles.tiling.laid import drawn_board, laid_pieces
from dancing.puzzles.tiling.names import board_shape, grid_for, named_pieces, parse_copies
from dancing.puzzles.tiling.piece import Piece
from dancing.puzzles.tiling.puzzle import Tiling
from dancing.puzzles.tiling.scanning import XML, picture_text, plain_marks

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
    layers: bool | None = None,
    optional: str = "",
    marks: bool = False,
    by_letter: bool = False,
    problem: int | str | None = None,
    mirrors_apart: bool = False,
) -> Tiling:
    """Read a picture or a BurrTools file from a path, an open file, or "-" for standard input.

    The keywords are the options of `dancing tiling`. `board` is cells, a name, or a `Path` to a
    picture, and `source` is None if `board` and `pieces` say it all. A picture that can be read in
    several ways raises `InputError`, which names the keyword that picks each.
    """
    holes, optional = holes and plain_marks(holes), plain_marks(optional)
    lattice = grid_for(pieces, grid)
    style = Style(lattice, heights, holes, spaced, layers, optional, marks, by_letter)
    text = None if source is None else picture_text(source)
    kind: type[Tiling]
    if text is not None and XML.match(text.string):
        from dancing.puzzles.tiling.burrtools import read_problem

        if style != Style() or any(x is not None for x in (board, pieces, copies)):
            raise text.error(None, "this is XML: the options for pictures and names do not apply")
        kind, puzzle = Assembly, read_problem(text, problem)
    elif problem is not None:
        raise InputError("--problem chooses among those of a BurrTools file")
    else:
        kind, puzzle = Tiling, _pictured(text, style, board, pieces, copies)
    origin, shape = lattice.corner(puzzle["board"]), lattice.at_origin(puzzle["board"])
    slanting = lattice != SQUARE or (isinstance(board, str) and board != "-")
    corners = product(*((0, side - 1) for side in lattice.sides(shape)))
    if torus and slanting and not shape.issuperset(corners):  # its own sides would seem to join
        box = "box" if lattice == SQUARE else "parallelogram, with its top to the right,"
        raise InputError(f"--torus joins the sides of the {box} around a board: fill its corners")
    if laid is not None:
        placed = laid_pieces(picture_text(laid), shape, lattice, torus, by_letter)
        puzzle["laid"] = [geometry.moved(piece, tuple(-k for k in origin)) for piece in placed]
    puzzle |= {"torus": torus, "rotations": rotations, "mirrors_apart": mirrors_apart}
    return kind(**puzzle, flips=flips, spare=spare, gaps=gaps)


def read_pentominoes(
    source: Source | None,
    *,
    board: str | Cells | None = None,
    flips: bool | None = None,
    spare: bool = False,
    gaps: bool = False,
    torus: bool = False,
) -> Tiling:
    """The twelve pentominoes, with those laid that `source` shows.

    The board is by default that picture's, if it has 60 cells, and else 8x8 less its centre.
    """
    text = None if source is None else picture_text(source)
    if board is None:
        usual = geometry.box(8, 8) - set(product((3, 4), repeat=2))
        drawn = drawn_board(text) if text else None
        board = drawn if drawn and len(drawn) == len(usual) else usual
    shape = SQUARE.at_origin(board_shape(board, SQUARE))
    laid = [] if text is None else laid_pieces(text, shape, torus=torus)
    return Tiling(shape, "pentominoes", flips=flips, spare=spare, gaps=gaps, laid=laid, torus=torus)


def _pictured(
    text: Text | None,
    style: Style,
    board: BoardSource | None,
    names: str | None,
    copies: int | str | None,
) -> dict[str, Any]:
    """The arguments of `Tiling` that pictures and names give."""
    if style.marks and (style.by_letter or style.heights):
        raise InputError("with --marks, a mark cannot also be a piece's letter or a height")
    if (style.heights or style.layers) and style.grid != SQUARE:
        raise InputError("--heights and --layers need the square grid")
    grid, shapes = style.grid.name, []
    named = [] if names is None else named_pieces(names, grid=grid)
    solid = not all(geometry.is_flat(piece.cells) for piece in named)
    style = style._replace(solid=solid, named={piece.name: len(piece.cells) for piece in named})
    if text is not None and board is None:
        shapes = figures(text, style)
        shapes.remove(whole := _largest(text, shapes, bool(named)))
    elif board is None or not (text or named):
        raise InputError("give a FILE with a picture, or both --board and --pieces")
    elif isinstance(board, os.PathLike) or (isinstance(board, str) and board == "-"):
        (whole,) = figures(picture_text(board), style._replace(has_pieces=False))
    else:
        whole = Figure(dict.fromkeys(board_shape(board, style.grid), ANY_MARK))
    cells = frozenset(whole.characters)
    if text is not None and board is not None:
        shapes = figures(text, style._replace(has_board=False, solid=not geometry.is_flat(cells)))

    geometry.require_few_cells(sum(len(shape.characters) for shape in shapes))
    each = 1 if copies is None else parse_copies(copies)
    pieces = [Piece(s.name, s.characters, each, grid=grid, marks=s.marks) for s in shapes]
    if names is not None:
        pieces += named_pieces(names, 1 if shapes and copies is None else copies, grid=grid)
    optional = [cell for cell, mark in whole.characters.items() if mark in style.optional]
    if style.optional and not (optional and whole.line):
        raise InputError(f"--optional: no cell of the board is drawn with {style.optional!r}")
    return {"board": cells, "pieces": pieces, "optional": optional, "marks": whole.marks}


def _largest(text: Text, shapes: list[Figure], named: bool) -> Figure:
    """The board. Beside `named` pieces, shapes just like it may be its other layers."""
    board = max(shapes, key=lambda shape: len(shape.characters))
    if len(shapes) == 1 and not named:
        raise text.error(None, "the picture holds only a board, so the pieces must be named")
    for rival in shapes:
        differs = named or rival.characters.keys() != board.characters.keys()
        if rival is not board and len(rival.characters) == len(board.characters) and differs:
            tie = f"a shape here is as large as that on line {board.line}"
            raise text.error(rival.line, f"{tie}, so either could be the board; see --board")
    return board
