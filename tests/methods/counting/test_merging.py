"""Counting by merging, on its own and as a part of `count`."""

import json
import math
import multiprocessing
import random
import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dancing
from dancing.kernels.task import root_path
from dancing.methods.measure import Measure
from dancing.methods.merge import shards
from dancing.methods.merge.counter import Counter
from dancing.methods.merge.pieces import Saved
from dancing.methods.merge.steps import steps_of
from dancing.parallel.workers import Workers
from dancing.runtime import clock
from tests.methods.counting.boards import DOMINO, TETROMINOES, symmetric_problem, tiling
from tests.search.samples import stats_of
from tests.support import brute_force, random_problem

DOMINOES_14 = 112202208776036178000000
DOMINOES_16 = 2444888770250892795802079170816


def steps_for(problem):
    return steps_of(problem._matrix, root_path(problem), 1 << 30)


def merged(problem, memory=1 << 30):
    counter = Counter(steps_for(problem), memory)
    while counter.pieces:
        counter.advance()
    return counter


stats = partial(stats_of, dancing.count)


@given(st.integers(0, 2**32))
@settings(max_examples=3 * settings.default.max_examples)
def test_any_budget_and_any_pauses_give_the_brute_force_count(seed):
    rng = random.Random(seed)
    problem = symmetric_problem(rng)[0] if rng.random() < 0.5 else random_problem(rng)
    steps = steps_for(problem)
    counter = Counter(steps, 1 << 20)
    while counter.pieces:
        if rng.random() < 0.3:
            text = json.dumps(counter.save().as_json(Measure()))
            counter = Counter(steps, steps.nbytes + rng.choice([0, 500, 1 << 20]))
            counter.resume(Saved.from_json(json.loads(text), Measure()))
        counter.advance()
    assert counter.found == len(brute_force(problem))


@given(st.integers(0, 2**32), st.integers(0, 3))
def test_shards_on_any_number_of_cores_give_the_brute_force_count(seed, cores):
    rng = random.Random(seed)
    problem = symmetric_problem(rng)[0] if rng.random() < 0.5 else random_problem(rng)
    steps = steps_for(problem)
    counter = Counter(steps, steps.nbytes + rng.choice([2000, 1 << 20]), Workers(cores))
    with (
        closing(counter),
        patch.multiple(
            shards, _SHARD_BYTES=16, _MOST_GROWTH=rng.choice([4, 100]), _SLICE_SECONDS=seed % 2
        ),
    ):
        while counter.pieces:
            counter.advance()
    assert counter.found == len(brute_force(problem))


def test_shards_merge_all_that_whole_layers_do(monkeypatch):
    """Counters, several limbs and all: a state that lay in two shards would make extra moves."""
    builder = dancing.Builder()
    builder.primary(*product(range(5), range(24)), times=(1, 2))
    for row, column in product(range(5), range(24)):
        for other in (row + 1, column), (row, column + 1):
            if other[0] < 5 and other[1] < 24:
                builder.option([(row, column), other])
    whole, arrived, append = merged(builder.build()), set(), shards.Shards._append
    monkeypatch.setattr(shards, "_SHARD_BYTES", 2000)
    monkeypatch.setattr(
        shards.Shards, "_append", lambda *both: arrived.add(both[0]) or append(*both)
    )
    sharded = merged(builder.build())
    assert len(arrived) > 10
    assert (sharded.found, sharded.moves) == (whole.found, whole.moves)
    assert whole.found > 2**128


def test_shards_go_to_an_executor(monkeypatch):
    monkeypatch.setattr(shards, "_SHARD_BYTES", 20_000)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        workers = Workers(executor=executor)
        counter = Counter(steps_for(tiling(14, 14, DOMINO)), 1 << 30, workers)
        while counter.pieces:
            counter.advance(clock.now() + 1)
    assert (counter.found, workers.messages > 10) == (DOMINOES_14, True)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    ("size", "pieces", "expected"),
    [(14, DOMINO, DOMINOES_14), (16, DOMINO, DOMINOES_16), (8, TETROMINOES, 19077209438)],
)
def test_published_counts(size, pieces, expected, shuffled):
    assert dancing.count(tiling(size, size, pieces, shuffled=shuffled)) == expected


def test_a_shuffled_problem_gets_as_good_an_order():
    for board in (12, 12, DOMINO), (6, 40, DOMINO), (4, 15, TETROMINOES):
        assert merged(tiling(*board, shuffled=True)).moves < 1.5 * merged(tiling(*board)).moves


def test_counts_have_no_upper_limit():
    a, b = 1, 1
    for _ in range(300):
        a, b = b, a + b
    assert dancing.count(tiling(2, 300, DOMINO)) == a


