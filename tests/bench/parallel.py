"""Scaling, Dask, the costs of checkpoints and of tasks, delivery, and estimates.

    python -m tests.bench.parallel [scaling] [dask] [checkpoints] [tasks] [delivery] [estimates]

Times are `Stats.seconds`: wall time without start-up and compilation.
"""

import sys
import tempfile
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

import dancing
from dancing.parallel import coordinator
from dancing.parallel.executors import Futures
from dancing.parallel.processes import Pool
from dancing.search import records
from tests.bench.problems import EVERY, PROBLEMS, SPEED_SUITE
from tests.search.dask_cluster import local_cluster
from tests.search.samples import queens, stats_of

RUNS = 7
COUNTS = {name: count for name, (_, count) in EVERY.items()} | {"queens-16": 14_772_512}


class Run(NamedTuple):
    stats: dancing.Stats
    main_seconds: float  # of CPU in the main process, from the first reply to the last
    searching_seconds: float  # of all workers together

    @property
    def cores_busy(self):
        """Unlike a ratio of two runs' times, this does not drift with the machine's speed."""
        return f"{self.searching_seconds / self.stats.seconds:.2f}"


@cache
def problem(name):
    made = queens(16) if name == "queens-16" else PROBLEMS[name]()
    dancing.estimate(made)  # which loads the kernels
    return made


def visit(name, **settings):
    """Visit every solution once."""
    collect, moments, slices = coordinator.Coordinator.collect, [], []

    def noted_collect(self, patience):
        if reply := collect(self, patience):
            moments.append(time.process_time())
            slices.append(reply.seconds)
        return reply

    with patch.object(coordinator.Coordinator, "collect", noted_collect):
        stats = stats_of(dancing.count, problem(name), exhaustive=True, **settings)
    assert stats.solutions == COUNTS[name], name
    return Run(stats, moments[-1] - moments[0], sum(slices))


def medians(name, *choices):
    """The median run under each choice of settings. They take turns, so that noise is shared."""
    rounds = [[visit(name, **settings) for settings in choices] for _ in range(RUNS)]
    by_choice = zip(*rounds, strict=True)
    return [sorted(runs, key=lambda run: run.stats.seconds)[RUNS // 2] for runs in by_choice]


def table(*rows):
    for row in rows[0], ["---"] * len(rows[0]), *rows[1:]:
        print("|", " | ".join(row), "|")
    print(flush=True)


def scaling():
    rows = []
    for name in "queens-16", "y-15x15", "sudoku-25", "sudoku-25-long":
        runs = medians(name, {}, {"workers": 2}, {"workers": 16})
        alone, two, many = (run.stats.seconds for run in runs)
        times = [f"{seconds:.3f} s" for seconds in (alone, two, many)]
        ratios = f"{alone / two:.2f}", runs[1].cores_busy, f"{many / two:.2f}"
        rows.append([name, *times, *ratios, f"{runs[1].main_seconds / two / 2:.2%}"])
    times, ratios = ("No workers", "-j 2", "-j 16"), ("Speed-up", "Cores busy", "-j 16 / -j 2")
    table(["Problem", *times, *ratios, "Main's CPU for each worker"], *rows)


def dask():
    if not find_spec("distributed"):
        return print("Dask is not installed.\n")
    from distributed import Client

    with (
        tempfile.TemporaryDirectory() as folder,
        local_cluster(Path(folder), workers=2) as cluster,
        Client(cluster.address) as client,
    ):
        client.wait_for_workers(2)
        settings = {"executor": client.get_executor(pure=False)}
        visit("queens-16", **settings)  # so that both workers have loaded the kernel
        local, remote = medians("queens-16", {"workers": 2}, settings)
    two, seconds = local.stats.seconds, remote.stats.seconds
    cost = remote.main_seconds / remote.stats.messages
    columns = {
        "Problem": "queens-16",
        "-j 2": f"{two:.3f} s",
        "Dask, 2 workers": f"{seconds:.3f} s",
        "Ratio": f"{seconds / two:.2f}",
        "Cores busy": remote.cores_busy,
        "Main's CPU a reply": f"{cost * 1e3:.1f} ms",
        "Workers it can feed": f"{Futures.longest_slice / cost:,.0f}",
    }
    return table(list(columns), columns.values())


def checkpoints():
    """The saves are timed one by one, since they cost less than the noise between two runs."""
    save, spans = records.Records.save, []

    def timed_save(*arguments):
        began = time.perf_counter()
        save(*arguments)
        spans.append(time.perf_counter() - began)

    rows = []
    for workers in 0, 2:
        spans.clear()
        with (
            tempfile.TemporaryDirectory(dir=".") as folder,  # a real disk, which /tmp may not be
            patch.object(records.Records, "save", timed_save),
        ):
            files = [Path(folder, str(run)) for run in range(RUNS)]
            runs = [visit("queens-16", workers=workers, checkpoint=file) for file in files]
        share = sum(spans) / sum(run.stats.seconds for run in runs)
        rows.append(["queens-16", str(workers), f"{median(spans) * 1e3:.2f} ms", f"{share:.2%}"])
    table(["Problem", "Workers", "A save", "Share of the run spent saving"], *rows)


def tasks():
    """With slices cut short, replies are all that the main process spends its time on."""
    with (
        patch.multiple(Pool, shortest_slice=0.001, longest_slice=0.001),
        patch.object(coordinator, "_TINY_TASK", 0),
    ):
        [run] = medians("queens-16", {"workers": 2})
    stats = run.stats
    cost = run.main_seconds / stats.messages
    table(
        ["Replies", "Tasks", "Main's CPU a reply", "Worker processes it can feed"],
        [
            *(f"{number:,}" for number in (stats.messages, stats.subsearches)),
            *(f"{cost * 1e6:.0f} µs", f"{Pool.longest_slice / cost:,.0f}"),
        ],
    )


def delivery():
    def rate(workers):
        with dancing.solutions(problem("transversals-13"), workers=workers) as found:
            for _ in found:
                pass
        assert found.stats.solutions == COUNTS["transversals-13"]
        return found.stats.solutions / found.stats.seconds

    rates = {workers: median(rate(workers) for _ in range(RUNS)) for workers in (0, 2)}
    rows = [["transversals-13", str(workers), f"{rate:,.0f}"] for workers, rate in rates.items()]
    table(["Problem", "Workers", "Solutions a second, in a Python loop"], *rows)


def estimates():
    rows = []
    for name in SPEED_SUITE:
        guess, truth = dancing.estimate(problem(name), seed=1), visit(name).stats
        ratios = guess.nodes / truth.nodes, guess.seconds / truth.seconds
        nodes = f"{truth.nodes:,}", f"{guess.nodes:,.0f} ± {guess.nodes_error:,.0f}"
        rows.append([name, *nodes, *(f"{ratio:.2f}" for ratio in ratios)])
    table(["Problem", "Nodes", "Estimate", "Estimated / true nodes", "and time"], *rows)


def main(chosen=()):
    for section in scaling, dask, checkpoints, tasks, delivery, estimates:
        if section.__name__ in chosen or not chosen:
            section()


if __name__ == "__main__":
    main(sys.argv[1:])
