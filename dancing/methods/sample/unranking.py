"""Drawing a sample from the layers of a merging count, where a tree is too large to list."""

import math
import random
from typing import Any

import numpy as np

from dancing.kernels.kernel import as_batch
from dancing.kernels.plain import Plain
from dancing.kernels.task import root_path
from dancing.methods import stored
from dancing.methods.merge.steps import Layout, Steps
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.sample.walk import Walk
from dancing.model.matrix import Matrix
from dancing.model.problem import Problem
from dancing.planning.choice import suits_plain
from dancing.planning.estimates import Mean
from dancing.runtime import clock

_PROBES = 16
_PLAIN_SLICE, _SMALL_TREE, _ENDLESS_TREE = 200, 20_000, 1e15  # nodes
_MOVES_ON_TRUST = 3_000_000
_MOST_LAYOUT_WORK = 1e9  # about ten seconds


class Unranking(Method):
    """Hands over one batch, of all the draws. It gives up where listing would do as well."""

    def __init__(self, job: Job) -> None:
        self._job, self._draws = job, job.limit or 0
        self._tree = _TreeSize(job.problem)
        self._layout = Layout(job.problem, job.memory)
        self._walk: Walk | None = None
        self._saved: Any = None
        self._gave_up = _work_of_layout(job.problem._matrix) > _MOST_LAYOUT_WORK
        self._seconds = self._first_share = 0.0  # of the walk, in this run

    def advance(self, turn: Turn) -> Report:
        if (walk := self._walk) is None:
            self._prepare(turn.seconds)
            return Report(gave_up=self._gave_up)
        began, nodes = clock.now(), 0
        while True:
            nodes += walk.advance()
            if walk.total is not None and walk.numbers is None:
                walk.seek(draw_numbers(self._job.seed or 0, self._draws, walk.total))
            done = walk.total == 0 or walk.is_over
            if done or walk.futile or clock.now() - began >= turn.seconds:
                break
        self._seconds += clock.now() - began
        if walk.futile:
            self._walk, self._gave_up = None, True  # its memory goes back
        draws = [[*self._job.problem.included, *each] for each in walk.options] if done else []
        return Report(
            found=[as_batch(draws)] if draws else [],
            nodes=nodes,
            count=walk.total or 0,
            done=done,
            gave_up=walk.futile,
            plan=walk.steps.plan,
            state_bytes=0 if walk.futile else walk.kept_bytes + 100 * self._draws,
        )

    def seconds_left(self) -> float | None:
        share = self._walk.share if self._walk else 0.0
        gained = share - self._first_share
        return self._seconds * (1 - share) / gained if gained > 0 else None

    def state(self) -> Any:
        return "gave up" if self._gave_up else self._walk.state() if self._walk else self._saved

    def restore(self, state: Any) -> Report:
        self._gave_up, self._saved = state == "gave up", state
        return Report(gave_up=self._gave_up)

    def _prepare(self, seconds: float) -> None:
        if self._gave_up:
            return
        if self._tree.nodes is None:
            self._tree.advance()
        elif self._tree.nodes <= _SMALL_TREE:
            self._gave_up = True
        elif self._layout.is_over(seconds):
            self._begin(self._layout.result, self._tree.nodes)

    def _begin(self, steps: Steps | None, tree_nodes: float) -> None:
        if steps is None:
            self._gave_up = True
            return
        self._walk = Walk(steps, self._job.memory, max(tree_nodes / 4, _MOVES_ON_TRUST))
        if self._saved:
            with stored.trusting_nothing():
                self._walk.restore(self._saved, self._job.problem.option_count)
        self._first_share = self._walk.share


def _work_of_layout(matrix: Matrix) -> float:
    pairs = np.square(np.diff(matrix.starts), dtype=np.float64).sum()
    return float(400 * matrix.item_count + 10 * len(matrix.items) + pairs)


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
