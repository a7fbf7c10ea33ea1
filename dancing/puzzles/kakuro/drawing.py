"""A board as text, as a picture and as CSV."""

from collections.abc import Iterator, Sequence

from dancing import InputError
from dancing.puzzles.kakuro.board import Clue, Rows, Square
from dancing.puzzles.kit import BLACK, Cell, Picture, cell_name

Grid = Sequence[Sequence[int]]


def as_text(rows: Rows, grid: Grid | None = None) -> str:
    """A backslash grid, which reads back as the same board with the digits of `grid` given."""
    tokens = [[_token(square) for square in row] for row in _filled(rows, grid)]
    widths = [max(map(len, column)) for column in zip(*tokens, strict=True)]
    return "\n".join(" ".join(map(str.center, row, widths)).rstrip() for row in tokens)


def as_picture(rows: Rows, grid: Grid | None = None) -> Picture:
    pairs = zip(rows, _filled(rows, grid), strict=True)
    return Picture([[list(map(_cell, before, after)) for before, after in pairs]], ruled=True)


def as_csv(rows: Rows) -> str:
    """The board in KakuroSolverCSP's form, which has no way to give a digit."""
    return "".join(
        ",".join(str(_number(square, (r, c))) for c, square in enumerate(row)) + "\n"
        for r, row in enumerate(rows)
    )


def _filled(rows: Rows, grid: Grid | None) -> Iterator[Sequence[Square]]:
    for r, row in enumerate(rows):
        yield row if grid is None else [grid[r][c] or square for c, square in enumerate(row)]


def _token(square: Square) -> str:
    if not isinstance(square, Clue):
        return str(square or ".")
    return f"{square.down or ''}\\{square.across or ''}" if any(square) else "-"


def _cell(before: Square, after: Square) -> Cell:
    if not isinstance(before, Clue):
        return Cell(str(after or ""), given=bool(before))
    if not any(before):
        return Cell(fill=BLACK)
    return Cell(clue=(str(before.down or ""), str(before.across or "")))


def _number(square: Square, place: tuple[int, int]) -> int:
    if isinstance(square, Clue):
        return 100 * square.down + square.across or -1
    if square:
        raise InputError(f"the CSV form cannot hold the digit given at {cell_name(place)}")
    return 0
