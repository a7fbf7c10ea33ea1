"""The sets of all shapes of some number of cells: `hexominoes`, `one-sided-tetrahexes`."""

import re
from functools import cache
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.tiling.geometry import Shape
from dancing.puzzles.tiling.grids import HEX, SQUARE, TRIANGLE, Grid
from dancing.puzzles.tiling.piece import Form

_BY_ORDER = {  # for each grid and dimension
    (SQUARE, 2): "monomino domino tromino tetromino pentomino hexomino heptomino octomino",
    (SQUARE, 3): "monocube dicube tricube tetracube pentacube hexacube",
    (HEX, 2): "monohex dihex trihex tetrahex pentahex hexahex",
    (TRIANGLE, 2): "moniamond diamond triamond tetriamond pentiamond hexiamond heptiamond "
    "octiamond",
}
_NOUNS = {
    noun: (grid, dimension, order)
    for (grid, dimension), nouns in _BY_ORDER.items()
    for order, noun in enumerate(nouns.split(), 1)
}
_NAME = re.compile(f"(free-|one-sided-)?({'|'.join(_NOUNS)})(?:e?s|-([0-9]+m?))?")


class Family(NamedTuple):
    """What a name asks for: a set, or one of its members."""

    noun: str
    mirrored: bool  # whether a mirror image is a member of its own
    number: str | None

    @property
    def grid(self) -> Grid:
        return _NOUNS[self.noun][0]

    def members(self) -> list[tuple[str, Shape]]:
        grid, dimension, order = _NOUNS[self.noun]
        motions, members = grid.motions(dimension), {}
        rotations = [motion for motion in motions if not motion.reflects]
        for k, shape in enumerate(shapes := _free(grid, dimension, order), 1):
            members[str(k)] = shape
            if self.mirrored or self.number:
                (image,) = Form(shape).images(grid, motions[1:2])
                if image not in Form(shape).images(grid, rotations):
                    members[f"{k}m"] = image.cells
        if self.number and self.number not in members:
            raise InputError(
                f"there is no {self.noun}-{self.number}: they are numbered from 1 to "
                f"{len(shapes)}, with m after a mirror image that differs"
            )
        return [
            (f"{self.noun}-{k}", cells) for k, cells in members.items() if self.number in (None, k)
        ]


def family_of(name: str) -> Family | None:
    if not (match := _NAME.fullmatch(name.lower())):
        return None
    sides, noun, number = match.groups()
    solid = _NOUNS[noun][1] == 3  # and so cannot be turned into its mirror image
    return Family(noun, sides == "one-sided-" if sides else solid, number)


@cache
def _free(grid: Grid, dimension: int, order: int) -> list[Shape]:
    """Each shape in its least orientation, in sorted order, which fixes their numbers for good."""
    if order == 1:
        return [frozenset([(0,) * dimension])]
    shapes, seen = [], set[Shape]()
    for smaller in _free(grid, dimension, order - 1):
        for cell in {near for own in smaller for near in grid.neighbours(own)} - smaller:
            if (grown := grid.at_origin(smaller | {cell})) not in seen:
                images = [form.cells for form in Form(grown).images(grid, grid.motions(dimension))]
                seen.update(images)
                shapes.append(min(images, key=sorted))
    return sorted(shapes, key=sorted)
