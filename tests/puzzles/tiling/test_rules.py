"""Every grid and rule against brute force, which works on the centres of cells in space."""

import random
from collections import Counter
from itertools import islice, permutations, product
from math import cos, pi, sin, sqrt

import numpy as np
import pytest

import dancing
from dancing.puzzles.tiling import Piece, Tiling
from tests import soak_tilings

H = sqrt(3) / 2
CENTRES = {
    "square": lambda r, c: (c, r),
    "cube": lambda z, r, c: (c, r, z),
    "hex": lambda r, c: (c - r / 2, r * H),
    "triangle": lambda r, c: ((c - r) / 2, (r + (2 - c % 2) / 3) * H),
}
SIDES = {
    "square": [(2, 3), (3, 3), (2, 4), (1, 5), (2, 2)],
    "cube": [(2, 2, 2), (1, 2, 3), (2, 1, 4)],
    "hex": [(2, 3), (3, 3), (2, 4), (2, 2)],
    "triangle": [(2, 4), (1, 6), (2, 6), (3, 4)],
}


def isometries(grid):
    """The first two are the identity, and the mirror between left and right."""
    if grid == "cube":
        signs = [each[::-1] for each in product((1, -1), repeat=3)]
        return [np.eye(3)[list(axes)] * s for axes in permutations(range(3)) for s in signs]
    turns = np.arange(n := 4 if grid == "square" else 6) * 2 * pi / n
    return [
        np.array([[cos(t), -sin(t)], [sin(t), cos(t)]]) * [s, 1] for t in turns for s in (1, -1)
    ]


def key(point):
    return tuple(round(1000 * x + 0.123) for x in point)


class Space:
    def __init__(self, grid, sides, torus):
        self.centre, self.sides, self.torus = CENTRES[grid], sides, torus
        reach = range(-4, 8) if grid == "cube" else range(-16, 22)
        self.cells = {key(self.centre(*c)): c for c in product(reach, repeat=len(sides))}
        self.up = (1,) * (len(sides) - 1) + (2 if grid == "triangle" else 1,)

    def carried(self, cells, matrix, target):
        """The cells turned, with the first on `target`; None if that is no motion of the grid."""
        probe = [*cells, tuple(np.add(cells[0], [0] * (len(target) - 1) + [1]))]
        points = np.array([self.centre(*cell) for cell in probe]) @ matrix
        points += np.subtract(self.centre(*target), points[0])
        images = [self.cells.get(key(point)) for point in points.tolist()]
        return None if None in images else images[:-1]

    def wrapped(self, cells):
        return [tuple(np.mod(c, self.sides).tolist()) for c in cells] if self.torus else cells

    def forms(self, marks, matrices):
        """Each way that marked cells can lie, near the origin."""
        ways = set()
        for matrix, target in product(matrices, product(*map(range, self.up))):
            if cells := self.carried(list(marks), matrix, target):
                low = np.min(cells, axis=0) // self.up * self.up
                moved = map(tuple, (cells - low).tolist())
                ways.add(frozenset(zip(moved, marks.values(), strict=True)))
        return frozenset(ways)

    def keeps_the_torus(self, matrix):
        zero = (0,) * len(self.sides)
        corners = self.carried([zero, *map(tuple, np.diag(self.sides))], matrix, zero)
        corners = corners or self.carried([zero, *map(tuple, np.diag(self.sides))], matrix, (0, 1))
        return len(set(self.wrapped(corners))) == 1


def random_case(rng, grid):
    sides = rng.choice(SIDES[grid])
    cells = list(product(*map(range, sides)))
    board = [c for c in cells if c in (cells[0], cells[-1]) or rng.random() > 0.08]
    marked = rng.random() < 0.35
    rules = {
        "torus": rng.random() < 0.4,
        "rotations": rng.random() < 0.65,
        "flips": rng.random() < 0.5,
        "spare": rng.random() < 0.5,
        "gaps": len(board) < 9 and rng.random() < 0.2,
        "optional": rng.choice([[], [], board[::2], board[1:-1]]),
        "most_gaps": rng.choice([None, None, 0, 1, 2]),
        "marks": {c: "ab"[sum(c) % 2] for c in board if marked and rng.random() < 0.9},
        "matches": rng.choice([None, None, [("a", "a"), ("a", "b"), ("b", "a")]]),
    }
    pieces = []
    for k in range(rng.randint(1, 3)):
        own = rng.sample(cells[:6], rng.choice([1, 2, 2, 3]))  # which need not touch
        marks = {c: rng.choice("ab") for c in own if marked and rng.random() < 0.7}
        copies = rng.choice([1, 2, (0, 1), (0, 2), None, None, (1, None)])
        name = "square" if grid == "cube" else grid
        pieces.append(Piece(f"p{k}", own, copies, grid=name, marks=marks))
    return Space(grid, sides, rules["torus"]), board, pieces, rules


