"""Problems with published counts, and a watch on worker processes."""

import os
import subprocess
import sys
import time
from functools import partial, partialmethod
from itertools import combinations, product, repeat
from pathlib import Path
from unittest.mock import patch

import psutil

import dancing
from dancing.methods.portfolio import Portfolio
from dancing.methods.tree import TreeSearch
from dancing.search.loop import job_for
from dancing.search.settings import Settings

ROOT = Path(__file__).parents[2]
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


class Throttled:
    """Around a kernel, so that a small search takes long enough to be split, stopped or killed."""

    def __init__(self, kernel, _matrix, nodes=100):
        self._kernel, self._nodes = kernel, nodes

    def __getattr__(self, name):
        return getattr(self._kernel, name)

    def advance(self, budget, listing):
        time.sleep(0.001)
        return self._kernel.advance(self._nodes, listing)


class Stuck:
    """A worker's service that is never heard from again."""

    def start_up(self):
        print("stuck", file=sys.stderr, flush=True)
        time.sleep(1000)


def stuck_in_native_code(_news):
    """A child's work, which lets no other thread of Python run for some minutes."""
    print("stuck", file=sys.stderr, flush=True)
    yield sum(repeat(0, 10**11))


def wrapped(wrapper=Throttled, **keywords):
    """A context in which every tree search has this around its kernel."""
    make, wrapper = TreeSearch.__init__, partial(wrapper, **keywords)
    return patch.object(TreeSearch, "__init__", partialmethod(make, wrapper=wrapper))


def job_of(question, **keywords):
    return job_for(question, Settings(**keywords))


def alone(job, name):
    """The job with one row of its table left to apply. Tables that this nests stay whole."""

    def lone(row):
        def make(inner):
            return row.make(inner._replace(table=job.table))

        return row._replace(make=make, applies=lambda _: row.name == name, waits=False)

    return job._replace(table=[*map(lone, job.table)])


def leaving_out(*names):
    """A context in which these entrants take no part."""
    make = Portfolio.__init__

    def without(portfolio, job):
        make(portfolio, job._replace(table=[row for row in job.table if row.name not in names]))

    return patch.object(Portfolio, "__init__", without)


def stats_of(verb, *arguments, **keywords):
    observer = dancing.Observer(keywords.pop("progress", None))
    verb(*arguments, progress=observer, **keywords)
    return observer.stats()


def python(*arguments, **options):
    """Start Python on this checkout, with text pipes."""
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | options.pop("env", {})
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)], env=environment, text=True, **pipes | options
    )
