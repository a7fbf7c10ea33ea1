"""The top of a tree, in which nodes that are alike become one, with the sum of their weights."""

import math
from collections import defaultdict, deque
from statistics import fmean
from typing import Any

from dancing.kernels.task import Task, root_path
from dancing.methods import stored
from dancing.methods.symmetric.bliss import Bliss, Calls
from dancing.model.problem import Problem
from dancing.symmetry.canoniser import Canoniser, Expansion, Node

MOST_NODES = 50_000
_PACE = 3e-8  # seconds that a kernel takes for a node
_LEAF_SHARE = 0.15  # of a node's time: that of recognising a solution's class
_LEAST_HOPE = 0.05  # of merging: it comes in bursts, with nothing between them
_RECENT_EXPANSIONS = 200
_FEWEST_PROBES, _RECENT_PROBES = 4, 16


class Frontier:
    """The nodes below which everything is still to be searched.

    The largest is expanded first. Nodes that are alike are of one size, so by then all its likes
    have been merged into it.

    Args:
        classes: Whether each solution below will need a canonical form.
    """

    def __init__(self, problem: Problem, classes: bool = False) -> None:
        self._option_count, self._classes = problem.option_count, classes
        self._nodes: dict[bytes, Node] = {}  # by form
        self._waiting: defaultdict[int, list[bytes]] = defaultdict(list)  # forms, by size
        # By expansion: its seconds, its children, and the nodes that those added.
        self._recent: deque[tuple[float, int, int]] = deque(maxlen=_RECENT_EXPANSIONS)
        self._subtrees: deque[float] = deque(maxlen=_RECENT_PROBES)  # estimates of their nodes
        # The sum of the probes' solutions to a node. It opens above 0, since most probes die.
        self._densities, self._probes = 1.0, 1
        self._weight = 0
        self.expanded = 0
        self._add(Node(root_path(problem), 1, b"", problem.option_count))

    def __len__(self) -> int:
        return len(self._nodes)

    @property
    def kept(self) -> float:
        """Its nodes, as a share of those that they stand for."""
        return len(self) / self._weight if self._weight else 0.0

    def tasks(self) -> list[Task]:
        return [Task(node.path, (), node.weight) for node in self._nodes.values()]

    def advance(self, bliss: Bliss, seconds: float) -> bool:
        """Expand some nodes. False once it is better to search below them."""
        if not (bliss.pending or any(size > 0 for size in self._waiting)):
            return False  # only solutions are left
        if calls := bliss.work(lambda: self._next_calls(bliss), seconds):
            for form, expansion in zip(calls.tag, calls.results, strict=True):
                self._replace(form, expansion)
        return not calls or (len(self) < MOST_NODES and self._pays())

    def seconds_left(self) -> float | None:
        """To expand each node once more and search below it, were nothing more to merge."""
        if not self._subtrees:
            return None
        seconds = fmean(seconds for seconds, _, _ in self._recent)
        return len(self) * (seconds + _PACE * sum(self._subtrees) / len(self._subtrees))

    def state(self) -> Any:
        return [
            [node.path.tolist(), hex(node.weight), node.form.hex(), node.size]
            for node in self._nodes.values()
        ]

    def restore(self, state: Any) -> None:
        self._nodes, self._weight = {}, 0
        self._waiting.clear()
        for path, weight, form, size in state:
            task = stored.read_task(
                {"path": path, "forks": [], "weight": weight}, self._option_count
            )
            stored.require(task.weight and stored.within([size], 0, self._option_count + 1))
            self._add(Node(task.path, task.weight, bytes.fromhex(form), size))

    def state_bytes(self) -> int:
        return 1000 * len(self)

    def _next_calls(self, bliss: Bliss) -> Calls | None:
        size = max(self._waiting, default=0)
        if not size or any(self._nodes[calls.tag[0]].size > size for calls in bliss.pending):
            return None
        waiting = self._waiting[size]
        forms = [waiting.pop() for _ in range(min(bliss.bundle, len(waiting)))]
        if not waiting:
            del self._waiting[size]
        return Calls(Canoniser.expand, [self._nodes[form].path for form in forms], forms)

    def _replace(self, form: bytes, expansion: Expansion) -> None:
        parent = self._nodes.pop(form)
        self._weight -= parent.weight
        before = len(self)
        for child in expansion.children:
            self._add(child._replace(weight=child.weight * parent.weight))
        self.expanded += 1
        children = sum(child.weight for child in expansion.children)
        self._recent.append((expansion.seconds, children, len(self) - before))
        if (probe := expansion.probe) and probe.nodes < math.inf:
            self._subtrees.append(probe.nodes)
            self._densities += probe.solutions / max(probe.nodes, 1)
            self._probes += 1

    def _add(self, node: Node) -> None:
        self._weight += node.weight
        if like := self._nodes.get(node.form):
            node = like._replace(weight=like.weight + node.weight)
        else:
            self._waiting[node.size].append(node.form)
        self._nodes[node.form] = node

    def _pays(self) -> bool:
        """Whether to expand a node takes less time than the part of its subtree that will merge."""
        seconds, children, new = map(fmean, zip(*self._recent, strict=True))
        merged = 1 - new / children if children else 0
        if len(self._subtrees) < _FEWEST_PROBES:
            return merged > _LEAST_HOPE or len(self._recent) < _RECENT_EXPANSIONS
        form_seconds = _LEAF_SHARE * seconds / (1 + new) if self._classes else 0
        pace = _PACE + form_seconds * self._densities / self._probes
        fresh = max(self._probes // 2, _FEWEST_PROBES)  # earlier ones were of larger nodes
        subtrees = [*self._subtrees][-fresh:]
        return seconds < max(merged, _LEAST_HOPE) * pace * sum(subtrees) / len(subtrees)
