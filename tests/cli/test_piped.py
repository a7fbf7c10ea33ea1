"""A position on standard input is never ignored, and an idle pipe hangs nothing."""

import os
import subprocess
import sys
import time

import pytest

from dancing.cli import piped, questions
from tests.cli.running import ROOT, run, start

POSITION = (ROOT / "examples" / "queens.txt").read_bytes()


@pytest.fixture
def pipe(monkeypatch):
    """The two ends of a real one, which is not waited for."""
    monkeypatch.setattr(piped, "_PATIENCE", 0)
    reading, writing = os.pipe()
    with open(reading) as reader, open(writing, "wb", buffering=0) as writer:  # noqa: PTH123
        yield reader, writer


def send(writer, position=POSITION):
    if not writer.closed:
        writer.write(position)
        writer.close()


def test_a_pipe_with_data_is_read(pipe):
    reader, writer = pipe
    send(writer)
    assert run("queens", stdin=reader) == (0, "1 solution\n", "")


@pytest.mark.parametrize(
    ("line", "position", "answer"),
    [
        ("queens", POSITION, "1 solution"),
        ("pentominoes", (ROOT / "examples" / "tiling" / "start.txt").read_bytes(), "2 solutions"),
        ("sudoku -n 4 --count", b"1234341221434..1\n", "1 solution"),
        ("tiling --board 2x2 --pieces domino", b"##\n", "something is piped in"),
    ],
    ids=["queens", "pentominoes", "sudoku", "tiling"],
)
def test_the_writer_of_a_new_pipe_has_time_to_start(line, position, answer, pipe, monkeypatch):
    reader, writer = pipe
    monkeypatch.setattr(piped, "_PATIENCE", 60)
    monkeypatch.setattr(time, "sleep", lambda _: send(writer, position))
    _, out, err = run(line, stdin=reader)
    assert answer in out + err


@pytest.mark.skipif(sys.platform == "win32", reason="a pipe has no age")
def test_an_old_pipe_is_not_waited_for(pipe, monkeypatch):
    later = time.time() + 61
    monkeypatch.setattr(piped, "_PATIENCE", 60)
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("it waited"))
    assert run("queens", stdin=pipe[0]).out == "92 solutions\n"


def test_a_redirected_file_is_read():
    with (ROOT / "examples" / "queens.txt").open() as file:
        assert run("queens", stdin=file).out == "1 solution\n"


def test_the_null_device_and_a_closed_input_are_no_position(monkeypatch):
    with open(os.devnull) as nothing:  # noqa: PTH123
        assert run("queens", stdin=nothing) == (0, "92 solutions\n", "")
        assert "built-in example" in run("kakuro", stdin=nothing).err
    monkeypatch.setattr(sys, "stdin", None)
    assert piped.look() is piped.Input.ABSENT


def test_an_idle_or_empty_pipe_gives_the_empty_board_and_says_so(pipe):
    reader, writer = pipe
    status, out, err = run("queens", stdin=reader)
    assert (status, out) == (0, "92 solutions\n")
    assert "empty board" in err and "- as FILE waits" in err
    writer.close()
    assert "standard input is empty" in run("queens", stdin=reader).err


@pytest.mark.parametrize("flags", ["", "-s", "--checkpoint saved --output found", "--svg a.svg"])
def test_a_position_that_comes_during_the_search_is_answered(flags, pipe, monkeypatch, tmp_path):
    (reader, writer), search = pipe, questions.search
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(questions, "search", lambda *given: send(writer) or search(*given))
    result = run(f"queens --json {flags}", stdin=reader)
    assert (result.status, result.err, result.records[-1]["solutions"]) == (0, "", 1)
    assert len(result.records) == 1 + (flags == "-s")
    if "found" in flags:
        assert len((tmp_path / "found").read_text().splitlines()) == 1


def test_a_position_ends_a_search_of_the_empty_board_that_would_take_years(pipe, monkeypatch):
    (reader, writer), search = pipe, questions.search
    monkeypatch.setattr(questions, "search", lambda *given: send(writer) or search(*given))
    assert "-n is 30, but" in run("queens -n 30 --timeout 60", stdin=reader).refusal


def test_a_position_that_comes_after_solutions_were_printed_is_an_error():
    with start("queens -n 20 -s", stdin=subprocess.PIPE) as process:
        process.stdout.readline()
        _, err = process.communicate("Q\n", timeout=60)
    assert process.returncode == 2
    assert "came too late, and what was written is for the empty board" in err


def test_the_list_of_a_shell_loop_is_refused_with_the_cure():
    assert f"add < {os.devnull}" in run("queens -n 4", stdin="5\n6\n").refusal
    assert f"add < {os.devnull}" in run("queens -n 4", stdin="1\n").refusal


def test_kakuro_waits_for_a_pipe():
    with start("kakuro", stdin=subprocess.PIPE) as process:
        out, _ = process.communicate("- 3\\\n\\3 .\n", timeout=60)
    assert out.split() == ["-", "3\\", "\\3", "3"]
