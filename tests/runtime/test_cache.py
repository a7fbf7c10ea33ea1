"""The cache and the compiler's child, tried on a tiny compiled module."""

import os
import shutil
import signal
import sys
import time
from enum import Enum
from types import FunctionType

import pytest

from dancing.runtime import cache
from dancing.runtime.entry import Entry
from dancing.runtime.fingerprint import fingerprint
from tests.search.samples import ROOT, children, is_gone, python, wait_until

TINY = """
import os, sys, time
from dancing.runtime.jit import entry, helper

FACTOR = 2

@helper
def scaled(number):
    return FACTOR * number

@entry
def double(number: int) -> int:
    return scaled(number)

@entry
def negate(number: int) -> int:
    return -number

while "dancing.runtime.compilation" in sys.orig_argv[2] and os.path.exists("hold"):
    time.sleep(0.01)
"""
USE = "import sys, tiny; print(tiny.double(21), tiny.negate(1), 'numba' in sys.modules)"
POLL = "from dancing.runtime.loading import ready; print(ready('tiny'))"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and permissions")


class Installation:
    def __init__(self, folder):
        self.folder = folder
        self.source = folder / "tiny.py"
        self.source.write_text(TINY)
        self.hold = folder / "hold"  # compilers wait while this exists

    def start(self, code=USE, **variables):
        usual = {"DANCING_CACHE_DIR": str(self.folder / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
        return python("-c", code, cwd=self.folder, env=usual | variables)

    def run(self, expected="42 -1 False\n", **variables):
        """What it said on standard error."""
        answer, said = self.start(**variables).communicate()
        assert answer == expected, said
        return said

    def files(self):
        """Each kept file, and which writing of it that is."""
        return {file: file.stat().st_ino for file in self.folder.glob(f"cache/*/*-{'?' * 32}")}


@pytest.fixture
def installation(tmp_path):
    yield Installation(tmp_path)
    (tmp_path / "hold").unlink(missing_ok=True)


def test_first_runs_share_the_work_and_damage_is_mended(installation):
    runs = [installation.start(NUMBA_DISABLE_JIT="1") for _ in range(3)]
    results = [run.communicate() for run in runs]
    assert {answer for answer, _ in results} == {"42 -1 False\n"}
    assert any("compiling" in said for _, said in results)
    assert installation.run() == ""

    flipped, cut = installation.files()
    flipped.write_bytes(flipped.read_bytes()[:300] + b"?" * 8 + flipped.read_bytes()[308:])
    cut.write_bytes(cut.read_bytes()[:5])
    assert "compiling" in installation.run()
    assert installation.run() == ""


def test_only_what_an_edit_changes_is_compiled_again(installation):
    installation.run()
    before = installation.files()
    installation.source.write_text(f"# a comment\n{TINY}\nUNUSED = 1")
    assert installation.run() == ""
    installation.source.write_text(TINY.replace("FACTOR = 2", "FACTOR = 3"))
    installation.run("63 -1 False\n")
    [(new, _)] = installation.files().items() - before.items()
    assert new.name.startswith("double-")


@pytest.mark.parametrize(
    "values",
    [
        [slice(1, 2), slice(1, 3), slice(None), None, ...],  # constants, in later Pythons
        [Enum("Side", {"LEFT": 1}), Enum("Side", {"LEFT": 2})],
        [*Enum("Side", "LEFT RIGHT")],
        [0, 0.0, -0.0, False],
    ],
)
def test_constants_that_differ_have_different_fingerprints(values):
    def with_constant(value):
        return FunctionType((lambda: 7).__code__.replace(co_consts=(value,)), {})

    def with_closure(value):
        return lambda: value

    for make in with_constant, with_closure:
        assert len({fingerprint(Entry(make(value), None)) for value in values}) == len(values)


def test_a_file_of_numbas_settings_does_not_shape_the_code(installation):
    pytest.importorskip("yaml")
    installation.run()
    before = {file: file.read_bytes() for file in installation.files()}
    shutil.rmtree(installation.folder / "cache")
    (installation.folder / ".numba_config.yaml").write_text("opt: '0'\ndebuginfo: 1\n")
    installation.run(PYTHONWARNINGS="error::UserWarning")
    assert {file: file.read_bytes() for file in installation.files()} == before


@posix_only
def test_code_that_another_user_could_have_written_is_not_run(installation):
    def is_read():
        code = "import tiny; from dancing.runtime import cache, fingerprint as f\n"
        code += "print(bool(cache.read(f.fingerprint(tiny.double))))"
        elsewhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(installation.folder / "home"))
        answer, said = installation.start(code, **elsewhere).communicate()
        return {"True\n": True, "False\n": False}[answer], "another user can write" in said

    installation.start(f"import os; os.umask(0); {USE}").communicate()
    assert is_read() == (True, False)
    [file] = installation.folder.glob("cache/*/double-*")
    for path, bit in (file, 0o020), (file.parent, 0o020), (file.parents[1], 0o002):
        mode = path.stat().st_mode
        path.chmod(mode | bit)
        assert is_read() == (False, path != file)
        path.chmod(mode)
        if os.geteuid() == 0:
            os.chown(path, 12345, -1)
            assert is_read() == (False, path != file)
            os.chown(path, 0, -1)


def test_the_compiler_outlives_a_short_run_and_holds_none_of_its_pipes(installation):
    installation.hold.touch()
    assert installation.start(POLL).communicate()[0] == "False\n"
    installation.hold.unlink()
    wait_until(lambda: len(installation.files()) == 2)
    assert installation.start(POLL).communicate() == ("True\n", "")


@posix_only
def test_ctrl_c_stops_a_wait_and_a_killed_compiler_is_an_error(installation):
    installation.hold.touch()
    interrupted, bereft = installation.start(), installation.start()
    wait_until(lambda: children(interrupted.pid) and children(bereft.pid))
    [survivor], [victim] = children(interrupted.pid), children(bereft.pid)
    interrupted.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in interrupted.communicate()[1]
    victim.kill()
    assert "Error: cannot compile the kernels" in bereft.communicate()[1]
    survivor.kill()
    wait_until(lambda: is_gone(survivor))


@posix_only
def test_with_no_writable_home_or_nowhere_at_all_it_still_runs(installation):
    nowhere = str(installation.source / "not a folder")
    homeless = dict.fromkeys(["DANCING_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], nowhere)
    homeless["TMPDIR"] = str(installation.folder)
    assert "only once" in installation.run(**homeless)
    [private] = installation.folder.glob("dancing-cache-*")
    private.chmod(0o777)  # what others could have written is never run
    assert "for this run alone" in installation.run(**homeless)


def test_code_that_cannot_be_compiled_is_an_error_that_says_why(installation):
    installation.source.write_text(TINY.replace("FACTOR * number", "number.colour"))
    _, said = installation.start().communicate()
    assert "Error: cannot compile the kernels" in said
    assert "colour" in said


def test_after_dancing_compile_a_search_needs_no_compiler():
    folder, _ = python("-m", "dancing", "compile", cwd=ROOT).communicate()
    assert folder == f"{cache.writable_folder()}\n"
    code = "import sys, dancing.cli as c; sys.exit(c.main() or 'numba' in sys.modules)"
    search = python("-c", code, "queens", "-n", "10", "--kernel", "bitset")
    answer, said = search.communicate()
    assert ("724" in answer, "compiling" in said, search.returncode) == (True, False, 0)


def test_only_long_unused_files_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "writable_folder", lambda: tmp_path)
    for name, days in {"old": 40, "recent": 5}.items():
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time.time() - days * 86400,) * 2)
    cache.prune()
    assert [file.name for file in tmp_path.iterdir()] == ["recent"]


@posix_only
def test_a_compiler_does_not_wait_for_another_once_its_run_has_ended(installation):
    locked = (
        "import tiny; from dancing.runtime import cache, fingerprint as f\n"
        "with cache.lock(f.fingerprint(tiny.double)): print(flush=True); input()"
    )
    with installation.start(locked) as holder:
        holder.stdout.readline()
        with installation.start(f"{POLL}; input()") as run:
            run.stdout.readline()
            (compiler,) = children(run.pid)
            run.kill()
        wait_until(lambda: is_gone(compiler), seconds=30)
    assert not installation.files()
