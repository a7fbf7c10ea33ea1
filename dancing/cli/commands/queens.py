"""`dancing queens`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from dancing import InputError
from dancing.cli.answer import answer
from dancing.cli.command import command
from dancing.cli.forms import BoardForm, Places
from dancing.cli.listings import every
from dancing.cli.options import OF_COSTS, Options, own
from dancing.cli.piped import with_position
from dancing.cli.report import counted
from dancing.cli.spelling import Batch, Phrases, weave
from dancing.puzzles.kit import cell_name, stream_text, whole_number
from dancing.puzzles.queens import Board, Queens, read

_USUAL_SIZE = 8
_ROW = r"(\. )*+Q( \.)*+"


@command(
    ("dancing queens 8 -s", "all 92 boards"),
    ("dancing queens 8 --distinct --pdf 12.pdf", "draw one board of each kind"),
    ("dancing queens start.txt -s", "finish a position"),
    without=OF_COSTS,
)
def queens(
    options: Options,
    size: int | None = own("-n --size N", "The side of the board (default: 8)."),
) -> None:
    """Place N queens on an N by N board so that none attacks another.

    A FILE or a pipe holds queens that are already placed: a line for each row, with `Q` for a
    queen and `.` for an empty square. A number that names no file is N.
    """
    if (word := options.file) and (n := whole_number(word)) is not None and not Path(word).exists():
        if size not in (None, n):
            raise InputError(f"give one size, not both {n} and -n {size}")
        options, size = replace(options, file=None), n
    with_position(options, lambda options: _answer(options, size))


def _answer(options: Options, size: int | None) -> None:
    if options.file is None:
        puzzle = Queens(_USUAL_SIZE if size is None else size)
    else:
        puzzle = read(options.file)
        if size not in (None, puzzle.n):
            board = f"the board in {stream_text(options.file).name}"
            raise InputError(f"-n is {size}, but {board} has {counted(puzzle.n, 'row')}")
    answer(options, _Rows(puzzle))


class _Rows(BoardForm):
    """Each option is a row of the board, so batches of boards need no decoding."""

    def __init__(self, puzzle: Queens) -> None:
        super().__init__(puzzle.problem, puzzle.decode, partial(every, _ROW))
        self._n = puzzle.n

        def row(option: int, blank: str, queen: str) -> list[str]:
            return [queen if k == option % puzzle.n else blank for k in range(puzzle.n)]

        self._text = Phrases(self.problem, lambda k: " ".join(row(k, ".", "Q")), "\n")
        self._grid = Phrases(self.problem, lambda k: f"[{', '.join(row(k, '0', '1'))}]", ", ")

    def label(self, option: int) -> str:
        return cell_name(divmod(option, self._n))

    def places(self, counts: list[int]) -> Iterator[Places]:
        yield (
            "A queen",
            Board((0,) * self._n).picture(),
            {divmod(k, self._n): count for k, count in enumerate(counts)},
        )

    def as_text(self, batch: Batch) -> str:
        return weave(batch, self._text, "\n\n")

    def as_json(self, batch: Batch) -> str:
        more = self._automorphisms(batch), ', "grid": [', self._grid
        return weave(batch, '{"options": [', self.numbers, "]", *more, "]}\n")
