"""Pictures as people type, print and save them."""

import io

import pytest

import dancing
from dancing.puzzles import tiling

pytestmark = pytest.mark.filterwarnings("error")

SQUARE = "\N{BLACK LARGE SQUARE}"
RING = tiling.box(4, 4) - {(1, 1), (1, 2), (2, 1), (2, 2)}


@pytest.fixture
def path_of(tmp_path):
    def saved(picture):
        (path := tmp_path / "board.txt").write_text(picture, encoding="utf-8", newline="")
        return path

    return saved


@pytest.fixture
def board(path_of):
    def read(picture, pieces="dominoes", **options):
        return tiling.read(None, board=path_of(picture), pieces=pieces, **options).board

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
def test_other_marks_may_be_holes_or_cells(board, marks):
    picture = "\n".join("".join(marks[(r, c) not in RING] for c in range(4)) for r in range(4))
    with pytest.raises(dancing.InputError, match=rf"holes='\.'.*holes='\.[{marks[1]}]'"):
        board(picture)
    assert board(picture, holes=marks[1]) == RING
    assert board(picture, holes=".") == tiling.box(4, 4)


@pytest.mark.parametrize(
    ("picture", "readings"),
    [
        ("##\n##\n\n##\n##", {"layers": {True: 9, False: 4}}),
        ("##  ##\n##  ##", {"layers": {True: 9, False: 4}}),
        ("# #   # #\n# #   # #", {"layers": {True: 9, False: 4}}),
        ("X,X\n,\nX,X", {"layers": {True: 2, False: 1}}),
        ("#  #  #  #\n#  #  #  #", {"spaced": {True: 5, False: 1}}),
        ("22\n22", {"heights": {True: 9}, "holes": {".": 2}}),
        ("##.\n--.\n##-", {"holes": {"-": 1, ".-": 1}}),
        ("oooo\n####\n####", {"holes": {".": 11, ".o": 5}}),
        ("X X X\nX O X\nX X X", {"holes": {".": 0, ".O": 2}}),
    ],
)
def test_a_doubtful_board_is_refused_with_the_keywords_that_settle_it(path_of, picture, readings):
    rules = {"board": path_of(picture), "pieces": "dominoes"}
    with pytest.raises(dancing.InputError, match="can be read as") as refusal:
        tiling.read(None, **rules)
    for keyword, counts in readings.items():
        for value, tilings in counts.items():
            assert f"{keyword}={value!r}" in str(refusal.value)
            assert dancing.count(tiling.read(None, **rules, **{keyword: value}).problem) == tilings


@pytest.mark.parametrize("title", ["# my board", "Board", "The board\n", "4 by 2:", "# Board 2"])
def test_a_title_is_no_row(board, title):
    assert board(f"{title}\noooo\noooo") == tiling.box(2, 4)


@pytest.mark.parametrize("picture", ["333\n333\n333", "3,3,3\n" * 3, "### | ### | ###\n" * 3])
def test_solid_pieces_need_a_solid_board(board, picture):
    assert board(picture, "soma") == read(picture, pieces="soma").board == tiling.box(3, 3, 3)


@pytest.mark.parametrize(
    "picture",
    [
        "A\n##\n#.\n\nB\n##\n#.",
        "A\n##\n#.\nB\n.#\n##",
        "A:\nAA\nA\n\nB:\n B\nBB",
        "A    B\nxx   xx\nx     x",
        "Two pieces\n\nA\n##\n#\n\nB\n #\n##",
    ],
)
def test_a_name_above_a_piece(picture):
    puzzle = read(picture, board="2x3")
    assert [piece.name for piece in puzzle.pieces] == ["A", "B"]
    assert dancing.count(puzzle.problem) == 2


def test_names_in_another_code_page_are_refused():
    with pytest.raises(dancing.InputError, match="UTF-8"):
        tiling.read(io.BytesIO("Уголок:\n##\n#".encode("cp1251")), board="2x3")


def test_a_row_of_a_piece_is_no_name():
    assert [len(p.cells) for p in read("L\nLL\n\nb\n\naa", board="2x3").pieces] == [3, 1, 2]
    assert [len(p.cells) for p in read("a\na\n ##", board="2x2").pieces] == [2, 2]
    assert count("X\nO\n\nXO\nOX", copies=2) == 2
    assert count("A\nBB", board="1x3", by_letter=True) == 2


def test_solid_pieces_in_layers():
    assert count("xx | x.\nx. | ..\n\nxx | x.\nx. | ..", board="2x2x2") == 4
    assert count("P\nA A | A -\nA - | - -\n\n## | ##\n## | ##", copies=2) == 4
    screws = read("## | #.\n.# | ..\n\n## | .#\n#. | ..", board="2x2x2").pieces
    assert [p.cells for p in screws] == [p.cells for p in tiling.named_pieces("A4,B4")]


