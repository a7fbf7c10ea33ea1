import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from tests.cli.running import ROOT, run

PUZZLES = ROOT / "examples" / "tiling"


def test_the_default_board():
    result = run("pentominoes -p -s -z")
    assert result.out.startswith("72 items, 1568 options")
    boards = [board for board in result.out.split("\n\n") if board.count(" - - ") == 2]
    assert len(set(boards)) == 520


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("pentominoes -n 3", 8),
        ("pentominoes -n 4", 1472),
        ("pentominoes -n 5", 4040),
        ("pentominoes --board 6x10", 9356),
        ("pentominoes --board 3x5 --spare", 28),
        ("tiling --board 4x4 --pieces L4:4", 10),
        ("tiling --board 4x4 --pieces tetrominoes --copies any", 117),
        ("tiling --board 2x4 --pieces L4,J4 --no-flips", 0),
        ("tiling --board 2x3 --pieces L3,domino --gaps", 12),
        ("tiling --board 5x8 --pieces one-sided-tetrominoes --copies 0-2", 71278),
        ("tiling --board 2x2x2 --pieces A4,B4", 0),
        ("tiling --board 2x2x2 --pieces A4,B4 --flips", 12),
    ],
)
def test_counts(line, count):
    assert run(line).out == f"{count} solutions\n"


@pytest.mark.parametrize(
    ("board", "reason"),
    [("2x3", "5 cells, the board 6 (--gaps"), ("2x2", "5 cells, the board 4 (--spare")],
)
def test_a_mismatch_of_areas_is_explained(board, reason):
    result = run("tiling --pieces L3,domino --board", board)
    assert (result.status, result.out) == (0, "0 solutions\n")
    assert f"the pieces cover {reason}" in result.err


def test_laid_pieces_stay_where_they_are():
    *solutions, summary = run("pentominoes -s --json -f", PUZZLES / "start.txt").records
    assert summary["solutions"] == len(solutions) == 2
    for grid in (solution["grid"] for solution in solutions):
        assert (grid[1][2:5], grid[7][0], grid[3][3]) == (["X"] * 3, "I", None)


def test_a_redirected_position_is_read():
    with (PUZZLES / "start.txt").open() as position:
        assert run("pentominoes", stdin=position).out == "2 solutions\n"
    assert run("pentominoes --spare --board -", stdin="#####\n" * 3).out == "28 solutions\n"


def test_a_listing_with_gaps_replaces_itself(tmp_path):
    for _ in range(2):
        assert (
            run("tiling --board 1x3 --pieces I2:1 --gaps -s --output", tmp_path / "o").status == 0
        )


def test_a_printed_solution_gives_its_own_board():
    printed = run("pentominoes -n 3 -s --limit 1").out
    assert run("pentominoes -s -", stdin=printed).out == printed


def test_the_sample_pictures():
    assert run("tiling --json", PUZZLES / "house.txt").records[-1]["solutions"] > 0
    line = "tiling --heights --pieces soma -s --json --limit 1 --board"
    layers = run(line, PUZZLES / "sofa.txt").records[0]["grid"]
    assert [sum(mark is not None for row in rows for mark in row) for rows in layers] == [15, 9, 3]


@pytest.mark.parametrize(
    ("flags", "name", "count"),
    [("--pieces soma --board", "sofa.txt", 52), ("", "chequers.txt", 20), ("", "house.txt", 44)],
)
def test_the_samples_need_no_flag(flags, name, count):
    assert run(f"tiling {flags}", PUZZLES / name) == (0, f"{count} solutions\n", "")


def test_the_bedlam_cube_has_its_pieces_and_a_solution():
    grid = run("tiling -s --json --limit 1", PUZZLES / "bedlam.txt").records[0]["grid"]
    sizes = Counter(letter for layer in grid for row in layer for letter in row)
    assert sorted(sizes.values()) == [4] + [5] * 12


def test_laid_pieces_on_a_named_board():
    assert run("tiling --board 2x3 --pieces I2 --laid -", stdin="A..\nA..").out == "2 solutions\n"