def supply_of(space, pieces, rules, matrices, area):
    """By its forms, the name and the least and most copies of each piece."""
    supply = {}
    for piece in pieces:
        forms = space.forms({cell: piece.marks.get(cell) for cell in piece.cells}, matrices)
        name, least, most = supply.get(forms, (piece.name, 0, 0))
        least += piece.copies[0] * (not rules["spare"])
        most += area if piece.copies[1] is None else piece.copies[1]
        supply[forms] = name, least, max(least, min(most, area // len(piece.cells)))
    return supply


def places_of(space, forms, board, rules):
    pairs = rules["matches"] or [("a", "a"), ("b", "b")]
    places = set()
    for form, shift in product(forms, product(*map(range, [0] * 3, space.sides, space.up))):
        cells = space.wrapped([tuple(np.add(cell, shift).tolist()) for cell, _ in form])
        met = [(m, rules["marks"].get(c)) for (_, m), c in zip(form, cells, strict=True)]
        if len(set(cells) & set(board)) == len(form) and all(None in p or p in pairs for p in met):
            places.add(frozenset(cells))
    return places


def packings(free, options, optional, gaps):
    if not free:
        yield frozenset()
        return
    first = min(free)
    if gaps and first in optional:
        yield from packings(free - {first}, options, optional, gaps - 1)
    for name, cells in options:
        if first in cells and cells <= free:
            for rest in packings(free - cells, options, optional, gaps):
                yield rest | {(name, cells)}


def symmetries(space, grid, board, supply, placed, traits):
    """Each as a map of cells and of the names of pieces."""
    for matrix in isometries(grid):
        names = {}
        for forms, (name, *copies) in supply.items():
            image = frozenset().union(*(space.forms(dict(form), [matrix]) for form in forms))
            twin, *others = supply.get(image, [None])
            names[name] = twin if others == copies else None
        if any(names[name] is None for name in placed):
            continue
        if space.torus and not space.keeps_the_torus(matrix):
            continue
        for target in board:
            images = space.wrapped(space.carried(board, matrix, target) or [])
            if list(map(traits.get, images)) == list(map(traits.get, board)):
                yield dict(zip(board, images, strict=True)) | names


@pytest.mark.parametrize("grid", CENTRES)
def test_tilings_and_their_classes(grid, seeds=range(60)):
    solvable = 0
    for seed in seeds:
        space, board, pieces, rules = random_case(rng := random.Random(seed), grid)
        matrices = isometries(grid)[: None if rules["rotations"] else 2]
        matrices = [m for m in matrices if rules["flips"] or np.linalg.det(m) > 0]
        supply = supply_of(space, pieces, rules, matrices, len(board))
        options = [(v[0], p) for f, v in supply.items() for p in places_of(space, f, board, rules)]
        optional = board if rules["gaps"] else rules["optional"]
        gaps = len(board) if rules["most_gaps"] is None else rules["most_gaps"]
        found = list(islice(packings(frozenset(board), options, optional, gaps), 3001))
        if len(found) > 3000:
            continue
        expected = [
            packing
            for packing in found
            if all(a <= sum(n == name for n, _ in packing) <= b for name, a, b in supply.values())
        ]
        puzzle = Tiling(board, pieces, **rules)
        assert Counter(solved(puzzle)) == Counter(expected), seed
        if not expected:
            continue
        solvable += 1

        traits = {cell: (cell in optional, rules["marks"].get(cell)) for cell in board}
        moves = list(symmetries(space, grid, board, supply, {name for name, _ in options}, traits))
        classes = [orbit(packing, moves) for packing in solved(puzzle, distinct=True)]
        assert len(set(classes)) == len(classes) and sum(map(len, classes)) == len(expected), seed
        assert dancing.count(puzzle.problem, distinct=True) == len(classes), seed

        for name, cells in sorted(rng.choice(expected), key=str)[:1]:
            if sum(other == cells for _, other in options) == 1:
                laid = Tiling(board, pieces, laid=[cells], **rules)
                assert set(solved(laid)) == {p for p in expected if (name, cells) in p}, seed
    assert solvable > len(seeds) // 5


@pytest.mark.parametrize("make", [soak_tilings.drawn_or_named, soak_tilings.from_burrtools])
def test_a_sample_of_the_soak(make, monkeypatch):
    monkeypatch.setattr(soak_tilings, "MOST_STEPS", 1000)
    verdicts = [soak_tilings.verdict(make, seed) for seed in range(90, 130)]
    assert {*verdicts} <= {"solvable", "impossible", "too long"} and verdicts.count("solvable") > 8


def test_a_large_torus_has_too_many_symmetries_to_count_classes():
    problem = Tiling("50x50", "I1", torus=True).problem
    with pytest.raises(dancing.InputError, match="too many symmetries"):
        dancing.count(problem, distinct=True)


def solved(puzzle, **keywords):
    layouts = map(puzzle.decode, dancing.solutions(puzzle.problem, **keywords))
    return [frozenset((n, frozenset(cells)) for n, cells in each.placements) for each in layouts]


def orbit(packing, moves):
    return frozenset(
        frozenset((to[name], frozenset(map(to.get, cells))) for name, cells in packing)
        for to in moves
    )
