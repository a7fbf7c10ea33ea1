"""A board or a set of pieces, however written, reads as itself or is refused: never as another."""

import io
import random
from collections import Counter
from itertools import product

import pytest

import dancing
from dancing.puzzles import tiling

BETWEEN = ["", "", " ", "  ", ",", ";", "\t", ", "]
NAMES = ["A", "7", "Tee", "Piece 2", "P1", "L-shape", "x:", "two words:", "# a note"]


def at_origin(cells):
    least = [min(axis) for axis in zip(*cells, strict=True)]
    return frozenset(tuple(a - b for a, b in zip(cell, least, strict=True)) for cell in cells)


def grown(rng, dimension, size):
    """A connected shape, which takes up all its dimensions if it is solid."""
    cells = [(0, 0)] if dimension == 2 else [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    while len(set(cells)) < size:
        cell = list(rng.choice(cells))
        cell[rng.randrange(dimension)] += rng.choice((1, -1))
        cells.append(tuple(cell))
    return at_origin(cells)


def rows(shape, mark, hole, between):
    """By layer: its lines."""
    cubes = {(0, *cell)[-3:] for cell in shape}
    depth, height, width = (range(max(axis) + 1) for axis in zip(*cubes, strict=True))
    return [
        [between.join(mark if (z, r, c) in cubes else hole for c in width) for r in height]
        for z in depth
    ]


def barred(layers):
    return [" | ".join(parts) for parts in zip(*layers, strict=True)]


def saved(rng, lines):
    margin, end = rng.choice(["", "", "  "]), rng.choice(["\n", "\r\n", " \n"])
    return rng.choice(["", "\n", "\ufeff"]) + "".join(margin + line + end for line in lines)


def board_written(rng):
    """A board, its text, and the keywords that say how it was written."""
    shape = grown(rng, dimension := rng.choice([2, 2, 3]), rng.randint(4, 14))
    mark, between = rng.choice("#X1*\N{FULL BLOCK}"), rng.choice(BETWEEN)
    hole = rng.choice("..-_0o" + " " * (dimension == 2))
    keywords = {"holes": hole, "spaced": bool(between)}
    if dimension == 2:
        if hole != " " and rng.random() < 0.3:
            shape = at_origin(rng.sample(sorted(shape), 3))  # which may fall apart
        lines = rows(shape, mark, hole, between)[0]
    elif (way := rng.randrange(4)) == 0:
        lines = barred(rows(shape, mark, hole, rng.choice(["", " "])))
    elif way == 1:
        lines = [line for layer in rows(shape, mark, hole, between) for line in [*layer, ""]]
        keywords["layers"] = True
    elif way == 2:
        lines = [line.replace("|", " ") for line in barred(rows(shape, mark, hole, ""))]
        keywords |= {"layers": True, "spaced": False}
    else:
        heights = Counter(cell[1:] for cell in shape)
        shape = frozenset((z, *cell) for cell, height in heights.items() for z in range(height))
        down, across = (range(max(axis) + 1) for axis in zip(*heights, strict=True))
        lines = [between.join(str(heights[r, c] or ".") for c in across) for r in down]
        keywords |= {"heights": True, "holes": "."}
    title = rng.choice([[], [], [], ["Board:"], ["# my board"]]) * (not between.strip(" "))
    return shape, saved(rng, title + lines), keywords


def pieces_written(rng):
    shapes = [
        grown(rng, rng.choice([2, 2, 3]), rng.randint(2, 6)) for _ in range(rng.randint(1, 4))
    ]
    between, named = rng.choice(["", "", " "]), rng.random() < 0.5
    marks = rng.choice(["####", "xxxx", "****", "####" if named else "ABCD"])
    blocks = []
    for shape, mark in zip(shapes, marks, strict=False):
        hole = rng.choice(". " if len(min(shape)) == 2 else ".-")
        blocks.append([rng.choice(NAMES)] * named + barred(rows(shape, mark, hole, between)))
    lines = [line for block in blocks for line in [*block, ""]]
    if not named and all(len(min(shape)) == 2 for shape in shapes) and rng.random() < 0.5:
        places = product(range(6), blocks)  # side by side
        cells = [block[r].ljust(14) if r < len(block) else " " * 14 for r, block in places]
        lines = ["".join(cells[k : k + len(blocks)]) for k in range(0, len(cells), len(blocks))]
    return shapes, saved(rng, lines), {"spaced": bool(between)}


def check_board(seed, path):
    """Whether it needed no keywords."""
    shape, text, keywords = board_written(random.Random(seed))
    path.write_text(text, encoding="utf-8", newline="")
    assert tiling.read(None, board=path, pieces="I2", **keywords).board == shape, seed
    try:
        assert tiling.read(None, board=path, pieces="I2").board == shape, seed
    except dancing.InputError:
        return False
    return True


def check_pieces(seed, path):
    shapes, text, keywords = pieces_written(random.Random(seed))

    def read(**keywords):
        return [p.cells for p in tiling.read(io.StringIO(text), board="2x2x2", **keywords).pieces]

    assert read(**keywords) == shapes, seed
    try:
        assert read() == shapes, seed
    except dancing.InputError:
        return False
    return True


@pytest.mark.parametrize("check", [check_board, check_pieces])
def test_what_is_written_reads_as_itself(check, tmp_path):
    assert sum(check(seed, tmp_path / "board.txt") for seed in range(300)) > 150


@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        *(("2x2", "dominoes"), ("3x3", "L3:2"), ("3x20", "pentominoes"), ("3x3x3", "soma")),
        *(("2x3", "L4,I2"), ("2x3", "L4,I1:2")),
        *(("triangle-4", "dominoes:4"), ("hexagon-2", "trihexes:0-1"), ("hexagon-1", "diamonds")),
    ],
)
def test_a_printed_solution_is_its_board(tmp_path, board, pieces):
    puzzle = tiling.Tiling(board, pieces, gaps=board in ("triangle-4", "3x3", "hexagon-2"))
    layout = puzzle.decode(dancing.solve(puzzle.problem))
    (path := tmp_path / "board.txt").write_text(str(layout))
    holes = "-" if "-" not in str(layout) and "." in str(layout) else None  # or a dot is a hole
    assert tiling.read(None, board=path, pieces=pieces, holes=holes).board == puzzle.board
