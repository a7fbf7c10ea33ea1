"""Boards and pieces by name: `6x10`, `pentominoes`, `L4:4`."""

import re
from collections.abc import Iterator

from dancing import InputError
from dancing.puzzles.kit import shown
from dancing.puzzles.tiling.geometry import Shape, box
from dancing.puzzles.tiling.piece import Copies, Piece, require_few_cells

_BOX = re.compile("[0-9]{1,18}( *[xX\N{MULTIPLICATION SIGN}] *[0-9]{1,18})+")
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


def named_box(name: str) -> Shape:
    """The box called `6x10` or `3x4x5`."""
    if not names_a_box(name):
        raise InputError(f"expected a board such as 6x10 or 3x4x5, not {shown(name)}")
    return box(*map(int, re.findall("[0-9]+", name)))


def named_pieces(names: str, copies: int | str | None = None) -> list[Piece]:
    """Pieces, sets of them and boxes, between commas, each perhaps with a colon and its copies.

    Where no copies are stated, `copies` applies. Without that there is one of each, except that
    a single piece comes in any number.

    >>> [(piece.name, piece.copies) for piece in named_pieces("trominoes:any, L4:1-3, 2x2")]
    [('I3', (0, None)), ('L3', (0, None)), ('L4', (1, 3)), ('2x2', (1, 1))]
    """
    shapes, cells = [], 0
    for entry in re.findall(r"[^,\s]+", names):
        head, colon, tail = entry.partition(":")
        for name, shape in _shapes(head):
            require_few_cells(cells := cells + len(shape))
            shapes.append((name, shape, tail if colon else copies))
    if not shapes:
        raise InputError("expected the names of pieces, such as pentominoes or L4:4")
    unstated = None if len(shapes) == 1 else 1
    return [
        Piece(name, shape, unstated if stated is None else parse_copies(stated))
        for name, shape, stated in shapes
    ]


def parse_copies(copies: int | str) -> Copies:
    """A number of copies written as `4`, `0-3`, `2-any` or `any`."""
    if (text := str(copies)).lower() == "any":
        return None
    if not (match := _COPIES.fullmatch(text.lower())):
        raise InputError(f"expected copies such as 4, 0-3, 2-any or any, not {shown(text)}")
    least, most = match[1], match[2] or match[1]
    return int(least), None if most == "any" else int(most)


def _shapes(entry: str) -> Iterator[tuple[str, Shape]]:
    if names_a_box(entry):
        yield entry, named_box(entry)
        return
    if entry.lower() not in _NAMES:
        raise InputError(
            f"there is no piece called {shown(entry)}: expected pentominoes, tetrominoes, "
            f"trominoes, dominoes, soma, a box such as 2x3, or one of {' '.join(_DRAWINGS)}"
        )
    for name in _NAMES[entry.lower()]:
        cubes = {
            (layer, row, column)
            for row, line in enumerate(_DRAWINGS[name].split("/"))
            for column, height in enumerate(line.replace(".", "0"))
            for layer in range(int(height))
        }
        yield name, frozenset(cubes if name in _SOLID else (cube[1:] for cube in cubes))
