"""Proofs by weights that there is no solution: checking one, and putting it in words.

Each item is given a price, and an option pays it each time that it covers the item. So a solution's
total can be added up by items or by options, and the proof shows that the two sums cannot agree:
it is a Farkas certificate, or its like modulo a number. To users, an item *weighs* its price.
"""

from typing import NamedTuple

import numpy as np

from dancing.kernels.task import root_path
from dancing.methods.outside.instance import Instance
from dancing.model.matrix import Longs
from dancing.model.problem import Problem


class Proof(NamedTuple):
    prices: Longs  # by item
    modulus: int = 0  # if the sums differ in their remainders, rather than in size

    def argument(self, problem: Problem) -> str | None:
        """The argument in words, or None if it does not hold. All of it is in whole numbers."""
        instance = Instance(problem._matrix, root_path(problem))
        prices, modulus, weighted = self.prices, self.modulus, problem._matrix.has_weights
        bounds = np.where(prices > 0, instance.lower, instance.upper)
        needed = int(prices.astype(object) @ bounds.astype(object))
        by_option = np.zeros(instance.size, object if weighted else np.int64)
        by_entry = prices.astype(by_option.dtype)[instance.items] * instance.weights
        np.add.at(by_option, instance.owners, by_entry)

        restricted = problem.included or problem.excluded
        whole = "what is left to cover" if problem.included else "a solution"
        option = "remaining option" if restricted or not problem._matrix.usable.all() else "option"
        if modulus:
            loose = instance.lower != instance.upper
            if prices[loose].any() or (by_option % modulus).any() or needed % modulus == 0:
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
        colors = ", and a use with a colour weighs 0" * bool(prices[instance.painted].any())
        times = ", for each time that it is covered" * weighted
        return f"{clash}, when {_listed(problem, prices)}{times}{colors}"


def _listed(problem: Problem, prices: Longs) -> str:
    """Every item's price. The commonest goes without names."""
    amounts, sizes = np.unique(prices, return_counts=True)
    commonest = amounts[sizes.argmax()]
    parts = []
    for amount in amounts[amounts != commonest][::-1]:
        items = np.flatnonzero(prices == amount).tolist()
        names = [repr(problem._item_name(item)) for item in items]
        some = f"each of the {len(names):,} items" if len(names) > 1 else "item"
        parts.append(f"{some} {', '.join(names)} weighs {amount:,}")
    rest = "and every other item" if parts else "every item"
    return "; ".join([*parts, f"{rest} weighs {commonest:,}"])
