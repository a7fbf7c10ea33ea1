"""The compile cache, tried on a copy of the package whose only compiled module is tiny."""

import os
import shutil
import sys
import time

import pytest

from dancing.kernels import cache
from tests.search.samples import ROOT, children, is_gone, python, wait_until

TINY = """
import os, time
from dancing.kernels.jit import entry

@entry
def double(number):
    return 2 * number

def warm_up():
    time.sleep(float(os.environ.get("DAWDLE", 0)))
    double(1)
    if double.stats.cache_misses:
        with open(os.environ["LOG"], "a") as log:
            log.write("compiled\\n")
"""
USE = "from dancing.kernels.loading import load; print(load('tiny').double(21))"


class Installation:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(ROOT / "dancing", folder / "dancing")
        (folder / "dancing" / "kernels" / "tiny.py").write_text(TINY)
        self.log = folder / "log"
        self.log.touch()

    def start(self, code=USE, **variables):
        usual = {"PYTHONPATH": "", "LOG": str(self.log), "NUMBA_DISABLE_JIT": "0"}
        usual["DANCING_CACHE_DIR"] = str(self.folder / "cache")
        return python("-c", code, cwd=self.folder, env=usual | variables)

    def run(self, **variables):
        """What it said on standard error."""
        answer, said = self.start(**variables).communicate()
        assert answer == "42\n", said
        return said

    @property
    def compilations(self):
        return len(self.log.read_text().split())


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path)


def test_four_first_runs_compile_once_and_a_damaged_cache_is_mended(installation):
    results = [run.communicate() for run in [installation.start() for _ in range(4)]]
    assert {answer for answer, _ in results} == {"42\n"}
    assert any("compiling" in said for _, said in results)
    assert (installation.run(), installation.compilations) == ("", 1)

    [code] = installation.folder.glob("cache/*/*/*.nbc")
    [index] = installation.folder.glob("cache/*/*/*.nbi")
    code.write_bytes(code.read_bytes()[:500] + bytes(64) + code.read_bytes()[564:])
    index.write_bytes(index.read_bytes()[:20])
    assert "compiling" in installation.run()
    assert installation.compilations == 2


@pytest.mark.skipif(sys.platform == "win32", reason="the home is found in another way")
def test_with_no_writable_home_or_nowhere_at_all_it_still_runs(installation):
    nowhere = str(installation.log / "not a folder")
    homeless = dict.fromkeys(["DANCING_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], nowhere)
    homeless["TMPDIR"] = str(installation.folder)
    assert "only once" in installation.run(**homeless)
    [private] = installation.folder.glob("dancing-cache-*")
    private.chmod(0o777)  # what others could have written is never run
    assert "for this run alone" in installation.run(**homeless)
    assert installation.compilations == 2
    assert not list(installation.folder.glob("dancing/**/*.nb?"))


SEARCH = """
import dancing, itertools
from dancing.kernels import planner
planner.contenders = lambda *_: ("tiny",)
pairs = lambda n: dancing.Problem.from_options(itertools.combinations(range(n), 2))
try:
    dancing.count(pairs(31), timeout=0.3, exhaustive=True)
except dancing.Incomplete as stop:
    print(stop.stats.nodes > 0, stop.stats.kernel, flush=True)
dancing.count(pairs(31), exhaustive=True)
"""


def test_plain_searches_on_during_a_compilation_which_ends_with_the_search(installation):
    program = installation.start(SEARCH, DAWDLE="600")
    assert program.stdout.readline() == "True plain\n"
    wait_until(lambda: children(program.pid))
    [compiler] = children(program.pid)  # that of the first search is gone
    program.kill()
    program.communicate()
    wait_until(lambda: is_gone(compiler))


QUICK_SEARCH = """
import dancing
from dancing.kernels import planner
from dancing.search import stages
planner.contenders, stages._opening_seconds = lambda *_: ("tiny",), lambda *_: 0
problem = dancing.Problem.from_options(["a", "b", "ab"])
print({})
"""


@pytest.mark.parametrize("call", ["count(problem)", "count(problem, limit=1)", "solve(problem)"])
def test_a_search_that_beats_the_compiler_still_fills_the_cache(installation, call):
    _, said = installation.start(QUICK_SEARCH.format(f"dancing.{call}")).communicate()
    assert "compiling" in said
    assert (installation.run(), installation.compilations) == ("", 1)


def test_an_answer_waits_for_the_compiler_only_until_the_timeout(installation):
    code = QUICK_SEARCH.format("dancing.count(problem, timeout=1)")
    assert installation.start(code, DAWDLE="600").communicate()[0] == "2\n"


def test_the_folder_depends_on_the_sources_and_the_target(installation):
    def folder(**variables):
        code = "from dancing.kernels.cache import cache_folder; print(cache_folder())"
        return installation.start(code, **variables).communicate()[0]

    first = folder()
    assert first == folder() != folder(NUMBA_CPU_NAME="another")
    (installation.folder / "dancing" / "kernels" / "tiny.py").write_text(TINY + "# edited")
    assert folder() != first


def test_only_our_own_long_unused_folders_are_pruned(tmp_path):
    ages = {f"kernels-{'0' * 16}": 40, f"kernels-{'1' * 16}": 5, "letters": 400}
    for name, days in ages.items():
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (time.time() - days * 86400,) * 2)
    cache._prune(tmp_path)
    assert sorted(folder.name for folder in tmp_path.iterdir()) == list(ages)[1:]
