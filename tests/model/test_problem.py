"""Making problems, and the mistakes that users report of other solvers."""

import itertools
import pickle

import numpy as np
import pytest

import dancing
from dancing import Builder, InputError, Problem

every_kernel = pytest.mark.parametrize("kernel", ["plain", "links"])


def covers(problem, kernel=None):
    return sorted(solution.options for solution in dancing.solutions(problem, kernel=kernel))


@every_kernel
@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (Problem.from_options(["c", "ab"]), [(0, 1)]),
        (Problem.from_matrix([[1]]), [(0,)]),
        (Problem.from_matrix(np.eye(3)), [(0, 1, 2)]),
        (Problem.from_options([]), [()]),
        (Problem.from_matrix([]), [()]),
        (Problem.from_entries([]), [()]),
        (Problem.from_options([], primary="a"), []),
        (Problem.from_matrix(np.zeros((0, 1))), []),
        (Problem.from_options(iter(option) for option in ["ab", "a", "b"]), [(0,), (1, 2)]),
        (Problem.from_options(["a"], secondary="x"), [(0,)]),
        (Problem.from_options(["ax", "bx", "b"], secondary="x"), [(0, 2)]),
        (Problem.from_options(["a", "a"]), [(0,), (1,)]),
        (Problem.from_options([{0, 2}, {1, 2}, {1}, {0, 1}], secondary=[2]), [(0, 2), (3,)]),
    ],
)
def test_small_problems_give_their_solutions_each_time(problem, expected, kernel):
    assert covers(problem, kernel) == covers(problem, kernel) == expected


@every_kernel
def test_bounds_count_each_set_of_options_once(kernel):
    builder = Builder()
    builder.primary("a", times=(1, 2))
    builder.primary("b")
    builder.option("a")
    builder.option("ab")
    assert covers(builder.build(), kernel) == [(0, 1), (1,)]

    roster = Builder()
    roster.primary(*"ABC", *range(4), times=(1, 2))
    for person_and_shift in itertools.product("ABC", range(4)):
        roster.option(person_and_shift)
    assert dancing.count(roster.build(), kernel=kernel) == 270


@every_kernel
def test_an_option_without_a_primary_item_draws_a_warning_and_keeps_its_number(kernel):
    with pytest.warns(UserWarning, match="option 0 has no primary item"):
        problem = Problem.from_options(["x", "", "a"], secondary="x")
    assert covers(problem, kernel) == [(2,)]


def test_a_stopped_search_is_not_taken_for_one_without_solutions():
    problem = Problem.from_options(itertools.combinations(range(21), 2))
    with pytest.raises(dancing.Incomplete, match="stopped early"):
        dancing.count(problem, exhaustive=True, kernel="plain", timeout=0.05)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda b: b.option("aa"), "option 0: item 'a' appears twice"),
        (lambda b: b.option("az", label="L"), r"option 0 \('L'\): item 'z' was never declared"),
        (lambda b: b.secondary("a"), "item 'a' is declared twice"),
        (lambda b: b.primary("b", "b"), "item 'b' is declared twice"),
        (lambda b: b.primary((1, [])), "must be hashable"),
        (lambda b: b.primary("b", times=(2, 1)), "bounds 2:1 are not in order"),
        (lambda b: b.primary("b", times=1.5), "times must be a whole number"),
        (lambda b: b.option("a", colors={"a": 1}), "item 'a' is primary"),
        (lambda b: b.option("a", cost="5"), "a cost must be a number"),
        (lambda b: b.option("a", cost=10**12), "beyond the limit"),
        (lambda b: b.option(7), "expected a list of items"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_builder_as_it_was(mistake, message):
    builder = Builder()
    builder.primary("a")
    with pytest.raises(InputError, match=message):
        mistake(builder)
    builder.option("a")
    assert covers(builder.build()) == [(0,)]


def test_options_and_solutions_speak_in_the_names_given():
    builder = Builder()
    builder.secondary("x")
    builder.primary("a", "b")
    builder.option("a", colors={"x": "red"}, cost=3, label="left")
    builder.option("b", colors={"x": "red"}, cost=-1)
    problem = pickle.loads(pickle.dumps(builder.build()))
    assert problem.option(0) == (("a", "x"), {"x": "red"}, 3, "left")
    found = dancing.solve(problem)
    assert (found.labels, found.colors, found.cost) == (("left", 1), {"x": "red"}, 2)


def test_restricting_makes_a_new_problem():
    problem = Problem.from_options(["ab", "a", "b"])
    assert covers(problem.restrict(include=[1, 1])) == [(1, 2)]
    assert covers(problem.restrict(exclude=[2])) == [(0,)]
    assert covers(problem) == [(0,), (1, 2)]


@pytest.mark.parametrize(
    ("restriction", "message"),
    [
        ({"include": 0}, "expected a list of option numbers"),
        ({"include": [0, 1]}, r"options 0 \('A'\) and 1 \('B'\) clash on item 'a'"),
        ({"include": [0], "exclude": [0]}, "both included and excluded"),
        ({"exclude": [-1]}, "there is no option -1"),
        ({"include": ["A"]}, "given by number"),
    ],
)
def test_a_wrong_restriction_is_named(restriction, message):
    with pytest.raises(InputError, match=message):
        Problem.from_options({"A": "ab", "B": "a"}).restrict(**restriction)


def test_a_message_does_not_take_an_options_number_for_its_label():
    problem = Problem.from_options({"first": "a"} | dict.fromkeys(range(1, 301), "a"))
    with pytest.raises(InputError, match=r"options 0 \('first'\) and 300 clash"):
        problem.restrict(include=[0, 300])


def test_the_checker_finds_each_kind_of_fault():
    problem = Problem.from_options(["ax", "bx", "b"], secondary="x")
    assert dancing.check(problem, [0, 2]) == []
    assert dancing.check(problem, [0, 2, 2]) == ["option 2 is chosen 2 times, but may be only once"]
    assert dancing.check(problem.restrict(exclude=[2]), [0, 2]) == ["option 2 is ruled out"]
    assert dancing.check(problem.restrict(include=[2]), [0, 1]) == [
        "option 2 must be chosen",
        "item 'x' is shared by options that do not agree on a colour",
    ]


@pytest.mark.parametrize(
    "verb",
    [
        dancing.explain,
        dancing.cheapest,
        lambda problem: dancing.check(problem, []),
        lambda problem: dancing.solve_each(problem, [[]]),
        lambda problem: next(dancing.trace(problem)),
    ],
)
def test_a_file_name_in_place_of_a_problem_is_a_clear_error(verb):
    with pytest.raises(dancing.InputError, match=r"expected a dancing\.Problem, not str"):
        verb("problem.dlx")
