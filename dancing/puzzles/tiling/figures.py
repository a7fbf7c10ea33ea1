"""The shapes of a picture. One that can be read in two ways is refused, unless a flag picks one.

It is settled in turn how the cells are spaced, whether a board has layers, and what the marks mean.
"""

import re
import shlex
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from operator import sub
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, NamedTuple, TypeVar
from unicodedata import east_asian_width

from dancing.puzzles.kit import Line, Reading, Text, only_reading
from dancing.puzzles.tiling import outlines, scanning
from dancing.puzzles.tiling.geometry import MOST_CELLS, Cell, Shape
from dancing.puzzles.tiling.grids import SQUARE, Grid
from dancing.puzzles.tiling.layout import GAP, HOLE
from dancing.puzzles.tiling.scanning import Mark

ANY_MARK = "?"

_HOLES = "-·_"  # in a shape that has another mark
_RULES = "-_=~"
_UNPRINTED = re.compile(r"[^A-Za-z.|/\\\s-]|[\w.-]{2}")  # in no solution that we print
_T = TypeVar("_T")
_Ways = dict[str, tuple[str, Any]]  # by meaning: the keyword that picks it, and its value


class Style(NamedTuple):
    """How to take a picture: the keywords of `read`, and what the rest of the puzzle tells."""

    grid: Grid = SQUARE
    heights: bool = False
    holes: str | None = None
    spaced: bool | None = None
    layers: bool | None = None
    optional: str = ""
    marks: bool = False
    by_letter: bool = False
    has_board: bool = True
    has_pieces: bool = True
    solid: bool = False  # whether the board or some piece, given elsewhere, cannot lie flat
    named: Mapping[str, int] = {}  # by named piece: its size


class Figure(NamedTuple):
    """One shape of a picture, at the origin. A picture of a board is one, connected or not."""

    characters: Mapping[Cell, str]
    marks: Mapping[Cell, str] = {}  # those that must match
    line: int = 0
    name: str = ""


def figures(text: Text, style: Style) -> list[Figure]:
    """In reading order."""
    lines = scanning.picture_lines(text)
    if outlines.are_drawn(lines, style.grid):
        shapes = outlines.shapes(text, lines, style.grid)
        return _named(_outlined(text, shapes, style), {})
    may_be_table = style.grid == SQUARE and style.spaced is not False
    may_be_bars = "\t" in text.string and not style.has_board
    if table := may_be_table and scanning.as_table(text, lines):
        lines, style = table, style if may_be_bars else style._replace(spaced=True)
    words = not (style.marks or style.by_letter)
    names = scanning.names_in(text, lines, style.holes or _HOLES, words, words and style.has_pieces)
    text.require_legible([name for each in names.values() for name in each])

    def read(tab: int) -> list[Figure]:
        rows = [Line(k, row.expandtabs(tab)) for k, row in lines if k not in names]
        marks = _placed(text, rows, style, any_pitch=style.has_board and not table)
        return _meant(text, _layered(text, marks, style), style)

    tabs = (8, 4) if "\t" in text.string else (8,)
    ways = (Reading(f"if tabs were {k} wide", "type spaces", partial(read, k)) for k in tabs)
    return _named(only_reading(text, ways), names)


def _settled(text: Text, style: Style, read: Callable[[Style], _T], ways: _Ways) -> _T:
    readings = []
    for meaning, (keyword, value) in ways.items():
        flag = "--" + "no-" * (value is False) + keyword.replace("_", "-")
        flag += f"={shlex.quote(value)}" if isinstance(value, str) else ""
        chosen = partial(read, style._replace(**{keyword: value}))
        readings.append(Reading(meaning, f"{flag}, or {keyword}={value!r}", chosen))
    return only_reading(text, readings)


def _placed(text: Text, lines: list[Line], style: Style, any_pitch: bool) -> list[Mark]:
    """Where no marks touch in a line, the spaces between them are holes, or are nothing."""
    if style.grid != SQUARE:
        return scanning.flat_marks(text, lines, style.grid, 2)
    flat = [line for line in lines if "|" not in line.text or style.layers is False]
    solid = list(scanning.solid_marks(text, sorted(set(lines) - set(flat))))
    string = "\n".join(row for _, row in flat)
    gap = min((len(gap[1]) for gap in re.finditer(r"\S( *)(?=\S)", string)), default=0)
    pitch = max(gap + 1, 2) if any_pitch else 2
    paired = " " in string and " " not in string.replace("  ", "")
    if paired and style.spaced is None and any(east_asian_width(c) in "WF" for c in set(string)):
        raise text.error(None, "a mark is as wide as two spaces: type a dot for each hole")

    def read(style: Style) -> list[Mark]:
        spaced = gap == 1 if style.spaced is None else style.spaced
        return solid + scanning.flat_marks(text, flat, SQUARE, pitch if spaced else 1)

    ways: _Ways = {"spaced cells": ("spaced", True), "upright bars": ("spaced", False)}
    doubt = style.spaced is None and (gap > 1 if style.has_board else gap == 1)
    return _settled(text, style, read, ways) if doubt else read(style)


