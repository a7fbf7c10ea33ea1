"""Judging `links` by real subtrees, since its probes cannot be trusted.

Each of them follows a single path, which nearly always makes a tree look small; and failure weights
change the tree as it is searched. So `links` is timed on subtrees whose cost to a `bitset` plan,
the *yardstick*, is well known. They must be large: what weights gain shows only near the top.
"""

import math
import random
from collections.abc import Iterator, Sequence
from statistics import fmean

from dancing.kernels.kernel import Kernel
from dancing.kernels.task import as_path
from dancing.model.matrix import Ints, Matrix
from dancing.planning.candidate import Candidate
from dancing.planning.estimates import Mean
from dancing.planning.plan import Plan
from dancing.runtime.clock import effort

HEAT = 1 / 150  # of the whole tree, in one race
_UNPROVEN = 5  # times what its probes say, until it has raced
_ENDLESS = 1e10  # seconds: only a few solutions can be wanted, and `links` is best at finding one
_LEAST_PROBING = 0.003  # seconds a round
_STRIDE = 0.01  # seconds between pauses
_OUTRUN = 1.5  # times the yardstick's seconds, at which a race is lost
_CHILDREN_TRIED, _VALUING_PROBES = 3, 12


class Racer(Candidate):
    _overtime = 1.0

    def __init__(self, plan: Plan, matrix: Matrix, paths: Sequence[Ints]) -> None:
        super().__init__(plan, matrix, paths)
        self._taken = 0.0  # its seconds for the share that it has raced
        self._rng = random.Random(0)

    @property
    def seconds(self) -> float:
        if self.raced:
            return max(self._taken / self.raced, self.ran)
        return min(_UNPROVEN * self.probed_seconds, _ENDLESS)

    @property
    def doubt(self) -> float:
        return 0.0  # more probes would not settle it

    @property
    def most_seconds(self) -> float:
        """To take the lead it must have raced, and won by a margin."""
        return self.seconds * _OUTRUN if self.raced else _ENDLESS

    def race(self, yardstick: Candidate) -> Iterator[None]:
        """Search one of the yardstick's subtrees, with pauses."""
        path, seconds = self._rng.choice(self.paths), math.inf
        while seconds > HEAT * yardstick.seconds:
            if not (children := self._some_children(yardstick.kernel, path)):
                break
            # Most of the time goes to the few large subtrees, so those are the ones to try.
            nodes, k = max((self._size(yardstick, each), k) for k, each in enumerate(children))
            path, seconds = children[k], nodes * yardstick.pace
            yield
        sizes = []
        for _ in range(_VALUING_PROBES):
            sizes.append(self._size(yardstick, path))
            yield
        worth, taken = fmean(sizes) * yardstick.pace, 0.0

        kernel = self.plan.build(self._matrix)  # the real search may be using the other
        kernel.start(path)
        while taken < _OUTRUN * worth:
            began = effort()
            finished = kernel.advance(math.ceil(_STRIDE / self.pace), listing=False).finished
            taken += effort() - began
            if finished:
                break
            yield
        else:
            taken *= 2  # it may have needed any time at all
        if not self.raced:  # as if it had lost one, so that one piece of luck proves nothing
            self.raced, self._taken = HEAT, _OUTRUN * HEAT * yardstick.seconds
        self.raced += worth / (yardstick.seconds or math.inf)
        self._taken += taken

    def _probe_for(self, seconds: float) -> None:
        if self.rounds.bit_count() == 1:  # it has learned since, and so has another tree
            self._nodes = Mean()
        super()._probe_for(max(seconds, _LEAST_PROBING))

    def _some_children(self, kernel: Kernel, path: Ints) -> list[Ints]:
        kernel.start(path)
        options, exclusive = kernel.branching()
        places = self._rng.sample(range(len(options)), min(len(options), _CHILDREN_TRIED))
        return [as_path([*path, *~options[: 0 if exclusive else k], options[k]]) for k in places]

    def _size(self, yardstick: Candidate, path: Ints) -> float:
        return yardstick.kernel.probe(path, self._rng.getrandbits(31)).nodes
