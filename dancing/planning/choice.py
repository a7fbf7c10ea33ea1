"""Choosing a kernel and an order of items.

The matrix's shape gives a few plans, and estimates decide among them. The longer the search looks,
the more plans are estimated and the more surely: planning keeps to a small share of the best time.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from dancing.kernels.footprint import TooLarge, bitset_bytes, deepest
from dancing.kernels.kernel import WEIGHING, Kernel
from dancing.model.matrix import Ints, Matrix
from dancing.planning.candidate import Candidate
from dancing.planning.ordering import straight_on, tightest_first
from dancing.planning.plan import Plan
from dancing.runtime.clock import effort

_PLAIN_ENTRIES = 50_000
_PLAIN_ITEMS = 5000
_PLAIN_DESCENT = 300_000  # items looked at on the way to one solution

_DENSE_ITEMS = 2000  # with more primary items, `links` is the only contender
_DENSE_BYTES = 1 << 28
_SPARSE_ITEMS, _SPARSE_DEPTH = 300, 60  # past either, `links` is the likeliest
_SHORT_ITEM = 16  # options, on average: too few for `bitset` to be worth compiling as well
_ORDERING_WORK = 2e8
_ENDLESS = 1e10  # seconds: only a few solutions can be wanted, and `links` is best at finding one
_TABLE_SECONDS = 1e-9  # for each pair of options, to estimate another kernel
_PLANNING_SHARE = 0.03
_SECOND_KERNEL_SHARE = 0.1  # another kernel can be several times as fast, so it is worth more
_PLANNING_SECONDS = 0.1  # at most, since the caller may want only one solution of a vast tree
_CLOSE = 2.5  # a candidate within this factor of the best may turn out better
_FIRST_ROUNDS, _MOST_ROUNDS = 2, 8


def suits_plain(matrix: Matrix) -> bool:
    """Whether `plain` can set up and reach a leaf in a fraction of a second."""
    small = len(matrix.items) <= _PLAIN_ENTRIES and matrix.item_count <= _PLAIN_ITEMS
    return small and deepest(matrix) * matrix.primary_count <= _PLAIN_DESCENT


def modules(matrix: Matrix, forced: str | None = None) -> tuple[str, ...]:
    """The compiled modules that `choose` may load."""
    kernels = [kernel for kernel in _kernels(matrix, forced) if kernel != "plain"]
    ordering = [tightest_first.__module__] if {"bitset", "sweep"} & {*kernels} else []
    weighing = [WEIGHING] if kernels and matrix.has_weights else []
    return (*(Plan(kernel).module for kernel in kernels), *ordering, *weighing)


def choose(
    matrix: Matrix, paths: Sequence[Ints], forced: str | None = None, beside_links: bool = False
) -> tuple[Plan, Kernel]:
    """The best plan found for the subtrees at `paths`, and its kernel.

    A search that runs `beside_links` takes another kernel if it can, for a chance of another kind.
    """
    began = effort()
    kernels = _kernels(matrix, forced)
    if beside_links and kernels == ["links", "bitset"]:
        kernels = ["bitset"]
    plans = _plans(matrix, min(paths, key=len), kernels)
    if kernels in (["plain"], ["links"], ["bitset"]):
        only = next(plans)
        return only, only.build(matrix)

    comparison = _Comparison(began)
    table_seconds = _TABLE_SECONDS * matrix.option_count**2

    def add_next_plan() -> bool:
        if plan := next(plans, None):
            with suppress(*(() if forced else (TooLarge,))):
                comparison.enter(Candidate(plan, matrix, paths))
        return plan is not None

    for _ in kernels:
        if comparison.can_afford_tables(table_seconds):
            add_next_plan()
    comparison.refine(_FIRST_ROUNDS)  # the kernel matters more than the order of items
    while comparison.can_afford_more() and add_next_plan():
        comparison.refine(_FIRST_ROUNDS)
    comparison.refine(_MOST_ROUNDS)
    return comparison.leader.plan, comparison.leader.kernel


class _Comparison:
    """The plans that may yet prove best, and the time that is left for comparing them."""

    def __init__(self, began: float) -> None:
        self._began = began
        self._close: list[Candidate] = []  # the best first

    @property
    def leader(self) -> Candidate:
        return self._close[0]

    def can_afford_tables(self, seconds: float) -> bool:
        spent = effort() - self._began
        return not self._is_moot and spent + seconds < _SECOND_KERNEL_SHARE * self._best_seconds

    def can_afford_more(self) -> bool:
        allowed = min(_PLANNING_SHARE * self._best_seconds, _PLANNING_SECONDS)
        return not self._is_moot and effort() - self._began < allowed

    def enter(self, candidate: Candidate) -> None:
        candidate.refine(to_beat=_CLOSE * self._best_seconds)
        self._close.append(candidate)
        self._drop_stragglers()

    def refine(self, rounds: int) -> None:
        """While they are close and there is time, bring each candidate up to this many rounds."""
        while len(self._close) > 1 and self.can_afford_more():
            least_known = min(self._close, key=lambda each: each.rounds)
            if least_known.rounds >= rounds:
                break
            least_known.refine()
            self._drop_stragglers()

    @property
    def _best_seconds(self) -> float:
        return self.leader.seconds if self._close else math.inf

    @property
    def _is_moot(self) -> bool:
        return any(each.plan.kernel == "links" and each.seconds > _ENDLESS for each in self._close)

    def _drop_stragglers(self) -> None:
        self._close.sort(key=lambda each: (each.seconds, each.plan.kernel == "sweep"))
        self._close = [each for each in self._close if each.seconds <= _CLOSE * self._best_seconds]


def _kernels(matrix: Matrix, forced: str | None) -> list[str]:
    """The kernels that suit the matrix's shape, in the order to estimate them."""
    if forced:
        return [forced]
    if matrix.has_weights:
        return ["links"]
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
            order = tightest_first(matrix, path, 0.0) if order is None else order
            yield Plan(kernel, order, "tightest items first")
        elif kernel == "bitset" and matrix.primary_count * matrix.item_count <= _ORDERING_WORK:
            yield Plan(kernel, straight_on(matrix, path), "items in rows")
        else:
            yield Plan(kernel)
    if "sweep" in kernels and ordered:
        yield Plan("sweep", None, "items as given")
        for eagerness in (1.0, 0.5, 1.5):
            order = tightest_first(matrix, path, eagerness)
            yield Plan("sweep", order, "items in a compact order")
    if "bitset" in kernels:
        yield Plan("bitset", None, "items as given")
        if ordered:
            yield Plan("bitset", straight_on(matrix, path), "items in rows")
