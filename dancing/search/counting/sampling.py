"""Drawing solutions exactly uniformly: number them all, and draw numbers.

The numbering is that of the merged layers or, for a problem that does not merge, a sorted order of
the solutions as listed. Nothing that chooses between the two, or within them, looks at a clock.
"""

from __future__ import annotations

import math
import random
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dancing.kernels import planner
from dancing.kernels.merge.steps import setting_up_seconds
from dancing.kernels.merge.unrank import Unranker
from dancing.kernels.plain import Plain
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.incomplete import Incomplete
from dancing.model.matrix import Ints, Longs
from dancing.model.problem import Problem, require_problem
from dancing.model.solution import Solution
from dancing.model.stats import Progress, Stats
from dancing.model.symmetry import Words, scrambled
from dancing.runtime.clock import clock
from dancing.search.counting.preparation import Preparation
from dancing.search.counting.trial import checked_memory, compile_modules, plan_of
from dancing.search.goals import Listing, root_path
from dancing.search.run import Search
from dancing.search.settings import Settings, require_whole

MOST_DRAWS = 10_000_000

_PROBES = 16
_PLAIN_SLICE, _SMALL_TREE, _ENDLESS_TREE = 200, 20_000, 1e15  # nodes
_MOVES_ON_TRUST = 3_000_000
_LONGEST_SETTING_UP = 10.0  # estimated seconds
_BUCKET_BITS = 16
_REPORT_INTERVAL = 0.25


