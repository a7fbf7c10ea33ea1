"""`dancing tiling` and `dancing pentominoes`."""

import os
from dataclasses import replace
from itertools import product
from typing import Annotated

from dancing import InputError
from dancing.cli.answer import answer
from dancing.cli.command import command, own
from dancing.cli.options import Options
from dancing.puzzles.kit import read_text, shown
from dancing.puzzles.tiling import Tiling, box, named_pieces, read
from dancing.puzzles.tiling.geometry import Shape
from dancing.puzzles.tiling.names import named_box, names_a_box
from dancing.puzzles.tiling.reading import drawn_board, laid_pieces, read_board

_PENTOMINO_AREA = 60
_USUAL_BOARD = box(8, 8) - set(product((3, 4), repeat=2))

_Board = Annotated[
    str | None,
    own("--board", metavar="BOARD", help="A box such as 6x10 or 3x4x5, or a file that draws one."),
]
_Flips = Annotated[
    bool | None,
    own(
        "--flips/--no-flips",
        help="Allow mirror images of the pieces (default: on a flat board).",
        show_default=False,
    ),
]
_Spare = Annotated[bool, own("--spare", help="Pieces may stay unused.")]
_Gaps = Annotated[bool, own("--gaps", help="Cells may stay uncovered.")]
_Heights = Annotated[bool, own("--heights", help="In a picture, a digit is a stack of cubes.")]


@command(
    ("dancing tiling picture.txt -s", "the board and pieces of a picture"),
    ("dancing tiling --board 8x8 --pieces dominoes", "a lone piece comes in any number"),
    ("dancing tiling --board 4x4 --pieces L4:2,J4:2 --no-flips", "two of each"),
    ("dancing tiling --board 3x3x3 --pieces soma --distinct", "the 240 Soma cubes"),
    without=["best"],
)
def tiling(
    options: Options,
    board: _Board = None,
    pieces: Annotated[
        str | None, own("--pieces", metavar="NAMES", help="Pieces or sets, as in trominoes,L4:2.")
    ] = None,
    copies: Annotated[
        str | None,
        own("--copies", metavar="N", help="Of pieces that state none: 4, 0-3, 2-any or any."),
    ] = None,
    flips: _Flips = None,
    spare: _Spare = False,
    gaps: _Gaps = False,
    heights: _Heights = False,
    laid: Annotated[
        str | None,
        own("--laid", metavar="FILE", help="The board, with letters where pieces already lie."),
    ] = None,
) -> None:
    """Cover any board with any pieces, flat or solid.

    A FILE is a picture: each mark but a space or "." is a cell, the largest shape is the board
    unless --board gives one, and the other shapes are the pieces.

    Sets of pieces are pentominoes, tetrominoes, trominoes, dominoes and soma. Single ones
    are the pentominoes F I L N P T U V W X Y Z, the smaller I4 O4 T4 S4 Z4 L4 J4 I3 L3 I2 I1,
    and boxes such as 2x3. A colon gives the copies: L4:4, Y:any.
    """
    _protect_inputs(options, board, laid)
    shape = None if board is None else _board(board, heights)
    if options.file is not None:
        puzzle = read(
            options.file,
            board=shape,
            pieces=pieces,
            copies=copies,
            heights=heights,
            flips=flips,
            spare=spare,
            gaps=gaps,
            laid=laid,
        )
    elif shape is None or pieces is None:
        raise InputError("give a FILE with a picture, or both --board and --pieces")
    else:
        placed = [] if laid is None else laid_pieces(read_text(laid), shape)
        supply = named_pieces(pieces, copies)
        puzzle = Tiling(shape, supply, flips=flips, spare=spare, gaps=gaps, laid=placed)
    answer(options, puzzle.problem, puzzle.decode, reason=lambda: _reason(puzzle))


@command(
    ("dancing pentominoes -p -s -z", "the matrix, 520 solutions, statistics"),
    ("dancing pentominoes -n 6 --distinct", "the 2339 kinds of 6x10 rectangle"),
    ("dancing pentominoes --board 3x4x5 -j auto", "a box, on every core"),
    ("dancing pentominoes -f start.txt -s", "finish a position"),
    without=["best"],
)
def pentominoes(
    options: Options,
    size: Annotated[
        int | None, own("-n", "--size", metavar="N", help="The rectangle of height 3, 4, 5 or 6.")
    ] = None,
    board: _Board = None,
    flips: _Flips = None,
    spare: _Spare = False,
    gaps: _Gaps = False,
    heights: _Heights = False,
) -> None:
    """Cover a board with the twelve pentominoes: by default, 8x8 less its centre.

    A FILE holds pieces that are already laid: a line for each row, with a letter for each piece
    and "." for an empty cell, as solutions are printed.
    """
    _protect_inputs(options, board)
    if size is not None and board is not None:
        raise InputError("give -n or --board, not both")
    if size not in (None, 3, 4, 5, 6):
        raise InputError(f"-n needs a height from 3 to 6, not {size}; --board takes other sizes")
    text = None if options.file is None else read_text(options.file)
    if size is not None:
        shape = box(size, _PENTOMINO_AREA // size)
    elif board is not None:
        shape = _board(board, heights)
    elif text and (drawn := drawn_board(text)) and len(drawn) == _PENTOMINO_AREA:
        shape = drawn
    else:
        shape = _USUAL_BOARD
    placed = [] if text is None else laid_pieces(text, shape)
    puzzle = Tiling(shape, "pentominoes", flips=flips, spare=spare, gaps=gaps, laid=placed)
    answer(options, puzzle.problem, puzzle.decode, reason=lambda: _reason(puzzle))


def _board(name: str, heights: bool) -> Shape:
    if names_a_box(name):
        return named_box(name)
    if name != "-" and not os.path.lexists(name):
        raise InputError(f"--board needs a box such as 6x10 or 3x4x5, or a file, not {shown(name)}")
    return read_board(name, heights)


def _protect_inputs(options: Options, *files: str | None) -> None:
    """Check the outputs against these inputs too, as making `Options` does against its file."""
    for file in filter(None, files):
        replace(options, file=file)


def _reason(puzzle: Tiling) -> str | None:
    """Why there is no solution, with the flag that allows for pieces of the wrong area."""
    reason, area = puzzle.explain(), len(puzzle.board)
    supply = [(len(piece.cells), *piece.copies) for piece in puzzle.pieces]
    if not puzzle.spare and sum(size * least for size, least, _ in supply) > area:
        return f"{reason} (--spare lets pieces stay unused)"
    if not puzzle.gaps and sum(area if n is None else size * n for size, _, n in supply) < area:
        return f"{reason} (--gaps lets cells stay uncovered)"
    return reason
