"""Python for Windows, run under Wine. `make test-wine` sets one up for these tests."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON = os.environ.get("WINDOWS_PYTHON")

pytestmark = pytest.mark.skipif(not PYTHON, reason="run by `make test-wine`")


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """Runs Python with a cache that starts empty, and gives its exit status and its streams."""
    environment = os.environ | {
        "DANCING_CACHE_DIR": f"Z:{tmp_path_factory.mktemp('cache')}",
        "PYTHONPATH": f"Z:{ROOT}",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b",  # Wine 8's own lacks functions that NumPy calls
    }

    def run(*arguments):
        command = ["wine", PYTHON, *arguments]
        options = {"cwd": ROOT, "env": environment, "capture_output": True, "text": True}
        return subprocess.run(command, input="", timeout=300, **options)

    return run


def summary(windows, line, status=0):
    done = windows("-m", "dancing", *shlex.split(line), "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout.splitlines()[-1]) | {"compiled": "compiling" in done.stderr}


def test_a_first_run_compiles_and_the_next_does_not(windows):
    runs = [summary(windows, "queens -n 10 --kernel bitset") for _ in range(2)]
    assert [(run["solutions"], run["compiled"]) for run in runs] == [(724, True), (724, False)]


def test_everything_compiles(windows):
    done = windows("-m", "dancing", "compile")
    assert done.returncode == 0, done.stderr


def test_the_commands_of_the_readme(windows):
    examples = re.findall(r"^\$ dancing (.*)\n(.*\n)", (ROOT / "README.md").read_text(), re.M)
    assert examples
    for line, shown in examples:
        assert windows("-m", "dancing", *shlex.split(line)).stdout == shown


@pytest.mark.parametrize("kernel", ["links", "bitset", "sweep"])
def test_two_workers(windows, kernel):
    line = f"queens -n 12 --exhaustive -j 2 --kernel {kernel}"
    assert summary(windows, line)["solutions"] == 14200


def test_the_cheapest_cover(windows, tmp_path):
    (tmp_path / "priced.dlx").write_text("a b\na |2\nb |2\na b |3\n")
    done = windows("-m", "dancing", "solve", f"Z:{tmp_path}/priced.dlx")
    assert "cost 3" in done.stdout, done.stderr


def test_a_checkpoint_is_resumed(windows, tmp_path):
    line = f"queens -n 14 --exhaustive --checkpoint Z:{tmp_path}/saved"
    assert 0 < summary(windows, f"{line} --kernel plain --timeout 2", 3)["solutions"] < 365596
    assert summary(windows, f"{line} -j 2")["solutions"] == 365596


def test_more_pipes_than_one_wait_takes(windows):
    code = """from multiprocessing import Pipe
from dancing.runtime.children import readable
ours, theirs = zip(*(Pipe() for _ in range(130)))
print(readable(ours, 0.01))
theirs[129].send(1)
print([ours.index(each) for each in readable(ours, 10)])"""
    assert windows("-c", code).stdout == "[]\n[129]\n"
