"""Finding the solutions that have given numbers, by walking the merged layers backwards.

The partial solutions merged in a state are numbered in the order of the moves into it. Layers are
kept while there is room; the others are made again, from a few that lie at halving distances.
"""

from typing import Any

import numpy as np

from dancing.methods import stored
from dancing.methods.merge.layer import Crossing, counts, first_layer, hardly_merges
from dancing.methods.merge.steps import Steps
from dancing.model.matrix import Ints
from dancing.model.numbering import Words


class Walk:
    """Forwards through the layers for the `total`, and then backwards with the numbers sought.

    Attributes:
        futile: Whether merging took too much room or too many moves.
        numbers: By draw: its number among the partial solutions of the state where it stands.
        options: By draw: those that it has met on its way back.
    """

    def __init__(self, steps: Steps, memory: int, most_moves: float) -> None:
        self.steps = steps
        self._spare = (memory - steps.nbytes) // 4  # for layers that are kept
        self._room = 3 * self._spare // (steps.length.bit_length() + 2)
        self._moves_left = min(most_moves, 1e300)
        self._layers = {0: first_layer(steps)}  # by the step that follows, in increasing order
        self.kept_bytes = 0
        self._place = steps.length  # the layer where the draws stand
        self._rows = np.zeros(0, dtype=np.int32)  # by draw: its state there
        self._crossing: Crossing | None = None
        self._logs: list[Ints] = []
        self.total = None if steps.length else 1
        self.futile = False
        self.numbers: Any = None
        self.options: list[list[int]] = []

    @property
    def is_over(self) -> bool:
        return self.numbers is not None and not self._place

    @property
    def share(self) -> float:
        length = max(self.steps.length, 1)
        return self._last / length / 2 if self.total is None else 1 - self._place / length / 2

    def seek(self, numbers: list[int]) -> None:
        self.numbers = np.array(numbers, dtype=object)
        self._rows = np.zeros(len(numbers), dtype=np.int32)
        self.options = [[] for _ in numbers]

    def advance(self) -> int:
        """Work for some milliseconds at most, and return the moves made."""
        if not self._place:
            return 0
        step = self._last
        backwards = self.total is not None and step == self._place - 1
        if self._crossing is None:
            wanted = np.bincount(self._rows) > 0 if backwards else np.zeros(0, dtype=np.bool_)
            self._crossing = Crossing(self.steps, step, self._layers[step], self._room, wanted)
        crossing = self._crossing
        before = crossing.moves
        self._logs.append(crossing.advance().copy())
        if crossing.over:
            log, self._logs, self._crossing = np.concatenate(self._logs), [], None
            if backwards:
                self._step_back(step, log)
            else:
                self._step_forward(step, crossing)
        return crossing.moves - before

    def state(self) -> Any:
        return {
            "steps": self.steps.fingerprint(),
            "room": self._room,
            "moves": self._moves_left,
            "layers": [{"step": k} | stored.store_table(rows) for k, rows in self._layers.items()],
            "total": self.total and hex(self.total),
            "place": self._place,
            "rows": self._rows.tolist(),
            "numbers": [] if self.numbers is None else list(map(hex, self.numbers)),
            "options": self.options,
        }

    def restore(self, state: Any, option_count: int) -> None:
        """Take up a saved walk, if it was made with these very steps and this room."""
        if (state["steps"], state["room"]) != (self.steps.fingerprint(), self._room):
            return
        self._layers = {x["step"]: stored.read_table(x, np.uint64) for x in state["layers"]}
        self._moves_left, self._place = float(state["moves"]), state["place"]
        stored.require(stored.within([self._place], 0, self.steps.length + 1))
        stored.require(stored.within([*self._layers], 0, max(self._place, 1)) and 0 in self._layers)
        stored.require(all(len(x) and x.shape[1] > self.steps.words for x in self._layers.values()))
        self.kept_bytes = sum(layer.nbytes for step, layer in self._layers.items() if step)
        if state["numbers"]:
            self.total = stored.read_count(state["total"])
            self.seek(list(map(stored.read_count, state["numbers"])))
            self._rows[:], self.options = state["rows"], state["options"]
            stored.require(all(stored.within(row, 0, option_count) for row in self.options))

    @property
    def _last(self) -> int:
        return next(reversed(self._layers))

    def _step_forward(self, step: int, crossing: Crossing) -> None:
        layer = crossing.layer()
        if self.total is None:
            self._moves_left -= crossing.moves
            self.futile = crossing.full or self._moves_left < 0 or hardly_merges(self.steps, layer)
            if not self.futile and (step + 1 == self.steps.length or not len(layer)):
                self.total = sum(counts(self.steps, layer))
                return
        self._layers[step + 1] = layer
        self.kept_bytes += layer.nbytes
        # The layers whose numbers are binary prefixes of the goal's make the way back n log n.
        if step and self.kept_bytes > self._spare and self._place - 1 - step >= step & -step:
            self._drop(step)

    def _step_back(self, step: int, log: Ints) -> None:
        steps, layer = self.steps, self._drop(step)
        sources, options, targets = log[np.argsort(log[:, 2], kind="stable")].T
        sizes = np.array(counts(steps, layer[sources]), dtype=object)
        begins = np.cumsum(sizes) - sizes
        numbers = begins[np.searchsorted(targets, self._rows)] + self.numbers
        moves = np.searchsorted(begins, numbers, side="right") - 1
        self._place, self._rows, self.numbers = step, sources[moves], numbers - begins[moves]
        takers = np.flatnonzero(options[moves] >= 0)
        taken = steps.options[steps.starts[step] + options[moves[takers]]]
        for taker, option in zip(takers.tolist(), taken.tolist(), strict=True):
            self.options[taker].append(option)

    def _drop(self, step: int) -> Words:
        self.kept_bytes -= self._layers[step].nbytes
        return self._layers.pop(step)
