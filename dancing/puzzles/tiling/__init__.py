"""Tilings: any board, flat or solid, covered by any pieces.

Each placement of a piece is an option. It covers its cells, and an item that counts the piece's
copies where they need counting. Copies share their options, so they never multiply the count.

>>> import dancing
>>> puzzle = Tiling("4x4", "L4:4")
>>> dancing.count(puzzle.problem)
10
>>> Tiling("2x3", "L3, domino").explain()
'the pieces cover 5 cells, the board 6'
"""

from dancing.puzzles.tiling.geometry import box
from dancing.puzzles.tiling.layout import Layout, Placement
from dancing.puzzles.tiling.names import named_pieces
from dancing.puzzles.tiling.piece import Piece
from dancing.puzzles.tiling.puzzle import Tiling
from dancing.puzzles.tiling.reading import Assembly, read, read_pentominoes

__all__ = [
    "Assembly",
    "Layout",
    "Piece",
    "Placement",
    "Tiling",
    "box",
    "named_pieces",
    "read",
    "read_pentominoes",
]
