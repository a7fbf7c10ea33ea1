"""The solutions that are known, so that several methods can list them and none is repeated."""

from typing import Any

import numpy as np

from dancing.methods import stored
from dancing.model.matrix import Ints

MOST_FROM_THE_TREE = 256  # a search that has found more has no need of another solver


class Ledger:
    """A solver's solution is new unless it is here. The tree's is new unless a solver was ahead.

    Attributes:
        solutions: Each as the bytes of its sorted options, in the order found.
        whole: Whether those are all that were handed over. If not, only the tree can go on.
    """

    def __init__(self, option_count: int) -> None:
        self._option_count = option_count
        self.solutions: dict[bytes, None] = {}
        self._ahead: dict[bytes, int] = {}  # those that the tree is yet to meet, with their sums
        self.whole = True

    def enter(self, options: Ints) -> bool:
        """Take a solver's solution, and say whether it is new."""
        if (key := options.tobytes()) in self.solutions:
            return False
        self.solutions[key], self._ahead[key] = None, int(options.sum())
        return True

    def sift(self, batch: Ints) -> Ints:
        """Take a batch of the tree's, and return what is new in it."""
        if self._ahead:
            alike = np.flatnonzero(np.isin(batch.sum(axis=1), [*self._ahead.values()]))
            met = [k for k in alike if self._ahead.pop(batch[k].tobytes(), None) is not None]
            batch = np.delete(batch, met, axis=0) if met else batch
        self.whole &= len(self.solutions) - len(self._ahead) + len(batch) <= MOST_FROM_THE_TREE
        if self.whole:
            self.solutions |= dict.fromkeys(row.tobytes() for row in batch)
        return batch

    def state(self) -> Any:
        met = [key for key in self.solutions if key not in self._ahead] if self.whole else []
        rows = {"met": met, "ahead": self._ahead}
        lists = {name: [options_of(key).tolist() for key in keys] for name, keys in rows.items()}
        return lists | {"whole": self.whole}

    def restore(self, state: Any) -> None:
        """Without a state, there is no telling what was handed over."""
        self.whole = state is not None and state["whole"] is True
        for row in state["met"] if state else ():
            self.solutions[stored.read_batch([row], self._option_count).tobytes()] = None
        for row in state["ahead"] if state else ():
            self.enter(stored.read_batch([row], self._option_count)[0])


def options_of(key: bytes) -> Ints:
    return np.frombuffer(key, np.int32)
