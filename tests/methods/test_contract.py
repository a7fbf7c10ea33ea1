"""Every method gives the right answer under any sequence of advance, split, stop and resume.

Each row of each table is tried, so a new one is tried at once. On tiny problems a method may give
up, but none may dawdle, and each must answer some.
"""

import json
import pickle
import random
from collections import Counter
from contextlib import contextmanager
from itertools import count, islice
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dancing
from dancing.methods.method import Entrant, Method, Report, Role, Turn
from dancing.methods.portfolio import Portfolio
from dancing.methods.sample import bucketing, unranking
from dancing.parallel.transport import Outcome, Transport, never
from dancing.parallel.workers import Workers
from dancing.planning import parts
from dancing.planning.plan import KERNELS, WEIGHING_KERNELS
from dancing.runtime import clock
from dancing.search import breakdowns, questions, tables
from dancing.search.cases import as_pairs, read_cases
from tests.methods.counting.boards import symmetric_problem
from tests.methods.counting.designs import least_image, undeclared
from tests.search.samples import alone, job_of
from tests.support import (
    brute_force,
    forcing_large_groups,
    random_problem,
    restricted,
    weighted_problem,
)

FEW = 8  # solutions; other solvers take a millisecond over each
MOST_STOPS, MOST_TURNS = 100, 100_000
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
        if not self._out:
            return None
        ticket, request = self._out.pop(self._rng.randrange(len(self._out)))
        reply = self._rng.choice(self._services).serve(request, never)
        if self._deaths < 2 and self._rng.random() < 0.1:
            self._deaths += 1
            return Outcome(ticket, death="by chance")
        return Outcome(ticket, reply)


def answer_alone(ask, name, rng, **keywords):
    """The question as answered by the method of this name; None if that bows out."""

    def begin():
        question, workers = ask(), {"workers": rng.choice((0, 2)), "depth": rng.randint(0, 3)}
        return question, Portfolio(alone(job_of(question, **workers, **keywords), name))

    question, method = begin()
    # Stops must run out, since some methods save nothing. Cases and estimates are never stopped.
    stops = 0 if question.name in ("each", "estimate") else MOST_STOPS
    (row,) = (row for row in question.table if row.name == name)
    for _ in range(MOST_TURNS):
        if method.report.done or not method._running or (row.apart and method.report.count > FEW):
            break
        report = method.advance(Turn(0, None, question.cutoff))
        question.add(report.found, report.count)
        assert not method._running or (method.seconds_left() or 0) >= 0
        if stops and method._running and rng.random() < 0.1:
            stops -= 1
            if rng.random() < 0.5:
                method.close()
            asked, state = json.loads(json.dumps([question.state(), method.state()]))
            method.close()
            question, method = begin()
            question.restore(asked)
            question.add([], method.restore(state).count)
    else:
        pytest.fail(f"{name} neither answers nor gives up")
    method.close()
    question.answered_by = f"{name} on {method.report.plan.kernel}"
    return question if method.report.done else None


@contextmanager
def erratically(rng):
    looks = count(1)  # each look at this clock ends a slice
    with (
        patch.object(clock, "now", lambda: next(looks) / 1000),
        patch.object(parts, "_TINY", 0),
        patch.object(Workers, "open", lambda _, service: Erratic(service, rng)),
        forcing_large_groups(rng),
    ):
        yield


def kernels_for(problem):
    return WEIGHING_KERNELS if problem.has_multiples else KERNELS


def answers(ask, rng, **keywords):
    """By each method that does not bow out; by the first also on a forced kernel."""
    question = ask()
    table = question.table
    ways = [(table[0].name, rng.choice(kernels_for(question.lowering.problem)))]
    ways += [(row.name, None) for row in table]
    with erratically(rng):
        tried = (
            answer_alone(ask, name, rng, kernel=kernel, **keywords)
            for name, kernel in rng.sample(ways, len(ways))
        )
        found = list(islice(filter(None, tried), MOST_METHODS))
    assert found
    return found


def rows(question):
    return sorted(question.solution(row).options for batch in question.held for row in batch)


def check_count(problem, expected, rng):
    for question in answers(lambda: questions.Count(problem), rng):
        assert question.solutions == len(expected)


def check_by_cost(problem, expected, rng):
    costs = sorted(Counter(dancing.Solution(problem, cover).cost for cover in expected).items())
    memory = rng.choice((None, 1 << 14))
    for question in answers(lambda: breakdowns.CountByCost(problem, memory), rng):
        assert [*question.counts().items()] == costs


def check_by_option(problem, expected, rng):
    holders = [sum(k in cover for cover in expected) for k in range(problem.option_count)]
    memory = rng.choice((None, 1 << 14))
    for question in answers(lambda: breakdowns.CountByOption(problem, memory), rng):
        assert question.counts() == holders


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
            job = job_of(question, limit=wanted, kernel=kernel)
            starts = [(row, rng.choice((-1e-3, 0, 1))) for row in job.table]
            table = [row._replace(set_up=lambda _, start=start: start) for row, start in starts]
            method = Portfolio(job._replace(table=table))
            if saved:
                question.restore(saved[0])
                method.restore(saved[1])
            report = method.report
            quota = report.count + wanted
            while not (report.done or question.held or report.count >= quota):
                report = method.advance(Turn(0, wanted))
                question.add(report.found, report.count)
            if question.held:
                taken += map(question.lowering.options, question.held.popleft())
            method.close()
            saved = json.loads(json.dumps([question.state(), method.state()]))
            done = report.done and not question.held
            assert report.count <= len(expected)
        assert report.count == len(expected)
        assert ask is questions.Count or sorted(taken) == expected


