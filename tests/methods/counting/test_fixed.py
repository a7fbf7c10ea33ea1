"""`fixed_by` and the orders of groups: against brute force, and against published counts."""

import io
import random
import warnings
from collections import Counter
from contextlib import suppress
from itertools import combinations, permutations, product
from math import factorial

import pytest

import dancing
from dancing.puzzles.queens import Queens
from dancing.search import questions
from tests.cli.running import run
from tests.methods.test_contract import answers
from tests.support import brute_force


def designs(points, times=1, repeat=1):
    """Triple systems in which each pair is so many times."""
    builder = dancing.Builder()
    builder.primary(*combinations(range(points), 2), times=times)
    for triple in combinations(range(points), 3):
        builder.option(combinations(triple, 2), repeat=repeat, label=triple)
    return builder.build()


def on_pairs(points, move):
    return {pair: tuple(sorted(map(move, pair))) for pair in combinations(range(points), 2)}


def cyclic(points, **keywords):
    return designs(points, **keywords).fixed_by(on_pairs(points, lambda x: (x + 1) % points))


def random_symmetric(rng):
    """At most five items, with all that a symmetry must keep, in orbits that may be marred."""
    primary, secondary = [*range(rng.randint(2, 3))], [*range(3, 3 + rng.randint(0, 2))]
    primary += [9] * (len(secondary) < 2)
    moves = [
        dict(
            zip(primary + secondary, shuffled(primary, rng) + shuffled(secondary, rng), strict=True)
        )
        for _ in range(rng.randint(1, 2))
    ]
    builder, bounds = dancing.Builder(), [1, 1, (0, 1), (1, 2), 2, 3, (0, 3), (2, 4), (2, None)]
    builder.primary(*primary, times=rng.choice(bounds))
    builder.secondary(*secondary)
    options, heavy, repeating, priced = [], *(rng.random() < 0.4 for _ in range(3))
    for _ in range(rng.randint(2, 7)):
        entries = [
            (x, rng.randint(1, 1 + heavy)) for x in rng.sample(primary, rng.choice((1, 1, 2)))
        ]
        entries += [(x, rng.choice([1, *"rrg"])) for x in secondary if rng.random() < 0.3]
        orbit = [frozenset(entries)]
        for known in orbit:
            orbit += {frozenset((move[x], how) for x, how in known) for move in moves} - {*orbit}
        traits = (
            rng.choice((1, 1, 2, 3)) if repeating else 1,
            rng.randint(-1, 2) if priced else None,
        )
        if len(options) + len(orbit) <= 8 - 2 * repeating:
            options += [(entries, *traits) for entries in sorted(map(sorted, orbit), key=repr)]
    for entries, repeat, cost in shuffled(options, rng):
        builder.option(
            [x for x, _ in entries],
            colors={x: how for x, how in entries if isinstance(how, str)},
            weights={x: how for x, how in entries if how == 2},
            repeat=repeat + (repeating and rng.random() < 0.05),
            cost=cost,
        )
    with warnings.catch_warnings(action="ignore"):
        problem = builder.build()
    if options and rng.random() < 0.3:
        with suppress(dancing.InputError):
            numbers = range(len(options))
            problem = problem.restrict(*(rng.choices(numbers, k=rng.randint(0, n)) for n in (2, 1)))
    return problem


def shuffled(members, rng):
    return rng.sample(members, len(members))


def option_images(problem, move):
    """By option, or None if the mapping is no symmetry. The k-th twin goes to the k-th."""

    def shapes(move):
        seen = Counter()
        for each in map(problem.option, range(problem.option_count)):
            entries = {(move[x], each.colors.get(x), each.weights.get(x)) for x in each.items}
            seen[shape := (frozenset(entries), each.repeat, each.cost)] += 1
            yield shape, seen[shape]

    numbers = {shape: k for k, shape in enumerate(shapes({x: x for x in move}))}
    images = [numbers.get(shape) for shape in shapes(move)]
    return None if None in images else images


def image(images, options):
    return tuple(sorted(images[k] for k in options))


def check(seed):
    """Returns whether there was a fixed solution, and one that was not fixed."""
    problem = random_symmetric(rng := random.Random(seed))
    items, every = problem.primary + problem.secondary, brute_force(problem)
    orders = product(permutations(problem.primary), permutations(problem.secondary))
    moves = [dict(zip(items, a + b, strict=True)) for a, b in orders]
    judged = [(move, option_images(problem, move)) for move in moves]
    for stray in [move for move, images in judged if images is None][:1]:
        with pytest.raises(dancing.InputError, match="symmetry 0: option"):
            problem.fixed_by(stray)
    symmetries = [pair for pair in judged if pair[1] is not None]
    chosen = rng.choices(symmetries[1:] or symmetries, k=rng.randint(1, 2))
    fixed = problem.fixed_by(chosen[0][0]).fixed_by(*(move for move, _ in chosen[1:]))
    expected = [each for each in every if all(image(images, each) == each for _, images in chosen)]
    assert [each for each in every if not dancing.check(fixed, each)] == expected
    check_questions(fixed, expected, rng)

    posed, solutions = rng.choice([(problem, every), (fixed, expected)])
    declared = rng.random() < 0.5
    posed = (
        posed.with_symmetries(*(m for m, _ in symmetries))
        if declared
        else posed.with_all_symmetries()
    )
    kept = problem.included, problem.excluded
    group = [images for _, images in symmetries if all(image(images, x) == x for x in kept)]
    check_classes(posed, solutions, group, rng)
    return 0 < len(expected) < len(every)