def _layered(text: Text, marks: list[Mark], style: Style) -> list[Mark]:
    """Empty lines or rules, or else empty columns, may part the layers of a board."""

    def read(style: Style) -> list[Mark]:
        return list(map(lifted, marks)) if style.layers else marks

    def lifted(mark: Mark) -> Mark:
        cell, layer = list(mark.cell), bisect(starts, mark.cell[axis]) - 1
        cell[axis] -= starts[layer] - starts[0]
        return mark._replace(cell=(layer, *cell))

    columns = style.grid == SQUARE and (style.spaced is not False or style.layers)
    ruled = style.holes is None and _UNPRINTED.search(text.string)
    for axis, rules in [(-2, _HOLES * bool(ruled)), (-1, "")][: 1 + bool(columns)]:
        used = {mark.cell[axis] for mark in marks if mark.character not in rules}
        starts = sorted(k for k in used if k - 1 not in used)
        if (count := len(starts)) > 1 and not style.has_pieces and style.layers is not False:
            if style.grid != SQUARE:
                raise text.error(starts[1], "an empty line cuts the board: give --no-layers")
            ways: _Ways = {f"{count} layers": ("layers", True), f"{count} parts": ("layers", False)}
            return read(style) if style.layers else _settled(text, style, read, ways)
    return marks


def _meant(text: Text, marks: list[Mark], style: Style) -> list[Figure]:
    """Digits may be heights. A second mark in a shape may be a hole, a colour or another piece."""
    used = {mark.character for mark in marks}.difference(style.optional)
    read, rivals = partial(_shapes, text, marks), _Ways()
    plain = not (style.heights or style.marks or style.by_letter)
    if plain and style.grid == SQUARE and used & {*digits[2:]} and used <= {*digits, GAP, *_HOLES}:
        if style.has_board and style.solid:
            style = style._replace(heights=True)
        elif style.has_board or style.solid:
            rivals["heights"] = "heights", True
    if style.holes is not None:
        return read(style)
    if style.has_board and {GAP, HOLE} <= used:
        if not (style.has_pieces or _UNPRINTED.search(text.string)):
            return read(style._replace(holes=HOLE))
        rivals[f"cells at {GAP!r} too"] = "holes", HOLE

    holes = GAP * (GAP not in style.optional)
    found = read(style._replace(holes=holes))
    usual = _HOLES + "0" * (plain and len(used - {GAP}) == 2)
    if blanks := "".join(c for c in usual if any(c in each for each in _mixtures(found, style))):
        rivals |= {f"marks at {blanks!r}": ("holes", holes)} if style.marks else {}
        found = read(style._replace(holes=(holes := holes + blanks)))
    style, used = style._replace(holes=holes), used.difference(holes)
    if style.has_pieces:
        _require_no_lost_board(text, marks, found, style)
        if plain and (strays := _strays(found, style)):
            rivals[f"names or rules at {strays!r}"] = "holes", holes + strays

    if not style.marks and (mixed := _mixtures(found, style)):
        board = max((each.characters for each in found), key=len) if style.has_board else {}
        shared = len(mixed) > 1 and used <= {*board.values(), ANY_MARK}  # so none is a hole
        if shared and plain and not rivals and _is_chequered(board, style.grid):
            return read(style._replace(marks=True))
        solution = board and len(found) == 1 and _is_solution(mixed[0], style.named)
        lettered = used == {*"ab"} or (len(used) > 2 and used <= {*ascii_lowercase})  # unlike x, o
        if not (solution or (shared and lettered)):
            rare = mixed[0].most_common()[-1][0]
            rivals[f"holes at {rare!r}"] = "holes", holes + rare
            markable = plain and (style.has_pieces or not style.named)  # named pieces have none
            rivals |= {"marks that must match": ("marks", True)} if markable else {}
            rivals |= {"a piece for each letter": ("by_letter", True)} if style.has_pieces else {}
    cells = f"cells at {', '.join(map(repr, sorted(used)[:9]))}"
    return _settled(text, style, read, {cells: ("holes", holes)} | rivals) if rivals else found


def _require_no_lost_board(
    text: Text, marks: list[Mark], found: list[Figure], style: Style
) -> None:
    holes, most = {*(style.holes or "")}, max(len(each.characters) for each in found)
    if style.has_board and sum(mark.character in holes for mark in marks) >= most:
        for group in _groups(marks, style):
            if len(group) >= most and {mark.character for mark in group} <= holes:
                fault = "this shape has only holes: if it is the board, draw it in #"
                raise text.error(group[0].cell[-2] + 1, fault)


