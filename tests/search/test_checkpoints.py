import errno
import json
import os
import shutil
from concurrent.futures import Executor, Future
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import pytest

import dancing
from dancing.planning.plan import KERNELS
from tests.search.samples import dominoes, listed, queens

VERSION_1 = Path(__file__).with_name("queens-8.v1.checkpoint")  # of a listing, after 30 solutions
SIX = dominoes(6)


@pytest.fixture
def checkpoint(tmp_path):
    return tmp_path / "checkpoint"


def written(output):
    return sorted(tuple(json.loads(line)["options"]) for line in output.read_text().splitlines())


@pytest.mark.parametrize("kernel", KERNELS)
def test_stopped_at_1000_and_resumed_gives_each_solution_once(checkpoint, tmp_path, kernel):
    files = {"checkpoint": checkpoint, "output": tmp_path / "output"}
    first = listed(SIX, limit=1000, workers=2, kernel="plain", **files)
    with dancing.solutions(SIX, kernel=kernel, **files) as found:
        second = [solution.options for solution in islice(found, 1234)]
    with dancing.solutions(SIX, workers=3, **files) as found:
        third = [solution.options for solution in found]
    assert (len(first), found.stats.solutions, found.stats.complete) == (1000, 6728, True)
    assert sorted(first + second + third) == written(files["output"]) == listed(SIX)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["checkpoint", "output"]


def test_a_resumed_count_returns_its_limit_or_the_truth(checkpoint):
    counts = [
        dancing.count(SIX, limit=limit, checkpoint=checkpoint) for limit in (99, 99, None, 99)
    ]
    assert counts == [99, 99, 6728, 99]


@pytest.mark.parametrize("suffix", [".new", ".lock"])
def test_the_files_beside_a_checkpoint_are_left_alone(checkpoint, suffix):
    output = checkpoint.with_suffix(suffix)
    assert listed(queens(6), checkpoint=checkpoint, output=output) == written(output)


def test_a_batch_that_is_cut_short_is_offered_again(checkpoint):
    with dancing.solutions(SIX, checkpoint=checkpoint) as found:
        offered = found.peek()
    assert (len(offered), found.stats.solutions) == (1, 0)
    assert listed(SIX, checkpoint=checkpoint) == listed(SIX)


def test_peeking_and_iterating_hand_out_each_solution_once():
    with dancing.solutions(queens(8)) as found:
        seen = [next(found).options]
        while len(rows := found.peek()):
            with pytest.raises(dancing.InputError, match="cannot skip"):
                found.skip(len(rows) + 1)
            found.skip(half := len(rows) // 2)
            seen += [*map(tuple, rows[:half].tolist()), next(found).options]
    assert len(seen) == len(set(seen)) == found.stats.solutions == 92


def test_a_count_goes_on_after_each_timeout(checkpoint, ticking):
    partial_counts = []
    while True:
        try:
            total = dancing.count(SIX, checkpoint=checkpoint, timeout=1, kernel="plain")
            break
        except dancing.Incomplete as stop:
            partial_counts.append(stop.stats.solutions)
    assert total == 6728
    assert len(partial_counts) > 3
    assert partial_counts == sorted(set(partial_counts))


def test_a_solution_in_hand_is_given_though_the_time_is_up(checkpoint):
    found = dancing.solve(SIX, checkpoint=checkpoint)
    assert dancing.solve(SIX, checkpoint=checkpoint, timeout=0) == found


def test_a_finished_checkpoint_gives_its_result_again(checkpoint, tmp_path):
    assert dancing.count(SIX, checkpoint=checkpoint) == 6728
    saved = checkpoint.read_bytes()
    assert dancing.count(SIX, checkpoint=checkpoint, timeout=0) == 6728
    assert checkpoint.read_bytes() == saved
    unique = dancing.Problem.from_options(["ab", "bc", "c"])
    answers = [dancing.solve(unique, checkpoint=tmp_path / "other") for _ in range(3)]
    assert [answer.options for answer in answers] == [(0, 2)] * 3


def test_version_1_is_still_read(checkpoint):
    shutil.copy(VERSION_1, checkpoint)
    with dancing.solutions(queens(8), checkpoint=checkpoint) as found:
        rest = {solution.options for solution in found}
    assert (len(rest), found.stats.solutions) == (62, 92)
    assert rest < set(listed(queens(8)))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-40], "checksum"),
        (lambda data: data.replace(b'"0x1e"', b'"0x1f"'), "checksum"),
        (lambda data: data.replace(b"checkpoint 1", b"checkpoint 3"), "version 3"),
        (lambda data: b"", "not a checkpoint"),
        (lambda data: b"my thesis\n", "not a checkpoint"),
    ],
)
def test_a_damaged_file_is_refused_and_left_untouched(checkpoint, spoil, message):
    damaged = spoil(VERSION_1.read_bytes())
    checkpoint.write_bytes(damaged)
    with pytest.raises(dancing.InputError, match=message):
        listed(queens(8), checkpoint=checkpoint)
    assert checkpoint.read_bytes() == damaged


