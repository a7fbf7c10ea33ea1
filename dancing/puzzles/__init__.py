"""Puzzles as exact cover problems: `queens`, `tiling`, `sudoku`, `logic` and `kakuro`.

Each module reads a puzzle into an object with a `problem`, for any of dancing's verbs, and a
`decode` method that turns a solution back into the puzzle's own terms. A module's `__all__` is
its public API. They use only `dancing`'s own, and that of `kit`, which holds what they share.
"""
