"""Algorithm X in plain Python, with integers as sets of options. It needs no compiler.

This is the kernel to read first. A node of the search is the set of options still *live*, and
how often each primary item is covered so far. To go down, pick the item with the fewest ways on,
and try its live options in turn, ruling each out for the branches that follow: under bounds, that
is what keeps a solution from appearing once for each order of choosing.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dancing.kernels.kernel import BATCH_ENTRIES, Kernel, Probe, Searched, as_batch
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.matrix import Ints, Longs, Matrix


class Node(NamedTuple):
    live: int  # the set of options that can still be chosen
    covered: dict[int, int]  # by primary item that is not yet full: how often it is covered
    reduced_cost: int = 0


class Choice(NamedTuple):
    """The ways on from a node."""

    item: int | None  # None if no item needs more cover, which makes the node a solution
    options: int


@dataclass(slots=True)
class _Level:
    node: Node
    choice: Choice
    untried: int
    current: int = -1


def members(options: int) -> Iterator[int]:
    """The numbers in a set, in increasing order."""
    while options:
        lowest = options & -options
        yield lowest.bit_length() - 1
        options ^= lowest


class Rules:
    """The moves of the search: pure functions from node to node. Some items may come `first`."""

    def __init__(self, matrix: Matrix, first: Iterable[int] = ()) -> None:
        self.matrix = matrix
        self._delay = [matrix.option_count] * matrix.primary_count  # added to an item's spare
        for item in first:
            self._delay[item] = 0
        self.lower: list[int] = matrix.lower.tolist()
        self.upper: list[int] = matrix.upper.tolist()
        self.holders = [0] * matrix.item_count  # by item: the set of options that hold it
        self._painters: defaultdict[tuple[int, int], int] = defaultdict(int)  # by item and colour
        entries = matrix.owners.tolist(), matrix.items.tolist(), matrix.colors.tolist()
        for option, item, color in zip(*entries, strict=True):
            self.holders[item] |= 1 << option
            if color:
                self._painters[item, color] |= 1 << option
        # By item that has weights, and weight: the set of options that count so much toward it.
        self._weighing: dict[int, defaultdict[int, int]] = {}
        for item in matrix.items[matrix.weights > 1].tolist():
            self._weighing[item] = defaultdict(int)
        for entry in np.flatnonzero(np.isin(matrix.items, list(self._weighing))).tolist():
            weight = int(matrix.weights[entry])
            self._weighing[entries[1][entry]][weight] |= 1 << entries[0][entry]
        self._effects: dict[int, tuple[list[tuple[int, int]], int]] = {}
        usable = int.from_bytes(np.packbits(matrix.usable, bitorder="little").tobytes(), "little")
        self.root = Node(usable, dict.fromkeys(range(matrix.primary_count), 0))

    def follow(self, path: Ints) -> Node | None:
        """The node that a path leads to, or None if its steps contradict each other."""
        node = self.root
        steps: list[int] = path.tolist()
        ruled_out = sum({1 << ~step for step in steps if step < 0})
        node = node._replace(live=node.live & ~ruled_out)
        for option in (step for step in steps if step >= 0):
            if not node.live >> option & 1:
                return None
            node = self.include(node, option)
        return node

    def include(self, node: Node, option: int, ruled_out: int = 0, reduced_cost: int = 0) -> Node:
        """The node below `node` that has `option`, and none of the set `ruled_out`."""
        primary_items, rivals = self._effects.get(option) or self._learn_effect(option)
        ruled_out |= rivals
        covered = node.covered.copy()
        for item, weight in primary_items:
            covered[item] += weight
            if covered[item] == self.upper[item]:
                del covered[item]
                ruled_out |= self.holders[item]
            elif item in self._weighing:
                room = self.upper[item] - covered[item]
                ruled_out |= sum(those for w, those in self._weighing[item].items() if w > room)
        return Node(node.live & ~ruled_out, covered, node.reduced_cost + reduced_cost)

    def choose(self, node: Node) -> Choice:
        """Pick the item in need that has the fewest options to spare."""
        live, lower, holders, delay = node.live, self.lower, self.holders, self._delay
        best, least_spare = None, 2 * self.matrix.option_count
        for item, times in node.covered.items():
            need = lower[item] - times
            if need > 0:
                if item in self._weighing:
                    need = self._fewest_to_reach(need, item, live)
                spare = (live & holders[item]).bit_count() - need
                if spare < 0:
                    return Choice(item, 0)
                if spare:  # a forced move waits for nothing
                    spare += delay[item]
                if spare < least_spare:
                    best, least_spare = item, spare
        # Under bounds a solution may grow into others, by any option that is still live.
        return Choice(best, live if best is None else live & holders[best])

    def _fewest_to_reach(self, need: int, item: int, live: int) -> int:
        """How many of an item's options it takes at least; more than it has, if all fall short."""
        taken = 0
        for weight, those in sorted(self._weighing[item].items(), reverse=True):
            number = (live & those).bit_count()
            if number * weight >= need:
                return taken + -(-need // weight)
            taken, need = taken + number, need - number * weight
        return taken + 1

    def _learn_effect(self, option: int) -> tuple[list[tuple[int, int]], int]:
        """An option's primary items and weights; and itself with its rivals on secondary ones."""
        primary_items, rivals = [], 1 << option
        entries, weights = self.matrix.entries(option), self.matrix.weights_of(option)
        for (item, color), weight in zip(entries, weights, strict=True):
            if item < self.matrix.primary_count:
                primary_items.append((item, weight))
            else:
                rivals |= self.holders[item] & ~self._painters.get((item, color), 0)
        self._effects[option] = primary_items, rivals
        return primary_items, rivals


class Plain(Kernel):
    def __init__(self, matrix: Matrix, first: Iterable[int] = ()) -> None:
        self._rules = Rules(matrix, first)
        self._path = as_path([])
        self._reduced_costs: list[int] | None = None
        self._levels: list[_Level] = []

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        self._path = path
        self._reduced_costs = None if reduced_costs is None else reduced_costs.tolist()
        self._levels = []
        if node := self._rules.follow(path):
            self._enter(node)

    def branching(self) -> Branching:
        item, options = self._levels[0].choice if self._levels else (None, 0)
        exclusive = item is not None and self._rules.upper[item] == 1
        return Branching(as_path(members(options)), exclusive)

    def advance(self, budget: int, listing: bool) -> Searched:
        levels = self._levels
        given = self._path[self._path >= 0].tolist()
        rows: list[list[int]] = []
        nodes = found = entries = 0
        while levels and nodes < max(budget, 1) and entries < BATCH_ENTRIES:
            if levels[-1].untried:
                self._enter(self._next_child(levels[-1]))
                nodes += 1
            elif levels.pop().choice.item is None:
                # A solution is reported after those that grow from it, as `remaining` expects.
                found += 1
                if listing:
                    rows.append(given + [level.current for level in levels])
                    entries += len(rows[-1])
        return Searched(nodes, found, as_batch(rows), finished=not levels)

    def remaining(self) -> Task:
        steps: list[int] = self._path.tolist()
        forks = []
        for level in self._levels:
            tried = list(members(level.choice.options & ~level.untried))
            steps += [~option for option in tried]
            if level is not self._levels[-1]:
                steps[-1] = level.current
                if level.untried or level.choice.item is None:
                    forks.append(len(steps) - 1)
        return Task(as_path(steps), tuple(forks))

    def probe(self, path: Ints, seed: int) -> Probe:
        self.start(path)
        rng = random.Random(seed)
        width, nodes, solutions = 1.0, 0.0, 0.0
        while self._levels:
            level = self._levels[-1]
            solutions += width if level.choice.item is None else 0
            if not level.untried:
                break
            options = list(members(level.untried))
            width *= len(options)
            nodes += width
            level.untried &= -1 << rng.choice(options)
            self._enter(self._next_child(level))
        return Probe(nodes, solutions, len(self._levels))

    def _enter(self, node: Node) -> None:
        if self._reduced_costs is not None:
            left = self.allowance - node.reduced_cost
            affordable = sum(1 << o for o in members(node.live) if self._reduced_costs[o] <= left)
            node = node._replace(live=affordable)
        choice = self._rules.choose(node)
        self._levels.append(_Level(node, choice, untried=choice.options))

    def _next_child(self, level: _Level) -> Node:
        level.current = option = next(members(level.untried))
        tried = level.choice.options & ~level.untried
        level.untried ^= 1 << option
        reduced_cost = 0 if self._reduced_costs is None else self._reduced_costs[option]
        return self._rules.include(level.node, option, tried, reduced_cost)


def build(matrix: Matrix, order: Ints | None, first: int = 0) -> Kernel:
    return Plain(matrix, () if order is None else order[:first].tolist())