def test_another_question_is_refused_and_both_files_left_untouched(checkpoint, tmp_path):
    shutil.copy(VERSION_1, checkpoint)
    output = tmp_path / "output"
    output.write_text("precious")
    for problem in queens(9), queens(8).restrict(exclude=[0]):
        with pytest.raises(dancing.InputError, match="another problem"):
            listed(problem, checkpoint=checkpoint, output=output)
    with pytest.raises(dancing.InputError, match="is for 'list', not 'count"):
        dancing.count(queens(8), checkpoint=checkpoint)
    with pytest.raises(dancing.InputError, match="began with no output"):
        listed(queens(8), checkpoint=checkpoint, output=output)
    assert (checkpoint.read_bytes(), output.read_text()) == (VERSION_1.read_bytes(), "precious")


def test_a_file_that_a_running_search_holds_is_refused(checkpoint):
    with dancing.solutions(SIX, checkpoint=checkpoint) as running:
        next(running)
        for _ in range(2):
            with pytest.raises(dancing.InputError, match="another search is running"):
                listed(SIX, checkpoint=checkpoint)
    assert len(listed(SIX, checkpoint=checkpoint)) == 6727


def test_places_that_cannot_be_written_are_refused(tmp_path):
    for keyword in "checkpoint", "output":
        for path in tmp_path, tmp_path / "missing" / "file":
            with pytest.raises(dancing.InputError, match=keyword):
                listed(SIX, **{keyword: path})


def test_the_output_is_cut_back_to_the_checkpoint_but_must_hold_that_much(checkpoint, tmp_path):
    output = tmp_path / "output"
    listed(queens(8), limit=10, checkpoint=checkpoint, output=output)
    text = output.read_bytes()
    for other in text[:-1], text.replace(b"1", b"2"):
        output.write_bytes(other)
        with pytest.raises(dancing.InputError, match="does not hold the solutions"):
            listed(queens(8), checkpoint=checkpoint, output=output)
        assert output.read_bytes() == other
    output.write_bytes(text + b'{"options": [half a li')
    listed(queens(8), checkpoint=checkpoint, output=output)
    assert written(output) == listed(queens(8))


def test_a_full_disk_under_the_output_is_a_clear_error_and_loses_nothing(checkpoint, tmp_path):
    resource = pytest.importorskip("resource")
    files = {"checkpoint": checkpoint, "output": tmp_path / "output"}
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, usual[1]))
    try:
        with pytest.raises(dancing.Error, match="cannot write the output"):
            listed(SIX, kernel="plain", **files)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    listed(SIX, **files)
    assert written(files["output"]) == listed(SIX)


def test_the_last_checkpoint_survives_a_full_disk(checkpoint, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.copy(VERSION_1, checkpoint)
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(dancing.Error, match="cannot save the checkpoint: No space left"):
        listed(queens(8), checkpoint=checkpoint)
    assert checkpoint.read_bytes() == VERSION_1.read_bytes()
    assert list(checkpoint.parent.iterdir()) == [checkpoint]


class Failing(Executor):
    """Runs so many calls, each at once, and then takes no more."""

    def __init__(self, calls):
        self._calls = calls

    def submit(self, function, *arguments):
        self._calls -= 1
        if self._calls < 0:
            raise RuntimeError("shut down")
        future = Future()
        future.set_result(function(*arguments))
        return future


@pytest.mark.parametrize("calls", range(2, 6))
def test_an_executor_that_stops_taking_work_loses_nothing(checkpoint, calls):
    keywords = {"checkpoint": checkpoint, "kernel": "plain", "workers": 1}
    with pytest.raises(dancing.Error, match="takes no work"):
        dancing.count(queens(9), executor=Failing(calls), **keywords)
    assert dancing.count(queens(9), checkpoint=checkpoint) == 352


def test_merging_that_runs_out_of_memory_loses_nothing(checkpoint):
    no_memory = patch("dancing.methods.merge.counter.counts", side_effect=MemoryError)
    with no_memory, pytest.raises(MemoryError):
        dancing.count(dominoes(10), checkpoint=checkpoint)
    assert dancing.count(dominoes(10), checkpoint=checkpoint) == 258584046368
