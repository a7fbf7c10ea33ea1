"""Memory for vectors."""

import numpy as np

from dancing.model.matrix import Longs


def aligned(shape: tuple[int, ...]) -> Longs:
    """An array of zeros that starts on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    room = np.zeros(size + 8, dtype=np.int64)
    skip = -room.ctypes.data % 64 // 8
    return room[skip : skip + size].reshape(shape)
