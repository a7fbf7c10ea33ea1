"""A recipe for a kernel, small enough to send to every worker."""

from importlib import import_module
from typing import NamedTuple, cast

from dancing.kernels.kernel import Kernel
from dancing.kernels.selection import Selected, Selection
from dancing.model.matrix import Ints, Matrix

KERNELS = ("plain", "links", "bitset", "sweep")
WEIGHING_KERNELS = ("plain", "links")  # those that take weights
SOLVERS = ("cadical", "highs")  # which a user can force in the same way


class Plan(NamedTuple):
    kernel: str
    order: Ints | None = None  # the primary items, most favoured first; None for the given order
    note: str = ""  # what was chosen, in words
    seed: int | None = None  # shuffles the options
    first: int = 0  # so many items of `order` are branched on while any of them is open
    selection: Selection | None = None  # a simpler matrix, whose numbers `order` then has

    @property
    def module(self) -> str:
        return f"dancing.kernels.{self.kernel}"

    def build(self, matrix: Matrix) -> Kernel:
        if self.selection:
            return Selected(matrix, self.selection, self._replace(selection=None).build)
        if self.seed is not None:
            shuffled = Selection.shuffled(matrix, self.seed)
            return Selected(matrix, shuffled, self._replace(seed=None).build)
        return cast(Kernel, import_module(self.module).build(matrix, self.order, self.first))
