"""Where the black cells of a new board go, by the customs of published ones.

A half turn leaves the pattern as it is, the white cells are connected, and no run has one cell.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from dancing import InputError
from dancing.puzzles.kakuro.board import Clue, Place, Run, find_runs
from dancing.puzzles.kit.connection import connected
from dancing.puzzles.kit.setting import Dice

_BLACK_SHARE = 0.25  # leaving out the first row and column
_LONGEST_RUN = 7
_BLOCK = 4  # a white square of this side leaves too much freedom
_MOST_AT_ONCE = 8  # black cells
_MOST_OPEN = 12  # white cells with no black one among them, that sums can still fix


def require_pattern(height: int, width: int) -> None:
    """A narrow board has a line that no black cell can break without cutting the board in two."""
    if min(height, width) <= 4 and max(height, width) > (longest := _LONGEST_RUN + 1):
        raise InputError(
            f"a kakuro with a side of 3 or 4 can be at most {longest} long, not {height}x{width}"
        )


def white_pattern(height: int, width: int, dice: Dice) -> list[Run] | None:
    """The runs of a board whose first row and column are black."""
    white = set(product(range(1, height), range(1, width)))
    may_be_open = min(height, width) == 3 or len(white) <= _MOST_OPEN
    most = len(white) if may_be_open else (1 - _BLACK_SHARE) * len(white)
    for _ in range(4 * height * width):
        runs = find_runs(
            [[0 if (r, c) in white else Clue() for c in range(width)] for r in range(height)]
        )
        long = [run.cells for run in runs if len(run.cells) > _LONGEST_RUN]
        blocks = (
            list(product(range(r, r + _BLOCK), range(c, c + _BLOCK))) for r, c in sorted(white)
        )
        faults: Sequence[Sequence[Place]] = long or list(filter(white.issuperset, blocks))
        if not faults and len(white) <= most:
            return runs
        pool = faults or [run.cells for run in runs for _ in range(len(run.cells) ** 2)]
        fewer = _without(white, dice.choice(dice.choice(pool)), height, width)
        lines = len({r for r, _ in fewer}) + len({c for _, c in fewer})
        modest = len(white - fewer) <= _MOST_AT_ONCE and lines == height + width - 2
        if modest and len(connected(fewer, _around)) == 1:
            white = fewer
    return None


def _without(white: set[Place], cell: Place, height: int, width: int) -> set[Place]:
    """Blacken a cell, its opposite, and those that would be left in a run by themselves."""
    left, doomed = white.copy(), [cell]
    for r, c in doomed:
        if (r, c) in left:
            left.remove((r, c))
            doomed.append((height - r, width - c))
            for near in left.intersection(_around((r, c))):
                up, down, before, after = (other in left for other in _around(near))
                doomed += [] if (up or down) and (before or after) else [near]
    return left


def _around(cell: Place) -> Iterator[Place]:
    r, c = cell
    yield from ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))
