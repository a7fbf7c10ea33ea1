"""The named sets and boards.

Published figures are those of David Goodger's Polyform Puzzler, from its introductions and from
the descriptions of its puzzles (github.com/bpasanek/puzzlecode, folder puzzler-tweaked). The
sizes that it lacks are terms of OEIS A000105, A000988, A038119 and A000228.
"""

import io
from xml.etree import ElementTree

import pytest

import dancing
from dancing.puzzles.tiling import Piece, Tiling, box, named_pieces, read

VIEW = ".//*[@class='view']"
COIN = {(r, c) for r, c in box(5, 7) if -3 < c - r < 5} - {(2, 3)}


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("hexominoes", 35),
        ("heptominoes", 108),
        ("octominoes", 369),
        ("free-pentominoes", 12),
        ("one-sided-hexominoes", 60),
        ("one-sided-octominoes", 704),
        ("tetracubes", 8),
        ("pentacubes", 29),
        ("hexacubes", 166),
        ("free-pentacubes", 23),
        ("tetrahexes", 7),
        ("pentahexes", 22),
        ("hexahexes", 82),
        ("one-sided-pentahexes", 33),
        ("Hexiamonds", 12),
        ("heptiamonds", 24),
        ("octiamonds", 66),
        ("one-sided-hexiamonds", 19),
    ],
)
def test_sizes_of_the_sets(name, size):
    pieces = named_pieces(name)
    assert len(pieces) == len({piece.cells for piece in pieces}) == size


@pytest.mark.parametrize(
    ("board", "pieces", "classes"),
    [
        ("6x6", "hexiamonds", 156),
        ("parallelogram-4x9", "hexiamonds", 74),
        ("hexagon-8x2x2", "hexiamonds", 856),
        ("2x2x8", "tetracubes", 112),  # Puzzler's 224, in pairs of mirror images
        ("4x7", "tetrahexes", 9),
        ("triangle-7", "tetrahexes", 0),
        ("hexagon-9x2x2", "tetrahexes", 2),
        (COIN, "tetrahexes", 4),
        ("hexagon-4", "trihexes,tetrahexes", 12290),
    ],
)
def test_published_counts_up_to_symmetry(board, pieces, classes):
    assert dancing.count(Tiling(board, pieces).problem, distinct=True) == classes


def test_tetracubes_where_mirror_images_count_apart():
    """None of the box's 8 rotations but the identity can fix all the pieces."""
    assert dancing.count(Tiling("2x2x8", "tetracubes").problem) == 224 * 8


def test_members_keep_their_numbers():
    assert named_pieces("hexomino-1")[0].cells == box(1, 6)
    assert named_pieces("trihex-2")[0].cells == {(0, 0), (0, 1), (1, 0)}
    sided = {piece.name: piece.cells for piece in named_pieces("one-sided-tetriamonds")}
    assert list(sided) == ["tetriamond-1", "tetriamond-1m", "tetriamond-2", "tetriamond-3"]
    assert all(named_pieces(name)[0].cells == cells for name, cells in sided.items())


@pytest.mark.parametrize(
    ("board", "pieces", "options", "tilings"),
    [
        ("hexagon-2", "diamond", {}, 20),  # MacMahon's formula
        ("hexagon-2x3x4", "diamond", {}, 490),
        ("triangle-3", "moniamond:1", {"gaps": True}, 9),
        ("triangle-3", "moniamond:1", {"gaps": True, "rotations": False}, 6),
        ("triangle-4", "I1:1", {"gaps": True}, 10),
        ("parallelogram-2x4", "dominoes", {}, 1),
        ("2x2", "1x2", {"grid": "hex"}, 2),
        ("5x5", "X", {"torus": True}, 10),  # two lattices, each with five shifts
        ("2x2", "dominoes", {"torus": True}, 2),
        ("4x4", "dominoes", {"rotations": False}, 1),
    ],
)
def test_counts_that_can_be_reasoned(board, pieces, options, tilings):
    assert dancing.count(Tiling(board, pieces, **options).problem) == tilings


@pytest.mark.parametrize(
    ("board", "pieces", "torus"),
    [
        ("hexagon-3", "trihexes,dihex:2-3", False),
        (COIN, "tetrahexes", False),
        ("hexagon-2", "tetriamonds,triamond:3", False),
        ("triangle-3", "diamond:2", False),
        ("3x3", "trihexes:any", True),
        ("2x3", "triamond:4", True),
        ("4x4", "L4:4", True),
    ],
)
def test_what_is_printed_reads_back(board, pieces, torus):
    gaps = board is not COIN and not torus
    puzzle = Tiling(board, pieces, gaps=gaps, torus=torus)
    rules = {"pieces": pieces, "torus": torus, "gaps": gaps}
    for solution in dancing.solutions(puzzle.problem, limit=5):
        layout = puzzle.decode(solution)
        again = read(None, board=board, laid=io.StringIO(str(layout)), **rules)
        assert set(again.laid) == {frozenset(cells) for _, cells in layout.placements}
        assert read(io.StringIO(str(layout)), holes="-", **rules).board == puzzle.board