def test_bounds_merge():
    builder = dancing.Builder()
    builder.primary("seats", times=(90, 110))
    for _ in range(200):
        builder.option(["seats"])
    assert dancing.count(builder.build()) == sum(math.comb(200, k) for k in range(90, 111))


def test_colours_merge_in_states_of_several_words():
    """A chain of vertices in 5 colours, tied to 30 items that its first vertex paints alike."""
    builder = dancing.Builder()
    builder.primary(*range(60))
    builder.secondary(*product("vw", range(61)))
    for edge, left, right in product(range(60), range(5), range(5)):
        colors = {("v", edge): left, ("v", edge + 1): right}
        if edge in (0, 59):
            colors |= {("w", k): right if edge else left for k in range(30)}
        if left != right:
            builder.option([edge], colors=colors)
    counter = merged(builder.build())
    assert counter.steps.words > 1
    assert counter.found == 4**60 + 4  # the colourings of a cycle


def test_the_budget_is_kept_and_the_count_goes_on():
    problem = tiling(16, 16, DOMINO)
    steps, peaks = steps_for(problem), []
    for memory in 1 << 30, 1 << 20:
        tracemalloc.start()
        counter, most_pieces = Counter(steps, memory), 0
        while counter.pieces:
            counter.advance()
            most_pieces = max(most_pieces, len(counter.pieces))
        peaks.append(tracemalloc.get_traced_memory()[1] + steps.nbytes)
        tracemalloc.stop()
        assert counter.found == DOMINOES_16
    assert most_pieces > 1
    assert peaks[1] <= 1 << 20 < peaks[0]


def test_search_takes_over_when_merging_is_off_or_has_no_room():
    problem = tiling(6, 7, DOMINO)
    for keywords in {"memory": 0}, {"exhaustive": True}:
        result = stats(problem, **keywords)
        assert (result.solutions, result.complete) == (31529, True)
        assert result.kernel != "merge"


def test_merging_answers_beside_workers_and_checkpoints(tmp_path):
    problem = tiling(14, 14, DOMINO)
    for keywords in {}, {"workers": 2}, {"checkpoint": tmp_path / "count"}:
        result = stats(problem, **keywords)
        assert (result.solutions, result.kernel) == (DOMINOES_14, "merge")
    assert dancing.count(problem, checkpoint=tmp_path / "count", timeout=0) == DOMINOES_14


def test_an_interrupted_count_resumes_where_it_stopped(tmp_path, monkeypatch):
    problem = tiling(16, 16, DOMINO)
    moves, advance, counters = merged(problem).moves, Counter.advance, {}

    def interrupting(counter, deadline):
        counters[counter] = None
        if counter.moves > moves / 4:
            raise KeyboardInterrupt
        return advance(counter, deadline)

    monkeypatch.setattr(Counter, "advance", interrupting)
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            dancing.count(problem, checkpoint=tmp_path / "count")
    assert dancing.count(problem, checkpoint=tmp_path / "count") == DOMINOES_16
    assert sum(counter.moves for counter in counters) == moves


def test_merging_overtakes_a_search_that_has_begun(ticking):
    """Too many entries for an opening, and too many solutions for the search to win."""
    result = stats(tiling(4, 30, TETROMINOES))
    alone = merged(tiling(4, 30, TETROMINOES))
    assert (result.solutions, result.kernel) == (alone.found, "merge")
    assert result.nodes > alone.moves


def test_a_time_limit_stops_merging():
    with pytest.raises(dancing.Incomplete) as stopped:
        dancing.count(tiling(30, 30, DOMINO), timeout=0.5)
    assert not stopped.value.stats.complete


def test_merging_reports_its_progress():
    nodes = []

    def watch(report):
        nodes.extend([report.stats.nodes] * (report.stats.kernel == "merge"))
        if len(nodes) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dancing.count(tiling(30, 30, DOMINO), progress=watch)
    assert 0 < nodes[0] <= nodes[1] <= nodes[2] > nodes[0]


@pytest.mark.parametrize("memory", [-1, 1.5, "1G", True])
def test_a_bad_budget_is_refused(memory):
    with pytest.raises(dancing.InputError, match="memory must be a whole number"):
        dancing.count(tiling(2, 2, DOMINO), memory=memory)


def test_small_problems_never_load_numba():
    script = """
import sys, dancing
from tests.methods.counting.boards import DOMINO, tiling
board = tiling(4, 4, DOMINO, symmetric=True)
print(dancing.count(board), dancing.count(board, distinct=True), len(dancing.sample(board, 3)))
print("numba" in sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["36", "9", "3", "False"]


def test_a_count_with_a_limit_is_not_held_up_by_merging_that_would_never_end():
    assert dancing.count(tiling(30, 30, DOMINO), limit=1_000_001, timeout=120) == 1_000_001
