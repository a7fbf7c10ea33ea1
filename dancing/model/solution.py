"""One solution of a problem."""

import reprlib
from collections.abc import Iterator
from itertools import chain, repeat
from struct import iter_unpack
from typing import Any

import numpy as np

from dancing.model.costs import Cost
from dancing.model.matrix import Ints
from dancing.model.problem import Problem

_MOST_SHOWN = 12  # options, in a `repr`
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxtuple, _BRIEF.maxstring, _BRIEF.maxother = 3, _MOST_SHOWN, 60, 60


class Solution:
    """A set of options that covers a problem.

    Attributes:
        options: Their numbers, in increasing order, those chosen beforehand included.
    """

    # A million are made each second, so all but `options` is worked out on demand.
    __slots__ = ("_problem", "options")

    def __init__(self, problem: Problem, options: tuple[int, ...]) -> None:
        self._problem = problem
        self.options = options

    @property
    def labels(self) -> tuple[Any, ...]:
        """The label of each option, or its number where it has none."""
        labels = self._problem._labels
        return self.options if labels is None else tuple([labels[k] for k in self.options])

    @property
    def colors(self) -> dict[Any, Any]:
        """The colour of each secondary item that has one."""
        options = map(self._problem.option, self.options)
        return {item: color for option in options for item, color in option.colors.items()}

    @property
    def cost(self) -> Cost:
        """The exact sum of the options' costs: an `int`, unless the problem's have decimals."""
        costs = self._problem._matrix.costs
        return 0 if costs is None else self._problem._unit.total(int(costs[[*self.options]].sum()))

    @property
    def automorphisms(self) -> int:
        """How many of the problem's symmetries, the identity included, leave it unchanged."""
        group = self._problem._symmetry_group
        return 1 if group is None else group.automorphisms(self.options)

    def __eq__(self, other: object) -> bool:
        return self.options == other.options if isinstance(other, Solution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.options)

    def __repr__(self) -> str:
        labels = "" if self._problem._labels is None else f", labels={_BRIEF.repr(self.labels)}"
        return f"Solution(options={_BRIEF.repr(self.options)}{labels})"


def tidy(batch: Ints) -> list[Ints]:
    """Turn a kernel's batch, padded with -1, into unpadded ones whose rows are sorted."""
    if batch.min(initial=0) == 0:  # no padding, as is usual
        return [np.sort(batch, axis=1)]
    used = batch.max(axis=0) >= 0  # kernels pad to the longest solution that could be
    ordered = np.sort(batch.compress(used, axis=1), axis=1)
    padding = np.count_nonzero(ordered < 0, axis=1)
    return [ordered[padding == amount, amount:] for amount in np.flatnonzero(np.bincount(padding))]


def unpack(problem: Problem, batch: Ints) -> Iterator[Solution]:
    """The solutions in a kernel's batch."""
    rows = chain.from_iterable(map(as_tuples, tidy(batch)))
    return map(Solution, repeat(problem), rows)


def as_tuples(batch: Ints) -> Iterator[tuple[int, ...]]:
    count, width = batch.shape
    return iter_unpack(f"{width}i", batch.tobytes()) if width else repeat((), count)
