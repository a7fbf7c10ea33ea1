"""Solving by trying every permutation. It shares nothing with the encoding, and so checks it."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from dancing.puzzles.logic.clues import Clue

Columns = dict[str, int]  # by symbol


def attempts(lines: Sequence[Sequence[str]], clues: Sequence[Clue]) -> Iterator[Columns | None]:
    """Each solution, and None for each permutation that breaks a clue.

    The lines are permuted one after another, and a clue is tested once its symbols are all placed.
    """
    places = range(len(lines[0]))
    line_of = {symbol: k for k, line in enumerate(lines) for symbol in line}
    due: list[list[Clue]] = [[] for _ in lines]
    for clue in clues:
        due[max(line_of[symbol] for symbol in clue.symbols)].append(clue)
    columns: Columns = {}

    def completions(depth: int) -> Iterator[Columns | None]:
        for order in permutations(places) if depth else [tuple(places)]:
            columns.update(zip(lines[depth], order, strict=True))
            if not all(clue.holds(columns) for clue in due[depth]):
                yield None
            elif depth + 1 < len(lines):
                yield from completions(depth + 1)
            else:
                yield dict(columns)

    return completions(0)
