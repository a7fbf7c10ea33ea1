import io

import pytest

import dancing
from dancing.puzzles import tiling
from tests.support import FIELD, needs_field

pytestmark = pytest.mark.filterwarnings("error")


def read(picture, laid=None, **options):
    return tiling.read(io.StringIO(picture), laid=laid and io.StringIO(laid), **options)


def count(picture, **options):
    return dancing.count(read(picture, **options).problem)


@needs_field
@pytest.mark.parametrize(("name", "tilings"), [("trivial.txt", 4), ("pentominoes3x20.txt", 8)])
def test_field_pictures(name, tilings):
    assert dancing.count(tiling.read(FIELD / "tiling" / name).problem) == tilings


@needs_field
def test_the_field_cross_needs_spare_pieces():
    path = FIELD / "tiling" / "partial_cross.txt"
    assert tiling.read(path).explain() == "the pieces cover 60 cells, the board 45"
    puzzle = tiling.read(path, spare=True)
    layout = puzzle.decode(dancing.solve(puzzle.problem))
    assert sorted(cell for _, cells in layout.placements for cell in cells) == sorted(puzzle.board)
    assert len({name for name, _ in layout.placements}) == 9


def test_congruent_shapes_are_copies_of_one_piece():
    picture = "a   b  ccc d\na   b  c   ddd\naa bb\n\n####\n####\n####\n####"
    assert count(picture) == 10


def test_letters_and_dots_do_not_matter():
    assert count("ab.cd.xyz\r\n......z#\N{FULL BLOCK}\r\n.......\r\n\r\n..q7", holes=".") == 3


def test_a_board_alone_takes_named_pieces():
    assert count("###\n###", pieces="dominoes") == 3
    assert count("###  #\n###  #", pieces="domino", copies="any") == 3
    assert count("###  #\n###  ##", pieces="L3") == 2


def test_a_named_board_leaves_every_shape_a_piece():
    assert count("##", board="4x4", copies="any") == 36


def test_digits_may_be_heights():
    assert count("22  11\n22", heights=True, copies=4) == 9


def test_tabs_are_taken_where_their_width_does_not_matter():
    assert count("\t##\t##\n\t##", copies="2") == 2


@pytest.mark.parametrize(
    "laid",
    [
        *("AA.\n. .\n...", "a a .\n. - .\n. . .", "7,7,0\n0,#,0\n0,0,0\n,,"),
        *("A,A,\n,,\n,,\n", "A\tA\t\r\n\t-\t\r\n\t\t\r\n"),
    ],
)
def test_laid_pieces_around_a_hole(laid):
    puzzle = read("###\n# #\n###", pieces="dominoes", laid=laid)
    assert puzzle.laid == (frozenset({(0, 0), (0, 1)}),)
    assert dancing.count(puzzle.problem) == 1


@pytest.mark.parametrize(("picture", "pieces"), [("333\n333\n333", "soma"), ("22\n21", "I2:3")])
def test_a_printed_solution_reads_back_as_laid_pieces(picture, pieces):
    rules = {"heights": True, "pieces": pieces, "gaps": pieces != "soma"}
    puzzle = read(picture, **rules)
    solution = dancing.solve(puzzle.problem)
    again = read(picture, laid=str(puzzle.decode(solution)), **rules)
    assert list(dancing.solutions(again.problem)) == [solution]


@pytest.mark.parametrize(
    ("picture", "options", "message"),
    [
        (" . \n", {}, "found no cells"),
        ("##\n##", {}, "pieces must be named"),
        ("###\n\n##\n#", {}, "line 3: .* either could be the board"),
        ("        ##\n\t##  #", {}, "if tabs were 8 wide"),
        ("#" * 700_000, {}, "more than 600,000 marks"),
        ("#" * 1000 + "\n#" * 1000, {"pieces": "Y"}, "limit is 250,000"),
        ("##\n##", {"pieces": "I2", "laid": "AA"}, "2 rows, but found 1"),
        ("##\n##", {"pieces": "I2", "laid": "AA\n..."}, "line 2: expected 2 cells"),
        ("##\n#", {"pieces": "I2", "laid": ".A\n.A"}, "line 2: 'A' at r2c2 is off the board"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_pictures(picture, options, message):
    with pytest.raises(dancing.InputError, match=message):
        read(picture, **options)
