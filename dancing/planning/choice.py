"""The plans that there are to choose from. A matrix's shape says only which to try first."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from dancing.kernels.footprint import deepest
from dancing.kernels.kernel import WEIGHING
from dancing.kernels.selection import Selection
from dancing.model.matrix import Flags, Ints, Matrix
from dancing.model.problem import Problem
from dancing.planning.kinds import kinds
from dancing.planning.ordering import straight_on, tightest_first
from dancing.planning.plan import WEIGHING_KERNELS, Plan

_PLAIN_ENTRIES = 50_000
_PLAIN_ITEMS = 5000
_PLAIN_DESCENT = 300_000  # items looked at on the way to one solution

_SLOW_LOOK = 0.5  # seconds: a search starts on `links`, rather than wait so long for another kernel
_SPARSE_ITEMS, _SPARSE_DEPTH = 300, 60  # past either, `links` is the likeliest
_SHORT_ITEM = 16  # options, on average: too few for `bitset` to be worth a look at the start
_ORDERING_WORK = 2e8


def suits_plain(matrix: Matrix) -> bool:
    """Whether `plain` can set up and reach a leaf in a fraction of a second."""
    small = len(matrix.items) <= _PLAIN_ENTRIES and matrix.item_count <= _PLAIN_ITEMS
    return small and deepest(matrix) * matrix.primary_count <= _PLAIN_DESCENT


def modules(matrix: Matrix, forced: str | None = None) -> tuple[str, ...]:
    """The compiled modules that a first choice needs."""
    compiled = modules_of(first_kernels(matrix, forced))
    return (*compiled, WEIGHING) if compiled and matrix.has_weights else compiled


def modules_of(kernels: Sequence[str]) -> tuple[str, ...]:
    ordering = [tightest_first.__module__] if {"bitset", "sweep"} & {*kernels} else []
    return (*(Plan(kernel).module for kernel in kernels if kernel != "plain"), *ordering)


def all_kernels(matrix: Matrix, forced: str | None) -> list[str]:
    able = WEIGHING_KERNELS[-1:] if matrix.has_weights else ["bitset", "sweep", "links"]
    return [forced] if forced else [*able]


def first_kernels(matrix: Matrix, forced: str | None) -> list[str]:
    """The kernels to compare before a search begins, the likeliest first."""
    if len(kernels := all_kernels(matrix, forced)) == 1:
        return kernels
    if look_seconds(matrix) > _SLOW_LOOK:
        return ["links"]
    if matrix.primary_count > _SPARSE_ITEMS or deepest(matrix) > _SPARSE_DEPTH:
        short_items = len(matrix.items) < _SHORT_ITEM * matrix.item_count
        return ["links"] if short_items else ["links", "bitset"]
    if matrix.has_colors or not matrix.exact.any():
        return ["bitset", "sweep"]  # `sweep` needs large tables for these, and seldom wins
    return ["sweep", "bitset"]


def look_seconds(matrix: Matrix) -> float:
    """Roughly what it takes to build a kernel with dense tables, and to probe it once."""
    a_node = matrix.item_count + matrix.option_count / 8
    return 1e-9 * (matrix.option_count**2 + 256 * deepest(matrix) * a_node)


def asked_first(problem: Problem) -> Flags:
    """By primary item, whether the user wants it branched on first."""
    return np.isin(np.arange(problem._matrix.primary_count), problem._first)


def putting_first(plan: Plan, items: Flags) -> Plan:
    """The plan that branches on these primary items before all others."""
    order = np.arange(len(items), dtype=np.int32) if plan.order is None else plan.order
    order = order[np.argsort(~items[order], kind="stable")]
    return plan._replace(order=order, first=int(items.sum())) if items.any() else plan


class Menu:
    """The plans for a matrix, or for a selection from it, worked out as they are asked for."""

    def __init__(
        self, matrix: Matrix, path: Ints, first: Flags, selection: Selection | None = None
    ) -> None:
        if selection:
            first = first[selection.items[selection.items < matrix.primary_count]]
            matrix, path = selection.of(matrix), selection.steps(matrix)[path]
        self.matrix, self.selection = matrix, selection
        self._path, self._first = path, first

    def orders(self, kernel: str) -> Iterator[Plan]:
        """A kernel's plans, the likeliest first."""
        for order, note in self._orders(kernel):
            note = ", ".join(filter(None, [note, "simplified" * bool(self.selection)]))
            yield putting_first(Plan(kernel, order, note, selection=self.selection), self._first)

    def kinds(self, plan: Plan) -> Iterator[Plan]:
        """A plan of this menu, with each kind of item first, unless the user has said which."""
        for kind in [] if self._first.any() else kinds(self.matrix):
            note = f"{plan.note}, branching first on {kind.sum():,} of one kind"
            yield putting_first(plan._replace(note=note.lstrip(", ")), kind)

    def _orders(self, kernel: str) -> Iterator[tuple[Ints | None, str]]:
        matrix, path = self.matrix, self._path
        if kernel not in ("bitset", "sweep"):
            yield None, ""
            return
        # Each item may touch every other, and every pair of entries that share an option.
        pairs = np.square(np.diff(matrix.starts), dtype=np.float64).sum()
        if matrix.primary_count * (pairs + matrix.item_count) > _ORDERING_WORK:
            if kernel == "bitset" and matrix.primary_count * matrix.item_count <= _ORDERING_WORK:
                yield straight_on(matrix, path), "items in rows"
            yield None, "items as given"
            return
        yield self._tightest_first, "tightest items first"
        yield None, "items as given"
        if kernel == "bitset":
            yield straight_on(matrix, path), "items in rows"
        for eagerness in (1.0, 0.5, 1.5) if kernel == "sweep" else ():
            yield tightest_first(matrix, path, eagerness), "items in a compact order"

    @cached_property
    def _tightest_first(self) -> Ints:
        return tightest_first(self.matrix, self._path, 0.0)