@pytest.mark.parametrize(
    ("picture", "options", "flag"),
    [
        ("21\n11", {"board": "2x2x2"}, "--heights"),
        ("XXO  XO\nOOO", {}, "--marks"),
        ("XO\n\nOX", {"board": "2x2"}, "--marks"),
        ("##  ##\n##  ##", {"pieces": "soma"}, "--board"),
        ("#  #  #\n#  #  #", {"pieces": "dominoes"}, "--spaced"),
        ("xx | x.   yy | y.", {"board": "2x2x2"}, "--no-layers"),
        ("xx | x\nx  |", {"board": "2x2x2"}, "a dot for each hole"),
    ],
)
def test_doubtful_pieces_are_refused(picture, options, flag):
    with pytest.raises(dancing.InputError, match=flag):
        read(picture, **options)


@pytest.mark.parametrize("picture", ["XO  XO\nOX", "xo  xo\nox", "aa  ab\nbb", "#*  #*\n*#"])
def test_the_marks_of_a_chequered_board_must_match(picture):
    assert read(picture).pieces == read(picture, marks=True).pieces
    assert read(picture).pieces[0].marks and not read(picture, holes=".").pieces[0].marks


def test_the_flags_give_the_literal_reading(board):
    assert len(board("####\n#--#", holes=".")) == 8
    assert board("#\n.\n#") == {(0, 0), (2, 0)}
    assert board("# #", spaced=False) == {(0, 0), (0, 2)}


@pytest.mark.parametrize("between", ",\t")
def test_an_empty_cell_of_a_table_is_a_hole(board, between):
    assert board(f"X{between * 2}X", layers=False) == {(0, 0), (0, 2)}


def test_a_piece_may_be_drawn_in_any_mark():
    assert count("###  ---\n###  \n###  000\n\n___") == 2


def test_spaced_pieces_beside_a_spaced_board():
    assert count("# # #   A A  B B\n# # #   A    B") == 2
    assert count("X,X,X,,A,A,,B,B\nX,X,X,,A,,,B,") == 2


def test_bars_side_by_side_may_be_one_spaced_piece():
    with pytest.raises(dancing.InputError, match=r"--spaced.*--no-spaced"):
        read("a a\na a", board="2x2")
    assert count("a a\na a", board="2x2", spaced=False) == 2
    assert count("a a\na a", board="2x2", spaced=True) == 1
    assert count("a  a\na  a", board="2x2") == 2


def test_letters_that_touch_may_be_one_piece():
    with pytest.raises(dancing.InputError, match="--by-letter"):
        read("AAB\nCCB", board="2x3")
    assert count("AAB\nCCB", board="2x3", holes=".") == 1
    assert count("AAB\nCCB", board="2x3", by_letter=True) == 3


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
    assert board(TRIANGLES, "diamond", holes=".") == tiling.box(2, 4)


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
        ("# #\n\n# #", {"pieces": "dihex"}, "line 2: an empty line cuts the board"),
        (TRIANGLES, {"pieces": "diamond"}, "the outlines touch"),
        (",0,1\n0,X,X\n1,X,X", {}, "can be read as"),
        ("+--+\n|##|\n+--+", {}, "line 2: expected layers of one size"),
        (f"{SQUARE * 3}\n{SQUARE}  {SQUARE}", {}, "as wide as two spaces"),
        ("11 | 22", {"heights": True}, "heights need one layer"),
        ("9" * 40_000, {"heights": True}, "250,000 cubes at most"),
        (".\n" * 300_001, {}, "more than 600,000 marks"),
        ("#" + " " * 2_000_000, {}, "2,000,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(board, picture, options, message):
    with pytest.raises(dancing.InputError, match=message):
        board(picture, **options)


@pytest.mark.parametrize(
    ("picture", "options", "message"),
    [
        ("xxxx\nxoox\nxxxx\n\nxxxx\nxooo\n\nxxxx\nxooo", {}, "holes at 'o'"),
        ("L\n##\n#.\n\nX\nXX\nX.", {"board": "2x3"}, "line 5: this can be a name or a cell"),
        ("##\n#.\n\n---\n\n##\n#.", {"board": "2x3"}, "rules at '-'"),
        ("A\n\n##\n#.\n\nB\n\n##\n#.", {"board": "2x3"}, "names or rules at 'AB'"),
        ("...\n...\n\n##\n#.\n\n##\n#.", {}, "line 1: this shape has only holes"),
        ("000\n000\n\n11\n10\n\n11\n10", {}, "line 1: this shape has only holes"),
    ],
)
def test_what_may_be_no_piece_is_refused(picture, options, message):
    with pytest.raises(dancing.InputError, match=message):
        read(picture, **options)


@pytest.mark.parametrize("names", ["12", "ab"])
def test_a_short_comment_is_no_row(names):
    assert count("\n".join(f"# {name}\n##\n#.\n" for name in names), board="2x3") == 2


def test_two_letters_are_a_solution_only_if_they_are_pieces(board):
    with pytest.raises(dancing.InputError, match="holes at 'B'"):
        board("AAAA\nABBA\nABBA\nAAAA")
    assert board("AAB\nAAB", "O4,I2") == tiling.box(2, 3)


def test_a_rule_may_part_layers(board):
    with pytest.raises(dancing.InputError, match="--layers"):
        board(picture := "##\n##\n--\n##\n##")
    assert board(picture, layers=True) == tiling.box(2, 2, 2)
