"""Boards and pieces by name: `6x10`, `pentominoes`, `L4:4`, `hexagon-4`."""

import re
from collections.abc import Iterable, Iterator

from dancing import InputError
from dancing.puzzles.kit import shown
from dancing.puzzles.tiling.geometry import Cells, Shape, checked, require_few_cells
from dancing.puzzles.tiling.grids import Grid, grid_named
from dancing.puzzles.tiling.piece import Copies, Piece
from dancing.puzzles.tiling.polyforms import family_of

_SIDES = "[0-9]{1,18}(?: *[xX\N{MULTIPLICATION SIGN}] *[0-9]{1,18})"
_BOX = re.compile(f"{_SIDES}+")
_OUTLINE = re.compile(f"(parallelogram|triangle|hexagon)-?{_SIDES}*", re.IGNORECASE | re.ASCII)
_COPIES = re.compile(r"([0-9]{1,18})(?:-([0-9]{1,18}|any))?")

# Rows are parted by slashes, and a digit is the height of a stack of cubes.
_PENTOMINOES = {
    "F": ".11/11./.1.",
    "I": "11111",
    "L": "1./1./1./11",
    "N": ".1/.1/11/1.",
    "P": "11/11/1.",
    "T": "111/.1./.1.",
    "U": "1.1/111",
    "V": "1../1../111",
    "W": "1../11./.11",
    "X": ".1./111/.1.",
    "Y": ".1/11/.1/.1",
    "Z": "11./.1./.11",
}
_MIRRORED = {f"{name}m": "/".join(_PENTOMINOES[name].split("/")[::-1]) for name in "FLNPYZ"}
_TETROMINOES = {"I4": "1111", "O4": "11/11", "T4": "111/.1.", "S4": ".11/11.", "L4": "1./1./11"}
_SMALL = {"Z4": "11./.11", "J4": ".1/.1/11", "I3": "111", "L3": "1./11", "I2": "11", "I1": "1"}
_SOLID = {"A4": "21/.1", "B4": "12/1.", "P4": "21/1."}
_DRAWINGS = _PENTOMINOES | _MIRRORED | _TETROMINOES | _SMALL | _SOLID | {"V3": _SMALL["L3"]}

_SETS = {
    "pentominoes": [*_PENTOMINOES],
    "one-sided-pentominoes": [*_PENTOMINOES, *_MIRRORED],
    "tetrominoes": [*_TETROMINOES],
    "one-sided-tetrominoes": [*_TETROMINOES, "Z4", "J4"],
    "trominoes": ["I3", "L3"],
    "dominoes": ["I2"],
    "domino": ["I2"],
    "monominoes": ["I1"],
    "monomino": ["I1"],
    "soma": ["V3", "L4", "T4", "S4", *_SOLID],
}
_NAMES = (
    {name.lower(): [name] for name in _DRAWINGS}
    | {f"{name.lower()}5": [name] for name in _PENTOMINOES}
    | _SETS
)


def names_a_box(name: str) -> bool:
    return _BOX.fullmatch(name.strip()) is not None


def names_a_shape(name: str) -> bool:
    return names_a_box(name) or _OUTLINE.fullmatch(name.strip()) is not None


def named_shape(name: str, grid: Grid) -> Shape:
    """The shape called `6x10`, `3x4x5`, `parallelogram-4x9`, `triangle-7` or `hexagon-4`."""
    sides = [int(side) for side in re.findall("[0-9]{1,18}", name)]
    if names_a_box(name):
        return grid.box(*sides)
    outline = _OUTLINE.fullmatch(name.strip())
    match outline[1].lower() if outline else None, sides:
        case "parallelogram", [rows, columns]:
            return grid.parallelogram(rows, columns)
        case "triangle", [side]:
            return grid.triangle(side)
        case "hexagon", [side]:
            return grid.hexagon(side, side, side)
        case "hexagon", [top, right, left]:
            return grid.hexagon(top, right, left)
    raise InputError(
        "expected a board such as 6x10, 3x4x5, parallelogram-4x9, triangle-7, hexagon-4 or "
        f"hexagon-8x2x2, not {shown(name)}"
    )


