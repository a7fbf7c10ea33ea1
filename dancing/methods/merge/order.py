"""Finding an order of steps that keeps the frontier narrow.

The next gate is always the one that brings the fewest new bits into the frontier and has the
fewest options left. That walk is made from both ends of the problem, and compared with a
breadth-first one and with the order given. The one with the least estimated work wins.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.residue import Residue
from dancing.model.matrix import Flags, Ints, Longs
from dancing.model.numbering import grouping, starts_of
from dancing.runtime.jit import entry, helper

_NEVER = 1 << 30
_SHORTLIST = 1024  # gates compared at each step
_ENTROPY_SCALE = 1.5  # makes a bit that is as likely set as not worth 0.75 doublings of the states


class Graph(NamedTuple):
    starts: Ints  # by option: where its items begin
    items: Ints
    holder_starts: Ints  # by item: where its options begin
    holders: Ints
    bits: Longs  # by item
    gate: Flags  # by item


class Walk(NamedTuple):
    """The state of one greedy walk. All but the first are by item."""

    step: Ints  # by option, or -1 until it has one
    fresh: Longs  # the bits that its options would bring into the frontier
    left: Ints  # its options that have no step
    age: Ints  # when it joined the frontier; failing that, when a neighbour did, plus _NEVER
    stamp: Ints  # the last item that counted it as a neighbour
    near: Ints  # a list of the gates in or beside the frontier
    front: Ints  # a list of the frontier's items


class Policy(NamedTuple):
    fresh: float  # the weight of a new bit, against that of a doubling of options
    age: float  # of having joined the frontier later
    number: float  # of coming later in the problem as given


_NARROWEST = Policy(1.0, 1e-3, 0.0)
_BREADTH_FIRST = Policy(0.0, 1.0, 0.0)
_AS_GIVEN = Policy(0.0, 0.0, 1.0)


class Order(NamedTuple):
    step: Ints  # by option
    gates: Ints  # by step: an item, or a number past the items for an option that stands alone
    works: NDArray[np.float64]  # by step: the logarithm of a rough estimate of its work
    work: float  # the same for them all; infinite if the walk was given up


class Arranger:
    def __init__(self, residue: Residue) -> None:
        self._graph = graph = _graph_of(residue)
        count = len(graph.bits)
        self._fresh = np.zeros(count, dtype=np.int64)
        weigh(graph, self._fresh, np.full(count, -1, dtype=np.int32))
        gates = np.flatnonzero(graph.gate)
        self._seeds = gates[np.argsort(self._fresh[gates], kind="stable")].astype(np.int32)

    def best(self, widest: int) -> Order | None:
        """The best order found whose frontier stays within `widest` bits."""
        orders = [self._walk(p, -1, widest) for p in (_NARROWEST, _BREADTH_FIRST, _AS_GIVEN)]
        gates = orders[0].gates
        if len(gates) and orders[0].work < math.inf:
            # A start in the middle makes two frontiers; but where that walk ends is a true end.
            ordinary = gates[self._fresh[gates] <= np.sort(self._fresh[gates])[len(gates) // 2]]
            orders.append(self._walk(_NARROWEST, int(ordinary[-1]), widest))
        best = min(orders, key=lambda order: order.work)
        return best if best.work < math.inf else None

    def _walk(self, policy: Policy, start: int, widest: int) -> Order:
        graph, count = self._graph, len(self._fresh)
        state = Walk(
            np.full(len(graph.starts) - 1, -1, dtype=np.int32),
            self._fresh.copy(),
            np.diff(graph.holder_starts),
            np.full(count, -1, dtype=np.int32),
            np.full(count, -1, dtype=np.int32),
            np.empty(count, dtype=np.int32),
            np.empty(count, dtype=np.int32),
        )
        seeds = np.sort(self._seeds) if policy.number else self._seeds
        seeds = seeds if start < 0 else np.append(np.int32(start), seeds)
        gates, works = np.empty(count, dtype=np.int32), np.empty(count)
        steps = take_steps(graph, state, policy, seeds, widest, gates, works)
        work = np.logaddexp2.reduce(works[:steps]) if (state.step >= 0).all() else math.inf
        return Order(state.step, gates[:steps], works[:steps], float(work))


def _graph_of(residue: Residue) -> Graph:
    """The residue by rows and by columns, with a gate of its own for each option that has none."""
    option_count, item_count = len(residue.options), len(residue.bits)
    gate = (residue.upper == 1) & ~residue.painted
    gated = np.bincount(residue.owners, gate[residue.items], minlength=option_count)
    alone = np.flatnonzero(gated == 0)
    owners, items = residue.owners, residue.items
    if len(alone):
        places = np.searchsorted(owners, alone)
        owners = np.insert(owners, places, alone)
        items = np.insert(items, places, item_count + np.arange(len(alone)))
    by_item, holder_starts = grouping(items, item_count + len(alone))
    return Graph(
        starts_of(np.bincount(owners, minlength=option_count)),
        items,
        holder_starts,
        owners[by_item],
        np.pad(residue.bits, (0, len(alone))),
        np.pad(gate, (0, len(alone)), constant_values=True),
    )


@entry
def weigh(graph: Graph, fresh: Longs, stamp: Ints) -> None:
    """Add up the bits of each item's neighbours, itself included."""
    for item in range(len(fresh)):
        for k in range(graph.holder_starts[item], graph.holder_starts[item + 1]):
            option = graph.holders[k]
            for e in range(graph.starts[option], graph.starts[option + 1]):
                other = graph.items[e]
                if stamp[other] != item:
                    stamp[other] = item
                    fresh[item] += graph.bits[other]


