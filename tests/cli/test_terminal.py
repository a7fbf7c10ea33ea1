"""Boards and matrices, on a terminal and in a pipe."""

import re

import pytest

from dancing.cli.drawing import Terminal
from dancing.cli.streams import finished
from dancing.puzzles.kit import BLACK, Cell, Picture
from tests.cli.running import run

ESCAPE = re.compile(r"\x1b\[[0-9;]*m")
POSITION = ".Q..\n....\n....\n....\n"


@pytest.fixture(autouse=True)
def terminal_settings(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "80")


def drawn(layers, ruled=False):
    return ESCAPE.sub("", finished(Terminal().draw(Picture(layers, ruled)))).splitlines()


def test_a_terminal_gets_colour_and_a_pipe_none():
    out = run("queens - -s", stdin=POSITION, terminal=True).out
    assert ESCAPE.search(out)
    assert [line.index("♛") for line in ESCAPE.sub("", out).splitlines()] == [2, 6, 0, 4]
    piped = run("queens - -s -p", stdin=POSITION).out
    assert piped.isascii() and "\x1b" not in piped


def test_a_terminal_without_colour_or_unicode(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    out = run("queens - -s", stdin=POSITION, terminal=True, encoding="ascii").out
    assert out.splitlines()[:3] == ["+---------+", "| . Q . . |", "| . . . Q |"]


@pytest.mark.parametrize("line", ["-h", "solve -h"])
def test_help_obeys_no_color(line, monkeypatch):
    assert ESCAPE.search(run(line, terminal=True).out)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in run(line, terminal=True).out


NOTED = "|@dancing 1\n|@item #0 '\\x1b]0;x\\x07\\x1b[1m\\r'\n#0 b\n#0\n"


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize(
    ("line", "stdin", "spelt"),
    [
        ("solve -s", NOTED + "b", r"0: \x1b]0;x\x07\x1b[1m\r"),
        ("solve -p", NOTED, r"primary: \x1b]0;x\x07\x1b[1m\r b"),
        ("solve -p", "|@dancing 1\n|@item a '\\x1b[1m'\na\na", r"primary: \x1b[1m"),
        ("solve -s", "|@dancing 1\n|@item a 'b\\nc'\na\na", r"0: b\nc"),
        ("solve -s", "a\x9b2J\u202e\na\x9b2J\u202e", r"0: a\x9b2J\u202e"),
        ("solve --why", "a\x9b b\nb", r"a\x9b"),
        ("solve", "a\nb\x9b", r"b\x9b"),
        ("logic -", "a\x9b b\nc d\n%%\n= a\x9b c", r"a\x9b"),
        ("logic -", "a\x9b b\nc d\n%%\n= a\x9b c\n= a\x9b d", r"a\x9b"),
    ],
)
def test_control_characters_are_spelt_out(line, stdin, spelt, terminal, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    shown = "".join(run(line, stdin=stdin, terminal=terminal)[1:])
    assert spelt in shown
    assert shown.replace("\n", "").isprintable()


def test_an_output_file_has_what_a_pipe_would(tmp_path):
    run("solve --output", tmp_path / "out", stdin=NOTED + "b")
    assert (tmp_path / "out").read_text() == run("solve -s", stdin=NOTED + "b").out


def test_names_survive_any_encoding_and_are_never_markup():
    problem = "[bold]é[/]\n[bold]é[/]\n"
    assert run("solve -s", stdin=problem, terminal=True).out == "0: [bold]é[/]\n"
    assert run("solve -s", stdin=problem, encoding="ascii").out == "0: [bold]\\xe9[/]\n"


def test_a_board_too_wide_for_the_terminal_is_plain(monkeypatch):
    monkeypatch.setenv("COLUMNS", "7")
    assert run("queens - -s", stdin=POSITION, terminal=True).out.startswith(". Q . .\n")


def test_boxes_take_lines_only_round_them():
    cells = [[Cell(str(c + 1), region=c // 2) for c in range(4)]] * 2
    assert drawn([cells], ruled=True) == [
        "┌─────┬─────┐",
        "│ 1 2 │ 3 4 │",
        "│ 1 2 │ 3 4 │",
        "└─────┴─────┘",
    ]


def test_pieces_of_one_colour_are_parted_by_lines():
    a, b = Cell("L", 0, region=1), Cell("L", 0, region=2)
    assert drawn([[[a, a], [a, b]]]) == [
        "┌───────┐",
        "│ L   L │",
        "│   ┌───┤",
        "│ L │ L │",
        "└───┴───┘",
    ]


def test_clues_have_a_diagonal():
    cells = [[Cell(fill=BLACK), Cell(clue=("16", "7")), Cell("9")]]
    assert drawn([cells], ruled=True)[1] == "│#####│16╲7 │  9  │"


def test_layers_stand_side_by_side_while_they_fit():
    lines = drawn([[[Cell("x")] * 15]] * 3)
    assert [line.count("x") for line in lines if "x" in line] == [30, 15]


def test_the_matrix_is_a_grid_under_upright_names():
    out = run("solve -p", stdin="a bb | x\na x:r\nbb x:r\na bb\n").out
    assert out.splitlines()[2:] == [
        "   b|",
        "  ab|x",
        "0 1.|r",
        "1 .1|r",
        "2 11|.",
        "",
        "2 solutions",
    ]


def test_a_long_matrix_repeats_its_heading_and_fits_80_columns():
    names = [f"i{k}" for k in range(72)]
    problem = "\n".join([" ".join(names), *(f"i{k % 71}" for k in range(1568))])
    lines = ESCAPE.sub("", run("solve -p", stdin=problem, terminal=True).out).splitlines()
    assert sum(line.count("·") == 71 for line in lines) == 1568
    assert sum(line.endswith("i" * 62) for line in lines) == 32
    assert max(map(len, lines)) <= 80


def test_a_wide_matrix_lists_each_option():
    out = run("queens -n 40 -p --limit 1 --timeout 0.01").out
    assert "\n1599 r40 c40 a79 b40\n" in out
