"""Setting puzzles: what the generators share.

A generator makes numbered *attempts*, each of which gives a puzzle or fails. An attempt depends on
the seed, its number and which solutions there are: never on which solution a solver finds first,
on the attempts beside it, or on a clock. So a seed gives the same puzzles everywhere.
"""

from __future__ import annotations

import math
import random
from bisect import bisect_left
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

import dancing
from dancing.parallel.transport import require_hope
from dancing.parallel.workers import Workers
from dancing.runtime import clock
from dancing.search.settings import Settings, WorkerCount, require_whole

DIFFICULTIES = ("easy", "medium", "hard", "fiendish")
_LATE = "stopped early, at the time limit"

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
        if (left := self.deadline - clock.now()) <= 0:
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

    def start_up(self) -> None:
        """With `serve`, what a worker calls."""

    def serve(self, numbers: range, _: Callable[[], bool], /) -> Sequence[_T | None]:
        return self.attempts(numbers)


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
    workers: WorkerCount,
    timeout: float | None,
    **details: Any,
) -> Iterator[_T]:
    """Different puzzles from a setter of this kind, lazily. Arguments are checked at once."""
    require_whole(count, "count")
    if difficulty not in (None, *DIFFICULTIES):
        wanted = "the difficulty easy, medium, hard or fiendish"
        raise dancing.InputError(f"expected {wanted}, not {difficulty!r}")
    settings = Settings(workers=workers, seed=seed, timeout=timeout)
    seed = random.SystemRandom().getrandbits(64) if seed is None else int(seed)
    setter = kind(difficulty, seed, clock.now() + settings.seconds, **details)
    # Or else the easy and the hard puzzles of one seed would share their solutions.
    wishes = [value for value in vars(setter).values() if isinstance(value, str | bool)]
    setter = replace(setter, seed=Dice(seed, type(setter).__name__, *wishes).below(1 << 53))
    return _different(setter, count, settings.worker_count)


def _different(setter: Setter[_T], count: int, workers: int) -> Iterator[_T]:
    seen: set[str] = set()
    failures = 0

    def width(made: int) -> int:
        """A worker's share of the attempts that are still needed, at the rate of those `made`."""
        needed = (count - len(seen)) * (made + 1) / (len(seen) + 1)
        return min(math.ceil(needed / max(workers, 1)), setter.widest)

    with closing(_in_order(setter, workers, width)) as attempts:
        while len(seen) < count:
            try:
                puzzle = next(attempts)
            except dancing.Incomplete as error:  # a search knows only what was left of the limit
                raise dancing.Incomplete(_LATE, error.stats) from None
            if puzzle is not None and (text := str(puzzle)) not in seen:
                seen.add(text)
                failures = 0
                yield puzzle
            elif (failures := failures + 1) == setter.patience:
                wish = f"{setter.difficulty} puzzle" if setter.difficulty else "puzzle"
                no = "no further" if seen else "no"
                raise dancing.InputError(
                    f"{failures} attempts gave {no} {wish} of this kind: there may be none"
                )


def _in_order(
    setter: Setter[_T], workers: int, width: Callable[[int], int]
) -> Generator[_T | None, None, None]:
    """The outcome of each attempt, without end."""
    batches: dict[int, range] = {}  # under way or not yet handed over, by their first attempt
    ready: dict[int, Sequence[_T | None]] = {}
    lost: list[int] = []  # with a worker that died
    begun = handed_over = deaths = 0
    with closing(Workers(workers).open(setter)) as transport:
        while True:
            setter.time_left()
            if transport.idle and lost:
                transport.submit(lost[-1], batches[lost.pop()])
            elif transport.idle and len(batches) < 4 * transport.slots:
                batches[begun] = range(begun, begun + width(handed_over))
                transport.submit(begun, batches[begun])
                begun = batches[begun].stop
            elif outcome := transport.collect(0.1):
                if outcome.death:
                    require_hope(deaths := deaths + 1, outcome.death)
                    lost.append(outcome.ticket)
                else:
                    ready[outcome.ticket] = outcome.reply
            while handed_over in ready:
                yield from ready.pop(handed_over)
                handed_over = batches.pop(handed_over).stop
