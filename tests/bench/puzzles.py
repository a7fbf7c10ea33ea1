"""Published counts of tilings, and the time to solve real kakuro.

Each time runs from the names or the file to the answer, without start-up and compilation.
"""

import statistics
import time
from functools import partial
from itertools import product

import dancing
from dancing.puzzles import kakuro
from dancing.puzzles.tiling import Tiling, box
from tests.support import FIELD

BOARDS = {"8x8 less its centre": box(8, 8) - set(product((3, 4), repeat=2))}
TILINGS = [  # board, pieces, tilings, and tilings up to symmetry
    ("8x8 less its centre", "pentominoes", 520, 65),
    ("3x20", "pentominoes", 8, 2),
    ("4x15", "pentominoes", 1472, 368),
    ("5x12", "pentominoes", 4040, 1010),
    ("6x10", "pentominoes", 9356, 2339),
    ("3x3x3", "soma", 11520, 240),
    ("14x14", "dominoes", 112202208776036178000000, None),
    ("8x8", "tetrominoes:any", 19077209438, None),
    ("3x4x5", "pentominoes", 31520, 3940),
    ("15x15", "Y", 1696, 212),
]
LONG = 5  # seconds, past which one run is enough


def timed(work, expected):
    """The median seconds of three runs, each of which must give the expected answer."""
    seconds = []
    while len(seconds) < 3 and max(seconds, default=0) < LONG:
        started = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - started)
        assert answer == expected, (answer, expected)
    return statistics.median(seconds)


def count_tilings(board, pieces, distinct):
    return dancing.count(Tiling(BOARDS.get(board, board), pieces).problem, distinct=distinct)


def solve_kakuro(path):
    puzzle = kakuro.read(path)
    return len([puzzle.decode(solution) for solution in dancing.solutions(puzzle.problem)])


def main():
    if FIELD.is_dir():
        print("| Kakuro | Solutions | Read and solved (s) |\n|---|--:|--:|")
        for path in sorted((FIELD / "kakuro").iterdir()):
            if ".solution." not in path.name:
                count = 6 if path.stem == "garus_small" else 1
                seconds = timed(partial(solve_kakuro, path), count)
                print(f"| {path.name} | {count} | {seconds:.3f} |", flush=True)
        print()
    count_tilings("6x10", "pentominoes", distinct=True)  # loads the kernels
    print("| Board | Pieces | Tilings | Time (s) | Up to symmetry | Time (s) |")
    print("|---|---|--:|--:|--:|--:|")
    for board, pieces, *counts in TILINGS:
        row = f"| {board} | {pieces} |"
        for distinct, count in zip((False, True), counts, strict=True):
            work = partial(count_tilings, board, pieces, distinct)
            row += f" {count:,} | {timed(work, count):.3f} |" if count else " | |"
        print(row, flush=True)


if __name__ == "__main__":
    main()
