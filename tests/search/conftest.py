import pytest

from tests.search.samples import children


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = children()
    yield
    left = {child for child in children() - before if child.is_running()}
    # Python's own helper for `multiprocessing` stays until the end, once something has used it.
    assert not [child for child in left if "resource_tracker" not in " ".join(child.cmdline())]
