"""Techniques that rest on there being one solution.

A *deadly pattern* is some cells with two digits each, that could all swap to the other one. So one
of the cells' other candidates, the *guardians*, is right.
"""

from collections.abc import Iterator
from itertools import combinations

from dancing.puzzles.sudoku.grading.candidates import Candidates, Step, Unit, members, union

_LONGEST_LOOP = 14  # cells
_LOOP_RATINGS = {4: 4.5, 6: 4.6, 8: 4.7}  # by cells


def unique_loops(grid: Candidates) -> Iterator[Step]:
    """The same two digits round a loop of cells, which is most often a rectangle."""
    steps = []
    for cell in grid.open_cells():
        if (pair := grid.digits(cell)).bit_count() == 2:
            for loop in _loops(grid, pair, [cell], []):
                pattern = union(pair << each * grid.n for each in loop)
                guardians = union(map(grid.in_cell, loop)) ^ pattern
                technique = "unique rectangle" if len(loop) == 4 else "unique loop"
                reason = f"{grid.digit_names(pattern)} could swap in {grid.cell_names(pattern)}"
                for extra, how, removed in _escapes(grid, guardians):
                    rating = round(_LOOP_RATINGS.get(len(loop), 5.0) + extra, 1)
                    steps.append(Step(rating, technique, reason + how, removed))
    yield from sorted(steps)


def bivalue_graves(grid: Candidates) -> Iterator[Step]:
    """But for the guardians, every item has two candidates."""
    tables = grid.tables
    guardians = union(
        1 << candidate
        for candidate in members(grid.live)
        if all((item & grid.live).bit_count() > 2 for item in tables.items[candidate])
    )
    pattern = grid.live ^ guardians
    items = (item for candidate in members(grid.live) for item in tables.items[candidate])
    deadly = all((item & pattern).bit_count() == 2 for item in items)
    if guardians and deadly and tables.units == tables.full:
        reason = "with two digits in every cell and two places for every digit, all could swap"
        for extra, how, removed in sorted(_escapes(grid, guardians)):
            rating = round(5.6 + (guardians.bit_count() > 1) / 10 + extra, 1)
            yield Step(rating, "bivalue universal grave", reason + how, removed)


def _loops(grid: Candidates, pair: int, path: list[int], guarded: list[int]) -> Iterator[list[int]]:
    """The loops that continue a path. Over two cells may have guardians only of one digit."""
    if len(path) >= 4 and _could_swap(grid, path):
        yield path
        return
    # The path goes on within a house that has only one of its cells so far.
    holders = grid.geometry.holders
    lone = [house for house in holders[path[-1]] if sum(cell in house.cells for cell in path) == 1]
    for cell in dict.fromkeys(cell for house in lone for cell in house.cells):
        digits = grid.digits(cell)
        if digits & pair != pair or cell in path or (digits == pair and cell < path[0]):
            continue
        more = guarded if digits == pair else [*guarded, digits ^ pair]
        crowded = any(sum(each in house.cells for each in path) > 1 for house in holders[cell])
        usable = len(more) <= 2 or union(more).bit_count() == 1
        if usable and not crowded and len(path) < _LONGEST_LOOP:
            yield from _loops(grid, pair, [*path, cell], more)


def _could_swap(grid: Candidates, path: list[int]) -> bool:
    """Whether each house that has a cell of the path has one at an odd and one at an even place."""
    odd, even = (
        sorted(house.key for cell in cells for house in grid.geometry.holders[cell])
        for cells in (path[1::2], path[::2])
    )
    return odd == even and len(set(odd)) == len(odd)


def _escapes(grid: Candidates, guardians: int) -> Iterator[tuple[float, str, int]]:
    """What follows from one guardian being right: what it adds to a rating, why, and what goes."""
    cells = union(grid.in_cell(guardian // grid.n) for guardian in members(guardians))
    how = f", unless {grid.digit_names(guardians, 'or')} is in {grid.cell_names(cells, 'or')}"
    if removed := grid.against_all(guardians):
        yield 0.0, how, removed
    for unit in grid.tables.full:
        if not cells & ~unit.whole and sum(bool(cell & cells) for cell in unit.cells) == 2:
            for item in unit.digits:
                if (held := item & grid.live) and not held & (guardians | ~cells):
                    more = f"{how}, and {grid.digit_names(held)} in {unit.house.name} is there too"
                    if removed := cells & ~(guardians | held):
                        yield 0.0, more, removed
            for size, partners, removed in _subsets(grid, unit, guardians, cells):
                yield size / 10, f"{how}, making a subset with {grid.cell_names(partners)}", removed


def _subsets(
    grid: Candidates, unit: Unit, guardians: int, cells: int
) -> Iterator[tuple[int, int, int]]:
    """Naked subsets in which the guardians count as one cell: how many others, they, what goes."""
    others = [left for cell in unit.cells if (left := cell & grid.live & ~cells)]
    for size in range(1, 4):
        for chosen in combinations(others, size):
            partners = union(chosen)
            digits = [item for item in unit.digits if item & (partners | guardians)]
            if len(digits) == size + 1 and (removed := union(digits) & union(others) & ~partners):
                yield size, partners, removed
