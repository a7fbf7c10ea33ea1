"""Techniques that look at a few houses or cells: locked candidates, subsets, fish and wings.

A *direct* one leads straight to a hidden single, so that it can be seen without pencil marks.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from dancing.puzzles.sudoku.grading.candidates import (
    Candidates,
    Step,
    Unit,
    listed,
    members,
    only,
    union,
)

_SUBSETS = {2: "pair", 3: "triple", 4: "quad"}
_FISH = {2: "X-wing", 3: "swordfish", 4: "jellyfish"}
_WINGS = {2: "XY-wing", 3: "XYZ-wing"}


def locked_candidates(grid: Candidates, direct: bool = False) -> Iterator[Step]:
    """A digit's places in one house all lie in another, which so has no other place for it."""
    for base, cover in grid.tables.crossings:
        outside = grid.live & base.whole & ~cover.whole
        for digit, item in enumerate(base.digits):
            if item & outside or not item & grid.live:
                continue
            if not (removed := grid.live & cover.digits[digit] & ~item):
                continue
            symbol, technique = grid.symbols[digit], "pointing" if base.is_box else "claiming"
            reason = f"{symbol} in {base.house.name} must lie in {cover.house.name}"
            if not direct:
                yield Step(2.6 if base.is_box else 2.8, technique, reason, removed)
                continue
            for unit in grid.tables.full:
                left = unit.digits[digit] & grid.live & ~removed
                if unit.house.key[0] == base.house.key[0] and left.bit_count() == 1:
                    more = f"{reason}, which leaves it one place in {unit.house.name}"
                    rating = 1.7 if base.is_box else 1.9
                    yield Step(rating, f"direct {technique}", more, placed=only(left))


def naked_subsets(grid: Candidates, size: int, rating: float) -> Iterator[Step]:
    for unit in grid.tables.units:
        for base, cover in _confined(grid, unit.cells, unit.digits, size):
            if cover != base:
                reason = f"{grid.cell_names(base)} take {grid.digit_names(base)}"
                reason += f" in {unit.house.name}"
                yield Step(rating, f"naked {_SUBSETS[size]}", reason, cover ^ base)


def hidden_subsets(grid: Candidates, size: int, rating: float) -> Iterator[Step]:
    for _, reason, removed in _hidden(grid, size):
        yield Step(rating, f"hidden {_SUBSETS[size]}", reason, removed)


def direct_hidden_subsets(grid: Candidates, size: int, rating: float) -> Iterator[Step]:
    for unit, reason, removed in _hidden(grid, size):
        for item in unit.digits:
            if (left := item & grid.live & ~removed).bit_count() == 1:
                more = f"{reason}, which leaves one place for {grid.digit_names(left)}"
                yield Step(rating, f"direct hidden {_SUBSETS[size]}", more, placed=only(left))


def fish(grid: Candidates, size: int, rating: float) -> Iterator[Step]:
    """A digit's places in some rows lie in as many columns, or the other way round."""
    lines: defaultdict[tuple[str, str], list[Unit]] = defaultdict(list)
    for unit in grid.tables.full:  # the key of a samurai's house ends with its grid
        lines[unit.house.key[0], unit.house.key.partition(".")[2]].append(unit)
    for (kind, which), bases in list(lines.items()):
        covers = lines["c" if kind == "r" else "r", which] if kind in "rc" else []
        for digit in range(grid.n) if covers else ():
            items = [[unit.digits[digit] for unit in units] for units in (bases, covers)]
            for base, cover in _confined(grid, items[0], items[1], size):
                if cover != base:
                    one, other = (
                        listed(unit.house.name for unit in units if unit.whole & base)
                        for units in (bases, covers)
                    )
                    reason = f"{grid.symbols[digit]} in {one} must lie in {other}"
                    yield Step(rating, _FISH[size], reason, cover ^ base)


