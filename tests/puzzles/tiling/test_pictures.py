"""Pictures as people type, print and save them."""

import io

import pytest

import dancing
from dancing.puzzles import tiling

pytestmark = pytest.mark.filterwarnings("error")

SQUARE = "\N{BLACK LARGE SQUARE}"
RING = tiling.box(4, 4) - {(1, 1), (1, 2), (2, 1), (2, 2)}


@pytest.fixture
def board(tmp_path):
    def read(picture, pieces="dominoes", **options):
        (path := tmp_path / "board.txt").write_text(picture, encoding="utf-8", newline="")
        return tiling.read(None, board=path, pieces=pieces, **options).board

    return read


def read(picture, **options):
    return tiling.read(io.StringIO(picture), **options)


def count(picture, **options):
    return dancing.count(read(picture, **options).problem)


@pytest.mark.parametrize(
    "row",
    [
        *("# # # #", " # # # #", "X,X,X,X", "X, X, X, X", "X;X;X;X;;", '"X","X","X","X"'),
        *("X\tX\tX\tX", "[1, 1, 1, 1],", "[1 1 1 1]", "1.0,1.0,1.0,1.0", "TRUE,TRUE,TRUE,TRUE"),
        *("1.000000000000000000e+00 " * 4, "1E+00,1,1,1"),
        *("| X | X | X | X |", "X|X|X|X"),
        f"{SQUARE}\ufe0f" * 4,
        f"{SQUARE}\ufe0f " * 4,
        "1\ufe0f\u20e3" * 4,
        "e\N{COMBINING ACUTE ACCENT}" * 4,
        "\U0001f44d\U0001f3fd" * 4,
        "\U0001f408\u200d\u2b1b" * 4,
    ],
)
def test_what_stands_between_cells_is_no_cell(board, row):
    assert board(f"{row}\r\n{row}") == tiling.box(2, 4)
    assert count(f"{row}\n{row}", pieces="dominoes") == 5


@pytest.mark.parametrize("between", ["", " ", ",", ";", "\t"])
@pytest.mark.parametrize("marks", ["#-", "10", "#·", "X_", "#.", "X ", "X0"])
def test_a_ring_has_its_hole(board, marks, between):
    rows = (between.join(marks[(r, c) not in RING] for c in range(4)) for r in range(4))
    assert board(picture := "\n".join(rows)) == RING
    assert count(picture, pieces="dominoes") == 2


@pytest.mark.parametrize("marks", ["#o", "XO", "#*", "\u2b1b\u2b1c", "12"])
def test_other_marks_for_holes_get_a_warning(board, marks):
    picture = "\n".join("".join(marks[(r, c) not in RING] for c in range(4)) for r in range(4))
    with pytest.warns(UserWarning, match=f"line 1: both '{marks[0]}' and '[{marks[1]}]'.*--holes"):
        assert board(picture) == tiling.box(4, 4)
    assert board(picture, holes=marks[1]) == RING
    assert board(picture, holes=".") == tiling.box(4, 4)


@pytest.mark.parametrize(
    ("picture", "doubt"),
    [
        ("Board\nXXXX\nXXXX", "both 'X' and"),
        (",0,1\n0,X,X\n1,X,X", "both 'X' and"),
        ("##\n\n##", "line 2: this empty line cuts the board in two"),
        ("#  #  #\n#  #  #", "spaces between the columns are taken as holes"),
        ("X,X\n,\nX,X", "line 2: this empty line"),
        ("+--+\n|##|\n+--+", "are taken as cells"),
        ("##.\n#-#", "both '.' and '-' are taken as holes"),
        (f"{SQUARE * 3}\n{SQUARE}  {SQUARE}", "two columns wide"),
    ],
)
def test_doubts_are_named(board, picture, doubt):
    with pytest.warns(UserWarning, match=doubt):
        board(picture)


def test_the_flags_give_the_literal_reading(board):
    assert len(board("####\n#--#", holes=".")) == 8
    assert board("#\n.\n#") == {(0, 0), (2, 0)}
    assert board("# #", spaced=False) == {(0, 0), (0, 2)}


def test_a_piece_may_be_drawn_in_any_mark():
    assert count("###  ---\n###  \n###  000\n\n___") == 2


def test_spaced_pieces_beside_a_spaced_board():
    assert count("# # #   A A  B B\n# # #   A    B") == 2
    assert count("X,X,X,,A,A,,B,B\nX,X,X,,A,,,B,") == 2


def test_bars_that_stand_side_by_side_stay_bars():
    with pytest.warns(UserWarning, match="--spaced"):
        assert count("a b\na b", board="2x2") == 2
    with pytest.warns(UserWarning, match="--spaced"):
        assert count("# a b\n# a\n#") == 2
    assert count("a a\na a", board="2x2", spaced=True) == 1


