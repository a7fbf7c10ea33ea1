"""What `--kernel links` means: whichever of the two kernels for large or sparse problems suits.

`cells` takes any problem, in memory that grows with its entries. `tallies` takes those with up to a
few thousand short items and no bounds, such as sudoku, several times as fast.
"""

from dancing.kernels.cells import CellsKernel
from dancing.kernels.kernel import Kernel
from dancing.kernels.tallies import TalliesKernel, suits
from dancing.model.matrix import Ints, Matrix


def build(matrix: Matrix, order: Ints | None, first: int = 0) -> Kernel:
    if suits(matrix):
        return TalliesKernel(matrix, order, first)
    return CellsKernel(matrix, order, first)