def check_questions(problem, expected, rng):
    assert sorted(each.options for each in dancing.solutions(problem)) == expected
    assert dancing.count(problem) == len(expected)
    ask = rng.randrange(4)
    if ask == 0:
        costs = sorted(dancing.Solution(problem, each).cost for each in expected)
        assert [each.cost for each in dancing.cheapest(problem, 2)] == costs[:2]
    elif ask == 1:
        drawn = {each.options for each in dancing.sample(problem, 3, seed=0)}
        assert drawn <= {*expected} and bool(drawn) == bool(expected)
    elif ask == 2:
        events = (each for each in dancing.trace(problem) if each.solution)
        assert sorted(each.solution.options for each in events) == expected
        assert (dancing.conflict(problem) is None) == bool(expected)
    else:
        numbers = range(problem.option_count)
        cases = [[], *([k] for k in numbers), *map(list, combinations(numbers, 2))]
        for case, (count, first) in zip(
            cases, dancing.solve_each(problem, cases, limit=None), strict=True
        ):
            fitting = [each for each in expected if {*case} <= {*each}]
            assert count == len(fitting)
            assert first.options in fitting if fitting else first is None


def check_classes(problem, solutions, group, rng):
    def least(options):
        return min(image(images, options) for images in group)

    classes = sorted({*map(least, solutions)})
    (counted, *_) = answers(lambda: questions.Count(problem, True), rng)
    assert counted.solutions == len(classes)
    for listed in answers(lambda: questions.Listing(problem, True), rng):
        found = [listed.solution(row) for batch in listed.held for row in batch]
        assert sorted(least(each.options) for each in found) == classes
        assert {each.options for each in found} <= {*solutions}
    for each in found:
        assert each.automorphisms == sum(image(g, each.options) == each.options for g in group)


@pytest.mark.usefixtures("childless")
def test_random_problems():
    assert sum(map(check, range(60))) > 10


@pytest.mark.parametrize(
    ("points", "systems"), [(7, 2), (9, 0), (13, 4), (15, 4), (19, 32), (31, 2048)]
)
def test_cyclic_steiner_systems(points, systems):
    assert dancing.count(cyclic(points)) == systems


def test_fixed_solutions_fall_into_the_classes_of_the_whole_problem():
    """Colbourn and Rosa's four cyclic systems on 19 points."""
    found = dancing.solutions(cyclic(19).with_all_symmetries(), distinct=True)
    assert sorted(each.automorphisms for each in found) == [19, 57, 57, 171]


def test_a_group_too_large_to_list():
    moves = on_pairs(9, lambda x: (x + 1) % 9), on_pairs(9, lambda x: x ^ (x < 2))
    (whole,) = dancing.solutions(designs(9, times=7).fixed_by(*moves))
    assert whole.options == tuple(range(84))


def test_a_mapping_that_is_no_symmetry_is_refused_with_an_option():
    with pytest.raises(dancing.InputError, match=r"symmetry 0: option 0 \(\(0, 1, 2\)\) goes to"):
        designs(7).fixed_by({(0, 1): (3, 4), (3, 4): (0, 1)})


def test_a_fixed_problem_is_not_written_as_a_whole_one():
    with pytest.raises(dancing.InputError, match="fixed_by"):
        dancing.write(cyclic(7), io.StringIO())


def test_a_fixed_problem_resumes_on_workers(tmp_path):
    problem, file = cyclic(19), tmp_path / "ck"
    first = list(dancing.solutions(problem, limit=5, checkpoint=file))
    assert len({*first, *dancing.solutions(problem, checkpoint=file, workers=2)}) == 32
    with pytest.raises(dancing.InputError, match="another problem"):
        dancing.solutions(designs(19), checkpoint=file).peek()


@pytest.mark.parametrize(("points", "labelled", "classes"), [(7, 465, 4), (9, 4_409_916, 36)])
def test_designs_with_repeated_blocks(points, labelled, classes):
    problem = designs(points, times=2, repeat=2).with_all_symmetries()
    orders = [each.automorphisms for each in dancing.solutions(problem, distinct=True, workers=2)]
    assert len(orders) == classes
    assert sum(factorial(points) // order for order in orders) == labelled


def test_without_symmetries_only_the_identity_fixes_a_solution():
    assert dancing.solve(designs(7)).automorphisms == 1
    assert dancing.solve(designs(7).with_all_symmetries()).automorphisms == 168


@pytest.mark.parametrize(
    ("line", "order", "total"),
    [
        ("queens 8", 8, 92),
        ("tiling --board 4x4 --pieces dominoes --copies any", 8, 36),
        ("solve", 8, 92),
    ],
)
def test_the_command_gives_each_class_its_order(line, order, total):
    dancing.write(Queens(8).problem, file := io.StringIO())
    typed = file.getvalue() if line == "solve" else None
    *classes, _ = run(f"{line} --distinct -s --json", stdin=typed).records
    assert sum(order // each["automorphisms"] for each in classes) == total
    assert "automorphisms" not in run("queens 4 -s --json").out


def test_a_solution_shows_its_labels_briefly():
    problem = dancing.Problem.from_options({"left": "ab", "right": "c"})
    assert repr(dancing.solve(problem)) == "Solution(options=(0, 1), labels=('left', 'right'))"
    text = repr(dancing.solve(cyclic(31)))
    assert "labels=((0, 1, " in text and len(text) < 300
