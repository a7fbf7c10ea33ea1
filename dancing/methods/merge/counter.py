"""Counting through all the steps, within a budget of memory.

While whole layers fit, only the last is kept. When one does not, the states not yet read are set
aside and taken up later, depth first. With less and less room, that shades into a plain search.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from dancing.methods import stored
from dancing.methods.merge.layer import Crossing, counts, crowding, first_layer, hardly_merges
from dancing.methods.merge.shards import Carrier, Shards
from dancing.methods.merge.steps import Steps, Words
from dancing.parallel.dispatcher import Dispatcher
from dancing.parallel.workers import Workers

_VERSION = 1
_LONGEST_SPAN = 32  # steps that shards take at once
_CROWDED = 100  # partial solutions to a state, at which merging pays even a part at a time


class Piece(NamedTuple):
    """A layer, or a part of one."""

    step: int  # the next to take
    rows: Words
    share: float  # of the whole count's work, roughly, that it leads to


class Saved(NamedTuple):
    """A paused count, in a checkpoint."""

    steps: str  # their fingerprint
    found: int
    pieces: list[Piece]

    def as_json(self) -> dict[str, Any]:
        pieces = [
            {"step": step, "share": share} | stored.store_table(rows)
            for step, rows, share in self.pieces
        ]
        return {
            "version": _VERSION,
            "steps": self.steps,
            "found": hex(self.found),
            "pieces": pieces,
        }

    @staticmethod
    def from_json(fields: dict[str, Any]) -> Saved | None:
        """None for another version's, which only means that merging starts afresh."""
        if fields["version"] != _VERSION:
            return None
        pieces = [
            Piece(int(piece["step"]), stored.read_table(piece, np.uint64), float(piece["share"]))
            for piece in fields["pieces"]
        ]
        return Saved(fields["steps"], stored.read_count(fields["found"]), pieces)


class Counter:
    """A count that can pause. Between calls, `found` and `pieces` say all there is to know.

    Attributes:
        found: The solutions counted so far.
        pieces: The work left, with the deepest last.
        moves: The moves made from state to state, which are this search's nodes.
    """

    def __init__(self, steps: Steps, memory: int, workers: Workers | None = None) -> None:
        self.steps = steps
        self.found = 0 if steps.length else 1
        self.pieces = [Piece(0, first_layer(steps), 1.0)] if steps.length else []
        self.moves = 0
        self._memory = memory - steps.nbytes
        self._dispatcher: Dispatcher[Shards] = Dispatcher(Carrier(steps), workers or Workers())
        self._crossing: Crossing | None = None
        self._shards: Shards | None = None
        self._span = _LONGEST_SPAN // 4  # of the next shards; it shrinks when they overflow

    @property
    def share(self) -> float:
        """How much of the work is done."""
        return 1 - sum(piece.share for piece in self.pieces)

    def save(self) -> Saved:
        return Saved(self.steps.fingerprint(), self.found, list(self.pieces))

    def resume(self, saved: Saved) -> None:
        """Take up a saved count, if it was made with these very steps."""
        steps = self.steps
        if saved.steps == steps.fingerprint() and all(
            0 <= step < steps.length and len(rows) and rows.shape[1] > steps.words
            for step, rows, _ in saved.pieces
        ):
            self.found, self.pieces = saved.found, saved.pieces

    def is_futile(self) -> bool:
        """Whether so little merges that a search would do as well, and in no memory."""
        if len(self.pieces) > 1:  # the budget is reached
            return crowding(self.steps, self.pieces[0].rows) < _CROWDED
        return bool(self.pieces) and hardly_merges(self.steps, self.pieces[0].rows)

    def advance(self, deadline: float = 0.0) -> int:
        """Work for some milliseconds, or up to `deadline`. Returns the steps that this ended."""
        step, rows, _ = self.pieces[-1]
        if not (self._crossing or self._shards):
            shards = Shards(self.steps, step, self._span, rows, self._room())
            self._shards = None if shards.over else shards
        if self._shards:
            return self._advance_shards(self._shards, deadline)
        return self._advance_step()

    def close(self) -> None:
        self._dispatcher.close()

    def _advance_shards(self, shards: Shards, deadline: float) -> int:
        shards.advance(self._dispatcher, deadline)
        if not shards.over:
            return 0
        step, _, share = self.pieces[-1]
        self._shards = None
        if shards.overflowed:
            self._span = (shards.stop - step) // 2
            return 0
        self.moves += shards.moves
        return self._arrive(step, shards.stop, shards.layer, share, [])

    def _advance_step(self) -> int:
        step, rows, share = self.pieces[-1]
        crossing = self._crossing = self._crossing or Crossing(self.steps, step, rows, self._room())
        if crossing.source is not rows:  # it has another limb
            self.pieces[-1] = Piece(step, rows := crossing.source, share)
        self.moves -= crossing.moves
        crossing.advance()
        self.moves += crossing.moves
        if not crossing.over:
            return 0

        layer, taken = crossing.layer(), share * crossing.read / len(rows)
        self._crossing = None
        unread = [Piece(step, rows[crossing.read :].copy(), share - taken)] if crossing.full else []
        return self._arrive(step, step + 1, layer, taken, unread)

    def _arrive(self, start: int, stop: int, layer: Words, share: float, rest: list[Piece]) -> int:
        """The last piece goes only at the end, since a count that runs out of memory is saved."""
        self._span = min(self._span + 1 + self._span // 2, _LONGEST_SPAN)
        if stop == self.steps.length:
            self.found += sum(counts(self.steps, layer))
        elif len(layer):
            left = float(np.prod(1 - self.steps.efforts[start:stop]))
            rest.append(Piece(stop, layer, share * left))
        self.pieces[-1:] = rest
        return stop - start

    def _room(self) -> int:
        """The bytes for the next layer, such that each later one has some room as well."""
        reserve = self._memory // 8
        aside = sum(piece.rows.nbytes for piece in self.pieces[:-1])
        return max((self._memory - reserve - aside) // 3, reserve // self.steps.length)
