"""Other solvers and proofs by weights: their answers, and the children that they work in."""

import json
import random
import signal
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dancing
from dancing.kernels.task import root_path
from dancing.methods.ledger import Ledger
from dancing.methods.method import Report, Turn
from dancing.methods.outside import clauses, linear, method, weights
from dancing.methods.outside.cuts import with_cuts
from dancing.methods.outside.instance import Instance
from dancing.methods.outside.proof import Proof
from dancing.methods.tree import TreeSearch
from dancing.planning.plan import SOLVERS
from dancing.search.questions import Listing
from tests.bench import hard_problems
from tests.cli.running import run
from tests.search.samples import (
    children,
    is_gone,
    job_of,
    listed,
    python,
    queens,
    stats_of,
    wait_until,
)
from tests.support import (
    OwnSteps,
    brute_force,
    problems,
    random_problem,
    restricted,
    weighted_problem,
    without_children,
)

each_solver = pytest.mark.parametrize("solver", SOLVERS)
freezing = pytest.mark.skipif(sys.platform == "win32", reason="it has no signal to freeze a child")


@pytest.fixture
def hard(tmp_path):
    def read(name):
        (file := tmp_path / f"{name}.dlx").write_text(hard_problems.text(name, 0))
        return dancing.read(file)

    return read


@pytest.fixture
def idle_tree(monkeypatch):
    """So that it is another method that answers, however quick the tree may become."""
    monkeypatch.setattr(TreeSearch, "advance", lambda _, turn: time.sleep(turn.seconds) or Report())


@each_solver
@given(st.integers(0, 2**32))
def test_a_forced_solver_lists_what_brute_force_does(solver, seed):
    rng = random.Random(seed)
    problem = restricted(rng.choice((random_problem, weighted_problem))(rng, options=8), rng)
    with without_children():
        assert listed(problem, kernel=solver, seed=rng.choice((None, seed))) == brute_force(problem)


@pytest.mark.parametrize("largest_counter", [0, 1000])
@pytest.mark.parametrize(("times", "count"), [(1, 9), ((0, 1), 10), (2, 36), ((7, 8), 45)])
def test_items_with_many_options_are_encoded_exactly(times, count, largest_counter):
    builder = dancing.Builder()
    builder.primary("a", times=times)
    for _ in range(9):
        builder.option("a")
    with without_children(), patch.object(clauses, "_LARGEST_COUNTER", largest_counter):
        assert dancing.count(builder.build(), kernel="cadical") == count


@given(st.lists(st.integers(1, 40) | st.integers(1, 10**8), max_size=7), st.data())
def test_weights_are_encoded_exactly(amounts, data):
    sums = [sum(some) for some in product(*((0, amount) for amount in amounts))]
    near = st.builds(
        lambda total, off: max(total + off, 0), st.sampled_from(sums), st.integers(-1, 1)
    )
    least, most = sorted(data.draw(st.tuples(near, near)))
    problem = knapsack(amounts, (least, most))
    with without_children():
        assert dancing.count(problem, kernel="cadical") == sum(least <= x <= most for x in sums)


def knapsack(amounts, times):
    builder = dancing.Builder()
    builder.primary("a", times=times)
    for amount in amounts:
        builder.option([], weights={"a": amount})
    with warnings.catch_warnings(action="ignore"):
        return builder.build()


@given(st.integers(0, 2**32))
def test_every_solution_obeys_the_cuts(seed):
    rng = random.Random(seed)
    problem = weighted_problem(rng, repeats=False) if seed % 2 else random_problem(rng)
    instance = Instance(problem._matrix, root_path(problem))
    rows = with_cuts(linear.all_rows(instance), instance)
    for solution in brute_force(problem):
        assert rows.allow(instance.variables(np.isin(instance.options, solution)))


@pytest.mark.parametrize("clashing", [False, True])
def test_too_many_exams_for_the_slots_are_refuted_at_the_root(clashing):
    """Any two of 13 clash, or no three of 25 fit a room; though on average there is room."""
    builder, exams, slots = dancing.Builder(), range(13 if clashing else 25), range(12)
    builder.primary(*exams)
    builder.primary(*(("seats", slot) for slot in slots), times=(0, 100))
    pairs = list(combinations(exams, 2)) * clashing
    builder.secondary(*product(pairs, slots))
    for exam, slot in product(exams, slots):
        clashes = [(pair, slot) for pair in pairs if exam in pair]
        builder.option([exam, *clashes], weights={("seats", slot): 34 + exam % 7})
    stats = stats_of(dancing.count, builder.build(), kernel="highs", timeout=50)
    assert (stats.solutions, stats.complete) == (0, True)


