"""Sudoku in bulk against tdoku, and large logic grids.

Our time is that of the whole command, from its start until each answer is in a file, with
uniqueness proved. tdoku is `libtdoku.so` in the folder that PEERS names; it is handed puzzles that
are already in memory, and the cost of calling it from Python is taken off. Each copy of a puzzle
has its digits, rows and columns shuffled. Arguments pick some of the files.
"""

import ctypes
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import dancing
from dancing.puzzles import sudoku
from dancing.puzzles.logic import Logic
from dancing.runtime import loading
from tests.puzzles import logic_samples, sudoku_samples
from tests.support import FIELD

FILES = {"kaggle_style_500.csv": 10**6, "17clue_1000.csv": 10**6, "top95.txt": 200_000}  # lines
MIXES = [logic_samples.OPERATORS, "=<A1", "=!", "!<>A", "i^pX", "<"]
SEEDS = 3


def timed(work):
    """The median seconds of three runs, and the result."""
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), result


def shuffled(name, count):
    """Rows of 81 digits."""
    rng = np.random.default_rng(0)
    grids = np.array([each.givens for each in sudoku.read_each(FIELD / "sudoku" / name)], np.uint8)

    def lines():
        return np.concatenate([3 * band + rng.permutation(3) for band in rng.permutation(3)])

    def copy():
        digits = np.array([0, *rng.permutation(9) + 1], np.uint8)
        return digits[grids[:, lines()][:, :, lines()]].reshape(-1, 81)

    return np.concatenate([copy() for _ in range(-(-count // len(grids)))])[:count]


def as_lines(puzzles):
    marks = np.frombuffer(b".123456789\n", np.uint8)
    return marks[np.pad(puzzles, [(0, 0), (0, 1)], constant_values=10)].tobytes()


def with_dancing(file, answers):
    """Wall and CPU seconds."""
    before, started = os.times(), time.perf_counter()
    with answers.open("wb") as out:
        subprocess.run(
            [sys.executable, "-m", "dancing", "sudoku", "-j0", file], stdout=out, check=True
        )
    return time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])


def with_tdoku(lines):
    """Wall and CPU seconds, less those of as many calls to a function that does nothing."""
    library = ctypes.CDLL(str(Path(os.environ["PEERS"], "libtdoku.so").resolve()))
    rest = ctypes.c_size_t(2), 0, ctypes.create_string_buffer(82), (ctypes.c_size_t * 1)()
    times = []
    for function in (ctypes.CDLL(None).isascii, library.TdokuSolverDpllTriadSimd):
        started = np.array([time.perf_counter(), time.process_time()])
        counts = [function(line, *rest) for line in lines]
        times.append([time.perf_counter(), time.process_time()] - started)
    assert set(counts) == {1}
    return times[1] - times[0]


def require_solved(puzzles, answers):
    grids = np.fromfile(answers, np.uint8).reshape(len(puzzles), 82)[:, :81] - ord("0")
    assert ((puzzles == 0) | (puzzles == grids)).all()
    for house in sudoku_samples.houses(9):
        held = np.int16(1) << grids[:, [9 * row + column for row, column in house]]
        assert (np.bitwise_or.reduce(held, axis=1) == 0b1111111110).all()


def sudoku_row(name, count, folder):
    file, answers, puzzles = folder / "puzzles.txt", folder / "answers.txt", shuffled(name, count)
    file.write_bytes(as_lines(puzzles))
    peer = Path(os.environ.get("PEERS", ""), "libtdoku.so").is_file()
    lines = file.read_bytes().split()
    runs = [
        [with_dancing(file, answers), with_tdoku(lines) if peer else (np.nan,) * 2]
        for _ in range(3)
    ]
    require_solved(puzzles, answers)
    ours, theirs = np.median(runs, axis=0)
    wall, cpu = theirs / ours
    return f"| {name} | {count:,} | {ours[0]:.2f} | {theirs[0]:.2f} | {wall:.2f} | {cpu:.2f} |"


def solve_afresh(puzzle):
    puzzle = Logic(puzzle.lines, puzzle.clues)
    return [logic_samples.columns_of(puzzle.decode(s)) for s in dancing.solutions(puzzle.problem)]


def logic_row(operators):
    times, clues = [], []
    for seed in range(SEEDS):
        rng = random.Random(seed)
        puzzle, answer = logic_samples.unique_puzzle(rng, 10, 10, operators, patience=1)
        seconds, found = timed(partial(solve_afresh, puzzle))
        assert found == [answer]
        times.append(seconds)
        clues.append(len(puzzle.clues))
    spread = f"{statistics.median(times):.2f} | {max(times):.2f}"
    return f"| `{operators}` | {min(clues)}-{max(clues)} | {spread} |"


def main():
    if FIELD.is_dir():
        loading.ready("dancing.kernels.lockstep", "dancing.kernels.links", within=math.inf)
        print("| Sudoku | Lines | dancing (s) | tdoku (s) | Ratio of speeds | By CPU time |")
        print("|---|--:|--:|--:|--:|--:|")
        with tempfile.TemporaryDirectory() as folder:
            for name in sys.argv[1:] or FILES:
                print(sudoku_row(name, FILES[name], Path(folder)), flush=True)
        print()
    if sys.argv[1:]:
        return
    print(f"| Logic, 10 by 10, {SEEDS} puzzles | Clues | Median (s) | Slowest (s) |")
    print("|---|--:|--:|--:|")
    for operators in MIXES:
        print(logic_row(operators), flush=True)


if __name__ == "__main__":
    main()
