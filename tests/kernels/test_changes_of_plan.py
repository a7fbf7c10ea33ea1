"""A few rounds of `tests/soak_plans.py`."""

from dancing.runtime.loading import compile_all
from tests import soak_plans


def test_plans_change_at_random_moments_among_kills():
    compile_all(compilers=2)
    assert soak_plans.first_wrong(range(150)) is None
    assert min(soak_plans.EVENTS.values()) > 10