def test_a_sheet_has_every_solution(tmp_path):
    run("tiling --board 4x4 --pieces L4 --svg", tmp_path / "l.svg")
    assert len(ElementTree.parse(tmp_path / "l.svg").findall(".//*[@class='board']")) == 10


def test_an_export_has_the_same_count():
    exported = run("tiling --board 3x3 --pieces L3:1-2,I1 --gaps --export -").out
    counted = run("tiling --board 3x3 --pieces L3:1-2,I1 --gaps").out
    assert run("solve --count", stdin=exported).out == counted != "0 solutions\n"


def test_a_board_file_is_never_overwritten(tmp_path):
    (board := tmp_path / "board.txt").write_text("##")
    assert "overwrite" in run("tiling --pieces I2 --board", board, "--svg", board).refusal


@pytest.mark.parametrize(
    ("line", "stdin", "cause"),
    [
        ("pentominoes -n 7", None, "from 3 to 6"),
        ("pentominoes -n 3 --board 3x20", None, "not both"),
        ("pentominoes --board 6by10", None, "a board such as 6x10"),
        ("pentominoes --board 99999x99999", None, "limit"),
        ("pentominoes -f missing.txt", None, "no such file"),
        ("pentominoes -", "........\n" * 7, "8 rows, but found 7"),
        ("pentominoes -", "#####...\n" + "........\n" * 7, "a dot, but found '#' at r1c1"),
        ("pentominoes -", "XXXX....\n" + "........\n" * 7, "size 4 laid at r1c1 is none"),
        ("pentominoes -", "IIIII...\n........\n" * 2 + "........\n" * 4, "one copy too many"),
        ("tiling", None, "give a FILE"),
        ("tiling --board 2x2 --pieces nonominoes", None, "no piece called"),
        ("tiling --board 2x2 --pieces I2 --copies many", None, "expected copies"),
    ],
)
def test_refusals(line, stdin, cause):
    assert cause in run(line, stdin=stdin).refusal


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        ("--pieces L3:3", "--spare"),
        ("--pieces L3:3-any --gaps", "--spare"),
        ("--pieces L3:1", "--gaps"),
        ("--pieces L3:0-1,I2:1 --spare", "--gaps"),
        ("--pieces I4:any", None),
        ("--pieces I4:9 --spare", None),
    ],
)
def test_pieces_of_the_wrong_area_get_the_flag_that_allows_for_it(flags, hint):
    err = run(f"tiling --board 2x3 {flags}").err
    assert err.startswith("No solution: ")
    assert [flag for flag in ("--spare", "--gaps") if flag in err] == [hint] * bool(hint)


@pytest.mark.parametrize(
    ("picture", "count"),
    [
        ("# # # #\n# # # #", 5),
        ("X,X,X,X\nX,X,X,X", 5),
        ("####\n#--#\n#--#\n####", 2),
        ("1111\n1001\n1001\n1111", 2),
        ("####\n#··#\n#··#\n####", 2),
        (("\u2b1b\ufe0f" * 2 + "\n") * 2, 2),
    ],
)
def test_boards_as_people_type_them(picture, count):
    assert run("tiling --pieces dominoes --board -", stdin=picture) == (
        0,
        f"{count} solutions\n",
        "",
    )


def test_a_doubt_names_the_flag_that_settles_it():
    line, picture = "tiling --pieces dominoes --board -", "####\n#oo#\n#oo#\n####"
    assert "as holes at 'o' (--holes=.o" in run(line, stdin=picture).refusal
    assert run(line, "--holes", "o", stdin=picture) == (0, "2 solutions\n", "")


def test_assemblies_are_not_said_to_come_apart():
    result = run("tiling --problem 1", PUZZLES / "box.xmpuzzle")
    assert result.out == "9 solutions\n" and "taking them apart is not checked" in result.err


def test_a_large_torus_is_solved_but_not_up_to_symmetry():
    line = "tiling --board 50x50 --pieces I1 --torus"
    assert run(line) == (0, "1 solution\n", "")
    assert "too many symmetries" in run(line, "--distinct").refusal


