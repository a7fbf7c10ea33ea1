"""Shapes of problem that strain a kernel's fields, or the choice."""

import math

import numpy as np
import pytest

import dancing
from dancing.kernels.task import as_path
from dancing.kernels.waves import MOVE
from dancing.model.matrix import Matrix
from dancing.planning import choice
from dancing.planning.plan import KERNELS, Plan


def independent_choices(items, ways):
    return dancing.Problem.from_options([[item] for item in range(items)] * ways)._matrix


@pytest.mark.parametrize("name", KERNELS)
def test_an_estimate_that_overflows_is_infinite(name):
    probe = Plan(name).build(independent_choices(250, 20)).probe(as_path([]), 1)
    assert probe.nodes == probe.solutions == math.inf


def test_plain_is_spared_a_problem_on_which_one_descent_takes_seconds():
    assert choice.suits_plain(independent_choices(100, 4))
    assert not choice.suits_plain(independent_choices(4900, 4))


def test_sweep_refuses_more_options_than_a_link_can_name():
    one, zeros = np.ones(1, dtype=np.int32), np.zeros(MOVE + 2, dtype=np.int32)
    matrix = Matrix(1, one, one, np.arange(len(zeros) + 1, dtype=np.int32), zeros, zeros, None)
    with pytest.raises(dancing.InputError, match="use links"):
        Plan("sweep").build(matrix)
