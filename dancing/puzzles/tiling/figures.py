"""The shapes of a picture. Where a picture may mean something else, a warning says so."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import pairwise
from string import digits
from typing import NamedTuple

from dancing.puzzles.kit import Line, Text, shown
from dancing.puzzles.tiling import outlines, scanning
from dancing.puzzles.tiling.geometry import Cell, Shape
from dancing.puzzles.tiling.grids import SQUARE, Grid
from dancing.puzzles.tiling.layout import GAP, HOLE
from dancing.puzzles.tiling.scanning import Mark, Style

SPACES_AS_HOLES = "the spaces between the columns are taken as holes"

_USUAL_HOLES = "-·_0"


class Holds(Enum):
    """What a picture is of."""

    BOARD = auto()
    PIECES = auto()
    BOTH = auto()


class Figure(NamedTuple):
    """One shape of a picture, where it was drawn."""

    characters: Mapping[Cell, str]
    line: int
    name: str = ""  # its letter if it has just one, or else its number

    @property
    def cells(self) -> Shape:
        return frozenset(self.characters)


def figures(text: Text, style: Style, holds: Holds) -> list[Figure]:
    """In reading order. A picture of a board is one figure, connected or not."""
    lines = scanning.picture_lines(text)
    if outlines.are_drawn(lines, style.grid):
        return _named(_outlined(text, lines, style.grid, holds))
    if style.grid == SQUARE:
        lines, style = _with_spacing_settled(text, lines, style, holds)
    if holds is Holds.BOARD:
        _warn_of_blank_lines(text, lines)
    marks = _without_holes(text, lines, style, holds)
    if style.heights:
        scanning.require_few_marks(text, _stacked(marks))
        marks = list(_stacked(marks))
    if not marks:
        raise text.error(None, "expected a picture of a board, but found no cells")
    found = [_figure(text, group, style.grid) for group in _groups(marks, style, holds)]
    return _named(sorted(found, key=lambda figure: min(figure.characters)))


def warn_of_mixed_marks(text: Text, figure: Figure, style: Style, is_board: bool) -> bool:
    """A second mark in a shape may be meant as a hole, a frame or a title."""
    meant = GAP + style.optional + digits * style.heights
    counts = Counter(c for c in figure.characters.values() if c not in meant)
    if style.holes is not None or style.marks or len(counts) < 2:
        return False
    (common, times), *_, (rare, _) = counts.most_common()
    lettered = all(map(str.isalpha, counts))
    if lettered and is_board and len(counts) > 2 and 2 * times <= counts.total():
        return False  # a solution, which shows its board
    doubt = f"both {shown(common)} and {shown(rare)} are taken as cells"
    if lettered and not is_board:
        doubt += " of one piece; give --by-letter to part them, or --holes=. to confirm it"
    else:
        doubt += "; --holes names the marks that are not"
    text.warn(figure.line, doubt)
    return True


def _named(figures: list[Figure]) -> list[Figure]:
    numbers = [str(k + 1) for k in range(len(figures))]
    marks = ("".join(set(figure.characters.values())) for figure in figures)
    names = [m if m.isalpha() and len(m) == 1 else k for m, k in zip(marks, numbers, strict=True)]
    if 2 * len(set(names)) < len(names):  # one letter draws them all
        names = numbers
    return [figure._replace(name=name) for figure, name in zip(figures, names, strict=True)]


def _with_spacing_settled(
    text: Text, lines: list[Line], style: Style, holds: Holds
) -> tuple[list[Line], Style]:
    if style.spaced is False:
        return lines, style
    table = scanning.as_table(text, lines, strict=holds is Holds.BOARD)
    spaced = bool(style.spaced or table or scanning.looks_spaced(lines))
    blank = table is None or not re.search(r"[,;\[]", text.string)
    if spaced and blank and style.spaced is None and holds is Holds.PIECES:  # bars, side by side?
        text.warn(None, f"{SPACES_AS_HOLES}; give --spaced if they only part cells, or --no-spaced")
        return lines, style._replace(spaced=False)
    if not spaced and _has_doubtful_widths(lines):
        doubt = "the marks are two columns wide, but each space is taken as a whole cell"
        text.warn(None, f"{doubt}; type one for each, and give --no-spaced")
    elif not spaced and holds is not Holds.PIECES and scanning.stand_apart(lines):
        text.warn(None, f"{SPACES_AS_HOLES}; leave one at most between cells, or give --no-spaced")
    return table or lines, style._replace(spaced=spaced)


def _warn_of_blank_lines(text: Text, lines: list[Line]) -> None:
    """They may be strays, or meant to part layers."""
    for above, below in pairwise(lines):
        if below.number > above.number + 1:
            doubt = "this empty line cuts the board in two; if that is meant, put a dot on it"
            text.warn(above.number + 1, doubt)
            return


def _has_doubtful_widths(lines: list[Line]) -> bool:
    text = "\n".join(line.text for line in lines)
    wide = any(unicodedata.east_asian_width(c) in "WF" for c in set(text))
    return wide and " " in text and " " not in text.replace("  ", "")


def _without_holes(text: Text, lines: list[Line], style: Style, holds: Holds) -> list[Mark]:
    if style.holes is not None:
        return scanning.scan(text, lines, style, style.holes)
    used = set().union(*(line.text for line in lines)).difference(style.optional)
    spaced = style.spaced or style.grid != SQUARE
    if holds is Holds.BOARD and spaced and {GAP, HOLE} <= used:  # as we print a board with gaps
        return scanning.scan(text, lines, style, HOLE)
    marks = scanning.scan(text, lines, style, "" if GAP in style.optional else GAP)
    characters = {mark.character for mark in marks}
    suspects = characters.intersection(_USUAL_HOLES).difference(style.optional)
    if len(characters) > 2 or style.marks or style.by_letter:
        suspects.discard("0")  # one digit among others
    # A piece may be drawn in any mark, so a hole is known by touching a different one.
    at = {(mark.lattice, mark.cell): mark.character for mark in marks} if suspects else {}
    holes = {
        character
        for character, cell, lattice in marks
        if character in suspects
        and any(
            at.get((lattice, near), character) not in suspects
            for near in style.grid.neighbours(cell)
        )
    }
    if HOLE in holes and GAP in used:
        text.warn(None, "both '.' and '-' are taken as holes; --holes names the marks that are")
    elif holes and style.marks:
        text.warn(None, f"{shown(min(holes))} is taken as a hole, not a mark; see --holes")
    return [mark for mark in marks if mark.character not in holes]


def _stacked(marks: list[Mark]) -> Iterator[Mark]:
    for character, cell, lattice in marks:
        for layer in range(int(character) if character in digits else 1):
            yield Mark(character, (layer, *cell), lattice)


def _groups(marks: list[Mark], style: Style, holds: Holds) -> Iterator[list[Mark]]:
    if holds is Holds.BOARD:
        yield marks
        return
    alike: defaultdict[str | int, list[Mark]] = defaultdict(list)
    meant = style.optional + digits * style.heights
    for mark in marks:
        lettered = style.by_letter and mark.character.isalnum() and mark.character not in meant
        alike[mark.character if lettered else mark.lattice].append(mark)
    loose: list[Mark] = []  # with letters for the pieces, the rest is the board
    for key, group in alike.items():
        if isinstance(key, str):
            yield group
        elif style.by_letter and holds is Holds.BOTH:
            loose += group
        else:
            by_cell = {mark.cell: mark for mark in group}
            yield from ([by_cell[cell] for cell in part] for part in style.grid.parts(by_cell))
    if loose:
        yield loose


def _figure(text: Text, marks: list[Mark], grid: Grid) -> Figure:
    for mark in marks:
        if mark.lattice != marks[0].lattice:
            raise text.error(mark.cell[-2] + 1, scanning.misalignment(grid))
    characters = {mark.cell: mark.character for mark in marks}
    return Figure(characters, min(characters)[-2] + 1)


def _outlined(text: Text, lines: list[Line], grid: Grid, holds: Holds) -> list[Figure]:
    shapes = outlines.shapes(text, lines, grid)
    if holds is Holds.BOARD:
        whole = frozenset[Cell]().union(*shapes)
        if len(grid.parts(whole)) < len(shapes):
            text.warn(None, "the outlines touch, so all that they enclose is taken as the board")
        shapes = [whole]
    return [Figure(dict.fromkeys(shape, "#"), lines[0].number) for shape in shapes]
