"""Whole commands that make puzzles or solve variants, checked by a SAT solver.

Run as `python -m tests.bench.setting [SEEDS]`.
"""

import io
import os
import statistics
import subprocess
import sys
import time

from dancing.puzzles import kakuro, logic, sudoku
from tests.puzzles import by_sat
from tests.support import FIELD


def sudokus(text):
    return by_sat.sudokus(list(sudoku.read_each(io.StringIO(text))))


WISHES = {
    "sudoku --generate 1000": sudokus,
    "sudoku --generate 1 --difficulty hard": sudokus,
    "sudoku --generate 1 --variant killer": sudokus,
    "kakuro --generate 1 -n 12": lambda text: [by_sat.kakuro(kakuro.read(io.StringIO(text)))],
    "logic --generate 1 -n 5": lambda text: [by_sat.logic(logic.read(io.StringIO(text)))],
}


def cpu():
    return os.times().children_user + os.times().children_system


def timed(*words):
    began, used = time.perf_counter(), cpu()
    done = subprocess.run(
        [sys.executable, "-m", "dancing", *words, "-j0"], capture_output=True, text=True, check=True
    )
    return time.perf_counter() - began, cpu() - used, done.stdout


def main(seeds=5):
    timed("compile")
    print(f"{'command':40} {'median s':>8} {'worst s':>8} {'most CPU':>8}  unique by SAT")
    for line, check in WISHES.items():
        seconds, used, texts = zip(
            *(timed(*line.split(), f"--seed={k}") for k in range(seeds)), strict=True
        )
        counts = [count for text in texts for count in check(text)]
        figures = f"{statistics.median(seconds):8.2f} {max(seconds):8.2f} {max(used):8.2f}"
        print(f"{line:40} {figures}  {counts.count(1)} of {len(counts)}", flush=True)
    for published in sorted((FIELD / "more").glob("*.solution.txt")):
        path = published.with_name(published.name.replace(".solution", ""))
        seconds, used, text = timed("sudoku", path)
        right = text.split() == published.read_text().replace(" ", "").split()[1:]
        print(f"{path.name:40} {'':8} {seconds:8.2f} {used:8.2f}  {'right' if right else 'WRONG'}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
