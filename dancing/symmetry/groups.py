"""The group of a problem's symmetries: its subgroups and conjugacy classes."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dancing.model.matrix import Flags, Ints
from dancing.model.problem import Problem


@dataclass(frozen=True, eq=False)
class Group:
    """A group of symmetries, with a row for each of its elements. Row 0 is the identity."""

    items: Ints  # by element and item: its image
    options: Ints  # by element and option: its image

    def __len__(self) -> int:
        return len(self.items)

    def subgroup(self, kept: Flags) -> Group:
        return self if kept.all() else Group(self.items[kept], self.options[kept])

    def preserving(self, options: Sequence[int] | Ints) -> Group:
        """The subgroup that maps this set of options to itself."""
        chosen = np.sort(np.asarray(options, dtype=np.int32))
        return self.subgroup((np.sort(self.options[:, chosen], axis=1) == chosen).all(axis=1))

    def fingerprint(self) -> str:
        """A short hash of what the group does to options, whatever the order of its rows."""
        rows = sorted(hashlib.sha256(row.astype("<i4").data).digest() for row in self.options)
        return hashlib.sha256(b"".join(rows)).hexdigest()[:16]

    def classes(self) -> Iterator[tuple[int, int]]:
        """The first element of each conjugacy class, with the size of the class."""
        numbers = {row.tobytes(): k for k, row in enumerate(self.items)}
        inverses = np.argsort(self.items, axis=1)
        unseen = np.ones(len(self), dtype=np.bool_)
        for element, images in enumerate(self.items):
            if unseen[element]:
                conjugates = np.take_along_axis(self.items, images[inverses], axis=1)
                members = list({numbers[row.tobytes()] for row in conjugates})
                unseen[members] = False
                yield element, len(members)


def group_of(problem: Problem) -> Group | None:
    """The declared symmetries that preserve the problem's restriction, unless none is left."""
    if problem._symmetries is None:
        return None
    declared = Group(problem._symmetries.items, problem._symmetries.options)
    group = declared.preserving(problem.included).preserving(problem.excluded)
    return group if len(group) > 1 else None
