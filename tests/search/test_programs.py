"""Workers from every kind of program, and what signals do to them."""

import signal
import sys

import pytest

import dancing
from dancing.search import checkpoint as checkpoints
from tests.search.samples import children, dominoes, is_gone, listed, python, wait_until
from tests.search.test_checkpoints import written

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

PRELUDE = "import dancing, sys, threading\nfrom tests.search.samples import *\n"
# A second thread, as in a notebook, rules out forking.
THREAD = "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"
both_starts = pytest.mark.parametrize("prelude", [PRELUDE, PRELUDE + THREAD], ids=["fork", "new"])
COUNT = "print('once', end=' '); print(dancing.count(queens(6), workers=2), 'numba' in sys.modules)"


@both_starts
def test_an_unguarded_script_and_standard_input(tmp_path, prelude):
    script = tmp_path / "script.py"
    script.write_text(prelude + COUNT)
    assert python(script, cwd=tmp_path).communicate() == ("once 4 False\n", "")
    assert python("-", cwd=tmp_path).communicate(prelude + COUNT) == ("once 4 False\n", "")


def test_a_daemonic_process(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"{PRELUDE}import multiprocessing\n"
        f"def work():\n    {COUNT}\n"
        "if __name__ == '__main__':\n"
        "    process = multiprocessing.Process(target=work, daemon=True)\n"
        "    process.start(); process.join()\n"
    )
    assert python(script).communicate() == ("once 4 False\n", "")


def test_a_search_left_open_at_exit_is_saved(tmp_path):
    code = "found = dancing.solutions(dominoes(10), workers=2, checkpoint='saved'); next(found)"
    assert python("-c", PRELUDE + code, cwd=tmp_path).communicate() == ("", "")
    assert not (tmp_path / "saved.dancing-lock").exists()


ENDLESS = """
import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
found = dancing.solutions(dominoes(12), workers=2, kernel="plain", checkpoint="saved")
try:
    with found:
        next(found), print("searching", flush=True)
        for _ in found: pass
except KeyboardInterrupt:
    pass
finally:
    print(found.stats.solutions)
"""


@posix
@both_starts
@pytest.mark.parametrize(("ending", "status"), [("SIGINT", 0), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_leaves_no_worker_and_a_checkpoint(tmp_path, prelude, ending, status):
    program = python("-c", prelude + ENDLESS, cwd=tmp_path)
    assert program.stdout.readline() == "searching\n"
    workers = children(program.pid)
    program.send_signal(getattr(signal, ending))
    last_count, errors = program.communicate()
    assert (program.returncode, errors, len(workers)) == (status, "", 2)
    wait_until(lambda: all(map(is_gone, workers)))
    saved = checkpoints.decode((tmp_path / "saved").read_bytes())
    assert not saved.finished
    assert ending == "SIGKILL" or int(saved.answer["solutions"], 16) == int(last_count) > 0


BUSY_WORKER = """
from dancing.parallel.worker import Worker
worker = Worker(Stuck())
while True: worker.receive()
"""
BUSY_SOLVER = """
from dancing.parallel.child import Child
child = Child(stuck_in_native_code)
while True: child.step(list, 1)
"""
not_macos = pytest.mark.skipif(sys.platform == "darwin", reason="there it finishes its step")


@both_starts
@pytest.mark.parametrize(
    "code", [BUSY_WORKER, pytest.param(BUSY_SOLVER, marks=not_macos)], ids=["worker", "solver"]
)
def test_a_busy_child_ends_with_its_parent(prelude, code):
    with python("-c", prelude + code) as program:
        assert program.stderr.readline() == "stuck\n"
        family = children(program.pid)
        program.kill()
    wait_until(lambda: all(map(is_gone, family)))


def test_all_that_was_handed_out_is_kept_by_a_listing_left_open_at_exit(tmp_path):
    code = """
found = dancing.solutions(dominoes(6), output="output", checkpoint="saved")
for number, solution in enumerate(found, 1):
    if number == 5000:
        break
"""
    assert python("-c", PRELUDE + code, cwd=tmp_path).communicate() == ("", "")
    files = {"output": tmp_path / "output", "checkpoint": tmp_path / "saved"}
    first = written(files["output"])
    assert len(first) == 5000
    assert sorted(first + listed(dominoes(6), **files)) == listed(dominoes(6))


def handlers():
    return [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_overlapping_searches_leave_the_handlers_as_they_were(tmp_path, order):
    before = handlers()
    searches = [dancing.solutions(dominoes(6), checkpoint=tmp_path / name) for name in "ab"]
    assert next(searches[0]) and next(searches[1])
    searches[order[0]].close()
    assert handlers() != before
    searches[order[1]].close()
    assert handlers() == before


@posix
def test_a_callers_own_workers_do_not_get_our_handlers(tmp_path):
    code = """
import multiprocessing, signal
from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as executor:
    dancing.count(queens(6), executor=executor, checkpoint="saved", exhaustive=True)
    print(executor.submit(signal.getsignal, signal.SIGTERM).result() == signal.SIG_DFL)
"""
    assert python("-c", PRELUDE + code, cwd=tmp_path).communicate()[0] == "True\n"


@posix
def test_a_search_closed_by_another_thread_no_longer_stands_in_the_way_of_sigterm(tmp_path):
    code = """
import signal
found = dancing.solutions(dominoes(6), checkpoint="saved"); next(found)
closer = threading.Thread(target=found.close); closer.start(); closer.join()
signal.raise_signal(signal.SIGTERM)
"""
    program = python("-c", PRELUDE + code, cwd=tmp_path)
    assert (program.communicate(), program.returncode) == (("", ""), -signal.SIGTERM)