@each_solver
def test_a_forced_solver_answers_from_a_child_and_is_named(solver):
    before = children()
    assert listed(queens(6), kernel=solver) == listed(queens(6))
    stats = stats_of(dancing.count, queens(3), kernel=solver)
    assert (stats.solutions, stats.complete, stats.kernel) == (0, True, solver)
    assert children() <= before


def test_a_forced_solver_refuses_what_it_cannot_do():
    with pytest.raises(dancing.InputError, match="cadical can only solve, count"):
        dancing.sample(queens(4), 1, kernel="cadical")
    with pytest.raises(dancing.InputError, match=r"choose plain, .*, highs$"):
        dancing.cheapest(queens(4), kernel="cadical")
    with patch.object(method, "_MOST_ENTRIES", 9), pytest.raises(dancing.Error, match="9 entries"):
        dancing.solve(queens(4), kernel="highs")


@settings(max_examples=30)
@given(problems(options=7))
def test_the_word_of_highs_is_not_taken_for_there_being_none(problem):
    with without_children(), patch.object(linear, "is_solved", lambda _: False):
        assert listed(problem, kernel="highs") == brute_force(problem)


def test_a_wrong_solution_is_never_passed_on():
    wrong = patch.object(Instance, "solution", lambda *_: np.array([0], np.int32))
    with without_children(), wrong, pytest.raises(dancing.Error, match="covered 0 times"):
        dancing.solve(queens(4), kernel="cadical")


@pytest.mark.parametrize("keywords", [{}, {"workers": 3}, {"executor": ThreadPoolExecutor(1)}])
def test_a_roster_needs_no_flag(hard, keywords):
    problem, before = hard("roster-10"), children()
    found = listed(problem, limit=3, timeout=50, **keywords)
    assert len(set(found)) == 3 and not any(dancing.check(problem, each) for each in found)
    assert children() <= before


@pytest.mark.parametrize("workers", [0, 2])
def test_hard_cases_among_easy_ones_need_no_flag(hard, workers):
    problem, before = hard("roster-10"), children()
    whole = list(dancing.solve(problem).options)
    cases = [whole, [], [0, 1], whole[:3], whole]
    answers = list(dancing.solve_each(problem, cases, workers=workers, timeout=50))
    assert [count for count, _ in answers] == [1, 2, 0, 2, 1]
    for case, (count, first) in zip(cases, answers, strict=True):
        assert not count or not dancing.check(problem.restrict(case), first)
    assert children() <= before


def test_merging_proves_that_there_is_none(hard, idle_tree):
    with patch.object(method, "_MOST_ENTRIES", 0):
        assert dancing.solve(hard("mutilated-6"), timeout=50) is None


@pytest.mark.parametrize(
    "verb",
    [dancing.solve, dancing.count, dancing.cheapest, listed, lambda p: dancing.sample(p, 1)],
)
def test_every_verb_gains_from_weights(hard, verb):
    assert not verb(hard("langford-21"))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (
            "noroster-10",
            "must weigh at least 6, but no option weighs more than 0, when each of the",
        ),
        ("mutilated-6", "must weigh at least 2, but no option weighs more than 0"),
        ("langford-6", "but every option weighs an even amount"),
    ],
)
def test_the_command_gives_the_reason(hard, tmp_path, name, words):
    hard(name)
    ran = run("solve", tmp_path / f"{name}.dlx", "--json")
    assert words in ran.err
    assert json.loads(ran.out)["complete"]


@pytest.mark.parametrize(
    ("looks_to_start", "looks_to_answer", "found"),
    [(5000, 0, True), (0, 5000, False), (50_000, 0, False)],
)
def test_time_for_a_proof_begins_when_the_child_has_started(
    hard, ticking, looks_to_start, looks_to_answer, found
):
    class Slow(OwnSteps):
        looks = 0

        def step(self, news, seconds):
            self.looks += 1
            self.ready = self.looks > looks_to_start
            answers = self.looks > looks_to_start + looks_to_answer
            return super().step(news, seconds) if answers else []

    with patch("dancing.parallel.child.Child", Slow):
        assert (dancing.explain(hard("mutilated-6"), timeout=1) is not None) == found


