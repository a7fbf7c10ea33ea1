"""The `tallies` kernel, for problems without bounds whose options have few rivals."""

import numpy as np

from dancing.kernels.cases import OPEN, Answers, BulkKernel, Cases
from dancing.kernels.cells import CellsKernel
from dancing.kernels.cells.sets import renumbered
from dancing.kernels.integers import first_seed
from dancing.kernels.kernel import BATCH_ENTRIES, NO_SOLUTIONS, UNLIMITED, Probe, Searched
from dancing.kernels.tallies import search
from dancing.kernels.tallies.search import (
    COUNT,
    FORKS,
    FOUND,
    ITEM_GROUP,
    LAST_ITEM,
    RIVAL_GROUP,
    STEPS,
    Shorts,
    Tallies,
    Words,
)
from dancing.kernels.task import Branching, Task, as_path
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.model.numbering import grouping, starts_of

_MOST_RIVALS = 256  # of an option, on average; past that, dancing cells skip the dead ones faster
_MOST_PAIRS = 1 << 22
_BULK_NODES = 400_000


def suits(matrix: Matrix) -> bool:
    """Whether the matrix fits the fields of a tally, and its table of rivals would be small."""
    if matrix.has_bounds or matrix.primary_count > LAST_ITEM or matrix.option_count >= COUNT:
        return False
    sizes = np.bincount(matrix.items)
    lengths = np.bincount(matrix.owners[matrix.items < matrix.primary_count])
    padding = _row_width(lengths) * matrix.option_count - lengths.sum()
    most_pairs = min(_MOST_PAIRS, _MOST_RIVALS * matrix.option_count)
    return bool(sizes @ sizes <= most_pairs and padding < COUNT - 1)


class TalliesKernel(BulkKernel):
    def __init__(self, matrix: Matrix, order: Ints | None, first: int = 0) -> None:
        self._matrix, self._order, self._first = matrix, order, first
        self._tallies = _lay_out(matrix, order, first)
        # Probes learn apart: their failure weights would mislead a real search.
        self._probing = self._tallies._replace(weights=self._tallies.weights.copy())
        lengths = np.count_nonzero(self._tallies.items < matrix.primary_count, axis=1)
        shortest = lengths[matrix.usable].min(initial=LAST_ITEM)
        self._width = matrix.primary_count // int(shortest)
        self._path = as_path([])
        self._path_steps = 0

    def pruning(self) -> CellsKernel:
        return CellsKernel(self._matrix, self._order, self._first)

    def start(self, path: Ints, reduced_costs: Longs | None = None) -> None:
        search.follow(self._tallies, np.sort(path), 0)
        self._path, self._path_steps = path, self._tallies.totals[STEPS]

    def branching(self) -> Branching:
        t = self._tallies
        if t.totals[FORKS] < 0 or (item := search.most_urgent(t)) < 0:
            return Branching(as_path([]), exclusive=False)
        holders = t.holders[t.holder_starts[item] : t.holder_starts[item + 1]]
        return Branching(holders[t.live[holders] > 0].astype(np.int32), exclusive=True)

    def advance(self, budget: int, listing: bool) -> Searched:
        t, batch, most = self._tallies, NO_SOLUTIONS, UNLIMITED
        if listing:
            most = BATCH_ENTRIES // (self._width + 1) + 1
            batch = np.empty((most, self._width), dtype=np.int32)
        nodes = search.advance(t, max(int(budget), 1), batch, most, 0)
        found = int(t.totals[FOUND])
        return Searched(nodes, found, batch[:found].copy(), bool(t.totals[FORKS] < 0))

    def remaining(self) -> Task:
        t = self._tallies
        path = np.concatenate([self._path, t.steps[self._path_steps : t.totals[STEPS]]])
        forks = t.forks[: t.totals[FORKS]] + (len(self._path) - self._path_steps)
        return Task(path, tuple(forks.tolist()))

    def probe(self, path: Ints, seed: int) -> Probe:
        self.start(path)
        t = self._probing
        visited = search.advance(t, UNLIMITED, NO_SOLUTIONS, UNLIMITED, first_seed(seed))
        width, nodes = t.estimate.tolist()
        return Probe(nodes, width if t.totals[FOUND] else 0.0, visited + 1)

    def answer(self, path: Ints, cases: Cases, limit: int, answers: Answers) -> None:
        tried = answers.counts == OPEN
        search.answer(self._tallies, np.sort(path), cases, limit, _BULK_NODES, answers)
        tried &= answers.counts > 0
        answers.firsts[tried] = np.sort(answers.firsts[tried].view(np.uint32))  # -1 comes last


