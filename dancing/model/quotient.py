"""The solutions that some symmetries leave unchanged, as a problem of their own.

Such a solution is a union of orbits of options, and treats all the items of an orbit alike. So the
quotient has an option for each orbit of options, and keeps the least item of each orbit of items.
"""

from contextlib import suppress

import numpy as np

from dancing.model.errors import InputError
from dancing.model.limits import UNBOUNDED
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.model.numbering import copy_numbers
from dancing.model.problem import Problem


def quotient(problem: Problem, items: Longs, options: Longs) -> tuple[Problem, Ints]:
    """Given the least member of each one's orbit: the quotient, and a row of members for each of
    its options, padded with -1."""
    matrix, leading = problem._matrix, items == np.arange(len(items))
    possible = matrix.usable & (options == np.arange(len(options)))
    possible[options[list(problem.excluded)]] = False
    smaller, possible = _summed(matrix, leading, options, possible)
    numbers = np.where(possible, np.cumsum(possible) - 1, -1)[options]  # by option: its orbit

    names = tuple(map(problem._item_name, np.flatnonzero(leading).tolist()))
    primary, secondary = names[: smaller.primary_count], names[smaller.primary_count :]
    first = tuple({*(np.cumsum(leading) - 1)[items[list(problem._first)]].tolist()})
    fixed = Problem(
        primary, secondary, smaller, problem._color_names, None, problem._unit, _first=first
    )
    included = np.array(problem.included, np.int64)
    times = np.zeros(smaller.option_count + 1, np.int64)  # the last is no option, and so refused
    np.maximum.at(times, numbers, np.bincount(included, minlength=len(numbers)))
    with suppress(InputError):
        return fixed.restrict(np.repeat(np.arange(len(times)), times)), _members(numbers)
    # The orbits of the included options clash, or are ruled out.
    nothing = Matrix.of(1, [0], [], costs=None if matrix.costs is None else [])
    return Problem(("the included options",), (), nothing), _members(numbers[:0])


def _summed(matrix: Matrix, leading: Flags, orbits: Longs, possible: Flags) -> tuple[Matrix, Flags]:
    """A row for each orbit that is `possible` and whose own options agree; and those orbits."""
    at = np.flatnonzero(leading[matrix.items])
    pairs = orbits[matrix.owners[at]] << 32 | matrix.items[at]
    pairs, firsts, places = np.unique(pairs, return_index=True, return_inverse=True)
    (owners, items), colors = np.divmod(pairs, 1 << 32), matrix.colors[at[firsts]]
    weights = np.bincount(places, matrix.weights[at]).astype(np.int64)
    weights[(colors > 0) & (np.bincount(places, matrix.colors[at] != colors[places]) == 0)] = 1

    lower, upper = matrix.bounds[items].T
    # Weights bar the quickest kernels, so none is kept that says nothing.
    weights = np.where(upper == UNBOUNDED, np.minimum(weights, np.maximum(lower, 1)), weights)
    possible = possible & (np.bincount(owners, weights > upper, len(possible)) == 0)
    kept, costs = possible[owners], np.zeros(len(orbits), np.int64)
    np.add.at(costs, orbits, matrix.costs_or_zeros)
    return Matrix.of(
        int(leading.sum()),
        np.append(np.searchsorted(owners[kept], np.flatnonzero(possible)), kept.sum()),
        (np.cumsum(leading) - 1)[items[kept]],
        bounds=matrix.bounds[np.flatnonzero(leading[: matrix.primary_count])],
        colors=colors[kept],
        weights=weights[kept],
        costs=None if matrix.costs is None else costs[possible],
        repeats=None if matrix.repeats is None else matrix.repeats[possible],
    ), possible


def _members(numbers: Longs) -> Ints:
    options = np.flatnonzero(numbers >= 0)
    places = copy_numbers(numbers[options])
    members = np.full((numbers.max(initial=-1) + 1, places.max(initial=0) + 1), -1, np.int32)
    members[numbers[options], places] = options
    return members
