"""Making the steps of a merging count may take long, and must not hold up a search that stops."""

import threading

import pytest

import dancing
from dancing.methods.merge import preparation
from tests.methods.counting.boards import DOMINO, tiling


class Stop(Exception):
    pass


@pytest.fixture(autouse=True)
def seems_long(monkeypatch):
    monkeypatch.setattr(preparation, "set_up_seconds", lambda _: 10.0)


@pytest.mark.parametrize("verb", [dancing.count, lambda *a, **k: dancing.sample(*a, 1, **k)])
def test_the_caller_is_heard_while_the_steps_are_made(verb, monkeypatch):
    begun, released = threading.Event(), threading.Event()

    def endless(*_):
        begun.set()
        released.wait(60)
        released.set()

    def stop(_):
        if begun.is_set():
            raise Stop

    monkeypatch.setattr(preparation, "steps_of", endless)
    with pytest.raises(Stop):
        verb(tiling(14, 14, DOMINO), progress=stop)
    assert not released.is_set()
    released.set()


def test_steps_that_were_made_in_a_thread_give_the_right_count():
    assert dancing.count(tiling(14, 14, DOMINO)) == 112202208776036178000000
