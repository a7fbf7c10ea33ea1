"""Choosing a kernel and an order of items."""

from collections.abc import Sequence

from dancing.kernels.kernel import Kernel
from dancing.kernels.plan import Plan
from dancing.model.matrix import Ints, Matrix

_PLAIN_ENTRIES = 50_000
_PLAIN_NODES = 40_000


def suits_plain(matrix: Matrix) -> bool:
    """Whether `plain` can set this matrix up in less time than Numba takes to load."""
    return len(matrix.items) <= _PLAIN_ENTRIES and matrix.item_count <= 5000


def looks_small(plain: Kernel, paths: Sequence[Ints]) -> bool:
    """Whether a few probes suggest that `plain` would finish before Numba had loaded."""
    probes = [plain.probe(paths[seed % len(paths)], seed) for seed in range(8)]
    return sum(probe.nodes for probe in probes) / len(probes) * len(paths) <= _PLAIN_NODES


def contenders(matrix: Matrix, forced: str | None = None) -> tuple[str, ...]:
    """The compiled modules that `choose` may load."""
    return () if forced in (None, "plain") else (forced,)


def choose(
    matrix: Matrix, paths: Sequence[Ints], forced: str | None = None
) -> tuple[Plan, Kernel, float]:
    """The plan for the subtrees at `paths`, its kernel, and the seconds that it should take."""
    plan = Plan(forced or "plain")
    return plan, plan.build(matrix), float("inf")
