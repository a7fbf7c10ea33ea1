"""Logic grids, such as the zebra puzzle: line up groups of symbols so that every clue holds.

>>> import dancing
>>> puzzle = Logic([["1", "2", "3"], ["x", "y", "z"]], [Clue("<", "zx"), Clue("1", "yz")])
>>> print(puzzle.decode(dancing.solve(puzzle.problem)))
1 y
2 z
3 x
"""

from dancing.puzzles.logic.clues import Clue
from dancing.puzzles.logic.puzzle import Logic, Table
from dancing.puzzles.logic.reading import read, read_each
from dancing.puzzles.logic.setting import generate

__all__ = ["Clue", "Logic", "Table", "generate", "read", "read_each"]
