"""An argument that is of the wrong type, or says something that we would ignore, is refused."""

import enum
import io
from collections import Counter

import numpy as np
import pytest

import dancing
from dancing import Builder, InputError, Problem

PROBLEM = Problem.from_options(["ab", "a", "b"])


def builder():
    made = Builder()
    made.primary("a", "b", "ab")
    made.secondary("x")
    return made


@pytest.mark.parametrize(
    "call",
    [
        lambda mapping: Problem.from_options([mapping]),
        lambda mapping: Problem.from_options({"label": mapping}),
        lambda mapping: Problem.from_options([[0, 1]], primary=mapping),
        lambda mapping: Problem.from_options([[0, 1, 2]], secondary=mapping),
        lambda mapping: Problem.from_matrix([[1, 1, 1]], secondary=mapping),
        lambda mapping: builder().option(mapping),
        lambda mapping: PROBLEM.restrict(exclude=mapping),
        lambda mapping: dancing.check(PROBLEM, mapping),
    ],
)
@pytest.mark.parametrize("mapping", [{0: 1, 1: 0}, {0: True, 1: "red"}, Counter([0, 1, 1])])
def test_the_values_of_a_mapping_are_never_ignored(call, mapping):
    with pytest.raises(InputError, match=r"given for 1 would be ignored: .* mapping\.items\(\)"):
        call(mapping)


def test_a_mapping_may_stand_for_its_keys():
    assert dancing.count(Problem.from_options([{"a": 1, "b": np.True_}, dict.fromkeys("ab")])) == 2


@pytest.mark.parametrize("declare", [Builder.primary, Builder.secondary])
@pytest.mark.parametrize(
    "several",
    [range(3), iter("ab"), map(str, [1]), {1: 2}.values(), [1], np.arange(2), enum.Enum("E", "a")],
)
def test_an_iterable_is_not_taken_for_one_item(declare, several):
    with pytest.raises(InputError, match=r"is several items: .* \*range\(3\)"):
        declare(Builder(), several)


def test_a_name_is_not_taken_for_its_letters():
    with pytest.raises(InputError, match=r"written \['ab'\]"):
        builder().option("ab")
    with pytest.raises(InputError, match=r"written \['x1'\]"):
        Problem.from_options([["a", "x1"]], secondary="x1")


def test_a_mask_is_no_list_of_options():
    for mask in [True, False], np.array([True, False]):
        with pytest.raises(InputError, match="by number"):
            PROBLEM.restrict(exclude=mask)


WRONG = [None, 1.5, object(), [None], [[[]]], {"a": 2}, np.full((2, 2), 0.5), b"\xff", {1, 3}]


@pytest.mark.parametrize(
    "call",
    [
        lambda x: dancing.check(PROBLEM, x),
        lambda x: dancing.check(x, [0]),
        lambda x: dancing.read(x),
        lambda x: dancing.read(io.StringIO("1"), format=0 if x is None else x),
        lambda x: dancing.read(io.StringIO("1"), header=0 if x is None else x),
        lambda x: dancing.write(PROBLEM, x),
        lambda x: dancing.write(x, io.StringIO()),
        lambda x: Problem.from_options(x),
        lambda x: Problem.from_matrix(x),
        lambda x: Problem.from_entries(x),
        lambda x: PROBLEM.option(x),
        lambda x: PROBLEM.restrict(x),
        lambda x: PROBLEM.with_symmetries(x),
        lambda x: builder().option(x),
        lambda x: builder().option("a", colors=0 if x is None else x),
        lambda x: builder().primary("c", times=x),
    ],
)
@pytest.mark.parametrize("wrong", WRONG, ids=lambda x: type(x).__name__)
def test_an_argument_of_the_wrong_type_is_an_input_error(call, wrong):
    with pytest.raises(InputError):
        call(wrong)
