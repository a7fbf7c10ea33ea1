"""The staircase of a logic grid, which has a block for each pair of lines."""

from collections.abc import Mapping, Sequence

from dancing.puzzles.kit import Cell, Picture, require_within

_MOST_CELLS = 100_000


def as_picture(
    lines: Sequence[Sequence[str]], columns: Mapping[str, int], notes: Sequence[str] = ()
) -> Picture:
    """A dot joins two symbols whose `columns` are known, and equal."""
    require_within(((len(lines) - 1) * len(lines[0])) ** 2, _MOST_CELLS, "cells to draw")
    across = [(k, symbol) for k in range(1, len(lines)) for symbol in lines[k]]
    down = [(k, symbol) for k in [0, *range(len(lines) - 1, 1, -1)] for symbol in lines[k]]
    rows = [
        [
            Cell("●" * (a in columns and columns[a] == columns[b]), region=(ours, theirs))
            for theirs, b in across
            if not 0 < ours <= theirs
        ]
        for ours, a in down
    ]
    labels = [symbol for _, symbol in down], [symbol for _, symbol in across]
    return Picture([rows], ruled=True, labels=labels, notes=notes)
