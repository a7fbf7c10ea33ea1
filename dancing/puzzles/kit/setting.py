"""Setting puzzles: what the generators share.

A generator makes numbered *attempts*, each of which gives a puzzle or fails. An attempt depends on
the seed, its number and which solutions there are: never on which solution a solver finds first,
on the attempts beside it, or on a clock. So a seed gives the same puzzles everywhere.
"""

from __future__ import annotations

import math
import os
import random
import time
from bisect import bisect_left
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

import dancing
from dancing.puzzles.kit import map_in_order, require_whole

if TYPE_CHECKING:
    from concurrent.futures import Executor

DIFFICULTIES = ("easy", "medium", "hard", "fiendish")
_LATE = "stopped early, at the time limit"

Workers = int | Literal["auto", "adaptive"] | None
Flags = NDArray[np.bool_]
_T = TypeVar("_T")


class Dice:
    """Random choices, made from `random()` alone, since Python promises only that to repeat."""

    def __init__(self, *keys: int | str) -> None:
        self.fraction = random.Random(repr(keys)).random

    def below(self, bound: int) -> int:
        return int(self.fraction() * bound)

    def choice(self, choices: Sequence[_T]) -> _T:
        return choices[self.below(len(choices))]

    def shuffled(self, things: Iterable[_T]) -> list[_T]:
        return sorted(things, key=lambda _: self.fraction())


@dataclass(frozen=True)
class Setter(Generic[_T]):
    """Makes puzzles of one kind. A subclass gives `attempt`, or `attempts` to make many at once.

    Attributes:
        widest: The most attempts to make at once.
        patience: After so many failures in a row, the wish is taken to be out of reach.
    """

    difficulty: str | None
    seed: int = 0
    deadline: float = math.inf
    widest: int = 1
    patience: int = 200

    def attempt(self, dice: Dice) -> _T | None:
        raise NotImplementedError

    def attempts(self, numbers: range) -> Sequence[_T | None]:
        return [self.attempt(Dice(self.seed, number)) for number in numbers]

    def time_left(self) -> float | None:
        """Raises `Incomplete` if there is none."""
        if (left := self.deadline - time.monotonic()) <= 0:
            raise dancing.Incomplete(_LATE, dancing.Stats())
        return left if left < math.inf else None

    def counts(self, problem: dancing.Problem, cases: ArrayLike = ((),)) -> NDArray[np.int64]:
        """For each row of options to include: 0, 1, or 2 for several solutions."""
        answers = dancing.solve_batches(problem, [cases], timeout=self.time_left())
        return np.concatenate([counts for counts, _ in answers])

    def eased(self, kept: Flags, grade: Callable[[Flags], str]) -> Flags | None:
        """The clues of `thin`, with as few put back as make it the difficulty that is wished."""
        if self.difficulty is None or (word := grade(kept)) == self.difficulty:
            return kept
        wished = DIFFICULTIES.index(self.difficulty)
        if DIFFICULTIES.index(word) < wished:
            return None
        dropped = np.flatnonzero(~kept)[::-1]

        def restored(first: int) -> Flags:
            return kept | (np.arange(len(kept)) >= first)

        def is_easy_enough(first: int) -> bool:
            self.time_left()
            return DIFFICULTIES.index(grade(restored(first))) <= wished

        eased = restored(dropped[bisect_left(dropped[:-1].tolist(), True, key=is_easy_enough)])
        return eased if grade(eased) == self.difficulty else None

    def attempts_within(self, order: tuple[range, float]) -> Sequence[_T | None]:
        """What a worker calls, with the seconds that are left, since its clock may be another's."""
        return replace(self, deadline=time.monotonic() + order[1]).attempts(order[0])


