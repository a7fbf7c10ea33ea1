"""The manual's examples give the output that they show, and every program in examples/ runs."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("pycon")
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, "", "", 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(examples).failed == 0


def arguments_for(command):
    if re.fullmatch(r"dancing [^|<>&;$*#]*", command):
        return [sys.executable, "-m", *shlex.split(command)]
    if not shutil.which("sh"):
        pytest.skip("the rest of the page needs a POSIX shell")
    return ["sh", "-c", f'dancing() {{ "{sys.executable}" -m dancing "$@"; }}; {command}']


@pages_with("console")
def test_commands(page):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, shown = example.split("\n", 1)
        done = subprocess.run(
            arguments_for(command),
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, done.stdout, flags), (command, done)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        text = (page.parent / name if name else page).read_bytes().decode(errors="replace")
        headings = re.findall("^#+ (.*)", text.lower(), re.MULTILINE)
        assert anchor in {"", *(re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings)}


@pytest.mark.parametrize("program", sorted(path.name for path in ROOT.glob("examples/*.py")))
def test_example_programs(program):
    command = [sys.executable, f"examples/{program}"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip()
