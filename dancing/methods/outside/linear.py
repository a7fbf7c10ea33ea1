"""A problem as linear constraints on variables that are 0 or 1, and HiGHS's model of them."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import highspy
import numpy as np
from numpy.typing import NDArray

from dancing.methods.outside.instance import Instance
from dancing.model.matrix import Flags, Longs
from dancing.model.numbering import grouping

# HiGHS calls costs outside 1e-4 to 1e6 excessive. A variable may miss 0 or 1 by 1e-6, which at the
# greatest cost is a quarter.
LEAST_COST, GREATEST_COST = 1e-4, 250_000
GREATEST_WEIGHT = 10_000  # with which its cuts and its presolve are believed
_ROUNDINGS = (*range(1, 13), 60, 840, 55440, 1 << 24, 1 << 40)  # what a ray's largest part becomes
_STEP_SECONDS = 0.25


class Rows(NamedTuple):
    """Constraints in whole numbers: `lower <= sum of factors * variables <= upper`."""

    width: int  # the variables: options, and then paints
    lower: Longs  # by row
    upper: Longs
    rows: Longs  # by term
    columns: Longs
    factors: Longs

    def plus(self, other: Rows) -> Rows:
        moved = other._replace(rows=other.rows + len(self.lower))
        return Rows(self.width, *map(np.concatenate, zip(self[1:], moved[1:], strict=True)))

    def sums(self, terms: NDArray[Any]) -> Longs:
        """By row, from an amount for each term."""
        return np.bincount(self.rows, terms, len(self.lower)).astype(np.int64)

    def extremes(self) -> tuple[Longs, Longs]:
        """By row: the least and the most that its terms can add up to."""
        return self.sums(self.factors.clip(max=0)), self.sums(self.factors.clip(min=0))

    def tightened(self) -> Rows:
        """With bounds that the sums can reach, or miss by one."""
        least, most = self.extremes()
        lower = np.clip(self.lower, least, most + 1)
        return self._replace(lower=lower, upper=np.clip(self.upper, least - 1, most))

    def allow(self, values: Flags) -> bool:
        sums = self.sums(self.factors * values[self.columns])
        return bool(((self.lower <= sums) & (sums <= self.upper)).all())

    def bound(self, costs: Longs | int, prices: Longs, low: Any, high: Any) -> tuple[int, Longs]:
        """What any prices prove of variables from `low` to `high`: a bound, and reduced costs.

        Where nothing costs anything, a bound above 0 proves that there is no solution.
        """
        reduced_costs = np.zeros(self.width, np.int64) + costs
        np.subtract.at(reduced_costs, self.columns, prices[self.rows] * self.factors)
        fixed = prices @ np.where(prices > 0, self.lower, self.upper)
        return int(fixed + reduced_costs @ np.where(reduced_costs > 0, low, high)), reduced_costs


def item_rows(instance: Instance) -> Rows:
    """A row for each item, which leaves out its uses with a colour."""
    terms = instance.items, instance.owners, instance.weights
    return Rows(instance.size, instance.lower, instance.upper, *terms).tightened()


def all_rows(instance: Instance) -> Rows:
    """Rows whose solutions are the problem's. A paint counts as one use of its item.

    Options need their paints. Those that share an item with room for one also share that row,
    which makes it tighter.
    """
    size = instance.size
    rows = Rows(size + len(instance.painted), instance.lower, instance.upper, *instance.uses())
    rivalries = len(instance.upper) + np.arange(size)  # each on its own, failing such an item
    single = instance.upper[instance.items] == 1
    np.minimum.at(rivalries, instance.owners[single], instance.items[single])
    pairs = rivalries[instance.painters] << 32 | instance.paints
    pairs, row_of = np.unique(pairs, return_inverse=True)
    needs = Rows(
        rows.width,
        np.full(len(pairs), -1),
        np.zeros_like(pairs),
        np.append(row_of, np.arange(len(pairs))),
        np.append(instance.painters, size + pairs % (1 << 32)),
        np.repeat([1, -1], [len(row_of), len(pairs)]),
    )
    return rows.plus(needs).tightened()


def row_against(instance: Instance, width: int, solution: Any) -> Rows:
    """The row that this solution alone breaks."""
    signs = instance.signs_against(solution)
    options = np.flatnonzero(signs)
    lower, upper = np.array([[-width - 1], [np.count_nonzero(signs > 0) - 1]])
    return Rows(width, lower, upper, np.zeros_like(options), options, signs[options]).tightened()


def model(rows: Rows, *, whole: bool, costs: NDArray[Any] | None = None, **options: Any) -> Any:
    """A silent `Highs` on one thread, with these options. `costs` are the first variables'."""
    highs = highspy.Highs()
    for name, value in ({"output_flag": False, "threads": 1} | options).items():
        highs.setOptionValue(name, value)
    width = max(rows.width, 1)  # HiGHS declines a model without variables
    columns = np.arange(width, dtype=np.int32)
    highs.addVars(width, np.zeros(width), np.ones(width))
    if whole:
        highs.changeColsIntegrality(width, columns, np.ones(width, np.uint8))
    if costs is not None:
        highs.changeColsCost(len(costs), columns[: len(costs)], costs.astype(float))
    add_rows(highs, rows)
    return highs


def add_rows(highs: Any, rows: Rows) -> None:
    """A bound that cannot bind is left out: HiGHS derives false cuts from large finite ones."""
    least, most = rows.extremes()
    lower = np.where(rows.lower > least, rows.lower, -highspy.kHighsInf)
    upper = np.where(rows.upper < most, rows.upper, highspy.kHighsInf)
    order, starts = grouping(rows.rows, len(rows.lower))
    places = starts[:-1], rows.columns[order].astype(np.int32)
    highs.addRows(len(rows.lower), lower, upper, len(order), *places, rows.factors[order] * 1.0)


def running(highs: Any) -> Iterator[None]:
    """Run a model, and yield now and then until that is over."""
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(highs.run)
        while wait([run], _STEP_SECONDS).not_done:
            yield
        run.result()


def is_solved(highs: Any) -> bool:
    return bool(highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)


def refutation(highs: Any, rows: Rows, low: Any = 0, high: Any = 1) -> Longs | None:
    """After a relaxation has run: small whole prices, by row, that prove it to be infeasible."""
    if highs.getModelStatus() != highspy.HighsModelStatus.kInfeasible:
        return None
    ray = np.asarray(highs.getDualRay()[2])
    if not 0 < (largest := np.abs(ray).max(initial=0)) < np.inf:
        return None
    ray = ray / largest
    greatest = 2.0**60 / (abs(ray) * (rows.sums(abs(rows.factors)) + 1)).sum()  # or sums overflow
    roundings = (np.rint(ray * min(size, greatest)).astype(np.int64) for size in _ROUNDINGS)
    return next((each for each in roundings if rows.bound(0, each, low, high)[0] > 0), None)
