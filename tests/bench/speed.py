"""The speed suite on one core, beside the peers: whole commands, and their searches alone.

Each peer runs a problem once, and is stopped when it falls behind the fastest so far. The fastest
program, and a package if one beat it, then run twice more. Our own ways of running take turns with
them and with each other, so that all share the machine's noise, and medians are compared. Every
count is checked.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path
from statistics import geometric_mean, median, median_high
from typing import NamedTuple

from tests.bench import peers, problems

PEER_RUNS = 3
FORCED = ("bitset", "sweep", "links")
AS_INSTALLED = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # an installed package has bytecode
NAN = float("nan")


class Run(NamedTuple):
    seconds: float  # of the search alone
    solutions: int
    nodes: int
    kernel: str
    megabytes: float
    whole: float  # seconds from start to exit


def ours(file, *flags):
    """One count by the command line, or None if it timed out."""
    command = [sys.executable, "-m", "dancing", "solve", file, "--count", "--json", "-j0", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    began = time.perf_counter()
    with subprocess.Popen(command, env=AS_INSTALLED, **pipes) as process:
        said = process.stdout.read()
        peak = os.wait4(process.pid, 0)[2].ru_maxrss if hasattr(os, "wait4") else NAN
    whole = time.perf_counter() - began
    summary = json.loads(said.splitlines()[-1])
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    figures = [summary[key] for key in ("seconds", "solutions", "nodes", "kernel")]
    return Run(*figures, megabytes, whole) if summary["complete"] else None


def heats(rivals, file):
    """Each peer's (seconds, solutions), or None if it fell behind. Programs come first."""
    results = {}
    for name, command in rivals.items():
        if peers.can_solve(name, file.read_text()):
            patience = min((result[0] for result in results.values() if result), default=None)
            results[name] = peers.run(command, file, patience)
    return results


def measure(name, file, rivals, options):
    """This problem's row of each table, and its ratios."""
    results = heats(rivals, file)
    ranked = sorted(filter(results.get, results), key=results.get)
    best = next(iter(ranked), "")
    program = next((each for each in ranked if not peers.is_package(rivals[each])), "")
    theirs = {each: [results[each]] for each in (program, best) if each}
    ours(file, "--timeout", "60")  # so that nothing below waits for a compiler
    ways = {"exhaustive": ["--exhaustive"], "default": []}
    if options.kernels:
        patience = str(1 + 2 * ours(file, "--exhaustive").seconds)
        ways |= {each: ["--exhaustive", "--kernel", each, "--timeout", patience] for each in FORCED}
    runs = {way: [] for way in ways}
    for turn in range(options.runs):
        for way, flags in ways.items():
            if len(runs[way]) == turn and (run := ours(file, *flags)):  # until it times out
                runs[way].append(run)
        for each, found in theirs.items():
            if len(found) < PEER_RUNS * (turn + 1) / options.runs:
                found.append(peers.run(rivals[each], file, None))
    medians = {way: median_high(found) if found else None for way, found in runs.items()}
    run, usual = medians.pop("exhaustive"), medians.pop("default")

    finished = [*chain(*runs.values(), *theirs.values()), *results.values()]
    known = problems.EVERY[name][1] if name in problems.EVERY else None
    counts = {result[1] for result in finished if result} | {known} - {None}
    if len(counts) > 1:
        sys.exit(f"{name}: the counts disagree: {counts}")

    times = {each: median(seconds for seconds, _ in found) for each, found in theirs.items()}
    peer, rival = times.get(best, NAN), times.get(program, NAN)
    whole = median(each.whole for each in runs["exhaustive"])
    rows = {
        "whole": [
            *(f"{whole:.3f}", f"{run.seconds:.3f}"),
            *(program, f"{rival:.2f}", f"{rival / whole:.1f}"),
        ],
        "exhaustive": [
            *(run.kernel, f"{run.seconds:.3f}", f"{run.nodes:,}"),
            *(f"{run.seconds / run.nodes * 1e9:.0f}", f"{run.megabytes:.0f}"),
            *(best, f"{peer:.2f}", f"{peer / run.seconds:.1f}"),
        ],
        "default": [
            *(usual.kernel, f"{usual.seconds:.3f}", f"{usual.seconds / run.seconds:.2f}"),
            f"{peer / usual.seconds:.1f}",
        ],
        "peers": [
            f"{results[each][0]:.2f}" if results.get(each) else "slower" * (each in results)
            for each in rivals
        ],
    }
    if forced := medians.values():
        fastest = min(result.seconds for result in forced if result)
        cells = [f"{result.seconds:.3f}" if result else "slower" for result in forced]
        rows["kernels"] = [*cells, f"{run.seconds / fastest:.2f}"]
    return rows, (rival / whole, peer / run.seconds, peer / usual.seconds)