@pytest.mark.parametrize(
    ("times", "words"),
    [(33, "must weigh 33, but every option weighs an even amount"), (39, "add up to only 38")],
)
def test_a_proof_counts_the_weights_of_entries(times, words):
    problem = knapsack([6, 8, 12, 12], times)
    instance = Instance(problem._matrix, root_path(problem))
    argument = next(filter(None, weights.work(instance, []))).argument(problem)
    assert words in argument
    assert argument.endswith("every item weighs 1, for each time that it is covered")


@given(st.integers(0, 2**32), st.data())
def test_no_weights_prove_a_falsehood(seed, data):
    rng = random.Random(seed)
    problem = weighted_problem(rng, repeats=False) if seed % 2 else random_problem(rng)
    size = problem._matrix.item_count
    amounts = np.array(data.draw(st.lists(st.integers(-2, 2), min_size=size, max_size=size)), int)
    for modulus in (0, 2, 3) if brute_force(problem) else ():
        assert Proof(amounts, modulus).argument(problem) is None


@pytest.mark.parametrize("modulus", [2, 3, 4, 8])
@given(st.lists(st.sets(st.integers(0, 3), min_size=1), max_size=6))
def test_elimination_finds_a_proof_whenever_there_is_one(modulus, options):
    problem = dancing.Problem.from_options(options, primary=range(4))
    every = np.array(list(product(range(modulus), repeat=4)))
    fitting = np.all([every[:, [*option]].sum(axis=1) % modulus == 0 for option in options], axis=0)
    exists = (fitting & (every.sum(axis=1) % modulus > 0)).any()
    found = weights._eliminate(Instance(problem._matrix, root_path(problem)), modulus)
    assert (found is not None) == exists
    assert found is None or Proof(found, modulus).argument(problem)


def cadical_on(problem, **keywords):
    job = job_of(Listing(problem), **keywords)
    return method.Cadical(job._replace(ledger=Ledger(problem.option_count)))


def test_crashes_cost_only_their_share(hard):
    problem, before, killed = hard("mols-6"), children(), set()

    def kill_them(_):
        for child in children() - before - killed:
            killed.add(child)
            child.kill()
        if len(killed) >= 3:
            found.close()

    found = dancing.solutions(hard("edges-12"), progress=kill_them, timeout=50)
    assert list(found) == [] and len(killed) >= 3
    ending = "ended with status" if sys.platform == "win32" else "killed by signal 9"
    with pytest.raises(dancing.Error, match=f"cadical cannot answer: {ending}"):
        solver = cadical_on(problem, kernel="cadical")
        while True:
            solver.advance(Turn(0))
            for child in children() - before:
                child.kill()


@freezing
def test_a_child_is_frozen_between_its_turns(hard):
    problem, before = hard("langford-21"), children()
    solver = cadical_on(problem)
    while not (solver._child and solver._child._stepping):
        solver.advance(Turn(0.01))
    [child] = children() - before
    wait_until(lambda: child.status() == psutil.STATUS_STOPPED)
    solver.advance(Turn(0, background=True))
    wait_until(lambda: child.status() != psutil.STATUS_STOPPED)
    solver.close()
    assert is_gone(child)


@freezing
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_no_child_outlives_the_command(hard, tmp_path, number):
    hard("edges-12")
    with python("-m", "dancing", "solve", tmp_path / "edges-12.dlx", "--limit", 1) as process:
        stopped = psutil.STATUS_STOPPED
        wait_until(lambda: any(each.status() == stopped for each in children(process.pid)))
        family = children(process.pid)
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: all(map(is_gone, family)))


def test_a_checkpoint_passes_between_solvers_and_the_tree(tmp_path):
    problem, saved, found = queens(10), tmp_path / "saved", []
    runs = [
        ("cadical", 3),
        ("highs", 2),
        ("links", 50),
        ("cadical", 5),
        (None, 400),
        ("highs", None),
    ]
    for kernel, limit in runs:  # by the last, the tree has found too many for a solver to go on
        found += listed(problem, kernel=kernel, limit=limit, checkpoint=saved)
    assert sorted(found) == listed(problem, exhaustive=True)
