"""A kakuro: propagation first, and exact cover for what that leaves open.

Each open cell is an item, and so are each run with open cells and each digit that they may hold
in it. One kind of option puts a digit in a cell, and covers that digit in both of its runs. The
other picks the set of digits for a run, by `add_sum`.
"""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import dancing
from dancing.puzzles.kakuro import consistency
from dancing.puzzles.kakuro.board import Clue, Run, Square, find_runs, stray_clues, white_cells
from dancing.puzzles.kakuro.consistency import ANY_DIGIT, DIGITS, Contradiction, Domains, only
from dancing.puzzles.kakuro.drawing import as_picture, as_text
from dancing.puzzles.kakuro.regions import balance_regions
from dancing.puzzles.kit import Picture, Pictured, add_sum, cell_name, clashing, require_within
from dancing.puzzles.kit.setting import by_dead_ends

MOST_CELLS = 250_000
_SETTLED = "settled"  # an item for the work of propagation, which has no option if that failed


class Stage(NamedTuple):
    """What one stage of propagation left: the digits that each white cell may still hold."""

    name: str
    candidates: dict[tuple[int, int], tuple[int, ...]]


class _Propagation(NamedTuple):
    stages: list[tuple[str, Domains]]
    contradiction: str | None


@dataclass(frozen=True)
class Board(Pictured):
    """A solved board. `str` gives it as a backslash grid.

    Attributes:
        rows: Those of the puzzle.
        grid: The rows of digits, with 0 for a cell that is not white.
    """

    rows: tuple[tuple[Square, ...], ...]
    grid: list[list[int]]

    def __hash__(self) -> int:
        return hash(tuple(map(tuple, self.grid)))

    def __str__(self) -> str:
        return as_text(self.rows, self.grid)

    def picture(self) -> Picture:
        return as_picture(self.rows, self.grid)


class Kakuro(Pictured):
    """A board, as rows in which a black cell is a `Clue`, and a white one is 0 or its given digit.

    Without `propagate`, the whole board is left to the search.
    """

    line: int | None = None  # where it begins, if it was read from a file

    def __init__(self, rows: Iterable[Iterable[Square]], *, propagate: bool = True) -> None:
        self.rows = _checked(rows)
        self._propagate = propagate
        self._runs = find_runs(self.rows)

    @cached_property
    def problem(self) -> dancing.Problem:
        """What propagation leaves open, as exact cover. It has one cover for each solution."""
        builder = dancing.Builder()
        builder.primary(_SETTLED)
        if self._propagation.contradiction is None:
            builder.option([_SETTLED], label=_SETTLED)
            self._encode(builder, self._propagation.stages[-1][1])
        return builder.build()

    def decode(self, solution: dancing.Solution) -> Board:
        """The board that a solution of `problem` stands for."""
        grid = [row.copy() for row in self._settled]
        for label in solution.labels:
            if isinstance(label, tuple):
                row, column, digit = label
                grid[row][column] = digit
        return Board(self.rows, grid)

    def explain(self) -> str | None:
        """Why there is no solution, if that can be seen without a search."""
        return self._propagation.contradiction

    def difficulty(self) -> str:
        """The word that `generate` has for a puzzle like this, which must have one solution."""
        return by_dead_ends(self.problem)

    def clashing_clues(self, *, timeout: float | None = None) -> tuple[str, ...]:
        """Sums and given digits that cannot all hold, though without any one of them the rest can.

        There are none if there is a solution. Raises `dancing.Incomplete` after `timeout` seconds.

        >>> Kakuro([[Clue(across=3), 0, 0], [Clue(across=4), 0, 2]]).clashing_clues()
        ('the 4 across at r2c2-r2c3', 'r2c3 = 2')
        """
        sums = {str(run): run for run in self._runs if run.total}
        givens = {f"{cell_name(c)} = {d}": c for c, d in white_cells(self.rows).items() if d}

        def pose(clues: list[str]) -> dancing.Problem:
            rows = [list(row) for row in self.rows]
            for row, column in map(givens.__getitem__, givens.keys() - clues):
                rows[row][column] = 0
            return Kakuro(rows)._without({sums[clue] for clue in sums.keys() - clues}).problem

        return clashing([*sums, *givens], pose, timeout=timeout) or ()

    def stages(self) -> list[Stage]:
        """The candidates at the start, and after each stage that ended without a contradiction."""
        return [
            Stage(name, {cell: DIGITS[digits] for cell, digits in domains.items()})
            for name, domains in self._propagation.stages
        ]

    def __str__(self) -> str:
        return as_text(self.rows)

    def picture(self) -> Picture:
        return as_picture(self.rows)

    def _without(self, sums: set[Run]) -> "Kakuro":
        eased = Kakuro(self.rows)
        eased._runs = [run._replace(total=0) if run in sums else run for run in self._runs]
        return eased

    @cached_property
    def _propagation(self) -> _Propagation:
        givens = white_cells(self.rows).items()
        domains = {cell: only(digit) if digit else ANY_DIGIT for cell, digit in givens}
        stages = [("start", domains.copy())]
        try:
            consistency.require_possible_runs(domains, self._runs)
            if self._propagate:
                consistency.make_node_consistent(domains, self._runs)
                stages.append(("node consistency", domains.copy()))
                consistency.make_arc_consistent(domains, self._runs)
                stages.append(("arc consistency", domains.copy()))
                balance_regions(domains, self._runs)
                stages.append(("region sums", domains))
        except Contradiction as contradiction:
            return _Propagation(stages, str(contradiction))
        return _Propagation(stages, None)

    @cached_property
    def _settled(self) -> list[list[int]]:
        grid = [[0] * len(row) for row in self.rows]
        for (row, column), digits in self._propagation.stages[-1][1].items():
            if len(DIGITS[digits]) == 1:
                grid[row][column] = DIGITS[digits][0]
        return grid

    def _encode(self, builder: dancing.Builder, domains: Domains) -> None:
        # Givens are settled only once propagation has taken their digits from their runs.
        fewest = 2 if self._propagate else 1
        open_cells = {cell: d for cell, d in domains.items() if d.bit_count() >= fewest}
        through = consistency.runs_through(self._runs)
        names: dict[int, str] = {}  # by run that is encoded so far
        # Items go in reading order, so that ties keep the search within one part of the board.
        for cell, digits in open_cells.items():
            builder.primary(cell_name(cell))
            for number in through[cell]:
                if number not in names:
                    run = self._runs[number]
                    offered = reduce(operator.or_, (open_cells.get(c, 0) for c in run.cells))
                    names[number] = _encode_run(builder, run, domains, offered)
            for digit in DIGITS[digits]:
                items = [cell_name(cell), *(f"{names[n]}={digit}" for n in through[cell])]
                builder.option(items, label=(*cell, digit))


