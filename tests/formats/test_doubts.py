"""Input that is easily misread gives the right problem, or a word that names the doubt."""

import io
import tracemalloc

import pytest

import dancing
from dancing import Problem
from dancing.formats import text
from dancing.formats.options import Options
from dancing.model import limits
from tests.cli.running import run
from tests.formats.test_read import ROWS, options, read, rows


@pytest.mark.parametrize(
    "content",
    [
        "[[1,1,0],[0,0,1],[0,1,1]]",
        "[\n [\n  true,\n  true,\n  false\n ],\n [false, false, true],\n [false, true, true]\n]",
        "[[1. 1.\n  0.]\n [0. 0.\n  1.]\n [0. 1.\n  1.]]",
        "m = np.array([[1, 1, 0], [0, 0, 1], [0, 1, 1]], dtype=np.int8)",
        "[1, 1, 0]\n[0, 0, 1]\n[0, 1, 1]",
        "[1 1 0; 0 0 1; 0 1 1];",
        "110\n001\n011\n",
        "Week one, draft 2\n110\n001\n011",
    ],
)
@pytest.mark.parametrize("format", [None, "matrix"])
def test_matrices_as_programs_print_them(content, format):
    problem = read(content, format=format)
    assert (problem.primary, rows(problem)) == ((0, 1, 2), ROWS)


def test_a_long_matrix_of_packed_rows():
    assert rows(read("110\n001\n011\n" * 5000)) == ROWS * 5000


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("id,a,b,c\n17,1,1,0\n5,0,0,1\n1,0,1,1", ["17", "5", "1"]),
        ("shift,a,b,c\n0,1,1,0\n1,0,0,1\n2,0,1,1", ["0", "1", "2"]),
        ('"a" "b" "c"\n"1" 1 1 0\n"2" 0 0 1\n"3" 0 1 1', ["1", "2", "3"]),
        ("   a  b  c\n0  1  1  0\n1  0  0  1\n2  0  1  1", ["0", "1", "2"]),
        ("a b c\n110\n001\n011", [0, 1, 2]),
    ],
)
def test_a_column_of_ids_gives_labels(content, labels):
    problem = read(content)
    assert (problem.primary, rows(problem)) == (("a", "b", "c"), ROWS)
    assert [option.label for option in options(problem)] == labels


@pytest.mark.parametrize(
    ("content", "items"),
    [("[0] [1]\n[0]\n[1]", ("[0]", "[1]")), ("10 01\n10\n01", ("10", "01"))],
)
def test_names_in_dlx_may_look_like_rows(content, items):
    assert read(content).primary == items


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n", "line 1: expected rows below this header"),
        ('"first day";"second day"', "line 1: expected rows below this header"),
        ("a, b, c", "line 1: expected rows below this header"),
        ("10000001 1\n1 1 1", "too many items"),
        ("[[1,0],[0,1", "cut short"),
        ("[[0,null,null],[0,1,1]]", "found 'null'"),
        ("[[0,1],[2,3]]", "found '2'"),
        ("[[0,1],[1,0,1],[1,1]]", "the input: expected 2 cells, but found 3"),
        ("1001\n011\n0110", "line 2: expected 4 cells, but found 3"),
        ("cost,a,b\n5,1,0\n7,0,1", "found '5'; if this column holds labels, name it id"),
        ("who,a,b\nann,x,\nbob,,x", "line 2: .* write 1 for each mark, and 0 for each blank"),
        ("name,a,b,cost\np,1,0,5\nq,0,1,7", "a table has only 0s and 1s"),
        ("a,b,c\na,b\nc", "DLX has spaces between its items"),
        ("# Two items\na b\na b", "a comment begins with"),
        ("X..X\n.XX.", "write 1 for each mark"),
    ],
)
def test_what_cannot_be_meant_is_refused(content, message):
    with pytest.raises(dancing.InputError, match=message):
        read(content)


@pytest.mark.parametrize("content", [b"PK\x03\x04\x14\x00\x81", b"\x1f\x8b\x08\x00"])
def test_a_zipped_file_is_called_so(content):
    with pytest.raises(dancing.InputError, match="zipped: unpack it, or save a spreadsheet"):
        dancing.read(io.BytesIO(content))


