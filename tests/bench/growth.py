"""Readers and questions at a usual size and at ten times that, as whole commands under 2 GB.

A reader's problem is exported, which takes no search. Arguments choose cases by their names.
"""

import os
import random
import sys

from tests.bench.limits import run

FIXED_BY = """
import dancing, sys
problem = dancing.read(sys.argv[1])
turn = {item: str((int(item) + 10) % len(problem.primary)) for item in problem.primary}
assert dancing.count(problem.fixed_by(turn)) == 123
"""


def columns(count):
    """For each option of a covering: its cost, and five of a tenth as many items."""
    rng = random.Random(count)
    return [(rng.randint(1, 99), rng.sample(range(count // 10), 5)) for _ in range(count)]


def rows(count):
    holders = [[] for _ in range(count // 10)]
    for option, (_, items) in enumerate(columns(count)):
        for item in items:
            holders[item].append(option)
    return holders


def counted(numbers):
    return f"{len(numbers)} {' '.join(str(k + 1) for k in numbers)}\n"


def scp(count):
    yield f"{count // 10} {count}\n"
    yield from (f"{cost}\n" for cost, _ in columns(count))
    yield from map(counted, rows(count))


def rail(count):
    yield f"{count // 10} {count}\n"
    yield from (f"{cost} {counted(items)}" for cost, items in columns(count))


def mps(count):
    yield "NAME covering\nROWS\n N cost\n"
    yield from (f" G r{item}\n" for item in range(count // 10))
    yield "COLUMNS\n"
    for option, (cost, items) in enumerate(columns(count)):
        yield f" x{option} cost {cost}\n" + "".join(f" x{option} r{item} 1\n" for item in items)
    yield "RHS\n" + "".join(f" b r{item} 1\n" for item in range(count // 10))
    yield "BOUNDS\n" + "".join(f" BV b x{option}\n" for option in range(count)) + "ENDATA\n"


def lp(count):
    yield "min\n" + "".join(f" + {cost} x{k}\n" for k, (cost, _) in enumerate(columns(count)))
    yield "st\n"
    yield from (" + ".join(f"x{k}" for k in options) + " >= 1\n" for options in rows(count))
    yield "binary\n" + "".join(f" x{option}\n" for option in range(count)) + "end\n"


def weighted(count):
    yield " ".join(f"8:40|r{item}" for item in range(count // 10)) + "\n"
    for cost, items in columns(count):
        yield " ".join(f"r{item}*{1 + item % 8}" for item in items) + f" *2 |{cost}\n"


def matchings(count):
    """Of a ring. A lone vertex costs 1."""
    yield " ".join(map(str, range(count))) + "\n"
    yield from (f"{k} |1\n{k} {(k + 1) % count}\n" for k in range(count))


EXPORT = f"-m dancing solve --export {os.devnull}"
CASES = {  # name: the arguments of Python, what writes the file, and its usual size
    "scp": (EXPORT, scp, 50_000),
    "rail": (f"{EXPORT} --format rail", rail, 50_000),
    "mps": (EXPORT, mps, 50_000),
    "lp": (EXPORT, lp, 50_000),
    "weights and repeats": (EXPORT, weighted, 50_000),
    "by cost": ("-m dancing solve -j 0 --by-cost", matchings, 200),
    "by option": ("-m dancing solve -j 0 --by-option", matchings, 200),
    "gap": ("-m dancing solve -j 0 --gap 0.01", matchings, 2000),
    "fixed_by": (None, matchings, 20_000),
}


def main(wanted):
    print("| Case | Size | Status | Wall (s) | CPU (s) | Peak (MB) | Message |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name, (line, parts, usual) in CASES.items():
        for size in (usual, 10 * usual) if not wanted or name in wanted else ():
            figures = run(line.split() if line else ["-c", FIXED_BY], parts(size))
            print(f"| {name} | {size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
