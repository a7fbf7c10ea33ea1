"""`dancing tiling` and `dancing pentominoes`."""

import os
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated

from dancing import InputError, Problem
from dancing.cli import streams
from dancing.cli.answer import answer
from dancing.cli.command import command, own
from dancing.cli.listings import tiling_with_gaps
from dancing.cli.options import Options
from dancing.cli.piped import with_position
from dancing.puzzles.kit import shown
from dancing.puzzles.tiling import Tiling, box, read
from dancing.puzzles.tiling.laid import drawn_board, laid_pieces
from dancing.puzzles.tiling.names import names_a_box, names_a_shape
from dancing.puzzles.tiling.obstacles import area_range
from dancing.puzzles.tiling.reading import Assembly
from dancing.puzzles.tiling.scanning import picture_text

_PENTOMINO_AREA = 60
_USUAL_BOARD = box(8, 8) - set(product((3, 4), repeat=2))

_Board = Annotated[
    str | None,
    own("--board", metavar="BOARD", help="6x10, 3x4x5, triangle-7, hexagon-4, or a picture."),
]
_Flips = Annotated[
    bool | None,
    own(
        "--flips/--no-flips",
        help="Allow mirror images of the pieces (default: on a flat board, unless one-sided).",
        show_default=False,
    ),
]
_Spare = Annotated[bool, own("--spare", help="Pieces may stay unused.")]
_Gaps = Annotated[bool, own("--gaps", help="Cells may stay uncovered.")]
_Heights = Annotated[bool, own("--heights", help="In a picture, a digit is a stack of cubes.")]
_Torus = Annotated[bool, own("--torus", help="Join the opposite sides of the board.")]
_Holes = Annotated[
    str | None, own("--holes", metavar="MARKS", help="In a picture, the marks that are not cells.")
]
_Spaced = Annotated[
    bool | None,
    own(
        "--spaced/--no-spaced",
        help="Whether a picture has a space between cells (default: as it looks).",
        show_default=False,
    ),
]
_Layers = Annotated[
    bool | None,
    own(
        "--layers/--no-layers",
        help="Whether empty lines or columns part the layers of a board's picture.",
        show_default=False,
    ),
]


@command(
    ("dancing tiling picture.txt -s", "the board and pieces of a picture"),
    ("dancing tiling --board 8x8 --pieces dominoes", "a lone piece comes in any number"),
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
    grid: Annotated[
        str | None,
        own(
            "--grid", metavar="GRID", help="square, hex or triangle (default: that of the pieces)."
        ),
    ] = None,
    torus: _Torus = False,
    unturned: Annotated[
        bool, own("--no-rotations", help="Pieces keep the way that they lie.")
    ] = False,
    mirrors_apart: Annotated[
        bool, own("--mirrors-apart", help="With --distinct, count mirror images as two.")
    ] = False,
    flips: _Flips = None,
    spare: _Spare = False,
    gaps: _Gaps = False,
    optional: Annotated[
        str,
        own(
            "--optional",
            metavar="MARKS",
            help="Cells drawn so may stay uncovered.",
            show_default=False,
        ),
    ] = "",
    marks: Annotated[bool, own("--marks", help="A piece's marks must match the board's.")] = False,
    by_letter: Annotated[
        bool, own("--by-letter", help="Each letter is one piece, even if its cells do not touch.")
    ] = False,
    heights: _Heights = False,
    holes: _Holes = None,
    spaced: _Spaced = None,
    layers: _Layers = None,
    problem: Annotated[
        str | None, own("--problem", metavar="N", help="Of a BurrTools file: a number or a name.")
    ] = None,
    laid: Annotated[
        str | None,
        own("--laid", metavar="FILE", help="The board, with letters where pieces already lie."),
    ] = None,
) -> None:
    """Cover any board with any pieces, flat or solid.

    A FILE is a picture: each mark but a space or "." is a cell, the largest shape is the board
    unless --board gives one, and the other shapes are the pieces. Or it is a BurrTools file.

    Sets of pieces are dominoes to octominoes, soma, dicubes to hexacubes, dihexes to hexahexes
    and diamonds to octiamonds. Single ones are the pentominoes F I L N P T U V W X Y Z, the
    smaller I4 O4 T4 S4 Z4 L4 J4 I3 L3 I2 I1, members such as hexiamond-3, and boxes such as 2x3.
    A colon gives the copies: L4:4, Y:any.
    """
    _protect_inputs(options, board, laid)
    puzzle = read(
        options.file,
        board=None if board is None else _board(board),
        pieces=pieces,
        copies=copies,
        heights=heights,
        flips=flips,
        spare=spare,
        gaps=gaps,
        laid=laid,
        grid=grid,
        torus=torus,
        rotations=not unturned,
        holes=holes,
        spaced=spaced,
        layers=layers,
        optional=optional,
        marks=marks,
        by_letter=by_letter,
        problem=problem,
        mirrors_apart=mirrors_apart,
    )
    if isinstance(puzzle, Assembly):
        hint = "" if options.distinct else "; --distinct counts them as BurrTools does"
        streams.note(f"dancing: these are assemblies, and taking them apart is not checked{hint}")
    _answer(options, puzzle)


