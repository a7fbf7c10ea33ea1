"""Input that is easily misread gives the right problem, or a refusal that names the doubt."""

import io
import tracemalloc

import pytest

import dancing
from dancing import Problem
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
        ("[[0,1],[1,0,1],[1,1]]", "expected 2 cells, but found 3"),
        ("1001\n011\n0110", "line 2: expected 4 cells, but found 3"),
        ("cost,a,b\n5,1,0\n7,0,1", "found '5'; if it is a label, name its column id"),
        ("who,a,b\nann,x,\nbob,,x", "line 2: .* write 1 for each mark, and 0 for each blank"),
        ("name,a,b,cost\np,1,0,5\nq,0,1,7", "a table has only 0s and 1s"),
        ("a,b,c\na,b\nc", "DLX has spaces between its items"),
        ("# Two items\na b\na b", "a comment begins with"),
        ("2,3 2,4", "--format dlx reads items alone"),
        ("id,a\n0,1\n1,0", "'id' can be read as labels .* or as an item"),
        ("who,a,b,c\nann,1\nbob,1,0,1\ncy,0,1,0", "line 2: expected 4 cells"),
        ("who,a,b\nann,x,-\nbob,1,0\ncy,0,1", "line 1: expected a title"),
        ("5,2\n1,0\n0,1", "the size is given as 5 by 2"),
        ("room,number\nhall,2\nlab,1\ngym,1", "line 1: expected a title"),
        ("a b c\n3 4 5\n1 0 1\n0 1 0", "line 1: expected a title"),
        ("1O01\n0110\n1001", "line 1: expected 4 cells"),
        ("X..X\n.XX.", "write 1 for each mark"),
    ],
)
def test_what_cannot_be_meant_is_refused(content, message):
    with pytest.raises(dancing.InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"PK\x03\x04\x14\x00\x81", "save a spreadsheet"), (b"\x1f\x8b\x08\x00", "be unpacked")],
)
def test_a_zipped_file_is_called_so(content, message):
    with pytest.raises(dancing.InputError, match=message):
        dancing.read(io.BytesIO(content))


def test_format_confirms_a_lone_line():
    assert read("a,b", format="dlx").primary == ("a,b",)


@pytest.mark.parametrize(
    ("table", "with_header", "without"),
    [
        ("0,1\n1,0\n0,1", 1, 2),
        ("0,1\n0,1\n0,1", 0, 0),
        ("0;1\nTrue;False\nFalse;True", 1, 2),
        ("0\t1\n1.0\t0.0\n0.0\t1.0", 1, 2),
        ("Plan for May\n0,1,\n1,0,\n0,1,", 1, 2),
        ("who,0,1\nann,1,0\nbob,0,1", 1, 2),
        ("   a  b\n0  1  0\n1  1  1", 1, 1),
    ],
)
def test_a_first_row_that_may_be_a_header(table, with_header, without):
    refusal = run("solve", stdin=table).refusal
    assert "(--header" in refusal and "(--no-header" in refusal
    counts = [dancing.count(read(table, header=header)) for header in (True, False)]
    assert counts == [with_header, without]


def test_only_a_matrix_has_a_header():
    assert "only a matrix" in run("solve --header --format dlx", stdin="1").refusal


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "Пн Вт"),
        ("cp1251", "Б Г"),
        ("koi8_r", "Анна Иван"),
        ("cp1253", "Δευτέρα Τρίτη"),
        ("cp1250", "Łódź Kraków"),
        ("cp1250", "Piątek Sobota"),
        ("cp1250", "Pondělí Pátek"),
        ("cp1250", "Győr Pécs"),
        ("cp1254", "Çarşamba Cuma"),
        ("cp850", "café thé"),
        ("mac_roman", "Müller Zoë"),
        ("shift_jis", "月曜 火曜"),
        ("gbk", "周一 周二"),
    ],
)
def test_names_in_another_code_page_are_refused(encoding, names):
    for content in f"{names}\n{names}", f"{names.replace(' ', ',')}\n1,0\n0,1":
        with pytest.raises(dancing.InputError, match=r"as Windows-1252 it has the name .* UTF-8"):
            read(content.encode(encoding))
        assert read(content).primary == tuple(names.split())
    assert read(f"| {names}\na b\na b".encode(encoding)).primary == ("a", "b")


