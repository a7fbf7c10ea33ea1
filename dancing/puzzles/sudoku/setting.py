"""Making sudoku: fill a grid, then drop givens, or walls between cages, while it is unique."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from dancing import InputError
from dancing.puzzles.kit.setting import Dice, Flags, Setter, Workers, make_puzzles, thin
from dancing.puzzles.sudoku import geometry as geometries
from dancing.puzzles.sudoku.board import numerals
from dancing.puzzles.sudoku.geometry import BOXES, Geometry
from dancing.puzzles.sudoku.grids import (
    Digits,
    banded_regions,
    full_grids,
    neighbours,
    warped_regions,
)
from dancing.puzzles.sudoku.puzzle import JIGSAW_SIZES, Box, Sudoku
from dancing.puzzles.sudoku.variants import require_known

_LARGEST_CAGE = 4


def generate(
    count: int = 1,
    n: int = 9,
    *,
    variant: str | None = None,
    diagonal: bool = False,
    box: Box | None = None,
    symmetric: bool = False,
    difficulty: str | None = None,
    seed: int | None = None,
    workers: Workers = None,
    timeout: float | None = None,
    executor: Executor | None = None,
) -> Iterator[Sudoku]:
    """`count` different puzzles, each with one solution, lazily.

    With `symmetric`, a half turn takes givens to givens. Raises `InputError` if many attempts in a
    row fail to meet the wish, and `Incomplete` after `timeout` seconds.
    """
    require_known(variant)
    if symmetric and variant == "killer":
        raise InputError("a killer has no givens, so they cannot be symmetric")
    if box and variant == "jigsaw":
        raise InputError("a jigsaw has no boxes")
    boxless = variant == "jigsaw" and n not in BOXES
    regions = (banded_regions(n) if n in JIGSAW_SIZES else []) if boxless else None
    empty = Sudoku(n, box=box, regions=regions, diagonal=diagonal, samurai=variant == "samurai")
    wide = n <= 9 and not variant  # many such puzzles take little longer than one
    widest = (256 if difficulty else 2048) if wide else 1
    patience = 1000 if wide else 100 if n <= 12 else 20
    setter = partial(_SudokuSetter, shape=empty._geometry, variant=variant, symmetric=symmetric)
    setter = partial(setter, widest=widest, patience=patience)
    return make_puzzles(setter, count, difficulty, seed, workers, timeout, executor)


@dataclass(frozen=True, kw_only=True)
class _SudokuSetter(Setter[Sudoku]):
    shape: Geometry
    variant: str | None
    symmetric: bool

    def attempts(self, numbers: range) -> Sequence[Sudoku | None]:
        dice = [Dice(self.seed, number) for number in numbers]
        if self.variant == "jigsaw":
            return list(map(self._jigsaw, numbers, dice))
        grids = full_grids(self.shape, self.seed, numbers, self.time_left)
        if self.variant == "killer":
            return list(map(self._killer, grids.tolist(), dice))
        return self._thinned(self.shape, grids, dice)

    def _thinned(self, shape: Geometry, grids: Digits, dice: Sequence[Dice]) -> list[Sudoku | None]:
        cells = np.arange(grids.shape[1])
        clue = np.minimum(cells, cells[::-1]) if self.symmetric else cells
        clues = int(clue.max()) + 1
        turns = np.array([each.shuffled(range(clues)) for each in dice])[:, clue]  # by cell
        options = (cells * shape.n + grids - 1).astype(np.int32)

        def are_unique(busy: Any, kept: Flags) -> Any:
            given = np.take_along_axis(kept, turns[busy], axis=1)
            return self.counts(shape.problem, np.where(given, options[busy], -1)) == 1

        def posed(k: int, kept: Flags) -> Sudoku:
            return Sudoku._of(shape, (grids[k] * kept[turns[k]]).tobytes(), numerals(shape.n), None)

        def finished(k: int, kept: Flags) -> Sudoku | None:
            eased = self.eased(kept, lambda kept: posed(k, kept).difficulty())
            return None if eased is None else posed(k, eased)

        # Proofs for a large grid take very long as it nears its fewest givens, so some are spared.
        fewest = 0 if shape.n <= 12 else clues * (40 + 5 * shape.n) // 300
        kept = thin(len(grids), clues, are_unique, fewest, ahead=8 if fewest else 1)
        return [finished(*row) for row in enumerate(kept)]

    def _jigsaw(self, number: int, dice: Dice) -> Sudoku | None:
        """Large regions at random can seldom be filled, so those are shaped round a full grid."""
        n = self.shape.n

        def filled(shape: Geometry, most: int) -> Digits:
            return full_grids(shape, self.seed, range(number, number + 1), self.time_left, most)

        grids = filled(self.shape, most=1024) if n > 9 else None
        if grids is not None and not grids.any():
            return None
        labels = warped_regions(self.shape, dice, () if grids is None else grids[0].tolist())
        if labels is None:
            return None
        diagonals = self.shape.houses[3 * n :]
        shape = geometries.jigsaw(n, labels).with_more(diagonals)
        grids = filled(shape, most=64) if grids is None else grids
        return self._thinned(shape, grids, [dice])[0] if grids.any() else None

    def _killer(self, grid: list[int], dice: Dice) -> Sudoku | None:
        n, walls = self.shape.n, _walls(self.shape.n, dice)

        @cache
        def caged(cages: tuple[tuple[int, ...], ...]) -> Sudoku:
            sums = [(sum(grid[cell] for cell in cage), cage) for cage in cages]
            return Sudoku._of(
                geometries.with_cages(self.shape, sums), bytes(n * n), numerals(n), None
            )

        def posed(kept: Flags) -> Sudoku:
            cage_of: list[tuple[int, ...]] = [(cell,) for cell in range(n * n)]
            for a, b in (wall for wall, stands in zip(walls, kept, strict=True) if not stands):
                joined = tuple(sorted(cage_of[a] + cage_of[b]))
                if len({grid[cell] for cell in joined}) == len(joined) <= _LARGEST_CAGE:
                    for cell in joined:
                        cage_of[cell] = joined
            return caged(tuple(dict.fromkeys(cage_of)))

        # A large killer keeps some walls, since proofs without them take too long.
        fewest = 0 if n <= 9 else len(walls) * (n - 9) // (n + 4)
        (kept,) = thin(
            1, len(walls), lambda _, kept: self.counts(posed(kept[0]).problem) == 1, fewest
        )
        eased = self.eased(kept, lambda kept: posed(kept).difficulty())
        return None if eased is None else posed(eased)


def _walls(n: int, dice: Dice) -> list[tuple[int, int]]:
    """Pairs of cells to join, in order: into dominoes, then those left over, then a few more."""
    walls = dice.shuffled((a, b) for a in range(n * n) for b in neighbours(a, n) if a < b)
    chosen, joined = [], set[int]()
    for lonely in (2, 1):
        for wall in walls:
            if len(set(wall) - joined) == lonely:
                chosen.append(wall)
                joined.update(wall)
    return chosen + [wall for wall in walls[-n:] if wall not in chosen]
