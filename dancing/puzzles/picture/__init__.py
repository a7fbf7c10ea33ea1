"""One description of a board, whatever the puzzle, to be drawn as SVG or on a terminal.

>>> domino = Cell("A", fill=0, region="A")
>>> svg(Picture([[[domino, domino], [None, Cell()]]]))[:4]
'<svg'
"""

from dancing.puzzles.picture.cells import BLACK, DARK, LIGHT, Cell, Picture, color
from dancing.puzzles.picture.vector import Pictured, sheet, svg

__all__ = ["BLACK", "DARK", "LIGHT", "Cell", "Picture", "Pictured", "color", "sheet", "svg"]
