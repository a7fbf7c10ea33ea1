"""Estimates under loose bounds, whose trees are so lopsided that even odds would miss them."""

from math import comb

import pytest

import dancing


def subsets(size, *rules):
    """Options 0 to size - 1, where each rule is some of them and how many may be chosen."""
    builder = dancing.Builder()
    for item, (_, times) in enumerate(rules):
        builder.primary(item, times=times)
    for option in range(size):
        builder.option([item for item, (members, _) in enumerate(rules) if option in members])
    return builder.build()


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        ([(range(60), (0, 60))], 2**60),
        ([(range(60), (5, 15))], sum(comb(60, k) for k in range(5, 16))),
        ([(range(k, k + 20), (1, 20)) for k in (0, 20, 40)], (2**20 - 1) ** 3),
        (
            [(range(60), (0, 12)), *((range(k, k + 2), (0, 1)) for k in range(0, 60, 2))],
            sum(comb(30, k) * 2**k for k in range(13)),
        ),
    ],
)
def test_the_estimate_is_near_the_known_count(rules, count, ticking):
    estimate = dancing.estimate(subsets(60, *rules), seed=1)
    assert count / 2 < estimate.solutions < 2 * count
    assert estimate.nodes >= estimate.solutions