def test_layouts_as_text():
    laid = [[(0, 0), (1, 1)], [(1, 0)]]
    puzzle = Tiling("triangle-2", "diamond:1,moniamond:1", gaps=True, laid=laid)
    layout = puzzle.decode(dancing.solve(puzzle.problem))
    assert str(layout) == "  /A\\\n/B\\A/.\\"
    assert layout.grid == [["A", None, None, None], ["B", "A", ".", None]]
    ring = Tiling(Tiling("hexagon-2", "dihex").board - {(1, 1)}, "dihex", laid=[[(0, 0), (0, 1)]])
    assert str(ring.decode(dancing.solve(ring.problem))) == " A A\nB - C\n B C"


def paths(puzzle, selector):
    svg = ElementTree.fromstring(puzzle.decode(dancing.solve(puzzle.problem))._repr_svg_())
    return [path.attrib for path in svg.find(selector).iterfind("{*}path")]


@pytest.mark.parametrize(
    ("board", "pieces", "cells", "sides"),
    [("1x3", "trihex-1", 3, 14), ("1x2", "diamond", 4, 7), ("2x2x2", "2x2x2", 12, 18)],
)
def test_polygons_in_svg(board, pieces, cells, sides):
    *areas, lines = paths(Tiling(board, pieces), VIEW if board == "2x2x2" else "{*}g")
    assert sum(area["d"].count("z") for area in areas) == cells
    assert lines["d"].count("M") == sides


def test_a_view_shows_the_nearer_piece():
    pieces = [Piece("far", box(1, 1, 1)), Piece("near", box(2, 2, 2) - {(0, 0, 0)})]
    puzzle = Tiling("2x2x2", pieces, laid=[[(0, 0, 0)]])
    far, near = (puzzle.decode(dancing.solve(puzzle.problem)).picture().layers[k] for k in (0, 1))
    assert (far[0][0].fill, near[1][1].fill) == (0, 1)
    fills = {path.get("fill") for path in paths(puzzle, VIEW)}
    assert "#5fafff" in fills and "#ff8787" not in fills


def test_pieces_that_touch_differ_in_colour_though_colours_run_out():
    pieces = [Piece(f"p{k}", [(0, 0)], marks={(0, 0): k}) for k in range(32)]
    puzzle = Tiling("2x16", pieces, marks={(r, c): 16 * r + c for r, c in box(2, 16)})
    (rows,) = puzzle.decode(dancing.solve(puzzle.problem)).picture().layers
    assert all(above.fill != below.fill for above, below in zip(*rows, strict=True))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Tiling("hexagon-3", "pentominoes"), "needs the hex or the triangle grid"),
        (lambda: Tiling("hexagon-0", "dihex"), "at least 1"),
        (lambda: Tiling("hexagon-2x3", "dihex"), "expected a board such as"),
        (lambda: Tiling("hexagon-99999999", "diamond"), "limit is 250,000"),
        (lambda: Tiling("2x2x2", "dihex"), "2 dimensions, not 3"),
        (lambda: Tiling("2x2", "dihex,diamond"), "'diamond' needs the triangle grid"),
        (lambda: Tiling("2x2", "L3", grid="hex"), "'L3' needs the square grid"),
        (lambda: Tiling("2x2", "L3", grid="round"), "square, hex or triangle, not 'round'"),
        (lambda: Tiling("2x2", [Piece("a", [(0, 1)])], grid="triangle"), "a has grid='square'"),
        (lambda: Tiling("2x2", "hexiamond-13"), "numbered from 1 to 12"),
        (lambda: Tiling("2x2", "I1", optional=[(2, 2)]), "optional cell is off the board"),
        (lambda: Tiling("2x2", "I1", marks={(2, 2): "a"}), "none of its cells"),
        (lambda: Tiling("2x2", "I1", marks="ab"), "expected marks"),
        (lambda: Tiling("2x2", "I1", most_gaps=-1), "whole number from 0"),
        (lambda: Tiling("400x400", "octominoes", torus=True).problem, "limit is 20,000,000"),
        (lambda: Tiling("1x3", "I2,1x2", laid=[[(0, 0), (0, 2)]]), "none of the pieces"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(dancing.InputError, match=message):
        make()
