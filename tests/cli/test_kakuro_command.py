import pytest

from tests.cli.running import ROOT, run

PUZZLES = ROOT / "examples" / "kakuro"
FIVES = "- 5\\ 5\\\n\\5 . .\n\\5 . .\n"
UNIQUE = "- 4\\ 3\\\n\\4 . .\n\\3 . .\n"
UNIQUE_CSV = "-1,400,300\n4,0,0\n3,0,0\n"


@pytest.mark.parametrize("files", [[], [PUZZLES / "easy.csv"], [PUZZLES / "hard.txt"]])
def test_the_samples_are_unique(files):
    result = run("kakuro", *files)
    assert result.err.endswith("1 solution (unique)\n")
    assert ("built-in example" in result.err) == (not files)
    assert "." not in result.out
    assert run("kakuro --no-propagation", *files).out == result.out


def test_json_has_0_for_a_cell_that_is_not_white():
    solution, summary = run("kakuro --json -", stdin=UNIQUE).records
    assert solution["grid"] == [[0, 0, 0], [0, 3, 1], [0, 1, 2]]
    assert summary["solutions"] == 1


def test_several_solutions_and_none():
    assert "4 solutions (not unique)" in run("kakuro -", stdin=FIVES).err
    assert run("kakuro --count -j 2 -", stdin=FIVES).out == "4 solutions\n"
    result = run("kakuro -", stdin=FIVES.replace("\\5", "\\2"))
    assert result.status == 0
    assert "the 2 across at r2c2-r2c3 is out of reach" in result.err


@pytest.mark.parametrize(("board", "count"), [(FIVES, 4), (UNIQUE, 1)])
@pytest.mark.parametrize("flags", ["", "--no-propagation"])
def test_an_export_has_one_cover_for_each_solution(board, count, flags):
    exported = run(f"kakuro - --export - {flags}", stdin=board).out
    assert run("solve --count --json", stdin=exported).records[-1]["solutions"] == count


def test_verbose_shows_what_each_stage_removed():
    lines = run("kakuro -v -", stdin=UNIQUE).err.splitlines()
    assert lines[1:3] == [
        "Node consistency: removed 30 candidates; 2 cells open, with 4 candidates",
        "  r2c2 loses 2456789, keeps 13",
    ]
    assert "Arc consistency: removed 2 candidates; 0 cells open, with 0 candidates" in lines


def create(path, typed):
    return run("kakuro --create", path, stdin=typed)


def test_a_board_is_typed_and_saved(tmp_path):
    result = create(tmp_path / "new.csv", f"3 3\n{UNIQUE}save\n")
    assert (result.status, (tmp_path / "new.csv").read_text()) == (0, UNIQUE_CSV)
    assert "It has a unique solution" in result.err
    assert "\\4 .  ." in result.out


def test_rows_may_be_typed_as_csv(tmp_path):
    create(tmp_path / "new.csv", f"3\n3\n{UNIQUE_CSV}save\n")
    assert (tmp_path / "new.csv").read_text() == UNIQUE_CSV


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("\\4 .", "expected 3 cells, but found 2"),
        ("\\4 . x", "column 3: expected"),
        ("\\4 . 3", "a given digit cannot be saved"),
        ("\\2 . .", "out of reach"),
        ("\\99 . .", "no run adds up to 99"),
        ("\\4 . -", "the clue 3 down at r1c3 has no white cell below it"),
        ("0: - - -", "a row from 1 to 2"),
        ("9: - - -", "a row from 1 to 2"),
        ("save", "row 2 is still to come"),
    ],
)
def test_a_bad_row_is_asked_for_again(tmp_path, row, complaint):
    first, rest = UNIQUE.split("\n", 1)
    result = create(tmp_path / "new.csv", f"three\n0 3\n3x3\n{first}\n{row}\n{rest}save\n")
    assert complaint in result.err
    assert (tmp_path / "new.csv").read_text() == UNIQUE_CSV


def test_corrections_are_judged_anew(tmp_path):
    corrections = "1: - 4\\ 3\\\n2: \\4 . .\n3: \\3 . .\n"
    result = create(tmp_path / "new.csv", f"3 3\n{FIVES}{corrections}save\n")
    verdicts = [line for line in result.err.splitlines() if line.startswith(("It ", "The sol"))]
    assert "not unique: r2c2 may be" in verdicts[0]
    assert "no solution" in verdicts[1]
    assert "a unique solution" in verdicts[3]
    assert (tmp_path / "new.csv").read_text() == UNIQUE_CSV


def test_a_file_is_replaced_only_with_consent(tmp_path):
    (old := tmp_path / "old.csv").write_text(FIVES)
    create(old, f"3 3\n{UNIQUE}save\n\nsave {tmp_path}/no/such.csv\nsave {tmp_path}/other.csv\n")
    assert (old.read_text(), (tmp_path / "other.csv").read_text()) == (FIVES, UNIQUE_CSV)
    create(old, f"3 3\n{UNIQUE}save\ny\n")
    assert old.read_text() == UNIQUE_CSV


def test_a_file_of_another_kind_is_not_replaced_even_with_consent(tmp_path):
    (notes := tmp_path / "notes.csv").write_text("precious")
    typed = f"3 3\n{UNIQUE}save {notes}\ny\n"
    assert "not a kakuro" in create(notes, typed).refusal
    assert "not a kakuro" in create(tmp_path / "new.csv", typed).err
    assert notes.read_text() == "precious"


@pytest.mark.parametrize(("ending", "status"), [("", 2), ("quit\n", 0)])
def test_unsaved_rows_are_shown(tmp_path, ending, status):
    result = create(tmp_path / "new.csv", f"3 3\n- 4\\ 3\\\n{ending}")
    assert result.status == status
    assert "not saved:\n- 4\\ 3\\" in result.err
    assert not (tmp_path / "new.csv").exists()


def test_refusals(tmp_path):
    assert "folder" in create(tmp_path / "no" / "such.csv", "").refusal
    assert "--count does not go" in run("kakuro --count --create", tmp_path / "a.csv").refusal
    assert "line 2" in run("kakuro -", stdin="- 3\\\n\\3 ?!").refusal
