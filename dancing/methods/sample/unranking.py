"""Drawing a sample from the layers of a merging count, where a tree is too large to list."""

from __future__ import annotations

import math
import random
from typing import Any

from dancing.kernels.kernel import as_batch
from dancing.kernels.plain import Plain
from dancing.kernels.task import root_path
from dancing.methods import stored
from dancing.methods.merge.preparation import Preparation
from dancing.methods.merge.steps import Steps, set_up_seconds
from dancing.methods.method import Method, Turn
from dancing.methods.sample.walk import Walk
from dancing.model.matrix import Ints
from dancing.model.problem import Problem
from dancing.planning.choice import suits_plain
from dancing.planning.estimates import Mean
from dancing.runtime import clock

_PROBES = 16
_PLAIN_SLICE, _SMALL_TREE, _ENDLESS_TREE = 200, 20_000, 1e15  # nodes
_MOVES_ON_TRUST = 3_000_000
_LONGEST_SET_UP = 10.0  # estimated seconds


class Unranking(Method):
    """Hands over one batch, of `n` draws. It gives up where listing would do as well."""

    name = "unranking"

    def __init__(self, problem: Problem, n: int, seed: int, memory: int) -> None:
        self._problem = problem
        self._n, self._seed, self._memory = n, seed, memory
        self._tree = _TreeSize(problem)
        self._preparation = Preparation(problem, memory)
        self._walk: Walk | None = None
        self._saved: Any = None
        self.gave_up = set_up_seconds(problem._matrix) > _LONGEST_SET_UP

    def advance(self, turn: Turn) -> list[Ints]:
        if (walk := self._walk) is None:
            if self._tree.nodes is None:
                self._tree.advance()
            elif self._tree.nodes <= _SMALL_TREE:
                self.gave_up = True
            elif self._preparation.is_over(turn.seconds):
                self._begin(self._preparation.steps, self._tree.nodes)
            return []
        deadline = clock.now() + turn.seconds
        while not (self.gave_up or self.done):
            self.nodes += walk.advance()
            if walk.total is not None and not self.count:
                self.count = walk.total
                if walk.numbers is None:
                    walk.seek(draw_numbers(self._seed, self._n, walk.total))
            self.gave_up, self.done = walk.futile, walk.total == 0 or walk.is_over
            if clock.now() >= deadline:
                break
        if self.gave_up:
            self._walk = None  # its memory goes back
        if not (self.done and self.count):
            return []
        return [as_batch([[*self._problem.included, *options] for options in walk.options])]

    def share(self) -> float:
        return self._walk.share if self._walk else 0.0

    def state(self) -> Any:
        return "gave up" if self.gave_up else self._walk.state() if self._walk else self._saved

    def restore(self, state: Any) -> None:
        self.gave_up, self._saved = state == "gave up", state

    def state_bytes(self) -> int:
        return self._walk.kept_bytes + 100 * self._n if self._walk else 0

    def _begin(self, steps: Steps | None, tree_nodes: float) -> None:
        if steps is None:
            self.gave_up = True
            return
        self._walk = Walk(steps, self._memory, max(tree_nodes / 4, _MOVES_ON_TRUST))
        self.plan = steps.plan
        if self._saved:
            with stored.trusting_nothing():
                self._walk.restore(self._saved, self._problem.option_count)


def draw_numbers(seed: int, n: int, total: int) -> list[int]:
    rng = random.Random(seed)
    return [rng.randrange(total) for _ in range(n if total else 0)]


class _TreeSize:
    """An estimate of a search's `nodes`, which is small only if the search has proved to be."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._plain: Plain | None = None
        self._mean, self._searched = Mean(), 0
        self.nodes = None if suits_plain(problem._matrix) else math.inf

    def advance(self) -> None:
        plain = self._plain = self._plain or Plain(self._problem._matrix)
        path, probes = root_path(self._problem), len(self._mean.estimates)
        if probes < _PROBES and self._mean.value <= _ENDLESS_TREE:
            self._mean.add(plain.probe(path, probes).nodes)
            plain.start(path)
        elif self._mean.value > _SMALL_TREE or self._searched > _SMALL_TREE:
            self.nodes = max(self._mean.value, self._searched)
        elif plain.advance(_PLAIN_SLICE, listing=False).finished:
            self.nodes = 0
        else:
            self._searched += _PLAIN_SLICE
