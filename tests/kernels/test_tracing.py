from itertools import islice

from hypothesis import given

import dancing
from dancing import Event, Problem
from tests.support import brute_force, problems


@given(problems())
def test_replaying_a_trace_stands_on_each_solution_once(problem):
    chosen, found = [], []
    for event in dancing.trace(problem):
        if event.kind == "undo":
            assert chosen.pop() == event.option
        assert event.depth == len(chosen)
        if event.kind == "choose":
            assert 1 <= event.branch <= event.branches
            assert event.item is None or event.item in problem.option(event.option).items
            chosen.append(event.option)
        elif event.kind == "solution":
            assert event.solution.options == tuple(sorted(chosen))
            found.append(event.solution.options)
    assert not chosen
    assert sorted(found) == brute_force(problem)


def test_guesses_and_dead_ends_name_their_items():
    assert list(dancing.trace(Problem.from_options(["ab", "ac", "bc"]))) == [
        Event("choose", 0, "a", 0, 1, 2),
        Event("stuck", 1, "c"),
        Event("undo", 0, "a", 0, 1, 2),
        Event("choose", 0, "a", 1, 2, 2),
        Event("stuck", 1, "b"),
        Event("undo", 0, "a", 1, 2, 2),
    ]


def test_a_trace_starts_below_the_restriction():
    problem = Problem.from_options(["ab", "a", "b", "b"]).restrict(include=[1], exclude=[2])
    choice, found, _ = dancing.trace(problem)
    assert choice == Event("choose", 0, "b", 3, 1, 1)
    assert found.solution.options == (1, 3)


def test_a_trace_is_lazy_and_goes_deeper_than_python_recurses():
    problem = Problem.from_options([[k // 2] for k in range(2400)])
    *_, last = islice(dancing.trace(problem), 1201)
    assert (last.kind, last.depth) == ("solution", 1200)
