"""Counts by cost and by option, under a chosen symmetry, and classes with their groups.

Each is timed in this process once its kernels are loaded, and checked against a published figure.
"""

import time
from math import factorial

import dancing
from dancing.runtime.loading import compile_all
from tests.methods.counting.boards import DOMINO, matchings, tiling
from tests.methods.counting.designs import latin, partitions, steiner
from tests.methods.counting.test_fixed import cyclic


def timed(name, work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    print(f"{name:45} {time.perf_counter() - began:6.2f} s", flush=True)
    return result


def orders(problem):
    classes = dancing.solutions(problem.with_all_symmetries(), distinct=True)
    return [each.automorphisms for each in classes]


def main():
    compile_all(compilers=2)
    by_size = timed("Matchings of 10 by 10, by size", dancing.count_by_cost, matchings(10))
    assert [by_size[k] for k in (48, 49, 50)] == [6118093524809776, 72413047695040, 258584046368]
    assert sum(by_size.values()) == 2172138783673094193937750015

    dominoes = tiling(12, 12, DOMINO)
    for _ in range(2):  # the first of each pays for imports
        assert timed("Dominoes on 12 by 12", dancing.count, dominoes) == 53060477521960000
        assert timed("  by option", dancing.count_by_option, dominoes)[0] == 26530238760980000

    for points, systems in (13, 4), (19, 32), (31, 2048):
        name = f"Cyclic Steiner systems on {points} points"
        assert timed(name, lambda n: dancing.count(cyclic(n)), points) == systems

    for name, problem, group, classes, total in [
        ("Steiner 15", steiner(15), factorial(15), 80, 60_281_712_691_200),
        ("Latin 7", latin(7), 6 * factorial(7) ** 3, 147, 61_479_419_904_000),
        ("Partitions of 12", partitions(12), factorial(12), 77, 4_213_597),
    ]:
        found = timed(f"{name}: each class and its group", orders, problem)
        assert (len(found), sum(group // order for order in found)) == (classes, total)


if __name__ == "__main__":
    main()
