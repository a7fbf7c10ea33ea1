"""Adding up whole regions, which no single run can do and a search is very slow to do.

The open cells of a region add up to the same whether they are taken across or down. So if its
clues disagree there is no solution, and if one cell alone joins it to the rest of the board, the
difference is that cell's digit. Such cells are the bridges of the graph that has a vertex for each
run and an edge for each open cell, and one depth-first walk finds them all.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dancing.puzzles.kakuro.board import Place, Run
from dancing.puzzles.kakuro.consistency import (
    DIGITS,
    Contradiction,
    Domains,
    make_arc_consistent,
    only,
    runs_through,
)
from dancing.puzzles.kit import cell_name


@dataclass(slots=True)
class _Region:
    """A run, and all the runs that the walk has reached by way of it."""

    run: int
    door: Place | None  # the cell by which the walk came in
    unwalked: Iterator[Place]
    earliest: int  # the first step of the walk that the region touches, but for its door
    excess: int  # of its sums across over its sums down, less the settled digits
    clued: bool  # whether all of its runs are


def balance_regions(domains: Domains, runs: Sequence[Run]) -> None:
    """Settle each cell whose digit is such a difference, and keep the arcs consistent."""
    while bridges := list(_bridges(domains, runs)):
        for cell, digit in bridges:
            if digit not in DIGITS[domains[cell]]:
                raise Contradiction(
                    f"the clues on one side of {cell_name(cell)} leave {digit} for it, "
                    "which it cannot hold"
                )
            domains[cell] = only(digit)
        make_arc_consistent(domains, runs)


def _bridges(domains: Domains, runs: Sequence[Run]) -> Iterator[tuple[Place, int]]:
    through = runs_through(runs)
    steps: dict[int, int] = {}  # by run: when the walk reached it

    def enter(number: int, door: Place | None) -> _Region:
        run, steps[number] = runs[number], len(steps)
        held = {cell: DIGITS[domains[cell]] for cell in run.cells}
        left = run.total - sum(digits[0] for digits in held.values() if len(digits) == 1)
        exits = (cell for cell, digits in held.items() if len(digits) > 1 and cell != door)
        return _Region(number, door, exits, steps[number], _sign(run) * left, run.total > 0)

    # Starting from runs with no clue leaves the side that can be added up beyond the bridge.
    for root in sorted(range(len(runs)), key=lambda number: runs[number].total > 0):
        path = [] if root in steps else [enter(root, None)]
        while path:
            region = path[-1]
            if cell := next(region.unwalked, None):
                crossing = sum(through[cell]) - region.run
                if crossing in steps:
                    region.earliest = min(region.earliest, steps[crossing])
                else:
                    path.append(enter(crossing, cell))
                continue
            path.pop()
            if region.door is None:
                _require_balance(region, runs[root])
                continue
            if region.clued and region.earliest == steps[region.run]:
                yield region.door, _sign(runs[region.run]) * region.excess
            path[-1].earliest = min(path[-1].earliest, region.earliest)
            path[-1].excess += region.excess
            path[-1].clued &= region.clued


def _require_balance(region: _Region, run: Run) -> None:
    if region.clued and region.excess:
        more, less = ("across", "down") if region.excess > 0 else ("down", "across")
        raise Contradiction(
            f"in the region of {run}, the clues {more} add up to {abs(region.excess)} more "
            f"than the clues {less}"
        )


def _sign(run: Run) -> int:
    return 1 if run.direction == "across" else -1
