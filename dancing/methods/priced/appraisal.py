"""The compiled work at one node: apply its choices, find prices, and prune in exact arithmetic."""

from typing import Annotated, NamedTuple

import numpy as np

from dancing.methods.priced import simplex
from dancing.methods.priced.relaxation import (
    FREE,
    HOPELESS,
    IN,
    OUT,
    Floats,
    Relaxation,
    States,
    states_at,
)
from dancing.methods.priced.simplex import Program
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.runtime import clock
from dancing.runtime.jit import entry, helper

Basis = Annotated[Floats, 2]

_UNUSED, _BLOCKED = 0, -1  # a secondary item's mark; or else its colour
_NOISE = 0.2  # units of cost, shared among the options to break the ties that stall pivoting
_LONGEST_RAY = 1e4  # the largest part of one that can be rounded
_WORK = 20_000_000  # multiplications in one call, or so: then the caller can look at the clock


class Exact(NamedTuple):
    """The integer side of a node."""

    starts: Ints  # the matrix itself
    items: Ints
    colors: Ints
    weights: Ints
    least: Ints  # by primary item
    most: Ints
    uses: Ints  # by item
    marks: Ints
    sizes: Ints  # how many free options hold it
    rounded: States  # by option
    costs: Longs  # in ticks
    reduced_costs: Longs
    row_weights: Longs  # by entry of the relaxation
    lower: Longs  # by row
    upper: Longs
    heaviest: Longs
    price_limits: Longs
    prices: Longs
    ticks: float  # in a cost of 1 in the program
    margin: float  # by which the program must pass the cutoff, to make up for noise and rounding


class Appraisal(NamedTuple):
    bound: int  # in ticks
    finished: bool  # whether the prices are as good as they get
    covered: bool  # whether the relaxation's values round to a solution
    free: int  # how many options still are
    option: int  # the one of those to branch on


