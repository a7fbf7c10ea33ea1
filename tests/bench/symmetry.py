"""Counts and classes by symmetries that no file declares, as whole commands on shuffled files.

Arguments choose among the topics. The command and its children are held to one core where the
system allows that.
"""

import json
import os
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import dancing
from dancing.search.questions import Count
from tests.bench import problems
from tests.cli.running import start
from tests.methods.counting.designs import (
    factorisations,
    latin,
    least_image,
    pigeons,
    steiner,
    undeclared,
)
from tests.search.samples import stats_of


def seconds_of(problem, flags="", answer=None):
    """The wall and CPU seconds of the command, and its summary."""
    with tempfile.TemporaryDirectory() as folder:
        dancing.write(problem, file := Path(folder, "problem.dlx"))
        began, before = time.perf_counter(), sum(os.times()[2:4])
        out, _ = start(f"solve {flags} --json -j 0", file).communicate()
    wall, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - before
    summary = json.loads(out.splitlines()[-1])
    assert answer is None or not summary["complete"] or summary["solutions"] == answer, summary
    return wall, cpu, summary


def report(name, problem, flags, answer):
    wall, cpu, summary = seconds_of(problem, flags, answer)
    found = f"{summary['solutions']:,}" + " so far" * (not summary["complete"])
    print(f"{name + ' ' + flags:40} {wall:7.2f} s {cpu:7.2f} s of CPU  {found}", flush=True)


def counts():
    report("Steiner 13", steiner(13), "", 1_197_504_000)
    report("Steiner 15", steiner(15), "", 60_281_712_691_200)
    report("K10", factorisations(10), "", 1_225_566_720)
    report("Latin 7", latin(7), "", 61_479_419_904_000)
    report("Pigeons 30", pigeons(30), "-s --limit 1", 0)


def steiner_classes():
    report("Steiner 13", steiner(13), "--distinct", 2)
    report("Steiner 15", steiner(15), "--distinct", 80)


def k10_classes():
    report("K10", factorisations(10), "--distinct", 396)


def latin_classes():
    report("Latin 7", latin(7), "--distinct", 147)


def latin_8():
    report("Latin 8", latin(8), "--timeout 85", 108_776_032_459_082_956_800)


def small_groups():
    for name, lines, answer in [
        ("queens-16", problems.queens(16), 14_772_512),
        ("pentacubes-3x4x5", problems.tiling(problems.box(5, 4, 3), problems.PENTOMINOES), 31_520),
        ("pentominoes-8x8", _with_square(), 129_168),
    ]:
        problem = problems.as_problem(problems.shuffled(lines, 1))
        found, every = (seconds_of(problem, flags, answer)[0] for flags in ("", "--exhaustive"))
        print(f"{name:20} {found:6.2f} s, exhaustive {every:6.2f} s: {every / found:.1f} times")


def _with_square():
    return problems.tiling(problems.box(8, 8), problems.PENTOMINOES | {"O": "##/##"})


def no_symmetry():
    """The time that the method itself takes, which noise would hide in a comparison of runs."""
    queens = problems.as_problem(problems.queens(15)).restrict(exclude=[1])
    for name, problem in [
        ("queens-15 less a square", queens),
        ("transversals of a random square", _random_transversals(15)),
        ("words-4x5", problems.PROBLEMS["words-4x5"]()),
    ]:
        stats = stats_of(dancing.count, problem)
        looking = sum(line.seconds for line in stats.methods if line.name == "symmetry")
        print(f"{name:35} {stats.seconds:6.2f} s, of which {looking / stats.seconds:.1%} looking")


def _random_transversals(order):
    """Every item and option looks alike to colour refinement, so it takes BLISS to find nothing."""
    rng, square = random.Random(1), []
    for row in range(order):
        free = [(c, s) for c in range(order) for s in range(order)]
        free = [(c, s) for c, s in free if all((c, s) != cell[1:] for cell in square)]
        rng.shuffle(free)
        cells = dancing.Problem.from_options([c, ~s] for c, s in free)
        square += [(row, *free[k]) for k in dancing.solve(cells, kernel="plain").options]
    return dancing.Problem.from_options([f"r{r}", f"c{c}", f"s{s}"] for r, c, s in square)


def brute_force(seeds=range(5000)):
    """Random problems, with groups that pass for large, workers that die, and resumptions."""
    from tests import support
    from tests.methods import test_contract as contract

    symmetric = by_symmetry = 0
    for seed in seeds:
        problem = undeclared(rng := random.Random(seed))
        expected = support.brute_force(problem)
        contract.check_all_symmetries(problem, expected, rng)
        with contract.erratically(rng):
            counted = contract.answer_alone(partial(Count, problem), "symmetry", rng)
        assert counted is None or counted.solutions == len(expected), seed
        by_symmetry += counted is not None
        symmetric += len(set(map(least_image(problem), expected))) < len(expected)
    print(f"{len(seeds):,} problems agree: {symmetric:,} have fewer classes than solutions, and")
    print(f"{by_symmetry:,} were counted by the method for symmetry alone")


TOPICS = [
    brute_force,
    counts,
    small_groups,
    no_symmetry,
    steiner_classes,
    k10_classes,
    latin_classes,
    latin_8,
]

if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    for topic in TOPICS:
        if topic.__name__ in sys.argv[1:] or not sys.argv[1:]:
            topic()
