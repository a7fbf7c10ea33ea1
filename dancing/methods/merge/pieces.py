"""The work that a merging count has left, and its form in a checkpoint."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dancing.methods import stored
from dancing.methods.measure import Measure
from dancing.methods.merge.steps import Steps
from dancing.model.numbering import Words

_VERSION = 1


class Goal(NamedTuple):
    """A later layer, from which a count by option comes back."""

    step: int
    completions: Words


class Piece(NamedTuple):
    """A layer, or a part of one."""

    step: int  # the next to take
    rows: Words
    share: float  # of the whole count's work, roughly, that it leads to
    goal: Goal | None = None

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes + (self.goal.completions.nbytes if self.goal else 0)

    def stop(self, steps: Steps) -> int:
        """The step after the last that it must take."""
        return self.goal.step if self.goal else steps.length

    def fits(self, steps: Steps) -> bool:
        tables = self.rows, self.goal.completions if self.goal else self.rows
        shaped = len(self.rows) > 0 and all(table.shape[1] > steps.words for table in tables)
        return shaped and 0 <= self.step < self.stop(steps) <= steps.length

    def as_json(self) -> dict[str, Any]:
        fields = {"step": self.step, "share": self.share} | stored.store_table(self.rows)
        if self.goal:
            fields["goal"] = {"step": self.goal.step} | stored.store_table(self.goal.completions)
        return fields

    @staticmethod
    def from_json(fields: dict[str, Any]) -> Piece:
        def layer(fields: dict[str, Any]) -> tuple[int, Words]:
            return int(fields["step"]), stored.read_table(fields, np.uint64)

        goal = Goal(*layer(fields["goal"])) if "goal" in fields else None
        return Piece(*layer(fields), float(fields["share"]), goal)


class Saved(NamedTuple):
    """A paused count. Only one by option has pieces `behind` it, and `sums`."""

    steps: str  # their fingerprint
    found: int
    pieces: Sequence[Piece]
    behind: Sequence[Piece] = ()
    sums: Iterable[int] = ()

    def as_json(self, measure: Measure) -> dict[str, Any]:
        return {
            "version": _VERSION,
            "steps": self.steps,
            "found": measure.store(self.found),
            "pieces": [piece.as_json() for piece in self.pieces],
            "behind": [piece.as_json() for piece in self.behind],
            "sums": [*map(hex, self.sums)],
        }

    @staticmethod
    def from_json(fields: dict[str, Any], measure: Measure) -> Saved | None:
        """None for another version's, which only means that merging starts afresh."""
        if fields["version"] != _VERSION:
            return None
        return Saved(
            fields["steps"],
            measure.read(fields["found"]),
            [*map(Piece.from_json, fields["pieces"])],
            [*map(Piece.from_json, fields.get("behind", ()))],
            [*map(stored.read_count, fields.get("sums", ()))],
        )
