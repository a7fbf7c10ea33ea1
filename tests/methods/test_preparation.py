"""Setting a method up may take long, and must not hold up a search that stops."""

import threading
from functools import partial

import pytest

import dancing
from dancing.methods import preparation
from tests.methods.counting.boards import DOMINO, tiling


class Stop(Exception):
    pass


@pytest.fixture(autouse=True)
def seems_long(monkeypatch):
    monkeypatch.setattr(preparation, "_MUCH_WORK", -1)


@pytest.mark.parametrize(
    ("verb", "set_up"),
    [
        (dancing.count, "methods.merge.steps.steps_of"),
        (partial(dancing.sample, n=1), "methods.merge.steps.steps_of"),
        (partial(dancing.sample, n=1), "methods.parts.divide"),
        (partial(dancing.count, exhaustive=True), "methods.tree.Planner"),
        (partial(dancing.cheapest, kernel="links"), "methods.tree.Planner"),
    ],
)
def test_the_caller_is_heard_during_a_set_up(verb, set_up, monkeypatch):
    begun, released = threading.Event(), threading.Event()

    def endless(*_):
        begun.set()
        released.wait(60)
        released.set()

    def stop(_):
        if begun.is_set():
            raise Stop

    monkeypatch.setattr(f"dancing.{set_up}", endless)
    with pytest.raises(Stop):
        verb(tiling(14, 14, DOMINO), progress=stop)
    assert not released.is_set()
    released.set()


def test_set_ups_in_threads_give_the_right_answers():
    assert dancing.count(tiling(14, 14, DOMINO)) == 112202208776036178000000
    assert dancing.count(tiling(6, 6, DOMINO), exhaustive=True, workers=2) == 6728
    problem = tiling(40, 40, DOMINO)
    assert not dancing.check(problem, dancing.solve(problem))
