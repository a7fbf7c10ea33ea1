"""Langford pairs, with k numbers between the two copies of k: `python examples/langford.py [N]`."""

import sys

import dancing

n = int(sys.argv[1]) if len(sys.argv) > 1 else 7

# An option uses up one number and two places.
problem = dancing.Problem.from_options(
    {
        (k, place): [k, ("place", place), ("place", place + k + 1)]
        for k in range(1, n + 1)
        for place in range(2 * n - k - 1)
    },
    primary=[*range(1, n + 1), *(("place", place) for place in range(2 * n))],
)

if solution := dancing.solve(problem):
    row = [0] * (2 * n)
    for k, place in solution.labels:
        row[place] = row[place + k + 1] = k
    print(*row)
print(dancing.count(problem), "sequences, mirror images included")
