"""What users see of the scheduler: who ran, on which cores, and for how much longer."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import dancing
from dancing import tuning
from dancing.methods.method import Turn
from dancing.methods.tree import TreeSearch
from dancing.parallel import workers
from dancing.puzzles import kit, sudoku
from dancing.runtime import clock
from dancing.search.questions import Count
from tests.cli.running import run
from tests.search.samples import (
    QUEENS,
    dominoes,
    job_of,
    listed,
    odd_pairs,
    queens,
    stats_of,
    wrapped,
)


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(workers, "usable_cores", lambda: 3)
    monkeypatch.setattr(tuning, "LONG_SEARCH", 0.01)
    start = workers.Workers.open

    def ready(*arguments):  # or else a small search may be over before they have started
        pool = start(*arguments)
        with suppress(dancing.Error):
            while not pool.idle:
                pool.collect(1)
        return pool

    monkeypatch.setattr(workers.Workers, "open", ready)


def test_the_lines_of_the_methods_add_up_and_name_the_winner(tmp_path):
    saved = tmp_path / "saved"
    with pytest.raises(dancing.Incomplete) as stopped:
        dancing.count(dominoes(16), kernel="plain", timeout=0.05, checkpoint=saved)
    stats = stats_of(dancing.count, dominoes(16), checkpoint=saved)
    lines = {line.name: line for line in stats.methods}
    assert lines["earlier runs"].nodes == stopped.value.stats.nodes > 0
    assert [name for name, line in lines.items() if line.outcome == "answered"] == ["merging"]
    assert lines["tree"].outcome == "stopped"


def test_no_time_is_left_off_the_lines(ticking):
    began = clock.clock()
    stats = stats_of(dancing.count, queens(9), kernel="plain")
    assert sum(line.seconds for line in stats.methods) == pytest.approx(clock.clock() - began, 0.05)


def test_the_command_shows_each_method():
    result = run("queens -n 9 --distinct --json -z")
    lines = result.records[-1]["methods"]
    assert [*lines[0]] == ["name", "seconds", "nodes", "outcome"]
    assert {"burnside", "burnside/tree"} <= {line["name"] for line in lines}
    assert sum(line["nodes"] for line in lines) == result.records[-1]["nodes"]
    assert result.err.count("method:") == len(lines)


@pytest.mark.parametrize("attempt", range(3))
def test_workers_that_are_asked_for_get_work(attempt):
    summary = run("sudoku -n 4 -j 3 --json").records[-1]
    assert summary["solutions"] == 288
    assert summary["subsearches"] >= 3 and summary["messages"] >= 1


def test_adaptive_workers_join_a_long_search_and_lose_nothing(three_cores):
    with wrapped(), dancing.solutions(queens(9), workers="adaptive") as found:
        assert sorted(solution.options for solution in found) == listed(queens(9))
    assert found.stats.messages > 0


def test_adaptive_workers_stay_out_of_a_short_search():
    assert stats_of(dancing.count, queens(6), workers="adaptive").subsearches == 0


@pytest.mark.parametrize(("cores", "memory"), [(1, None), (3, 1000)])
def test_adaptive_workers_need_cores_and_memory(three_cores, monkeypatch, cores, memory):
    monkeypatch.setattr(workers, "usable_cores", lambda: cores)
    with wrapped():
        stats = stats_of(
            dancing.count, queens(9), workers="adaptive", memory=memory, kernel="plain"
        )
    assert (stats.solutions, stats.subsearches) == (QUEENS[9], 0)


@pytest.mark.parametrize(
    ("flags", "joined"), [("", True), ("-j 0", False), ("--seed 1 --limit 300", False)]
)
def test_the_command_takes_the_cores_unless_told_otherwise(three_cores, flags, joined):
    with wrapped():
        summary = run("queens -n 9 --exhaustive --json", *flags.split()).records[-1]
    assert ("subsearches" in summary) == joined


def test_an_unsound_estimate_is_not_shown():
    reports = []
    with pytest.raises(dancing.Incomplete):
        dancing.count(odd_pairs(31), kernel="links", timeout=1.2, progress=reports.append)
    assert reports and {(report.share, report.seconds_left) for report in reports} == {(0, None)}


def test_an_estimate_that_never_comes_true_is_not_shown(ticking, monkeypatch):
    monkeypatch.setattr("dancing.methods.tree.TreeSearch.seconds_left", lambda _: 2.0)
    reports = []
    with pytest.raises(dancing.Incomplete):
        dancing.count(odd_pairs(31), kernel="plain", timeout=10, progress=reports.append)
    assert {report.seconds_left for report in reports if report.stats.seconds > 4} == {None}


def test_generators_work_on_an_executor():
    with ThreadPoolExecutor(2) as executor:
        found = [*map(str, sudoku.generate(5, n=4, seed=1, executor=executor))]
    assert found == [*map(str, sudoku.generate(5, n=4, seed=1))]


def dies_once(place):
    if not place.exists():
        place.touch()
        os._exit(1)
    return place.name


def test_deaths_do_not_add_up_over_a_long_run(tmp_path):
    names = [*map(str, range(7))]
    assert [*kit.map_in_order(dies_once, map(tmp_path.joinpath, names), workers=2)] == names


def test_a_search_goes_on_alone_if_adaptive_workers_cannot_start(three_cores, monkeypatch):
    def refuse(*_):
        raise BlockingIOError(11, "Resource temporarily unavailable")

    monkeypatch.setattr("dancing.parallel.processes.Worker", refuse)
    with wrapped():
        assert dancing.count(queens(9), workers="adaptive", exhaustive=True) == QUEENS[9]
    with pytest.raises(dancing.Error, match="cannot start worker 1 of 2"):
        dancing.count(queens(9), workers=2)


def test_later_workers_that_are_slow_to_start_hold_nothing_up(monkeypatch):
    monkeypatch.setattr("dancing.parallel.processes.Pool.collect", lambda *_: None)
    job = job_of(Count(queens(9)), workers=2)
    job.workers.messages = 1  # another method's workers have had work
    tree = TreeSearch(job)
    assert any(tree.advance(Turn(0.01)).done for _ in range(10_000))
