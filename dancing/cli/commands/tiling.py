"""`dancing tiling` and `dancing pentominoes`."""

import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from dancing import InputError, Problem, Solution
from dancing.cli import piped, streams
from dancing.cli.answer import answer
from dancing.cli.command import command
from dancing.cli.forms import BoardForm, Places
from dancing.cli.options import OF_COSTS, Options, own
from dancing.cli.spelling import spell_names
from dancing.puzzles.kit import cell_name
from dancing.puzzles.tiling import Assembly, Tiling, box, read, read_pentominoes

_PENTOMINO_AREA = 60

_BOARD = own("--board BOARD", "6x10, 3x4x5, triangle-7, hexagon-4, or a picture.")
_FLIPS = own("--flips/--no-flips", "Allow mirror images (default: if flat, unless one-sided).")
_SPARE = own("--spare", "Pieces may stay unused.")
_GAPS = own("--gaps", "Cells may stay uncovered.")
_HEIGHTS = own("--heights", "In a picture, a digit is a stack of cubes.")
_TORUS = own("--torus", "Join the opposite sides of the board.")
_HOLES = own("--holes MARKS", "In a picture, the marks that are not cells.")
_SPACED = own("--spaced/--no-spaced", "Whether a picture has a space between cells.")
_LAYERS = own("--layers/--no-layers", "Whether empty lines or columns part a board's layers.")


@command(
    ("dancing tiling picture.txt -s", "the board and pieces of a picture"),
    ("dancing tiling --board 8x8 --pieces dominoes", "a lone piece comes in any number"),
    ("dancing tiling --board 3x3x3 --pieces soma --distinct", "the 240 Soma cubes"),
    without=OF_COSTS,
)
def tiling(
    options: Options,
    board: str | None = _BOARD,
    pieces: str | None = own("--pieces NAMES", "Pieces or sets, as in trominoes,L4:2."),
    copies: str | None = own("--copies N", "Of pieces that state none: 4, 0-3, 2-any or any."),
    grid: str | None = own("--grid GRID", "square, hex or triangle (default: that of the pieces)."),
    torus: bool = _TORUS,
    unturned: bool = own("--no-rotations", "Pieces keep the way that they lie."),
    mirrors_apart: bool = own("--mirrors-apart", "With --distinct, count mirror images as two."),
    flips: bool | None = _FLIPS,
    spare: bool = _SPARE,
    gaps: bool = _GAPS,
    optional: str = own("--optional MARKS", "Cells drawn so may stay uncovered.", ""),
    marks: bool = own("--marks", "A piece's marks must match the board's."),
    by_letter: bool = own(
        "--by-letter", "Each letter is one piece, even if its cells do not touch."
    ),
    heights: bool = _HEIGHTS,
    holes: str | None = _HOLES,
    spaced: bool | None = _SPACED,
    layers: bool | None = _LAYERS,
    problem: str | None = own("--problem N", "Of a BurrTools file: a number or a name."),
    laid: str | None = own("--laid FILE", "The board, with letters where pieces already lie."),
) -> None:
    """Cover any board with any pieces, flat or solid.

    A FILE is a picture: each mark but a space or "." is a cell, the largest shape is the board
    unless --board gives one, and the other shapes are the pieces. Or it is a BurrTools file.

    Sets of pieces are dominoes to octominoes, soma, dicubes to hexacubes, dihexes to hexahexes
    and diamonds to octiamonds. Single ones are the pentominoes F I L N P T U V W X Y Z, the
    smaller I4 O4 T4 S4 Z4 L4 J4 I3 L3 I2 I1, members such as hexiamond-3, and boxes such as 2x3.
    A colon gives the copies: L4:4, Y:any.
    """
    keywords: dict[str, Any] = dict(locals(), board=_board(board), rotations=not unturned)
    del keywords["options"], keywords["unturned"]
    _protect_inputs(options, board, laid)
    unclaimed = options.file is None and "-" not in (board, laid)
    if unclaimed and piped.first_look() is piped.Input.READY:
        raise InputError(
            "something is piped in: give - as FILE for a picture, --laid - for a position, "
            f"or add < {os.devnull}"
        )
    puzzle = read(options.file, **keywords)
    if isinstance(puzzle, Assembly):
        hint = "" if options.distinct else "; --distinct counts them as BurrTools does"
        streams.note(f"dancing: these are assemblies, and taking them apart is not checked{hint}")
    _answer(options, puzzle)


