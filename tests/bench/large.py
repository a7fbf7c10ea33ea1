"""A million options: reading beside `str.split`, and solving beside a problem a tenth the size."""

import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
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


def priced(items):
    rng = random.Random(3)
    return "", [f"{option} |{rng.randrange(10**6)}" for option in free(items)[1]]


def write_orlib(path):
    rng, items = random.Random(4), range(1, 1001)
    rows = ([rng.randrange(10**4), 5, *rng.sample(items, 5)] for _ in range(10**6))
    path.write_text("1000 1000000\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows))


def write_matrix(separator, path):
    rng = random.Random(5)
    ones = (rng.sample(range(30), 4) for _ in range(10**6))
    rows = (separator.join(["01"[k in row] for k in range(30)]) for row in ones)
    path.write_text("".join(row + "\n" for row in rows))


def cpu_seconds(action):
    began = time.process_time()
    result = action()
    return time.process_time() - began, result  # freeing the result is not timed


def compare_reading(path, runs=5):
    shapes = (forced, free, giant, priced)
    files = {f"DLX, {shape.__name__}": partial(write, shape, SIZES[-1]) for shape in shapes}
    files["OR-Library"] = write_orlib
    files["Matrix, spaces"] = partial(write_matrix, " ")
    files["Matrix, commas"] = partial(write_matrix, ",")
    print("\n| A million options | MB | Read (s) | `read().split()` (s) | Ratio |")
    print("|---|--:|--:|--:|--:|")
    actions = partial(dancing.read, path), lambda: path.read_text().split()
    for name, make in files.items():
        make(path)
        assert dancing.read(path).option_count == 10**6
        times = [[cpu_seconds(action)[0] for action in actions] for _ in range(runs)]
        read, split = map(statistics.median, zip(*times, strict=True))
        figures = f"{path.stat().st_size / 1e6:.0f} | {read:.2f} | {split:.2f} | {read / split:.1f}"
        print(f"| {name} | {figures} |", flush=True)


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
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.dlx")
        print("| Shape | Options | Read (s) | Solve (s) | Peak (MB) | Against a tenth |")
        print("|---|---:|---:|---:|---:|---:|")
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
        compare_reading(path)  # last, since a child starts with its parent's peak of memory


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
