"""Sudoku in bulk against tdoku, and large logic grids.

The sudoku rates are those of the whole command, from reading a file to writing each answer, with
uniqueness proved and start-up left out. tdoku is `libtdoku.so` in the folder that PEERS names; it
is handed puzzles that are already in memory.
"""

import ctypes
import os
import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import dancing
from dancing.puzzles import sudoku
from dancing.puzzles.logic import Logic
from tests.cli.running import run
from tests.puzzles import logic_samples, sudoku_samples
from tests.support import FIELD

FILES = {"17clue_1000.csv": 40, "top95.txt": 100}  # and how often each is repeated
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


def with_dancing(file):
    result = run("sudoku", file)
    assert result.status == 0
    return result.out.splitlines()


def load_tdoku():
    library = Path(os.environ.get("PEERS", "")) / "libtdoku.so"
    if not library.is_file():
        return None
    solve = ctypes.CDLL(str(library.resolve())).TdokuSolverDpllTriadSimd
    solve.restype = ctypes.c_size_t
    return solve


def with_tdoku(solve, lines):
    limit, solution, guesses = (
        ctypes.c_size_t(2),
        ctypes.create_string_buffer(82),
        ctypes.c_size_t(),
    )
    pointer = ctypes.byref(guesses)
    return [solve(line, limit, 0, solution, pointer) for line in lines]


def sudoku_row(name, repeats, tdoku, folder):
    puzzles = list(sudoku.read_each(FIELD / "sudoku" / name))
    file = Path(folder) / name
    file.write_bytes((FIELD / "sudoku" / name).read_bytes() * repeats)
    with_dancing(FIELD / "sudoku" / name)
    seconds, lines = timed(partial(with_dancing, file))
    assert lines == lines[: len(puzzles)] * repeats
    for puzzle, line in zip(puzzles, lines, strict=False):
        assert len(line) == 81
        assert sudoku_samples.completes(sudoku.parse(line).givens, puzzle.givens)
    row = f"| {name} | {len(lines):,} | {len(lines) / seconds:,.0f} |"
    if tdoku is None:
        return f"{row} | |"
    texts = [str(puzzle).replace("\n", "").encode() for puzzle in puzzles] * repeats
    theirs, counts = timed(partial(with_tdoku, tdoku, texts))
    assert set(counts) == {1}
    return f"{row} {len(texts) / theirs:,.0f} | {theirs / seconds:.2f} |"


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
        print("| Sudoku | Puzzles | dancing, a second | tdoku, a second | Ratio |")
        print("|---|--:|--:|--:|--:|")
        with tempfile.TemporaryDirectory() as folder:
            for name, repeats in FILES.items():
                print(sudoku_row(name, repeats, load_tdoku(), folder), flush=True)
        print()
    print(f"| Logic, 10 by 10, {SEEDS} puzzles | Clues | Median (s) | Slowest (s) |")
    print("|---|--:|--:|--:|")
    for operators in MIXES:
        print(logic_row(operators), flush=True)


if __name__ == "__main__":
    main()
