"""Random logic puzzles, for the tests and the benchmark."""

import dancing
from dancing.puzzles.logic import Clue, Logic

OPERATORS = "=!<>A1i^pX"
_SYMBOLS = {"=": (2, 2, 3), "!": (2, 3, 4), "i": (3, 4), "^": (3, 4, 5), "p": (4,), "X": (4, 6)}


def lines_of(height, width):
    return [[f"{chr(ord('a') + k)}{n}" for n in range(width)] for k in range(height)]


def shuffled_columns(rng, lines):
    """A random solution, as the column of each symbol."""
    orders = [lines[0], *(rng.sample(line, len(line)) for line in lines[1:])]
    return {symbol: column for order in orders for column, symbol in enumerate(order)}


def random_clue(rng, symbols, operator):
    size = rng.choice(_SYMBOLS.get(operator, (2,)))
    return Clue(operator, rng.sample(symbols, size))


def true_clue(rng, columns, operator, about=None):
    """A random clue that holds; one of its symbols is among `about`."""
    symbols = list(columns)
    while True:
        clue = random_clue(rng, symbols, operator)
        if (about is None or not about.isdisjoint(clue.symbols)) and clue.holds(columns):
            return clue


def columns_of(table):
    return {symbol: k for k, column in enumerate(table.columns) for symbol in column}


def unique_puzzle(rng, height, width, operators=OPERATORS, patience=None):
    """A puzzle and its one solution. Clues are added to rule out each other solution found.

    Where the search for one outlasts `patience` seconds, a few random clues are added instead.
    """
    lines = lines_of(height, width)
    answer = shuffled_columns(rng, lines)
    clues = []
    while True:
        puzzle = Logic(lines, clues)
        found = map(puzzle.decode, dancing.solutions(puzzle.problem, limit=2, timeout=patience))
        try:
            rivals = [columns for columns in map(columns_of, found) if columns != answer]
        except dancing.Incomplete:
            clues += [true_clue(rng, answer, rng.choice(operators)) for _ in range(3)]
            continue
        if not rivals:
            return puzzle, answer
        wrong = {symbol for symbol in answer if rivals[0][symbol] != answer[symbol]}
        for _ in range(1 + len(wrong) // 10):
            while (clue := true_clue(rng, answer, rng.choice(operators), wrong)).holds(rivals[0]):
                pass
            clues.append(clue)
