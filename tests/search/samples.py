"""Problems with published counts, and a watch on worker processes."""

import time
from itertools import combinations, product

import psutil

import dancing

QUEENS = {6: 4, 8: 92, 9: 352, 10: 724, 11: 2680, 12: 14200, 13: 73712, 14: 365596}
DOMINOES = {4: 36, 6: 6728, 8: 12988816}


def queens(n):
    cells = product(range(n), repeat=2)
    options = [[("row", r), ("file", c), ("up", r + c), ("down", r - c)] for r, c in cells]
    diagonals = sorted({item for option in options for item in option[2:]})
    return dancing.Problem.from_options(options, secondary=diagonals)


def dominoes(n):
    across = [[(r, c), (r, c + 1)] for r in range(n) for c in range(n - 1)]
    return dancing.Problem.from_options(across + [[a[::-1], b[::-1]] for a, b in across])


def odd_pairs(n=21):
    """No solution, and at 21 items hundreds of millions of nodes to find that out."""
    return dancing.Problem.from_options(combinations(range(n), 2))


def listed(problem, **keywords):
    return sorted(solution.options for solution in dancing.solutions(problem, **keywords))


def children(pid=None):
    return set(psutil.Process(pid).children(recursive=True))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
