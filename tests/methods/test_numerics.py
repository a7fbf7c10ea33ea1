"""Nothing that HiGHS says in floating point becomes a false proof."""

import random
from unittest.mock import patch

import highspy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.kernels.task import root_path
from dancing.methods.outside import linear, optimum
from dancing.methods.outside.exact import ExactSearch
from dancing.methods.outside.instance import Instance
from dancing.methods.priced.optimiser import Standing
from tests.methods.test_cheapest import assert_cheapest, priced_problem
from tests.soak_large import Model, problem_of
from tests.support import FIELD, brute_force, needs_field, without_children

seeds = st.integers(0, 2**32)


def covering(seed, most):
    rng = random.Random(seed)
    sets = [dict.fromkeys(rng.sample(range(50), rng.randint(1, 7))) for _ in range(300)]
    bounds = {item: (1, most) for items in sets for item in items}
    return problem_of(Model(bounds, sets, [rng.randint(1, 100) for _ in sets]))


@needs_field
@pytest.mark.parametrize("kernel", [None, "highs"])
@pytest.mark.parametrize(("name", "cost"), [("scp51", 253), ("own_100x600", 245)])
def test_covering_problems_have_their_known_optima(name, cost, kernel):
    problem = dancing.read(FIELD / "cover" / f"{name}.dlx")
    assert dancing.cheapest(problem, kernel=kernel)[0].cost == cost


@pytest.mark.parametrize("most", [None, 10**9])
def test_a_wide_bound_does_not_mislead_highs_even_unchecked(most):
    problem = covering(37, most)
    with without_children(), patch.multiple(optimum, _LEAST_CHECK=0, _CHECKING_SHARE=0):
        (best,) = dancing.cheapest(problem, kernel="highs")
    assert best.cost == dancing.cheapest(problem, kernel="links")[0].cost


def test_highs_is_given_only_bounds_that_can_bind():
    bounds = {0: (1, None), 1: (0, 2), 2: (2, 3), 3: (10**9, 10**9)}
    problem = problem_of(Model(bounds, [dict.fromkeys(bounds)] * 3, [0] * 3))
    rows = linear.all_rows(Instance(problem._matrix, root_path(problem)))
    program = linear.model(rows, whole=True).getLp()
    assert [*program.row_lower_] == [1, -np.inf, 2, 4]
    assert [*program.row_upper_] == [np.inf, 2, np.inf, np.inf]


@given(seeds, st.integers(1, 3))
def test_a_false_optimum_is_caught(seed, k):
    problem, model = priced_problem(random.Random(seed)), linear.model

    def overlooking_an_option(rows, *, whole, **keywords):
        highs = model(rows, whole=whole, **keywords)
        if whole:
            highs.changeColBounds(seed % max(rows.width, 1), 0, 0)
        return highs

    faulty = patch.object(linear, "model", overlooking_an_option)
    with without_children(), faulty, patch.object(optimum, "_LEAST_CHECK", 60):
        assert_cheapest(problem, dancing.cheapest(problem, k, kernel="highs"), k)


@given(seeds, st.booleans())
def test_the_exact_search_finds_all_within_its_cutoff_whatever_highs_says(seed, garbled):
    rng, true_solution = random.Random(seed), highspy.Highs.getSolution
    problem = priced_problem(rng)
    costs = {cover: dancing.Solution(problem, cover).cost for cover in brute_force(problem)}
    cutoff = rng.choice([*costs.values(), 0]) - rng.randrange(2)

    def solution(highs):
        found, nonsense = true_solution(highs), (np.nan, np.inf, -1e300, 0.5, -3, 1e6)
        if garbled:
            found.row_dual = [rng.choice((dual, *nonsense)) for dual in found.row_dual]
            found.col_value = [rng.choice((0, 1, 0.5, np.nan)) for _ in found.col_value]
        return found

    instance = Instance(problem._matrix, root_path(problem))
    search = ExactSearch(instance, linear.all_rows(instance), instance.costs[instance.options])
    search.cutoff = cutoff - instance.paid
    with patch.object(highspy.Highs, "getSolution", solution), np.errstate(over="ignore"):
        found = [tuple(cover.tolist()) for _, cover in search.steps() if cover is not None]
    assert sorted(found) == [cover for cover, cost in costs.items() if cost <= cutoff]


def test_no_bound_is_believed_where_costs_span_too_much():
    options = [{"a": None}, {"a": None}, {"b": None}]
    problem = problem_of(Model({"a": (1, 1), "b": (1, 1)}, options, [2, 1, 10**11]))
    instance = Instance(problem._matrix, root_path(problem))
    run = optimum._Run(instance, linear.all_rows(instance), [Standing(2 * 10**11, [])], set())
    assert any(finding.covers for finding in list(run.findings()))
    assert run.bound == -np.inf
    with without_children():
        assert dancing.cheapest(problem, kernel="highs")[0].cost == 10**11 + 1
