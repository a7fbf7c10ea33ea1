"""Calling compiled code."""

import pickle
import threading

import numpy as np
import pytest

from dancing.runtime import cache, elf, linker
from dancing.runtime.fingerprint import fingerprint
from tests.runtime.specimens import Sum, await_flag, total
from tests.search.samples import python, wait_until

TABLE = np.arange(6, dtype=np.int64).reshape(2, 3)


def test_arguments_and_results_pass_whole():
    assert total(Sum(TABLE, 0.5, True), 2) == (-3.5, True)
    assert total(Sum(TABLE, 1, False), column=np.int32(1)) == (5, True)
    assert total(Sum(TABLE[:0], 1, False)) == (0, False)
    for twin in (pickle.loads(pickle.dumps(TABLE)), TABLE.astype(np.longlong)):
        assert total(Sum(twin, 1, False)) == (3, True)


@pytest.mark.parametrize(
    "table",
    [
        TABLE.astype(np.int32),
        TABLE.astype(np.uint64),
        TABLE.astype(TABLE.dtype.newbyteorder()),
        TABLE.T,
        TABLE[:, ::2],
        TABLE.ravel(),
        TABLE.tolist(),
        np.zeros(49, dtype=np.uint8)[1:].view(np.int64).reshape(2, 3),
        None,
    ],
)
def test_a_wrong_array_is_refused(table):
    with pytest.raises(TypeError, match=r"total: task\.table must be a contiguous 2-dim.* int64"):
        total(Sum(table, 1.0, False), 0)


def test_other_wrong_arguments_are_refused():
    task = Sum(TABLE, 1.0, False)
    for arguments in [(task[:2], 0), (7, 0), (task, 0.5), (task, "1"), (task, 0, 0), ()]:
        with pytest.raises(TypeError):
            total(*arguments)
    with pytest.raises(OverflowError):
        total(task, 2**63)


def test_other_threads_run_during_a_call():
    flags = np.zeros(3, dtype=np.uint8)
    thread = threading.Thread(target=await_flag, args=[flags, np.arange(3)], daemon=True)
    thread.start()
    wait_until(lambda: flags[0])
    flags[1] = 1
    thread.join(10)
    assert not thread.is_alive()


def test_with_indices_checked_a_stray_one_raises():
    code = "import numpy, tests.runtime.specimens as s; s.element(numpy.arange(3), 3)"
    assert "IndexError" in python("-c", code, env={"NUMBA_BOUNDSCHECK": "1"}).communicate()[1]


def test_llvm_links_what_our_own_linker_cannot(monkeypatch):
    task = Sum(TABLE, 0.5, True)
    total(task)
    code = cache.read(fingerprint(total))

    def refuse(*_):
        raise LookupError

    monkeypatch.setattr(elf, "load", refuse)
    linked = linker.link(fingerprint(total), code)
    assert linked((task, 2)) == (-3.5, True)
    with pytest.raises(TypeError, match="contiguous"):
        linked((task._replace(table=TABLE.T), 2))


def test_importing_compiled_code_loads_no_compiler():
    code = "import sys, dancing.kernels.bitset; print({'numba', 'llvmlite'} & {*sys.modules})"
    assert python("-c", code).communicate()[0] == "set()\n"
