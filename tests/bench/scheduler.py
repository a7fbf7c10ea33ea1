"""The scheduler on the problems of the other benchmarks, as whole commands on one core.

against   this checkout and another, taking turns
starving  the default beside the best method alone, whose t seconds should become 6t + 1 at most
tuning    each number of `dancing/tuning.py`, halved and doubled
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import geometric_mean, median

import dancing
from dancing import tuning
from dancing.search import tables
from tests.bench import counting, hard, hard_problems, problems
from tests.methods.counting import designs
from tests.search.samples import ROOT
from tests.support import FIELD

FOLDER = Path(tempfile.gettempdir(), "dancing-scheduler")
ALONE = """
from dancing.search import tables
for table in tables.COUNT, tables.LIST, tables.CHEAPEST:
    if any(row.name == {0!r} for row in table):
        table[:] = [row._replace(applies=lambda _, row=row: row.name == {0!r}) for row in table]
"""


def solving(name, make, flags=""):
    if not (file := FOLDER / f"{name}.dlx").exists():
        made = make()
        file.write_text(made) if isinstance(made, str) else dancing.write(made, file)
    return f"{name} {flags}".strip(), f"solve {file} {flags}"


def hard_one(name, seed, flags=""):
    return solving(f"{name}-{seed}", partial(hard_problems.text, name, seed), flags)


def speed(seeds):
    for name in problems.SPEED_SUITE:
        yield from (solving(name, problems.PROBLEMS[name], x) for x in ("--exhaustive", "--count"))


def first(seeds):
    return (hard_one(name, seed, "-s --limit 1") for name in hard.FAVOURITES for seed in seeds)


def counts(seeds):
    return ((line, line) for line, _, _ in counting.CASES if "{" not in line and "-j" not in line)


def symmetry(seeds):
    for make, size in [("steiner", 13), ("steiner", 15), ("factorisations", 10), ("latin", 7)]:
        yield solving(f"{make}-{size}", partial(getattr(designs, make), size))
    yield solving("pigeons-30", partial(designs.pigeons, 30), "-s --limit 1")
    yield solving("steiner-13", partial(designs.steiner, 13), "--distinct")
    queens = problems.shuffled(problems.queens(16), 1)
    yield solving("bare-queens-16", partial(problems.as_text, queens))


def cheapest(seeds):
    for n, seed in (20, 1), (24, 1), (24, 2), (24, 3):
        lines = problems.priced(problems.queens(n), seed)
        yield solving(f"priced-queens-{n}-{seed}", partial(problems.as_text, lines))
    yield from ((file.stem, f"solve {file}") for file in sorted(FIELD.glob("spp/*.txt")))


def rosters(seeds):
    yield from (hard_one("pricedroster-10", seed) for seed in seeds)


def hexominoes(seeds):
    return ((size, f"tiling --pieces hexominoes --board {size}") for size in ("14x15", "10x21"))


SETS = {x.__name__: x for x in (speed, first, counts, symmetry, cheapest, rosters, hexominoes)}


def timed(line, patience, prelude="", root=ROOT):
    """The seconds of a command, or its `patience` if it has no answer by then; and its summary."""
    program = f"{prelude}\nfrom dancing.cli import launch\nlaunch()"
    words = [sys.executable, "-c", program, *line.split(), "--json", "-j0", f"--timeout={patience}"]
    environment = os.environ | {"PYTHONPATH": str(root), "PYTHONDONTWRITEBYTECODE": ""}
    began = time.perf_counter()
    done = subprocess.run(
        words, cwd=root, env=environment, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode:
        return patience, {}
    return time.perf_counter() - began, json.loads(done.stdout.splitlines()[-1])


def against(rows, options):
    ratios = []  # of whole commands, and of their searches alone
    for name, line in rows:
        runs = {ROOT: [], options.checkout: []}
        while len(runs[ROOT]) < options.runs and sum(x[0] for x in runs[ROOT]) < options.runs:
            for root, results in runs.items():
                results.append(timed(line, options.patience, root=root))
        answers = {x.get("cost", x["solutions"]) for each in runs.values() for _, x in each if x}
        assert len(answers) <= 1, (name, answers)
        ours, theirs = (median(seconds for seconds, _ in each) for each in runs.values())
        searches = [median(x.get("seconds", t) for t, x in each) for each in runs.values()]
        ratios.append((ours / theirs, searches[0] / searches[1]))
        by = [each[-1][1].get("kernel", "nobody") for each in runs.values()]
        print(f"{name:55} {ours:6.2f} {theirs:6.2f}", *(f"{x:5.2f}" for x in ratios[-1]), *by)
    whole, search = map(geometric_mean, zip(*ratios, strict=True))
    print(f"Geometric mean of ours over theirs: {whole:.3f}; of searches alone: {search:.3f}\n")


def starving(rows, options):
    names = {row.name for table in (tables.COUNT, tables.LIST, tables.CHEAPEST) for row in table}
    for name, line in rows:
        seconds, summary = timed(line, options.patience)
        if seconds <= 1 or "--exhaustive" in line:  # the second holds it, or there is no choice
            continue
        ran = {each["name"].rpartition("/")[2] for each in summary.get("methods", ())} or names
        patience = round((seconds - 1) / 6 + 0.05, 2)  # whatever takes longer has not starved
        alone = {each: timed(line, patience, ALONE.format(each)) for each in sorted(ran & names)}
        best = min(((t, each) for each, (t, answer) in alone.items() if answer), default=None)
        verdict = "STARVED" if best and seconds > 6 * best[0] + 1 else "within"
        print(f"{name:55} {seconds:6.2f} {verdict}", *(best or ()), flush=True)


def varied(rows, options):
    for name in options.numbers or filter(str.isupper, vars(tuning)):
        value, ratios = getattr(tuning, name), {0.5: [], 2: []}
        for row, line in rows:
            times = {}
            for factor in 0.5, 1, 2:
                other = tuple(factor * x for x in value) if type(value) is tuple else factor * value
                prelude = f"from dancing import tuning\ntuning.{name} = {other!r}"
                times[factor] = timed(line, options.patience, prelude)[0]
            for factor, found in ratios.items():
                found.append((round(times[factor] / times[1], 2), row))
        for factor, found in ratios.items():
            mean = geometric_mean(ratio for ratio, _ in found)
            print(
                f"{name:20} x{factor:<3} {mean:.2f}, from {min(found)} to {max(found)}", flush=True
            )


def main():
    measures = {"against": against, "starving": starving, "tuning": varied}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", nargs="?", default="starving", choices=measures)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=[*SETS])
    parser.add_argument("--only", nargs="+", default=[""], help="rows whose names begin so")
    parser.add_argument("--checkout", type=Path, help="the other one, for `against`")
    parser.add_argument("--numbers", nargs="+", help="those to vary")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--runs", type=int, default=3, help="of a command of under a second")
    parser.add_argument("--patience", type=float, default=20)
    options = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    sets = [
        [row for row in SETS[name](options.seeds) if row[0].startswith(tuple(options.only))]
        for name in options.sets
    ]
    for rows in [[*chain(*sets)]] if options.measure == "tuning" else filter(None, sets):
        measures[options.measure](rows, options)


if __name__ == "__main__":
    main()
