"""Which cells hang together."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Cell = TypeVar("_Cell", int, tuple[int, int], tuple[int, ...])


def connected(
    cells: Iterable[_Cell], neighbours: Callable[[_Cell], Iterable[_Cell]]
) -> list[frozenset[_Cell]]:
    """The shapes that neighbours form, in reading order."""
    unseen = set(cells)
    parts = []
    for seed in sorted(unseen):
        if seed in unseen:
            unseen.remove(seed)
            part = [seed]
            for cell in part:
                beside = unseen.intersection(neighbours(cell))
                unseen -= beside
                part += beside
            parts.append(frozenset(part))
    return parts
