"""Small entries, in a module that a compiler's child can import."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.runtime.arrays import Longs2D
from dancing.runtime.jit import entry
from dancing.runtime.lanes import flat


class Sum(NamedTuple):
    table: Longs2D
    weight: float
    negate: bool


@entry
def total(task: Sum, column: int = 0) -> tuple[float, bool]:
    result = 0.0
    for row in range(len(task.table)):
        result += task.weight * task.table[row, column]
    return -result if task.negate else result, result > 0


@entry
def await_flag(flags: NDArray[np.uint8], places: NDArray[np.int64]) -> None:
    flags[places[0]] = 1
    while not flags[places[1]]:
        flags[places[0]] = 1  # which might be the same byte, so the flag is read anew
        flags[places[2]] = 0


@entry
def element(numbers: NDArray[np.int64], place: int) -> int:
    return flat(numbers, 0)[place]
