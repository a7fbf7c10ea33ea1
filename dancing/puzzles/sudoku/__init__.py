"""Sudoku of sizes 4, 6, 8, 9, 12, 16 and 25, and diagonal, jigsaw, killer and samurai.

>>> import dancing
>>> puzzle = parse("1... ..2. .3.. ...4")
>>> print(puzzle.decode(dancing.solve(puzzle.problem)))
1243
3421
4312
2134
"""

from dancing.puzzles.sudoku.batch import Answer, solve_each
from dancing.puzzles.sudoku.board import Board
from dancing.puzzles.sudoku.grades import Grade
from dancing.puzzles.sudoku.puzzle import Cage, Sudoku
from dancing.puzzles.sudoku.reading import parse, read, read_each, read_runs
from dancing.puzzles.sudoku.runs import Run
from dancing.puzzles.sudoku.setting import generate

__all__ = [
    "Answer",
    "Board",
    "Cage",
    "Grade",
    "Run",
    "Sudoku",
    "generate",
    "parse",
    "read",
    "read_each",
    "read_runs",
    "solve_each",
]
