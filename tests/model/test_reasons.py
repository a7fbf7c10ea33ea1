import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing import Problem
from tests.support import brute_force, problems


def bounded(times, options):
    builder = dancing.Builder()
    for item, bounds in times.items():
        builder.primary(item, times=bounds)
    for option in options:
        builder.option(option)
    return builder.build()


@pytest.mark.usefixtures("childless")
@given(problems(), st.data())
def test_a_problem_with_a_solution_gets_no_reason(problem, data):
    if found := brute_force(problem):
        solution = data.draw(st.sampled_from(found))
        others = [k for k in range(problem.option_count) if k not in solution]
        assert dancing.explain(problem) is None
        assert dancing.explain(problem.restrict(solution[::2], others[::2])) is None


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (Problem.from_options(["a"], primary="ab"), "no option covers item 'b'"),
        (
            Problem.from_options(["ab", "bc"]).restrict(include=[0]),
            "no remaining option covers item 'c'",
        ),
        (
            bounded({"a": (3, 4)}, "aa"),
            "item 'a' must be covered 3 times, but only 2 options cover it",
        ),
        (
            bounded({"a": 3}, "aaa").restrict(include=[0], exclude=[1]),
            "item 'a' must be covered 2 more times, but only 1 remaining option covers it",
        ),
        (
            Problem.from_options(["ab", "bcde", "ae"]),
            "5 items are left to cover, but each remaining option covers a multiple of 2 of them",
        ),
        (
            bounded({"a": 2, "b": 1}, ["ab", "ab"]),
            "the items need 3 more covers in all, but each remaining option covers 2 of them",
        ),
        (
            Problem.from_options({"idle": "z", "L": "ax", "R": "bx"}, secondary="x"),
            "item 'a' forces option 1 ('L'), and then no remaining option covers item 'b'",
        ),
    ],
)
def test_reasons(problem, reason):
    assert dancing.explain(problem) == reason


def test_a_long_chain_of_forced_moves_is_cut_short():
    problem = Problem.from_options([[k, k + 1] for k in range(2000)] + [["odd"]])
    reason = dancing.explain(problem)
    assert reason.startswith("after 996 forced moves, item ")
    assert reason.count("forces") == 4


def test_options_that_agree_on_a_colour_do_not_clash():
    def painted(colors):
        builder = dancing.Builder()
        builder.primary("a", "b")
        builder.secondary("x")
        for item, color in zip("ab", colors, strict=True):
            builder.option([item], colors={"x": color})
        return builder.build()

    assert dancing.explain(painted("rr")) is None
    assert dancing.explain(painted("rg")).endswith("no remaining option covers item 'b'")
