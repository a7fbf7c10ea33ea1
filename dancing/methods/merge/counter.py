"""Counting through all the steps, within a budget of memory.

While whole layers fit, only the last is kept. When one does not, the states not yet read are set
aside and taken up later, depth first. With less and less room, that shades into a plain search.
"""

import numpy as np

from dancing.methods.merge.layer import Crossing, counts, crowding, first_layer, hardly_merges
from dancing.methods.merge.pieces import Piece, Saved
from dancing.methods.merge.shards import Carrier, Shards
from dancing.methods.merge.steps import Steps
from dancing.model.numbering import Words
from dancing.parallel.dispatcher import Dispatcher
from dancing.parallel.workers import Workers

_LONGEST_SPAN = 32  # steps that shards take at once
_CROWDED = 100  # partial solutions to a state, at which merging pays even a part at a time


class Counter:
    """A count that can pause. Between calls, `save` says all there is to know.

    Attributes:
        found: The solutions counted so far.
        pieces: The work left, with the deepest last.
        behind: Pieces that it must come back to.
        moves: The moves made from state to state, which are this search's nodes.
    """

    def __init__(self, steps: Steps, memory: int, workers: Workers | None = None) -> None:
        self.steps = steps
        self.found = 0 if steps.length else 1
        self.pieces = [Piece(0, first_layer(steps), 1.0)] if steps.length else []
        self.behind: list[Piece] = []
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
        return Saved(self.steps.fingerprint(), self.found, [*self.pieces], [*self.behind])

    def resume(self, saved: Saved) -> bool:
        """Take up a saved count, if it was made with these very steps."""
        fitting = all(piece.fits(self.steps) for piece in [*saved.pieces, *saved.behind])
        if same := fitting and saved.steps == self.steps.fingerprint():
            self.found, self.pieces, self.behind = saved.found, [*saved.pieces], [*saved.behind]
        return same

    def is_futile(self) -> bool:
        """Whether so little merges that a search would do as well, and in no memory."""
        if len(self.pieces) > 1:  # the budget is reached
            return crowding(self.steps, self.pieces[0].rows) < _CROWDED
        return bool(self.pieces) and hardly_merges(self.steps, self.pieces[0].rows)

    def advance(self, deadline: float = 0.0) -> int:
        """Work for some milliseconds, or up to `deadline`. Returns the steps that this ended."""
        if not (self._crossing or self._shards):
            shards = Shards(self.steps, self.pieces[-1], self._span, self._room())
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
        span, self._shards = shards.stop - self.pieces[-1].step, None
        if shards.overflowed:
            self._span = span // 2
            return 0
        self.moves += shards.moves
        self._end_shards(shards)
        return span

    def _end_shards(self, shards: Shards) -> None:
        self._arrive(shards.stop, shards.layer, len(self.pieces[-1].rows))

    def _advance_step(self) -> int:
        step, rows, *_ = piece = self.pieces[-1]
        crossing = self._crossing = self._crossing or Crossing(self.steps, step, rows, self._room())
        if crossing.source is not rows:  # it has another limb
            self.pieces[-1] = piece._replace(rows=crossing.source)
        self.moves -= crossing.moves
        crossing.advance()
        self.moves += crossing.moves
        if not crossing.over:
            return 0
        layer, self._crossing = crossing.layer(), None
        self._arrive(step + 1, layer, crossing.read)
        return 1

    def _arrive(self, stop: int, layer: Words, read: int) -> None:
        """The last piece goes only at the end, since a count that runs out of memory is saved."""
        self._span = min(self._span + 1 + self._span // 2, _LONGEST_SPAN)
        step, rows, share, goal = self.pieces[-1]
        taken = share * read / len(rows)
        rest = [Piece(step, rows[read:].copy(), share - taken, goal)] if read < len(rows) else []
        if stop == self.steps.length:
            self.found += self._count_of(layer)
        elif len(layer):
            left = float(np.prod(1 - self.steps.efforts[step:stop]))
            rest.append(Piece(stop, layer, taken * left, goal))
        self.pieces[-1:] = rest

    def _count_of(self, last_layer: Words) -> int:
        return sum(counts(self.steps, last_layer))

    def _bytes_aside(self) -> int:
        return sum(piece.nbytes for piece in self.pieces[:-1])

    def _room(self) -> int:
        """The bytes for the next layer, such that each later one has some room as well."""
        reserve = self._memory // 8
        spare = self._memory - reserve - self._bytes_aside()
        return max(spare // 3, reserve // self.steps.length)
