"""What a long search gets to: simplifying, kinds of item, and races."""

import math
import random
from itertools import compress

import pytest

import dancing
from dancing.kernels.simplify import simplify
from dancing.kernels.task import as_path
from dancing.methods.method import Turn
from dancing.methods.tree import TreeSearch
from dancing.model.lowering import lower
from dancing.planning.candidate import Candidate
from dancing.planning.kinds import kinds
from dancing.planning.parts import divide
from dancing.planning.plan import Plan
from dancing.planning.racer import Racer
from dancing.search.questions import Count
from tests.kernels.test_kernels import run_out
from tests.search.samples import job_of, queens
from tests.support import brute_force, random_problem

ROOT = as_path([])


def test_simplifying_keeps_every_solution():
    dropped = 0
    for seed in range(300):
        problem = random_problem(random.Random(seed), items=6, options=15)
        selection = simplify(problem._matrix, ROOT, math.inf)
        kernel = Plan("plain", selection=selection).build(problem._matrix)
        kernel.start(ROOT)
        assert run_out(kernel) == brute_force(problem)
        dropped += problem.option_count - len(selection.options)
    assert dropped > 300


def test_simplifying_drops_blocked_options_and_implied_items():
    # "bc" would leave nothing for a; and then whatever holds b holds a, and likewise d and c.
    problem = dancing.Problem.from_options(["ab", "cd", "bc", "abcd"])
    options, items = simplify(problem._matrix, ROOT, math.inf)
    assert (options.tolist(), items.tolist()) == ([0, 1, 3], [0, 2])


@pytest.mark.parametrize("seed", range(3))
def test_the_words_of_a_crossword_are_a_kind_of_item_in_any_order(seed):
    options = [["across", 1, 2, 3], ["down", 1, 4, 5], *([cell] for cell in range(1, 6))]
    random.Random(seed).shuffle(options)
    problem = dancing.Problem.from_options(options)
    found = [{*compress(problem.primary, kind)} for kind in kinds(problem._matrix)]
    assert {"across", "down"} in found


def test_parts_and_quotients_keep_the_items_that_come_first():
    problem = dancing.Problem.from_options(["a", "b", "ab", "x", "y", "xy"] * 4).branch_first("by")
    parts = [part.problem for part in divide(problem).parts]
    assert [[part.primary[k] for k in part._first] for part in parts] == [[1], [3]]
    fixed = lower(problem.fixed_by({"x": "y", "y": "x"})).problem
    assert {fixed.primary[k] for k in fixed._first} == {"b", "x"}


def test_links_must_race_before_it_can_be_trusted(ticking):
    matrix = queens(11)._matrix
    yardstick, racer = (
        Candidate(Plan("bitset"), matrix, [ROOT]),
        Racer(Plan("links"), matrix, [ROOT]),
    )
    for _ in range(3):
        yardstick.refine(), racer.refine()
    unproven = racer.most_seconds
    for _ in racer.race(yardstick):
        assert racer.most_seconds == unproven
    assert racer.raced > 0
    assert racer.seconds < racer.most_seconds < unproven


def test_a_tree_that_has_raced_claims_no_less_time_than_its_races_show(ticking):
    tree = TreeSearch(job_of(Count(queens(13)), kernel="links"))
    while not tree._nodes:
        tree.advance(Turn(0.01))
    assert tree.seconds_left() < 1e6
    tree._leader.raced, tree._leader._taken = 0.01, 1e6
    assert tree.seconds_left() == pytest.approx(1e8)
