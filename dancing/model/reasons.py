"""Reasons for having no solution that take only linear time to find."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from dancing.model.numbering import grouping
from dancing.model.problem import Problem

_MOVES_SHOWN = 4


def plain_reason(problem: Problem) -> str | None:
    """A shortage, sizes that cannot add up, or forced moves that end in a shortage."""
    if (bare := problem._matrix.bare_item) is not None:  # spares the tables of a position
        return f"no option covers item {problem.primary[bare]!r}"
    position = _Position(problem)
    return position.shortage() or position.indivisibility() or position.propagate()


class _Position:
    """The options still live once those included, and later those forced, are chosen.

    An item's `_size` is what its live options add up to, with their weights and all their copies.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._matrix = matrix = problem._matrix
        usable = matrix.usable.copy()
        usable[list(problem.excluded)] = False
        entries = np.flatnonzero(usable[matrix.owners])
        order, starts = grouping(matrix.items[entries], matrix.item_count)
        self._by_item, self._spans = entries[order], list(pairwise(starts.tolist()))
        sizes = np.diff(starts).astype(np.int64)
        copies = matrix.most_copies * usable if problem.has_multiples else usable
        self._live: list[int] = copies.tolist()  # by option: its copies that are left
        self._heaviest = np.ones(matrix.item_count, np.int64)  # the most that one option adds
        if problem.has_multiples:
            loads = matrix.weights * copies[matrix.owners]
            np.maximum.at(self._heaviest, matrix.items, loads)
            sizes = np.bincount(matrix.items, loads, len(sizes))
        self._size: list[int] = sizes.astype(np.int64).tolist()
        self._need: list[int] = matrix.lower.tolist()
        self._room: list[int] = matrix.bounds[:, 1].tolist()
        self._queue = deque(range(matrix.primary_count))  # items that may have nothing to spare
        self._reason: dict[int, int] = {}  # by forced option, in the order chosen: its item
        self._chosen_for: defaultdict[int, list[int]] = defaultdict(list)  # by item
        # By option: the items whose filling ruled out copies of it.
        self._hidden_by: defaultdict[int, list[int]] = defaultdict(list)
        for option, times in Counter(problem.included).items():
            self._choose(option, times)

    def shortage(self) -> str | None:
        short = (item for item, need in enumerate(self._need) if self._size[item] < need)
        return next(map(self._describe_shortage, short), None)

    def indivisibility(self) -> str | None:
        """Can the sizes of the options add up to what the items with exact bounds still need?"""
        matrix = self._matrix
        exact = np.flatnonzero(matrix.lower == matrix.upper)
        needs = np.array(self._need, dtype=np.int64)[exact]
        weights = matrix.weights * np.isin(matrix.items, exact)
        sizes = np.bincount(matrix.owners, weights, matrix.option_count).astype(np.int64)
        sizes = sizes[np.flatnonzero(self._live)]
        total, unit = int(needs.sum()), int(np.gcd.reduce(sizes))
        if unit == 0 or total % unit == 0:
            return None
        items = "items" if len(exact) == matrix.primary_count else "items with exact bounds"
        left = f"{total:,} {items} are left to cover"
        if needs.max() > 1:
            left = f"the {items} need {total:,} more covers in all"
        amount = f"{unit:,}" if (sizes == unit).all() else f"a multiple of {unit:,}"
        return f"{left}, but each remaining option covers {amount} of them"

    def propagate(self) -> str | None:
        while self._queue:
            item = self._queue.popleft()
            if self._size[item] < self._need[item]:
                return f"{self._describe_moves(item)}, and then {self._describe_shortage(item)}"
            if self._size[item] == self._need[item] > 0:
                for option, *_ in self._options_of(item):
                    if self._live[option]:
                        self._reason[option] = item
                        self._choose(option, self._live[option])
        return None

    def _options_of(self, item: int) -> Iterator[tuple[int, int, int]]:
        """The options that held an item at first, each with its colour and its weight there."""
        matrix, entries = self._matrix, self._by_item[slice(*self._spans[item])]
        columns = matrix.owners[entries], matrix.colors[entries], matrix.weights[entries]
        return zip(*(column.tolist() for column in columns), strict=True)

    def _entries(self, option: int) -> Iterator[tuple[tuple[int, int], int]]:
        return zip(self._matrix.entries(option), self._matrix.weights_of(option), strict=True)

    def _choose(self, option: int, times: int) -> None:
        for (item, _), weight in self._entries(option):
            if item < len(self._need):
                self._need[item] -= times * weight
        self._hide(option, times)
        for (item, color), weight in self._entries(option):
            if self._room[item] > 0:
                self._room[item] = room = max(self._room[item] - times * weight, 0)
                self._chosen_for[item].append(option)
                if room < self._heaviest[item]:
                    self._make_fit(item, color)

    def _make_fit(self, item: int, color: int) -> None:
        """Rule out the copies of options for which an item no longer has room."""
        for rival, rival_color, weight in self._options_of(item):
            excess = self._live[rival] - self._room[item] // weight
            if excess > 0 and not 0 != color == rival_color:
                self._hidden_by[rival].append(item)
                self._hide(rival, excess)

    def _hide(self, option: int, copies: int) -> None:
        self._live[option] -= copies
        for (item, _), weight in self._entries(option):
            self._size[item] -= copies * weight
            if item < len(self._need) and self._size[item] <= self._need[item]:
                # A dead end goes first, so that the story is as short as it can be.
                dead = self._size[item] < self._need[item]
                (self._queue.appendleft if dead else self._queue.append)(item)

    def _moves_behind(self, dead_end: int) -> list[int]:
        """The forced options that took part in leaving an item short, in the order chosen."""
        moves: set[int] = set()
        traced, hiders = {dead_end}, set[int]()
        waiting = [dead_end]
        while waiting:
            rivals = (option for option, *_ in self._options_of(waiting.pop()))
            fresh = {item for rival in rivals for item in self._hidden_by.get(rival, ())}
            fresh -= hiders
            hiders |= fresh
            causes = {move for item in fresh for move in self._chosen_for[item]}
            reasons = {self._reason[move] for move in causes if move in self._reason} - traced
            moves |= causes
            traced |= reasons
            waiting += reasons
        return [option for option in self._reason if option in moves]

    def _describe_moves(self, dead_end: int) -> str:
        problem, moves = self._problem, self._moves_behind(dead_end)
        steps = [
            f"item {problem.primary[self._reason[move]]!r} forces option {problem._describe(move)}"
            for move in moves[-_MOVES_SHOWN:]
        ]
        if earlier := len(moves) - len(steps):
            steps.insert(0, f"after {earlier:,} forced move{'s' * (earlier > 1)}")
        return ", ".join(steps)

    def _describe_shortage(self, item: int) -> str:
        name, size, need = self._problem.primary[item], self._size[item], self._need[item]
        holders = self._matrix.owners[self._matrix.items == item].tolist()
        untouched = all(self._live[k] for k in holders) and not {*holders} & {*self._hidden_by}
        untouched &= item not in self._chosen_for
        option = "option" if untouched else "remaining option"
        if size == 0:
            return f"no {option} covers item {name!r}"
        more = " more" if item in self._chosen_for else ""
        if size > sum(self._live[holder] > 0 for holder in holders):
            return f"item {name!r} needs {need:,}{more}, but its {option}s add up to only {size:,}"
        cover = f"{option} covers" if size == 1 else f"{option}s cover"
        return f"item {name!r} must be covered {need:,}{more} times, but only {size:,} {cover} it"
