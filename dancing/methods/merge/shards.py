"""Carrying a large layer over several steps at once, in shards that never merge with each other.

States that differ in bits which those steps leave alone still differ after them. So each shard,
picked by a hash of such bits, goes on by itself: within the processor's cache, and on any worker.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dancing.methods.merge import loop
from dancing.methods.merge.layer import Crossing
from dancing.methods.merge.steps import Steps, Words
from dancing.model.matrix import Ints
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


class Carrier(NamedTuple):
    """What workers run: it takes a shard over its steps, for a slice of time."""

    steps: Steps
    prefers_threads: bool = True

    def start_up(self) -> None:
        loading.ready(loop.__name__, within=math.inf)

    def serve(self, shard: Shard, hurried: Callable[[], bool]) -> Shard:
        rows, step, stop, room, moves = shard
        deadline = clock.now() + _SLICE_SECONDS
        while rows is not None and len(rows) and step < stop:
            crossing = Crossing(self.steps, step, rows, room)
            while not crossing.over:
                crossing.advance()
            rows = None if crossing.full else crossing.layer()
            step, moves = step + 1, moves + crossing.moves
            if clock.now() >= deadline:
                break
        return Shard(rows, step, stop, room, moves)


class Shards:
    """At most `span` steps from `step` on, into a layer of at most `room` bytes.

    Attributes:
        stop: The step after their last; `step` itself if the layer cannot usefully be divided.
        layer: The states that have arrived.
        moves: The moves that those made from state to state.
        overflowed: Whether some states outgrew their room.
    """

    def __init__(self, steps: Steps, step: int, span: int, source: Words, room: int) -> None:
        self._steps, self._step, self._source, self._room = steps, step, source, room
        self.stop, self.moves, self.overflowed = step, 0, False
        self.layer: Words = np.empty((0, source.shape[1]), np.uint64)
        self._unsent: list[Ints] = []  # rows of the source
        self._paused: list[Shard] = []
        self._unfinished = 0
        if source.nbytes >= _SHARD_BYTES:
            self._divide(min(step + span, steps.length))

    @property
    def over(self) -> bool:
        return self.overflowed or not self._unfinished

    def advance(self, dispatcher: Dispatcher[Shards], deadline: float) -> None:
        dispatcher.send(self._next_parcel)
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
            order, ends = np.empty(len(source), dtype=np.int32), np.zeros(count, dtype=np.int32)
            loop.sort_into_shards(source, alone, order, ends)
            self._unsent = [rows for rows in np.split(order, ends[:-1]) if len(rows)]
            self._unfinished = len(self._unsent)

    def _next_parcel(self) -> Parcel[Shards] | None:
        if self._paused:
            return Parcel(self._paused.pop(), self)
        if not self._unsent:
            return None
        rows = self._source.take(self._unsent.pop(), axis=0)
        fair_share = self._room * len(rows) // len(self._source)
        room = min(fair_share, _MOST_GROWTH * max(rows.nbytes, _SHARD_BYTES))
        return Parcel(Shard(rows, self._step, self.stop, room), self)

    def _append(self, rows: Words) -> None:
        """In place, since the heap would not give back the memory of many small arrays."""
        if (limbs := rows.shape[1] - self.layer.shape[1]) > 0:  # some counts have grown longer
            self.layer = np.pad(self.layer, ((0, 0), (0, limbs)))
        first, width = self.layer.shape
        self.layer.resize((first + len(rows), width), refcheck=False)
        self.layer[first:, : rows.shape[1]] = rows
