"""Whole commands on machines that are broken, locked down or tight."""

import shutil
import subprocess
import sys

import pytest

from tests.search.samples import ROOT, python

QUEENS = "queens", "-n", "9", "--exhaustive"
LAUNCH = "from dancing.cli import launch; launch()"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's restrictions")


def outcome(*arguments, **options):
    process = python(*arguments, **options)
    return *process.communicate(), process.returncode


@pytest.mark.parametrize("library", ["numba", "llvmlite"])
def test_a_search_outlives_a_broken_compiler(tmp_path, library):
    (tmp_path / f"{library}.py").write_text("raise ImportError('it is broken')")
    options = {"cwd": tmp_path, "env": {"DANCING_CACHE_DIR": str(tmp_path / "cache")}}
    code = (
        "import dancing; from dancing.runtime import loading\n"
        "while not loading._failed: loading.ready('dancing.kernels.bitset')\n"
    )
    out, err, status = outcome("-c", code + LAUNCH, *QUEENS, **options)
    assert (out, status) == ("352 solutions\n", 0), err
    assert err.count("it is broken; the search goes on") == 1

    for arguments in (*QUEENS, "--kernel", "bitset"), ["compile"]:
        out, err, status = outcome("-m", "dancing", *arguments, **options)
        assert (out, status) == ("", 1)
        assert err.endswith("the kernels: it is broken\n")


@linux_only
def test_where_memory_may_not_be_made_executable_nothing_crashes():
    forbid = "import ctypes, sys; ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) and sys.exit(77)\n"
    out, err, status = outcome("-c", forbid + LAUNCH, *QUEENS)
    if status == 77:
        pytest.skip("PR_SET_MDWE needs Linux 6.3")
    assert (out, status) == ("352 solutions\n", 0), err
    out, err, status = outcome("-c", forbid + LAUNCH, *QUEENS, "--kernel", "bitset")
    assert (out, status) == ("", 1)
    assert "cannot allocate executable memory" in err


def test_the_package_runs_from_a_zip_file_and_shares_the_cache(tmp_path):
    archive = shutil.make_archive(tmp_path / "app", "zip", ROOT, "dancing")
    code = f"import dancing; assert 'app.zip' in dancing.__file__; {LAUNCH}"
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": archive}}
    out, err, status = outcome("-c", code, *QUEENS, "--kernel", "bitset", **options)
    assert (out, "compiling" in err, status) == ("352 solutions\n", False, 0), err


@linux_only
@pytest.mark.parametrize("limit", ["-v 60000", "-v 95000", "-d 40000", "-n 6"])
def test_a_failure_under_a_limit_names_it(limit):
    line = f'ulimit {limit}; exec "$0" -m dancing queens -n 12 --kernel bitset -j 8'
    result = subprocess.run(
        ["sh", "-c", line, sys.executable], cwd=ROOT, input="", capture_output=True, text=True
    )
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert f"ulimit {limit[:2]} allows" in result.stderr.splitlines()[-1]