def wings(grid: Candidates, size: int, rating: float) -> Iterator[Step]:
    """Whichever digit a cell takes, one of the same digit follows: there, or in a cell of two."""
    n = grid.n
    twos = union(left for item in grid.tables.cells if (left := item & grid.live).bit_count() == 2)
    for cell in grid.open_cells():
        if (pivot := grid.in_cell(cell)).bit_count() != size:
            continue
        follows = {
            candidate: union(
                grid.in_cell(rival // n) ^ 1 << rival
                for rival in members(grid.tables.rivals[candidate] & twos & ~pivot)
            )
            for candidate in members(pivot)
        }
        for digit in grid.tables.digits:
            ends = [members(follows[candidate] & digit) for candidate in members(pivot & ~digit)]
            for one, other in product(*ends) if len(ends) == 2 else ():
                if removed := grid.against_all(places := 1 << one | 1 << other | pivot & digit):
                    reason = f"whatever {grid.cell_names(pivot)} holds, one of"
                    reason += f" {grid.cell_names(places)} is {grid.digit_names(places)}"
                    yield Step(rating, _WINGS[size], reason, removed)


def aligned_pairs(grid: Candidates) -> Iterator[Step]:
    """Two cells cannot take both digits of a cell that they see; a digit may so lose all mates."""
    rivals, cells = grid.tables.rivals, [grid.in_cell(cell) for cell in grid.open_cells()]
    twos = [cell for cell in cells if cell.bit_count() == 2]
    excluded = {candidate: rivals[candidate] for candidate in members(grid.live)}
    for two in twos:
        for one, other in (list(members(two)), list(members(two))[::-1]):
            for candidate in members(rivals[one] & grid.live & ~two):
                excluded[candidate] |= rivals[other] & ~two
    for (candidate, others), cell in product(excluded.items(), cells):
        if not cell & ~others and not cell >> candidate & 1:
            reason = f"beside {grid.name(candidate)}, any digit in {grid.cell_names(cell)}"
            reason += " clashes or leaves a cell with none"
            yield Step(6.2, "aligned pair exclusion", reason, 1 << candidate)


def aligned_triplets(grid: Candidates) -> Iterator[Step]:
    """Likewise for three cells, which see at least two cells of two or three digits.

    As in Sudoku Explainer, one of the three must be such a small cell, and see another of them.
    """
    cells = [grid.in_cell(cell) for cell in grid.open_cells()]
    small = {}  # by cell: the small ones that it sees
    for cell in cells:
        near = union(unit.whole for unit in grid.tables.units if unit.whole & cell) & ~cell
        small[cell] = {other for other in cells if other & near and other.bit_count() <= 3}
    triplets = {
        one | two | third: (one, two, third, seen)
        for one, two in combinations(cells, 2)
        if len(both := small[one] & small[two]) >= 2
        for third in sorted((small[one] | small[two]) - {one, two})
        if len(seen := both & small[third]) >= 2
    }
    rivals = grid.tables.rivals
    for whole, (one, two, third, seen) in triplets.items():
        possible = 0
        for a, b in product(members(one), members(two)):
            gone = rivals[a] | rivals[b]
            mates = 0 if gone >> b & 1 else third & ~gone
            for left in (cell & ~gone for cell in seen):
                if left.bit_count() < 2:
                    mates &= left and ~rivals[only(left)]
            if mates and (possible := possible | 1 << a | 1 << b | mates) == whole:
                break
        else:
            reason = f"{grid.cell_names(whole)} must leave a digit for each of"
            reason += f" {grid.cell_names(union(seen))}"
            yield Step(7.5, "aligned triplet exclusion", reason, whole ^ possible)


def _hidden(grid: Candidates, size: int) -> Iterator[tuple[Unit, str, int]]:
    for unit in grid.tables.full:
        for base, cover in _confined(grid, unit.digits, unit.cells, size):
            if cover != base:
                reason = f"{grid.digit_names(base)} in {unit.house.name} must lie in"
                yield unit, f"{reason} {grid.cell_names(base)}", cover ^ base


def _confined(
    grid: Candidates, bases: list[int], covers: list[int], size: int
) -> Iterator[tuple[int, int]]:
    """The live candidates of so many `bases` and of as many `covers`, where those hold these."""
    small = [left for item in bases if 2 <= (left := item & grid.live).bit_count() <= size]
    if len(small) >= size:
        covers = [left for item in covers if (left := item & grid.live)]
        for chosen in combinations(small, size):
            base = union(chosen)
            if len(touched := [item for item in covers if item & base]) == size:
                yield base, union(touched)
