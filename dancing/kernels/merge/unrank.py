"""Finding the solutions that have given numbers, by walking the layers backwards.

The partial solutions merged in a state are numbered in the order of the moves into it. Layers are
kept while there is room; the others are made again, by halving, so only a few are held at once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from dancing.kernels.merge.layer import Passage, counts, first_layer, hardly_merges
from dancing.kernels.merge.steps import Steps, Words
from dancing.model.matrix import Ints


class Unranker:
    """Numbers the solutions in a way that depends on the steps alone.

    `attend` is called every few milliseconds with the moves just made and the share of the work
    done, and may raise an exception to stop it.
    """

    def __init__(self, steps: Steps, memory: int, attend: Callable[[int, float], None]) -> None:
        self._steps = steps
        self._attend = attend
        self._spare = (memory - steps.nbytes) // 4  # for layers that are kept
        self._room = 3 * self._spare // (steps.length.bit_length() + 2)
        self._kept: dict[int, Words] = {}
        self._share = 0.0

    def count(self, most_moves: float) -> int | None:
        """The number of solutions; None if merging takes too much room or too many moves."""
        steps = self._steps
        layer = first_layer(steps)
        for step in range(steps.length):
            self._share = step / steps.length / 2
            passage = Passage(steps, step, layer, self._room)
            self._complete(passage)
            layer = passage.layer()
            most_moves -= passage.moves
            if passage.full or most_moves < 0 or hardly_merges(steps, layer):
                return None
            if not len(layer):
                return 0
            if layer.nbytes <= self._spare:
                self._spare -= layer.nbytes
                self._kept[step + 1] = layer
        return counts(steps, layer)[0]

    def solutions(self, numbers: Sequence[int]) -> list[list[int]]:
        """The options of the solutions with these numbers, each less than the count."""
        self._rows = np.zeros(len(numbers), dtype=np.int32)  # the state that each has come back to
        self._numbers = np.array(numbers, dtype=object)  # among the partial solutions there
        self._found: list[list[int]] = [[] for _ in numbers]
        if numbers and self._steps.length:
            self._retreat(first_layer(self._steps), 0, self._steps.length)
        return self._found

    def _retreat(self, layer: Words, start: int, stop: int) -> None:
        """Come back from the layer before step `stop` to this one, which is before `start`."""
        if stop - start == 1:
            self._step_back(layer, start)
            return
        middle = (start + stop) // 2
        self._retreat(self._layer_before(middle, layer, start), middle, stop)
        self._retreat(layer, start, middle)

    def _layer_before(self, stop: int, layer: Words, start: int) -> Words:
        if stop in self._kept:
            return self._kept[stop]
        for step in range(start, stop):
            passage = Passage(self._steps, step, layer, self._room)
            self._complete(passage)
            layer = passage.layer()
        return layer

    def _step_back(self, layer: Words, step: int) -> None:
        steps = self._steps
        self._share = 1 - step / steps.length / 2
        wanted = np.bincount(self._rows) > 0
        log = self._complete(Passage(steps, step, layer, self._room, wanted))
        sources, options, targets = log[np.argsort(log[:, 2], kind="stable")].T
        sizes = np.array(counts(steps, layer[sources]), dtype=object)
        begins = np.cumsum(sizes) - sizes
        numbers = begins[np.searchsorted(targets, self._rows)] + self._numbers
        moves = np.searchsorted(begins, numbers, side="right") - 1
        self._rows, self._numbers = sources[moves], numbers - begins[moves]
        takers = np.flatnonzero(options[moves] >= 0)
        taken = steps.options[steps.starts[step] + options[moves[takers]]]
        for taker, option in zip(takers.tolist(), taken.tolist(), strict=True):
            self._found[taker].append(option)

    def _complete(self, passage: Passage) -> Ints:
        logs = []
        while not passage.over:
            before = passage.moves
            logs.append(passage.advance().copy())
            self._attend(passage.moves - before, self._share)
        return np.concatenate(logs)
