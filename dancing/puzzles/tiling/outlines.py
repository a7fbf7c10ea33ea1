r"""Shapes that are drawn by their outlines, as Polyform Puzzler prints them.

        __          ____
     __/  \        /\   \
    /   __/       /  \___\
    \__/  \      /       /
       \__/     /_______/

Its hexagons lie in columns, and ours in rows: a picture is read as if turned 30 degrees clockwise.
"""

from itertools import product

from dancing.puzzles.kit import Line, Text
from dancing.puzzles.kit.connection import connected
from dancing.puzzles.tiling.geometry import MOST_CELLS, Cell, Shape
from dancing.puzzles.tiling.grids import HEX, SQUARE, Grid

Place = tuple[int, int]  # a line, and a character of it
Wall = dict[Place, str]


def are_drawn(lines: list[Line], grid: Grid) -> bool:
    used = set().union(*(line.text for line in lines))
    return grid != SQUARE and "_" in used and not used.isdisjoint("/\\") and used <= set("/\\_ ")


def shapes(text: Text, lines: list[Line], grid: Grid) -> list[Shape]:
    """The enclosed areas, but for each that is a hole in one other."""
    top, bottom, width = lines[0].number, lines[-1].number, max(len(line.text) for line in lines)
    if (bottom - top + 8) * (width + 8) > MOST_CELLS:
        raise text.error(None, f"outlines take more than the limit of {MOST_CELLS:,} characters")
    ink = {(y, x): c for y, string in lines for x, c in enumerate(string) if c != " "}
    drawing = _Drawing(grid, ink)
    places = product(range(top - 4, bottom + 4), range(-6, width + 6))
    cells = (cell for place in places for cell in drawing.cells_at(place))
    areas = connected(cells, drawing.open_sides)  # of which the first is outside
    numbers = {cell: k for k, area in enumerate(areas) for cell in area}
    beside: list[set[int]] = [set() for _ in areas]
    stray = set(ink)
    for cell, k in numbers.items():
        for near in grid.neighbours(cell):
            if numbers.get(near, k) != k:
                beside[k].add(numbers[near])
                stray.difference_update(drawing.wall(cell, near))
    if stray:
        line, x = min(stray)
        raise text.error(line, f"the line at character {x + 1} is no part of a closed outline")
    return [area for k, area in enumerate(areas) if k and (0 in beside[k] or len(beside[k]) > 1)]


class _Drawing:
    """A hexagon is placed by its upper left side, and a pair of triangles by their top corner."""

    def __init__(self, grid: Grid, ink: Wall) -> None:
        self._grid, self._hex, self._ink = grid, grid == HEX, ink
        if self._hex:
            y, x = min(place for place in ink if ink[place] == "_")
            self._origin = y + 1, x - 1
        else:
            y, x = min(place for place in ink if ink[place] != "_")
            self._origin = y, x + (ink[y, x] == "/")

    def cells_at(self, place: Place) -> list[Cell]:
        y, x = place[0] - self._origin[0], place[1] - self._origin[1]
        if self._hex:
            return [] if x % 3 or (y + x // 3) % 2 else [((y + x // 3) // 2, x // 3)]
        return [] if y % 2 or (x + y) % 4 else [(y // 2, (x + y) // 2 + k) for k in (0, 1)]

    def open_sides(self, cell: Cell) -> list[Cell]:
        sides = self._grid.neighbours(cell)
        return [near for near in sides if not self.wall(cell, near).items() <= self._ink.items()]

    def wall(self, cell: Cell, other: Cell) -> Wall:
        """The characters that draw the side between two neighbours."""
        (row, column), (next_row, next_column) = sorted([cell, other])
        y, x = self._origin
        if self._hex:
            y, x = y + 2 * row - column, x + 3 * column
            if next_column == column:
                return {(y + 1, x + 1): "_", (y + 1, x + 2): "_"}
            return {(y, x + 3): "\\"} if next_row == row else {(y + 1, x + 3): "/"}
        y, x = y + 2 * row, x + 2 * (column - row)
        if next_row > row:  # its ends give way to slanting sides
            ends = {(y + 1, x + k): "_" for k in (-2, 1) if self._ink.get((y + 1, x + k)) == "_"}
            return {(y + 1, x - 1): "_", (y + 1, x): "_"} | ends
        if column % 2:
            return {(y, x + 1): "/", (y + 1, x): "/"}
        return {(y, x): "\\", (y + 1, x + 1): "\\"}
