"""Casts for compiled code, and random numbers for probes."""

import hashlib
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from dancing.runtime.jit import helper

# Numba compiles a function anew for each type of argument, and for each literal.
signed = cast(Callable[[Any], int], np.int64)


def first_seed(seed: int) -> int:
    """A seed is always odd, which leaves 0 to mean that there is none."""
    return int.from_bytes(hashlib.blake2b(b"%d" % seed, digest_size=7).digest()) | 1


@helper
def next_seed(seed: int) -> int:
    return seed * 6364136223846793005 & (1 << 62) - 1


@helper
def chance(seed: int) -> float:
    """A number from 0 up to 1."""
    return (seed >> 30) / 2.0**32
