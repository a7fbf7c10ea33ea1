"""The twelve pentominoes on a chessboard less its centre: `python examples/pentominoes.py`."""

import dancing
from dancing.puzzles.tiling import Tiling, box

board = box(8, 8) - {(3, 3), (3, 4), (4, 3), (4, 4)}
puzzle = Tiling(board, "pentominoes")

if solution := dancing.solve(puzzle.problem):
    print(puzzle.decode(solution))
print(dancing.count(puzzle.problem), "solutions")
