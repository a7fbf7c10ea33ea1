"""Reasons for having no solution that take only linear time to find."""

from collections import defaultdict, deque
from itertools import pairwise

import numpy as np

from dancing.model.problem import Problem

_MOVES_SHOWN = 4


def plain_reason(problem: Problem) -> str | None:
    """A shortage, sizes that cannot add up, or forced moves that end in a shortage."""
    if (bare := problem._matrix.bare_item) is not None:  # spares the tables of a position
        return f"no option covers item {problem.primary[bare]!r}"
    position = _Position(problem)
    return position.shortage() or position.indivisibility() or position.propagate()


class _Position:
    """The options still live once those included, and later those forced, are chosen."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._matrix = matrix = problem._matrix
        usable = matrix.usable.copy()
        usable[list(problem.excluded)] = False
        entries = np.flatnonzero(usable[matrix.owners])
        sizes = np.bincount(matrix.items[entries], minlength=matrix.item_count)
        self._by_item = entries[np.argsort(matrix.items[entries], kind="stable")]
        self._spans = list(pairwise([0, *np.cumsum(sizes).tolist()]))
        self._live = bytearray(usable.tobytes())
        self._size: list[int] = sizes.tolist()
        self._need: list[int] = matrix.lower.tolist()
        self._room: list[int] = matrix.upper.tolist() + [1] * len(problem.secondary)
        self._queue = deque(range(matrix.primary_count))  # items that may have nothing to spare
        self._reason: dict[int, int] = {}  # by forced option, in the order chosen: its item
        self._chosen_for: defaultdict[int, list[int]] = defaultdict(list)  # by item
        self._hidden_by: dict[int, int] = {}  # by option: the item whose filling ruled it out
        for option in problem.included:
            self._choose(option)

    def shortage(self) -> str | None:
        short = (item for item, need in enumerate(self._need) if self._size[item] < need)
        return next(map(self._describe_shortage, short), None)

    def indivisibility(self) -> str | None:
        """Can the sizes of the options add up to what the items with exact bounds still need?"""
        matrix = self._matrix
        exact = np.flatnonzero(matrix.lower == matrix.upper)
        needs = np.array(self._need, dtype=np.int64)[exact]
        owners = matrix.owners[np.isin(matrix.items, exact)]
        sizes = np.bincount(owners, minlength=matrix.option_count)[np.flatnonzero(self._live)]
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
                for option, _ in self._options_of(item):
                    if self._live[option]:
                        self._reason[option] = item
                        self._choose(option)
        return None

    def _options_of(self, item: int) -> list[tuple[int, int]]:
        """The options that held an item at first, each with its colour there."""
        entries = self._by_item[slice(*self._spans[item])]
        options, colors = self._matrix.owners[entries], self._matrix.colors[entries]
        return list(zip(options.tolist(), colors.tolist(), strict=True))

    def _choose(self, option: int) -> None:
        entries = self._matrix.entries(option)
        for item, _ in entries:
            if item < len(self._need):
                self._need[item] -= 1
        self._hide(option)
        for item, color in entries:
            self._room[item] -= 1
            if self._room[item] >= 0:
                self._chosen_for[item].append(option)
            if self._room[item] == 0:
                for rival, rival_color in self._options_of(item):
                    if self._live[rival] and not 0 != color == rival_color:
                        self._hidden_by[rival] = item
                        self._hide(rival)

    def _hide(self, option: int) -> None:
        self._live[option] = False
        for item, _ in self._matrix.entries(option):
            self._size[item] -= 1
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
            rivals = (option for option, _ in self._options_of(waiting.pop()))
            fresh = {self._hidden_by[rival] for rival in rivals if rival in self._hidden_by}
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
        untouched = size == np.count_nonzero(self._matrix.items == item)
        option = "option" if untouched else "remaining option"
        if size == 0:
            return f"no {option} covers item {name!r}"
        more = " more" if item in self._chosen_for else ""
        cover = f"{option} covers" if size == 1 else f"{option}s cover"
        return f"item {name!r} must be covered {need:,}{more} times, but only {size:,} {cover} it"
