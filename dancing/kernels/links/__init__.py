"""The kernel for large or sparse problems. It has two search loops.

`general` takes any problem, in memory that grows with its entries: `cells` holds the live options,
and `descent` searches them. `compact` takes those with up to a few thousand short items and no
bounds, such as sudoku, several times as fast: its loop is in `tallies`.
"""

import numpy as np

from dancing.kernels.cases import Cases
from dancing.kernels.kernel import Kernel
from dancing.kernels.links.compact import Compact, suits
from dancing.kernels.links.general import General
from dancing.kernels.task import as_path
from dancing.model.matrix import Ints, Matrix


def build(matrix: Matrix, order: Ints | None) -> Kernel:
    return Compact(matrix, order) if suits(matrix) else General(matrix, order)


def warm_up() -> None:
    nothing = as_path([])
    empty = Matrix(0, nothing, nothing, as_path([0]), nothing, nothing, None)
    General(empty, None).probe(nothing, 0)
    compact = Compact(empty, None)
    compact.probe(nothing, 0)
    compact.start(nothing)
    compact.branching()
    compact.answer(nothing, Cases(nothing, np.zeros(2, dtype=np.int64)), 1)
