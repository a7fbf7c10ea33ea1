"""Every method gives the right answer under any sequence of advance, split, stop and resume.

The planner's methods for each question are found, not listed, so a new one is tried at once.
"""

import json
import pickle
import random
from contextlib import contextmanager
from itertools import count, islice
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dancing
from dancing.methods.method import Turn
from dancing.methods.sample import bucketing, unranking
from dancing.methods.symmetric import crew
from dancing.parallel.transport import Outcome, Transport, never
from dancing.parallel.workers import Workers
from dancing.planning import parts
from dancing.planning.plan import KERNELS
from dancing.runtime import clock
from dancing.search import questions
from dancing.search.cases import as_pairs, read_cases
from dancing.search.planner import methods_for
from dancing.search.portfolio import Portfolio
from dancing.search.settings import Settings
from tests.methods.counting.boards import symmetric_problem
from tests.methods.counting.designs import least_image, undeclared
from tests.support import brute_force, forcing_large_groups, random_problem

FEW = 8  # solutions; other solvers take a millisecond over each
MOST_STOPS = 100
MOST_METHODS = None  # that answer each question
pytestmark = pytest.mark.usefixtures("childless")


class Erratic(Transport):
    """Hungry workers, so that tasks are split, which reply in any order and sometimes die."""

    shortest_slice = longest_slice = 0.0

    def __init__(self, service, rng):
        self.workers = self.slots = rng.randint(2, 4)
        self._services = [pickle.loads(pickle.dumps(service)) for _ in range(2)]
        self._rng, self._out, self._deaths = rng, [], 0

    @property
    def idle(self):
        return self.slots - len(self._out)

    def submit(self, ticket, request):
        self._out.append((ticket, request))

    def collect(self, timeout):
        ticket, request = self._out.pop(self._rng.randrange(len(self._out)))
        reply = self._rng.choice(self._services).serve(request, never)
        if self._deaths < 2 and self._rng.random() < 0.1:
            self._deaths += 1
            return Outcome(ticket, death="by chance")
        return Outcome(ticket, reply)


def answer_alone(ask, place, kernel, rng):
    """The question as answered by its method at `place`; None if that gives up, or is not there."""

    def begin():
        question, workers = ask(), Workers(rng.choice((0, 2)), depth=rng.randint(0, 3))
        if workers.count:
            workers.open = lambda service: Erratic(service, rng)
        every = methods_for(question, Settings(kernel=kernel), workers)
        alone = every.methods[place : place + 1]
        return question, alone and Portfolio(alone, ledger=every._ledger)

    question, method = begin()
    # Stops must run out, since a gamble saves nothing. Cases and estimates are never stopped.
    stops = 0 if question.name in ("each", "estimate") else MOST_STOPS
    while method and not method.done:
        if method.methods[0].gave_up or (method.methods[0].apart and method.count > FEW):
            return None
        question.add(method.advance(Turn(0, None, question.cutoff)), method.count)
        assert 0 <= method.share() <= 1
        if stops and rng.random() < 0.1:
            stops -= 1
            if rng.random() < 0.5:
                method.close()
            asked, state = json.loads(json.dumps([question.state(), method.state()]))
            method.close()
            question, method = begin()
            question.restore(asked)
            method.restore(state)
            question.add([], method.count)
    if method:
        method.close()
        question.answered_by = f"{method.methods[0].name} on {method.plan.kernel}"
        return question
    return None


@contextmanager
def erratically(rng):
    looks = count(1)  # each look at this clock ends a slice
    with (
        patch.object(clock, "now", lambda: next(looks) / 1000),
        patch.object(parts, "_TINY", 0),
        patch.object(crew, "Pool", lambda service, size: Erratic(service, rng)),
        forcing_large_groups(rng),
    ):
        yield


def answers(ask, rng):
    with erratically(rng):
        places = range(len(methods_for(ask(), Settings(), Workers()).methods))
        ways = [(0, rng.choice(KERNELS)), *((place, None) for place in places)]
        tried = (answer_alone(ask, *way, rng) for way in rng.sample(ways, len(ways)))
        found = list(islice(filter(None, tried), MOST_METHODS))
    assert found
    return found


def rows(question):
    return sorted(tuple(row) for batch in question.held for row in batch.tolist())


def check_count(problem, expected, rng):
    for question in answers(lambda: questions.Count(problem), rng):
        assert question.solutions == len(expected)


def check_listing(problem, expected, rng):
    for question in answers(lambda: questions.Listing(problem), rng):
        assert rows(question) == expected


