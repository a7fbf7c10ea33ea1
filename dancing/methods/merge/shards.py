"""Carrying a large layer over several steps at once, in shards that never merge with each other.

States that differ in bits which those steps leave alone still differ after them. So each shard,
picked by a hash of such bits, goes on by itself: within the processor's cache, and on any worker.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dancing.methods.merge import loop
from dancing.methods.merge.backward import Recrossing, Sums
from dancing.methods.merge.layer import Crossing, widened
from dancing.methods.merge.pieces import Piece
from dancing.methods.merge.steps import Steps
from dancing.model.matrix import Ints
from dancing.model.numbering import Words
from dancing.parallel.dispatcher import Dispatcher, Parcel
from dancing.runtime import clock, loading

_SHARD_BYTES = 1 << 19
_SHARD_TESTS = 1 << 24  # of options in one step, which cannot pause
_SLICE_SECONDS = 0.1
_SAMPLE = 256  # states, of which half must differ in the bits left alone, or shards would be uneven
_MOST_GROWTH = 8  # in bytes, with the index: the time left is estimated anew only between layers


class Shard(NamedTuple):
    """Some states on their way, as a request and as a reply."""

    rows: Words | None  # None if they outgrew their room
    step: int  # the next to take
    stop: int
    room: int  # bytes
    moves: int = 0
    completions: Words | None = None  # at `stop`, if it is to come back with those of its rows
    sums: Sums | int = 0  # by option of its steps, once it has come back


class Carrier(NamedTuple):
    """What workers run: it takes a shard over its steps, for a slice of time."""

    steps: Steps
    prefers_threads: bool = True

    def start_up(self) -> None:
        loading.ready(__name__, within=math.inf)

    def serve(self, shard: Shard, hurried: Callable[[], bool]) -> Shard:
        if shard.rows is not None and shard.completions is not None:
            return self._there_and_back(shard.rows, shard.completions, shard)
        rows, step, stop, room, moves, *_ = shard
        deadline = clock.now() + _SLICE_SECONDS
        while rows is not None and len(rows) and step < stop:
            rows, made = self._cross(step, rows, room)
            step, moves = step + 1, moves + made
            if clock.now() >= deadline:
                break
        return Shard(rows, step, stop, room, moves)

    def _there_and_back(self, rows: Words, completions: Words, shard: Shard) -> Shard:
        """Its room is for all the layers on the way."""
        _, start, stop, room, moves, *_ = shard
        layers = [rows]
        for step in range(start, stop - 1):
            layer, made = self._cross(step, layers[-1], room)
            if layer is None:
                return Shard(None, step, stop, room)
            layers.append(layer)
            room, moves = room - layer.nbytes, moves + made
        sums: list[Sums] = []
        for step in reversed(range(start, stop)):
            recrossing = Recrossing(self.steps, step, layers.pop(), completions)
            while not recrossing.over:
                recrossing.advance()
            completions, moves = recrossing.layer(), moves + recrossing.moves
            sums.insert(0, recrossing.sums)
        return Shard(completions, stop, stop, room, moves, sums=np.concatenate(sums))

    def _cross(self, step: int, rows: Words, room: int) -> tuple[Words | None, int]:
        crossing = Crossing(self.steps, step, rows, room)
        while not crossing.over:
            crossing.advance()
        return None if crossing.full else crossing.layer(), crossing.moves


class Shards:
    """A piece on its way over at most `span` steps, into a layer of at most `room` bytes.

    Attributes:
        stop: The step after their last; the piece's own if it cannot usefully be divided.
        backward: Whether that is its goal, so that the shards come back from there.
        layer: The states that have arrived, or the completions that have come back.
        moves: The moves that those made from state to state.
        overflowed: Whether some states outgrew their room.
    """

    def __init__(self, steps: Steps, piece: Piece, span: int, room: int) -> None:
        self._steps, self._room = steps, room
        self._step, self._source, _, self._goal = piece
        self.stop, self.moves, self.backward, self.overflowed = piece.step, 0, False, False
        self.layer: Words = np.empty((0, steps.words + 1), np.uint64)
        self.sums: Any = 0
        self._unsent: list[tuple[Ints, ...]] = []  # rows of the source, and of the goal
        self._paused: list[Shard] = []
        self._unfinished = 0
        if piece.rows.nbytes >= _SHARD_BYTES:
            self._divide(min(piece.step + span, piece.stop(steps)))

    @property
    def over(self) -> bool:
        return self.overflowed or not self._unfinished

    def advance(self, dispatcher: Dispatcher[Shards], deadline: float) -> None:
        dispatcher.send(lambda: self._next_parcel(dispatcher.transport.workers))
        received = dispatcher.receive(deadline - clock.now())
        if received is None or received[0] is not self:  # those before us overflowed
            return
        shard: Shard = received[1]
        if shard.rows is None:
            self.overflowed = True
        elif len(shard.rows) and shard.step < self.stop:
            self._paused.append(shard)
        else:
            self._append(shard.rows)
            self.sums += shard.sums
            self.moves, self._unfinished = self.moves + shard.moves, self._unfinished - 1

    def _divide(self, furthest: int) -> None:
        steps, source = self._steps, self._source
        sample = source[:: len(source) // _SAMPLE + 1, : steps.words]
        alone = ~np.zeros(steps.words, dtype=np.uint64)
        while self.stop < furthest:
            fewer = alone & ~steps.changes(self.stop)
            if 2 * len(set(map(bytes, sample & fewer))) < len(sample):
                break
            alone, self.stop = fewer, self.stop + 1
        if self.stop > self._step:
            tests = len(source) * int(np.diff(steps.starts[self._step : self.stop + 1]).max())
            count = max(source.nbytes // _SHARD_BYTES, tests // _SHARD_TESTS) + 1
            layers = [source]
            if self._goal and self._goal.step == self.stop:
                self.backward, layers = True, [source, self._goal.completions]
            shards = zip(*(_rows_by_shard(layer, alone, count) for layer in layers), strict=True)
            self._unsent = [shard for shard in shards if len(shard[0])]
            self._unfinished = len(self._unsent)

    def _next_parcel(self, workers: int) -> Parcel[Shards] | None:
        if self._paused:
            return Parcel(self._paused.pop(), self)
        if not self._unsent:
            return None
        own, *later = self._unsent.pop()
        rows = self._source.take(own, axis=0)
        if self._goal and later:
            completions, room = self._goal.completions.take(later[0], axis=0), self._room // workers
            return Parcel(Shard(rows, self._step, self.stop, room, completions=completions), self)
        fair_share = self._room * len(rows) // len(self._source)
        room = min(fair_share, _MOST_GROWTH * max(rows.nbytes, _SHARD_BYTES))
        return Parcel(Shard(rows, self._step, self.stop, room), self)

    def _append(self, rows: Words) -> None:
        """In place, since the heap would not give back the memory of many small arrays."""
        self.layer = widened(self.layer, rows.shape[1])
        first, width = self.layer.shape
        self.layer.resize((first + len(rows), width), refcheck=False)
        self.layer[first:, : rows.shape[1]] = rows


def _rows_by_shard(layer: Words, mask: Words, count: int) -> list[Ints]:
    order, ends = np.empty(len(layer), dtype=np.int32), np.zeros(count, dtype=np.int32)
    loop.sort_into_shards(layer, mask, order, ends)
    return np.split(order, ends[:-1])
