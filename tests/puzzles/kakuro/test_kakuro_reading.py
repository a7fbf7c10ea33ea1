import io

import pytest

import dancing
from dancing.puzzles import kakuro
from dancing.puzzles.kakuro import Clue
from tests.support import FIELD, needs_field

ROWS = (
    (Clue(), Clue(down=4), Clue(down=11), Clue()),
    (Clue(across=4), 0, 0, Clue(down=9)),
    (Clue(across=12), 0, 0, 0),
    (Clue(), Clue(across=8), 0, Clue()),
)
CSV = "-1,400,1100,-1\n4,0,0,900\n12,0,0,0\n-1,8,0,-1\n"
PASTED = (
    "0: (4) [-1, 40, 110, -1]\n1: (4) [4000, 0, 0, 90]\n"
    "2: (4) [12000, 0, 0, 0]\n3: (4) [-1, 8000, 0, -1]"
)
BACKSLASH = "# 4\\ 11\\ #\n\\4 0 . 9\\\n\\12 _ ___ 0\n\\ \\8 0 -\n"
COMMAS = "4 4\n- 4, 11, -\n,4 0 0 9,\n,12 0 0 0\n- ,8 0 -\n"
KAK = "4,4\n*,C4,C11,*\nF4,?,?,C9\nF12,?,?,?\n*,F8,?,*\n"


def read(content):
    return kakuro.read(io.BytesIO(content) if isinstance(content, bytes) else io.StringIO(content))


def solve(puzzle):
    return [puzzle.decode(solution) for solution in dancing.solutions(puzzle.problem)]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", "\t").encode("utf-16"),
        CSV.replace(",", "  ").replace("\n", "\n\n"),
        CSV.replace("\n", ",,\n") + ",,,,,\n",
        '"' + CSV.strip().replace(",", '","').replace("\n", '"\n"') + '"',
        "Kakuro 12,,,\n" + CSV,
        "Rätsel 7\n".encode("cp1252") + CSV.encode(),
        PASTED,
        "Puzzle of the day,,\n,,\n" + PASTED,
        BACKSLASH,
        "4 4\n" + BACKSLASH,
        "# Kakuro 5, 4 by 4\n#\n# ----\n" + BACKSLASH + "# the end",
        BACKSLASH.replace(" ", ","),
        CSV.replace("1100", "1.100000000000000000e+03").replace("-1", "-1E+00"),
        COMMAS,
        COMMAS.replace("4 4", "4,4").replace(" ", "\t"),
        COMMAS.replace(" ", ";"),
        '4,4,,\n-,"4,","11,",-\n",4",0,0,"9,"\n",12",0,0,0\n-,",8",0,-',
        CSV.replace(",", ", "),
        CSV.replace(",", " ,"),
        KAK,
        KAK.lower(),
        KAK.replace("4,4\n", "Sunday\n4;4;;\n").replace(",", ";"),
        KAK.removeprefix("4,4\n"),
    ],
)
def test_every_form_gives_the_same_board(content):
    assert read(content).rows == ROWS


def test_a_csv_of_two_columns_has_no_size_line():
    assert read("-1,300\n3,0").rows == ((Clue(), Clue(down=3)), (Clue(across=3), 0))


def test_commas_part_the_sum_down_from_the_sum_across():
    (board,) = solve(read("3 3\n- 4, 3,\n,4 0 0\n,3 0 0"))
    assert board.grid == [[0, 0, 0], [0, 3, 1], [0, 1, 2]]
    assert read("- - 3,\n- 4,1 0\n,6 0 0").rows[1][1] == Clue(down=4, across=1)


def test_a_lost_column_or_row_is_named():
    with pytest.raises(dancing.InputError, match=r"line 2: the 16 across at r2c2 .* last column"):
        read("- 17\\\n\\16 .\n\\17 .")
    with pytest.raises(dancing.InputError, match=r"line 2: the 17 down at r2c2 .* last row"):
        read("- 17\\ 16\\\n\\16 . .")
    with pytest.raises(dancing.InputError, match=r"3 too many, and the 4 across .* last column"):
        read("- 4\\\n\\4 .\n\\3 .")


def test_a_wrong_sum_away_from_the_edge_is_no_lost_column():
    wrong = str(kakuro.example()).replace("\\21", "\\29")
    assert not solve(read(wrong))


