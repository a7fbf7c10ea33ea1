"""One description of a board, whatever the puzzle, to be drawn on paper or on a terminal."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

BLACK = "#3a3a3a"  # a cell that takes no part, or holds a clue

# Light enough to carry black text, and apart even on a terminal of 256 colours.
_PALETTE = (
    *("#ff8787", "#5fafff", "#ffd75f", "#5fd787", "#af87ff", "#ffaf5f", "#5fd7d7", "#ff87d7"),
    *("#afd75f", "#afafaf", "#d7875f", "#afd7ff", "#d7afff", "#ffffaf", "#afffd7", "#ffd7d7"),
)


class Cell(NamedTuple):
    """One square of a board.

    Attributes:
        text: What is written in it. It is never taken for markup.
        fill: A number picks one of 16 colours, which then repeat; a string is `#rrggbb`.
        region: A heavy line parts cells whose regions differ: sudoku's boxes, a tiling's pieces.
        given: Whether it was part of the puzzle, and is set off from what the solver found.
        clue: The texts below and above a diagonal line: kakuro's sums down and across.
        cage: A dashed line goes round the cells that have the same.
        corner: A small text at the top left: the sum of a cage.
        shaded: Whether it is light grey, as on a sudoku's diagonals.
    """

    text: str = ""
    fill: int | str | None = None
    region: Hashable = None
    given: bool = False
    clue: tuple[str, str] | None = None
    cage: Hashable = None
    corner: str = ""
    shaded: bool = False

    @property
    def color(self) -> str | None:
        """The fill as `#rrggbb`."""
        return _PALETTE[self.fill % len(_PALETTE)] if isinstance(self.fill, int) else self.fill


Layer = Sequence[Sequence[Cell | None]]  # rows of cells; None is a hole, or off the board


class Picture(NamedTuple):
    """A board.

    Attributes:
        layers: Drawn side by side. A flat board has one.
        ruled: Whether light lines part the cells of one region too.
        grid: "square"; "cube", where the layers are stacked from the bottom up; or "hex" or
            "triangle", where each row lies half a side left of the one above, and a triangle points
            up if its column is even.
        labels: Texts to the left of the rows, and texts above the columns.
        notes: Paragraphs below the board.
    """

    layers: Sequence[Layer]
    ruled: bool = False
    grid: str = "square"
    labels: tuple[Sequence[str], Sequence[str]] | None = None
    notes: Sequence[str] = ()


def cells_of(layer: Layer) -> Iterator[tuple[int, int, Cell]]:
    """Each cell, after its row and column."""
    return ((r, c, cell) for r, row in enumerate(layer) for c, cell in enumerate(row) if cell)