@pytest.mark.parametrize(
    ("pieces", "coloured"),
    [("dihex", [" A   A", ""]), ("diamond", [" ◢ A ◤", "◢A  ◤"])],
)
def test_other_grids_on_a_terminal(monkeypatch, pieces, coloured):
    line = f"tiling -s --pieces {pieces} --board " + ("1x2" if pieces == "dihex" else "1x1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = run(line, terminal=True).out
    assert "\x1b[" in out
    assert [row.rstrip() for row in re.sub("\x1b.*?m", "", out).splitlines()[:2]] == coloured
    monkeypatch.setenv("NO_COLOR", "1")
    assert run(line, terminal=True).out.startswith(run(line).out)


@pytest.mark.parametrize(
    ("flags", "picture", "count"),
    [
        ("--by-letter --board 1x6 --copies any -", "1.1  22", 3),
        ("--by-letter -", "####  1.1  2.2", 1),
        ("--by-letter --optional o -", "####o  A.A  B.B", 1),
        ("--by-letter --heights -", "21  AA  B", 2),
        ("--pieces I2 --optional . --board -", "##.\n##.", 5),
        ("--pieces I2 --optional - --board -", "# # - .\n# # - .", 5),
    ],
)
def test_a_mark_has_the_meaning_that_an_option_gives_it(flags, picture, count):
    result = run(f"tiling --json {flags}", stdin=picture)
    assert (result.records[-1]["solutions"], result.err) == (count, "")


def test_a_chequer_of_dashes_is_doubted():
    line, picture = "tiling --marks --copies any -", "#-#-  #-\n-#-#"
    assert "as marks at '-' (--holes=.," in run(line, stdin=picture).refusal
    assert run(line, "--holes", ".", stdin=picture) == (0, "5 solutions\n", "")


@pytest.mark.parametrize(
    ("line", "picture", "refused"),
    [
        ("tiling --pieces dihexes --board -", "# # #\n # # #", True),
        ("tiling --pieces dihexes --board -", " # # #\n# # #", False),
        ("tiling --pieces diamonds --board hexagon-2", None, True),
        ("tiling --pieces diamonds --board 2x2", None, False),
        ("tiling --pieces dominoes --board -", "###\n#.#\n###", False),
        ("pentominoes --board parallelogram-2x4", None, True),
    ],
)
def test_a_torus_that_is_not_the_shape_of_the_board_is_refused(line, picture, refused):
    result = run(line, "--torus", stdin=picture)
    assert (result.status, "--torus joins the sides" in result.err) == (2 * refused, refused)


@pytest.mark.parametrize(
    ("puzzle", "count"),
    [("2x2x8 --pieces tetracubes", 224), ("3x3x3 --pieces soma", 480), ("2x3 --pieces L3", 2)],
)
def test_mirror_images_can_count_apart(puzzle, count):
    result = run(f"tiling --distinct --mirrors-apart --board {puzzle}")
    assert result.out == f"{count} distinct solutions\n"


@pytest.mark.parametrize(
    "flags", ["", "--distinct", "-s", "--json", "--sample 1", "--estimate", "--kernel links"]
)
def test_a_mismatch_of_areas_needs_no_matrix(flags):
    result = run(f"tiling --board 200x200 --pieces hexominoes {flags}")  # which is past the limit
    assert result.status == 0
    assert "the pieces cover 210 cells" in result.err or flags == "--estimate"


def test_a_pipe_that_nothing_names_is_refused():
    line, position = "tiling --board 2x3 --pieces dominoes", "A A .\n. . .\n"
    assert "--laid -" in run(line, stdin=position).refusal
    assert run(f"{line} --laid -", stdin=position).out == "1 solution\n"


def test_a_doubt_about_a_board_names_only_flags_that_pentominoes_has():
    assert "--marks" not in run("pentominoes --board -", stdin="xxxx\nxoox\nxxxx").refusal


def test_solids_past_the_room_for_views_are_drawn_as_layers(tmp_path, monkeypatch):
    monkeypatch.setattr("dancing.cli.sheet._MOST_CUBES", 20)
    run("tiling --board 2x2x2 --pieces dominoes --svg", tmp_path / "a.svg")
    drawn = (tmp_path / "a.svg").read_text()
    assert (drawn.count('"board"'), drawn.count('"view"')) == (9, 2 * 3)
