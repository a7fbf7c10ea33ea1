"""Listing one solution of each class: the least, as a sorted list of its options' ranks."""

from functools import partial

import numpy as np

from dancing.kernels.kernel import Wrapper
from dancing.kernels.sifted import sifting
from dancing.model.group import Group
from dancing.model.matrix import Ints

_CELLS = 1 << 18  # ranks compared at once


def least_only(group: Group, leaders: list[int]) -> Wrapper:
    """Lets a solution through if no image of it is less, when the `leaders` rank first."""
    ranks = np.arange(group.options.shape[1], dtype=np.int32)
    ranks[leaders] = np.arange(-len(leaders), 0)
    # A last column gives a rank to the -1 that pads a batch.
    return sifting(partial(_least, np.pad(ranks[group.options], ((0, 0), (0, 1)))))


def _least(ranks: Ints, batch: Ints) -> tuple[int, Ints]:
    """`ranks` are by symmetry and option."""
    own, done = np.sort(ranks[0, batch], axis=1), 1
    while done < len(ranks) and batch.size:
        some = ranks[done : done + _CELLS // batch.size + 1]
        gaps = np.sort(some[:, batch], axis=2) - own
        first = np.argmax(gaps != 0, axis=2, keepdims=True)
        least = (np.take_along_axis(gaps, first, axis=2) >= 0).all(axis=(0, 2))
        batch, own, done = batch[least], own[least], done + len(some)
    return len(batch), batch
