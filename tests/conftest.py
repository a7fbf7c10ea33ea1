import itertools
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from dancing.parallel import runner
from dancing.runtime import clock
from dancing.runtime.loading import compile_all
from tests.support import without_children

collect_ignore = ["bench"] if sys.platform == "win32" else []  # it measures with `resource`

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **_COMMON)
settings.register_profile("long", max_examples=5000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionstart():
    """Tests expect compiled kernels, and no word about compiling them."""
    compile_all(compilers=min(os.cpu_count(), 4))


@pytest.fixture
def ticking(monkeypatch):
    """A clock that moves only when it is looked at, by a millisecond, so a run is repeatable."""
    looks = itertools.count(1)
    monkeypatch.setattr(clock, "now", lambda: next(looks) / 1000)
    monkeypatch.setattr(runner, "_LONGEST_CALL", 0.0005)  # so that each look buys a few nodes


@pytest.fixture
def childless():
    """Other solvers work in this process, for tests that ask them many small questions."""
    with without_children():
        yield
