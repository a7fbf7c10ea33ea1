import io
import pickle

import numpy as np
import pytest

import dancing
from tests.support import FIELD, needs_field

DLX = "| a comment\nA B 2:3|C |X Y\nA B X:0 Y:0 |2 |3\nA C X:1 Y:1\nC X:0\nB X:1 |-4\nC Y:1\n"
COVER = (
    "// a comment\nA B \\\nC[2:3] | X Y // items\nA B X:0 Y:0 |5\nA C\\\nX:1 Y:1\n"
    "C X:0\nB X:1 |-4\nC Y:1"
)
ROWS = [(0, 1), (2,), (1, 2)]


def read(content, **keywords):
    data = content.encode() if isinstance(content, str) else content
    return dancing.read(io.BytesIO(data), **keywords)


def options(problem):
    return [problem.option(k) for k in range(problem.option_count)]


def rows(problem):
    return [tuple(map(problem.primary.index, option.items)) for option in options(problem)]


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("content", [DLX, COVER])
def test_bounds_colours_and_costs_come_together(content):
    problem = read(content)
    assert problem.bounds == {"A": (1, 1), "B": (1, 1), "C": (2, 3)}
    assert problem.secondary == ("X", "Y")
    assert problem.option(0) == (("A", "B", "X", "Y"), {"X": "0", "Y": "0"}, 5, 0)
    assert [(s.options, s.cost) for s in dancing.solutions(problem)] == [((1, 3, 4), -4)]


def test_a_range_in_the_header_is_no_comment():
    assert dancing.count(read("1:2|a b\na\na b")) == 2


@pytest.mark.parametrize("gap", [" ", "\n", "\t \n\n"])
def test_orlib_is_a_stream(gap):
    problem = read(gap.join(map(str, [3, 3, 5, 2, 1, 2, -7, 1, 3, 9, 2, 2, 3])))
    assert (problem.primary, rows(problem)) == ((1, 2, 3), ROWS)
    assert [option.cost for option in options(problem)] == [5, -7, 9]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("1 1 0\n0 0 1\n0 1 1", (0, 1, 2)),
        ("# saved\n1.0e+00 1.0e+00 0.0e+00\n0 0 1\n0 1 1", (0, 1, 2)),
        ("a b c\n1 1 0\n0 0 1\n0 1 1", ("a", "b", "c")),
        ("1 2 3\n1 1 0\n0 0 1\n0 1 1", ("1", "2", "3")),
        ('Plan 1;;\n;;\n"a a";b;"c;"\n1,0;1,0;0,0\n0;0;1\n0;1;1;;', ("a a", "b", "c;")),
        ("sep=,\n,a,b,c\n,TRUE,TRUE,FALSE\n,0,0,1\n,0,1,1", ("a", "b", "c")),
        (",0,1,2\n0,1,1,0\n1,0,0,1\n2,0,1,1", ("0", "1", "2")),
        ("who\ta\tb\tc\nx\t1\t1\t0\ny\t0\t0\t1\nz\t0\t1\t1", ("a", "b", "c")),
    ],
)
def test_tables_as_people_save_them(content, names):
    problem = read(content)
    assert (problem.primary, rows(problem)) == (names, ROWS)


def test_a_first_column_of_words_gives_labels():
    assert dancing.solve(read(",a,b\nleft,1,0\nright,0,1")).labels == ("left", "right")


@pytest.mark.parametrize(
    ("content", "size"), [("1", 1), ("1 0\n0 1", 2), ("1,0,0\n0,1,0\n0,0,1", 3)]
)
def test_an_identity_matrix_uses_every_option(content, size):
    assert [s.options for s in dancing.solutions(read(content))] == [tuple(range(size))]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "f8"])
def test_npy(order, dtype):
    assert rows(read(npy(np.array([[1, 1, 0], [0, 0, 1], [0, 1, 1]], dtype, order=order)))) == ROWS


def test_numbers_can_be_names_in_dlx():
    assert rows(read("1 2 3\n1 2\n3\n2 3")) == ROWS
    assert rows(read("1 2\n1 2\n1\n2")) == [(0, 1), (0,), (1,)]


@pytest.mark.parametrize("size", ["2 4", "4 2"])
def test_a_table_may_state_its_size(size):
    assert rows(read(f"{size}\n1 0 0 1\n0 1 1 0")) == [(0, 3), (1, 2)]


def test_a_doubt_is_named_and_format_settles_it():
    content = "a b 0 1\na b\n0 1"
    with pytest.raises(dancing.InputError, match=r"as matrix \(--format matrix.* or as dlx"):
        read(content)
    assert rows(read(content, format="dlx")) == [(0, 1), (2, 3)]
    assert rows(read(content, format="matrix")) == [(1,)]
    assert read("a // \\\n// a", format="dlx").primary == ("a", "//", "\\")
    with pytest.raises(dancing.InputError, match="unknown format 'xml'"):
        read(content, format="xml")


