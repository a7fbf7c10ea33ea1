"""Narrowing the digits of white cells: node consistency, then generalised arc consistency.

A *set* of digits is an integer in which bit d - 1 stands for digit d. There are 512 such sets, so
a *family* of them is an integer too, in which bit s stands for set s. Adding digit d to every set
of a family is then one shift, and a run is revised without listing any permutation.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cache

from dancing.puzzles.kakuro.board import Place, Run
from dancing.puzzles.kit import cell_name

ANY_DIGIT = 0b111_111_111
DIGITS: list[tuple[int, ...]] = [()]  # by set
for _digit in range(1, 10):
    DIGITS += [(*digits, _digit) for digits in DIGITS]

Domains = dict[Place, int]  # by white cell: the set of digits that it may still hold


class Contradiction(Exception):
    """The board has no solution, for the reason in the message."""


def only(digit: int) -> int:
    return 1 << digit - 1


def require_possible_runs(domains: Domains, runs: Sequence[Run]) -> None:
    """Look at each run by itself, with its given digits."""
    for run in runs:
        if fault := impossibility(run):
            raise Contradiction(fault)
        holders: dict[int, Place] = {}
        for cell in run.cells:
            if domains[cell] != ANY_DIGIT and holders.setdefault(domains[cell], cell) != cell:
                first, (digit,) = cell_name(holders[domains[cell]]), DIGITS[domains[cell]]
                raise Contradiction(f"{first} and {cell_name(cell)} both hold {digit}")


def make_node_consistent(domains: Domains, runs: Sequence[Run]) -> None:
    """Keep the digits that each cell's clues allow, whatever the other cells may hold."""
    for run in runs:
        usable = _usable_digits(len(run.cells), run.total)
        for cell in run.cells:
            domains[cell] &= usable
            if not domains[cell]:
                crossing = " and ".join(str(other) for other in runs if cell in other.cells)
                raise Contradiction(f"{cell_name(cell)} can hold no digit that suits {crossing}")


def make_arc_consistent(domains: Domains, runs: Sequence[Run]) -> None:
    """Keep the digits that are part of some way to fill each of their cell's runs."""
    through = runs_through(runs)
    queue = deque(sorted(range(len(runs)), key=lambda number: len(runs[number].cells)))
    waiting = set(queue)
    while queue:
        number = queue.popleft()
        run = runs[number]
        if not any(left := supported([domains[cell] for cell in run.cells], run.total)):
            raise Contradiction(f"{run} cannot be made of the digits that its cells may still hold")
        for cell, kept in zip(run.cells, left, strict=True):
            if kept != domains[cell]:
                domains[cell] = kept
                for crossing in through[cell]:
                    if crossing not in waiting:
                        waiting.add(crossing)
                        queue.append(crossing)
        waiting.remove(number)  # only now, as revising a run twice over changes nothing


def impossibility(run: Run) -> str | None:
    """Why a run cannot be filled even by itself, if so."""
    size = len(run.cells)
    if size > 9:
        return f"{run} has {size} cells, and there are only 9 digits"
    if _family(size, run.total):
        return None
    cells = "1 cell holds" if size == 1 else f"{size} cells add up to"
    return f"{run} is out of reach: {cells} {sum(range(size + 1))} to {sum(range(10 - size, 10))}"


def combinations(domains: Domains, run: Run) -> Iterator[int]:
    """The sets of digits that can still fill a run, in some order."""
    whole = _beginnings([domains[cell] for cell in run.cells])[-1]
    return _sets_in(whole & _family(len(run.cells), run.total))


def runs_through(runs: Sequence[Run]) -> dict[Place, list[int]]:
    """The numbers of the two runs that each white cell is in."""
    through = defaultdict(list)
    for number, run in enumerate(runs):
        for cell in run.cells:
            through[cell].append(number)
    return through


def supported(candidates: Sequence[int], total: int) -> tuple[int, ...]:
    """Of each cell's candidates, those in some way to fill a run. All are 0 if there is no way."""
    *beginnings, whole = _beginnings(candidates)
    viable = whole & _family(len(candidates), total)
    backwards = []
    for digits in reversed(candidates):
        before, kept, shorter = beginnings.pop(), 0, 0
        for digit, lacking in _steps(digits):
            if leading := viable >> digit & lacking & before:
                kept |= digit
                shorter |= leading
        backwards.append(kept)
        viable = shorter
    return tuple(backwards[::-1])


def _beginnings(candidates: Sequence[int]) -> list[int]:
    """For each k, the family of sets that the first k cells of a run can hold."""
    families = [1]
    for digits in candidates:
        before, after = families[-1], 0
        for digit, lacking in _steps(digits):
            after |= (before & lacking) << digit
        families.append(after)
    return families


@cache
def _steps(digits: int) -> list[tuple[int, int]]:
    """Each digit of a set, as a set by itself and with the family of sets that lack it."""
    return [(only(digit), _lacking(digit)) for digit in DIGITS[digits]]


@cache
def _lacking(digit: int) -> int:
    return sum(1 << digits for digits in range(512) if not digits & only(digit))


@cache
def _family(size: int, total: int) -> int:
    """The sets of `size` digits that add up to `total`, or to anything if that is 0."""
    sized = (k for k, digits in enumerate(DIGITS) if len(digits) == size)
    return sum(1 << k for k in sized if total in (0, sum(DIGITS[k])))


@cache
def _usable_digits(size: int, total: int) -> int:
    return sum(only(digit) for digit in range(1, 10) if _family(size, total) & ~_lacking(digit))


def _sets_in(family: int) -> Iterator[int]:
    while family:
        highest = family.bit_length() - 1
        yield highest
        family ^= 1 << highest
