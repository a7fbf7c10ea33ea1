"""Merging for a count by option: forwards through the layers, and then backwards.

Every piece has a goal, at first the end. One that is too far from it goes forwards, and stays
behind until the completions of what it led to have come back. Where there is no room for all that
stay behind, some are dropped, and made again on the way back.
"""

from itertools import pairwise

import numpy as np

from dancing.methods import stored
from dancing.methods.breakdown import ByOption
from dancing.methods.merge.backward import Recrossing, Sums
from dancing.methods.merge.counter import Counter
from dancing.methods.merge.layer import counts, first_layer, widened
from dancing.methods.merge.pieces import Goal, Piece, Saved
from dancing.methods.merge.shards import Shards
from dancing.methods.merge.steps import Steps
from dancing.model.matrix import Longs
from dancing.model.numbering import Words
from dancing.parallel.workers import Workers

_BEHIND_SHARE = 0.4  # of the budget


class OptionCounter(Counter):
    """It has `found` nothing until it is back at the start."""

    def __init__(self, steps: Steps, keys: Longs, memory: int, workers: Workers) -> None:
        super().__init__(steps, memory, workers)
        end = Goal(steps.length, first_layer(steps))  # where the frontier is empty again
        self.pieces = [piece._replace(goal=end) for piece in self.pieces]
        self._keys = keys[steps.options]
        self._sums: Sums = np.zeros(len(steps.options), object)
        self._recrossing: Recrossing | None = None
        self._bytes_behind = 0

    def save(self) -> Saved:
        return super().save()._replace(sums=self._sums.tolist())

    def resume(self, saved: Saved) -> bool:
        if same := super().resume(saved):
            with stored.trusting_nothing():
                stored.require(all(piece.goal for piece in self.pieces + self.behind))
                self._sums = np.array(saved.sums, object).reshape(self._sums.shape)
            self._bytes_behind = sum(piece.nbytes for piece in self.behind)
        return same

    def is_futile(self) -> bool:
        return self.share < 1 and super().is_futile()

    def _end_shards(self, shards: Shards) -> None:
        if shards.backward:
            self._come_back(shards.layer, shards.sums)
        else:
            super()._end_shards(shards)

    def _advance_step(self) -> int:
        step, rows, _, goal = self.pieces[-1]
        assert goal
        if step + 1 < goal.step:
            return super()._advance_step()
        recrossing = self._recrossing or Recrossing(self.steps, step, rows, goal.completions)
        recrossing.advance()
        self._recrossing = None if recrossing.over else recrossing
        if recrossing.over:
            self.moves += recrossing.moves
            self._come_back(recrossing.layer(), recrossing.sums)
        return int(recrossing.over)

    def _arrive(self, stop: int, layer: Words, read: int) -> None:
        step, rows, *_ = self.pieces[-1]
        rows = rows if read == len(rows) else rows[:read].copy()
        super()._arrive(stop, layer, read)
        if len(layer):
            self._put_behind(Piece(step, rows, 0.0, Goal(stop, layer[:0].copy())))
            self._thin_out()
        else:
            self._turn_back()

    def _come_back(self, completions: Words, sums: Sums) -> None:
        """Hand the last piece's completions to the piece that led to it."""
        step = self.pieces[-1].step
        if self.behind:
            earlier = self.behind[-1]
            assert earlier.goal
            if len(known := earlier.goal.completions):
                width = max(known.shape[1], completions.shape[1])
                completions = np.vstack([widened(known, width), widened(completions, width)])
            self._take_behind()
            self._put_behind(earlier._replace(goal=Goal(step, completions)))
        self._sums[(first := self.steps.starts[step]) : first + len(sums)] += sums
        self.pieces.pop()
        if not (self.behind or self.pieces):
            self.found = ByOption(sum(counts(self.steps, completions)), self._keys, self._sums)
        self._turn_back()

    def _turn_back(self) -> None:
        """Take up the last piece behind, unless some of what it led to is still to come back."""
        deepest = self.pieces[-1].step if self.pieces else 0
        if self.behind and deepest < self.behind[-1].stop(self.steps):
            self.pieces.append(self._take_behind())

    def _thin_out(self) -> None:
        """Drop pieces, so that the gaps between the rest grow with their distance from here."""
        behind, here = self.behind, self.pieces[-1].step
        while self._bytes_behind > _BEHIND_SHARE * self._memory:
            divided = {piece.step for piece in self.pieces}
            gaps = {
                k: (later.stop(self.steps) - earlier.step) / (here - earlier.step)
                for k, (earlier, later) in enumerate(pairwise(behind))
                if later.step not in divided and earlier.goal and not len(earlier.goal.completions)
            }
            if not gaps:
                break
            k = min(gaps, key=gaps.__getitem__)
            self._bytes_behind -= (later := behind.pop(k + 1)).rows.nbytes
            behind[k] = behind[k]._replace(goal=later.goal)

    def _put_behind(self, piece: Piece) -> None:
        self.behind.append(piece)
        self._bytes_behind += piece.nbytes

    def _take_behind(self) -> Piece:
        self._bytes_behind -= self.behind[-1].nbytes
        return self.behind.pop()

    def _bytes_aside(self) -> int:
        last = self.pieces[-1]
        return super()._bytes_aside() + self._bytes_behind + last.nbytes - last.rows.nbytes
