"""The planner's choices where one kernel is far ahead, and its indifference to a file's order."""

import numpy as np
import pytest

import dancing
from dancing.kernels.task import as_path
from dancing.planning import choice, ordering, planner
from dancing.planning.candidate import Candidate
from dancing.planning.plan import Plan
from dancing.puzzles.queens import Queens
from tests.bench import problems

ROOT = as_path([])


def matrix_of(lines):
    return problems.as_problem(lines)._matrix


def planner_for(problem):
    return planner.Planner(problem, [ROOT], None, beside_links=False)


def test_colours_are_not_left_to_a_kernel_that_never_looks_ahead(monkeypatch):
    monkeypatch.setattr(Candidate, "_time_a_node", lambda *_: 1e-7)  # about what both take here
    problem = problems.as_problem(problems.word_rectangle(5, 5, 300, seed=3))
    assert planner_for(problem).leader.plan.kernel == "bitset"


def test_a_large_sparse_problem_needs_only_links():
    chain = dancing.Problem.from_options([k, k + 1] for k in range(5001))
    assert choice.modules(chain._matrix) == ("dancing.kernels.links",)
    assert planner_for(chain).leader.plan.kernel == "links"


@pytest.mark.parametrize("kernel", ["bitset", "sweep"])
def test_forcing_dense_tables_on_a_huge_problem_is_refused(kernel):
    chain = dancing.Problem.from_options([k, k + 1] for k in range(70_001))
    with pytest.raises(dancing.InputError, match=f"the {kernel} kernel .* use links"):
        dancing.count(chain, kernel=kernel)


def test_shuffling_a_tiling_hardly_changes_the_tree_of_a_sweep():
    lines = problems.tiling(problems.box(12, 5), problems.PENTOMINOES)

    def nodes(matrix, order):
        kernel = Plan("sweep", order).build(matrix)
        return np.mean([kernel.probe(ROOT, seed).nodes for seed in range(20)])

    shuffled = matrix_of(problems.shuffled(lines, seed=1))
    order = ordering.tightest_first(shuffled, ROOT, 0.0)
    row_by_row = nodes(matrix_of(lines), None)
    assert nodes(shuffled, order) < 3 * row_by_row < nodes(shuffled, None) / 100


def test_a_tree_that_can_never_be_finished_goes_to_links():
    problem = Queens(100).problem
    assert planner_for(problem).leader.plan.kernel == "links"
    assert dancing.check(problem, dancing.solve(problem)) == []
