"""Other solvers, each run in a process of its own on a file in Knuth's DLX format.

A Python peer is timed over its search alone, after its compilation, and hands each solution to
Python, as it must. A program is timed from start to exit.
"""

import os
import re
import shlex
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

KNUTH = ("ssxcc", "ssxcc-binary", "dlx1", "dlx2", "ssmcc", "dlx3", "ssxcc-wtd", "xccdc")
_WITHOUT_COLORS = {"dlx1"}
_WITHOUT_BOUNDS = {"ssxcc", "ssxcc-binary", "ssxcc-wtd", "xccdc", "dlx1", "dlx2", "xcover"}


def available(programs=()):
    """Commands by name: Knuth's programs in the folder PEERS, any others given, and packages."""
    folder = os.environ.get("PEERS")
    found = [Path(folder, name) for name in KNUTH if folder and Path(folder, name).is_file()]
    peers = {path.name: [str(path.absolute())] for path in found}
    peers |= {Path(shlex.split(program)[0]).name: shlex.split(program) for program in programs}
    packages = [name for name in ("miniexact", "xcover") if find_spec(name)]
    return peers | {name: [sys.executable, "-m", __name__, name] for name in packages}


def can_solve(name, text):
    header, options = text.split("\n", 1)
    bounds, colors = re.search(r"\d\|", header), ":" in options
    return not ((bounds and name in _WITHOUT_BOUNDS) or (colors and name in _WITHOUT_COLORS))


def is_package(command):
    return command[0] == sys.executable


def run(command, file, patience):
    """(seconds, solutions), or None if the search fails or outlasts `patience` seconds."""
    with file.open() as source:
        began = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0
        )
        with process:
            while is_package(command) and process.stdout.readline() not in (b"ready\n", b""):
                pass
            try:
                said = process.communicate(timeout=patience)[0].decode()
            except subprocess.TimeoutExpired:
                process.kill()
                return None
        seconds = time.perf_counter() - began
    counts = re.findall(r"(\d+) solution", said)
    if not counts:
        print(f"{command[0]} gave no count: {said.strip().splitlines()[-1]}", file=sys.stderr)
        return None
    return float(said.split()[-1]) if is_package(command) else seconds, int(counts[-1])


def _xcover(primary, secondary, options):
    import xcover

    colored = any(":" in item for option in options for item in option)
    list(xcover.covers([["a", "b"]], ["a"], ["b"], colored))  # compile
    return lambda: sum(1 for _ in xcover.covers(options, primary, secondary, colored))


def _miniexact(primary, secondary, options):
    import miniexact

    bounded = any("|" in item for item in primary)
    colored = any(":" in item for option in options for item in option)
    solver = getattr(miniexact, "miniexacts_" + ("m" if bounded else "c" if colored else "x"))()
    for item in primary:
        times, _, name = item.rpartition("|")
        least, _, most = times.partition(":")
        solver.primary(name, *((int(least), int(most or least)) if times else ()))
    for item in secondary:
        solver.secondary(item)
    for option in options:
        for item in option:
            solver.add(*item.split(":"))
        solver.add(0)
    return lambda: sum(1 for _ in iter(solver.solve, 20))  # 20 means that there are no more


if __name__ == "__main__":
    header, *lines = sys.stdin.read().splitlines()
    first, _, second = header.partition(" | ")
    prepare = {"xcover": _xcover, "miniexact": _miniexact}[sys.argv[1]]
    search = prepare(first.split(), second.split(), [line.split() for line in lines])
    print("ready", flush=True)
    start = time.perf_counter()
    print(search(), "solutions in", time.perf_counter() - start)
