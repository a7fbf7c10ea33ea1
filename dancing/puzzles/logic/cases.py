"""Each kind of clue as a list of cases, ready to become options."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from dancing.puzzles.logic.clues import Clue

Fact = tuple[str, int]  # a symbol is in a column


class Case(NamedTuple):
    """One way for a rule to hold.

    Attributes:
        anchors: The column of each of the rule's subjects.
        true: Other facts that must hold.
        false: Facts that must not.
        claim: Where it is not None, the chosen cases of one clue must all agree on it.
    """

    anchors: Sequence[int]
    true: Sequence[Fact] = ()
    false: Sequence[Fact] = ()
    claim: int | None = None


class Rule(NamedTuple):
    """A clue, or a part of one. It holds just when one of its cases does, and never two do."""

    subjects: Sequence[str]
    cases: Iterator[Case]


def rules(clue: Clue, width: int) -> Iterator[Rule]:
    """The rules of a clue; none for `=`, `1` and `!`, which placements take care of."""
    symbols, columns = clue.symbols, range(width)
    match clue.operator:
        case "<":
            yield Rule(symbols, map(Case, combinations(columns, 2)))
        case ">":
            yield Rule(symbols[::-1], map(Case, combinations(columns, 2)))
        case "A":
            yield Rule(symbols, map(Case, [*pairwise(columns), *pairwise(columns[::-1])]))
        case "p":
            yield Rule(symbols, _paired_off(columns))
        case "i":
            yield Rule(symbols[:1], _with_one_of(symbols[1:], columns))
        case "^":
            for k in range(1, len(symbols)):
                yield Rule([symbols[k]], _alone_or_in_the_crowd(symbols[:k], columns))
        case "X":
            for k in range(0, len(symbols), 2):
                yield Rule([symbols[k]], _apart_or_the_one_pair(symbols[k + 1], k, columns))


def estimate_entries(clue: Clue, width: int) -> int:
    """About how many entries a clue takes, known before any is made."""
    size = len(clue.symbols)
    each = {"<": width, ">": width, "p": 8 * width, "i": size**2, "^": size**3 // 6}
    return width * (4 * size + each.get(clue.operator, 0))


def _paired_off(columns: range) -> Iterator[Case]:
    for a, b in permutations(columns, 2):
        yield Case((a, b, a, b))
        yield Case((a, b, b, a))


def _with_one_of(others: Sequence[str], columns: range) -> Iterator[Case]:
    for column in columns:
        here = [(other, column) for other in others]
        for k, fact in enumerate(here):
            yield Case([column], [fact], here[:k] + here[k + 1 :])


def _alone_or_in_the_crowd(earlier: Sequence[str], columns: range) -> Iterator[Case]:
    """None of the earlier symbols is in the column; or one is the first, and it is claimed."""
    for column in columns:
        here = [(other, column) for other in earlier]
        yield Case([column], false=here)
        for k, fact in enumerate(here):
            yield Case([column], [fact], here[:k], claim=column)


def _apart_or_the_one_pair(partner: str, pair: int, columns: range) -> Iterator[Case]:
    for column in columns:
        yield Case([column], false=[(partner, column)])
        yield Case([column], [(partner, column)], claim=pair)
