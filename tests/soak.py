"""Random problems against brute force, for as long as you like: `make soak`.

Each problem goes to one question and one method, both drawn at random. Most go straight through a
verb. The rest go through the contract, whose splits, stops and resumptions cost ten times as much.
A failure is shrunk, and printed with the seed that repeats it.

`--size large` runs `tests/soak_large.py` instead, which needs OR-Tools. With `--weights`, problems
of either size have weights and repeats. `--size symmetric` tries `fixed_by` and groups' orders.
"""

import argparse
import random
import sys
import traceback
import warnings
from collections import Counter
from unittest.mock import patch

import dancing
from dancing.cli.spelling import spell_option
from dancing.model.reasons import plain_reason
from dancing.planning.plan import SOLVERS
from dancing.runtime.loading import compile_all
from tests import soak_large
from tests.methods import test_contract as contract
from tests.methods.counting import test_fixed
from tests.search.samples import listed
from tests.support import brute_force, without_children
from tests.test_conflicts import assert_least

_CONTRACT_SHARE = 0.04


def _kernel(problem, rng, *solvers):
    return rng.choice([None, *contract.kernels_for(problem), *solvers])


def count(problem, expected, rng):
    assert dancing.count(problem, kernel=_kernel(problem, rng)) == len(expected)


def solutions(problem, expected, rng):
    keywords = {"kernel": _kernel(problem, rng), "seed": rng.choice((None, rng.getrandbits(9)))}
    assert listed(problem, **keywords) == expected


def solve(problem, expected, rng):
    found = dancing.solve(problem, kernel=_kernel(problem, rng, *SOLVERS))
    assert found.options in expected if expected else found is None


def cheapest(problem, expected, rng):
    costs, k = (
        sorted(dancing.Solution(problem, cover).cost for cover in expected),
        rng.randint(1, 3),
    )
    found = dancing.cheapest(problem, k, kernel=_kernel(problem, rng))
    assert [each.cost for each in found] == costs[:k]
    assert len({each.options for each in found} & {*expected}) == len(found)


def nearly_cheapest(problem, expected, rng):
    """From a hint that may be a solution, or any options at all."""
    stray = [k for k in range(problem.option_count) if rng.random() < 0.3]
    gap, hint = rng.choice((0, 0.1, 0.5)), rng.choice([stray, *expected[:1]])
    seen = []
    found = dancing.cheapest(problem, gap=gap, hint=hint, progress=seen.append)
    assert bool(found) == bool(expected)
    for best in found:
        least = min(dancing.Solution(problem, cover).cost for cover in expected)
        assert best.options in expected and seen[-1].bound <= least
        assert float(best.cost - least) <= gap * float(abs(best.cost)) + 1e-9


def by_cost(problem, expected, rng):
    costs = sorted(Counter(dancing.Solution(problem, cover).cost for cover in expected).items())
    assert [*dancing.count_by_cost(problem, kernel=_kernel(problem, rng)).items()] == costs


def by_option(problem, expected, rng):
    holders = [sum(k in cover for cover in expected) for k in range(problem.option_count)]
    assert dancing.count_by_option(problem, kernel=_kernel(problem, rng)) == holders


def conflict(problem, expected, rng):
    assert_least(problem, dancing.conflict(problem))


def checker(problem, expected, rng):
    """On a solution, with an option or two added or dropped."""
    options = list(rng.choice(expected or [()]))
    options += rng.choices(
        range(problem.option_count), k=min(problem.option_count, rng.randint(0, 2))
    )
    options = rng.sample(options, max(len(options) - rng.randint(0, 1), 0))
    assert bool(dancing.check(problem, options)) == (tuple(sorted(options)) not in expected)
    assert not (expected and plain_reason(problem))


_VERBS = {count: 6, solutions: 6, solve: 4, cheapest: 3, conflict: 1, checker: 1}  # how often
_VERBS |= {nearly_cheapest: 1, by_cost: 1, by_option: 1}


def fails(check, problem, seed):
    try:
        check(problem, brute_force(problem), random.Random(seed))
    except Exception:
        return traceback.format_exc()
    return None


def without(problem, dropped):
    """The problem less one option; which is only ruled out, where its number matters."""
    if problem._symmetries or problem.included or problem.excluded:
        return problem if dropped in problem.included else problem.restrict(exclude=[dropped])
    builder = dancing.Builder()
    for item, times in problem.bounds.items():
        builder.primary(item, times=times)
    builder.secondary(*problem.secondary)
    for number in {*range(problem.option_count)} - {dropped}:
        items, colors, cost, _ = option = problem.option(number)
        builder.option(
            items, colors=colors, weights=option.weights, repeat=option.repeat, cost=cost
        )
    with warnings.catch_warnings(action="ignore"):
        return builder.build()


def shrunk(check, problem, seed):
    for number in reversed(range(problem.option_count)):
        if fails(check, smaller := without(problem, number), seed):
            problem = smaller
    return problem


def soak(first, problems, weighted=False):
    """The first failure, shrunk, in words; or None."""
    tally, answer_alone = Counter(), contract.answer_alone

    def noted(*arguments, **keywords):
        if answer := answer_alone(*arguments, **keywords):
            tally[answer.answered_by] += 1
        return answer

    with without_children(), patch.multiple(contract, MOST_METHODS=1, answer_alone=noted):
        for seed in range(first, first + problems):
            rng = random.Random(seed)
            (check,) = rng.choices([*_VERBS], _VERBS.values())
            check = rng.choice(contract.CHECKS) if rng.random() < _CONTRACT_SHARE else check
            if fails(check, problem := contract.problem_for(check, rng, weighted), seed):
                problem = shrunk(check, problem, seed)
                options = [spell_option(problem, k) for k in range(problem.option_count)]
                facts = problem.bounds, *options, f"with {problem.included}, not {problem.excluded}"
                lines = "\n".join(map(str, facts))
                return f"seed {seed}, {check.__name__}:\n{lines}\n{fails(check, problem, seed)}"
            tally[check.__name__] += 1
            if (seed - first + 1) % 50_000 == 0:
                print(f"{seed - first + 1:,} so far", flush=True)
    print(f"{problems:,} problems, none wrong:", dict(sorted(tally.items())))
    return None


def soak_fixed(first, problems, weighted=False):
    """These problems always have their share of weights."""
    with without_children(), patch.multiple(contract, MOST_METHODS=1):
        for seed in range(first, first + problems):
            try:
                test_fixed.check(seed)
            except Exception:
                return f"seed {seed}:\n{traceback.format_exc()}"
    print(f"{problems:,} problems, none wrong")
    return None


_SIZES = {
    "small": (soak, 1_000_000),
    "large": (soak_large.soak, 20_000),
    "symmetric": (soak_fixed, 20_000),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=_SIZES, default="small")
    parser.add_argument("--problems", type=int, help="a million small ones, or else 20,000")
    parser.add_argument("--weights", action="store_true")
    parser.add_argument("--seed", type=int, default=random.randrange(2**48))
    arguments = parser.parse_args()
    print(f"seed {arguments.seed}", flush=True)
    compile_all(compilers=2)
    run, problems = _SIZES[arguments.size]
    sys.exit(run(arguments.seed, arguments.problems or problems, arguments.weights))
