"""The commonest lines of a long file, read and written in bulk, with no object for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dancing.puzzles.kit import Block, Line
from dancing.puzzles.sudoku.board import numerals
from dancing.puzzles.sudoku.geometry import Geometry, geometry, with_diagonals
from dancing.puzzles.sudoku.lines import LONGEST_LINE
from dancing.puzzles.sudoku.puzzle import Sudoku

_CELLS = 81
_FIELD_ENDS = np.isin(np.arange(256), list(b"\n\t ,;:#|"))  # by byte


@dataclass(frozen=True, slots=True)
class Run:
    """Puzzles of size 9, on consecutive lines from `line` on."""

    _geometry: Geometry
    line: int
    _cells: bytes

    @property
    def size(self) -> int:
        return len(self._cells) // _CELLS

    def _part(self, begin: int, end: int) -> "Run":
        return Run(self._geometry, self.line + begin, self._cells[begin * _CELLS : end * _CELLS])

    def puzzles(self) -> Iterator[Sudoku]:
        for k in range(self.size):
            cells = self._cells[k * _CELLS : (k + 1) * _CELLS]
            yield Sudoku._of(self._geometry, cells, numerals(9), self.line + k)

    def text(self) -> str:
        """A line of digits for each grid."""
        lines = np.full((self.size, _CELLS + 1), ord("\n"), np.uint8)
        lines[:, :-1] = np.frombuffer(self._cells, np.uint8).reshape(-1, _CELLS) + ord("0")
        return str(lines.data, "ascii")


def runs_and_lines(block: Block, diagonal: bool) -> Iterator[Run | Line]:
    """Runs of the lines whose first field is 81 digits and dots, and each other line as it is."""
    data = block.text.removesuffix("\n").encode(errors="surrogatepass")
    marks = np.frombuffer(data + b"\n" + bytes(_CELLS), np.uint8)
    ends = np.flatnonzero(marks == ord("\n"))
    starts = np.concatenate([[0], ends[:-1] + 1])
    fields = sliding_window_view(marks, _CELLS)[starts]
    digits = (fields - ord("0")) * (fields != ord("."))
    usual = _FIELD_ENDS[marks[starts + _CELLS]] & (ends - starts <= LONGEST_LINE)
    usual[np.flatnonzero(digits > 9) // _CELLS] = False
    if (long := ends - starts > 2 * _CELLS).any():  # what looks full may be a later puzzle's answer
        usual &= ~(long & digits[:, ::8].T.copy().all(axis=0))
    shape = with_diagonals(geometry(3, 3)) if diagonal else geometry(3, 3)
    edges = np.flatnonzero(~(usual[1:] & usual[:-1])) + 1
    for begin, end in pairwise([0, *edges.tolist(), len(starts)]):
        if usual[begin]:
            yield Run(shape, block.first + begin, digits[begin:end].tobytes())
        else:
            text = data[starts[begin] : ends[begin]].decode(errors="surrogatepass")
            yield Line(block.first + begin, text)
