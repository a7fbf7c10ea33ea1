import random
from collections import Counter
from itertools import pairwise, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles.tiling import Piece, Tiling, box, named_pieces

SCOTT = box(8, 8) - set(product((3, 4), repeat=2))


def count(*args, **options):
    return dancing.count(Tiling(*args, **options).problem)


def classes(*args, **options):
    return dancing.count(Tiling(*args, **options).problem, distinct=True)


@pytest.mark.parametrize(
    ("board", "pieces", "options", "tilings"),
    [
        ("4x4", "L4:4", {}, 10),
        ("4x4", "L4,L4,J4,J4", {}, 10),
        ("4x4", "L4", {"flips": False}, 3),
        ("4x4", "tetrominoes:any", {}, 117),
        ("4x4", "one-sided-tetrominoes:any", {"flips": False}, 117),
        ("2x3", "L3,domino", {"gaps": True}, 12),
        ("2x4", "L4,J4", {"flips": False}, 0),
        ("2x4", "L4,J4", {}, 2),
        ("6x6", "dominoes", {}, 6728),
        ("3x3", "dominoes", {"gaps": True}, 131),
        ("2x2x2", "dominoes", {}, 9),
        ("2x2x2x2", "dominoes", {}, 272),
        ("2x9", "L3", {}, 8),
        ("3x5", "pentominoes", {"spare": True}, 28),
        ("3x20", "pentominoes", {}, 8),
        ("3x3x3", "soma", {}, 11520),
        ("9x9", "I1:2", {"gaps": True}, 81 * 80 // 2),
    ],
)
def test_known_counts(board, pieces, options, tilings):
    assert count(board, pieces, **options) == tilings


@pytest.mark.parametrize(
    ("board", "pieces", "tilings"),
    [
        ("4x4", "L4:4", 3),
        ("4x4", "dominoes", 9),
        ("3x20", "pentominoes", 2),
        ("6x10", "pentominoes", 2339),
        (SCOTT, "pentominoes", 65),
        ("3x3x3", "soma", 240),
    ],
)
def test_published_counts_up_to_symmetry(board, pieces, tilings):
    assert classes(board, pieces) == tilings


def test_the_matrix_of_the_pentominoes_around_a_hole():
    problem = Tiling(SCOTT, "pentominoes").problem
    assert (len(problem.primary), problem.secondary, problem.option_count) == (72, (), 1568)


@pytest.mark.parametrize("pieces", ["Y", "Y:any", "Y:10", "Y:3-12"])
def test_copies_that_the_area_settles_need_no_item(pieces):
    assert len(Tiling("5x10", pieces).problem.primary) == 50


def test_pieces_may_be_named_like_other_items():
    pieces = [Piece("r1c1", box(1, 2)), Piece("gaps", box(1, 1)), Piece("gaps", box(1, 3))]
    assert count("1x7", pieces, gaps=True) == 24


@pytest.mark.parametrize(
    ("board", "pieces", "reason"),
    [
        ("2x3", "L3,domino", "the pieces cover 5 cells, the board 6"),
        ("2x3", "I2:4-5", "the pieces cover at least 8 cells, the board 6"),
        ("2x3", "I2:0-2", "the pieces cover at most 4 cells, the board 6"),
        ("5x5", "dominoes", "no choice of the pieces covers exactly the board's 25 cells"),
        ("2x3", "X,I1", "piece X fits nowhere on the board"),
        ("5x5", "X", "no piece can cover r1c1"),
        ("4x5", "tetrominoes", "every option weighs an even amount"),
        (box(8, 8) - {(0, 0), (7, 7)}, "dominoes", "no option weighs more than 0"),
        ("10x10", "T4:25", "every option weighs a multiple of 8"),
    ],
)
def test_impossible_tilings_are_explained(board, pieces, reason):
    puzzle = Tiling(board, pieces)
    dancing.explain(puzzle.problem, timeout=None)  # its proof is kept, however busy the machine
    assert reason in puzzle.explain()
    assert count(board, pieces) == 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Tiling("0x5", "Y"), "at least 1"),
        (lambda: Tiling("6", "Y"), "such as 6x10"),
        (lambda: Tiling("1000000000x1000000000", "Y"), "limit is 250,000"),
        (lambda: Tiling("2x2x2x2x2", "Y"), "2 to 4 dimensions"),
        (lambda: Tiling([(0, 0), (10**12, 0)], "Y"), "limit is 250,000"),
        (lambda: Tiling("200x200", "40x40").problem, "limit is 20,000,000"),
        (lambda: Tiling([], "Y"), "the board has no cells"),
        (lambda: Tiling([(0, 0), (0, 0, 1)], "Y"), "number of coordinates"),
        (lambda: Tiling([1, 2], "Y"), "expected cells"),
        (lambda: Tiling("2x2", []), "at least one piece"),
        (lambda: Tiling("2x2", [box(1, 2)]), "expected a Piece"),
        (lambda: named_pieces("L,J"), "no piece called 'J'"),
        (lambda: named_pieces("L:x"), "expected copies"),
        (lambda: named_pieces("L:3-1"), "from 3 to 1 copies"),
        (lambda: named_pieces("L:99999999999"), "too many copies"),
        (lambda: Piece("a", box(1, 1), copies=1.5), "whole number"),
        (lambda: Tiling("2x3", "L3:2", laid=[box(1, 3)]), "size 3 laid at r1c1 is none"),
        (lambda: Tiling("2x3", "I2", laid=[box(1, 2), box(2, 1)]), "two laid pieces cover r1c1"),
        (lambda: Tiling("2x3", "I2", laid=[[(0, 2), (0, 3)]]), "off the board"),
        (lambda: Tiling("2x3", "I1:1,I2:any", laid=[[(0, 0)], [(1, 1)]]), "one copy too many"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(dancing.InputError, match=message):
        make()


def test_a_layout_as_text_and_as_a_grid():
    puzzle = Tiling(box(2, 3) - {(0, 2)}, "L3:1", gaps=True, laid=[[(0, 0), (0, 1), (1, 0)]])
    layout = puzzle.decode(dancing.solve(puzzle.problem))
    assert str(layout) == "L L -\nL . ."
    assert layout.grid == [["L", "L", None], ["L", ".", "."]]
    assert layout._repr_svg_().count(">L<") == puzzle._repr_svg_().count(">L<") == 3


def test_copies_that_touch_have_different_letters():
    puzzle = Tiling("3x52", "I1")
    grid = puzzle.decode(dancing.solve(puzzle.problem)).grid
    for line in (*grid, *zip(*grid, strict=True)):
        assert all(a != b for a, b in pairwise(line))


# Brute force, with a geometry of its own.


def all_motions(dimension):
    """Each as a function of a cell, and whether it reflects."""
    for axes in permutations(range(dimension)):
        swaps = sum(axes[a] > axes[b] for b in range(dimension) for a in range(b))
        for signs in product((1, -1), repeat=dimension):
            yield (
                lambda cell, a=axes, s=signs: tuple(cell[k] * s[k] for k in a),
                (swaps + signs.count(-1)) % 2,
            )


def shifted(cells, to):
    """The cells with the first of them moved `to`."""
    first = min(cells)
    return frozenset(tuple(a - b + c for a, b, c in zip(x, first, to, strict=True)) for x in cells)


def forms(cells, flips):
    origin = (0,) * len(min(cells))
    moves = [move for move, reflects in all_motions(len(origin)) if flips or not reflects]
    return frozenset(shifted([move(cell) for cell in cells], origin) for move in moves)


def supply_of(pieces, flips, spare, area):
    supply = {}
    for piece in pieces:
        key, (least, most) = forms(piece.cells, flips), piece.copies
        before = supply.get(key, (0, 0))
        supply[key] = before[0] + least * (not spare), before[1] + (area if most is None else most)
    return supply


def all_packings(free, supply, gaps, used=()):
    if not free:
        tally = Counter(key for key, _ in used)
        if all(tally[key] >= least for key, (least, _) in supply.items()):
            yield frozenset(cells for _, cells in used)
        return
    if gaps:
        yield from all_packings(free - {min(free)}, supply, gaps, used)
    for key, (_, most) in supply.items():
        if sum(other == key for other, _ in used) < most:
            for cells in (shifted(form, min(free)) for form in key):
                if cells <= free:
                    yield from all_packings(free - cells, supply, gaps, (*used, (key, cells)))


def random_case(rng):
    sides = rng.choice([(2, 3), (2, 4), (3, 3), (3, 4), (2, 2, 2), (2, 2, 3), (1, 5)])
    board = box(*sides) - set(rng.sample(sorted(box(*sides)), rng.choice((0, 0, 0, 1, 2))))
    board = Piece("at the origin", board).cells
    names = ["I1", "I2", "L3", "I3", "T4", "L4,J4", "S4,Z4", "L4", "J4"]
    names += ["A4", "B4", "A4,B4"] * (len(sides) == 3)
    pieces = []
    for chosen in rng.choices(names, k=rng.randint(1, 3)):
        copies = rng.choice(["1", "1", "2", "0", "0-1", "0-2", "1-2", "any", "1-any"])
        for piece in named_pieces(chosen, copies):
            cells = [(0,) * (len(sides) - len(cell)) + cell for cell in piece.cells]
            pieces.append(Piece(piece.name, cells, piece.copies))
    gaps = len(board) < 10 and rng.random() < 0.5
    return board, pieces, {"flips": rng.random() < 0.4, "spare": rng.random() < 0.4, "gaps": gaps}


def solved(puzzle, **options):
    layouts = map(puzzle.decode, dancing.solutions(puzzle.problem, **options))
    return [frozenset(frozenset(cells) for _, cells in each.placements) for each in layouts]


@pytest.mark.usefixtures("childless")
@given(st.integers(0, 2**32))
def test_each_packing_is_found_once(seed):
    rng = random.Random(seed)
    board, pieces, rules = random_case(rng)
    supply = supply_of(pieces, rules["flips"], rules["spare"], len(board))
    expected = list(all_packings(board, supply, rules["gaps"]))
    laid = list(rng.choice(expected))[: rng.randint(0, 2)] if expected else []
    puzzle = Tiling(board, pieces, laid=laid, **rules)
    assert Counter(solved(puzzle)) == Counter(p for p in expected if p >= set(laid))
    assert not (expected and puzzle.explain())


@pytest.mark.parametrize(
    ("board", "pieces", "options", "mirrors"),
    [
        ("4x4", "L4:2,J4:2", {"flips": False}, True),
        ("4x4", "L4:any,J4:any", {"flips": False}, True),
        ("4x4", "L4:0-4,J4:0-2", {"flips": False}, False),
        ("4x4", "L4:2,I2:4", {"flips": False}, False),
        ("4x4", "dominoes", {"laid": [[(1, 1), (1, 2)]]}, True),
        ("4x4", "dominoes", {"laid": [[(0, 0), (0, 1)], [(3, 2), (3, 3)]]}, True),
        (box(4, 4) - {(0, 0)}, "trominoes:any", {}, True),
        ("3x3", "L3:1,I2:0-1", {"gaps": True}, True),
        ("4x4", "L4,J4", {"gaps": True, "spare": True, "flips": False}, True),
        ("4x4", "L3:1", {"gaps": True}, True),
        ("2x2x3", "A4,B4,I2:2", {}, True),
        ("2x2x3", "A4:1,I2:4", {}, False),
    ],
)
def test_one_tiling_of_each_class(board, pieces, options, mirrors):
    puzzle = Tiling(board, pieces, **options)
    moves = []
    for move, reflects in all_motions(len(min(puzzle.board))):
        low = [min(axis) for axis in zip(*map(move, puzzle.board), strict=True)]
        to = {x: tuple(a - b for a, b in zip(move(x), low, strict=True)) for x in puzzle.board}
        keeps_laid = {frozenset(map(to.get, cells)) for cells in puzzle.laid} == set(puzzle.laid)
        if set(to.values()) == puzzle.board and keeps_laid and (mirrors or not reflects):
            moves.append(to)

    def orbit(tiling):
        return frozenset(frozenset(frozenset(map(to.get, s)) for s in tiling) for to in moves)

    expected = set(map(orbit, solved(puzzle)))
    assert expected
    assert Counter(map(orbit, solved(puzzle, distinct=True))) == Counter(expected)
