"""How time is shared, on a clock that only the methods move."""

import pytest

from dancing.methods.method import Method, Turn
from dancing.parallel.workers import Workers
from dancing.runtime import clock
from dancing.search.portfolio import Portfolio


class Steady(Method):
    """Needs so many seconds, and says that it needs what `claim` makes of those left."""

    def __init__(self, needs, claim=lambda left: left, set_up=0.0):
        self.needs, self.claim, self.set_up_seconds, self.spent = needs, claim, set_up, 0.0

    def advance(self, turn):
        self.spent += turn.seconds
        self.done = self.spent >= self.needs
        return []

    def seconds_left(self):
        return self.claim(self.needs - self.spent)


class Gamble(Steady):
    apart = True

    def __init__(self, needs, odds, set_up=0.05):
        super().__init__(needs, lambda _: None, set_up)
        self.odds = lambda spent: odds


@pytest.fixture
def race(monkeypatch):
    def run(*methods, wanted=None):
        monkeypatch.setattr(clock, "now", lambda: sum(method.spent for method in methods))
        portfolio = Portfolio(
            *([m for m in methods if m.apart == apart] for apart in (False, True))
        )
        while not portfolio.done:
            portfolio.advance(Turn(0.1, wanted))
        return [method.spent for method in methods]

    return run


def test_the_likely_winner_gets_nearly_all_the_time(race):
    slow, quick = race(Steady(1000), Steady(10))
    assert 0 < slow < 0.03 * quick


def test_a_wrong_estimate_starves_nobody(race):
    boastful, modest = race(Steady(1e9, lambda _: 1), Steady(1, lambda _: 1e6))
    assert modest >= 1 and boastful < 60


def test_methods_that_cannot_tell_share_alike(race):
    one, other = race(Steady(10, lambda _: None), Steady(1e9, lambda _: None))
    assert other == pytest.approx(one, rel=0.05)


def test_a_short_search_never_pays_for_the_set_up_of_another_method(race):
    assert race(Steady(0.5, lambda _: None), Steady(0.1, lambda _: None, set_up=0.6))[1] == 0


def test_a_wild_estimate_does_not_bring_a_set_up_forward(race):
    assert race(Steady(0.05, lambda _: 1e9), Steady(1, set_up=0.1))[1] == 0


def test_gambles_share_by_their_odds_where_one_solution_will_do(race):
    tree, likely, unlikely = race(Steady(10), Gamble(1e9, 3), Gamble(1e9, 0.1), wanted=1)
    assert (likely / tree, unlikely / tree) == pytest.approx((3, 0.1), rel=0.1)


def test_a_search_whose_end_is_in_sight_gambles_little(race):
    tree, gamble = race(Steady(10), Gamble(1e9, 1))
    assert 0 < gamble < 0.03 * tree


def test_a_hopeless_search_gambles_freely(race):
    tree, gamble = race(Steady(1e9), Gamble(10, 1))
    assert tree == pytest.approx(gamble, rel=0.05)


def test_an_easy_problem_pays_for_no_gamble(race):
    assert race(Steady(0.04), Gamble(0.01, 4), wanted=1)[1] == 0


def test_gambles_take_spare_cores_but_leave_the_tree_one(monkeypatch):
    tree, workers = Steady(1), Workers(3)
    monkeypatch.setattr(clock, "now", lambda: tree.spent)
    portfolio, lent = Portfolio([tree], [Gamble(1e9, 1) for _ in range(3)], workers), set()
    while not portfolio.done:
        portfolio.advance(Turn(0.1, 1))
        lent.add(workers.lent)
    assert lent == {0, 2}