def _lay_out(matrix: Matrix, order: Ints | None, first: int) -> Tallies:
    option_count, primary_count = matrix.option_count, matrix.primary_count
    kept = matrix.usable[matrix.owners]
    options, items = matrix.owners[kept], renumbered(matrix, order)[kept]
    by_item, holder_starts = grouping(items, matrix.item_count)
    sizes = np.diff(holder_starts).astype(np.int64)
    rivals, rival_starts = _rivals(options[by_item], matrix.colors[kept][by_item], sizes, matrix)

    options, items = options[items < primary_count], items[items < primary_count]
    lengths = np.bincount(options, minlength=option_count)
    rows = np.full((option_count, _row_width(lengths)), primary_count, dtype=np.uint16)
    rows[options, _places(lengths)] = items

    state = np.zeros(primary_count + 1 + option_count // 4 + 1, dtype=np.uint32)
    np.add.at(state, items, options.astype(np.uint32) << 16 | 1)
    state[primary_count] = COUNT
    live = state[primary_count + 1 :].view(np.uint8)
    live[:option_count] = matrix.usable
    return Tallies(
        items=rows,
        rivals=rivals,
        rival_starts=rival_starts,
        holders=matrix.owners[kept][by_item].astype(np.uint16),
        holder_starts=_starts(sizes),
        state=state,
        live=live,
        root=state.copy(),
        saved=np.empty((matrix.longest_solution, len(state)), dtype=np.uint32),
        steps=np.empty(option_count, dtype=np.int32),
        forks=np.empty(matrix.longest_solution, dtype=np.int32),
        queue=np.empty(2 * primary_count + 1, dtype=np.uint16),
        dying=np.empty(option_count + 1, dtype=np.uint16),
        weights=np.ones(primary_count, dtype=np.float32),
        preferred=first,
        totals=np.zeros(5, dtype=np.int64),
        estimate=np.zeros(2),
    )


def _rivals(holders: Ints, colors: Ints, sizes: Longs, matrix: Matrix) -> tuple[Shorts, Words]:
    """The padded lists of rivals and their starts, from the entries of each item in turn."""
    company = np.repeat(sizes, sizes)  # by entry: the size of its item
    one = np.repeat(np.arange(len(holders)), company)
    other = np.repeat(np.repeat(_starts(sizes)[:-1], sizes), company) + _places(company)
    clash = (one != other) & ((colors[one] == 0) | (colors[one] != colors[other]))
    pairs = np.sort(
        holders[one[clash]].astype(np.uint32) << 16 | holders[other[clash]].astype(np.uint32)
    )
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    counts = np.bincount(pairs >> 16, minlength=matrix.option_count)
    starts = _starts(counts + -counts % RIVAL_GROUP)
    rivals = np.full(starts[-1], matrix.option_count, dtype=np.uint16)
    rivals[starts[pairs >> 16] + _places(counts)] = pairs & COUNT
    return rivals, starts


def _row_width(lengths: Longs) -> int:
    longest = int(lengths.max(initial=0))
    return longest + -longest % ITEM_GROUP


def _starts(lengths: Longs) -> Words:
    return starts_of(lengths).view(np.uint32)


def _places(lengths: Longs) -> Longs:
    """0, 1, 2 and so on along each of some lists that lie end to end."""
    return np.arange(lengths.sum()) - np.repeat(_starts(lengths)[:-1], lengths)