def check_classes(problem, expected, rng):
    group = problem._group()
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
    for question in answers(lambda: questions.Count(problem, True), rng):
        assert question.solutions == len(classes)
    for question in answers(lambda: questions.Listing(problem, True), rng, exhaustive=exhaustive):
        assert sorted(map(least, rows(question))) == classes
        assert {*rows(question)} <= {*expected}


def check_cheapest(problem, expected, rng):
    costs = sorted(dancing.Solution(problem, cover).cost for cover in expected)
    hint = [k for k in range(problem.option_count) if rng.random() < 0.3]
    for question in answers(lambda: questions.Cheapest(problem, 3, hint=hint), rng):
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
    includes += [[k, k] for k in range(problem.option_count) if problem.option(k).repeat > 1]
    for question in answers(
        lambda: questions.Each(problem, read_cases(problem, includes), None), rng
    ):
        pairs = [pair for found in question.held for pair in as_pairs(problem, found)]
        for include, (number, first) in zip(includes, pairs, strict=True):
            fitting = [solution for solution in expected if Counter(include) <= Counter(solution)]
            assert number == len(fitting)
            assert first.options in fitting if fitting else first is None


def check_estimate(problem, expected, rng):
    for question in answers(lambda: questions.Prediction(problem), rng, seed=0):
        assert question.estimate.probes or question.estimate.solutions == len(expected)


CHECKS = [check for name, check in list(globals().items()) if name.startswith("check_")]


def problem_for(check, rng, weighted=False):
    if weighted:
        return restricted(weighted_problem(rng, costs=True), rng)
    if check is check_all_symmetries:
        return undeclared(rng)
    symmetric = check is check_classes or rng.random() < 0.4
    return symmetric_problem(rng)[0] if symmetric else random_problem(rng, costs=True)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("check", CHECKS)
@settings(max_examples=settings().max_examples // 4)
@given(st.integers(0, 2**32))
def test_the_contract(check, weighted, seed):
    rng = random.Random(seed)
    problem = problem_for(check, rng, weighted)
    check(problem, brute_force(problem), rng)


TABLES = {
    check_count: [tables.COUNT],
    check_by_cost: [tables.COUNT_BY],
    check_by_option: [tables.COUNT_BY],
    check_listing: [tables.LIST],
    check_classes: [tables.COUNT_CLASSES, tables.LIST_CLASSES],
    check_all_symmetries: [tables.COUNT_ALL_CLASSES, tables.LIST_ALL_CLASSES],
    check_cheapest: [tables.CHEAPEST],
    check_sample: [tables.SAMPLE],
    check_each: [tables.EACH, tables.EACH_LOWERED],
    check_estimate: [tables.ESTIMATE],
}


def idle_rows(check, problems=300):
    """The names in the check's tables under which none of so many problems is answered."""
    idle = {(id(table), row.name) for table in TABLES[check] for row in table}
    answer = answer_alone

    def noting(ask, name, rng, **keywords):
        if question := answer(ask, name, rng, **keywords):
            idle.discard((id(question.table), name))
        return question

    with patch.dict(globals(), answer_alone=noting):
        for seed in range(problems):
            weighted = check is check_each and seed % 2  # which has a table for repeats
            problem = problem_for(check, rng := random.Random(seed), weighted)
            check(problem, brute_force(problem), rng)
            if not idle:
                break
    return {name for _, name in idle} - {"hint"}  # which only ever hands over covers


@pytest.mark.parametrize("check", TABLES)
def test_every_method_answers_some_problem(check):
    assert idle_rows(check) == set()


def test_every_table_is_tried():
    every = [table for name, table in vars(tables).items() if type(table) is list]
    assert all(any(table in tried for tried in TABLES.values()) for table in every)


@pytest.mark.parametrize("gives_up", [False, True])
def test_a_method_that_does_nothing_fails(gives_up, monkeypatch):
    class Idle(Method):
        def advance(self, turn):
            return Report(gave_up=gives_up)

    table = [*tables.ESTIMATE, Entrant("idle", lambda _: Idle(), Role.ANSWERS)]
    monkeypatch.setattr(questions.Prediction, "table", table)
    monkeypatch.setitem(TABLES, check_estimate, [table])
    monkeypatch.setitem(globals(), "MOST_TURNS", 2000)
    if gives_up:
        assert idle_rows(check_estimate, problems=3) == {"idle"}
    else:
        with pytest.raises(pytest.fail.Exception, match="idle neither answers nor gives up"):
            idle_rows(check_estimate, problems=3)