def lines_of(file):
    """The primary items, secondary items and options of a DLX file."""
    lines = Path(file).read_text().splitlines()
    header, *options = (line for line in lines if line.strip() and not line.startswith("|"))
    primary, _, secondary = header.partition(" | ")
    return primary.split(), secondary.split(), [option.split() for option in options]


def print_table(title, columns, rows):
    print(f"\n{title}\n\n| Problem | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name, cells in rows.items():
        print(f"| `{name}` | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"DLX files, or: {', '.join(problems.EVERY)}")
    parser.add_argument("--peer", action="append", default=[], help="a program that reads DLX")
    parser.add_argument("--only", help="the peers to run, with commas between their names")
    parser.add_argument("--cousins", action="store_true", help="other sizes and seeds")
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="shuffle items and options")
    parser.add_argument("--kernels", action="store_true", help="also force each kernel")
    parser.add_argument("--runs", type=int, default=3, help="of ours, for each median")
    options = parser.parse_args()
    rivals = peers.available(options.peer)
    if options.only is not None:
        rivals = {name: rivals[name] for name in rivals if name in options.only.split(",")}

    tables, ratios = {}, []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "problem.dlx")
        file.write_text(problems.as_text(problems.queens(12)))
        for kernel in FORCED:
            ours(file, "--kernel", kernel)  # compile
        for name in options.names or (
            problems.COUSINS if options.cousins else problems.SPEED_SUITE
        ):
            lines = problems.EVERY[name][0]() if name in problems.EVERY else lines_of(name)
            if options.shuffle is not None:
                lines = problems.shuffled(lines, options.shuffle)
            file.write_text(problems.as_text(lines))
            rows, ratio = measure(name, file, rivals, options)
            print(name, *rows["whole"], file=sys.stderr)
            ratios.append(ratio)
            for table, row in rows.items():
                tables.setdefault(table, {})[name] = row

    whole, exhaustive, default = map(geometric_mean, zip(*ratios, strict=True))
    print_table(
        f"Whole commands with --exhaustive, start to exit: {whole:.1f} times the fastest program "
        f"(geometric mean), and at least {min(ratios)[0]:.1f}",
        ["Seconds", "Of which search", "Fastest program", "Its seconds", "Ratio"],
        tables["whole"],
    )
    print_table(
        f"Their searches alone: {exhaustive:.1f} times the fastest peer (geometric mean)",
        ["Kernel", "Seconds", "Nodes", "ns a node", "MB", "Fastest peer", "Its seconds", "Ratio"],
        tables["exhaustive"],
    )
    print_table(
        f"Default counts: {default:.1f} times the fastest peer (geometric mean)",
        ["Kernel", "Seconds", "Against exhaustive", "Ratio to the peer"],
        tables["default"],
    )
    if rivals:
        print_table("The peers' first runs, in seconds", list(rivals), tables["peers"])
    if options.kernels:
        print_table("Forced kernels", [*FORCED, "Planner against best"], tables["kernels"])


if __name__ == "__main__":
    main()
