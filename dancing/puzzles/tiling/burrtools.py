"""BurrTools' .xmpuzzle files, on the cubic grid."""

import re
from itertools import product
from math import prod
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from dancing import InputError
from dancing.puzzles.kit import Text, require_within, shown, whole_number
from dancing.puzzles.tiling.geometry import MOST_CELLS, Cell, Shape, require_few_cells
from dancing.puzzles.tiling.piece import Piece

MOST_TAGS = 500_000

_GRIDS = {1: "triangular prisms", 2: "spheres", 3: "rhombic cells", 4: "tetrahedra and octahedra"}
_NO_LIMIT = 0xFFFFFFFF


class Voxels(NamedTuple):
    cells: Shape
    variable: list[Cell]
    colors: dict[Cell, int]


def read_problem(text: Text, choice: int | str | None) -> dict[str, Any]:
    """The board, the pieces and the rules of one problem, as arguments of `Tiling`."""
    with text.at(None):
        puzzle = _parsed(text.string)
        if puzzle.tag != "puzzle":
            raise InputError(f"expected a BurrTools <puzzle>, but this XML is {shown(puzzle.tag)}")
        for grid in puzzle.findall("gridType"):
            if kind := _number(grid, "type"):
                name = _GRIDS.get(kind, "unknown cells")
                raise InputError(f"only the grid of cubes is read, and type {kind} is of {name}")
        problem = _chosen(puzzle.findall("problems/problem"), choice)
        shapes = puzzle.findall("shapes/voxel")
        result = problem.find("result")
        if result is None or _number(result, "id") == _NO_LIMIT:
            raise InputError("the problem has no result shape")
        board, pieces = _voxels(shapes, _number(result, "id")), _pieces(problem, shapes)
        pairs = problem.findall("bitmap/pair")  # here alone, colours are counted from 0
        ranged = any(least != most for least, most in (piece.copies for piece in pieces))
        return {
            "board": board.cells,
            "pieces": pieces,
            "optional": board.variable,
            "most_gaps": _number(problem, "maxHoles", _NO_LIMIT) if ranged else None,
            "marks": board.colors if puzzle.find("colors/color") is not None else None,
            "matches": [(_number(p, "piece") + 1, _number(p, "result") + 1) for p in pairs],
        }


def _pieces(problem: Element, shapes: list[Element]) -> list[Piece]:
    pieces, size = [], 0
    for part in problem.findall("shapes/shape"):
        number = _number(part, "id")
        cells, variable, colors = _voxels(shapes, number)
        if variable:
            raise InputError(f"shape {number + 1} is a piece, so it cannot have variable cells")
        require_few_cells(size := size + len(cells))
        ranged = "count" not in part.attrib and {"min", "max"} & part.attrib.keys()
        copies = (
            (_number(part, "min"), _number(part, "max")) if ranged else _number(part, "count", 1)
        )
        pieces.append(Piece(f"shape-{number + 1}", cells, copies, marks=colors))
    if not pieces:
        raise InputError("the problem has no pieces")
    return pieces


def _chosen(problems: list[Element], choice: int | str | None) -> Element:
    if not problems:
        raise InputError("the file sets no problem")
    names = [problem.get("name", "") for problem in problems]
    if choice is None and len(problems) == 1:
        return problems[0]
    if 1 <= (number := whole_number(str(choice)) or 0) <= len(problems):
        return problems[number - 1]
    if choice is not None and names.count(str(choice)) == 1:
        return problems[names.index(str(choice))]
    listed = [f"{k} {shown(name)}" if name else str(k) for k, name in enumerate(names[:20], 1)]
    more = f", and so on to {len(names)}" * (len(names) > len(listed))
    raise InputError(f"--problem must choose one of its problems: {', '.join(listed)}{more}")


def _voxels(shapes: list[Element], number: int) -> Voxels:
    name = f"shape {number + 1}"
    if number >= len(shapes):
        raise InputError(f"the problem uses {name}, but the file has {len(shapes)} shapes")
    voxel = shapes[number]
    sides = [_number(voxel, axis) for axis in "zyx"]
    require_within(max(prod(sides), *sides), MOST_CELLS, f"cells in the box around {name}")
    content = (voxel.text or "").translate(dict.fromkeys(b" \t\n"))
    if stray := re.search(r"[^#+_0-9]|^[0-9]|[0-9]{3}", content):
        raise InputError(f"{name}: expected #, + or _ and perhaps a colour, not {shown(stray[0])}")
    if (found := sum(map(content.count, "#+_"))) != prod(sides):
        raise InputError(f"{name}: expected {prod(sides)} cells, but found {found}")
    places: list[Cell] = [(z, -y, x) for z, y, x in product(*map(range, sides))]  # y runs upwards
    states = zip(places, re.findall("([#+_])([0-9]*)", content), strict=True)
    if not (cells := {cell: state for cell, state in states if state[0] != "_"}):
        raise InputError(f"{name} has no cells")
    variable = [cell for cell, (state, _) in cells.items() if state == "+"]
    colors = {cell: int(color) for cell, (_, color) in cells.items() if int(color or 0)}
    return Voxels(frozenset(cells), variable, colors)


def _number(element: Element, key: str, default: int | None = None) -> int:
    value = element.get(key)
    number = default if value is None else whole_number(value.strip())
    if number is None or number < 0:
        found = "none" if value is None else shown(value)
        raise InputError(f"<{element.tag}> needs a whole number as {key}, but has {found}")
    return number


def _parsed(xml: str) -> Element:
    """Without the stored solutions, which may be most of the file, and with no entities."""
    if "<!DOCTYPE" in xml:
        raise InputError("expected a BurrTools <puzzle>, but found a DOCTYPE")
    first, *others = xml.lstrip().split("<solutions>")
    xml = first + "".join(other.partition("</solutions>")[2] for other in others)
    require_within(xml.count("<") + xml.count("="), MOST_TAGS, "XML tags and attributes")
    try:
        return fromstring(xml)
    except ParseError as error:
        raise InputError(f"the XML is broken: {error}") from None