@command(
    ("dancing pentominoes -p -s -z", "the matrix, 520 solutions, statistics"),
    ("dancing pentominoes -n 6 --distinct", "the 2339 kinds of 6x10 rectangle"),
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
    torus: _Torus = False,
    heights: _Heights = False,
    holes: _Holes = None,
    spaced: _Spaced = None,
    layers: _Layers = None,
) -> None:
    """Cover a board with the twelve pentominoes: by default, 8x8 less its centre.

    A FILE or a pipe holds pieces that are already laid: a line for each row, with a letter for each
    piece and "." for an empty cell, as solutions are printed.
    """
    _protect_inputs(options, board)
    if size is not None and board is not None:
        raise InputError("give -n or --board, not both")
    if size not in (None, 3, 4, 5, 6):
        raise InputError(f"-n needs a height from 3 to 6, not {size}; --board takes other sizes")
    given = None
    if size is not None:
        given = box(size, _PENTOMINO_AREA // size)
    elif board is not None:
        reader = partial(read, None, heights=heights, holes=holes, spaced=spaced, layers=layers)
        given = reader(board=_board(board), pieces="pentominoes", torus=torus).board

    def run(options: Options) -> None:
        text = None if options.file is None else picture_text(options.file)
        drawn = drawn_board(text) if text and not given else None
        shape = given or (drawn if drawn and len(drawn) == _PENTOMINO_AREA else _USUAL_BOARD)
        laid = [] if text is None else laid_pieces(text, shape, torus=torus)
        puzzle = Tiling(
            shape, "pentominoes", flips=flips, spare=spare, gaps=gaps, laid=laid, torus=torus
        )
        _answer(options, puzzle)

    if board == "-":
        run(options)
    else:
        with_position(options, run)


def _answer(options: Options, puzzle: Tiling) -> None:
    problem = _problem(options, puzzle)
    shape = tiling_with_gaps if puzzle.gaps or puzzle.optional else None
    answer(options, problem, puzzle.decode, reason=lambda: _reason(puzzle), shape=shape)


def _problem(options: Options, puzzle: Tiling) -> Problem:
    """Where the areas differ and no option looks at the matrix, an empty one answers sooner."""
    looks = options.matrix or options.statistics or options.export or options.checkpoint
    if looks or not puzzle._wrong_area():
        return puzzle.problem
    return Problem.from_options([], primary=["impossible"])


def _board(name: str) -> str | Path:
    if name == "-" or names_a_box(name):
        return name
    if os.path.lexists(name):
        return Path(name)
    if not names_a_shape(name):
        raise InputError(
            f"--board needs a box such as 6x10 or 3x4x5, a shape such as triangle-7, hexagon-4 or "
            f"parallelogram-4x9, or a file, not {shown(name)}"
        )
    return name


def _protect_inputs(options: Options, *files: str | None) -> None:
    """Check the outputs against these inputs too, as making `Options` does against its file."""
    for file in filter(None, files):
        replace(options, file=file)


def _reason(puzzle: Tiling) -> str | None:
    """Why there is no solution, with the flag that allows for pieces of the wrong area."""
    reason, area = puzzle.explain(), len(puzzle.board)
    least, most = area_range(puzzle._kinds, area)
    if least > area:
        return f"{reason} (--spare lets pieces stay unused)"
    if not puzzle.gaps and most < area - len(puzzle.optional):
        return f"{reason} (--gaps lets cells stay uncovered)"
    return reason
