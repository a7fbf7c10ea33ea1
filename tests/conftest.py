import os

from hypothesis import HealthCheck, settings

from dancing.runtime.loading import compile_all

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **_COMMON)
settings.register_profile("long", max_examples=5000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_sessionstart():
    """Tests expect compiled kernels, and no word about compiling them."""
    compile_all(compilers=min(os.cpu_count(), 4))
