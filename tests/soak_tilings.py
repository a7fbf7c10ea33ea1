"""Random tilings against a plain enumerator: `python -m tests.soak_tilings`.

The enumerator shares no code with ours. A cell is the point at its centre, in whole numbers, and a
motion is a signed permutation of the axes: hexagons and triangles lie in the plane x + y + z = 0.
"""

import argparse
import io
import random
import sys
from collections import Counter
from itertools import combinations, permutations, product
from math import prod
from operator import add, sub
from typing import NamedTuple

import dancing
from dancing.puzzles import tiling

MOST_STEPS = 20_000  # of the enumerator, after which a case is passed over
BOXES = {
    "square": [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (4, 4), (2, 6)],
    "cube": [(1, 2, 2), (1, 2, 3), (2, 2, 2), (2, 2, 3), (1, 3, 3)],
    "hex": [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4)],
    "triangle": [(2, 4), (1, 8), (2, 6), (3, 4), (3, 6)],
}
SETS = {  # with the cells of a member
    "square": {"dominoes": 2, "trominoes": 3, "tetrominoes": 4, "pentominoes": 5},
    "cube": {"dicubes": 2, "tricubes": 3, "tetracubes": 4},
    "hex": {"dihexes": 2, "trihexes": 3, "tetrahexes": 4},
    "triangle": {"diamonds": 2, "triamonds": 3, "tetriamonds": 4, "pentiamonds": 5},
}


class Supply(NamedTuple):
    """A piece: the mark, or None, at each of its points."""

    marks: dict
    least: int
    most: int
    flips: bool


class Case(NamedTuple):
    grid: str
    board: dict  # by point: its mark, or None
    optional: set
    gaps: int  # the most
    supplies: list
    matches: set
    rotations: bool = True
    mirrors_apart: bool = False
    marks_show: bool = False


class TooLong(Exception):
    pass


