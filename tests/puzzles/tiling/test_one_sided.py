import pytest

import dancing
from dancing.puzzles import tiling
from dancing.puzzles.tiling import Piece, Tiling

L = [(0, 0), (1, 0), (2, 0), (2, 1)]


def count(*arguments, **rules):
    return dancing.count(Tiling(*arguments, **rules).problem)


@pytest.mark.parametrize(
    ("board", "pieces"),
    [("4x4", "tetrominoes:0-1"), ("3x4", "tetrahexes:0-1"), ("2x3", "tetriamonds:0-2")],
)
def test_a_one_sided_set_is_not_turned_over(board, pieces):
    arguments = board, f"one-sided-{pieces}"
    unturned, turned = (count(*arguments, flips=flips, gaps=True) for flips in (False, True))
    assert count(*arguments, gaps=True) == unturned < turned
    assert count(board, tiling.named_pieces(arguments[1]), gaps=True) == unturned


def test_other_pieces_beside_it_are_turned_over():
    assert count("2x4", "one-sided-tetrominoes", spare=True) == 0
    assert count("2x4", [Piece("L", L, 2, one_sided=True)]) == 1
    assert count("2x4", [Piece("L", L, 2), Piece("J", L, 0, one_sided=True)]) == 2
    assert count("2x4", [Piece("L", L), Piece("J", L, one_sided=True)]) == 2


def test_a_solid_of_one_layer_would_turn_them_over():
    with pytest.raises(dancing.InputError, match="one-sided"):
        Tiling("1x2x4", "one-sided-tetrominoes")
