"""Workers from every kind of program, and what signals do to them."""

import signal
import sys

import pytest

from dancing.search import checkpoint as checkpoints
from tests.search.samples import children, dominoes, is_gone, python, wait_until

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
    problem, data = dominoes(12), (tmp_path / "saved").read_bytes()
    saved = checkpoints.decode(data, checkpoints.fingerprint(problem), problem.option_count)
    assert saved.tasks
    assert ending == "SIGKILL" or saved.solutions == int(last_count) > 0
