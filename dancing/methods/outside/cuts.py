"""Rows that every solution obeys, though the linear relaxation need not.

They let the exact search prove at once what HiGHS sees by its own cuts: that twenty exams which all
clash, or of which no two fit one room, cannot share fourteen slots.
"""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, chain

import numpy as np

from dancing.methods.outside.instance import Instance, grouped
from dancing.methods.outside.linear import Rows

Cut = tuple[int, int, list[int]]  # the least and the most that may be chosen of some options

_MOST_OPTIONS = 20_000  # for cliques, since each has a bit for every other
_MOST_GROWTH = 4  # the terms of all cliques, over the problem's entries


def with_cuts(rows: Rows, instance: Instance) -> Rows:
    if not (cuts := [*_counts(instance), *_cliques(instance)]):
        return rows
    least, most, members = zip(*cuts, strict=True)
    columns = np.fromiter(chain(*members), np.int64)
    terms = np.repeat(range(len(cuts)), [*map(len, members)]), columns, np.ones_like(columns)
    return rows.plus(Rows(rows.width, np.array(least), np.array(most), *terms).tightened())


def _counts(instance: Instance) -> Iterator[Cut]:
    """An item needs as many options as if they were its heaviest, and holds only its lightest."""
    for least, most, options, weights in instance.rules():
        if max(weights, default=1) > 1:
            fewest = bisect_left([0, *accumulate(sorted(weights, reverse=True))], least)
            yield fewest, bisect_right([*accumulate(sorted(weights))], most), options


def _cliques(instance: Instance) -> Iterator[Cut]:
    """Options that each fill over half of an item clash, and more may clash with all of those."""
    if instance.size > _MOST_OPTIONS:
        return
    heavy = 2 * instance.weights > instance.upper[instance.items]
    groups = grouped(instance.items[heavy], instance.owners[heavy], len(instance.upper))
    rivals, terms = [0] * instance.size, 0
    for group in groups:
        together = sum(1 << option for option in group)
        for option in group:
            rivals[option] |= together ^ 1 << option
    joined: list[set[int]] = [set()] * instance.size  # by option: the last clique that took it
    for group in groups:
        if len(group) > 1 and not joined[group[0]].issuperset(group):
            clique, others = set(group), reduce(operator.and_, (rivals[each] for each in group))
            while others:
                clique.add(option := others.bit_length() - 1)
                others &= rivals[option]
            for option in clique:
                joined[option] = clique
            if (terms := terms + len(clique)) > _MOST_GROWTH * len(instance.items):
                return
            yield 0, 1, [*clique]
