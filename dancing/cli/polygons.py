"""Hexagons and triangles on a terminal that has colour. Each cell is two lines high."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from dancing.puzzles.kit import Cell

Layer = Sequence[Sequence[Cell | None]]
Span = tuple[str, str]  # text, and its style as rich spells it
Paint = Callable[[Cell | None, int], Span]  # a cell's text, in so many columns

SLOPES = "◢◤◥◣"  # rising and then falling: the part on the right, and that on the left

_EMPTY = "#e4e4e4"


def hexagons(layer: Layer, paint: Paint) -> list[list[Span]]:
    """As bricks, which have the same six neighbours."""
    return _trimmed(
        [(" " * 2 * (len(layer) - r), ""), *(paint(_part(cell, upper), 4) for cell in row)]
        for r, row in enumerate(layer)
        for upper in (True, False)
    )


def triangles(layer: Layer, paint: Paint) -> list[list[Span]]:
    def line(r: int, upper: bool) -> Iterator[Span]:
        yield " " * (2 * (len(layer) - r) + upper), ""
        for column, (left, cell) in enumerate(pairwise([None, *layer[r], None])):
            yield _slope(left, cell, rising=column % 2 == 0)
            if upper == column % 2:  # its wide half
                yield paint(_part(cell, True), 2)

    return _trimmed(list(line(r, upper)) for r in range(len(layer)) for upper in (True, False))


def _part(cell: Cell | None, lettered: bool) -> Cell | None:
    return cell and cell._replace(text=cell.text * lettered, fill=_fill(cell))


def _fill(cell: Cell) -> str:
    return cell.color or _EMPTY


def _slope(left: Cell | None, right: Cell | None, rising: bool) -> Span:
    of_right, of_left = (SLOPES[0], SLOPES[1]) if rising else (SLOPES[2], SLOPES[3])
    if left and right:
        same = _fill(left) == _fill(right)
        return " " if same else of_right, f"{_fill(right)} on {_fill(left)}"
    if right:
        return of_right, _fill(right)
    return (of_left, _fill(left)) if left else (" ", "")


def _trimmed(lines: Iterator[list[Span]]) -> list[list[Span]]:
    """Without the blank columns at the left, and with every line as wide as the widest."""
    columns = [[(c, style) for text, style in line for c in text] for line in lines]
    inked = [k for line in columns for k, (_, style) in enumerate(line) if style]
    left, right = min(inked, default=0), max(inked, default=0) + 1
    padded = [(line + [(" ", "")] * right)[left:right] for line in columns]
    return [
        [("".join(c for c, _ in run), style) for style, run in groupby(line, key=lambda c: c[1])]
        for line in padded
    ]