def _strays(found: list[Figure], style: Style) -> str:
    """The marks of lone letters and of rules, where one other mark draws all the other pieces."""
    lone, usual = set[str](), list[str]()
    for each in sorted(found, key=lambda each: -len(each.characters))[style.has_board :]:
        marks = "".join(each.characters.values())
        rule = not marks.strip(_RULES) and len({cell[-2] for cell in each.characters}) == 1
        if rule or (len(marks) == 1 and marks.isalnum()):
            lone.update(marks)
        else:
            usual += set(marks)
    alike = len(set(usual)) == 1 and (len(usual) > 1 or not usual[0].isalnum())
    return "".join(sorted(lone.difference(usual))) if alike else ""


def _mixtures(found: list[Figure], style: Style) -> list[Counter[str]]:
    """The marks of each figure that has several, but for those that the options explain."""
    known = style.optional + digits * style.heights
    tallies = (Counter(c for c in each.characters.values() if c not in known) for each in found)
    return [tally for tally in tallies if len(tally) > 1]


def _is_chequered(board: Mapping[Cell, str], grid: Grid) -> bool:
    """Whether a mark always has the same marks around it, as in stripes too."""
    sides = ((cell, k, near) for cell in board for k, near in enumerate(grid.neighbours(cell)))
    pairs = {(board[cell], k, board[near]) for cell, k, near in sides if near in board}
    return len(pairs) == len({pair[:2] for pair in pairs})


def _is_solution(marks: Counter[str], named: Mapping[str, int]) -> bool:
    """Whether these are letters of pieces: their own, A, B and so on, or many that none leads."""
    letters = "".join(sorted(marks))
    spread = len(marks) > 2 and 2 * max(marks.values()) <= marks.total()
    known = {*letters} <= {name[0] for name in named} or ascii_uppercase.startswith(letters)
    sizes = {*marks.values()}  # of two letters, one may as well be the holes
    whole = len(marks) > 2 or len(sizes) == 1 or sizes <= {*named.values()}
    return letters.isalpha() and whole and (known or spread)


def _shapes(text: Text, marks: list[Mark], style: Style) -> list[Figure]:
    marks = [mark for mark in marks if mark.character not in (style.holes or "")]
    if style.heights:
        heights = {mark: int(mark.character) if mark.character in digits else 1 for mark in marks}
        if sum(heights.values()) > MOST_CELLS or any(len(mark.cell) > 2 for mark in marks):
            raise text.error(None, f"heights need one layer, and {MOST_CELLS:,} cubes at most")
        marks = [m._replace(cell=(k, *m.cell)) for m in marks for k in range(heights[m])]
    if not marks:
        raise text.error(None, "expected a picture of a board, but found no cells")
    found, unmarked = [], ANY_MARK + style.optional
    for group in sorted(_groups(marks, style), key=lambda group: min(m.cell[-2:] for m in group)):
        if stray := next((mark for mark in group if mark.lattice != group[0].lattice), None):
            raise text.error(stray.cell[-2] + 1, scanning.MISALIGNED[style.grid])
        origin = style.grid.corner(frozenset(mark.cell for mark in group))
        characters = {tuple(map(sub, cell, origin)): character for character, cell, _ in group}
        matched = {cell: c for cell, c in characters.items() if style.marks and c not in unmarked}
        found.append(Figure(characters, matched, origin[-2] + 1))
    return found


def _groups(marks: list[Mark], style: Style) -> list[list[Mark]]:
    known = style.optional + digits * style.heights
    wholes: defaultdict[str, list[Mark]] = defaultdict(list)  # by letter; and "" for the board
    lattices: defaultdict[int, dict[Cell, Mark]] = defaultdict(dict)
    for mark in marks:
        lettered = style.by_letter and mark.character.isalnum() and mark.character not in known
        if lettered and style.has_pieces:
            wholes[mark.character].append(mark)
        elif style.has_board and (style.by_letter or not style.has_pieces):
            wholes[""].append(mark)
        else:
            lattices[mark.lattice][mark.cell] = mark
    parts = ([at[c] for c in part] for at in lattices.values() for part in style.grid.parts(at))
    return [*wholes.values(), *parts]


def _outlined(text: Text, shapes: list[Shape], style: Style) -> list[Figure]:
    whole = frozenset[Cell]().union(*shapes)
    if not style.has_pieces and style.holes is None and len(style.grid.parts(whole)) < len(shapes):
        raise text.error(None, "the outlines touch, so some may be holes; --holes=. says none is")
    shapes = shapes if style.has_pieces else [whole]
    return [Figure(dict.fromkeys(style.grid.at_origin(shape), "#"), line=1) for shape in shapes]


def _named(found: list[Figure], above: dict[int, list[str]]) -> list[Figure]:
    """Each has the name above it, or else its letter if it has just one, or else its number."""
    marks = ["".join(set(figure.characters.values())) for figure in found]
    letters = [m if m.isalpha() and len(m) == 1 else "" for m in marks]
    telling = 2 * (len(set(letters) - {""}) + letters.count("")) >= len(found)  # or one draws all
    names = defaultdict(list, above)
    return [
        each._replace(name=(names[each.line - 1] or [letter * telling or str(k)]).pop(0))
        for k, (each, letter) in enumerate(zip(found, letters, strict=True), 1)
    ]
