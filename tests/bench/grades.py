"""Sudoku ratings beside published ones, and the time that grading takes."""

import time

import numpy as np

from dancing.puzzles import sudoku
from tests.support import FIELD


def ranks(values):
    """Ties share their mean rank."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[which]


def main():
    if not (FIELD / "more").is_dir():
        return
    published = np.loadtxt(FIELD / "more" / "rated_1000.ratings.txt")
    ours, seconds = [], []
    for puzzle in sudoku.read_each(FIELD / "more" / "rated_1000.txt"):
        started = time.process_time()
        ours.append(puzzle.grade().rating)
        seconds.append(time.process_time() - started)
    correlation = np.corrcoef(ranks(ours), ranks(published))[0, 1]
    gaps = np.abs(ours - published)
    print("| Puzzles | Rank correlation | Equal | Within 0.2 | Median, mean, slowest (CPU ms) |")
    print("|--:|--:|--:|--:|--:|")
    agreement = f"{np.mean(gaps < 0.05):.1%} | {np.mean(gaps < 0.25):.1%}"
    times = ", ".join(f"{1000 * of(seconds):.0f}" for of in (np.median, np.mean, np.max))
    print(f"| {len(ours):,} | {correlation:.4f} | {agreement} | {times} |")


if __name__ == "__main__":
    main()
