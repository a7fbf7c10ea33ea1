"""How time is shared, on a clock that only the methods move."""

import pytest

from dancing.methods.method import Method, Turn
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


@pytest.fixture
def race(monkeypatch):
    def run(*methods):
        monkeypatch.setattr(clock, "now", lambda: sum(method.spent for method in methods))
        portfolio = Portfolio(methods)
        while not portfolio.done:
            portfolio.advance(Turn(0.1))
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
