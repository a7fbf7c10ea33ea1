"""Solving as a person does: always by the easiest technique that makes headway.

The techniques, their order and their ratings are those of Sudoku Explainer 1.2.1. Each is a
function that yields the steps that it sees, the easiest first.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import dancing
from dancing.puzzles.sudoku.geometry import Geometry
from dancing.puzzles.sudoku.grades import Grade, word_for
from dancing.puzzles.sudoku.grading import chains, patterns, singles, uniqueness
from dancing.puzzles.sudoku.grading.candidates import Candidates, Step

_BEYOND = 10.0  # stands for every rating that takes chains within chains

Technique = Callable[[Candidates], Iterator[Step]]

_BELOW_FIENDISH: list[Technique] = [
    singles.last_digits,
    singles.hidden_singles,
    partial(patterns.locked_candidates, direct=True),
    partial(patterns.direct_hidden_subsets, size=2, rating=2.0),
    singles.naked_singles,
    partial(patterns.direct_hidden_subsets, size=3, rating=2.5),
    patterns.locked_candidates,
    partial(patterns.naked_subsets, size=2, rating=3.0),
    partial(patterns.fish, size=2, rating=3.2),
    partial(patterns.hidden_subsets, size=2, rating=3.4),
    partial(patterns.naked_subsets, size=3, rating=3.6),
    partial(patterns.fish, size=3, rating=3.8),
    partial(patterns.hidden_subsets, size=3, rating=4.0),
    partial(patterns.wings, size=2, rating=4.2),
    partial(patterns.wings, size=3, rating=4.4),
    uniqueness.unique_loops,
]
_FIENDISH: list[Technique] = [
    partial(patterns.naked_subsets, size=4, rating=5.0),
    partial(patterns.fish, size=4, rating=5.2),
    partial(patterns.hidden_subsets, size=4, rating=5.4),
    uniqueness.bivalue_graves,
    patterns.aligned_pairs,
    chains.simple_chains,
    patterns.aligned_triplets,
    chains.nishios,
    partial(chains.forcing_chains, dynamic=False),
    partial(chains.forcing_chains, dynamic=True),
]


class Solving:
    """A person at work on a puzzle, which must have just one solution."""

    def __init__(self, geometry: Geometry, cells: bytes, symbols: Sequence[str]) -> None:
        if geometry.cages:
            raise dancing.InputError("a killer has no grade: the scale knows no technique for sums")
        self._problem = partial(geometry.posed, cells)
        self.grid = Candidates(geometry, cells, symbols)
        self._hardest = Step(0.0, "none", "")

    def steps(self, to_the_end: bool = True) -> Iterator[Step]:
        """Take the steps that remain, or else only as many as could change the grade."""
        while self.grid.live and (to_the_end or self._hardest.rating < _BEYOND):
            self._take(step := self._easiest(_BELOW_FIENDISH + _FIENDISH) or self._trial())
            yield step

    def tell(self, step: Step) -> str:
        return f"{step.rating:.1f} {step.technique}: {step.reason}, so {self.grid.effect(step)}"

    def grade(self) -> Grade:
        deque(self.steps(to_the_end=False), maxlen=0)
        rating = self._hardest.rating
        return Grade(rating, word_for(rating), self._hardest.technique)

    def word(self) -> str:
        """The word of the grade, without the long search for the rating of a fiendish puzzle."""
        while step := self._easiest(_BELOW_FIENDISH):
            self._take(step)
        return "fiendish" if self.grid.live else word_for(self._hardest.rating)

    def _easiest(self, techniques: list[Technique]) -> Step | None:
        return next((step for technique in techniques for step in technique(self.grid)), None)

    def _trial(self) -> Step:
        grid = self.grid
        solution = dancing.solve(self._problem())
        assert solution
        cell = min(grid.open_cells(), key=lambda cell: grid.in_cell(cell).bit_count())
        reason = f"every other digit in {grid.geometry.name(cell)} comes to a dead end"
        return Step(_BEYOND, "trial and error", reason, placed=solution.options[cell])

    def _take(self, step: Step) -> None:
        self.grid.take(step)
        if step.rating > self._hardest.rating:
            self._hardest, self.grid.hardest = step, step.rating
