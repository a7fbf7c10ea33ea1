"""Choosing a kernel and an order of items.

The matrix's shape gives a few plans, and ratings decide among them. The longer the search looks,
the more plans are rated and the more surely: planning keeps to a small share of the best time.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

import numpy as np

from dancing.kernels.footprint import TooLarge, bitset_bytes, deepest
from dancing.kernels.kernel import Kernel
from dancing.kernels.loading import clock, load
from dancing.kernels.plan import Plan
from dancing.kernels.rating import Rating
from dancing.model.matrix import Ints, Matrix

_PLAIN_ENTRIES = 50_000
_PLAIN_ITEMS = 5000
_PLAIN_DESCENT = 300_000  # items looked at on the way to one solution
_PLAIN_NODES = 40_000

_DENSE_ITEMS = 2000  # with more primary items, `links` is the only contender
_DENSE_BYTES = 1 << 28
_SPARSE_ITEMS, _SPARSE_DEPTH = 300, 60  # past either, `links` is the likeliest
_SHORT_ITEM = 16  # options, on average: too few for `bitset` to be worth compiling as well
_ORDERING_WORK = 1e9
_ENDLESS = 1e10  # seconds: only a few solutions can be wanted, and `links` is best at finding one
_TABLE_SECONDS = 1e-9  # for each pair of options, to rate another kernel
_PLANNING_SHARE = 0.03
_SECOND_KERNEL_SHARE = 0.1  # another kernel can be several times as fast, so it is worth more
_PLANNING_SECONDS = 0.1  # at most, since the caller may want only one solution of a vast tree
_CLOSE = 2.5  # a rating within this factor of the best may turn out better
_MOST_ROUNDS = 8


def suits_plain(matrix: Matrix) -> bool:
    """Whether `plain` can set up and reach a leaf in less time than Numba takes to load."""
    small = len(matrix.items) <= _PLAIN_ENTRIES and matrix.item_count <= _PLAIN_ITEMS
    return small and deepest(matrix) * matrix.primary_count <= _PLAIN_DESCENT


def looks_small(plain: Kernel, paths: Sequence[Ints]) -> bool:
    """Whether a few probes suggest that `plain` would finish before Numba had loaded."""
    nodes, probes = 0.0, 8
    for seed in range(probes):
        nodes += plain.probe(paths[seed % len(paths)], seed).nodes * len(paths) / probes
        if nodes > _PLAIN_NODES:
            return False
    return True


def contenders(matrix: Matrix, forced: str | None = None) -> tuple[str, ...]:
    """The compiled modules that `choose` may load."""
    kernels = [kernel for kernel in _kernels(matrix, forced) if kernel != "plain"]
    return (*kernels, "ordering") if {"bitset", "sweep"} & {*kernels} else (*kernels,)


def choose(matrix: Matrix, paths: Sequence[Ints], forced: str | None = None) -> tuple[Plan, Kernel]:
    """The best plan found for the subtrees at `paths`, and its kernel."""
    began = clock()
    kernels = _kernels(matrix, forced)
    plans = _plans(matrix, min(paths, key=len), kernels)
    if kernels in (["plain"], ["links"], ["bitset"]):
        only = next(plans)
        return only, only.build(matrix)

    close: list[Rating] = []  # the best first

    def can_afford(another_kernel: bool = False) -> bool:
        best, spent = close[0].seconds if close else math.inf, clock() - began
        if another_kernel:
            return spent + _TABLE_SECONDS * matrix.option_count**2 < _SECOND_KERNEL_SHARE * best
        return spent < min(_PLANNING_SHARE * best, _PLANNING_SECONDS)

    def keep_close(ratings: list[Rating]) -> list[Rating]:
        ratings = sorted(ratings, key=lambda each: (each.seconds, each.plan.kernel == "sweep"))
        return [rating for rating in ratings if rating.seconds <= _CLOSE * ratings[0].seconds]

    for turn in count():
        if not (can_afford(turn < len(kernels)) and (plan := next(plans, None))):
            break
        with suppress(*(() if forced else (TooLarge,))):
            rating = Rating(plan, matrix, paths)
            rating.refine(_CLOSE * close[0].seconds if close else math.inf)
            close = keep_close([*close, rating])
            if plan.kernel == "links" and rating.seconds > _ENDLESS:
                break
    while len(close) > 1 and close[0].rounds < _MOST_ROUNDS and can_afford():
        for rating in close:
            rating.refine()
        close = keep_close(close)
    return close[0].plan, close[0].kernel


def _kernels(matrix: Matrix, forced: str | None) -> list[str]:
    """The kernels that suit the matrix's shape, in the order to rate them."""
    if forced:
        return [forced]
    depth = deepest(matrix)
    if matrix.primary_count > _DENSE_ITEMS or bitset_bytes(matrix, depth) > _DENSE_BYTES:
        return ["links"]
    if matrix.primary_count > _SPARSE_ITEMS or depth > _SPARSE_DEPTH:
        short_items = len(matrix.items) < _SHORT_ITEM * matrix.item_count
        return ["links"] if short_items else ["links", "bitset"]
    if matrix.has_colors or not matrix.exact.any():
        return ["bitset", "sweep"]  # `sweep` needs large tables for these, and seldom wins
    return ["sweep", "bitset"]


def _plans(matrix: Matrix, path: Ints, kernels: list[str]) -> Iterator[Plan]:
    # Each item may touch every other, and every pair of entries that share an option.
    pairs = np.square(np.diff(matrix.starts), dtype=np.float64).sum()
    ordered = matrix.primary_count * (pairs + matrix.item_count) <= _ORDERING_WORK
    order = None
    for kernel in kernels:
        if kernel in ("bitset", "sweep") and ordered:
            order = load("ordering").tightest_first(matrix, path, 0.0) if order is None else order
            yield Plan(kernel, order, "tightest items first")
        else:
            yield Plan(kernel)
    if "sweep" in kernels and ordered:
        yield Plan("sweep", None, "items as given")
        for eagerness in (1.0, 0.5, 1.5):
            order = load("ordering").tightest_first(matrix, path, eagerness)
            yield Plan("sweep", order, "items in a compact order")
