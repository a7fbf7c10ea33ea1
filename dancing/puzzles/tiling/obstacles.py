"""Arguments by area that rule a tiling out at once, where a search takes long."""

from collections.abc import Iterable, Sequence

from dancing.puzzles.tiling.piece import Kind


def area_range(kinds: Sequence[Kind], area: int) -> tuple[int, int]:
    """The least and most cells that the pieces cover. Unlimited ones count as filling `area`."""
    least = sum(kind.size * kind.least for kind in kinds)
    most = sum(area if kind.most is None else kind.size * kind.most for kind in kinds)
    return least, max(least, most)


def by_area(kinds: Sequence[Kind], area: int, gaps: int) -> str | None:
    """`gaps` is the most cells that may stay uncovered."""
    least, most = area_range(kinds, area)
    fixed = all(kind.least == kind.most for kind in kinds)
    if least > area:
        return f"the pieces cover {'' if fixed else 'at least '}{_cells(least)}, the board {area}"
    if gaps and most < area - gaps:
        return f"the pieces cover at most {_cells(most)}, and {area - gaps} must be covered"
    if gaps:
        return None
    if most < area:
        return f"the pieces cover {'' if fixed else 'at most '}{_cells(most)}, the board {area}"
    spare = [(kind.size, kind.most_in(area) - kind.least) for kind in kinds]
    if not _adds_up(area - least, spare):
        return f"no choice of the pieces covers exactly the board's {_cells(area)}"
    return None


def _adds_up(total: int, steps: Iterable[tuple[int, int]]) -> bool:
    """Whether `total` is a sum of the steps, each a size and the most times that it is taken."""
    sums, wanted = 1, (2 << total) - 1  # as sets of bits
    for size, times in steps:
        bundle = 1
        while times:  # bundles of 1, 2, 4, ... steps add up to any number of them
            bundle = min(bundle, times)
            sums = (sums | sums << size * bundle) & wanted
            times, bundle = times - bundle, 2 * bundle
    return bool(sums >> total)


def _cells(count: int) -> str:
    return "1 cell" if count == 1 else f"{count} cells"
