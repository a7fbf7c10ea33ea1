"""Merging for a count by cost. A state has one more word: the sum of the costs so far.

So a polynomial has a row for each of its terms, however large its powers or far apart, and shards,
pieces and the budget divide it as they do any layer.
"""

import numpy as np

from dancing.methods.breakdown import ByCost
from dancing.methods.merge.counter import Counter
from dancing.methods.merge.layer import counts
from dancing.methods.merge.steps import ADD, Steps
from dancing.model.matrix import Longs
from dancing.model.numbering import Words
from dancing.parallel.workers import Workers


class _StepsWithCosts(Steps):
    def changes(self, step: int) -> Words:
        return np.append(super().changes(step)[:-1], ~np.uint64(0))


class CostCounter(Counter):
    def __init__(self, steps: Steps, costs: Longs, memory: int, workers: Workers) -> None:
        wider = (0, 0), (0, 0), (0, 1)
        steps = steps._replace(
            effects=np.pad(steps.effects, wider), rules=np.pad(steps.rules, wider)
        )
        steps.effects[:, ADD, -1] = costs[steps.options].view(np.uint64)
        super().__init__(_StepsWithCosts(*steps), memory, workers)

    def is_futile(self) -> bool:
        """Costs keep states apart at first, even where sums will later crowd."""
        return False

    def _count_of(self, last_layer: Words) -> int:
        costs, numbers = last_layer[:, self.steps.words - 1], counts(self.steps, last_layer)
        return ByCost(sum(numbers), costs.view(np.int64), numbers)
