"""A group of symmetries, listed in full: how it grows, its subgroups and conjugacy classes."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dancing.model.matrix import Flags, Ints, Matrix


@dataclass(frozen=True, eq=False)
class Group:
    """A row for each element, from the identity on.

    Of several identical options, the k-th goes to the k-th of their images.
    """

    items: Ints  # by element and item: its image
    options: Ints  # by element and option: its image
    generators: tuple[tuple[Ints, Ints], ...] = ()  # such pairs of rows, if it was `joined`

    @staticmethod
    def trivial(matrix: Matrix) -> Group:
        items, options = np.arange(matrix.item_count), np.arange(matrix.option_count)
        return Group(items.astype(np.int32)[None], options.astype(np.int32)[None])

    def joined(self, item_images: Ints, option_images: Ints, most: int) -> Group | None:
        """The group with one more generator, built a coset at a time (Dimino); None past `most`."""
        generators = (*self.generators, (item_images, option_images))
        cosets: list[Group] = []
        known: defaultdict[bytes, list[Ints]] = defaultdict(list)  # rows of options, by items

        def add(coset: Group) -> None:
            cosets.append(coset)
            for items, options in zip(coset.items, coset.options, strict=True):
                known[items.tobytes()].append(options)

        add(self)
        for coset in cosets:
            for items, options in generators:
                first = options[coset.options[0]]
                if all((row != first).any() for row in known[items[coset.items[0]].tobytes()]):
                    if (len(cosets) + 1) * len(self.items) > most:
                        return None
                    add(Group(items[coset.items], options[coset.options]))
        if len(cosets) == 1:
            return self
        tables = [coset.items for coset in cosets], [coset.options for coset in cosets]
        return Group(np.concatenate(tables[0]), np.concatenate(tables[1]), generators)

    def __len__(self) -> int:
        return len(self.items)

    def subgroup(self, kept: Flags) -> Group:
        return self if kept.all() else Group(self.items[kept], self.options[kept])

    def preserving(self, options: Sequence[int] | Ints) -> Group:
        """The subgroup that maps this set of options to itself."""
        return self.subgroup((self._images(options) == np.sort(options)).all(axis=1))

    def automorphisms(self, options: Sequence[int]) -> int:
        """How many elements fix a solution, whose options are in order."""
        return int((self._images(options) == options).all(axis=1).sum())

    def least_image(self, options: Sequence[int]) -> list[int]:
        images: list[list[int]] = self._images(options).tolist()
        return min(images)

    def _images(self, options: Sequence[int] | Ints) -> Ints:
        return np.sort(self.options.take(np.asarray(options, np.int32), axis=1), axis=1)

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
