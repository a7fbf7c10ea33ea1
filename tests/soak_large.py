"""The soak's second size: problems of 30 to 300 items, where brute force is out of reach.

Each is drawn as plain data, a `Model`, from which our problem and CP-SAT's are built apart. One
question goes to CP-SAT and two of our methods. Every solution is checked against the model, and
what any of them proves must agree with what the others have found. One that runs out of time is
still held to its bound.
"""

import math
import multiprocessing
import random
import traceback
import warnings
from collections import Counter, defaultdict
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

import dancing
from dancing.kernels.footprint import TooLarge
from dancing.planning.plan import WEIGHING_KERNELS

_SECONDS = {None: 2, "highs": 2, "cadical": 2, "peer": 5}
_KERNEL_SECONDS = 0.1  # alone, a kernel is done at once or takes far too long
_MOST_LISTED = 5
_KERNELS = ["links", "links", "bitset", "sweep", "plain"]
_WIDE = [None, None, 10**9, 10**9 - 1, 10**7, 10**5]  # upper bounds that cannot bind
_COSTS = [
    lambda rng: rng.randint(1, 100),
    lambda rng: rng.randint(1, 100),
    lambda rng: rng.randint(1, 100),
    lambda rng: rng.randint(-20, 80),
    lambda rng: rng.randint(1, 250_000),
    lambda rng: rng.randint(1, 10**11),
    lambda rng: rng.randint(1, 10 ** rng.randint(1, 11)),
    lambda rng: rng.randint(1, 100) + rng.choice((0, 0, 0, 10**9)),
    lambda rng: rng.randint(1, 100) * 10**9 - rng.randint(0, 9),
    lambda rng: rng.randint(-100, 100) * 10**6 + rng.randint(0, 9),
]


class Model(NamedTuple):
    bounds: dict  # by primary item: the least and the most uses, which may be None
    options: list  # of dicts, from item to colour or None
    costs: list
    weights: dict = {}  # noqa: RUF012  # by option and item, where that is not 1
    repeats: dict = {}  # noqa: RUF012  # by option, likewise


class Answer(NamedTuple):
    """Solutions, and a value that no other goes below: infinity if there is no other."""

    solutions: list
    bound: float


def covering(rng, size):
    """Sets that cover each item at least once, or now and then twice."""
    wide, needs = rng.choice(_WIDE), rng.choice(([1], [1], [1, 1, 1, 2]))
    longest = rng.randint(3, 8)
    lengths = [rng.randint(1, longest) for _ in range(size * rng.randint(2, 6))]
    sets = [rng.sample(range(size), length) for length in lengths]
    holders = Counter(item for items in sets for item in items)
    bounds = {item: (min(rng.choice(needs), holders[item]), wide) for item in range(size)}
    return bounds, [dict.fromkeys(items) for items in sets]


def partition(rng, size):
    """Each item once, by a few partitions that are planted, and options that mislead."""
    options = []
    for _ in range(rng.randint(2, 4)):
        items = sorted(range(size), key=lambda item: item + rng.uniform(0, 8))
        while items:
            options.append(dict.fromkeys(items[: (length := rng.randint(1, 4))]))
            del items[:length]
    options += [_nearby(rng, size) for _ in range(rng.randint(0, size))]
    return dict.fromkeys(range(size), (1, 1)), options


def bounded(rng, size):
    """Bounds of every kind, around the uses of a solution that is planted."""
    options = [_nearby(rng, size) for _ in range(size * rng.randint(1, 3))]
    uses = Counter(item for option in options if rng.random() < 0.3 for item in option)
    bounds = {}
    for item in range(size):
        most = rng.choice((uses[item], uses[item] + 1, uses[item] + 2, rng.choice(_WIDE)))
        bounds[item] = max(uses[item] - rng.choice((0, 0, 1, 9)), 0), most
    return bounds, options


def _nearby(rng, size):
    first = rng.randrange(size)
    return dict.fromkeys((first + step) % size for step in rng.sample(range(9), rng.randint(1, 4)))