@needs_field
def test_a_field_board_with_commas():
    assert len(solve(kakuro.read(FIELD / "more" / "kakuro_21_commas.txt"))) == 1


def test_printed_boards_read_back():
    puzzle = read("- 5\\ 5\\\n\\5 . .\n\\5 . .")
    assert read(str(puzzle)).rows == puzzle.rows
    for board in solve(puzzle):
        assert [again.grid for again in solve(read(str(board)))] == [board.grid]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "found no cells"),
        ("just words", "found no cells"),
        ("-1,-1\n-1,-1", "no white cell"),
        (CSV.replace("12,0,", "12,"), "line 3: expected 4 cells, but found 3"),
        (CSV.replace("400", "4OO"), "line 1: column 2: expected 0, -1, or .* '4OO'"),
        (CSV.replace("-1", "#VALUE!", 1), "line 1: column 1: .* '#VALUE!'"),
        (CSV.replace("-1", "none", 1), "line 1: column 1: .* 'none'"),
        (CSV.replace("12,0,", "12,,"), "line 3: column 2: .* found nothing"),
        (CSV.replace("-1,8", "300,8"), "line 4: the clue 3 down at r4c1 has no white cell below"),
        (PASTED.replace("2: ", "5: "), "line 3: expected row 2, but found row 5"),
        (PASTED.replace("(4) [4", "(5) [4"), "line 2: expected 5 cells"),
        (PASTED.replace("-1]", "-1", 1), "line 1: expected a row such as"),
        (PASTED.replace("90", "91"), "line 2: column 4"),
        (BACKSLASH.replace("4\\ 11", "4/ 11"), "line 1: column 2: .* '4/'"),
        (BACKSLASH.replace("11\\", "ll\\"), "line 1: column 3"),
        (BACKSLASH + "# . oo .", "line 5: column 3"),
        ("5 4\n" + BACKSLASH, "line 1: expected 5 rows of 4, but found 4 rows of 4"),
        (KAK.replace("4,4", "100000000000,4"), "expected 100000000000 rows"),
        (("0," * 999 + "0\n") * 300, "limit of 250,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files(content, message):
    with pytest.raises(dancing.InputError, match=message):
        read(content)


@needs_field
def test_field_boards():
    paths = [path for path in (FIELD / "kakuro").iterdir() if ".solution." not in path.name]
    assert len(paths) >= 11
    for path in paths:
        puzzle = kakuro.read(path)
        boards = solve(puzzle)
        assert len(boards) == (6 if path.stem == "garus_small" else 1), path.name
        if path.name.startswith("bonse"):
            assert set(map(len, puzzle.stages()[-1].candidates.values())) == {1}
        if path.name.startswith(("janko", "upc_sample")):
            lines = path.with_suffix(f".solution{path.suffix}").read_text().splitlines()[1:]
            rows = [line.replace(",", " ").split() for line in lines if line.strip()]
            assert boards[0].grid == [[int(t) if t.isdigit() else 0 for t in row] for row in rows]


FORMS = [CSV, PASTED + "\n", BACKSLASH, COMMAS, KAK]


@pytest.mark.parametrize("between", ["\n", ",,,\n", "\n# the next\n", "\nKakuro 2\n\n"])
@pytest.mark.parametrize("spacing", ["\n", "\n\n"])
@pytest.mark.parametrize("form", FORMS)
def test_boards_are_parted_by_blank_lines(form, between, spacing):
    content = between.join([form, form, CSV]).replace("\n", spacing)
    assert [board.rows for board in kakuro.read_each(io.StringIO(content))] == [ROWS] * 3
    with pytest.raises(dancing.InputError, match="a second board begins"):
        read(content)


def test_a_stray_blank_line_parts_nothing():
    lines = str(kakuro.example()).splitlines()
    for k in range(len(lines)):
        assert read("\n".join([*lines[:k], "", *lines[k:]])).rows == kakuro.example().rows


def test_a_blank_line_that_may_part_two_boards_is_a_doubt():
    with pytest.raises(dancing.InputError, match=r"as several boards .* or as one board"):
        read("\\3 . .\n\\4 . .\n\n\\5 . .\n\\6 . .\n")


def test_a_fault_in_a_later_board_is_placed():
    with pytest.raises(dancing.InputError, match="line 8: column 2"):
        kakuro.read_each(io.StringIO(CSV + "\n" + CSV.replace("12,0,", "12,x,")))
