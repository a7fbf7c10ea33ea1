import itertools

import numpy as np
import pytest
from scipy import sparse

import dancing
from dancing import InputError, Problem

ROWS = [[1, 1, 0], [0, 0, 1]]
FORMS = {
    "lists": list,
    "generators": lambda rows: (iter(row) for row in rows),
    "C order": np.array,
    "Fortran order": np.asfortranarray,
    "strided": lambda rows: np.repeat(np.array(rows)[::-1], 2, axis=1)[::-1, ::2],
    "objects": lambda rows: np.array(rows, dtype=object),
    "big-endian": lambda rows: np.array(rows, dtype=">f8"),
    "csr": lambda rows: sparse.csr_array(np.array(rows)),
    "csc": lambda rows: sparse.csc_matrix(np.array(rows)),
    "dok": lambda rows: sparse.dok_array(np.array(rows)),
}


def options(problem):
    return [problem.option(k).items for k in range(problem.option_count)]


@pytest.mark.parametrize("form", [*FORMS.values(), lambda rows: np.array(rows, dtype=bool)])
def test_every_form_of_a_matrix_gives_the_same_problem(form):
    problem = Problem.from_matrix(form(ROWS), secondary=[0])
    assert (problem.primary, problem.secondary) == ((1, 2), (0,))
    assert options(problem) == [(0, 1), (2,)]
    assert dancing.solve(problem).options == (0, 1)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("cell", [2, -1, 0.5, float("nan")])
def test_a_wrong_number_is_placed(form, cell):
    with pytest.raises(InputError, match=rf"row 1, column 2 .*found {cell}"):
        Problem.from_matrix(FORMS[form]([[1, 1, 0], [0, 0, cell]]))


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, "0"]], "row 0, column 1 .*found '0'"),
        (np.array([["1"]]), "row 0, column 0 .*found '1'"),
        ([[1], [None]], "row 1, column 0 .*found None"),
        ([[[1]]], r"row 0, column 0 .*found \[1\]"),
        (np.ma.array([[1, 1]], mask=[[0, 1]]), "row 0, column 1 .*found masked"),
        (sparse.coo_array(([1, 1], ([0, 0], [1, 1]))), "row 0, column 1 .*found 2"),
        ([[1, 0], [1]], "row 1 has 1 columns, but row 0 has 2"),
        ([1, 0], "row 0 must be a sequence"),
        ([{0, 1}], "row 0 must be a sequence"),
        (None, "the matrix must be a sequence"),
        (np.ones(3), "2 dimensions, not 1"),
        (np.broadcast_to(0, (10**11, 1)), "too many options"),
    ],
)
def test_what_is_no_matrix_is_refused(matrix, message):
    with pytest.raises(InputError, match=message):
        Problem.from_matrix(matrix)


@pytest.mark.parametrize("secondary", [[3], [-1], ["a"], [False, True], 2])
def test_secondary_columns_must_exist(secondary):
    with pytest.raises(InputError, match=r"column|secondary"):
        Problem.from_matrix(ROWS, secondary=secondary)


def test_zeros_stored_in_a_sparse_matrix_are_zeros():
    matrix = sparse.coo_array(([1, 0, 1], ([1, 0, 0], [0, 0, 1])))
    assert options(Problem.from_matrix(matrix)) == [(1,), (0,)]


def test_entries_come_in_any_order_and_may_repeat():
    entries = [(0, 0), (0, 2), (1, 1), (1, 2), (2, 1), (3, 0), (3, 1), (0, 2)]
    for shuffled in itertools.islice(itertools.permutations(entries), 0, None, 4001):
        problem = Problem.from_entries(iter(shuffled), secondary=[2, 2])
        assert sorted(s.options for s in dancing.solutions(problem)) == [(0, 2), (3,)]


@pytest.mark.parametrize(
    ("entry", "message"),
    [((0, -1), "entry 1"), ((0.0, 1), "entry 1"), (3, "entry 1"), ((10**30, 0), "too many")],
)
def test_a_wrong_entry_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        Problem.from_entries([(0, 0), entry])
