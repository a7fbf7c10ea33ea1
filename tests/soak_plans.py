"""Small random searches against brute force, with plans changed and kills dealt at random moments.

    python -m tests.soak_plans --problems 100000

A kill takes the whole search back to its last saved state, or a worker with its slice. Kernels also
run out of memory, and workers are an executor that answers at once, so a seed fixes a run.
"""

import argparse
import itertools
import json
import random
import sys
from collections import Counter
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from unittest.mock import patch

import dancing
from dancing.kernels.footprint import TooLarge
from dancing.kernels.selection import Selected
from dancing.kernels.simplify import simplify
from dancing.kernels.task import root_path
from dancing.kernels.wave_kernel import WaveKernel
from dancing.methods.method import Job, Turn
from dancing.methods.timesheet import Timesheet
from dancing.methods.tree import TreeSearch
from dancing.model.lowering import lower
from dancing.parallel.workers import Workers
from dancing.planning import choice
from dancing.planning.planner import Planner
from dancing.runtime.loading import compile_all
from tests.support import brute_force, random_problem, weighted_problem

RNG = random.Random()
EVENTS = Counter()


def happens(event, chance):
    happening = RNG.random() < chance
    EVENTS[event] += happening
    return happening


class Fickle(Planner):
    """Takes the planner's own steps when it likes, and leads with any plan of any menu."""

    def __init__(self, problem, paths, *arguments):
        self._root, self._settled = root_path(problem), False
        super().__init__(problem, paths, *arguments)
        self._settled = True

    def is_due(self, *_):
        return self._settled and RNG.random() < 0.4

    def step(self):
        if not happens("changes of plan", 0.7):
            return super().step()
        selection = None
        if not self._matrix.has_weights and happens("simplifications", 0.5):
            selection = simplify(self._matrix, self._root, RNG.choice([0, 1, 1]))
        menu = choice.Menu(self._matrix, self._root, self._first, selection)
        plan = next(menu.orders(RNG.choice(self._kernels)))
        self.leader = self._add(RNG.choice([plan, *menu.kinds(plan)]))
        return self._refine(self.leader)


class Halting:
    """Around a kernel: it takes a few nodes at a time, and may run out of memory."""

    def __init__(self, kernel, _matrix):
        self._kernel = inner = kernel
        while isinstance(inner, Selected):
            inner = inner._kernel
        self._frail = isinstance(inner, WaveKernel)

    def __getattr__(self, name):
        return getattr(self._kernel, name)

    def advance(self, budget, listing):
        if self._frail and happens("lacks of memory", 0.05):
            raise TooLarge("no room")
        return self._kernel.advance(RNG.randint(1, 3), listing)


class Mortal(Executor):
    """Its workers die with their work done, but never twice running."""

    num_workers, _died = 2, set()

    def submit(self, call, key, ticket, request, service):
        future, reply = Future(), None
        try:
            reply = call(key, ticket, request, service)
        except dancing.Error as error:
            future.set_exception(error)
            return future
        if request not in self._died and happens("killed workers", 0.1):
            self._died = self._died | {request}
            future.set_exception(OSError("killed"))
        else:
            future.set_result(reply)
        return future


def searched(problem, listing):
    """The count, and the solutions if it is a listing."""

    def resumed(state):
        workers = Workers(executor=Mortal()) if RNG.random() < 0.3 else Workers()
        job = Job(problem, workers, Timesheet(), listing=listing, seed=RNG.choice([None, None, 1]))
        tree = TreeSearch(job, wrapper=Halting)
        tree._opening = RNG.choice([0, 0, 0.1])
        if state:
            tree.restore(json.loads(state))
        return tree

    tree, found, saved = resumed(None), [], (None, 0)
    while not (report := tree.advance(Turn(0.1))).done:
        found += [row for batch in report.found for row in batch.tolist()]
        if RNG.random() < 0.3:
            saved = json.dumps(tree.state()), len(found)
        if happens("killed searches", 0.05):
            tree.close()
            tree, found = resumed(saved[0]), found[: saved[1]]
    return report.count, found + [row for batch in report.found for row in batch.tolist()]


def is_right(seed):
    RNG.seed(seed)
    if RNG.random() < 0.1:
        problem = weighted_problem(RNG, repeats=False)
    else:
        problem = random_problem(RNG, items=6, options=15)
    if problem.option_count and RNG.random() < 0.2:
        problem = problem.restrict(exclude=[RNG.randrange(problem.option_count)])
    if RNG.random() < 0.2:
        problem = problem.branch_first(item for item in problem.primary if RNG.random() < 0.5)
    expected, listing = brute_force(problem), RNG.random() < 0.6
    count, found = searched(lower(problem).problem, listing)
    return count == len(expected) and sorted(map(tuple, found)) == expected * listing


def first_wrong(seeds):
    """With a clock that leaps, so that every slice is a single call of a kernel."""
    looks = itertools.count()
    with ExitStack() as stack:
        stack.enter_context(patch("dancing.runtime.clock.now", lambda: next(looks) * 0.015))
        stack.enter_context(patch("dancing.methods.tree.Planner", Fickle))
        return next((seed for seed in seeds if not is_right(seed)), None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=random.randrange(2**48))
    arguments = parser.parse_args()
    print(f"seed {arguments.seed}", flush=True)
    compile_all(compilers=2)
    if (
        wrong := first_wrong(range(arguments.seed, arguments.seed + arguments.problems))
    ) is not None:
        sys.exit(f"seed {wrong} is wrong")
    print(f"{arguments.problems:,} problems, none wrong:", dict(EVENTS))