def test_letters_that_touch_are_one_piece():
    with pytest.warns(UserWarning, match="of one piece; give --by-letter"):
        assert count("AAB\nCCB", board="2x3") == 1
    assert count("AAB\nCCB", board="2x3", holes=".") == 1
    assert count("AAB\nCCB", board="2x3", by_letter=True) == 3


def test_one_sided_pieces_ask_about_flips():
    rules = {"board": "2x4", "pieces": "one-sided-tetrominoes", "spare": True}
    with pytest.warns(UserWarning, match="--no-flips"):
        assert tiling.read(None, **rules).flips
    assert not tiling.read(None, **rules, flips=False).flips


def test_a_rule_of_markdown_is_no_row(board):
    assert board("| X | X |\n|---|---|\n| X |   |") == tiling.box(2, 2) - {(1, 1)}


def test_a_printed_board_reads_back(board):
    assert board(". . -\nA A .") == tiling.box(2, 3) - {(0, 2)}
    assert board("A B | - C\nA B | C C") == tiling.box(2, 2, 2) - {(1, 0, 0)}


def test_optional_cells():
    assert count("##+\n##+", pieces="dominoes", optional="+") == 2 + 3


def test_marks_must_match():
    assert count("XO  XO\nOX", copies=2, marks=True) == 2
    assert count("XX  XO\nOO", copies=2, marks=True) == 1
    assert count("XX  X?\nOO", copies=2, marks=True) == 1
    assert count("??  XX\nOO", copies=2, marks=True) == 0
    assert count("??  XX\n??", copies=2, marks=True) == 2


def test_the_cells_of_a_letter_need_not_touch():
    assert count("####  a.a  b.b", by_letter=True) == 1
    assert count("##.##  a..a  b..b", by_letter=True) == 1
    puzzle = read("####  a.a", copies=2, by_letter=True, laid=io.StringIO("x.x."))
    assert puzzle.laid == ({(0, 0), (0, 2)},)


def test_hexagons_and_triangles_may_stand_anywhere():
    assert count(" # #   A A  B B\n# #", grid="hex") == 2
    for indent in ("", " ", "  ", "\n   "):
        picture = f"/#\\#/#\\\n\\#/#\\#/\n\n{indent}\\A/A\\"
        assert count(picture, grid="triangle", copies=3) == 2


HEXAGONS = r"""
    __
 __/  \
/   __/
\__/  \
/   __/
\__/
"""
TRIANGLES = r"""
    ________
   /       /
  /   ____/
 /   /   /
/___/___/
"""
FRAME = r"""
    __
 __/  \__
/   __   \
\  /  \  /
/  \__/  \
\__    __/
   \__/
"""


def test_outlines(board):
    assert count(HEXAGONS, board="2x2", grid="hex") == 2
    laid = tiling.read(None, board="2x2", pieces="dihex", laid=io.StringIO(HEXAGONS)).laid
    assert laid == (tiling.box(1, 2), {(1, 0), (1, 1)})
    assert [len(p.cells) for p in read(TRIANGLES, board="2x2", grid="triangle").pieces] == [6, 2]
    assert board(FRAME, "dihex") == tiling.Tiling("hexagon-2", "dihex").board - {(1, 1)}
    with pytest.warns(UserWarning, match="the outlines touch"):
        assert board(TRIANGLES, "diamond") == tiling.box(2, 4)


@pytest.mark.parametrize(
    ("picture", "options", "message"),
    [
        (" # #\n# # #", {}, "line 2: .* --grid hex"),
        ("X,X\nX,hole", {}, "line 2: expected one mark in each cell, not 'hole'"),
        ("##", {"spaced": True}, "a space on each side"),
        ("##\n##", {"pieces": "dihex"}, "a space on each side"),
        ("# #\n# #", {"pieces": "dihex"}, "line 2: .* shifted by one character"),
        ("###", {"pieces": "diamond"}, "between slashes"),
        ("/#\\\n/#\\", {"pieces": "diamond"}, "line 2: the triangles do not line up"),
        (FRAME.replace("\\__/\n", "\\_ /\n"), {"pieces": "dihex"}, "no part of a closed outline"),
        ("/\\_\n" + "\n" * 999 + " " * 999 + "/", {"pieces": "dihex"}, "limit of 250,000"),
        ("<svg><g/></svg>", {}, "this is XML"),
        ("##", {"optional": "+"}, "no cell of the board is drawn with"),
        ("##", {"marks": True, "by_letter": True}, "cannot also be"),
        ("9" * 40_000, {"heights": True}, "limit of 300,000"),
        (".\n" * 300_001, {}, "more lines than the limit"),
        ("," * 1_300_000, {}, "limit of 300,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(board, picture, options, message):
    with pytest.raises(dancing.InputError, match=message):
        board(picture, **options)