def test_a_lone_line_is_items_with_a_warning():
    with pytest.warns(UserWarning, match="no options; --format dlx"):
        assert read("2,3 2,4").primary == ("2,3", "2,4")
    assert read("a,b", format="dlx").primary == ("a,b",)


def test_a_first_row_that_may_be_a_header():
    table = "0,1\n1,0\n1,0\n"
    doubted = run("solve", stdin=table)
    assert doubted.out == "2 solutions\n"
    assert "may be a header" in doubted.err and "--no-header" in doubted.err
    assert run("solve --no-header", stdin=table) == (0, "2 solutions\n", "")
    assert run("solve --header", stdin=table)[1:] == (
        "0 solutions\n",
        "No solution: no option covers item '1'\n",
    )
    assert "only a matrix" in run("solve --header --format dlx", stdin=table).refusal


def test_ids_that_may_be_bits():
    with pytest.warns(UserWarning, match="'id' is taken as an item"):
        assert read("id,a\n0,1\n1,0").primary == ("id", "a")


def test_an_accent_is_one_however_it_is_spelt():
    problem = read("caf\xe9 b | x\ncafe\u0301 x:\xe9\nb x:e\u0301")
    assert (problem.primary, dancing.count(problem)) == (("caf\xe9", "b"), 1)


@pytest.mark.parametrize("flags", ["", "--count", "-s --count", "--sample 1"])
def test_items_that_are_only_stated_cost_little(flags):
    tracemalloc.start()
    try:
        result = run(f"solve {flags}", stdin="10000000 1\n1 1 1\n")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (result.status, result.err) == (0, "No solution: no option covers item 2\n")
    assert peak < 150e6


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("ITEMS", lambda n: " ".join(f"i{k}" for k in range(n - 1)) + " | x\ni0"),
        ("ITEMS", lambda n: ",".join("1" * n) + "\n"),
        ("OPTIONS", lambda n: "| note\na\n" + "a |1\n\n | comment\n" * n),
        ("OPTIONS", lambda n: "a,b\n" + "1,0\n,\n# comment\n" * n),
        ("ENTRIES", lambda n: "a\n" + "a |1\n| a comment\n" * n),
        ("ENTRIES", lambda n: "a1,b1\n" + "1,0\n" * n),
        ("ENTRIES", lambda n: f"2 {n}\n" + "5 1 2\n" * n),
    ],
)
def test_a_limit_is_exact_and_comes_before_the_options_are_read(limit, content, monkeypatch):
    monkeypatch.setattr(limits, limit, 50)
    assert read(content(50)).option_count
    kept = []
    monkeypatch.setattr(text, "_FIRST_BLOCK", 1)
    monkeypatch.setattr(Options, "extend", lambda _, lengths, *__, **___: kept.extend(lengths))
    with pytest.raises(dancing.InputError, match=f"too many {limit.lower()}: 51"):
        dancing.read(io.StringIO(content(51)))
    assert len(kept) < 5


def test_a_frame_is_no_list_of_options():
    frame = pytest.importorskip("pandas").DataFrame({"mon": [1, 0], "tue": [0, 1]})
    with pytest.raises(dancing.InputError, match="from_matrix"):
        Problem.from_options(frame)


def test_the_values_of_a_mapping_are_no_weights():
    builder = dancing.Builder()
    builder.primary("Mon", "hours")
    builder.option({"Mon": True, "hours": None})
    with pytest.warns(UserWarning, match="option 1: the 8 given for 'hours' is no weight") as seen:
        builder.option({"Mon": 1, "hours": 8})
        builder.option({"hours": 4})
    assert [warning.filename for warning in seen] == [__file__]
    assert builder.build().option(1).items == ("Mon", "hours")
    with pytest.warns(UserWarning, match="the 0 given for 'b'") as seen:
        Problem.from_options([{"a": 1, "b": 0}])
    assert seen[0].filename == __file__


def test_none_are_secondary():
    for problem in (
        Problem.from_options([[0], [1]], secondary=None),
        Problem.from_matrix([[1, 0], [0, 1]], secondary=None),
        Problem.from_entries([(0, 0), (1, 1)], secondary=None),
    ):
        assert (problem.primary, problem.secondary) == ((0, 1), ())