def draw(seed):
    """Every fourth is a covering problem. The others may have colours, or a bound out of reach."""
    rng = random.Random(seed)
    size = round(30 * 10 ** rng.random() ** 3)
    if seed % 4 == 0:
        bounds, options = covering(rng, size)
    else:
        secondary = rng.choice((0, size // 10, size // 4))
        bounds, options = rng.choice((partition, bounded))(rng, size - secondary)
        colors, share = rng.choice(([None], [None, "r", "g"], "rg", "rgb")), rng.uniform(0.1, 0.6)
        for option in options if secondary else ():
            if rng.random() < share:
                option[len(bounds) + min(option) * secondary // len(bounds)] = rng.choice(colors)
        if rng.random() < 0.15:
            least = rng.choice((2, 3, 4, 10**9))
            bounds[rng.randrange(len(bounds))] = least, rng.choice((least, None))
    rng.shuffle(options)
    cost = rng.choice(_COSTS)
    return Model(bounds, options, [cost(rng) for _ in options])


def with_weights(model, rng):
    """Some options repeat, and some items have weights and bounds around a solution of those."""
    numbers, share = range(len(model.options)), rng.choice((0, 0.1, 0.5))
    repeats = {k: rng.choice((2, 3, 5, 12)) for k in numbers if rng.random() < share}
    taken = rng.choice((0.1, 0.3))
    planted = {k: rng.randint(1, repeats.get(k, 1)) for k in numbers if rng.random() < taken}
    bounds, weights, share = dict(model.bounds), {}, rng.choice((0.05, 0.3, 1))
    for item in (item for item in model.bounds if rng.random() < share):
        heaviest = rng.choice((2, 4, 12, 1000, 10**6))
        own = {k: rng.randint(1, heaviest) for k in numbers if item in model.options[k]}
        weights |= {(k, item): weight for k, weight in own.items()}
        total = sum(weight * planted.get(k, 0) for k, weight in own.items())
        least = total - rng.choice((0 if share == 1 else total, total // 2, total))
        most = total + rng.choice((0 if share == 1 else heaviest, heaviest, 3 * heaviest))
        bounds[item] = least, rng.choice((most, most, most, None))
    return Model(bounds, model.options, model.costs, weights, repeats)


def problem_of(model):
    builder = dancing.Builder()
    for item, times in model.bounds.items():
        builder.primary(item, times=times)
    builder.secondary(*{item for option in model.options for item in option} - {*model.bounds})
    for k, (option, cost) in enumerate(zip(model.options, model.costs, strict=True)):
        colors = {item: color for item, color in option.items() if color}
        weights = {item: model.weights[k, item] for item in option if (k, item) in model.weights}
        repeat = model.repeats.get(k, 1)
        builder.option([*option], colors=colors, weights=weights, repeat=repeat, cost=cost)
    with warnings.catch_warnings(action="ignore"):
        return builder.build()


def obeys(model, solution):
    if any(times > model.repeats.get(k, 1) for k, times in Counter(solution).items()):
        return False
    uses, totals = defaultdict(list), Counter()
    for number in solution:
        for item, color in model.options[number].items():
            if item in model.bounds:
                totals[item] += model.weights.get((number, item), 1)
            else:
                uses[item].append(color)
    for item, (least, most) in model.bounds.items():
        if not least <= totals[item] <= (math.inf if most is None else most):
            return False
    return all(len(colors) == 1 or (colors[0] and len({*colors}) == 1) for colors in uses.values())


def _seconds(model, who):
    """With weights, what is not soon answered is seldom answered at all."""
    return _SECONDS[who] / (4 if model.weights else 1) if who in _SECONDS else _KERNEL_SECONDS


def cp_sat(model, wanted):
    """The cheapest few. Options that clash over a secondary item are kept apart in pairs."""
    from ortools.sat.python import cp_model

    program, solver = cp_model.CpModel(), cp_model.CpSolver()
    chosen = [program.new_bool_var("") for _ in model.options]
    copies = list(chosen)
    for k, repeat in model.repeats.items():
        copies[k] = program.new_int_var(0, repeat, "")
        program.add(copies[k] >= chosen[k])
        program.add(copies[k] <= repeat * chosen[k])
    users, terms = defaultdict(list), defaultdict(list)
    for k, (option, variable) in enumerate(zip(model.options, chosen, strict=True)):
        for item, color in option.items():
            terms[item].append(copies[k] * model.weights.get((k, item), 1))
            if item not in model.bounds:
                if k in model.repeats and not color:
                    program.add(copies[k] <= 1)
                for other, its_color in users[item]:
                    if not color or color != its_color:
                        program.add_bool_or(~variable, ~other)
            users[item].append((variable, color))
    for item, (least, most) in model.bounds.items():
        uses = cp_model.LinearExpr.sum(terms[item])
        program.add_linear_constraint(uses, least, cp_model.INT_MAX if most is None else most)
    if any(model.costs):
        program.minimize(cp_model.LinearExpr.weighted_sum(copies, model.costs))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = (
        1,
        _seconds(model, "peer"),
    )
    solver.parameters.linearization_level = 2
    solver.parameters.cp_model_presolve = False
    solutions = []
    while len(solutions) < wanted:
        status = solver.solve(program)
        assert status != cp_model.MODEL_INVALID, program.validate()
        if status != cp_model.OPTIMAL:
            return Answer(solutions, math.inf if status == cp_model.INFEASIBLE else -math.inf)
        values = list(map(solver.value, copies))
        solutions.append(tuple(number for number, value in enumerate(values) for _ in range(value)))
        differ = [~x if value else x for x, value in zip(chosen, values, strict=True)]
        for k in model.repeats:
            differ[k] = program.new_bool_var("")
            program.add(copies[k] != values[k]).only_enforce_if(differ[k])
        program.add_bool_or(differ)
    return Answer(solutions, _cost(model, solutions[-1]))


def cheapest(problem, wanted, **keywords):
    try:
        found = dancing.cheapest(problem, wanted, **keywords)
    except dancing.Incomplete as stop:
        bound = -math.inf if stop.bound is None else stop.bound
        return Answer([solution.options for solution in stop.best], bound)
    bound = found[-1].cost if len(found) == wanted else math.inf
    return Answer([solution.options for solution in found], bound)


def listing(problem, wanted, **keywords):
    found = []
    try:
        for solution in dancing.solutions(problem, limit=wanted, **keywords):
            found.append(solution.options)
    except dancing.Incomplete:
        return Answer(found, -math.inf)
    return Answer(found, 0 if len(found) == wanted else math.inf)


def _cost(model, solution):
    return sum(model.costs[number] for number in solution)


def is_proved(model, answer, wanted):
    costs = sorted(_cost(model, solution) for solution in answer.solutions)
    return answer.bound >= (costs[-1] if len(costs) == wanted else math.inf)


def disagreement(model, answers):
    """In words; or None."""
    for name, answer in answers.items():
        if len({*answer.solutions}) < len(answer.solutions):
            return f"{name} gives a solution twice"
        for solution in answer.solutions:
            if not obeys(model, solution):
                return f"{name} gives {solution}, which breaks a rule"
            cost = _cost(model, solution)
            for other, (known, bound) in answers.items():
                if cost < bound and solution not in known:
                    return f"{other} proves {bound} of the rest, but {name} has one at {cost}"
    return None


def trial(seed, peer, tally, weighted=False):
    """Put one problem to two methods and to `peer`, and return their `disagreement`."""
    model, rng = draw(seed), random.Random(~seed)
    model = with_weights(model, rng) if weighted else model
    if seed % 4 == 0 or rng.random() < 0.6:
        ask, wanted, kernels = cheapest, rng.choice((1, 1, 1, 1, 2, 3)), ["highs"]
    else:
        model = model._replace(costs=[0] * len(model.costs))
        ask, wanted, kernels = listing, rng.randint(1, _MOST_LISTED), ["highs", "cadical"]
    problem, answers = problem_of(model), {"peer": peer(model, wanted)}
    for kernel in rng.sample(
        [None, *kernels, rng.choice(WEIGHING_KERNELS if weighted else _KERNELS)], 2
    ):
        seconds = _seconds(model, kernel)
        with suppress(*[TooLarge] * bool(kernel)):  # a forced kernel may refuse
            answers[kernel or "default"] = ask(problem, wanted, kernel=kernel, timeout=seconds)
    for name, answer in answers.items():
        tally[name, is_proved(model, answer, wanted)] += 1
    tally["covering"] += seed % 4 == 0
    tally["with none"] += answers["peer"] == Answer([], math.inf)
    return disagreement(model, answers)


def _serve(pipe):
    with suppress(EOFError):
        while True:
            pipe.send(cp_sat(*pipe.recv()))


def soak(first, problems, weighted=False):
    """The first failure, in words; or None.

    Solvers get real children, since HiGHS can hang on large weights and must then be killed. Those
    are forked, and so are quick, as long as this process has no threads.
    """
    tally, context = Counter(), multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    # In a process of its own, since OR-Tools brings a HiGHS that clashes with ours.
    context.Process(target=_serve, args=(theirs,), daemon=True).start()
    for solver in "optimum", "highs", "cadical", "cores", "weights":
        import_module(f"dancing.methods.outside.{solver}")

    def peer(*asked):
        ours.send(asked)
        return ours.recv()

    with ours:
        for seed in range(first, first + problems):
            try:
                failure = trial(seed, peer, tally, weighted)
            except Exception:
                failure = traceback.format_exc()
            if failure:
                return f"seed {seed}: {failure}"
            if (seed - first + 1) % 1000 == 0:
                print(f"{seed - first + 1:,} so far", flush=True)
    kinds = f"{tally['covering']:,} covering, {tally['with none']:,} with no solution"
    print(f"{problems:,} problems ({kinds}), and no disagreement")
    for name in "peer", "default", "highs", "cadical", *dict.fromkeys(_KERNELS):
        print(f"{name:>8}: {tally[name, True]:,} answers, {tally[name, False]:,} out of time")
    return None