def test_an_option_without_a_primary_item_keeps_its_number():
    with pytest.warns(UserWarning, match="option 0 has no primary item"):
        assert dancing.solve(read("a | x\nx\na x")).options == (1,)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names the items"),
        ("a b a\na", "line 1: item 'a' is declared twice"),
        ("a b\n\na c", "line 3: item 'c' was never declared"),
        ("a | x\na x:1 x:2", "line 2: item 'x' appears twice"),
        ("a | x\na:1", "line 2: item 'a' is primary"),
        ("a | x\na x:", "line 2: expected a colour"),
        ("a | x | y", "line 1: expected one '|'"),
        ("a | 2|x", "line 1: item 'x' is secondary"),
        ("3:2|a", "line 1: bounds 3:2"),
        ("99999999999|a", "line 1: bounds"),
        ("2:3 a", "line 1: expected an item"),
        ("a\na |1.5.", "line 2: expected a cost"),
        ("a\na |" + "9" * 5000, "line 2: expected a cost"),
        ("a\na |999999999999", "line 2: the cost"),
        ("a b \\", "line 1: expected another line"),
        ("|@dancing 4\na", "line 1: expected notes of version 1"),
        ("|@dancing 1\n|@item a open('x')\na", "line 2: expected a Python literal"),
        ("100 100000000000", "line 1: too many options"),
        ("100000000000 1\n5 1 1", "line 1: too many items"),
        ("3 2\n5 2 1 2", "line 2: expected option 2 of 2, but the file ends"),
        ("3 1\n5 2 1 4", "line 2: expected an item from 1 to 3, but found 4"),
        ("3 1\n5 2 0 1", "line 2: expected an item from 1 to 3, but found 0"),
        ("3 1\n5 2 2 2", "line 2: item 2 appears twice"),
        ("3 1\n5 2 1 2\n6 1 3", "line 3: expected the end of the file"),
        ("3 1\nfive 2 1 2", "line 2: expected a cost"),
        ("1,0,0\n0,2,0\n0,0,1", "line 2: expected 0 or 1 in row 2, column 2, but found '2'"),
        ("1,NaN\n0,1\n1,0", "line 1: expected 0s and 1s, or names above them, not '1 NaN'"),
        ("1,0,0\n0,,1\n0,0,1", "line 2: expected 0 or 1 in row 2, column 2, but found an empty"),
        ("a,b,c\n,0,1\n1,1,0\n1,0,1", "line 2: expected 0 or 1 in row 1, column 1, but found an"),
        (",0,1\n1,1,0\n1,0,1", "line 1: expected 0 or 1 in row 1, column 1, but found an empty"),
        ("1 0 0\n0 1\n0 0 1", "line 2: expected 3 cells, but found 2"),
        ("a,b,c\n1,0,\n0,1,", "line 1: expected a title, or a header just above rows of 2"),
        ("3 100000000000\n1 1 1", "line 1: too many options"),
        ("3,4\n1,0,0,1\n0,1,1,0", "line 1: the size is given as 3 by 4, but the matrix is 2 by 4"),
        ("a,a\n1,0", "line 1: item 'a' is declared twice"),
        (npy(np.eye(3))[:-1], "cut short"),
        (npy(np.eye(3)) * 2, "expected one matrix"),
        (npy(np.eye(3))[:20], "damaged"),
        (npy(np.eye(3)).replace(b"(3, 3), }" + b" " * 11, b"(100000000000, 3), }"), "damaged"),
        (npy(np.ones(3)), "2 dimensions"),
        (npy(np.array([[None]])), "holds objects"),
        (npy(np.array([[1, 2]])), "column"),
        (pickle.dumps([[1]]), "expected text"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_errors_name_the_place_and_the_cause(content, message):
    with pytest.raises(dancing.InputError) as caught:
        read(content)
    assert str(caught.value).startswith("the input")
    assert message in str(caught.value)


@needs_field
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("knuth_3x20.dlx", 8),
        ("knuth_10x10.filomino.dlx", 1),
        ("aaw_simple_4.xc", 1),
        ("aaw_simple_6.mcc", 1),
        ("aaw_simple_7.mcc", 4),
        ("aaw_simple_10.xcc", 5),
        ("aaw_max-levels.mcc", 2),
        ("xcover_langford8.txt", 150),
    ],
)
def test_real_files(name, count):
    assert dancing.count(dancing.read(FIELD / "dlx" / name)) == count


def test_rows_of_numbers_are_not_a_title_above_a_last_row_of_ones():
    options = "5 2 1 2\n2 1 3\n4 2 2 3\n1 1 1\n"
    assert dancing.read(io.StringIO("3 4\n" + options)).option_count == 4
    with pytest.raises(dancing.InputError, match="orlib"):
        dancing.read(io.StringIO("3 5\n" + options))


def test_a_slip_in_dlx_does_not_make_a_matrix_of_its_last_line():
    with pytest.raises(dancing.InputError, match="'c' was never declared"):
        dancing.read(io.StringIO("a b 1\na b\na c\n1\n"))
