"""The time to one tiling by each large set of polyforms, as a whole command."""

import json
import subprocess
import sys
import time

LIMIT = 15  # seconds
TILINGS = [  # boards that Polyform Puzzler's author reports to have many solutions
    ("hexominoes", "triangle-20", 35),
    ("hexominoes", "parallelogram-14x15", 35),
    ("pentahexes", "10x11", 22),
    ("pentahexes", "5x22", 22),
    ("heptiamonds", "7x12", 24),
    ("heptiamonds", "4x21", 24),
]


def main():
    print("| Pieces | Board | One tiling (s) | Method |\n|---|---|--:|---|")
    for pieces, board, size in TILINGS:
        line = f"tiling --board {board} --pieces {pieces} --limit 1 -s --json --timeout {LIMIT}"
        started = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "dancing", *line.split(), "-j0"], capture_output=True
        )
        seconds = time.perf_counter() - started
        *found, summary = map(json.loads, done.stdout.splitlines())
        assert all(len(solution["options"]) == size for solution in found)
        shown = f"{seconds:.2f}" if found else f"none in {LIMIT}"
        print(f"| {pieces} | {board} | {shown} | {summary['kernel']} |", flush=True)


if __name__ == "__main__":
    main()
