"""The dual simplex method on a dense inverse, with steepest-edge pricing.

Each row is divided by its heaviest weight, and has a slack column, after those of the options, that
makes its sum 0. Every column then has two finite bounds. So any basis is dual feasible once each
other column rests at the right bound, and a node may start from the basis of any other.

A *basis* is one array of m columns, so that one copy saves it. Row k < m is column k of the
inverse. Three more rows follow: the prices, the steepest-edge weights and the basic columns.
"""

from typing import NamedTuple

import numpy as np

from dancing.methods.priced.relaxation import Floats, Relaxation
from dancing.model.matrix import Flags, Ints
from dancing.runtime.jit import helper

PRICES, WEIGHTS, BASICS = -3, -2, -1
OPTIMAL, UNFINISHED, INFEASIBLE = 0, 1, 2

_FEASIBILITY = 1e-7
_OPTIMALITY = 1e-9
_SMALLEST_PIVOT = 1e-7
_ZERO = 1e-11


class Program(NamedTuple):
    """A linear program, and the room to solve it in."""

    starts: Ints  # by column, and one past the last
    rows: Ints  # by entry
    factors: Floats
    costs: Floats  # by column
    lower: Floats
    upper: Floats
    values: Floats
    reduced: Floats  # costs, of the movable columns
    basic: Flags
    movable: Ints  # a list of the columns whose bounds differ
    slopes: Floats  # by place in that list: the pivot row
    levels: Floats  # by row: the value of its basic column
    ray: Floats  # the leaving row of the inverse; after INFEASIBLE, the prices that show it
    entering: Floats  # the pivot column
    overlaps: Floats  # the product of the inverse and `ray`


def program_of(relaxation: Relaxation, costs: Floats) -> Program:
    """The relaxation with these costs for its options, each of which lies between 0 and 1."""
    size, heaviest = len(relaxation.lower), relaxation.heaviest
    columns, slacks = len(costs) + size, np.arange(size, dtype=np.int32)
    return Program(
        starts=np.concatenate([relaxation.starts, slacks + np.int32(len(relaxation.rows) + 1)]),
        rows=np.concatenate([relaxation.rows, slacks]),
        factors=np.concatenate([relaxation.weights / heaviest[relaxation.rows], np.ones(size)]),
        costs=np.concatenate([costs, np.zeros(size)]),
        lower=np.concatenate([np.zeros_like(costs), -relaxation.upper / heaviest]),
        upper=np.concatenate([np.ones_like(costs), -relaxation.lower / heaviest]),
        values=np.zeros(columns),
        reduced=np.zeros(columns),
        basic=np.zeros(columns, dtype=np.bool_),
        movable=np.zeros(columns, dtype=np.int32),
        slopes=np.zeros(columns),
        levels=np.zeros(size),
        ray=np.zeros(size),
        entering=np.zeros(size),
        overlaps=np.zeros(size),
    )


@helper
def reset(program: Program, basis: Floats) -> None:
    """Make the slack columns the basis."""
    size = basis.shape[1]
    for k in range(size + 3):
        for i in range(size):
            basis[k, i] = k == i
    for i in range(size):
        basis[WEIGHTS, i] = 1
        basis[BASICS, i] = len(program.costs) - size + i


@helper
def solve(program: Program, basis: Floats, cutoff: float, pivots: int) -> int:
    """Raise the objective until it is optimal or past `cutoff`, or for so many pivots."""
    count, objective = _take_up(program, basis)
    outcome = UNFINISHED
    for _ in range(pivots):
        row, excess = _leaving_row(program, basis)
        if row < 0 or objective > cutoff:
            outcome = OPTIMAL
            break
        place = _ratio_test(program, basis, count, row, 1.0 if excess > 0 else -1.0)
        if place < 0:
            outcome = INFEASIBLE
            break
        gain = _pivot(program, basis, count, row, excess, place)
        if gain < 0:
            reset(program, basis)
            break
        objective += gain
    for i in range(basis.shape[1]):
        program.values[int(basis[BASICS, i])] = program.levels[i]
    return outcome


@helper
def _column_sum(program: Program, by_row: Floats, column: int | np.uint32) -> float:
    # Unsigned indices spare Numba's check for negative ones.
    total = 0.0
    for entry in range(np.uint32(program.starts[column]), np.uint32(program.starts[column + 1])):
        total += by_row[np.uint32(program.rows[entry])] * program.factors[entry]
    return total


