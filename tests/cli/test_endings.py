"""Real processes, ended from outside. How soon they end is for the benchmark."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.cli.running import ROOT, start

posix = pytest.mark.skipif(os.name != "posix", reason="signals and terminals of POSIX")

ENDLESS = "queens -n 24 -s -j 2"


@contextmanager
def running(line, *more, **keywords):
    with start(line, *more, **keywords) as process:
        try:
            yield process
        finally:
            process.kill()


def survivors(processes):
    _, alive = psutil.wait_procs(processes, timeout=5)
    return [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_leaves_whole_lines_a_summary_and_no_process(name):
    with running(f"{ENDLESS} --json") as process:
        first = process.stdout.readline()
        family = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if name == "SIGINT" else os.kill)(process.pid, getattr(signal, name))
        *found, summary = map(json.loads, [first, *process.stdout])
        assert process.wait(60) == 130
        assert (summary["solutions"], summary["complete"]) == (len(found), False)
        assert process.stderr.read().endswith("(partial: stopped early by an interrupt)\n")
    assert not survivors(family)


@posix
def test_a_signal_ends_a_run_whose_reader_is_stuck():
    with running("queens -n 100 -p") as process:
        process.stdout.readline()  # of far more than a pipe holds
        process.terminate()
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()


INTERRUPTED_WRITE = """
import signal
from dancing.cli import streams
signal.signal(signal.SIGALRM, lambda *_: None)
signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
with streams.prepared():
    streams.write("x" * 1_000_000)
signal.setitimer(signal.ITIMER_REAL, 0)
"""


@posix
def test_a_write_that_a_signal_cuts_short_is_finished_even_when_unbuffered():
    command = [sys.executable, "-u", "-c", INTERRUPTED_WRITE]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        first = process.stdout.read(1)
        time.sleep(0.1)  # the pipe is full, and the writer waits
        assert len(first + process.stdout.read()) == 1_000_000


def test_a_pipe_gets_every_character(tmp_path):
    (file := tmp_path / "names.dlx").write_text("é 日本\né 日本\n", encoding="utf-8")
    with running("solve -s", file, encoding="utf-8") as process:
        assert process.stdout.readline() == "0: é 日本\n"


def test_a_closed_pipe_ends_it_quietly():
    with running(ENDLESS) as process:
        process.stdout.readline()
        family = psutil.Process(process.pid).children(recursive=True)
        process.stdout.close()
        assert process.wait(60) == 1
        assert [line for line in process.stderr if "compiling" not in line] == []
    assert not survivors(family)


@posix
def test_a_closed_pipe_is_noticed_while_there_is_nothing_to_write(tmp_path):
    pairs = [f"i{a} i{b}" for a in range(31) for b in range(a)]  # an odd number has no pairing
    (file := tmp_path / "odd.dlx").write_text(
        "\n".join([" ".join(f"i{k}" for k in range(31)), *pairs])
    )
    with running("solve -s --kernel plain", file) as process:
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (1, "")


@posix
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
@pytest.mark.parametrize(
    "flags", ["", "-s", "--export -", "--export /dev/full", "--svg /dev/full", "--output /dev/full"]
)
def test_a_full_disk_is_one_line(flags):
    with Path("/dev/full").open("w") as full, running(f"queens {flags}", stdout=full) as process:
        (line,) = process.stderr
        assert (process.wait(60), "No space left" in line) == (1, True)


@posix
def test_a_terminal_shows_progress_and_erases_it():
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with running("queens -n 24 --timeout 60", stderr=theirs, env=environment) as process:
        os.close(theirs)
        shown = b""
        while b"nodes/s" not in shown:
            shown += os.read(ours, 4096)
        process.terminate()
        assert "partial" in process.stdout.read()
        while not re.search(rb"\r +\r", shown):
            shown += os.read(ours, 4096)
    os.close(ours)


@pytest.mark.parametrize("line", ["queens -n 6 -s", "sudoku examples/sudoku/easy.txt --json"])
def test_a_command_loads_nothing_heavy_and_no_other_puzzle(line):
    script = "import sys; from dancing.cli import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, *line.split()]
    out = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    loaded = set(out.splitlines()[-1].split())
    assert not loaded & {"numba", "rich", "pydantic", "distributed", "html"}
    names = ("queens", "sudoku", "tiling", "logic", "kakuro")
    assert [name for name in names if f"dancing.puzzles.{name}" in loaded] == line.split()[:1]


def test_a_quick_exit_still_runs_what_is_registered_for_it():
    script = (
        "import atexit; from dancing import cli;"
        "cli.main = lambda: atexit.register(print, 'tidied') and 3; cli.launch()"
    )
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (3, "tidied\n")


def test_every_public_name_can_be_imported_on_demand():
    subprocess.run([sys.executable, "-c", "from dancing import *"], cwd=ROOT, check=True)