class Appraiser:
    """Appraises nodes.

    Attributes:
        reduced_costs: By option, after an appraisal; only those of free options mean anything.
        rounded: Likewise, the states that the relaxation's values round to.
        patience: The appraisals of one node after which its prices must do as they are.
    """

    def __init__(self, matrix: Matrix, relaxation: Relaxation) -> None:
        options, size = matrix.option_count, len(relaxation.lower)
        costs = relaxation.costs
        ticks = max(float(np.abs(costs).sum()) / (options + 1), float(relaxation.scale))
        noise = _NOISE * relaxation.scale / max(options, 100)
        noisy = costs + noise * np.random.default_rng(0).random(options)
        self._program = simplex.program_of(relaxation, noisy / ticks)
        self._exact = Exact(
            starts=matrix.starts,
            items=matrix.items,
            colors=matrix.colors,
            weights=matrix.weights.copy(),
            least=matrix.lower,
            most=matrix.upper,
            uses=np.zeros(matrix.item_count, dtype=np.int32),
            marks=np.zeros(matrix.item_count, dtype=np.int32),
            sizes=np.zeros(matrix.item_count, dtype=np.int32),
            rounded=np.zeros(options, dtype=np.int8),
            costs=costs,
            reduced_costs=np.zeros_like(costs),
            row_weights=relaxation.weights,
            lower=relaxation.lower,
            upper=relaxation.upper,
            heaviest=relaxation.heaviest,
            price_limits=relaxation.price_limits,
            prices=np.zeros(size, dtype=np.int64),
            ticks=ticks,
            margin=noise * matrix.longest_solution / ticks + 1e-7,
        )
        self._matrix = matrix
        self._pivots = max(10, min(_WORK // (size * size + len(relaxation.rows) + 1), 1000))
        self._basis: Floats | None = None
        self.patience = 2 + 20 * size // self._pivots
        self.reduced_costs, self.rounded = self._exact.reduced_costs, self._exact.rounded

    def first_basis(self) -> Floats:
        size = len(self._exact.prices)
        basis = np.empty((size + 3, size))
        _reset(self._program, basis)
        return basis

    def appraise(self, states: States, basis: Floats, cutoff: int) -> Appraisal:
        """Improve `basis`, and rule out in `states` what no cover within `cutoff` ticks holds."""
        found = _appraise(self._program, self._exact, states, basis, cutoff, self._pivots)
        return Appraisal(*found)

    def bound(self, path: Ints, deadline: float) -> int:
        """Ticks that no cover below `path` goes under: as many as can be proved by `deadline`."""
        if (states := states_at(self._matrix, path)) is None:
            return HOPELESS
        self._basis = self.first_basis() if self._basis is None else self._basis
        while True:
            appraisal = self.appraise(states, self._basis, HOPELESS)
            if appraisal.finished or clock.now() > deadline:
                return appraisal.bound


@entry
def _reset(program: Program, basis: Basis) -> None:
    simplex.reset(program, basis)


@entry
def _appraise(
    program: Program, exact: Exact, states: States, basis: Basis, cutoff: int, pivots: int
) -> tuple[int, bool, bool, int, int]:
    if not _mark_included(exact, states):
        return HOPELESS, True, False, 0, -1
    for option in range(len(states)):
        if states[option] == FREE and not _fits(exact, option):
            states[option] = OUT
        program.lower[option] = states[option] == IN
        program.upper[option] = states[option] != OUT
    outcome = simplex.solve(program, basis, cutoff / exact.ticks + exact.margin, pivots)
    if outcome == simplex.INFEASIBLE and _bound(program, exact, program.ray, 0) > 0:
        return HOPELESS, True, False, 0, -1
    bound = _bound(program, exact, basis[simplex.PRICES], 1)
    if bound > cutoff:
        return HOPELESS, True, False, 0, -1
    free = _rule_out(exact, states, bound, cutoff)
    option = _choose(program, exact, states, cutoff == HOPELESS)
    return bound, outcome != simplex.UNFINISHED, _round(program, exact, states), free, option


@helper
def _round(program: Program, exact: Exact, states: States) -> bool:
    """Include the free options that the relaxation mostly takes, and say if that is a solution."""
    for option in range(len(states)):
        taken = states[option] == FREE and program.values[option] > 0.5
        exact.rounded[option] = IN if taken else states[option]
    covered = _mark_included(exact, exact.rounded)
    for item in range(len(exact.least)):
        covered &= exact.uses[item] >= exact.least[item]
    return covered


@helper
def _rule_out(exact: Exact, states: States, bound: int, cutoff: int) -> int:
    """Drop the options whose reduced costs are too high. Count the rest, and by item."""
    free = 0
    for item in range(len(exact.sizes)):
        exact.sizes[item] = 0
    for option in range(len(states)):
        if states[option] == FREE and bound + exact.reduced_costs[option] > cutoff:
            states[option] = OUT
        elif states[option] == FREE:
            free += 1
            for place in range(exact.starts[option], exact.starts[option + 1]):
                exact.sizes[exact.items[place]] += 1
    return free


@helper
def _choose(program: Program, exact: Exact, states: States, diving: bool) -> int:
    """The option to branch on: one that the relaxation takes in part, of an item with few.

    Until there is a cutoff, the more it is taken the better; then, the nearer to a half.
    """
    chosen, best = -1, 0.0
    for option in range(len(states)):
        if states[option] == FREE:
            value = program.values[option]
            merit = value - 1
            if 1e-6 < value < 1 - 1e-6:
                fewest = len(states)
                for place in range(exact.starts[option], exact.starts[option + 1]):
                    item = exact.items[place]
                    if item < len(exact.least) and exact.uses[item] < exact.least[item]:
                        fewest = min(fewest, exact.sizes[item])
                merit = (value if diving else value * (1 - value)) / np.sqrt(fewest)
            if chosen < 0 or merit > best:
                chosen, best = option, merit
    return chosen


@helper
def _mark_included(exact: Exact, states: States) -> bool:
    """Note the items of the included options, and say whether those can go together."""
    for item in range(len(exact.uses)):
        exact.uses[item] = 0
        exact.marks[item] = _UNUSED
    for option in range(len(states)):
        if states[option] == IN:
            if not _fits(exact, option):
                return False
            for place in range(exact.starts[option], exact.starts[option + 1]):
                item = exact.items[place]
                exact.uses[item] += exact.weights[place]
                if item >= len(exact.most):
                    exact.marks[item] = exact.colors[place] or _BLOCKED
    return True


@helper
def _fits(exact: Exact, option: int) -> bool:
    for place in range(exact.starts[option], exact.starts[option + 1]):
        item = exact.items[place]
        if item < len(exact.most):
            if exact.weights[place] > exact.most[item] - exact.uses[item]:
                return False
        elif exact.marks[item] != _UNUSED and exact.marks[item] != exact.colors[place]:
            return False
    return True


@helper
def _bound(program: Program, exact: Exact, prices: Floats, cost_weight: int) -> int:
    """The bound that any prices prove. With costs weighted 0, one above 0 proves infeasibility."""
    bound = 0
    for row in range(len(prices)):
        limit = exact.price_limits[row]
        ticks = exact.ticks / exact.heaviest[row] if cost_weight else limit / _LONGEST_RAY
        rough = prices[row] * ticks
        price = exact.prices[row] = round(rough) if abs(rough) < limit else 0  # and 0 for NaN
        bound += price * (exact.lower[row] if price > 0 else exact.upper[row])
    for option in range(len(exact.costs)):
        if program.upper[option] != 0:
            reduced_cost = cost_weight * exact.costs[option]
            for place in range(program.starts[option], program.starts[option + 1]):
                reduced_cost -= exact.prices[program.rows[place]] * exact.row_weights[place]
            exact.reduced_costs[option] = reduced_cost
            if reduced_cost < 0 or program.lower[option] != 0:
                bound += reduced_cost
    return bound
