"""Tilings and random symmetric problems, made without the puzzles' code."""

import random
import warnings
from contextlib import suppress
from itertools import product

import dancing

DOMINO = ["xx"]
TETROMINOES = ["xxxx", "xx xx", "xxx x", "xxx .x", "xx .xx"]


def turns(drawing):
    cells = [(r, c) for r, row in enumerate(drawing.split()) for c, x in enumerate(row) if x == "x"]
    found = set()
    for down, across, swap in product((1, -1), (1, -1), (1, -1)):
        moved = [(down * r, across * c)[::swap] for r, c in cells]
        top, left = map(min, zip(*moved, strict=True))
        found.add(tuple(sorted((r - top, c - left) for r, c in moved)))
    return sorted(found)


def tiling(height, width, pieces, *, shuffled=False, symmetric=False):
    """Any number of each piece, free to turn and flip."""
    cells = list(product(range(height), range(width)))
    options = [
        [(top + r, left + c) for r, c in shape]
        for top, left in cells
        for piece in pieces
        for shape in turns(piece)
        if all(top + r < height and left + c < width for r, c in shape)
    ]
    if shuffled:
        random.Random(1).shuffle(cells)
        random.Random(2).shuffle(options)
    problem = dancing.Problem.from_options(options, primary=cells)
    moves = [lambda r, c: (height - 1 - r, c), lambda r, c: (r, width - 1 - c)]
    moves += [lambda r, c: (c, r)] * (height == width)
    mappings = [{cell: move(*cell) for cell in cells} for move in moves]
    return problem.with_symmetries(*mappings) if symmetric else problem


def symmetric_problem(rng):
    """A small problem with colours, bounds and repeated options, and its group of item mappings."""
    size = rng.randint(2, 4)
    generators = [tuple(rng.sample(range(size), size)) for _ in range(rng.randint(1, 2))]
    group = [tuple(range(size))]
    for known in group:
        group += {tuple(g[k] for k in known) for g in generators} - set(group)
    mappings = {g: {(kind, k): (kind, g[k]) for kind in "pqs" for k in range(size)} for g in group}

    builder = dancing.Builder()
    bounds = [1, 1, 1, (0, 1), (1, 2), 2, (0, 9), (1, 9)]
    builder.primary(*[("p", k) for k in range(size)], times=rng.choice(bounds))
    builder.primary(*[("q", k) for k in range(size)], times=rng.choice([1, (0, 1), (0, 2), (0, 9)]))
    builder.primary("hub", times=rng.choice([1, 2, (0, 3), (2, 4), (0, 99), (0, 99)]))
    builder.secondary("core", *[("s", k) for k in range(size)])
    options = []
    for _ in range(rng.randint(2, 8)):
        items = [(kind, k) for kind in "ppqs" for k in range(size) if rng.random() < 0.5 / size]
        items += [item for item in ("hub", "core") if rng.random() < 0.3]
        paint = {i: rng.choice("rrg ").strip() if i == "core" or i[0] == "s" else "" for i in items}
        orbit = {frozenset((m.get(i, i), c) for i, c in paint.items()) for m in mappings.values()}
        if len(options) + len(orbit) <= 10:
            options += sorted((sorted(o, key=repr) for o in orbit), key=repr)
    rng.shuffle(options)
    for option in options:
        builder.option([item for item, _ in option], colors={i: c for i, c in option if c})
    with warnings.catch_warnings(action="ignore"):
        problem = builder.build().with_symmetries(*[mappings[g] for g in generators])
    if options and rng.random() < 0.3:
        with suppress(dancing.InputError):
            chosen = [rng.sample(range(len(options)), rng.randint(0, 1)) for _ in "ie"]
            problem = problem.restrict(*chosen)
    return problem, list(mappings.values())


def classes(problem, mappings, solutions):
    """The solutions in classes, under the mappings that preserve the problem's restriction."""
    options = map(problem.option, range(problem.option_count))
    shapes = [frozenset((item, o.colors.get(item)) for item in o.items) for o in options]
    copies = [(shape, shapes[:k].count(shape)) for k, shape in enumerate(shapes)]
    moves = [
        [copies.index((frozenset((m.get(i, i), c) for i, c in shape), n)) for shape, n in copies]
        for m in mappings
    ]

    def image(move, numbers):
        return tuple(sorted(move[k] for k in numbers))

    fixed = problem.included, problem.excluded
    moves = [move for move in moves if all(image(move, numbers) == numbers for numbers in fixed)]
    return {frozenset(image(move, solution) for move in moves) for solution in solutions}


def matchings(side):
    """Sets of a grid's edges that share no point, at a cost of 1 for each edge."""
    builder, points = dancing.Builder(), [(r, c) for r in range(side) for c in range(side)]
    builder.primary(*points, times=(0, 1))
    for r, c in points:
        for other in (r, c + 1), (r + 1, c):
            if max(other) < side:
                builder.option([(r, c), other], cost=1)
    return builder.build()
