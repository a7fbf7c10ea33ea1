"""Workers and the main process are killed at random moments, and no solution is lost or repeated.

The environment variable FAULT_ROUNDS sets the number of rounds.
"""

import json
import multiprocessing
import os
import random
import signal
import sys
import time
from contextlib import suppress
from functools import cache

import psutil
import pytest

import dancing
from dancing import parallel, tuning
from dancing.parallel.processes import Pool
from dancing.parallel.transport import Inline
from dancing.planning.plan import KERNELS
from dancing.search import records
from tests.search.samples import (
    children,
    dominoes,
    is_gone,
    listed,
    queens,
    stats_of,
    wait_until,
    wrapped,
)
from tests.search.test_checkpoints import written

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="each run is forked"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]


def roster():
    """Shifts of 1 or 2 people, for people who work 1 to 3, so that solutions differ in length."""
    builder = dancing.Builder()
    builder.primary(*"abcd", times=(1, 3))
    builder.primary(*range(4), times=(1, 2))
    for person in "abcd":
        for shift in range(4):
            builder.option([person, shift])
    return builder.build()


@cache
def cases():
    problems = dominoes(6), queens(9), roster()
    return [(p, listed(p, kernel="plain")) for p in problems]


def drawn(problem, **keywords):
    return dancing.sample(problem, 9, seed=0, memory=0, **keywords)


def run(verb, problem, keywords, started):
    records._SHORTEST_INTERVAL = records._LONGEST_INTERVAL = 0.002
    records._SAVING_SHARE = 0.5
    tuning.LONG_SEARCH = 0.01  # so that kills fall while adaptive workers are joining
    parallel.workers.usable_cores = lambda: 3
    Pool.shortest_slice = Pool.longest_slice = Inline.longest_slice = 0.005
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt), wrapped(nodes=40):
        started.touch()
        verb(problem, **keywords)
        os._exit(0)  # a late signal would find nobody to catch it


def pause(rng, main, checkpoint):
    """Mostly wait for some headway to be saved, so that a busy machine tests as much as any."""

    def saved_nodes():
        return checkpoint.exists() and json.loads(checkpoint.read_text().splitlines()[1])["nodes"]

    before = saved_nodes()
    if rng.random() < 0.7:
        wait_until(lambda: saved_nodes() != before or is_gone(psutil.Process(main.pid)))
    time.sleep(rng.uniform(0, 0.01))


def end(process, number):
    """Send the signal, and return every child: a fork shares the lock for its first moments."""
    process.suspend()
    wait_until(lambda: process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE))
    family = children(process.pid)
    process.send_signal(number)
    process.resume()
    return family


@pytest.mark.parametrize("seed", range(int(os.environ.get("FAULT_ROUNDS", "6"))))
def test_kills_at_random_moments(tmp_path, seed):
    rng = random.Random(seed)
    problem, expected = cases()[seed % 3]
    verb = (listed, dancing.count, listed, drawn)[seed % 4]
    files = {"checkpoint": tmp_path / "checkpoint"}
    files |= {"output": tmp_path / "output"} if verb is listed else {}

    for _ in range(4):
        keywords = files | {"workers": rng.choice([0, 1, 2, 3, "adaptive", "adaptive"])}
        keywords["depth"] = rng.randint(0, 4)
        keywords["kernel"] = rng.choice([None, *KERNELS])
        started = tmp_path / "started"
        started.unlink(missing_ok=True)
        arguments = verb, problem, keywords, started
        main = multiprocessing.get_context("fork").Process(target=run, args=arguments)
        main.start()
        wait_until(started.exists)
        workers = set()
        for _ in range(rng.randint(1, 3)):
            pause(rng, main, files["checkpoint"])
            victims, share = sorted(children(main.pid), key=lambda child: child.pid), rng.random()
            workers.update(victims)
            if victims:
                with suppress(psutil.NoSuchProcess):
                    victims[int(share * len(victims))].kill()
        pause(rng, main, files["checkpoint"])
        ending = rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        workers |= end(psutil.Process(main.pid), ending)
        main.join()
        assert main.exitcode in (0, -ending, 128 + ending)
        wait_until(lambda workers=workers: all(map(is_gone, workers)))
    stats = stats_of(verb, problem, workers=rng.randint(0, 2), kernel=rng.choice(KERNELS), **files)
    assert (stats.solutions, stats.complete) == (len(expected), True)
    assert verb is not listed or written(files["output"]) == expected
    assert verb is not drawn or drawn(problem, **files) == drawn(problem)
