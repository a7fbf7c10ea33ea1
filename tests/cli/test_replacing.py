"""A file is replaced only by one of its own kind, and only when the new one is whole."""

import errno
import shutil
from pathlib import Path

import pytest

import dancing
from dancing.cli import streams
from dancing.puzzles.queens import Queens
from tests.cli.running import ROOT, run

EXAMPLES = ROOT / "examples"
PUZZLES = [file for file in sorted(EXAMPLES.glob("**/*.*")) if file.suffix not in (".py", ".pyc")]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {file.name: file.read_bytes() for file in Path().iterdir()}


@pytest.mark.parametrize(
    "line",
    [
        "queens --svg",
        "queens --export",
        "queens --output",
        "queens --sample 1 --output",
        "queens --checkpoint",
        "logic --generate 1 --answers",
    ],
)
def test_no_puzzle_is_lost_to_a_flag_taken_for_a_switch(line):
    others = [b"A B C\nA B\nC\n", b"x o x\no x o\n", b"1000\n0020\n0300\n0004\n", b"buy milk\n"]
    for content in [*map(Path.read_bytes, PUZZLES), *others]:
        Path("mine").write_bytes(content)
        assert "mine" in run(line, "mine").refusal
        assert files() == {"mine": content}


@pytest.mark.parametrize(
    ("line", "content"),
    [
        ("pentominoes -n 3", "X X X X\n" * 3),
        ("tiling --board 3x4 --pieces dominoes", "X X X X\n" * 3),
        ("tiling --board 2x2 --pieces dominoes", "A A\nA A\n\nB B B\n  B\n"),
        ("tiling --board 2x3 --pieces I2:2 --gaps", "A A .\n. . .\n"),
        ("tiling --board 2x2 --pieces dominoes", "AA\nBB\n"),
        ("queens 4", "A B\nA B\nB A\n"),
        ("solve problem.dlx", "1: wash the car\n2: shop\n"),
        ("logic grid.gr", "name qty\nmilk 2\n"),
    ],
)
def test_nor_is_a_file_that_looks_like_the_solutions_of_another_puzzle(line, content):
    Path("problem.dlx").write_text("a b\na\nb\n")
    Path("grid.gr").write_text("1 2\nx y\n%%\n")
    Path("mine").write_text(content)
    assert "not a listing" in run(line, "--output", "mine").refusal
    assert Path("mine").read_text() == content


@pytest.mark.parametrize(
    "line", ["--svg sheet.pdf", "--svg a.PNG", "--export a.dlx.gz", "--output a.svg"]
)
def test_a_name_that_promises_another_format_is_refused(line):
    assert "does not write a ." in run(f"queens {line}").refusal
    assert not files()


@pytest.mark.parametrize(
    "line",
    [
        "queens -n 6 --svg new",
        "queens -n 6 --export new",
        "logic --generate 1 -n 3 --seed 1 --svg other --answers new",
        *(
            f"{command} --output new"
            for command in [
                "queens -n 6",
                "queens -n 6 --json",
                "queens -n 11",
                "pentominoes --limit 2",
                "tiling --board 2x2 --pieces dominoes",
                "tiling --board 2x2x2 --pieces dominoes",
                "tiling --board 6x6 --pieces hexiamonds --limit 1",
                "tiling --board parallelogram-2x3 --pieces dihexes",
                "tiling --board 2x3 --pieces I2:2 --gaps",
                "tiling --board 1x3 --pieces I2 --gaps --spare",
                "tiling --board 1x3 --pieces I3",
                "sudoku -n 4",
                "sudoku -n 12 --limit 1",
                "kakuro",
                f"logic {(EXAMPLES / 'logic/allotments.gr').as_posix()}",
                "solve problem.dlx",
                "solve problem.dlx --count",
            ]
        ),
    ],
)
def test_the_same_command_runs_again(line):
    Path("problem.dlx").write_text("a b\na |0.5\nb |2\na b |3\n")
    assert run(line).status == 0
    size = Path("new").stat().st_size
    assert run(line).status == 0
    assert Path("new").stat().st_size == size > 0


@pytest.mark.parametrize("flag", ["--svg", "--export", "--output"])
def test_a_full_disk_leaves_the_old_file(flag, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    run(f"queens -n 6 {flag} old")
    before = files()
    monkeypatch.setattr("os.fsync", full)
    status, _, err = run(f"queens {flag} old")
    assert (status, "No space left" in err, files()) == (1, True, before)


@pytest.mark.parametrize(
    "line",
    ["queens -s --svg old", "queens -s --output old", "logic --generate 3 -n 3 --answers old"],
)
def test_an_interrupt_leaves_the_old_file(line, monkeypatch):
    write, texts = streams.write, []

    def interrupted(text):
        texts.append(text)
        if len(texts) == 2:
            raise KeyboardInterrupt
        write(text)

    run(line)
    before = files()
    monkeypatch.setattr(streams, "write", interrupted)
    status, _, err = run(line)
    assert (status, "old is left as it was" in err, files()) == (130, True, before)


@pytest.mark.parametrize("saved", ["saved", "far/saved"])
@pytest.mark.parametrize("other", ["", "--checkpoint other", "--sample 1"])
def test_an_output_is_kept_until_its_checkpoint_is_finished(saved, other):
    Path("far").mkdir()
    run("queens --limit 10 --output found --checkpoint", saved)
    assert "unfinished checkpoint" in run(f"queens --output found {other}").refusal
    shutil.copy("found", "alike")
    assert run("queens --output alike").status == 0
    run("queens --output found --checkpoint", saved)
    assert len(set(Path("found").read_text().strip().split("\n\n"))) == 92
    assert not list(Path().glob("*.dancing-*"))
    assert run(f"queens --output found {other}").status == 0


def test_so_is_that_of_a_checkpoint_that_has_been_moved():
    Path("far").mkdir()
    run("queens --limit 10 --output found --checkpoint far/saved")
    Path("far").rename("further")
    assert "delete" in run("queens --output found").refusal
    run("queens --output found --checkpoint further/saved")
    assert len(set(Path("found").read_text().strip().split("\n\n"))) == 92
    assert run("queens --output found").status == 0


def test_so_is_that_of_a_release_until_its_checkpoint_is_deleted():
    for file in (ROOT / "tests/released/files-1.0").glob("command-queens.*"):
        shutil.copy(file, ".")
    assert "unfinished checkpoint" in run("queens --output command-queens.out").refusal
    Path("command-queens.checkpoint").unlink()
    assert run("queens --output command-queens.out").status == 0


def test_the_library_keeps_the_same_rules():
    problem = Queens(6).problem
    Path("notes").write_text("precious")
    with pytest.raises(dancing.InputError, match="not a listing"):
        list(dancing.solutions(problem, output="notes"))
    list(dancing.solutions(problem, output="found"))
    before = files()
    with pytest.raises(KeyError), dancing.solutions(problem, output="found") as found:
        raise KeyError(next(found))
    assert files() == before
    list(dancing.solutions(problem, output="found", limit=1))
    assert len(Path("found").read_text().splitlines()) == 1


def test_a_draft_that_a_killed_search_left_is_removed():
    Path("saved.0123abcd.dancing-new").write_text("half")
    run("queens --checkpoint saved")
    assert list(files()) == ["saved"]
