"""Planning problems, as whole commands on one core, against HiGHS and RC2.

    python -m tests.bench.planning FILE ...

Each file is answered as `dancing solve` answers it: with its least cost, or else with one solution.
A peer's time is that of its solving alone. RC2 takes the problems that have colours.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import dancing
from tests.bench.cheapest import RUNS, TIME_LIMIT, highs
from tests.bench.speed import AS_INSTALLED


def ours(file, problem):
    flags = ["--json", "-j0", f"--timeout={TIME_LIMIT}", *["--limit=1"] * (problem.costs is None)]
    began = time.perf_counter()
    command = [sys.executable, "-m", "dancing", "solve", file, *flags]
    said = subprocess.run(command, env=AS_INSTALLED, capture_output=True, check=False)
    summary = json.loads(said.stdout.splitlines()[-1])
    answer = summary.get("cost", "one" if summary["solutions"] else "none")
    return time.perf_counter() - began, "stopped" if said.returncode else answer


def rc2(problem):
    """A variable for each option and each colour, and pairwise clauses."""
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF, IDPool

    formula, pool, holders = WCNF(), IDPool(problem.option_count + 1), {}
    for number in range(problem.option_count):
        items, colors, cost, _ = problem.option(number)
        formula.extend([-number - 1, pool.id(pair)] for pair in colors.items())
        if cost:
            formula.append([-number - 1], weight=cost)
        for item in items:
            variable = pool.id((item, colors[item])) if item in colors else number + 1
            holders.setdefault(item, set()).add(variable)
    formula.extend([*holders[item]] for item in problem.primary)
    formula.extend([-a, -b] for own in holders.values() for a in own for b in own if a < b)
    began = time.perf_counter()
    with RC2(formula) as solver:
        solver.compute()
    return time.perf_counter() - began


def main(files):
    print("| Problem | Answer | dancing (s) | Peer | Its seconds |\n|---|--:|--:|---|--:|")
    for file in files:
        problem = dancing.read(file)
        times, answers = zip(*(ours(file, problem) for _ in range(RUNS)), strict=True)
        (answer,) = set(answers)
        if problem._matrix.has_colors:
            peer, seconds = "RC2", rc2(problem)
        else:
            peer, (seconds, cost, bound) = "HiGHS", highs(problem, 20)
            assert bound is not None or problem.costs is None or answer in (cost, "stopped")
        cells = f"`{Path(file).name}`", answer, f"{median(times):.2f}", peer, f"{seconds:.2f}"
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
