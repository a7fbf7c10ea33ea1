"""What passes between a solver's work in a child process and its method in the parent."""

import math
from typing import NamedTuple

from dancing.model.matrix import Ints


class Step(NamedTuple):
    """What a search for solutions yields. It is told of the solutions that are known."""

    nodes: int = 0  # since the last step
    solution: Ints | None = None  # its sorted options
    exhausted: bool = False  # there is none but those that it has yielded, or was told of


class Standing(NamedTuple):
    """What a search for the cheapest is told."""

    cutoff: int
    covers: list[Ints]  # the cheapest first


class Finding(NamedTuple):
    """What it yields."""

    nodes: int = 0
    covers: tuple[Ints, ...] = ()
    bound: float = -math.inf  # of the covers that it has neither found nor been told of
    last: bool = False