def board_shape(board: str | Cells, grid: Grid) -> Shape:
    """A board that a caller gives by its name or by its cells."""
    return named_shape(board, grid) if isinstance(board, str) else checked(board, "the board")


def grid_for(names: str | None, grid: str | None) -> Grid:
    """The grid that is asked for, or else that of the pieces with these names."""
    families = (family_of(entry.partition(":")[0]) for entry in _entries(names or ""))
    implied = next((family.grid.name for family in families if family), "square")
    return grid_named(implied if grid is None else grid)


def named_pieces(
    names: str, copies: int | str | None = None, *, grid: str | None = None
) -> list[Piece]:
    """Pieces, sets of them and boxes, between commas, each perhaps with a colon and its copies.

    Where no copies are stated, `copies` applies. Without that there is one of each, except that
    a single piece comes in any number.

    >>> [(piece.name, piece.copies) for piece in named_pieces("trominoes:any, L4:1-3, 2x2")]
    [('I3', (0, None)), ('L3', (0, None)), ('L4', (1, 3)), ('2x2', (1, 1))]
    """
    shapes, cells, lattice = [], 0, grid_for(names, grid)
    for entry in _entries(names):
        head, colon, tail = entry.partition(":")
        for name, shape in _shapes(head, lattice):
            require_few_cells(cells := cells + len(shape))
            shapes.append((name, shape, tail if colon else copies, head.lower()))
    if not shapes:
        raise InputError("expected the names of pieces, such as pentominoes or L4:4")
    unstated = None if len(shapes) == 1 else 1
    return [
        Piece(
            name,
            shape,
            unstated if stated is None else parse_copies(stated),
            grid=lattice.name,
            one_sided=head.startswith("one-sided-"),
        )
        for name, shape, stated, head in shapes
    ]


def parse_copies(copies: int | str) -> Copies:
    """A number of copies written as `4`, `0-3`, `2-any` or `any`."""
    if (text := str(copies)).lower() == "any":
        return None
    if not (match := _COPIES.fullmatch(text.lower())):
        raise InputError(f"expected copies such as 4, 0-3, 2-any or any, not {shown(text)}")
    least, most = match[1], match[2] or match[1]
    return int(least), None if most == "any" else int(most)


def _entries(names: str) -> list[str]:
    if not isinstance(names, str):
        raise InputError(f"expected the names of pieces in one string, not {type(names).__name__}")
    return re.findall(r"[^,\s]+", names)


def _shapes(entry: str, grid: Grid) -> Iterable[tuple[str, Shape]]:
    if names_a_shape(entry):
        return [(entry, named_shape(entry, grid))]
    drawn = _NAMES.get(entry.lower(), [])
    family = None if drawn else family_of(entry)
    if not drawn and not family:
        raise InputError(
            f"there is no piece called {shown(entry)}: expected a set (dominoes to octominoes, "
            "soma, dicubes to hexacubes, dihexes to hexahexes, diamonds to octiamonds), a box such "
            f"as 2x3, or one of {' '.join(_DRAWINGS)}"
        )
    if (own := family.grid.name if family else "square") != grid.name:
        raise InputError(f"{shown(entry)} needs the {own} grid, but this is the {grid.name} grid")
    return family.members() if family else _drawn(drawn)


def _drawn(names: list[str]) -> Iterator[tuple[str, Shape]]:
    for name in names:
        cubes = {
            (layer, row, column)
            for row, line in enumerate(_DRAWINGS[name].split("/"))
            for column, height in enumerate(line.replace(".", "0"))
            for layer in range(int(height))
        }
        yield name, frozenset(cubes if name in _SOLID else (cube[1:] for cube in cubes))