@helper
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@helper
def _take_up(program: Program, basis: Floats) -> tuple[int, float]:
    """Fit values to the bounds. Return the number of movable columns, and the objective."""
    size, sums = basis.shape[1], program.overlaps
    for column in range(len(program.costs)):
        program.basic[column] = False
    for i in range(size):
        program.basic[int(basis[BASICS, i])] = True
        program.levels[i] = sums[i] = 0
    count, objective = 0, 0.0
    for column in range(len(program.costs)):
        lower, upper = program.lower[column], program.upper[column]
        program.values[column] = 0
        if lower == 0 and upper == 0:
            continue
        if lower < upper:
            program.movable[count] = column
            count += 1
        program.reduced[column] = 0
        if not program.basic[column]:
            reduced = program.costs[column] - _column_sum(program, basis[PRICES], column)
            value = upper if reduced < (-_OPTIMALITY if lower == 0 else 0) else lower
            program.reduced[column], program.values[column] = reduced, value
            if value != 0:
                objective += reduced * value
                for entry in range(program.starts[column], program.starts[column + 1]):
                    sums[program.rows[entry]] -= value * program.factors[entry]
    for k in range(size):
        if sums[k] != 0:
            _add(program.levels, sums[k], basis[k])
    return count, objective


@helper
def _leaving_row(program: Program, basis: Floats) -> tuple[int, float]:
    """The row whose basic column is furthest out of bounds, or -1; and by how much."""
    best, best_excess, best_score = -1, 0.0, 0.0
    for i in range(basis.shape[1]):
        column, level = np.uint32(basis[BASICS, i]), program.levels[i]
        excess = level - min(max(level, program.lower[column]), program.upper[column])
        if abs(excess) > _FEASIBILITY and excess * excess > best_score * basis[WEIGHTS, i]:
            best, best_excess, best_score = i, excess, excess * excess / basis[WEIGHTS, i]
    return best, best_excess


@helper
def _ratio_test(program: Program, basis: Floats, count: int, row: int, sign: float) -> int:
    """The place of the entering column, or -1. Of near ties, the largest pivot wins (Harris)."""
    for k in range(basis.shape[1]):
        program.ray[k] = sign * basis[k, row] if abs(basis[k, row]) > _ZERO else 0.0
    longest = np.inf
    for place in range(count):
        column = np.uint32(program.movable[place])
        slope = 0.0 if program.basic[column] else _column_sum(program, program.ray, column)
        program.slopes[place] = slope
        side = 1.0 if program.values[column] == program.lower[column] else -1.0
        room = max(side * program.reduced[column], 0.0) + _OPTIMALITY
        if (side * slope > _SMALLEST_PIVOT) & (room < longest * side * slope):
            longest = room / (side * slope)
    best, steepest = -1, _SMALLEST_PIVOT
    for place in range(count):
        column = np.uint32(program.movable[place])
        side = 1.0 if program.values[column] == program.lower[column] else -1.0
        slope = side * program.slopes[place]
        if (slope > steepest) & (side * program.reduced[column] <= longest * slope):
            best, steepest = place, slope
    return best


@helper
def _pivot(
    program: Program, basis: Floats, count: int, row: int, excess: float, place: int
) -> float:
    """Swap two columns, and return the objective's gain; or -1 if the inverse has gone bad."""
    size, entering, ray = basis.shape[1], program.entering, program.ray
    column, leaving = program.movable[place], int(basis[BASICS, row])
    sign = 1.0 if excess > 0 else -1.0
    for i in range(size):
        entering[i] = program.overlaps[i] = 0
    for entry in range(program.starts[column], program.starts[column + 1]):
        _add(entering, program.factors[entry], basis[program.rows[entry]])
    pivot = entering[row]
    residue = _column_sum(program, ray, leaving) - sign
    if not (abs(residue) < 1e-6 and abs(pivot) > _SMALLEST_PIVOT / 2):
        return -1.0

    step = max(program.reduced[column] / program.slopes[place], 0.0)
    for other in range(count):
        program.reduced[np.uint32(program.movable[other])] -= step * program.slopes[other]
    _add(basis[PRICES], step, ray)
    program.reduced[column], program.reduced[leaving] = 0.0, -step * sign

    _add(program.levels, -excess / pivot, entering)
    program.levels[row] = program.values[column] + excess / pivot
    program.values[leaving] = program.upper[leaving] if excess > 0 else program.lower[leaving]
    program.basic[column], program.basic[leaving] = True, False
    basis[BASICS, row] = column
    _update_inverse(program, basis, row, sign)
    return float(step * abs(excess))


@helper
def _update_inverse(program: Program, basis: Floats, row: int, sign: float) -> None:
    entering, overlaps, weights = program.entering, program.overlaps, basis[WEIGHTS]
    pivot, weight = entering[row], 0.0
    for k in range(len(entering)):
        element = sign * program.ray[k]
        if element != 0:
            weight += element * element
            line, factor = basis[k], element / pivot
            for i in range(len(line)):
                overlaps[i] += element * line[i]
                line[i] -= factor * entering[i]
            line[row] = factor
    for i in range(len(entering)):
        ratio = entering[i] / pivot
        weights[i] = max(weights[i] + ratio * (ratio * weight - 2 * overlaps[i]), 1e-4)
    weights[row] = max(weight / (pivot * pivot), 1e-4)
