"""How long a plan would take: Knuth's estimate of its tree, times the measured cost of a node."""

import math
from collections.abc import Sequence
from functools import cached_property

from dancing.kernels.kernel import Kernel
from dancing.model.matrix import Ints, Matrix
from dancing.planning.estimates import Mean
from dancing.planning.plan import Plan
from dancing.runtime.clock import clock, effort

_PATHS_A_ROUND = 12
_SHORTEST_TIMING = 0.0004  # seconds: long enough for the cost of the call itself not to show
_MOST_TIMINGS = 4  # each longer than the last
_LONGEST_ROUND = 0.02  # seconds
_CHEAPEST_NODE = 1e-9  # seconds
_VAST = 3600  # seconds


class Candidate:
    """A plan being estimated on the subtrees at some paths. Each `refine` makes it surer.

    Attributes:
        ran: The seconds for which the real search has used it, of all workers together.
        raced: The share of the tree on which it has been timed against another plan.
    """

    _overtime = 0.25  # of the time that it has run: the least that it is taken to need still

    def __init__(self, plan: Plan, matrix: Matrix, paths: Sequence[Ints]) -> None:
        self.plan, self.paths, self._matrix = plan, paths, matrix
        self.rounds, self.ran, self.raced = 0, 0.0, 0.0
        self.pace = math.inf  # seconds a node
        self._nodes, self._visited = Mean(), 0
        self._has_seen_solutions = False
        self._largest = 0.0, 0, paths[0]  # a subtree's estimate, the nodes of its probe, its path

    @cached_property
    def kernel(self) -> Kernel:
        return self.plan.build(self._matrix)

    def release(self) -> None:
        """Give back the memory of its kernel, which is built again if it is needed."""
        vars(self).pop("kernel", None)

    @property
    def probed_seconds(self) -> float:
        """What its probes say, unless the real search has proved that too little."""
        nodes = self._nodes.value * len(self.paths)
        return max(nodes * self.pace if nodes else 0.0, self.ran)

    @property
    def seconds(self) -> float:
        """What it is ranked by."""
        # `sweep` never looks ahead. If its probes all die in a vast tree, they have seen nothing.
        blind = self.plan.kernel == "sweep" and not self._has_seen_solutions
        return math.inf if blind and self.probed_seconds > _VAST else self.probed_seconds

    @property
    def doubt(self) -> float:
        """The standard error, as a share of the estimate."""
        if len(self._nodes.estimates) < 3 or self._nodes.value == math.inf:
            return 1.0
        return self._nodes.error() / (self._nodes.value or 1)

    @property
    def most_seconds(self) -> float:
        """What it can be trusted not to pass."""
        return self.seconds * (1 + 2 * self.doubt)

    @property
    def seconds_left(self) -> float:
        return max(self.seconds - self.ran, self._overtime * self.ran)

    def record(self, seconds: float, nodes: int) -> None:
        """A slice of the real search."""
        self.ran, self._visited = self.ran + seconds, self._visited + nodes
        if self.rounds and self.ran > _LONGEST_ROUND:
            self.pace = min(self.pace, self.ran / max(self._visited, 1))

    def refine(self, to_beat: float = math.inf) -> None:
        """Rounds lengthen, so that a first look costs little."""
        seconds = min(_SHORTEST_TIMING * self.rounds**2 / 2, _LONGEST_ROUND)
        self._probe_for(seconds)
        self.rounds += 1
        if self._nodes.value * len(self.paths) * _CHEAPEST_NODE < to_beat or self.rounds > 1:
            pace = self._time_a_node(max(seconds / 2, _SHORTEST_TIMING))
            self.pace = min(self.pace, pace)  # noise only ever adds

    def _probe_for(self, seconds: float) -> None:
        stride, kernel = math.ceil(len(self.paths) / _PATHS_A_ROUND), self.kernel
        began = clock()
        while True:
            for path in self.paths[len(self._nodes.estimates) // _PATHS_A_ROUND % stride :: stride]:
                probe = kernel.probe(path, self.rounds << 20 | len(self._nodes.estimates))
                self._nodes.add(probe.nodes)
                self._has_seen_solutions |= probe.solutions > 0
                if probe.nodes > self._largest[0]:
                    self._largest = probe.nodes, probe.visited, path
            if clock() - began >= seconds:
                return

    def _time_a_node(self, seconds: float) -> float:
        _, first_descent, path = self._largest
        self.kernel.start(path)
        # The first descent, through the widest nodes, counts only if there is no more.
        budget, pace = first_descent, math.inf
        for timing in range(_MOST_TIMINGS):
            began, effort_before = clock(), effort()
            searched = self.kernel.advance(budget, listing=False)
            taken, nodes = clock() - began, max(searched.nodes, 1)
            taken = min(taken, effort() - effort_before or taken)  # others may have had the core
            if searched.finished:
                return min(taken / nodes, pace)
            pace = max(taken / nodes, _CHEAPEST_NODE)
            if timing and taken >= seconds:
                break
            budget = max(math.ceil(2 * seconds / pace), first_descent)
        return pace
