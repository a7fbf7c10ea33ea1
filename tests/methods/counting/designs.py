"""Problems with large groups, and random ones whose classes brute force can find."""

import random
import warnings
from collections import Counter
from contextlib import suppress
from itertools import combinations, permutations, product

import dancing


def shuffled(options, seed=1):
    rng = random.Random(seed)
    options = [["_".join(map(str, item)) for item in option] for option in options]
    items = sorted({item for option in options for item in option})
    rng.shuffle(options)
    rng.shuffle(items)
    return dancing.Problem.from_options(options, primary=items)


def steiner(points):
    return shuffled(combinations(triple, 2) for triple in combinations(range(points), 3))


def latin(order):
    cells = product(range(order), repeat=3)
    return shuffled([("p", r, c), ("r", r, s), ("c", c, s)] for r, c, s in cells)


def factorisations(points):
    def matchings(left):
        for other in left[1:]:
            for rest in matchings([each for each in left[1:] if each != other]):
                yield [(left[0], other), *rest]
        yield from [[]] * (not left)

    return shuffled(matchings(list(range(points))))


def partitions(size):
    members = [("m", k) for k in range(size)]
    return shuffled(part for k in range(size) for part in combinations(members, k + 1))


def pigeons(holes):
    """One more than there are holes."""
    options = product(range(holes + 1), range(-holes, 0))
    return dancing.Problem.from_options(options, secondary=range(-holes, 0))


def undeclared(rng):
    """At most six items, with colours, bounds, costs, twins and restrictions, in a few orbits."""
    primary, secondary = list(range(rng.randint(2, 4))), list(range(4, 4 + rng.randint(0, 2)))
    moves = [
        {
            a: b
            for part in (primary, secondary)
            for a, b in zip(part, rng.sample(part, len(part)), strict=True)
        }
        for _ in range(rng.randint(1, 2))
    ]
    builder, bounds = dancing.Builder(), [1, 1, 1, 1, (0, 1), (1, 2), 2, (0, 2), (1, 9)]
    usual = rng.choice(bounds)
    for item in primary:
        builder.primary(item, times=usual if rng.random() < 0.9 else rng.choice(bounds))
    builder.secondary(*secondary)
    options, priced = [], rng.random() < 0.2
    for _ in range(rng.randint(2, 7)):
        entries = [(item, None) for item in rng.sample(primary, rng.choice((1, 1, 2)))]
        entries += [(item, rng.choice([None, *"rrg"])) for item in secondary if rng.random() < 0.4]
        orbit = [frozenset(entries)]
        for known in orbit:
            for image in (frozenset((move[i], color) for i, color in known) for move in moves):
                orbit += [image] * (image not in orbit)
        cost = rng.randint(1, 2) if priced else None
        if len(options) + len(orbit) <= 9:
            options += [(sorted(option), cost) for option in orbit]
    rng.shuffle(options)
    for entries, cost in options:
        builder.option([i for i, _ in entries], colors={i: c for i, c in entries if c}, cost=cost)
    with warnings.catch_warnings(action="ignore"):
        problem = builder.build()
    if options and rng.random() < 0.25:
        with suppress(dancing.InputError):
            chosen = [rng.sample(range(len(options)), rng.randint(0, 1)) for _ in "ie"]
            problem = problem.restrict(*chosen)
    return problem


def least_image(problem):
    """A function from a solution to the least of its class, by trying every order of the items."""
    options = [problem.option(k) for k in range(problem.option_count)]
    items, bounds = [*problem.primary, *problem.secondary], problem.bounds

    def shapes(move):
        seen = Counter()
        for number, option in enumerate(options):
            shape = frozenset((move[i], option.colors.get(i)) for i in option.items), option.cost
            seen[shape] += 1
            yield shape, seen[shape], number in problem.included, number in problem.excluded

    numbers = {shape: k for k, shape in enumerate(shapes({item: item for item in items}))}
    moves = [dict(zip(items, images, strict=True)) for images in permutations(items)]
    moves = [move for move in moves if all(bounds.get(a) == bounds.get(b) for a, b in move.items())]
    group = [[numbers.get(shape) for shape in shapes(move)] for move in moves]
    group = [images for images in group if None not in images]
    return lambda solution: min(tuple(sorted(images[k] for k in solution)) for images in group)
