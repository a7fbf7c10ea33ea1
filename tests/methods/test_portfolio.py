"""How time is shared, on a clock that only the methods move."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.methods.method import Entrant, Job, Method, Report, Role, Turn
from dancing.methods.portfolio import Portfolio
from dancing.methods.timesheet import Timesheet
from dancing.parallel.workers import Workers
from dancing.runtime import clock

NEVER = 1e9  # seconds


class Steady(Method):
    """Needs so many seconds, and says that it needs what `claim` makes of those left."""

    def __init__(self, needs, claim=lambda left: left, count=0, **row):
        self.needs, self.claim, self.count, self.spent = needs, claim, count, 0.0
        numbers = {key: (lambda _, x=x: x) for key, x in row.items() if type(x) in (int, float)}
        self.row = Entrant(f"m{id(self)}", lambda _: self, **{"role": Role.ANSWERS} | row | numbers)

    def advance(self, turn):
        self.spent += turn.seconds
        return Report(count=self.count, done=self.spent >= self.needs)

    def seconds_left(self):
        return self.claim(self.needs - self.spent)


def unsure(needs, **row):
    return Steady(needs, lambda _: None, **row)


def race(*methods, workers=None, watch=lambda: None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "now", lambda: sum(method.spent for method in methods))
        problem, table = dancing.Problem.from_options([]), [method.row for method in methods]
        portfolio = Portfolio(Job(problem, workers or Workers(), Timesheet(), table))
        while not portfolio.advance(Turn(0.1)).done:
            watch()
    return [method.spent for method in methods]


def test_the_leader_gets_nearly_all_the_time():
    slow, quick, other = race(Steady(1000), Steady(10), unsure(NEVER))
    assert 0 < slow < 0.05 * quick > other > 0


def test_a_wrong_estimate_stops_nobody():
    boastful, modest = race(Steady(NEVER, lambda _: 1), Steady(1, lambda _: 1e6))
    assert modest >= 1 and boastful < 60


def test_methods_that_cannot_tell_go_by_their_shares():
    one, other = race(unsure(10), unsure(NEVER, share=3))
    assert other == pytest.approx(3 * one, rel=0.05)


def test_a_hopeless_leader_hedges_freely():
    hopeless, other = race(Steady(NEVER), unsure(10))
    assert hopeless == pytest.approx(other, rel=0.05)


@given(st.floats(0.01, 5), st.lists(st.sampled_from([0.1, 0.5, 1, 4]), max_size=4))
def test_no_method_starves(needs, shares):
    rivals = [unsure(NEVER, share=share) for share in shares]
    assert (
        sum(race(unsure(NEVER), *rivals, unsure(needs, share=0.1))) < 6 * needs + 2.2
    )  # a command takes 0.2 s to start


def test_a_method_is_owed_nothing_while_its_own_end_is_out_of_sight():
    one, other = race(unsure(10), Steady(NEVER, share=0.1, role=Role.REFUTES))
    assert other == pytest.approx(0.1 * one, rel=0.15)


@pytest.mark.parametrize("claim", [lambda _: None, lambda _: NEVER])
def test_a_short_search_never_pays_for_the_set_up_of_another_method(claim):
    assert race(Steady(0.5, claim), Steady(0.01, set_up=0.6, share=4))[1] == 0


def test_a_method_that_has_simplified_the_problem_leads():
    simple = unsure(10)
    simple.advance = lambda turn: Steady.advance(simple, turn)._replace(simplified=True)
    assert race(unsure(NEVER), simple)[0] < 0.5


def test_a_head_start_comes_before_the_first_row():
    assert race(unsure(1), unsure(0.05, head_start=0.1, share=0.1))[0] == 0


def test_a_method_waits_for_those_above_it():
    assert race(unsure(5), unsure(0.01, waits=True))[1] == 0


def test_a_refuter_is_dropped_at_the_first_solution_and_answers_only_with_none():
    assert race(unsure(5, count=1), unsure(0.5, role=Role.REFUTES))[1] < 0.01
    assert race(unsure(5), unsure(0.001, count=1, role=Role.REFUTES))[0] >= 5
    assert race(unsure(5), unsure(0.5, role=Role.REFUTES))[0] < 1


def test_solvers_take_spare_cores_but_leave_the_tree_one():
    tree, workers, lent = unsure(1), Workers(3, messages=1), set()
    tree.advance = lambda turn: lent.add(workers.lent) or Steady.advance(tree, turn)
    race(tree, *(unsure(NEVER, apart=True, set_up=0.05) for _ in range(3)), workers=workers)
    assert (lent, workers.lent) == ({0, 2}, 0)
