"""The verbs give the same answers however a search is shared out, and stop when asked."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dancing
from dancing.kernels.task import Task, as_path
from dancing.parallel import processes, worker
from dancing.planning.plan import KERNELS
from dancing.runtime import cores, loading
from tests.search.samples import (
    QUEENS,
    Throttled,
    children,
    dominoes,
    listed,
    odd_pairs,
    queens,
    stats_of,
    wrapped,
)
from tests.support import brute_force, problems

ENDLESS = dominoes(12)


@settings(max_examples=max(1, settings().max_examples // 4))
@given(problems(), st.integers(0, 3), st.sampled_from([0, 1, 2, 3, 50]), st.randoms())
def test_any_workers_and_depth_give_the_brute_force_solutions(problem, workers, depth, rng):
    kernel = rng.choice([None, *KERNELS])
    expected = brute_force(problem)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(worker, "can_fork", lambda: sys.platform == "linux")
        keywords = {"workers": workers, "depth": depth, "kernel": kernel}
        assert listed(problem, **keywords) == expected
        assert dancing.count(problem, **keywords) == len(expected)


@settings(max_examples=max(1, settings().max_examples // 2))
@given(problems(), st.sampled_from([0, 1, 3, 50]))
def test_an_executor_gives_the_brute_force_solutions(problem, depth):
    with ThreadPoolExecutor(2) as executor:
        assert listed(problem, executor=executor, depth=depth) == brute_force(problem)


@pytest.mark.parametrize("workers", [None, 1, 2, 5, "auto"])
def test_dominoes_with_any_number_of_workers(workers):
    found = listed(dominoes(6), workers=workers)
    assert len(found) == len(set(found)) == 6728


def test_workers_in_new_interpreters_agree_with_forked_ones(monkeypatch):
    monkeypatch.setattr(worker, "can_fork", lambda: False)
    assert listed(queens(8), workers=2, kernel="links") == listed(queens(8))


def test_a_single_task_is_split_when_workers_idle(monkeypatch):
    monkeypatch.setattr(processes, "usable_cores", lambda: 8)
    with wrapped(), dancing.solutions(queens(9), workers=3, depth=0, kernel="plain") as found:
        options = sorted(solution.options for solution in found)
    assert options == listed(queens(9))
    assert found.stats.subsearches > 3 <= found.stats.messages


@pytest.mark.parametrize("bounds", [1, (1, 2)])
def test_a_node_with_very_many_children_is_shared_out_in_parts(bounds):
    builder = dancing.Builder()
    builder.primary("a", times=bounds)
    for _ in range(150):
        builder.option("a")
    expected = 150 if bounds == 1 else 150 + 150 * 149 // 2
    with ThreadPoolExecutor(2) as executor:
        assert len(set(listed(builder.build(), executor=executor, kernel="plain"))) == expected


def test_tiny_tasks_make_the_main_process_fork_nearer_the_root():
    stats = stats_of(dancing.count, queens(10), workers=2, depth=50, kernel="plain")
    assert stats.solutions == QUEENS[10]
    assert stats.subsearches < stats.nodes / 10


def test_weights_multiply_counts_of_any_size(monkeypatch):
    heavy = [Task(as_path([]), weight=10**40)]
    monkeypatch.setattr("dancing.symmetry.orbits.weighted_tasks", lambda *_: heavy)
    items = [*queens(8).primary, *queens(8).secondary]
    problem = queens(8).with_symmetries({item: mirrored(*item) for item in items})
    with wrapped():
        assert dancing.count(problem, workers=2, kernel="plain") == 92 * 10**40


def mirrored(line, k):
    return {"row": ("file", k), "file": ("row", k), "up": ("up", k), "down": ("down", -k)}[line]


@pytest.mark.parametrize("workers", [0, 2])
def test_plain_searches_on_while_kernels_compile(monkeypatch, ticking, workers):
    kernels, found, ready = set(), [], loading.ready
    monkeypatch.setattr(
        loading,
        "ready",
        lambda *names, within=0: within > 1 or (len(found) > 100 and ready(*names)),
    )
    with dancing.solutions(dominoes(6), workers=workers, exhaustive=True) as search:
        for solution in search:
            kernels.add(search.stats.kernel)
            found.append(solution.options)
    assert "plain" in kernels and kernels & {"sweep", "bitset"}
    assert sorted(found) == listed(dominoes(6), kernel="plain")


def test_an_executor_is_sent_a_large_problem_only_when_it_asks():
    class Weighing(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            sizes.append(len(arguments[-1]))
            return super().submit(function, *arguments)

    sizes = []
    problem = dancing.Problem.from_options([[k % 2] for k in range(8000)])
    with Weighing(2) as executor:
        found = dancing.count(problem, executor=executor, kernel="links", exhaustive=True)
    assert found == 4000**2
    assert 0 < np.count_nonzero(sizes) < len(sizes) / 2


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("limit", [0, 1, 777])
def test_a_limit_is_exact(workers, limit):
    with dancing.solutions(ENDLESS, limit=limit, workers=workers) as found:
        assert len(set(found)) == limit
    assert (found.stats.solutions, found.stats.complete) == (limit, False)
    assert dancing.count(odd_pairs(20), limit=limit, workers=workers, exhaustive=True) == limit


def test_stats_follow_the_caller_through_a_batch_and_closing_ends_it():
    found = dancing.solutions(ENDLESS)
    loop = iter(found)
    assert len(list(islice(loop, 500))) == found.stats.solutions == 500
    found.close()
    assert list(loop) == []
    assert found.stats.solutions == 500


def test_threads_that_share_a_listing_get_each_solution_once(tmp_path):
    output, interval = tmp_path / "output", sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with dancing.solutions(dominoes(6), output=output) as found, ThreadPoolExecutor(4) as pool:
            shares = list(pool.map(list, [found, iter(found)] * 2))
    finally:
        sys.setswitchinterval(interval)
    assert sorted(each.options for share in shares for each in share) == listed(dominoes(6))
    assert found.stats.solutions == len(output.read_text().splitlines()) == 6728


def test_another_thread_can_close_a_search_that_finds_nothing():
    begun = threading.Event()
    found = dancing.solutions(
        odd_pairs(41), kernel="links", progress=lambda report: report.stats.nodes and begun.set()
    )
    with ThreadPoolExecutor(1) as pool:
        rest = pool.submit(list, found)
        begun.wait()
        assert found.stats.nodes
        found.close()
    assert (rest.result(), found.stats.complete) == ([], False)


def test_the_progress_function_can_close_its_search(tmp_path):
    keywords = {"kernel": "links", "checkpoint": tmp_path / "saved"}
    found = dancing.solutions(odd_pairs(41), progress=lambda _: found.close(), **keywords)
    assert list(found) == []
    assert [path.name for path in tmp_path.iterdir()] == ["saved"]


def test_breaking_out_of_a_bare_loop_stops_the_workers():
    before = children()
    for _ in dancing.solutions(ENDLESS, workers=2, kernel="plain"):
        assert len(children() - before) == 2
        break
    assert children() == before


@pytest.mark.parametrize("workers", [0, 2])
def test_a_search_that_stops_early_never_says_no_solution(workers):
    with pytest.raises(dancing.Incomplete, match="stopped early") as caught:
        dancing.solve(odd_pairs(31), timeout=0.1, workers=workers, kernel="plain")
    assert not caught.value.stats.complete


def test_a_timeout_reaches_a_slow_caller():
    with pytest.raises(dancing.Incomplete) as caught:
        for _ in dancing.solutions(ENDLESS, timeout=0.2, kernel="plain"):
            time.sleep(0.02)
    assert caught.value.stats.solutions < 20


def test_the_same_question_gets_the_same_answer():
    problem = queens(8).restrict(include=[3], exclude=[9])
    assert (
        listed(problem)
        == listed(problem)
        == [s for s in listed(queens(8)) if s[0] == 3 != s[1] != 9]
    )
    assert dancing.solve(odd_pairs(7)) is dancing.solve(odd_pairs(7), workers=2) is None


class Treacherous(Throttled):
    """Fails in any worker that gets as far as option `fatal`."""

    def __init__(self, kernel, matrix, fatal, crash):
        super().__init__(kernel, matrix)
        self._fatal, self._crash, self._doomed = fatal, crash, False

    def start(self, path):
        self._doomed = self._fatal in path
        self._kernel.start(path)

    def advance(self, budget, listing):
        if self._doomed and self._crash:
            os.kill(os.getpid(), signal.SIGTERM)
        elif self._doomed:
            raise MemoryError
        return super().advance(budget, listing)


@pytest.mark.parametrize(("crash", "message"), [(True, "failed on 5 workers"), (False, "Memory")])
def test_a_task_that_keeps_failing_leaves_a_usable_checkpoint(tmp_path, crash, message):
    keywords = {"kernel": "plain", "checkpoint": tmp_path / "checkpoint"}
    with wrapped(Treacherous, fatal=5, crash=crash), pytest.raises(dancing.Error, match=message):
        dancing.count(queens(8), workers=2, **keywords)
    assert dancing.count(queens(8), **keywords) == 92


def test_an_executor_that_is_shut_down_is_a_clear_error():
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.raises(dancing.Error, match="the executor takes no work"):
        dancing.count(queens(6), executor=executor, exhaustive=True)


@pytest.mark.parametrize(
    "keywords",
    [
        {"workers": -1},
        {"workers": "many"},
        {"workers": 10**6},
        {"workers": 1.5},
        {"depth": -1},
        {"limit": -1},
        {"timeout": -1},
        {"timeout": 10**400},
        {"timeout": float("nan")},
        {"kernel": "fast"},
        {"executor": 4},
        {"progress": True},
        {"checkpoint": ""},
        {"checkpoint": "same", "output": "./same"},
    ],
)
def test_bad_keywords_are_refused_at_once(keywords):
    with pytest.raises(dancing.InputError):
        dancing.solutions(ENDLESS, **keywords)


@pytest.mark.parametrize(
    "verb", [dancing.solve, dancing.count, dancing.solutions, dancing.estimate]
)
def test_what_is_no_problem_is_refused(verb):
    with pytest.raises(dancing.InputError, match=r"expected a dancing\.Problem, not list"):
        verb([[1, 2]])


def test_quotas_are_read_from_every_enclosing_control_group(tmp_path):
    for name, text in {
        "membership": "0::/outer/inner\n",
        "outer/inner/cpu.max": "max 100000\n",
        "outer/cpu.max": "250000 100000\n",
        "cpu/cpu.cfs_quota_us": "400000\n",
        "cpu/cpu.cfs_period_us": "100000\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cores._quotas(tmp_path, tmp_path / "membership") == [3, 4]
