"""Telling classes apart: by leaves, by forms, and against known numbers of classes."""

import random
from itertools import combinations, permutations

import numpy as np
import pytest

import dancing
from dancing.symmetry import classifier
from dancing.symmetry.leaves import leaves
from tests.methods.counting.designs import least_image, shuffled, undeclared
from tests.support import brute_force


def subsets(items, sizes):
    points = [(item,) for item in range(items)]
    return shuffled(subset for size in sizes for subset in combinations(points, size))


def test_graphs_that_share_a_leaf_are_isomorphic_and_most_that_are_isomorphic_share_one():
    rng, classes, strangers = random.Random(1), {}, 0
    for _ in range(300):
        edges = rng.sample([*permutations(range(4), 2)], 4)
        kinds = [rng.randrange(4) // 3 for _ in range(4)]
        least = min(
            ((*sorted((to[a], to[b]) for a, b in edges),), (*sorted(zip(to, kinds, strict=True)),))
            for to in permutations(range(4))
        )
        found = [*leaves(np.array(edges, np.int64), np.array(kinds, np.int64), 0)]
        strangers += least in classes.values() and classes.keys().isdisjoint(found)
        assert all(classes.setdefault(leaf, least) == least for leaf in found)
    assert strangers < 5


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_solutions_share_a_form_only_within_a_class(seed, compiled, monkeypatch):
    """A few options break some of the symmetry of the many, which then stay out of the graphs."""
    monkeypatch.setattr(classifier.loading, "ready", lambda _: compiled)
    rng = random.Random(seed)
    options = [[k] for k in range(6)] + [*combinations(range(6), rng.choice([2, 3]))]
    options += rng.sample([*combinations(range(6), 4)], rng.randint(0, 2))
    for problem in dancing.Problem.from_options(options), *(undeclared(rng) for _ in range(3)):
        check_forms(problem)


def check_forms(problem):
    form = classifier.Classifier(problem.with_all_symmetries(), False).form
    least = least_image(problem)
    pairs = {(form(list(solution)), least(solution)) for solution in brute_force(problem)}
    assert len(pairs) == len(dict(pairs)) == len({image for _, image in pairs})


@pytest.mark.parametrize(
    ("items", "sizes", "partitions"), [(10, range(1, 11), 42), (11, [1, 2, 3], 16)]
)
def test_the_classes_of_partitions_of_a_set_are_those_of_its_size(items, sizes, partitions):
    problem = subsets(items, sizes).with_all_symmetries()
    found = dancing.solutions(problem, distinct=True)
    shapes = [sorted(len(problem.option(k).items) for k in each.options) for each in found]
    assert len(shapes) == len(set(map(tuple, shapes))) == partitions
