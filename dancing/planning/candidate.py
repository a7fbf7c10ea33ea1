"""How long a plan would take: Knuth's estimate of its tree, times the measured cost of a node."""

import math
from collections.abc import Sequence

from dancing.model.matrix import Ints, Matrix
from dancing.planning.estimates import Mean
from dancing.planning.plan import Plan
from dancing.runtime.clock import clock, effort

_PATHS_A_ROUND = 12
_TIMED_SECONDS = 0.0004  # long enough for the cost of the call itself not to show
_VAST = 3600  # seconds
_SWEEP_HANDICAP = 0.3
_FERTILE = 0.01  # solutions a node, at which that is halved
_LINKS_HANDICAP = 5
_LINKS_PROBING = 0.005  # seconds a round, since each of its probes follows a single path
_MOST_REPEATS = 30
_CHEAPEST_NODE = 1e-9  # seconds


class Candidate:
    """A plan being estimated. Each call of `refine` makes `seconds` surer."""

    def __init__(self, plan: Plan, matrix: Matrix, paths: Sequence[Ints]) -> None:
        self.plan = plan
        self.kernel = plan.build(matrix)
        self.rounds = 0
        self._paths = paths
        self._mean = Mean()
        self._solutions = Mean()
        self._largest = 0.0, 0, paths[0]  # a subtree's estimate, the nodes of its probe, its path
        self._pace = math.inf  # seconds a node

    @property
    def seconds(self) -> float:
        seconds = self._nodes * self._pace if self._nodes else 0.0
        if self.plan.kernel == "links":  # a few single paths nearly always make a tree look small
            return _LINKS_HANDICAP * seconds
        if self.plan.kernel != "sweep":
            return seconds
        # It never looks ahead, so probes tend to miss its few huge subtrees; and if they all die in
        # a vast tree, they have seen next to nothing of it.
        if seconds > _VAST and not self._solutions.value:
            return math.inf
        # The more of its nodes are solutions, the fewer barren subtrees there are to miss.
        fertility = self._solutions.value / self._mean.value if 0 < seconds < math.inf else 0
        return seconds * (1 + _SWEEP_HANDICAP / (1 + fertility / _FERTILE))

    @property
    def _nodes(self) -> float:
        return self._mean.value * len(self._paths)

    def refine(self, to_beat: float = math.inf) -> None:
        stride, began = math.ceil(len(self._paths) / _PATHS_A_ROUND), effort()
        for _ in range(_MOST_REPEATS if self.plan.kernel == "links" else 1):
            for path in self._paths[self.rounds % stride :: stride]:
                self._probe(path)
            if effort() - began > _LINKS_PROBING:
                break
        self.rounds += 1
        if self._nodes * _CHEAPEST_NODE < to_beat:
            self._pace = min(self._pace, self._time_a_node())  # noise only ever adds

    def _probe(self, path: Ints) -> None:
        probe = self.kernel.probe(path, len(self._mean.estimates))
        self._mean.add(probe.nodes)
        self._solutions.add(probe.solutions)
        if probe.nodes > self._largest[0]:
            self._largest = probe.nodes, probe.visited, path

    def _time_a_node(self) -> float:
        _, first_descent, path = self._largest
        self.kernel.start(path)
        # The first descent, through the widest nodes, counts only if there is no more.
        budget, pace = first_descent, None
        while True:
            began, effort_before = clock(), effort()
            searched = self.kernel.advance(budget, listing=False)
            taken, nodes = clock() - began, max(searched.nodes, 1)
            taken = min(taken, effort() - effort_before or taken)  # others may have had the core
            if searched.finished or (pace and taken >= _TIMED_SECONDS):
                return min(taken / nodes, pace or math.inf) if searched.finished else taken / nodes
            pace = max(taken / nodes, _CHEAPEST_NODE)
            budget = math.ceil(2 * _TIMED_SECONDS / pace)
