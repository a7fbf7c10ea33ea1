"""The kernel for large or sparse problems. It has two search loops.

`general` takes any problem, in memory that grows with its entries: `cells` holds the live options,
and `descent` searches them. `compact` takes those with up to a few thousand short items and no
bounds, such as sudoku, several times as fast: its loop is in `tallies`.
"""

from dancing.kernels.kernel import Kernel
from dancing.kernels.links.compact import Compact, suits
from dancing.kernels.links.general import General
from dancing.model.matrix import Ints, Matrix


def build(matrix: Matrix, order: Ints | None) -> Kernel:
    return Compact(matrix, order) if suits(matrix) else General(matrix, order)
