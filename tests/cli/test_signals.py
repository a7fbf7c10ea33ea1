"""Interrupts during a write, with signals raised in a fixed order and a clock that we move."""

import os
import signal

import pytest

from dancing.cli import signals

pytestmark = pytest.mark.skipif(os.name != "posix", reason="alarms of POSIX")


@pytest.fixture
def clock(monkeypatch):
    """The time, in a list. No alarm rings by itself."""
    now = [100.0]
    monkeypatch.setattr(signals, "monotonic", lambda: now[0])
    monkeypatch.setattr(signals, "_set_alarm", lambda seconds: None)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with signals.handled(), signals.watching(lambda: None):
        yield now
    signal.signal(signal.SIGINT, usual)


def write_during(*events):
    """What became of a held write, in which each of these functions is called."""
    story = []
    with pytest.raises(KeyboardInterrupt), signals.held(lambda: story.append("given up")):
        for event in events:
            event()
        story.append("written")
    return story


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def alarm():
    signal.raise_signal(signal.SIGALRM)


def test_an_alarm_of_the_watch_does_not_end_the_grace(clock):
    assert write_during(ctrl_c, alarm) == ["written"]


def test_a_write_is_given_up_once_the_grace_is_over(clock):
    assert write_during(ctrl_c, lambda: clock.insert(0, 101.0), alarm) == ["given up"]


def test_a_second_interrupt_does_not_wait(clock):
    assert write_during(ctrl_c, ctrl_c) == ["given up"]