def _encode_run(builder: dancing.Builder, run: Run, domains: Domains, offered: int) -> str:
    """Add a run's items and its choice of a set, given the digits `offered` by its open cells.

    Returns its name: `a2.3` goes across from r2c3, and `d2.3=7` is the 7 of the run down.
    """
    row, column = run.cells[0]
    name = f"{run.direction[0]}{row + 1}.{column + 1}"
    items = {digit: f"{name}={digit}" for digit in DIGITS[offered]}
    if not run.total:
        builder.secondary(*items.values())
        return name
    builder.primary(name, *items.values())
    add_sum(builder, name, items, (DIGITS[each] for each in consistency.combinations(domains, run)))
    return name


def _checked(rows: Iterable[Iterable[Square]]) -> tuple[tuple[Square, ...], ...]:
    checked: list[tuple[Square, ...]] = []
    try:
        for r, row in enumerate(rows):
            checked.append(tuple([_checked_square(s, (r, c)) for c, s in enumerate(row)]))
            if len(checked[r]) != (width := len(checked[0])):
                raise dancing.InputError(f"row {r + 1} has {len(checked[r])} cells, not {width}")
            require_within(len(checked) * max(width, 1), MOST_CELLS, "cells")
    except TypeError:
        raise dancing.InputError("expected rows of clues and whole numbers") from None
    if not white_cells(checked):
        raise dancing.InputError("the board has no white cell")
    for _, fault in stray_clues(checked):
        raise dancing.InputError(fault)
    return tuple(checked)


def _checked_square(square: Square, place: tuple[int, int]) -> Square:
    if isinstance(square, Clue):
        if min(map(operator.index, square)) >= 0:
            return square
    elif 0 <= (digit := operator.index(square)) <= 9:
        return digit
    raise dancing.InputError(f"{cell_name(place)}: expected a clue or 0 to 9, not {square!r}")
