"""The command line as a user times it: starting, stopping, printing and compiling.

python -m tests.bench.commands [start | stop | print | memory | compile]...
"""

import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

import dancing
from tests.bench.speed import AS_INSTALLED
from tests.cli.running import ROOT, start

ENDLESS = "queens -n 24 -s -j 2"
STARTS = (
    "queens -n 8 -s",
    "queens -n 14",
    "queens -n 14 --exhaustive",
    "queens -n 14 --exhaustive -j 2",
    "solve {folder}/transversals-13 --exhaustive",
    "solve {folder}/transversals-13 --exhaustive -j 2",
    "pentominoes -n 6",
    "sudoku examples/sudoku/list.txt",
)
# A child's peak starts at its parent's size, so the parent is as small as can be.
PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# Each needs compiled kernels, and its output holds its answer.
COLD_COMMANDS = {
    "queens -n 13": "73712 solutions",
    "queens -n 13 -j 2 --exhaustive": "73712 solutions",
    "queens -n 13 --sample 1 --json": '"solutions": 73712',
    "pentominoes --board 6x10": "9356 solutions",
    "tiling --board 14x14 --pieces dominoes": "112202208776036178000000 solutions",
    "sudoku examples/sudoku/list.txt --kernel links --json": '"complete": true',
    "kakuro --no-propagation --count --kernel links": "1 solution",
    "logic examples/logic/allotments.gr --count --kernel links": "1 solution",
    "solve {folder}/priced-queens-24": "cost 24167",
}


def median(measure, rounds=3):
    return statistics.median(measure() for _ in range(rounds))


def seconds_of(*arguments, **keywords):
    """The wall time of a Python process, and its standard output."""
    began = time.perf_counter()
    keywords = {"cwd": ROOT, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL} | keywords
    done = subprocess.run([sys.executable, *map(str, arguments)], check=True, text=True, **keywords)
    return time.perf_counter() - began, done.stdout


def command(line, folder):
    return ["-m", "dancing", *(word.format(folder=folder) for word in line.split())]


def save(name, folder):
    from tests.bench.problems import PROBLEMS

    dancing.write(PROBLEMS[name](), folder / name)


def starting(folder):
    """A warm command's wall time less its search, in turns with what any such program imports."""
    save("transversals-13", folder)

    def turn(line):
        bare, _ = seconds_of("-c", "import numpy, typer", env=AS_INSTALLED)
        whole, out = seconds_of(*command(line, folder), "--json", env=AS_INSTALLED)
        rest = whole - json.loads(out.splitlines()[-1])["seconds"]
        return rest / bare, rest

    for line in STARTS:
        _, *turns = [turn(line) for _ in range(12)]  # the first fills the caches
        ratio, rest = map(statistics.median, zip(*turns, strict=True))
        name = f"`{line}` less its search, over `import numpy, typer`"
        yield name, f"{ratio:.2f} ({rest:.3f} s)", "1.5"


def stopping(_):
    seconds_of("-m", "dancing", "queens", "-n", 13, "-s", "-j", 2)  # fills the cache

    def delay(event, status):
        with start(ENDLESS, *["--timeout", 1] * (event == "--timeout 1")) as process:
            # The time limit runs from the start of the search, so start-up counts against us here.
            moment = time.perf_counter() + 1
            process.stdout.readline()
            while event == "Ctrl-C" and time.perf_counter() < moment + 2:
                process.stdout.readline()
            family = psutil.Process(process.pid).children(recursive=True)
            if event == "Ctrl-C":
                moment = time.perf_counter()
                os.killpg(process.pid, signal.SIGINT)
            if event == "`head -1`":
                moment = time.perf_counter()
                process.stdout.close()
            else:
                process.stdout.read()
            assert process.wait() == status
            assert "Traceback" not in process.stderr.read()
            assert not any(map(is_alive, family))
            return time.perf_counter() - moment

    for event, status in (("Ctrl-C", 130), ("--timeout 1", 3), ("`head -1`", 1)):
        figure = median(partial(delay, event, status))
        yield f"`{ENDLESS}` ends after {event}", f"{figure:.2f} s", "1 s"


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def printing(folder):
    save("transversals-13", folder)

    def rates(line, count, lines_each):
        """By the search's own clock, which runs while it prints, and by the wall."""
        with (folder / "out").open("w+") as out, (folder / "err").open("w+") as err:
            seconds, _ = seconds_of(*command(line, folder), "-z", stdout=out, stderr=err)
            out.seek(0)
            err.seek(0)
            assert abs(sum(1 for _ in out) - count * lines_each) == 1
            return count / float(re.search(r"time: +(\S+)", err.read())[1]), count / seconds

    for line, count, lines_each, target in (
        ("solve {folder}/transversals-13 -s", 1_030_367, 14, "500,000"),
        ("solve {folder}/transversals-13 -s --json", 1_030_367, 1, ""),
        ("queens -n 14 -s", 365_596, 15, ""),
    ):
        runs = [rates(line, count, lines_each) for _ in range(3)]
        net, gross = map(statistics.median, zip(*runs, strict=True))
        name = f"`{line}` to a file, solutions a second (with start-up)"
        yield name, f"{net:,.0f} ({gross:,.0f})", target


def memory(folder):
    for _ in range(2):  # the first fills the cache
        _, out = seconds_of("-c", PEAK, *command("queens -n 14", folder), env=AS_INSTALLED)
    assert out.startswith("365596 solutions")
    peak = int(out.split()[-1]) * (1 if sys.platform == "darwin" else 1024) / 1e6
    yield "`queens -n 14` at its peak", f"{peak:.0f} MB", "110 MB"

    with start(ENDLESS) as process:
        sizes = []
        for _ in range(12):
            process.stdout.read(1 << 20 if len(sizes) < 3 else 1 << 10)
            time.sleep(1)
            main = psutil.Process(process.pid)
            family = [main, *main.children(recursive=True)]
            sizes.append(sum(each.memory_info().rss for each in family) / 1e6)
        process.stdout.close()
    growth = max(sizes[5:]) - sizes[5]
    yield f"`{ENDLESS}`, read at 1 kB/s, grows in 6 s by", f"{growth:.1f} MB", "flat"


def compiling(folder):
    save("priced-queens-24", folder)
    for line, answer in COLD_COMMANDS.items():
        environment = os.environ | {"DANCING_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
        seconds, out = seconds_of(*command(line, folder), env=environment)
        assert answer in out
        yield f"`{line}` from an empty cache", f"{seconds:.1f} s", ""


TOPICS = {
    "start": starting,
    "stop": stopping,
    "print": printing,
    "memory": memory,
    "compile": compiling,
}


def main():
    print("| Measure | Figure | Target |\n|---|--:|--:|")
    for topic in sys.argv[1:] or TOPICS:
        with tempfile.TemporaryDirectory() as folder:
            for row in TOPICS[topic](Path(folder)):
                print(f"| {' | '.join(row)} |".replace("{folder}/", ""), flush=True)


if __name__ == "__main__":
    main()
