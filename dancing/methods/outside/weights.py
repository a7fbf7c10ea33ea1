"""Looking for a proof by weights: in the linear relaxation, and modulo small numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from dancing.methods.outside import linear
from dancing.methods.outside.instance import Instance, grouped
from dancing.methods.outside.proof import Proof
from dancing.model.matrix import Longs

_POWERS = ((16, 8, 4, 2), (9, 3), (5,), (7,))  # of primes; a proof modulo one holds modulo a higher
_MOST_ITEMS = 5000  # that are eliminated, in a square table of bytes
_FIRST_PIVOTS = 3  # for each item, before the elimination has its turn


def work(instance: Instance, news: list[Any]) -> Iterator[Proof | bool]:
    """Yields False while it is at work."""
    rows = linear.item_rows(instance)
    pivots = _FIRST_PIVOTS * len(rows.lower) + 100
    highs = linear.model(rows, whole=False, presolve="off", simplex_iteration_limit=pivots)
    yield from _by_relaxation(highs, rows)
    for powers in _POWERS:
        proof = None
        for modulus in powers:  # the least makes the plainest proof
            if (prices := _eliminate(instance, modulus)) is None:
                break
            proof = Proof(prices, modulus)
        yield proof or False
    if not linear.is_solved(highs):
        highs.setOptionValue("simplex_iteration_limit", 2**31 - 1)
        yield from _by_relaxation(highs, rows)


def _by_relaxation(highs: Any, rows: linear.Rows) -> Iterator[Proof | bool]:
    yield from (False for _ in linear.running(highs))
    if (prices := linear.refutation(highs, rows)) is not None:
        yield Proof(prices)


def _eliminate(instance: Instance, modulus: int) -> Longs | None:
    """Prices at which each option pays 0 and a solution does not, modulo a prime's power.

    The columns of the table generate all the prices at which the options so far pay 0.
    It has a row for each item with exact bounds, and a last for what a solution pays.
    """
    exact = (instance.lower == instance.upper) & (instance.lower > 0)
    if (size := int(exact.sum())) > _MOST_ITEMS:
        return None
    table = np.eye(size + 1, size, dtype=np.uint8)
    table[-1] = instance.lower[exact] % modulus
    times = exact[instance.items] * instance.weights % modulus
    places = (np.cumsum(exact) - 1)[instance.items].repeat(times)
    for option in grouped(instance.owners.repeat(times), places, instance.size):
        sums = table[option].sum(axis=0) % modulus
        if not len(columns := sums.nonzero()[0]):
            continue
        sums = sums[columns].astype(np.int64)
        divisors = np.gcd(sums, modulus)
        least = divisors.argmin()  # that sum divides all the others
        pivot, divisor = table[:, columns[least]].copy(), int(divisors[least])
        inverse = pow(int(sums[least]) // divisor, -1, modulus)
        factors = -(sums // divisor) * inverse
        factors[least] = modulus // divisor - 1  # the pivot's own multiples may still serve
        block = np.ix_(pivot.nonzero()[0], columns)
        added = np.outer(pivot[pivot > 0], (factors % modulus).astype(np.uint8))
        table[block] = (table[block] + added) % modulus
        if not table[-1].any():
            return None
    if not len(proofs := table[-1].nonzero()[0]):
        return None
    prices = np.zeros(len(exact), np.int64)
    prices[exact] = table[:-1, proofs[np.count_nonzero(table[:, proofs], axis=0).argmin()]]
    return prices
