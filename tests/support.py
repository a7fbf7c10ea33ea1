"""What the tests share: random problems, brute force, and the folder of real files."""

import random
import warnings
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import strategies as st

import dancing

FIELD = Path(__file__).parents[2] / "shared" / "field"
needs_field = pytest.mark.skipif(not FIELD.is_dir(), reason="the folder of real files is missing")


class OwnSteps:
    """Stands in for a child, at a small part of the cost."""

    ready = True

    def __init__(self, work):
        self._steps = work(news := [])
        self._news = news

    def step(self, news, seconds):
        self._news += news()
        return [next(self._steps, None)]

    def pause(self):
        pass

    def close(self):
        self._steps.close()


def forcing_large_groups(rng):
    """A context in which a group may count as large however small it is, and merging may stop."""
    stack = ExitStack()
    for name, values in [
        ("symmetry.canoniser._MOST_FOR_PRUNING", (1, 1, 64)),
        ("model.found._FEW", (1, 1, 1000)),
        ("symmetry.classifier._MOST_REMEMBERED", (0, 1000)),
        ("methods.symmetric.frontier.MOST_NODES", (2, 5, 1000)),
    ]:
        stack.enter_context(patch(f"dancing.{name}", rng.choice(values)))
    return stack


def without_children():
    """A context in which other solvers work in this process."""
    return patch("dancing.parallel.child.Child", OwnSteps)


def brute_force(problem):
    """Every solution as a sorted tuple, from trying all subsets that overfill no item."""
    bounds, subsets = problem.bounds, [((), {})]  # each with the uses, or the colour, of its items
    for number in range(problem.option_count):
        option, grown = problem.option(number), []
        usable = number not in problem.excluded and any(item in bounds for item in option.items)
        latest = subsets if usable else []
        for copy in range(option.repeat):
            more = (
                (subset, _with(option, (number, copy), uses, bounds)) for subset, uses in latest
            )
            if not (latest := [((*s, number), uses) for s, uses in more if uses is not None]):
                break
            grown += latest if copy + 1 >= problem.included.count(number) else []
        subsets = grown if number in problem.included else subsets + grown
    needs = [(item, lower) for item, (lower, _) in bounds.items() if lower]
    return sorted(s for s, uses in subsets if all(uses.get(item, 0) >= n for item, n in needs))


def _with(option, own_mark, uses, bounds):
    """The uses of the items with one more copy of an option, or None if it does not fit."""
    uses = dict(uses)
    for item in option.items:
        if item in bounds:
            uses[item] = uses.get(item, 0) + option.weights.get(item, 1)
            if bounds[item][1] is not None and uses[item] > bounds[item][1]:
                return None
        else:
            mark = (option.colors[item],) if item in option.colors else own_mark
            if uses.setdefault(item, mark) != mark:
                return None
    return uses


def least_cost(problem):
    """By SciPy's integer programming, for a problem without colours or repeats."""
    from scipy.optimize import milp

    options = [problem.option(k) for k in range(problem.option_count)]
    bounds = problem.bounds | dict.fromkeys(problem.secondary, (0, 1))
    table = [[(x in each.items) * each.weights.get(x, 1) for each in options] for x in bounds]
    least = [least for least, _ in bounds.values()]
    most = [float("inf") if most is None else most for _, most in bounds.values()]
    costs, exact = [float(option.cost) for option in options], {"mip_rel_gap": 0}
    numbers = range(len(options))
    times = [k in problem.included for k in numbers], [k not in problem.excluded for k in numbers]
    found = milp(
        costs, constraints=(table, least, most), integrality=1, bounds=times, options=exact
    )
    return dancing.Solution(problem, tuple((found.x > 0.5).nonzero()[0])).cost


def random_problem(rng, *, items=5, options=11, colors=True, bounds=True, costs=False):
    """A problem of at most this size, which has solutions more often than not."""
    builder = dancing.Builder()
    primary = [f"p{k}" for k in range(rng.randint(0, items))]
    secondary = [f"s{k}" for k in range(rng.randint(0, 3))]
    bounded = bounds and rng.random() < 0.6
    for item in primary:
        times = sorted((rng.randint(0, 2), rng.randint(0, 3)))
        builder.primary(item, times=tuple(times) if bounded and rng.random() < 0.5 else 1)
    builder.secondary(*secondary)
    for _ in range(max(rng.randint(0, options), rng.randint(0, options))):
        size = rng.choice((0, 1, 1, 1, 1, 1, 2, 2, 2, 3))
        extras = [item for item in secondary if rng.random() < 0.3]
        builder.option(
            rng.sample(primary, min(size, len(primary))) + extras,
            colors={item: rng.choice("rg") for item in extras if colors and rng.random() < 0.7},
            cost=rng.randint(-9, 20) if costs else None,
        )
    with warnings.catch_warnings(action="ignore"):
        return builder.build()


def weighted_problem(rng, *, items=4, options=8, colors=True, costs=False, repeats=True):
    """Likewise, with weights and repeats. Now and then an item counts in millions."""
    builder, scales = dancing.Builder(), {}
    for item in [f"p{k}" for k in range(rng.randint(1, items))]:
        scale = scales[item] = rng.choice((1, 1, 1, 1, 1, 1, 3, 10**6, 10**8))
        least = rng.randint(0, 5)
        most = rng.choice((least, least + 1, least + 4, None if scale < 10**8 else 9))
        times = least * scale, most and most * scale + rng.randrange(scale)
        builder.primary(item, times=times if rng.random() < 0.8 else 1)
    secondary = [f"s{k}" for k in range(rng.randint(0, 2))]
    builder.secondary(*secondary)
    heavy, repeating = rng.choice((0, 0.3, 0.8)), rng.choice((0, 0.2, 0.5)) * repeats
    choices = 1
    for _ in range(max(rng.randint(0, options), rng.randint(0, options))):
        primary = rng.sample([*scales], min(rng.choice((0, *[1] * 9, 2, 2, 2, 2, 3)), len(scales)))
        extras = [item for item in secondary if rng.random() < 0.3]
        weights = {x: rng.randint(2, 4) if rng.random() < heavy else 1 for x in primary}
        repeat = rng.choice((2, 2, 3, 4, 5, 6)) if rng.random() < repeating else 1
        choices *= repeat
        builder.option(
            primary + extras,
            colors={item: rng.choice("rg") for item in extras if colors and rng.random() < 0.7},
            weights={x: w * scales[x] if rng.random() < 0.9 else w for x, w in weights.items()},
            repeat=repeat if choices < 40 else 1,
            cost=rng.randint(-9, 20) if costs else None,
        )
    with warnings.catch_warnings(action="ignore"):
        return builder.build()


def problems(**features):
    """A Hypothesis strategy of `random_problem`s."""
    return st.integers(0, 2**32).map(lambda seed: random_problem(random.Random(seed), **features))


def restricted(problem, rng):
    """With some options ruled out, and some included if they do not clash."""
    numbers = rng.sample(range(problem.option_count), min(rng.randint(0, 3), problem.option_count))
    cut = rng.randint(0, len(numbers))
    again = [k for k in numbers[:cut] if problem.option(k).repeat > 1 and rng.random() < 0.5]
    try:
        return problem.restrict(include=numbers[:cut] + again, exclude=numbers[cut:])
    except dancing.InputError:
        return problem.restrict(exclude=numbers[cut:])
