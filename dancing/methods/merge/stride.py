"""Carrying a large layer over several steps at once, in shards that never merge with each other.

States that differ in bits which those steps leave alone still differ after them. So each shard,
picked by a hash of such bits, goes on by itself: within the processor's cache, and on any core.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from dancing.methods.merge import loop
from dancing.methods.merge.layer import Passage
from dancing.methods.merge.steps import Steps, Words
from dancing.model.matrix import Ints
from dancing.runtime import clock

_SHARD_BYTES = 1 << 19
_SAMPLE = 256  # states, of which half must differ in the bits left alone, or shards would be uneven
_MOST_GROWTH = 8  # in bytes, with the index: the time left is estimated anew only between strides


class Stride:
    """At most `span` steps from `step` on, into a layer of at most `room` bytes.

    Attributes:
        stop: The step after its last; `step` itself if the layer cannot usefully be divided.
        moves: The moves made from state to state.
        failed: Whether the states outgrew their room.
    """

    def __init__(self, steps: Steps, step: int, span: int, source: Words, room: int) -> None:
        self._steps, self._step, self._source, self._room = steps, step, source, room
        self.stop, self.failed = step, False
        self._shards: deque[Iterator[None]] = deque()
        self._results: list[tuple[Words, int]] = []  # a shard's states, and its moves
        if count := source.nbytes // _SHARD_BYTES:
            self._divide(min(step + span, steps.length), count + 1)

    @property
    def over(self) -> bool:
        return self.failed or not self._shards

    @property
    def moves(self) -> int:
        return sum(moves for _, moves in self._results)

    def advance(self, deadline: float, cores: int) -> None:
        # Threads, since a worker would spend longer receiving a shard than carrying it over.
        with ThreadPoolExecutor(max(cores - 1, 1)) as pool:
            others = [pool.submit(self._work, deadline) for _ in range(cores - 1)]
            self._work(deadline)
        for other in others:
            other.result()

    def layer(self) -> Words:
        layers = [rows for rows, _ in self._results]
        width = max(rows.shape[1] for rows in layers)  # some counts may have gained a limb
        for k, rows in enumerate(layers):
            if rows.shape[1] < width:
                layers[k] = np.pad(rows, ((0, 0), (0, width - rows.shape[1])))
        return np.concatenate(layers)

    def _work(self, deadline: float) -> None:
        while not self.failed:
            try:
                shard = self._shards.popleft()
            except IndexError:
                return
            if any(clock.now() >= deadline for _ in shard):
                self._shards.appendleft(shard)
                return

    def _divide(self, furthest: int, count: int) -> None:
        steps, source = self._steps, self._source
        sample = source[:: len(source) // _SAMPLE + 1, : steps.words]
        alone = ~np.zeros(steps.words, dtype=np.uint64)
        while self.stop < furthest:
            fewer = alone & ~steps.changes(self.stop)
            if 2 * len(set(map(bytes, sample & fewer))) < len(sample):
                break
            alone, self.stop = fewer, self.stop + 1
        if self.stop > self._step:
            order, ends = np.empty(len(source), dtype=np.int32), np.zeros(count, dtype=np.int32)
            loop.sort_into_shards(source, alone, order, ends)
            self._shards += (self._carry(rows) for rows in np.split(order, ends[:-1]) if len(rows))

    def _carry(self, members: Ints) -> Iterator[None]:
        rows, moves = self._source.take(members, axis=0), 0
        fair_share = self._room * len(rows) // len(self._source)
        room = min(fair_share, _MOST_GROWTH * max(rows.nbytes, _SHARD_BYTES))
        for step in range(self._step, self.stop):
            if not len(rows):
                break
            passage = Passage(self._steps, step, rows, room)
            while not passage.over:
                passage.advance()
                yield
            if passage.full:
                self.failed = True
                return
            rows, moves = passage.layer(), moves + passage.moves
        self._results.append((rows, moves))
