"""Bad input and usage: status 2, one line, and no file harmed."""

import pytest

from tests.cli.running import run, start


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dance", "No such command"),
        ("queens --limt 3", "--limit"),
        ("queens -n", "requires an argument"),
        ("queens -n eight", "'eight' is not a valid int"),
        ("queens -n 0", "at least 1 row"),
        ("queens -n 1000000000", "the limit is 1,000"),
        ("queens -j -1", "-j needs a number of workers"),
        ("queens -j many", "or auto, not 'many'"),
        ("queens -j 100000", "0 to 1,024"),
        ("queens -d -1", "-d needs a number from 0"),
        ("queens --limit 0", "--limit needs a number from 1"),
        ("queens --timeout nan", "--timeout needs"),
        ("queens --timeout -1", "--timeout needs"),
        ("queens --kernel fast", "plain, links"),
        ("queens --memory lots", "such as 500M"),
        ("queens --memory 500", "such as 500M"),
        ("queens missing.txt", "missing.txt: no such file"),
        ("queens a -f b", "one file"),
        ("queens --seed 1", "--seed needs --sample"),
        ("queens --count --sample 3", "--sample does not go with --count"),
        ("queens --estimate -s", "-s does not go with --estimate"),
        ("queens --export x -j 2", "does not search"),
        ("queens -j 2 --scheduler x", "-j does not go with --scheduler"),
        ("queens -s --memory 1G", "--memory does not go with listing"),
        ("queens --svg no/such/x.svg", "there is no folder"),
        ("queens --output .", "is a folder"),
        ("queens --output ''", "needs the name of a file"),
        ("queens --checkpoint -", "needs the name of a file"),
        ("queens --output x --svg ./x", "the same file"),
        ("solve", "give a FILE"),
    ],
)
def test_one_line_explains(line, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in run(line).refusal
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "stdin", "message"),
    [
        ("queens -", "Q..\n...\n..Q\n", "r1c1 and r3c3 attack each other along a diagonal"),
        ("queens - -n 5", "..\n..\n", "-n is 5, but"),
        ("solve", "a b\na [red]c[/]\n", "'[red]c[/]'"),
        ("solve --best 2", "a\na\n", "needs a problem with costs"),
        ("solve --format csv", "a\na\n", "unknown format"),
    ],
)
def test_one_line_explains_the_input(line, stdin, message):
    assert message in run(line, stdin=stdin).refusal


@pytest.mark.parametrize("flag", ["--export", "--svg", "--output", "--checkpoint"])
def test_the_input_is_never_overwritten(flag, tmp_path):
    (file := tmp_path / "start.txt").write_text(".\n")
    (link := tmp_path / "link").hardlink_to(file)
    for target in (file, link):
        assert "would overwrite the input" in run("queens", file, flag, target).refusal
    assert file.read_text() == ".\n"


def test_nor_is_a_file_on_standard_input(tmp_path):
    (file := tmp_path / "a.dlx").write_text("a\na\n")
    with file.open() as stdin:
        _, err = start("solve --output", file, stdin=stdin).communicate(timeout=60)
    assert "would overwrite the input" in err
    assert file.read_text() == "a\na\n"


def test_a_bug_is_one_line_too(monkeypatch):
    monkeypatch.setattr("dancing.cli.commands.queens.Queens", lambda n: 1 / 0)
    status, _, err = run("queens")
    assert (status, err.count("\n"), "ZeroDivisionError" in err) == (1, 1, True)