@command(
    ("dancing pentominoes -p -s -z", "the matrix, 520 solutions, statistics"),
    ("dancing pentominoes -n 6 --distinct", "the 2339 kinds of 6x10 rectangle"),
    ("dancing pentominoes -f start.txt -s", "finish a position"),
    without=OF_COSTS,
)
def pentominoes(
    options: Options,
    size: int | None = own("-n --size N", "The rectangle of height 3, 4, 5 or 6."),
    board: str | None = _BOARD,
    flips: bool | None = _FLIPS,
    spare: bool = _SPARE,
    gaps: bool = _GAPS,
    torus: bool = _TORUS,
    heights: bool = _HEIGHTS,
    holes: str | None = _HOLES,
    spaced: bool | None = _SPACED,
    layers: bool | None = _LAYERS,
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
        rules = {"spare": spare, "gaps": gaps, "torus": torus}
        _answer(options, read_pentominoes(options.file, board=given, flips=flips, **rules))

    if board == "-":
        run(options)
    else:
        piped.with_position(options, run)


def _answer(options: Options, puzzle: Tiling) -> None:
    """Where the areas differ and no option looks at the matrix, an empty one answers sooner."""
    looks = options.matrix or options.statistics or options.export or options.checkpoint
    if looks or not puzzle.explain(quick=True):
        problem = puzzle.problem
    else:
        problem = Problem.from_options([], primary=["impossible"])
    answer(options, _Layouts(problem, puzzle), reason=lambda: _reason(puzzle))


class _Layouts(BoardForm):
    def __init__(self, problem: Problem, puzzle: Tiling) -> None:
        empty = cache(lambda: str(self._layout()))
        super().__init__(problem, puzzle.decode, lambda lines: _is_layout(puzzle, empty(), lines))

    def label(self, option: int) -> str:
        for name, cells in self._layout(option).placements:
            return spell_names([name, *map(cell_name, cells)])
        return super().label(option)

    def places(self, counts: list[int]) -> Iterator[Places]:
        by_piece = defaultdict[str, Counter[tuple[int, ...]]](Counter)
        for option, count in enumerate(counts):
            for name, cells in self._layout(option).placements:
                by_piece[name].update(dict.fromkeys(cells, count))
        blank = self._layout().picture()
        return ((f"Piece {name}", blank, cells) for name, cells in by_piece.items())

    def _layout(self, *options: int) -> Any:
        return self.decode(Solution(self.problem, options))


def _is_layout(puzzle: Tiling, empty: str, lines: list[str]) -> bool:
    """Whether these lines are the `empty` board, with letters enough to be a solution."""
    drawn = "\n".join(lines)
    letters, emptied = re.findall("[A-Za-z]", drawn), re.sub("[A-Za-z]", ".", drawn)
    marks, outline = (re.findall(r"\n|[^\s/\\]+", text) for text in (emptied, empty))
    needed = 0 if puzzle.gaps else len(puzzle.board) - len(puzzle.optional)
    covered = len(letters) >= max(needed, _areas(puzzle)[0])
    largest = max(len(piece.cells) for piece in puzzle.pieces)
    in_pieces = len({*letters}) > 1 or len(letters) <= largest or len(letters) < len(puzzle.board)
    return marks == outline and covered and in_pieces


def _board(name: str | None) -> str | Path | None:
    """A box is never taken for a file. A name that is neither a file nor a shape is refused."""
    if name is None or re.fullmatch(r"-|[0-9]+(x[0-9]+)+", name):
        return name
    return Path(name) if os.path.lexists(name) or re.search(r"[./\\]", name) else name


def _protect_inputs(options: Options, *files: str | None) -> None:
    """Check the outputs against these inputs too, as making `Options` does against its file."""
    for file in filter(None, files):
        replace(options, file=file)


def _reason(puzzle: Tiling) -> str | None:
    """Why there is no solution, with the flag that allows for pieces of the wrong area."""
    reason, area = puzzle.explain(), len(puzzle.board)
    least, most = _areas(puzzle)
    if least > area:
        return f"{reason} (--spare lets pieces stay unused)"
    if not puzzle.gaps and most < area - len(puzzle.optional):
        return f"{reason} (--gaps lets cells stay uncovered)"
    return reason


def _areas(puzzle: Tiling) -> tuple[int, float]:
    """The least and most cells that the pieces cover."""
    sizes = [(len(piece.cells), *piece.copies) for piece in puzzle.pieces]
    least = 0 if puzzle.spare else sum(size * fewest for size, fewest, _ in sizes)
    return least, sum(math.inf if most is None else size * most for size, _, most in sizes)
