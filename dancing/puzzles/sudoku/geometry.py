"""The empty grid as exact cover: built once, and shared by all puzzles of its shape.

Cells are numbered row by row from 0, and digits from 1. Option `cell * n + digit - 1` writes a
digit in a cell. It covers the cell (`r1c2`), and the digit in its row (`r1#5`), its column (`c2#5`)
and its box (`b1#5`).
"""

from functools import cache, cached_property
from itertools import compress
from operator import add, itemgetter

import dancing
from dancing.puzzles.kit import cell_name

BOXES = {4: (2, 2), 6: (2, 3), 8: (2, 4), 9: (3, 3), 12: (3, 4), 16: (4, 4), 25: (5, 5)}
SIZES = "4, 6, 8, 9, 12, 16 or 25"


class Geometry:
    """A grid whose boxes have `height` rows and `width` columns."""

    def __init__(self, height: int, width: int) -> None:
        self.height, self.width = height, width
        self.n = n = height * width
        self._bases = list(range(-1, n**3 - 1, n))  # by cell: its options less their digits
        self._digits = bytes(range(1, n + 1)) * n**2  # by option

    @cached_property
    def problem(self) -> dancing.Problem:
        cells, digits = range(self.n**2), range(1, self.n + 1)
        houses = [self.houses(cell) for cell in cells]
        names = [row + column for row, column, _ in houses]
        builder = dancing.Builder()
        builder.primary(*names)
        builder.primary(
            *(f"{kind}{k}#{digit}" for kind in "rcb" for k in digits for digit in digits)
        )
        for name, (row, column, box) in zip(names, houses, strict=True):
            for digit in digits:
                builder.option((name, f"{row}#{digit}", f"{column}#{digit}", f"{box}#{digit}"))
        return builder.build()

    def posed(self, cells: bytes) -> dancing.Problem:
        """The problem with these givens, which has no solution if they clash."""
        given = self.options(cells)
        if self.clash(cells) is None:
            return self.problem.restrict(include=given)
        # Options that clash cannot be included, but all the rivals in their cells can be ruled out.
        rivals = [k - k % self.n + digit for k in given for digit in range(self.n)]
        return self.problem.restrict(exclude=set(rivals) - set(given))

    def clash(self, cells: bytes) -> tuple[int, int] | None:
        """Two cells of one row, column or box that hold the same digit."""
        holders: dict[tuple[str, int], int] = {}
        for cell, digit in enumerate(cells):
            for house in self.houses(cell) if digit else ():
                if (first := holders.setdefault((house, digit), cell)) != cell:
                    return first, cell
        return None

    def houses(self, cell: int) -> tuple[str, str, str]:
        """The names of a cell's row, column and box."""
        row, column = divmod(cell, self.n)
        box = row // self.height * self.height + column // self.width
        return f"r{row + 1}", f"c{column + 1}", f"b{box + 1}"

    def name(self, cell: int) -> str:
        return cell_name(divmod(cell, self.n))

    # These two run for each puzzle of a long file, so their loops are left to built-in functions.

    def options(self, cells: bytes) -> list[int]:
        """The options that write the digits of these cells, where 0 is blank."""
        return list(map(add, compress(self._bases, cells), cells.replace(b"\0", b"")))

    def cells(self, solution: dancing.Solution) -> bytes:
        """The digit of each cell."""
        return bytes(itemgetter(*solution.options)(self._digits))


geometry = cache(Geometry)
