"""Getting out of a barren subtree, when only some of the solutions may be wanted.

One poor choice near the root can keep a depth-first search busy for years, with solutions all
around it. A *restart* sends that subtree to the back of the queue, and goes on from the shallowest
untried branch. Nothing is lost or searched twice.
"""

from dancing.model.matrix import Matrix

# Nodes for each option that a solution may have: a few descents of the kernels with whole waves.
_FIRST_PATIENCE = 1000
_GROWTH = 1.2  # so that even the longest search has few restarts, and the queue stays short


class Restarts:
    """Watches the slices of a search, and says when it has gone too long without a solution."""

    def __init__(self, matrix: Matrix) -> None:
        self._patience: float = _FIRST_PATIENCE * matrix.longest_solution
        self._barren_nodes = 0

    def is_due_after(self, nodes: int, found: int) -> bool:
        self._barren_nodes = 0 if found else self._barren_nodes + nodes
        if self._barren_nodes <= self._patience:
            return False
        self._barren_nodes = 0
        self._patience *= _GROWTH
        return True
