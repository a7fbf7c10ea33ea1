"""Different digits that add up to a total, as in kakuro's runs and killer sudoku's cages."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

import dancing
from dancing.model.limits import require_within

_MOST_SETS = 20_000


def add_sum(
    builder: dancing.Builder,
    name: str,
    items: Mapping[int, Hashable],
    sets: Iterable[Sequence[int]],
) -> None:
    """Add an option for each set of digits that some cells may hold between them.

    `name` and `items`, one for each digit, are primary, and a cell that takes a digit covers its
    item. A set covers the digits that it *lacks*. So the cells must supply exactly that set, in any
    order: no permutation is listed, and a solution has one cover.
    """
    for digits in sets:
        lacking = (item for digit, item in items.items() if digit not in digits)
        builder.option([name, *lacking], label=f"{name}={'+'.join(map(str, digits))}")


def digit_sets(size: int, total: int, highest: int = 9) -> list[tuple[int, ...]]:
    """Each set of `size` digits from 1 to `highest` that adds up to `total`.

    >>> digit_sets(3, 8)
    [(1, 3, 4), (1, 2, 5)]
    """
    sets = list(islice(_sets(size, total, highest), _MOST_SETS + 1))
    require_within(len(sets), _MOST_SETS, f"ways for {size} digits to add up to {total}")
    return sets


def _sets(size: int, total: int, highest: int) -> Iterator[tuple[int, ...]]:
    if size == total == 0:
        yield ()
    elif 0 < size * (size + 1) <= 2 * total <= size * (2 * highest - size + 1):
        for last in range(size, highest + 1):
            yield from ((*others, last) for others in _sets(size - 1, total - last, last - 1))
