"""Each forced method against brute force, on random problems with colours, bounds and restrictions.

A solver lists up to LIMIT solutions, so most runs end in a proof that there is no more. Weights
must never refute a problem that has a solution. One problem in 100 goes to real child processes;
for the rest, the same code runs in this one, which is ten times as quick.
"""

import random
import sys
from collections import Counter
from contextlib import closing, nullcontext

import dancing
from dancing.methods.method import Turn
from dancing.methods.outside.method import Weights
from dancing.planning.plan import SOLVERS
from dancing.search.questions import Listing
from tests.search.samples import job_of
from tests.support import brute_force, random_problem, restricted, without_children

LIMIT = 6


def is_refuted(problem):
    with closing(Weights(job_of(Listing(problem)))) as weights:
        while not ((report := weights.advance(Turn(1))).done or report.gave_up):
            pass
    return report.done


def main(total=10_000):
    tally = Counter()
    for seed in range(total):
        rng = random.Random(seed)
        problem = restricted(random_problem(rng, options=10), rng)
        expected = set(brute_force(problem))
        tally["without a solution"] += not expected
        with without_children() if seed % 100 else nullcontext():
            for solver in SOLVERS:
                found = [x.options for x in dancing.solutions(problem, kernel=solver, limit=LIMIT)]
                right = len(found) == len({*found} & expected) == min(len(expected), LIMIT)
                tally[f"{solver} wrong"] += not right
            refuted = is_refuted(problem)
        tally["weights wrong"] += refuted and bool(expected)
        tally["refuted by weights"] += refuted
    for name, count in {"problems": total, **tally}.items():
        print(f"{name:20}{count:7,}")
    return any(count for name, count in tally.items() if name.endswith("wrong"))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
