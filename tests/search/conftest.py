import psutil
import pytest


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = psutil.Process().children()
    yield
    left = [
        each for each in psutil.Process().children() if each not in before and each.is_running()
    ]
    # Python's own helper for `multiprocessing` stays until the end, once something has used it.
    assert not [child for child in left if "resource_tracker" not in " ".join(child.cmdline())]
