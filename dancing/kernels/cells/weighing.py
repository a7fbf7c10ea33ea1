"""The search over dancing cells, compiled again for weights, so that no other problem pays."""

from dancing.kernels.cells.search import Descent, follow, search_on
from dancing.kernels.cells.sets import Cells
from dancing.model.matrix import Ints
from dancing.runtime.arrays import Ints2D
from dancing.runtime.jit import entry


@entry
def start(c: Cells, d: Descent, path: Ints) -> None:
    follow(c, d, path, True)


@entry
def advance(c: Cells, d: Descent, budget: int, allowance: int, batch: Ints2D, seed: int) -> int:
    return search_on(c, d, budget, allowance, batch, seed, True)
