import sys

import psutil
import pytest

from tests.search.samples import children


def started():
    # On Windows a cluster's Python is only a launcher, whose child may come once a test has begun.
    return set(psutil.Process().children()) if sys.platform == "win32" else children()


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = started()
    yield
    left = {child for child in started() - before if child.is_running()}
    # Python's own helper for `multiprocessing` stays until the end, once something has used it.
    assert not [child for child in left if "resource_tracker" not in " ".join(child.cmdline())]