def check_small_limits(problem, expected, rng):
    """Runs that each take a few solutions, by whichever methods, and resume from the one before."""
    for ask in (questions.Listing, questions.Count) if len(expected) <= 3 * FEW else ():
        saved, taken, done = None, [], False
        while not done:
            question, wanted = ask(problem), rng.randint(1, 3)
            kernel = rng.choice((None, None, "plain", "cadical", "highs"))
            method = methods_for(question, Settings(limit=wanted, kernel=kernel), Workers())
            for gamble in method._gambles:
                gamble.set_up_seconds = rng.choice((-1e-3, 0, 1))
            if saved:
                question.restore(saved[0])
                method.restore(saved[1])
            quota = method.count + wanted
            while not (method.done or question.held or method.count >= quota):
                question.add(method.advance(Turn(0, wanted)), method.count)
            if question.held:
                taken += map(tuple, question.held.popleft().tolist())
            method.close()
            saved = json.loads(json.dumps([question.state(), method.state()]))
            done = method.done and not question.held
            assert method.count <= len(expected)
        assert method.count == len(expected)
        assert ask is questions.Count or sorted(taken) == expected


def check_classes(problem, expected, rng):
    group = questions.Count(problem, distinct=True).group
    images = group.options.tolist() if group else [range(problem.option_count)]

    def least(solution):
        return min(sorted(image[option] for option in solution) for image in images)

    classes = sorted(map(list, {tuple(least(solution)) for solution in expected}))
    for question in answers(lambda: questions.Count(problem, distinct=True), rng):
        assert question.solutions == len(classes)
    for question in answers(lambda: questions.Listing(problem, distinct=True), rng):
        assert sorted(map(least, rows(question))) == classes


def check_all_symmetries(problem, expected, rng):
    least, problem = least_image(problem), problem.with_all_symmetries()
    classes, exhaustive = sorted(set(map(least, expected))), rng.random() < 0.1
    with erratically(rng):
        counted = answer_alone(lambda: questions.Count(problem, True), 0, None, rng)
        listed = answer_alone(lambda: questions.Listing(problem, True, exhaustive), 0, None, rng)
    assert counted.solutions == len(classes)
    assert sorted(map(least, rows(listed))) == classes
    assert {*rows(listed)} <= {*expected}


def check_cheapest(problem, expected, rng):
    costs = sorted(dancing.Solution(problem, cover).cost for cover in expected)
    for question in answers(lambda: questions.Cheapest(problem, 3), rng):
        assert [solution.cost for solution in question.best] == costs[:3]
        assert len({solution.options for solution in question.best} & {*expected}) == len(costs[:3])


def check_sample(problem, expected, rng):
    memory = rng.choice((0, 1 << 20))
    with (
        patch.multiple(unranking, _SMALL_TREE=-1, _PROBES=1),
        patch.multiple(bucketing, _BUCKET_BITS=3, _BUCKETS=8),
    ):
        for question in answers(
            lambda: questions.Sample(problem, 20 * len(expected) + 1, 0, memory), rng
        ):
            assert {solution.options for solution in question.drawn} == set(expected)
            assert question.solutions == len(expected)


def check_each(problem, expected, rng):
    includes = [[], *([option] for option in range(problem.option_count))]
    for question in answers(
        lambda: questions.Each(problem, read_cases(problem, includes), None), rng
    ):
        pairs = [pair for found in question.held for pair in as_pairs(problem, found)]
        for include, (number, first) in zip(includes, pairs, strict=True):
            fitting = [solution for solution in expected if {*include} <= {*solution}]
            assert number == len(fitting)
            assert first.options in fitting if fitting else first is None


def check_estimate(problem, expected, rng):
    for question in answers(lambda: questions.Prediction(problem, 0), rng):
        assert question.estimate.probes or question.estimate.solutions == len(expected)


CHECKS = [check for name, check in list(globals().items()) if name.startswith("check_")]


def problem_for(check, rng):
    if check is check_all_symmetries:
        return undeclared(rng)
    symmetric = check is check_classes or rng.random() < 0.4
    return symmetric_problem(rng)[0] if symmetric else random_problem(rng, costs=True)


@pytest.mark.parametrize("check", CHECKS)
@settings(max_examples=settings().max_examples // 4)
@given(st.integers(0, 2**32))
def test_the_contract(check, seed):
    rng = random.Random(seed)
    problem = problem_for(check, rng)
    check(problem, brute_force(problem), rng)
