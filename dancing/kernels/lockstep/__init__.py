"""The `lockstep` kernel, which searches many cases at once, a case to each bit of a plane.

It cannot pause, and learns nothing from failures. So it leaves long searches OPEN, for `tallies`.
"""

from functools import lru_cache

import numpy as np

from dancing.kernels.aligned import aligned
from dancing.kernels.cases import Answers, Cases, blank_answers
from dancing.kernels.lockstep import search
from dancing.kernels.lockstep.search import SLOTS, Slots
from dancing.kernels.lockstep.sweeps import Tables
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.runtime import loading
from dancing.runtime.lanes import PLANE_WORDS

_MOST_OPTIONS, _MOST_ENTRIES, _MOST_ITEMS = 1 << 13, 1 << 15, 1 << 11
_MOST_SIDES = 4  # options in the sides of overlaps, for each entry of the matrix
_DEEPEST = 64  # forks
_SLICE = 30_000_000  # rounds times the length of the lists that they sweep: about 0.3 s


def suits(matrix: Matrix) -> bool:
    small = matrix.option_count <= _MOST_OPTIONS and matrix.item_count <= _MOST_ITEMS
    plain = not (matrix.has_bounds or matrix.has_colors)
    return small and plain and len(matrix.items) <= _MOST_ENTRIES and bool(matrix.usable.any())


class Lockstep:
    """Answers cases below the end of `path`."""

    def __init__(self, matrix: Matrix, path: Ints) -> None:
        self._matrix = matrix
        self._tables = t = _tables(matrix)
        self._rounds = min(_SLICE // (len(t.holders) + len(t.sides)), 2000)
        allowed = matrix.usable.copy()
        allowed[~path[path < 0]] = False
        root = np.bitwise_and.reduce([_as_words(allowed), *t.compatible[path[path >= 0]]])
        words = -(-matrix.option_count // 64)
        self._slots = Slots(
            live=_planes(64 * words),
            chosen=_planes(matrix.option_count),
            pairs=_planes(matrix.primary_count + 1),
            nominees=_planes(64 * words),
            sets=_planes(5).reshape(5, -1),
            root=_aligned(root),
            node=aligned(root.shape),
            stacks=np.empty((_DEEPEST, SLOTS, words), np.int64),
            depths=np.empty(SLOTS, np.int32),
            cases=np.empty(SLOTS, np.int32),
            idle=np.empty(SLOTS, np.int32),
            shares=np.empty(0, np.int32),
            included=np.empty(0, np.int32),
            totals=np.zeros(2, np.int64),
        )

    @staticmethod
    def ready() -> bool:
        """Whether it is compiled. If not, that is now under way."""
        return loading.ready(search.__name__)

    def answer(self, cases: Cases, limit: int) -> Answers:
        """Answer as many leading cases as a slice allows, but for some that are left OPEN."""
        answers = blank_answers(self._matrix, cases.size)
        slots = self._slots._replace(
            shares=np.empty(cases.size, np.int32),
            included=np.empty(np.diff(cases.starts).max() + 1, np.int32),
        )
        begun = search.answer(self._tables, slots, cases, limit, self._rounds, answers)
        return answers.part(0, begun)


@lru_cache(maxsize=1)  # a generator of puzzles asks about one matrix again and again
def _tables(matrix: Matrix) -> Tables:
    primary_count = matrix.primary_count
    holds = np.zeros((matrix.item_count, matrix.option_count), np.bool_)
    holds[matrix.items, matrix.owners] = matrix.usable[matrix.owners]
    items = _rows(matrix)
    rivals = np.vstack([_as_words(holds), _as_words(np.zeros_like(holds[0]))])
    compatible = _as_words(np.eye(matrix.option_count, dtype=np.bool_))
    compatible |= ~np.bitwise_or.reduce(rivals[items.T])
    compatible[~matrix.usable] = 0

    overlaps = _overlaps(items, holds.sum(axis=1), primary_count)
    sides = holds[overlaps.ravel()] & ~holds[overlaps[:, ::-1].ravel()]
    optional = np.where(overlaps.ravel() < primary_count, 0, -1)
    primaries = np.minimum(items, primary_count)
    return Tables(
        *_lists(holds), primary_count, primaries, *_lists(sides), optional, _aligned(compatible)
    )


def _rows(matrix: Matrix) -> Ints:
    """By option: a row of its items, padded with the number of items."""
    rows = np.full((matrix.option_count, np.diff(matrix.starts).max()), matrix.item_count, np.int32)
    rows[matrix.owners, np.arange(len(matrix.items)) - matrix.starts[matrix.owners]] = matrix.items
    return rows


def _overlaps(items: Ints, sizes: Longs, primary_count: int) -> Longs:
    """Pairs of items, one at least primary, that share several options: as many as are worth it.

    Those come first that share most of the options of one item, since they tell soonest.
    """
    count = len(sizes) + 1
    shared = np.zeros((count, count), np.int32)
    for column in items.T:
        np.add.at(shared, (column[:, None], items), 1)
    pairs = np.argwhere(np.triu(shared[:primary_count, :-1], 1) > 1)
    outside = sizes[pairs] - shared[pairs[:, 0], pairs[:, 1], None]
    order = np.argsort(outside.min(axis=1), kind="stable")
    affordable = np.cumsum(outside[order].clip(1).sum(axis=1)) <= _MOST_SIDES * sizes.sum()
    chosen: Longs = pairs[order[affordable]]
    return chosen


def _lists(members: Flags) -> tuple[Ints, Ints]:
    """Rows of flags by option, as lists that lie end to end and their starts."""
    row, option = np.divmod(np.flatnonzero(members), members.shape[1])
    starts = np.searchsorted(row, np.arange(len(members) + 1))
    return option.astype(np.int32), starts.astype(np.int32)


def _as_words(members: Flags) -> Longs:
    """Rows of flags as sets, each a whole number of planes long."""
    packed = np.packbits(members, axis=-1, bitorder="little")
    padding = [(0, 0)] * (members.ndim - 1) + [(0, -packed.shape[-1] % (8 * PLANE_WORDS))]
    return np.pad(packed, padding).view(np.int64)


def _aligned(words: Longs) -> Longs:
    copy = aligned(words.shape)
    copy[:] = words
    return copy


def _planes(count: int) -> Longs:
    return aligned((count * PLANE_WORDS,))
