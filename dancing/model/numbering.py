"""Numbering, grouping and hashing whole arrays at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
_Longs = NDArray[np.int64]
_Whole = NDArray[np.integer[Any]]


def starts_of(lengths: _Whole) -> NDArray[np.int32]:
    """Where each of some lists begins when they lie end to end, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=starts[1:])
    return starts


def grouping(keys: _Whole, count: int) -> tuple[_Longs, NDArray[np.int32]]:
    """The places of keys below `count`, key by key; and where those of each key start.

    >>> [each.tolist() for each in grouping(np.array([2, 0, 2]), 3)]
    [[1, 0, 2], [0, 1, 1, 3]]
    """
    order = np.argsort(keys.astype(np.min_scalar_type(count)), kind="stable")  # by radix, if small
    return order, starts_of(np.bincount(keys, minlength=count))


def ranks(numbers: _Whole) -> _Longs:
    """For each: how many different ones are less."""
    return np.unique(numbers, return_inverse=True)[1]


def copy_numbers(numbers: _Whole) -> _Longs:
    """For each: how many before it are equal to it."""
    order = np.argsort(numbers, kind="stable")
    copies = np.empty(len(numbers), dtype=np.int64)
    copies[order] = np.arange(len(numbers)) - np.searchsorted(numbers[order], numbers[order])
    return copies


def components(count: int, ones: _Whole, others: _Whole) -> _Longs:
    """By vertex: the least to which a chain of edges joins it, each from one to an other."""
    least = np.arange(count)
    while ((near := least[ones]) != (far := least[others])).any():
        np.minimum.at(least, np.maximum(near, far).ravel(), np.minimum(near, far).ravel())
        while ((lesser := least[least]) < least).any():
            least = lesser
    return least


def orbits_of(mappings: _Whole) -> _Longs:
    """By member: the least in its orbit under these permutations, a row each."""
    return components(mappings.shape[1], np.arange(mappings.shape[1]), mappings)


def hashed(groups: _Whole, members: _Whole, count: int) -> Words:
    """By group: a hash of its members."""
    sums = np.zeros(count, dtype=np.uint64)
    np.add.at(sums, groups, scrambled(members.astype(np.uint64)))
    return sums


def scrambled(words: Words) -> Words:
    """The mixing function of SplitMix64."""
    words = words + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        words ^= words >> np.uint64(shift)
        words *= np.uint64(factor)
    return words
