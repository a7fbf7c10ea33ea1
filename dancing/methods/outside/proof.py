"""Proofs by weights that there is no solution: checking one, and putting it in words.

Each item has a weight, and an option weighs what its items do. So a solution's weight can be added
up by items or by options, and the proof shows that the two sums cannot agree.
"""

from typing import NamedTuple

import numpy as np

from dancing.kernels.task import root_path
from dancing.methods.outside.instance import Instance
from dancing.model.matrix import Longs
from dancing.model.problem import Problem


class Proof(NamedTuple):
    weights: Longs  # by item
    modulus: int = 0  # if the sums differ in their remainders, rather than in size

    def argument(self, problem: Problem) -> str | None:
        """The argument in words, or None if it does not hold. All of it is in whole numbers."""
        instance = Instance(problem._matrix, root_path(problem))
        weights, modulus = self.weights, self.modulus
        bounds = np.where(weights > 0, instance.lower, instance.upper)
        needed = int(weights.astype(object) @ bounds.astype(object))
        by_option = np.zeros(instance.size, np.int64)
        np.add.at(by_option, instance.owners, weights[instance.items])

        restricted = problem.included or problem.excluded
        whole = "what is left to cover" if problem.included else "a solution"
        option = "remaining option" if restricted or not problem._matrix.usable.all() else "option"
        if modulus:
            loose = instance.lower != instance.upper
            if weights[loose].any() or (by_option % modulus).any() or needed % modulus == 0:
                return None
            multiple = "an even amount" if modulus == 2 else f"a multiple of {modulus}"
            clash = f"{whole} must weigh {needed:,}, but every {option} weighs {multiple}"
        else:
            most = int(np.maximum(by_option, 0).astype(object).sum())
            if needed <= most:
                return None
            limit = f"the {option}s that weigh more than 0 add up to only {most:,}"
            limit = limit if most else f"no {option} weighs more than 0"
            clash = f"{whole} must weigh at least {needed:,}, but {limit}"
        colors = ", and a use with a colour weighs 0" * bool(weights[instance.painted].any())
        return f"{clash}, when {_listed(problem, weights)}{colors}"


def _listed(problem: Problem, weights: Longs) -> str:
    """Every item's weight. The commonest goes without names."""
    amounts, sizes = np.unique(weights, return_counts=True)
    commonest = amounts[sizes.argmax()]
    parts = []
    for amount in amounts[amounts != commonest][::-1]:
        items = np.flatnonzero(weights == amount).tolist()
        names = [repr(problem._item_name(item)) for item in items]
        some = f"each of the {len(names):,} items" if len(names) > 1 else "item"
        parts.append(f"{some} {', '.join(names)} weighs {amount:,}")
    rest = "and every other item" if parts else "every item"
    return "; ".join([*parts, f"{rest} weighs {commonest:,}"])
