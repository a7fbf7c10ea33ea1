"""Items that have one candidate left."""

from collections.abc import Iterator

from dancing.puzzles.sudoku.grading.candidates import Candidates, Step, only


def last_digits(grid: Candidates) -> Iterator[Step]:
    for unit in grid.tables.full:
        if (left := unit.whole & grid.live).bit_count() == 1:
            reason = f"{unit.house.name} has one cell left"
            yield Step(1.0, "last digit", reason, placed=only(left))


def hidden_singles(grid: Candidates) -> Iterator[Step]:
    for unit in grid.tables.full:
        for item in unit.digits:
            if (left := item & grid.live).bit_count() == 1:
                reason = f"{grid.digit_names(left)} has one place in {unit.house.name}"
                yield Step(1.2 if unit.is_box else 1.5, "hidden single", reason, placed=only(left))


def naked_singles(grid: Candidates) -> Iterator[Step]:
    for item in grid.tables.cells:
        if (left := item & grid.live).bit_count() == 1:
            reason = f"one digit fits in {grid.cell_names(left)}"
            yield Step(2.3, "naked single", reason, placed=only(left))