def thin(
    puzzles: int,
    clues: int,
    are_unique: Callable[[NDArray[np.intp], Flags], ArrayLike],
    fewest: int = 0,
    ahead: int = 1,
) -> Flags:
    """Drop each clue in turn unless that spoils uniqueness, in many puzzles at once.

    It gives a row of flags for each puzzle, true for the clues that are kept: at least `fewest`.
    `are_unique` takes the numbers of some puzzles, and such rows. Early clues go in strides.
    Where a call costs more than a row, it can be asked about several strides `ahead`.
    """
    kept, places = np.ones((puzzles, clues), np.bool_), np.arange(clues)
    done, stride = np.zeros(puzzles, np.intp), np.full(puzzles, max(clues // 5, 1))
    while len(busy := np.flatnonzero((done < clues) & (kept.sum(axis=1) > fewest))):
        spare, step = kept[busy].sum(axis=1) - fewest, stride[busy]
        spans = np.minimum(np.outer(step, np.arange(ahead + 1)), spare[:, None])
        start = done[busy, None, None]
        trials = kept[busy, None] & ((places < start) | (places >= start + spans[:, :, None]))
        unique = are_unique(busy.repeat(ahead), trials[:, 1:].reshape(-1, clues))
        taken = np.reshape(unique, (-1, ahead)).cumprod(axis=1).sum(axis=1)
        best, failed = (np.arange(len(busy)), taken), taken < ahead
        kept[busy] = trials[best]
        done[busy] += spans[best] + (failed & (step == 1))
        stride[busy] = np.where(failed, np.maximum(step // 2, 1), step)
    return kept


def by_dead_ends(problem: dancing.Problem, most: Sequence[int] = (0, 2, 9)) -> str:
    """A difficulty, from how often one who makes every forced move, and else guesses, gets stuck.

    `most` has the most dead ends of an easy, a medium and a hard puzzle.
    """
    stuck = 0
    for event in dancing.trace(problem):
        if (stuck := stuck + (event.kind == "stuck")) > most[-1]:
            break
    return DIFFICULTIES[bisect_left(most, stuck)]


def sides_of(size: int | tuple[int, int], least: int, most: int) -> tuple[int, int]:
    """A size as a pair, checked."""
    sides = size if isinstance(size, Sequence) else (size, size)
    if len(sides) != 2 or not all(side in range(least, most + 1) for side in sides):
        given = "x".join(map(str, sides))
        raise dancing.InputError(f"expected a size with sides from {least} to {most}, not {given}")
    return int(sides[0]), int(sides[1])


def make_puzzles(
    kind: Callable[..., Setter[_T]],
    count: int,
    difficulty: str | None,
    seed: int | None,
    workers: Workers,
    timeout: float | None,
    executor: Executor | None,
) -> Iterator[_T]:
    """Different puzzles from a setter of this kind, lazily. Arguments are checked at once."""
    require_whole(count, "count")
    if difficulty not in (None, *DIFFICULTIES):
        wanted = "the difficulty easy, medium, hard or fiendish"
        raise dancing.InputError(f"expected {wanted}, not {difficulty!r}")
    seed = random.SystemRandom().getrandbits(64) if seed is None else seed
    require_whole(seed, "seed")
    setter = kind(difficulty)
    # Or else the easy and the hard puzzles of one seed would share their solutions.
    wishes = [value for value in vars(setter).values() if isinstance(value, str | bool)]
    setter = replace(setter, seed=Dice(int(seed), type(setter).__name__, *wishes).below(1 << 53))
    cores = os.cpu_count() if workers == "auto" or executor else 1
    order = _Order(setter, count, (workers if isinstance(workers, int) else cores) or 1)
    batches = map_in_order(
        setter.attempts_within, order.batches(), workers=workers, executor=executor, timeout=timeout
    )
    order.deadline += math.inf if timeout is None else timeout
    return order.fill(batches)


class _Order:
    """A wish for so many different puzzles, and how far it is met."""

    def __init__(self, setter: Setter[Any], count: int, workers: int) -> None:
        self._setter, self._count, self._workers = setter, count, workers
        self._seen: set[str] = set()
        self._attempts = 0
        self.deadline = time.monotonic()

    def batches(self) -> Iterator[tuple[range, float]]:
        """Each a worker's share of the attempts that are still needed, at the rate so far."""
        begun = 0
        while True:
            needed = (self._count - len(self._seen)) * (self._attempts + 1) / (len(self._seen) + 1)
            unclaimed = max(needed - (begun - self._attempts), 1)
            width = math.ceil(min(needed / self._workers, unclaimed, self._setter.widest))
            yield range(begun, begun + width), self.deadline - time.monotonic()
            begun += width

    def fill(self, batches: Generator[Sequence[_T | None], None, None]) -> Iterator[_T]:
        attempts, failures = chain.from_iterable(batches), 0
        with closing(batches):
            while len(self._seen) < self._count:
                try:
                    puzzle = next(attempts)
                except dancing.Incomplete as error:  # a search knows only part of the limit
                    raise dancing.Incomplete(_LATE, error.stats) from None
                self._attempts += 1
                if puzzle is not None and (text := str(puzzle)) not in self._seen:
                    self._seen.add(text)
                    failures = 0
                    yield puzzle
                elif (failures := failures + 1) == self._setter.patience:
                    wish = ["further" * bool(self._seen), self._setter.difficulty, "puzzle"]
                    none = f"no {' '.join(filter(None, wish))} of this kind: there may be none"
                    raise dancing.InputError(f"{failures} attempts gave {none}")
