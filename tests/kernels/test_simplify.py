"""Simplifying keeps the solutions, and leaves out all that it promises to."""

import io
import random
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings

import dancing
from dancing.kernels import simplify as simplifying
from dancing.kernels.plain import Rules, members
from dancing.kernels.selection import Selected
from dancing.kernels.simplify import simplify
from dancing.kernels.task import as_path, root_path
from dancing.planning.plan import Plan
from tests.kernels.test_kernels import KERNELS, run_fitfully, run_out, seeds
from tests.support import FIELD, brute_force, needs_field, problems, restricted

AMPLE = 600  # seconds
TOP = as_path([])


def simplified(name, problem, path=TOP, seconds=AMPLE):
    return Selected(problem._matrix, simplify(problem._matrix, path, seconds), Plan(name).build)


def random_steps(problem, rng):
    """They may contradict each other."""
    numbers = range(problem.option_count)
    included = rng.sample(numbers, min(len(numbers), rng.randint(0, 3)))
    return included + [~o for o in rng.choices(numbers, k=min(len(numbers), rng.randint(0, 2)))]


@pytest.mark.parametrize("name", KERNELS)
@given(problems(), seeds)
def test_tasks_pass_between_a_simplified_kernel_and_a_whole_one(name, problem, seed):
    kernels = [simplified(name, problem), Plan("plain").build(problem._matrix)]
    expected = brute_force(problem)
    assert run_fitfully(kernels, random.Random(seed), listing=True) == (expected, len(expected))


@settings(max_examples=400)
@given(problems(), seeds)
def test_any_path_below_the_simplified_one_keeps_its_solutions(problem, seed):
    rng = random.Random(seed)
    steps = random_steps(problem, rng)
    rng.shuffle(steps)
    top = as_path(steps[: rng.randint(0, len(steps))])
    kernel = simplified(rng.choice(KERNELS), problem, top, rng.choice([0, AMPLE, AMPLE]))
    kernel.start(as_path(steps))
    assert run_out(kernel) == [
        solution
        for solution in brute_force(problem)
        if all(step in solution if step >= 0 else ~step not in solution for step in steps)
    ]


@given(problems(), seeds)
def test_no_blocked_option_is_left(problem, seed):
    problem = restricted(problem, random.Random(seed))
    matrix, path = problem._matrix, root_path(problem)
    selection = simplify(matrix, path, AMPLE)
    rules = Rules(selection.of(matrix))
    top = rules.follow(selection.steps(matrix)[path])
    for option in members(top.live if top else 0):
        choice = rules.choose(rules.include(top, option))
        assert choice.item is None or choice.options or problem._matrix.has_bounds


def test_implied_and_idle_items_go():
    problem = dancing.read(
        io.StringIO("a b 0:2|c d | x y z w\na b c x y:1 w\na b c x z:1\nd y:1 z:2\nd w\n")
    )
    assert simplify(problem._matrix, TOP, AMPLE).items.tolist() == [0, 3, 6, 7]


@needs_field
def test_as_many_options_go_as_in_knuths_preprocessor():
    matrix = dancing.read(FIELD / "knuth" / "Ochunky-octs.dlx")._matrix
    assert len(simplify(matrix, TOP, AMPLE).options) == 10_904 - 3_938


@needs_field
def test_little_time_drops_some_of_the_same_options(monkeypatch):
    matrix = dancing.read(FIELD / "knuth" / "Ochunky-octs.dlx")._matrix
    fewest = simplify(matrix, TOP, AMPLE).options
    monkeypatch.setattr(simplifying, "effort", count().__next__)
    some = simplify(matrix, TOP, 4).options
    assert len(fewest) < len(some) < matrix.option_count
    assert np.isin(fewest, some).all()
