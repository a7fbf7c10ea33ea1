"""The kernel for large or sparse problems. Its memory grows with the entries of the matrix.

`cells` holds the sets of live options and the moves on them, `descent` the search loop, and
`general` the kernel around both.
"""

from dancing.kernels.kernel import Kernel
from dancing.kernels.links.general import General
from dancing.kernels.task import as_path
from dancing.model.matrix import Ints, Matrix


def build(matrix: Matrix, order: Ints | None) -> Kernel:
    return General(matrix, order)


def warm_up() -> None:
    nothing = as_path([])
    General(Matrix(0, nothing, nothing, as_path([0]), nothing, nothing, None), None).probe(
        nothing, 0
    )
