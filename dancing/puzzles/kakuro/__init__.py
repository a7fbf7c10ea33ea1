r"""Kakuro: fill the white cells with digits that differ within each run and add up to its clue.

>>> import dancing
>>> puzzle = Kakuro([[Clue(), Clue(down=4), Clue(down=3)],
...                  [Clue(across=4), 0, 0],
...                  [Clue(across=3), 0, 0]])
>>> print(puzzle.decode(dancing.solve(puzzle.problem)))
-  4\ 3\
\4 3  1
\3 1  2
"""

from dancing.puzzles.kakuro.board import Clue
from dancing.puzzles.kakuro.draft import Draft
from dancing.puzzles.kakuro.puzzle import Board, Kakuro, Stage
from dancing.puzzles.kakuro.reading import example, read, read_each
from dancing.puzzles.kakuro.setting import generate

__all__ = ["Board", "Clue", "Draft", "Kakuro", "Stage", "example", "generate", "read", "read_each"]
