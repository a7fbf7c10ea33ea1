"""Sudoku from scratch: each option writes a digit in a cell, and so in a row, column and box."""

from itertools import product

import dancing

PUZZLE = "8.....13....35..8..5..12.47...9.87...........93..4..624......28.836..9747....4..."

options = {
    (r, c, d): [("cell", r, c), ("row", r, d), ("column", c, d), ("box", r // 3, c // 3, d)]
    for r, c, d in product(range(9), range(9), "123456789")
    if PUZZLE[9 * r + c] in (".", d)
}

for solution in dancing.solutions(dancing.Problem.from_options(options)):
    digits = "".join(digit for _, _, digit in solution.labels)
    for start in range(0, 81, 9):
        print(digits[start : start + 9])
