"""Arguments of which a part would be ignored, or that are of another kind, are refused."""

import numpy as np
import pytest

import dancing
from dancing.puzzles import tiling
from dancing.puzzles.logic import Logic
from dancing.puzzles.queens import Queens
from dancing.puzzles.sudoku import Cage, Sudoku
from dancing.puzzles.tiling import Piece, Tiling


@pytest.mark.parametrize(
    "make",
    [
        lambda: Piece("O", [[1, 1], [1, 1]]),
        lambda: Piece("L", [[True, False], [True, True]]),
        lambda: Piece("x", {(0, 0): "x"}),
        lambda: Piece("x", [(0, 0)], copies={0, 3}),
        lambda: Tiling(np.ones((2, 3), int), "dominoes"),
        lambda: Tiling({(0, 0): 1, (0, 1): 1, (1, 0): 0, (1, 1): 0}, "dominoes"),
        lambda: Tiling("2x2", "dominoes", optional={(0, 0): False}),
        lambda: tiling.read(None, board="2x2", pieces=["dominoes"]),
        lambda: Queens(4, placed={(0, 1): False}),
        lambda: Sudoku(4, cages=[Cage(3, {(0, 0): 2, (0, 1): 1})]),
        lambda: Sudoku(4, [{0: 4, 1: 3, 2: 2, 3: 1}] + [[0] * 4] * 3),
        lambda: Sudoku(4, houses=None),
        lambda: Logic({"ab": [1, 2], "xy": [3, 4]}),
        lambda: Logic(["ab", "xy"], ["= a x"]),
        lambda: dancing.Problem.from_options([{"x": 1, "y": None}, {"x": None, "y": 1}]),
    ],
)
def test_refused(make):
    with pytest.raises(dancing.InputError):
        make()
