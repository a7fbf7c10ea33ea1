"""Making kakuro: fill a pattern, and change digits until their sums leave no doubt.

Random digits give sums that have many solutions. So a cell that is in doubt gets another digit,
and the change stands unless propagation then leaves more candidates near it.
"""

import math
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import lru_cache, partial

import dancing
from dancing.puzzles.kakuro.board import Clue, Place, Run, Square
from dancing.puzzles.kakuro.consistency import ANY_DIGIT, Domains, runs_through, supported
from dancing.puzzles.kakuro.patterns import require_pattern, white_pattern
from dancing.puzzles.kakuro.puzzle import Kakuro
from dancing.puzzles.kit.setting import DIFFICULTIES, Dice, Setter, Workers, make_puzzles, sides_of

_MOST_SLACK = 10
_REACH = 4  # rows and columns, within which the effect of a change is worked out
_FEW_OPEN = 60  # cells, among which the solver can soon tell those that are really in doubt
_MOST_LISTED = 30  # solutions, beyond which it is quicker to ask about each cell
_DOUBT = (0, 0, 10, 16, 20, 23, 26, 28, 30, 32)  # by number of candidates: tenths of a bit

_revised = lru_cache(1 << 16)(supported)


def generate(
    count: int = 1,
    size: int | tuple[int, int] = 10,
    *,
    difficulty: str | None = None,
    seed: int | None = None,
    workers: Workers = None,
    timeout: float | None = None,
    executor: Executor | None = None,
) -> Iterator[Kakuro]:
    """`count` different boards, each with one solution, lazily.

    `size` is the number of rows and of columns, or a pair of those, with the first row and column,
    which are black. Raises `InputError` if many attempts in a row fail to meet the wish, and
    `Incomplete` after `timeout` seconds.
    """
    sides = sides_of(size, 3, 32)
    require_pattern(*sides)
    patience = min(max(8000 // (sides[0] * sides[1]), 20), 200)
    setter = partial(_KakuroSetter, sides=sides, patience=patience)
    return make_puzzles(setter, count, difficulty, seed, workers, timeout, executor)


@dataclass(frozen=True, kw_only=True)
class _KakuroSetter(Setter[Kakuro]):
    sides: tuple[int, int]

    def attempt(self, dice: Dice) -> Kakuro | None:
        runs = white_pattern(*self.sides, dice)
        if runs is None or not (fill := _Fill(runs, dice)).is_full():
            return None
        for done in range(8 + len(runs) // 3):  # any that needs more is better begun again
            doubtful = fill.open_cells()
            if len(doubtful) <= _FEW_OPEN:
                doubtful = self._ambiguous(Kakuro(fill.rows(*self.sides)))
            if not doubtful:
                return self._steered(fill, dice)
            for cell in dice.shuffled(doubtful * max(1, 24 // len(doubtful))):
                self.time_left()
                fill.vary(cell, dice, slack=min(done, _MOST_SLACK))
        return None

    def _ambiguous(self, puzzle: Kakuro) -> list[Place]:
        """The cells that differ between solutions."""
        problem = puzzle.problem
        first, *others = dancing.solutions(problem, limit=_MOST_LISTED, timeout=self.time_left())
        moves = zip(first.options, first.labels, strict=True)
        cells = {option: label[:2] for option, label in moves if isinstance(label, tuple)}
        avoided = {option for other in others for option in cells.keys() - other.options}
        for option in cells if 1 + len(others) == _MOST_LISTED else ():
            if option not in avoided:
                other = dancing.solve(problem.restrict(exclude=[option]), timeout=self.time_left())
                avoided.update(cells.keys() - other.options if other else ())
        return sorted(cells[option] for option in avoided)

    def _steered(self, fill: "_Fill", dice: Dice) -> Kakuro | None:
        """Change digits of a unique board, keeping it unique and no further from the wish."""
        puzzle = Kakuro(fill.rows(*self.sides))
        if self.difficulty is None:
            return puzzle
        wished = DIFFICULTIES.index(self.difficulty)

        def distance(puzzle: Kakuro) -> float:
            if len(fill.open_cells()) > _FEW_OPEN:
                return math.inf
            if dancing.count(puzzle.problem, limit=2, timeout=self.time_left()) > 1:
                return math.inf
            return abs(DIFFICULTIES.index(puzzle.difficulty()) - wished)

        best = distance(puzzle)
        for cell in dice.shuffled(fill.cells * 2):
            if best == 0:
                break
            old = fill.change(cell, dice)
            if (now := distance(changed := Kakuro(fill.rows(*self.sides)))) <= best:
                puzzle, best = changed, now
            else:
                fill.write(cell, old)
        return None if best else puzzle


class _Fill:
    """Digits in a pattern, and what propagation makes of their sums."""

    def __init__(self, runs: Sequence[Run], dice: Dice) -> None:
        self._runs, self._through = runs, runs_through(runs)
        self._digits = dict.fromkeys(self._through, 0)
        self.cells = list(self._digits)
        self._domains: Domains = {}
        for cell in self._digits:
            self._digits[cell] = dice.choice(self._free(cell) or [0])
        self._totals = [sum(self._digits[cell] for cell in run.cells) for run in runs]

    def is_full(self) -> bool:
        return all(self._digits.values())

    def open_cells(self) -> list[Place]:
        self._domains = self._propagated(self._digits)
        return [cell for cell, digits in self._domains.items() if digits.bit_count() > 1]

    def vary(self, cell: Place, dice: Dice, slack: int) -> None:
        """Try another digit here or in one of the cell's runs. Some `slack` gets out of a rut."""
        if self._domains[cell].bit_count() == 1:
            return
        if dice.below(3) == 0:
            cell = dice.choice(self._runs[dice.choice(self._through[cell])].cells)
        (row, column), old = cell, self.change(cell, dice)
        steps = range(-_REACH, _REACH + 1)
        near = [(row + r, column + c) for r in steps for c in steps if abs(r) + abs(c) <= _REACH]
        near += [other for number in self._through[cell] for other in self._runs[number].cells]
        near = [other for other in dict.fromkeys(near) if other in self._digits]
        domains = self._propagated(near)
        doubt = sum(
            _DOUBT[domains[k].bit_count()] - _DOUBT[self._domains[k].bit_count()] for k in near
        )
        if doubt <= slack:
            self._domains = domains
        else:
            self.write(cell, old)

    def rows(self, height: int, width: int) -> list[list[Square]]:
        sums: dict[Place, dict[str, int]] = {}
        for (direction, ((r, c), *_), _), total in zip(self._runs, self._totals, strict=True):
            clue = (r, c - 1) if direction == "across" else (r - 1, c)
            sums.setdefault(clue, {})[direction] = total
        return [
            [0 if (r, c) in self._digits else Clue(**sums.get((r, c), {})) for c in range(width)]
            for r in range(height)
        ]

    def change(self, cell: Place, dice: Dice) -> int:
        """Write another digit that fits, if there is one, and return the old one."""
        old = self._digits[cell]
        self.write(cell, dice.choice(self._free(cell) or [old]))
        return old

    def write(self, cell: Place, digit: int) -> None:
        for number in self._through[cell]:
            self._totals[number] += digit - self._digits[cell]
        self._digits[cell] = digit

    def _free(self, cell: Place) -> list[int]:
        used = {self._digits[k] for number in self._through[cell] for k in self._runs[number].cells}
        return [digit for digit in range(1, 10) if digit not in used]

    def _propagated(self, cells: Collection[Place]) -> Domains:
        """Arc consistency from scratch in these cells, while the others keep their candidates."""
        domains, loose = self._domains | dict.fromkeys(cells, ANY_DIGIT), set(cells)
        queue = deque(dict.fromkeys(number for cell in cells for number in self._through[cell]))
        while queue:
            run = self._runs[number := queue.popleft()].cells
            before = tuple([domains[cell] for cell in run])
            if (after := _revised(before, self._totals[number])) != before:
                for cell, old, new in zip(run, before, after, strict=True):
                    if old != new and cell in loose:
                        domains[cell] = new
                        queue += [k for k in self._through[cell] if k != number and k not in queue]
        return domains
