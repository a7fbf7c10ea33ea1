"""Time and memory of reading and solving a million options, beside a problem a tenth the size."""

import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import dancing

SIZES = (10_000, 100_000)  # items; there are ten times as many options, and half as many chosen
SIDE = 20


def forced(items):
    """Each odd item has one option, so the even ones' other options are all decoys."""
    rng = random.Random(1)
    options = [f"{k} {k + 1}" for k in range(0, items, 2)]
    while len(options) < 10 * items:
        options.append("{} {}".format(*rng.sample(range(0, items, 2), 2)))
    return "", options


def free(items):
    """Complete bipartite graphs to be matched: a choice at almost every move, and no dead end."""
    ends = product(range(0, items, 2 * SIDE), range(SIDE), range(SIDE, 2 * SIDE))
    return "", [f"{graph + left} {graph + right}" for graph, left, right in ends]


def giant(items):
    """The same, with a bounded item and a coloured one that are in every option."""
    return f"{items // 2}|all | paint", [f"{option} all paint:red" for option in free(items)[1]]


def write(shape, items, path):
    more_items, options = shape(items)
    names = list(map(str, range(items)))
    for listed in (names, options):
        random.Random(2).shuffle(listed)
    path.write_text("\n".join([" ".join([*names, more_items]), *options]))


def measure(path):
    """Run in a process of its own, so that the peak is this problem's."""
    dancing.solve(dancing.Problem.from_options(["a"]), kernel="links")
    began = time.process_time()
    problem = dancing.read(path)
    loaded = time.process_time()
    solution = dancing.solve(problem, kernel="links")
    solved = time.process_time()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    assert not dancing.check(problem, solution)
    assert len(solution.options) == problem.option_count // 20
    print(json.dumps([loaded - began, solved - loaded, megabytes]))


def main(runs=3):
    print("| Shape | Options | Read (s) | Solve (s) | Peak (MB) | Against a tenth |")
    print("|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.dlx")
        for shape in (forced, free, giant):
            before = None
            for items in SIZES:
                write(shape, items, path)
                command = [sys.executable, "-m", "tests.bench.large", path]
                results = [json.loads(subprocess.check_output(command)) for _ in range(runs)]
                read, solve, peak = map(statistics.median, zip(*results, strict=True))
                growth = f"{(read + solve) / before:.1f} times" if before else ""
                figures = f"{10 * items:,} | {read:.2f} | {solve:.2f} | {peak:.0f} | {growth}"
                print(f"| {shape.__name__} | {figures} |", flush=True)
                before = read + solve


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