def test_west_european_names_read_as_windows_1252():
    names = "café é Hélène Größe Señor João ações Søren Åsa Zoë cœur où lunedì créée €5 20°C Ærø"
    assert read(f"{names}\n{names}".encode("cp1252")).primary == tuple(names.split())


@pytest.mark.parametrize("flags", ["-p", "-s", "--why"])
@pytest.mark.parametrize(("mark", "spelt"), [("\n", r"\n"), ("\t", r"\t"), ("\u2028", r"\u2028")])
def test_a_control_character_in_a_name_is_spelt_out(flags, mark, spelt):
    table = f'"a{mark}b",c\n{int(flags == "-s")},1\n'
    printed = run(f"solve {flags}", stdin=table).out
    assert f"a{spelt}b" in printed and f"a{mark}b" not in printed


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
    assert (result.status, result.err.split(";")[0]) == (0, "No solution: no option covers item 2")
    assert peak < 150e6


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("ITEMS", lambda n: " ".join(f"i{k}" for k in range(n - 1)) + " | x\ni0"),
        ("ITEMS", lambda n: ",".join("1" * n) + "\n"),
        ("OPTIONS", lambda n: "| note\na\n" + "a |1\n\n | comment\n" * n),
        ("OPTIONS", lambda n: "a,b\n" + "1,0\n,\n# comment\n" * n),
        ("ENTRIES", lambda n: "a\n" + "a |1\n| a comment\n" * n),
        ("ENTRIES", lambda n: "a b c\n" + "a\n" * n),
        ("ENTRIES", lambda n: "a1,b1\n" + "1,0\n" * n),
        ("ENTRIES", lambda n: "a,b\n" + "1,0\n# 1 comment\n" * n),
        ("ENTRIES", lambda n: "id,a\n" + "".join(f"r1{k},1\n" for k in range(n))),
        ("ENTRIES", lambda n: f"2 {n}\n" + "5 1 2\n" * n),
    ],
)
def test_a_limit_is_exact(limit, content, monkeypatch):
    monkeypatch.setattr(limits, limit, 50)
    assert read(content(50)).option_count
    with pytest.raises(dancing.InputError, match=f"too many {limit.lower()}: 51"):
        dancing.read(io.StringIO(content(51)))


def test_a_cost_apart_from_its_bar_is_a_fault_of_dlx():
    with pytest.raises(dancing.InputError, match="line 2: expected a cost"):
        read("a b\na | 1\nb | 1\na b | 5\n")


def test_a_frame_is_no_list_of_options():
    frame = pytest.importorskip("pandas").DataFrame({"mon": [1, 0], "tue": [0, 1]})
    with pytest.raises(dancing.InputError, match="from_matrix"):
        Problem.from_options(frame)


def test_none_are_secondary():
    for problem in (
        Problem.from_options([[0], [1]], secondary=None),
        Problem.from_matrix([[1, 0], [0, 1]], secondary=None),
        Problem.from_entries([(0, 0), (1, 1)], secondary=None),
    ):
        assert (problem.primary, problem.secondary) == ((0, 1), ())


@pytest.mark.parametrize("name", ["O\xb4Brien", "£m", "¼ day", "a•b", "±", "Ö", "Å"])
def test_western_signs_read_as_windows_1252(name):
    assert read(f"{name},b\n1,0\n0,1".encode("cp1252")).primary == (name, "b")


def test_a_row_is_not_lost_as_a_comment_or_a_title():
    with pytest.raises(dancing.InputError, match=r"line 3: .* as a comment .* or as a row"):
        read("n,a,b\nx,1,0\n# 2,0,1\nz,1,1")
    assert read('id,a,b\nx,1,0\n"# 2",0,1\n# and last\nz,1,1').option_count == 3
    with pytest.raises(dancing.InputError, match="line 1: expected 2 cells"):
        read("1 0 # first\n0 1\n1 1", format="matrix")