class Sampling:
    """The work behind `dancing.sample`.

    Attributes:
        stats: The totals so far. Once `complete`, `solutions` is how many there were to draw from.
    """

    def __init__(
        self, problem: Problem, n: int, seed: int | None, memory: int | None, settings: Settings
    ) -> None:
        require_problem(problem)
        if settings.checkpoint is not None:
            raise InputError("drawing a sample cannot be saved in a checkpoint")
        self._problem = problem
        require_whole(n, "the size of a sample")
        require_whole(0 if seed is None else seed, "seed")
        self._n = int(n)
        limits.require_within(self._n, MOST_DRAWS, "solutions to draw")
        self._random = random.Random(None if seed is None else int(seed))
        self._memory = checked_memory(memory)
        self._settings = replace(settings, limit=None, output=None)
        self.stats = Stats()

    def draw(self) -> list[Solution]:
        """The sample, which is empty if there is no solution."""
        timeout = self._settings.timeout
        self._reported, self._began = time.monotonic(), clock()
        self._deadline = math.inf if timeout is None else self._reported + timeout
        drawn = self._by_merging() if self._n else []
        if drawn is None:
            drawn = self._by_listing()
        self.stats = replace(self.stats, complete=self._n > 0, seconds=clock() - self._began)
        return [Solution(self._problem, tuple(sorted(options))) for options in drawn]

    def _numbers(self, total: int) -> list[int]:
        self.stats = replace(self.stats, solutions=total)
        return [self._random.randrange(total) for _ in range(self._n if total else 0)]

    def _by_merging(self) -> list[list[int]] | None:
        matrix, path = self._problem._matrix, root_path(self._problem)
        nodes = self._tree_size(Plain(matrix), path) if planner.suits_plain(matrix) else math.inf
        if nodes <= _SMALL_TREE or setting_up_seconds(matrix) > _LONGEST_SETTING_UP:
            return None
        for _ in compile_modules():
            self._attend(0, 0.0)
        preparation = Preparation(matrix, path, self._memory)
        while not preparation.wait():
            self._attend(0, 0.0)
        steps = preparation.steps()
        if steps is None:
            return None
        plan = plan_of(steps)
        self.stats = replace(self.stats, kernel=plan.kernel, plan=plan.note)
        unranker = Unranker(steps, self._memory, self._attend)
        total = unranker.count(most_moves=max(nodes / 4, _MOVES_ON_TRUST))
        if total is None:
            return None
        drawn = unranker.solutions(self._numbers(total))
        return [[*self._problem.included, *options] for options in drawn]

    def _tree_size(self, plain: Plain, path: Ints) -> float:
        """An estimate of the search's nodes, which is small only if the search has proved to be."""
        nodes = 0.0
        for seed in range(_PROBES):
            self._attend(0, 0.0)
            nodes += plain.probe(path, seed).nodes / _PROBES
            if nodes > _ENDLESS_TREE:
                break
        if nodes > _SMALL_TREE:
            return nodes
        plain.start(path)
        for _ in range(_SMALL_TREE // _PLAIN_SLICE):
            self._attend(0, 0.0)
            if plain.advance(_PLAIN_SLICE, listing=False).finished:
                return nodes
        return _SMALL_TREE + 1

    def _attend(self, moves: int, share: float) -> None:
        seconds = clock() - self._began
        stats = self.stats = replace(self.stats, nodes=self.stats.nodes + moves, seconds=seconds)
        now = time.monotonic()
        if now >= self._deadline:
            raise Incomplete(self._settings.timeout_message, self.stats)
        if self._settings.progress and now - self._reported >= _REPORT_INTERVAL:
            self._reported = now
            self._settings.progress(Progress(stats, share, stats.nodes / max(seconds, 1e-9), None))

    def _by_listing(self) -> list[list[int]]:
        """Solutions are ordered by bucket, length and options. Only needed buckets must fit."""
        sizes = np.zeros(1 << _BUCKET_BITS, dtype=np.int64)
        room = self._memory // 4  # sorting takes copies
        blocks: list[Ints] = []
        size = 0
        for block in self._blocks():
            np.add.at(sizes, _buckets(block), 1)
            size += block.nbytes + 8 * len(block)
            blocks.append(block)
            if size > room:
                blocks.clear()
        total = int(sizes.sum())
        numbers = np.array(self._numbers(total), dtype=np.int64)
        ends = np.cumsum(sizes)
        buckets = np.searchsorted(ends, numbers, side="right")
        needed = np.flatnonzero(np.bincount(buckets))
        rounds = np.cumsum(sizes[needed]) * (size / max(total, 1)) // max(room, 1 << 16)

        drawn: list[list[int]] = [[] for _ in numbers]
        for group in np.split(needed, np.flatnonzero(np.diff(rounds)) + 1) if total else ():
            wanted = np.zeros(len(sizes), dtype=np.bool_)
            wanted[group] = True
            rows = _in_order([block[wanted[_buckets(block)]] for block in blocks or self._blocks()])
            draws = np.flatnonzero(wanted[buckets])
            places = numbers[draws] - (ends - np.cumsum(sizes * wanted))[buckets[draws]]
            for draw, row in zip(draws.tolist(), rows[places].tolist(), strict=True):
                drawn[draw] = [option for option in row if option >= 0]
        return drawn

    def _blocks(self) -> Iterator[Ints]:
        """Every solution, from a search of its own."""
        left = None if self._deadline == math.inf else max(0, self._deadline - time.monotonic())
        before = self.stats
        search = Search(self._problem, Listing(), replace(self._settings, timeout=left))
        try:
            try:
                with search:
                    yield from search
            finally:
                self.stats = replace(
                    search.stats,
                    solutions=max(before.solutions, search.stats.solutions),
                    complete=False,
                    nodes=before.nodes + search.stats.nodes,
                    seconds=clock() - self._began,
                )
        except Incomplete:
            raise Incomplete(self._settings.timeout_message, self.stats) from None


def _buckets(rows: Ints) -> Longs:
    hashes: Words = scrambled(rows.astype(np.uint64)).sum(axis=1, dtype=np.uint64)
    return (hashes >> np.uint64(64 - _BUCKET_BITS)).astype(np.int64)


def _in_order(blocks: list[Ints]) -> Ints:
    """The rows of the blocks, padded with -1, by bucket and then by options."""
    blocks = [block for block in blocks if len(block)]
    width = max(block.shape[1] for block in blocks)
    rows = np.concatenate(
        [np.pad(b, ((0, 0), (width - b.shape[1], 0)), constant_values=-1) for b in blocks]
    )
    buckets = np.concatenate([_buckets(block) for block in blocks])
    return rows[np.lexsort([*rows.T[::-1], buckets])]