def centre(grid, cell):
    if grid in ("square", "cube"):
        return cell
    row, column = cell
    if grid == "triangle":  # in thirds of a side
        row, column = 3 * row + 2 - column % 2, 3 * (column // 2) + 1 + column % 2
    return row, -column, column - row


def motions(grid, flips, rotations=True):
    """Each as its axes and their signs."""
    if not rotations:  # the identity, and the mirror between left and right
        mirror = {"square": ((0, 1), (1, -1)), "cube": ((0, 1, 2), (1, 1, -1))}
        size = 2 if grid == "square" else 3
        return [(range(size), (1,) * size), mirror.get(grid, ((0, 2, 1), (1, 1, 1)))][: 1 + flips]
    size, cubic = 2 if grid == "square" else 3, grid in ("square", "cube")
    signs = list(product((1, -1), repeat=size)) if cubic else [(1, 1, 1), (-1, -1, -1)]
    return [
        (axes, each)
        for axes, each in product(permutations(range(size)), signs)
        if flips or (-1) ** sum(a > b for a, b in combinations(axes, 2)) * prod(each * cubic) > 0
    ]


def turned(point, motion):
    return tuple(point[axis] * sign for axis, sign in zip(*motion, strict=True))


def form(grid, marks, motion):
    """Marked points after a motion, shifted to the origin by a shift that keeps the grid."""
    moved = {turned(point, motion): mark for point, mark in marks.items()}
    origin = min(moved)
    if grid == "triangle":
        a, b = origin[0] // 3 * 3, origin[1] // 3 * 3
        origin = a, b, -a - b
    return frozenset((tuple(map(sub, point, origin)), mark) for point, mark in moved.items())


def carried(grid, points, target):
    """The shift that puts the least of the points on the target, if it keeps the grid."""
    shift = tuple(map(sub, target, min(points)))
    return None if grid == "triangle" and shift[0] % 3 else shift


def near(grid, point):
    if grid in ("square", "cube"):
        steps = [s for s in product((-1, 0, 1), repeat=len(point)) if sum(map(abs, s)) == 1]
    elif grid == "hex":
        steps = permutations((1, 0, -1))
    else:
        steps = set(permutations((2, -1, -1) if point[0] % 3 == 2 else (-2, 1, 1)))
    return [tuple(map(add, point, step)) for step in steps]


def polyforms(grid, size, mirrored):
    """One of each connected shape, where mirror images are two if `mirrored`."""
    shapes = [{centre(grid, (0,) * len(BOXES[grid][0])): None}]
    for _ in range(size - 1):
        grown = (
            s | {new: None} for s in shapes for p in s for new in near(grid, p) if new not in s
        )
        moves = motions(grid, not mirrored)
        shapes = {frozenset(form(grid, s, m) for m in moves): s for s in grown}.values()
    return list(shapes)


def kinds_of(case):
    """By its forms: the least and most copies of a piece."""
    kinds = {}
    for marks, least, most, flips in case.supplies:
        moves = motions(case.grid, flips, case.rotations)
        forms = frozenset(form(case.grid, marks, motion) for motion in moves)
        least, most = map(add, (least, most), kinds.get(forms, (0, 0)))
        kinds[forms] = least, max(least, min(most, len(case.board) // len(marks)))
    return kinds


def placements_of(case, kinds):
    """Each as its kind, and its points with the marks that tell it from others."""
    found = set()
    for forms, (_, most) in kinds.items():
        for marks, target in product(map(dict, forms), case.board):
            if most and (shift := carried(case.grid, marks, target)):
                laid = {tuple(map(add, point, shift)): mark for point, mark in marks.items()}
                met = [(mark, case.board.get(point)) for point, mark in laid.items()]
                if laid.keys() <= case.board.keys() and all(
                    None in pair or pair in case.matches for pair in met
                ):
                    shown = laid if case.marks_show else dict.fromkeys(laid)
                    found.add((forms, frozenset(shown.items())))
    return found


def tilings(case, kinds, placements):
    found, steps, by_first = [], iter(range(MOST_STEPS)), {}
    for placement in placements:
        points = frozenset(dict(placement[1]))
        by_first.setdefault(min(points), []).append((placement, points))

    def extend(free, gaps, chosen):
        if next(steps, None) is None:
            raise TooLong
        used = Counter(kind for kind, _ in chosen)
        if not free:
            if all(used[kind] >= least for kind, (least, _) in kinds.items()):
                found.append(frozenset(chosen))
            return
        first = min(free)
        if gaps and first in case.optional:
            extend(free - {first}, gaps - 1, chosen)
        for placement, points in by_first.get(first, ()):
            if points <= free and used[placement[0]] < kinds[placement[0]][1]:
                extend(free - points, gaps, [*chosen, placement])

    extend(frozenset(case.board), case.gaps, [])
    return found


def symmetries(case, kinds, placements):
    """Each as a map of the placements."""
    traits = {point: (mark, point in case.optional) for point, mark in case.board.items()}
    for motion in motions(case.grid, not case.mirrors_apart):
        images = {point: turned(point, motion) for point in traits}
        if not (shift := carried(case.grid, images.values(), min(traits))):
            continue
        to = {point: tuple(map(add, image, shift)) for point, image in images.items()}
        twins = {
            forms: frozenset(form(case.grid, dict(each), motion) for each in forms)
            for forms in {forms for forms, _ in placements}
        }
        if all(traits.get(to[point]) == traits[point] for point in to) and all(
            kinds.get(twin) == kinds[forms] for forms, twin in twins.items()
        ):
            yield {
                (forms, marks): (twins[forms], frozenset((to[point], m) for point, m in marks))
                for forms, marks in placements
            }


def enumerated(case):
    """How many tilings there are, and how many classes of them."""
    kinds = kinds_of(case)
    placements = placements_of(case, kinds)
    found, moves = tilings(case, kinds, placements), list(symmetries(case, kinds, placements))
    classes = {frozenset(frozenset(map(to.get, each)) for to in moves) for each in found}
    return len(found), len(classes)


def random_board(rng, grid, marks):
    cells = list(product(*map(range, rng.choice(BOXES[grid]))))
    if rng.random() < 0.3:
        cells.remove(rng.choice(cells))
    paint = rng.choice(
        [
            lambda cell: None,
            lambda cell: marks[sum(cell) % len(marks)],
            lambda cell: rng.choice([*marks, None, None]),
        ]
    )
    return {cell: paint(cell) for cell in cells}


def random_piece(rng, grid, board, marks):
    """Some cells of the board, which mostly touch."""
    cells, loose = [rng.choice(list(board))], rng.random() < 0.1
    for _ in range(rng.choice([0, 1, 1, 2, 2, 3])):
        beside = {point for cell in cells for point in near(grid, centre(grid, cell))}
        others = [c for c in board if c not in cells and (loose or centre(grid, c) in beside)]
        cells += rng.sample(others, min(1, len(others)))
    return {cell: rng.choice([*marks, None]) for cell in cells}


def at_centres(grid, marks):
    return {centre(grid, cell): mark for cell, mark in marks.items()}


def random_copies(rng):
    return rng.choice([(1, 1), (2, 2), (0, 1), (0, 2), (1, 20), (0, 20), (0, 20), (0, 20)])


def drawn_or_named(rng):
    """Pieces given by their cells or by the names of sets, under any rules."""
    grid = rng.choice(list(BOXES))
    marks = rng.choice(["ab", "ab", [None], [None], [None]])
    board = random_board(rng, grid, marks)
    rules = {
        "flips": rng.choice([None, None, None, True, False]),
        "rotations": True,
        "spare": rng.random() < 0.5,
        "optional": rng.choice([[], [], list(board)[::2], list(board)]),
        "most_gaps": rng.choice([None, 1, 2]),
        "mirrors_apart": rng.random() < 0.15,
        "matches": rng.choice([None, None, {("a", "a"), ("a", "b"), ("b", "a")}]),
        "marks": {cell: mark for cell, mark in board.items() if mark},
    }
    own_grid, pieces, shapes = "square" if grid == "cube" else grid, [], []
    if rng.random() < 0.5:
        for name, size in rng.sample(list(SETS[grid].items()), rng.randint(1, 2)):
            sided = rng.random() < 0.6 or rules["flips"] is False  # or which hand would it be?
            least, most = rng.choice([(0, 1), (0, 2), (0, 20), (0, 20), (1, 1)])
            pieces += tiling.named_pieces(f"{'one-sided-' * sided}{name}:{least}-{most}")
            members = polyforms(grid, size, sided or grid == "cube")
            shapes += [(member, least, most, sided) for member in members]
    else:
        rules["rotations"] = rng.random() < 0.75
        for k in range(rng.randint(1, 3)):
            own, copies = random_piece(rng, grid, board, marks), random_copies(rng)
            marked = {cell: mark for cell, mark in own.items() if mark}
            pieces.append(tiling.Piece(f"p{k}", own, copies, grid=own_grid, marks=marked))
            shapes.append((at_centres(grid, own), *copies, False))
    usual, flips = grid != "cube" and rules["rotations"], rules["flips"]
    supplies = [
        Supply(
            own, least * (not rules["spare"]), most, usual and not sided if flips is None else flips
        )
        for own, least, most, sided in shapes
    ]
    case = Case(
        grid,
        at_centres(grid, board),
        {centre(grid, cell) for cell in rules["optional"]},
        rules["most_gaps"] or len(board),
        supplies,
        rules["matches"] or {("a", "a"), ("b", "b")},
        rules["rotations"],
        rules["mirrors_apart"],
    )
    return case, tiling.Tiling(board, pieces, **rules)


def voxels(marks, variable=()):
    """As BurrTools writes a shape. Every one is mirrored alike, which changes no count."""
    z, y, x = sides = [max(axis) + 1 for axis in zip(*marks, strict=True)]
    states = [
        ("+" if cell in variable else "#") + str(marks[cell] or "") if cell in marks else "_"
        for cell in product(*map(range, sides))
    ]
    return f'<voxel x="{x}" y="{y}" z="{z}" type="0">{"".join(states)}</voxel>'


def from_burrtools(rng):
    colours = rng.choice([[1], [1, 2], [1, 2], [None]])
    board = random_board(rng, "cube", colours)
    variable = rng.choice([[], [], list(board)[::2], list(board)])
    supplies = [
        Supply(random_piece(rng, "cube", board, colours), *random_copies(rng), False)
        for _ in range(rng.randint(1, 3))
    ]
    matches, holes = {p for p in product((1, 2), (1, 2)) if rng.random() < 0.7}, rng.randint(0, 4)
    shapes = voxels(board, variable) + "".join(voxels(each.marks) for each in supplies)
    parts = (f'<shape id="{k}" min="{s.least}" max="{s.most}"/>' for k, s in enumerate(supplies, 1))
    pairs = (f'<pair piece="{a - 1}" result="{b - 1}"/>' for a, b in sorted(matches))
    xml = f"""<puzzle version="2"><gridType type="0"/><colors><color/><color/></colors>
        <shapes>{shapes}</shapes><problems><problem maxHoles="{holes}">
        <shapes>{"".join(parts)}</shapes><result id="0"/><bitmap>{"".join(pairs)}</bitmap>
        </problem></problems></puzzle>"""
    gaps = holes if any(each.least < each.most for each in supplies) else len(board)
    case = Case("cube", board, set(variable), gaps, supplies, matches, marks_show=True)
    return case, tiling.read(io.StringIO(xml))


def verdict(make, seed):
    """Whether a case is "solvable", "impossible" or "too long"; or else what went wrong."""
    case, puzzle = make(random.Random(seed))
    try:
        total, classes = enumerated(case)
    except TooLong:
        return "too long"
    problem = puzzle.problem
    counts = dancing.count(problem), dancing.count(problem, distinct=True)
    listed = sum(1 for _ in dancing.solutions(problem, distinct=True))
    if (*counts, listed) != (total, classes, classes):
        return f"wrong: {total} in {classes} classes, not {counts} with {listed} listed"
    return "solvable" if total else "impossible"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=5000, help="of each kind")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="of the first")
    arguments = parser.parse_args()
    print(f"seed {arguments.seed}", flush=True)
    failed = False
    for make in drawn_or_named, from_burrtools:
        tally = Counter()
        for seed in range(arguments.seed, arguments.seed + arguments.cases):
            kind, _, fault = verdict(make, seed).partition(": ")
            tally[kind] += 1
            if fault:
                failed = True
                print(f"{make.__name__}, --seed {seed} --cases 1: expected {fault}", flush=True)
        print(make.__name__, dict(tally), flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