@entry
def take_steps(
    graph: Graph,
    walk: Walk,
    policy: Policy,
    seeds: Ints,
    widest: int,
    gates: Ints,
    works: NDArray[np.float64],
) -> int:
    """Give each option a step, and return how many steps there are. Stops if it gets too wide."""
    steps = near = front = seed = clock = 0
    entropy = 0.0
    while True:
        gate, near = _pick(walk, policy, near)
        while gate < 0 and seed < len(seeds):
            gate = seeds[seed] if walk.left[seeds[seed]] else -1
            seed += 1
        if gate < 0:
            return steps
        gates[steps], works[steps] = gate, entropy + math.log2(walk.left[gate] + 4.0)
        for k in range(graph.holder_starts[gate], graph.holder_starts[gate + 1]):
            option = graph.holders[k]
            if walk.step[option] < 0:
                walk.step[option] = steps
                for e in range(graph.starts[option], graph.starts[option + 1]):
                    item = graph.items[e]
                    walk.left[item] -= 1
                    if not 0 <= walk.age[item] < _NEVER:
                        near = _touch(graph, walk, item, near, clock)
                        walk.front[front] = item
                        front, clock = front + 1, clock + 1
        front, width, entropy = _measure_frontier(graph, walk, front)
        if width > widest:
            return steps
        steps += 1


@helper
def _pick(walk: Walk, policy: Policy, near: int) -> tuple[int, int]:
    """The best gate near the frontier, or -1; and the length of their list, less closed ones."""
    best, least, k = -1, math.inf, 0
    while k < min(near, _SHORTLIST):
        gate = walk.near[k]
        if walk.left[gate] == 0:
            near -= 1
            walk.near[k] = walk.near[near]
            continue
        k += 1
        age = walk.age[gate] % _NEVER
        cost = policy.fresh * walk.fresh[gate] + policy.age * age + policy.number * gate
        cost += policy.fresh * math.log2(walk.left[gate])
        cost += 1e9 if walk.age[gate] >= _NEVER else 0.0
        if cost < least:
            best, least = gate, cost
    return best, near


@helper
def _touch(graph: Graph, walk: Walk, item: int, near: int, clock: int) -> int:
    """Tell an item's neighbours that it has joined the frontier."""
    for k in range(graph.holder_starts[item], graph.holder_starts[item + 1]):
        option = graph.holders[k]
        for e in range(graph.starts[option], graph.starts[option + 1]):
            other = graph.items[e]
            if walk.stamp[other] != item:
                walk.stamp[other] = item
                walk.fresh[other] -= graph.bits[item]
                if walk.age[other] < 0 and graph.gate[other]:
                    walk.age[other] = _NEVER + clock
                    walk.near[near] = other
                    near += 1
    walk.age[item] = clock
    return near


@helper
def _measure_frontier(graph: Graph, walk: Walk, front: int) -> tuple[int, int, float]:
    """Drop closed items from the frontier. Returns its length, its bits, and their entropy."""
    kept = width = 0
    entropy = 0.0
    for k in range(front):
        item = walk.front[k]
        if walk.left[item]:
            walk.front[kept] = item
            kept += 1
            width += graph.bits[item]
            ahead = walk.left[item] / (graph.holder_starts[item + 1] - graph.holder_starts[item])
            entropy += graph.bits[item] * math.sqrt(ahead * (1 - ahead))
    return kept, width, entropy * _ENTROPY_SCALE
