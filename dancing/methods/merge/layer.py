"""Making one layer of states from the one before, a slice at a time. See `loop` for the layout."""

import numpy as np

from dancing.methods.merge import loop
from dancing.methods.merge.steps import Steps
from dancing.model.matrix import Flags, Ints
from dancing.model.numbering import Words

SLICE = 1 << 17  # options tried in one call of the compiled loop, at most: some milliseconds
_SLOTS_PER_ROW = 3
_MOST_ROWS = 1 << 29  # so that slots can be numbered in 31 bits
_LOG_ROWS = 1 << 14
_TELLING_ROWS = 200_000
_NOTHING_WANTED = np.zeros(0, dtype=np.bool_)


def first_layer(steps: Steps) -> Words:
    layer = np.zeros((1, steps.words + 1), dtype=np.uint64)
    layer[0, -1] = 1
    return layer


def counts(steps: Steps, rows: Words) -> list[int]:
    """How many partial solutions each of these states stands for."""
    limbs = rows[:, steps.words :].astype("<u8")
    data, size = limbs.tobytes(), 8 * limbs.shape[1]
    return [int.from_bytes(data[k : k + size], "little") for k in range(0, len(data), size)]


def crowding(steps: Steps, layer: Words) -> float:
    """Roughly how many partial solutions are merged in each state, up to a million."""
    sample = counts(steps, layer[:: len(layer) // 256 + 1])
    return min(sum(sample), 10**6 * len(sample)) / len(sample)


def hardly_merges(steps: Steps, layer: Words) -> bool:
    """Whether a layer has grown large with next to nothing gained over a search."""
    return len(layer) >= _TELLING_ROWS and crowding(steps, layer) < 1.2


def widened(layer: Words, width: int) -> Words:
    """With limbs enough for rows of at least this width."""
    limbs = width - layer.shape[1]
    return np.pad(layer, ((0, 0), (0, limbs))) if limbs > 0 else layer


def with_room_to_add(layer: Words, terms: int) -> Words:
    """With another limb, if a sum of so many of its counts could overflow."""
    full = (int(layer[:, -1].max(initial=0)) + 1) * terms >> 64
    return widened(layer, layer.shape[1] + bool(full))


def index_of(layer: Words, made: int, words: int) -> Ints:
    """With room for all of a layer's rows, and the first ones entered."""
    slots = np.zeros(max(len(layer) * _SLOTS_PER_ROW, 1), dtype=np.int32)
    loop.index(layer, slots, made, words)
    return slots


class Crossing:
    """The states of `source` on their way over one step, into a layer of at most `room` bytes.

    Attributes:
        read: How many states of the source have been carried over.
        moves: How many ways on they had.
        full: Whether the new layer has no room for those of another state.
    """

    def __init__(
        self, steps: Steps, step: int, source: Words, room: int, wanted: Flags = _NOTHING_WANTED
    ) -> None:
        self._effects = steps.effects[steps.starts[step] : steps.starts[step + 1]]
        self._rule = steps.rules[step]
        self._ways = ways = len(self._effects) + 1
        self.source = source = with_room_to_add(source, len(source) * ways)
        affordable = room // (8 * source.shape[1] + 4 * _SLOTS_PER_ROW)
        self._most = max(min(affordable, _MOST_ROWS), ways)
        rows = min(len(source) * 3 // 2 + ways, self._most)
        self._target = np.empty((rows, source.shape[1]), dtype=np.uint64)
        self._slots = np.zeros(rows * _SLOTS_PER_ROW, dtype=np.int32)
        self._tally = np.zeros(4, dtype=np.int64)
        self._wanted = wanted
        self._log = np.empty((ways + (_LOG_ROWS if len(wanted) else 0), 3), dtype=np.int32)
        self.read = self._made = self.moves = 0
        self.full = False

    @property
    def over(self) -> bool:
        return self.full or self.read == len(self.source)

    def advance(self) -> Ints:
        """Carry a slice of states over. Returns the moves into wanted rows, until the next call."""
        tally = self._tally
        if self._made + self._ways > len(self._target):
            self._grow()
        tally[loop.LOGGED] = 0
        tables = self._effects, self._rule, self.source, self._target, self._slots
        stop = min(self.read + SLICE // self._ways + 1, len(self.source))
        loop.cross(loop.Tables(*tables, tally, self._wanted, self._log), stop)
        self.read, self._made, self.moves, logged = tally.tolist()
        self.full = self.read < len(self.source) and self._made + self._ways > self._most
        return self._log[:logged]

    def layer(self) -> Words:
        """The new layer. Nothing more can be carried over."""
        self._resize(self._made)
        return self._target

    def _grow(self) -> None:
        del self._slots  # first, so that the old and the new are never both held
        self._resize(min(2 * len(self._target), self._most))
        self._slots = index_of(self._target, self._made, self._rule.shape[1])

    def _resize(self, rows: int) -> None:
        self._target.resize((rows, self._target.shape[1]), refcheck=False)
