"""--pdf and --paper, and what a newcomer types first."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from dancing.cli.app import COMMANDS
from tests.cli.running import ROOT, run


def text_of(file):
    return "\n".join(page.extract_text() for page in PdfReader(file).pages)


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("queens -n 8", 92),
        ("tiling --board 4x4 --pieces L4", 10),
        ("tiling --board 2x2x2 --pieces dominoes", 9),
        ("tiling --board 1x2 --pieces diamond", 1),
        ("sudoku examples/sudoku/list.txt", 4),
        ("logic examples/logic/allotments.gr --alg brute", 1),
        ("kakuro examples/kakuro/easy.csv", 1),
    ],
)
def test_a_pdf_has_the_solutions_that_an_svg_has(line, count, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    run(line, "--pdf", tmp_path / "a.pdf", "--svg", tmp_path / "a.svg")
    boards = ElementTree.parse(tmp_path / "a.svg").findall(".//*[@class='board']")
    assert text_of(tmp_path / "a.pdf").count("Solution") == len(boards) == count


def test_a_file_of_several_puzzles_is_drawn(tmp_path):
    boards = run("kakuro --generate 2 -n 4 --seed 1").out
    assert run("kakuro --count --paper a4 --pdf", tmp_path / "a.pdf", stdin=boards).status == 0
    assert text_of(tmp_path / "a.pdf").count("Solution") == 2


def test_paper_serves_both_formats(tmp_path):
    pdf, svg, answers = tmp_path / "a.pdf", tmp_path / "a.svg", tmp_path / "b.pdf"
    run("sudoku --generate 7 --paper letter --pdf", pdf, "--svg", svg, "--answers", answers)
    assert [page.mediabox[2:] for page in PdfReader(pdf).pages] == [[612, 792]] * 2
    assert ElementTree.parse(svg).getroot().get("viewBox") == f"0 0 816 {2 * 1056}"
    assert "Sudoku 7 · solution" in text_of(answers) and "solution" not in text_of(pdf)


def test_accents_that_are_typed_apart_are_joined(tmp_path):
    puzzle = "Zoe\u0308 Ștefan\nЁж ώρα\n%%\n= Ștefan Ёж"
    run("logic --unsolved --pdf", tmp_path / "a.pdf", stdin=puzzle)
    assert {"Zoë", "Ștefan", "Ёж", "ώρα"} <= set(text_of(tmp_path / "a.pdf").split())


@pytest.mark.parametrize(
    ("line", "stdin", "message"),
    [
        ("logic --unsolved --pdf a.pdf", "a b\nx ☃\n%%\n= a x", "lacks U+2603 SNOWMAN"),
        ("queens --pdf a.svg", None, "does not write a .svg file"),
        ("queens --svg a.pdf", None, "--pdf does"),
        ("queens --pdf notes", None, "which is not a PDF"),
        ("queens --pdf a.pdf --paper a5", None, "a4 or letter"),
        ("queens --paper a4", None, "needs --pdf or --svg"),
        ("queens --pdf a.pdf --checkpoint c", None, "does not go with"),
        ("book notes", None, "--pdf FILE"),
        ("queens 6 -n 7", None, "one size"),
    ],
)
def test_refusals(line, stdin, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("mine")
    assert message in run(line, stdin=stdin).refusal
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_only_a_pdf_needs_its_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "dancing", "sudoku", "-n", "4"]
    command += ["--generate", "1", "--svg", tmp_path / "a.svg"]
    imported = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "kit.sheets" in imported and "reportlab" not in imported


def test_a_number_is_the_size_of_the_queens_unless_it_names_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("queens 6").out == "4 solutions\n"
    (tmp_path / "6").write_text(".Q..\n....\n....\n....\n")
    assert run("queens 6").out == "1 solution\n"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_a_command_and_begins_with_examples(command):
    page = run(f"help {command}")
    assert page == run(f"{command} -h")
    _, examples, *_ = page.out.split("\n\n")
    assert examples.startswith("Examples:") and examples.count("dancing ") in (2, 3)


def test_common_options_come_first():
    page = run("help sudoku").out
    assert page.index("Common options:") < page.index("  --generate N") < page.index("  --diagonal")


def test_generating_counts_on_a_terminal_alone(monkeypatch):
    assert run("sudoku --generate 2 -n 4").err == ""
    monkeypatch.setattr("tests.cli.running._Stream.isatty", lambda _: True)
    shown = run("sudoku --generate 2 -n 4").err.split("\r")
    assert [line for line in shown if line.strip()] == [f"{k} of 2 puzzles" for k in range(3)]
    assert shown[-2:] == [" " * 14, ""]


def test_an_interrupted_book_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("dancing.puzzles.book.make", Mock(side_effect=KeyboardInterrupt))
    assert run("book any.toml --pdf", tmp_path / "a.pdf") == (130, "", "dancing: interrupted\n")


def test_a_cluster_generates_the_same_puzzles(monkeypatch):
    with ThreadPoolExecutor(2) as pool:
        monkeypatch.setattr(pool, "submit", Mock(wraps=pool.submit))
        monkeypatch.setattr("dancing.cli.cluster.dask_executor", lambda *_: nullcontext(pool))
        line = "logic --generate 3 -n 3 --seed 1"
        assert run(f"{line} --scheduler ours") == run(line)
        assert pool.submit.called
