"""Choosing a kernel and an order of items.

A plan's time is Knuth's estimate of its tree, times the cost of a node in a short run. The
likeliest plan is rated first, and others only while that takes a small share of the best time so far.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from dancing.kernels.footprint import TooLarge, bitset_bytes, deepest
from dancing.kernels.kernel import Kernel
from dancing.kernels.loading import clock, load
from dancing.kernels.plan import Plan
from dancing.model.matrix import Ints, Matrix

_PLAIN_ENTRIES = 50_000
_PLAIN_ITEMS = 5000
_PLAIN_NODES = 40_000

_DENSE_ITEMS = 2000  # with more primary items, `links` is the only contender
_DENSE_BYTES = 1 << 28
_SPARSE_ITEMS = 300  # with more, `links` is the likeliest
_PLANNING_SHARE = 0.04
_PLANNING_SECONDS = 0.1  # at most, since the caller may want only one solution of a vast tree
_PATHS_PROBED = 4
_TIMED_NODES = 1500


class Choice(NamedTuple):
    plan: Plan
    kernel: Kernel
    seconds: float  # how long the whole search should take


def suits_plain(matrix: Matrix) -> bool:
    """Whether `plain` can set this matrix up in less time than Numba takes to load."""
    return len(matrix.items) <= _PLAIN_ENTRIES and matrix.item_count <= _PLAIN_ITEMS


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


def choose(matrix: Matrix, paths: Sequence[Ints], forced: str | None = None) -> Choice:
    """The best plan found for the subtrees at `paths`."""
    began = clock()
    plans = _plans(matrix, paths[0], _kernels(matrix, forced))
    best = _rate(next(plans), matrix, paths, math.inf)
    first_rating = clock() - began
    while clock() - began + first_rating < _PLANNING_SHARE * best.seconds:
        if clock() - began > first_rating + _PLANNING_SECONDS or not (plan := next(plans, None)):
            break
        with suppress(TooLarge):
            rival = _rate(plan, matrix, paths, best.seconds)
            best = min(best, rival, key=lambda choice: choice.seconds)
    return best


def _kernels(matrix: Matrix, forced: str | None) -> list[str]:
    """The kernels that suit the matrix's shape, the likeliest first."""
    if forced:
        return [forced]
    if matrix.primary_count > _DENSE_ITEMS or bitset_bytes(matrix, deepest(matrix)) > _DENSE_BYTES:
        return ["links"]
    if matrix.primary_count > _SPARSE_ITEMS:
        return ["links", "bitset", "sweep"]
    return ["bitset", "sweep"]


def _plans(matrix: Matrix, path: Ints, kernels: list[str]) -> Iterator[Plan]:
    ordered = matrix.primary_count <= _DENSE_ITEMS  # ordering takes quadratic time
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


def _rate(plan: Plan, matrix: Matrix, paths: Sequence[Ints], to_beat: float) -> Choice:
    kernel = plan.build(matrix)
    sample = paths[:: math.ceil(len(paths) / _PATHS_PROBED)]
    probes = [kernel.probe(path, seed) for seed, path in enumerate(sample)]
    nodes = sum(probe.nodes for probe in probes) * len(paths) / len(sample)
    largest = max(range(len(sample)), key=lambda k: probes[k].nodes)
    if nodes * 1e-9 > to_beat:  # no node is that cheap
        return Choice(plan, kernel, math.inf)
    kernel.start(sample[largest])
    return Choice(plan, kernel, nodes * _seconds_a_node(kernel, probes[largest].visited))


def _seconds_a_node(kernel: Kernel, first_descent: int) -> float:
    """Time a few short runs. Noise only ever adds, and the first descent is the dearest."""
    times = []
    for budget in (first_descent, _TIMED_NODES, _TIMED_NODES):
        began = clock()
        harvest = kernel.advance(budget, listing=False)
        times.append((clock() - began) / max(harvest.nodes, 1))
        if harvest.finished:
            break
    return min(times)
