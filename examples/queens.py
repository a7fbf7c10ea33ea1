"""The n queens puzzle, modelled from scratch: `python examples/queens.py [N]`."""

import sys

import dancing

n = int(sys.argv[1]) if len(sys.argv) > 1 else 8

builder = dancing.Builder()
# Every row and column holds exactly one queen, and every diagonal at most one.
builder.primary(*((line, k) for line in ("row", "column") for k in range(n)))
builder.secondary(*((line, k) for line in ("rising", "falling") for k in range(2 * n - 1)))
for r in range(n):
    for c in range(n):
        lines = [("row", r), ("column", c), ("rising", r + c), ("falling", r - c + n - 1)]
        builder.option(lines, label=(r, c))
problem = builder.build()

if solution := dancing.solve(problem):
    for _, column in solution.labels:
        print(" ".join("Q" if c == column else "." for c in range(n)))
print(dancing.count(problem), "solutions")
