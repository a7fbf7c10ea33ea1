"""Any kernel, whose solutions pass through a function before they leave a worker."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from dancing.kernels.kernel import Kernel, Searched, Wrapper
from dancing.model.matrix import Ints, Matrix

Sieve = Callable[[Ints], tuple[int, Ints]]  # from a batch to its count, and the rows to hand over


def sifting(sieve: Sieve) -> Wrapper:
    return cast(Wrapper, partial(_Sifted, sieve))


class _Sifted:
    def __init__(self, sieve: Sieve, kernel: Kernel, matrix: Matrix) -> None:
        self._sieve, self._kernel = sieve, kernel

    def __getattr__(self, name: str) -> Any:
        return getattr(self._kernel, name)

    def advance(self, budget: int, listing: bool) -> Searched:
        nodes, _, batch, finished = self._kernel.advance(budget, listing=True)
        return Searched(nodes, *self._sieve(batch), finished)
