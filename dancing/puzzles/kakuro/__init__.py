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

from typing import TYPE_CHECKING

from dancing.puzzles.kakuro.board import Clue
from dancing.puzzles.kakuro.draft import Draft
from dancing.puzzles.kakuro.puzzle import Board, Kakuro, Stage
from dancing.puzzles.kakuro.reading import example, read, read_each

__all__ = ["Board", "Clue", "Draft", "Kakuro", "Stage", "example", "generate", "read", "read_each"]

if TYPE_CHECKING:
    from dancing.puzzles.kakuro.setting import generate
else:

    def __getattr__(name):  # so that solving never waits for the generator to be imported
        if name != "generate":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from dancing.puzzles.kakuro.setting import generate

        return generate
