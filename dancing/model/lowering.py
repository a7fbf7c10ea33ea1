"""From the user's problem to one that methods can search, where no option repeats; and back.

An option that may be chosen 13 times gets stand-ins for 1, 2, 4 and 8 copies, with its weights and
cost multiplied, so that each number of times is one set of them. Unless the bounds already keep
that number within 13, an item of its own does.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from dancing.model.group import Group
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.model.problem import Problem


@dataclass(frozen=True, eq=False)
class Lowering:
    """A `problem` whose solutions are the user's, one for one. As a rule it is the user's own."""

    problem: Problem
    meanings: Ints | None = None  # by option: the user's options that it stands for, padded with -1
    copies: Longs | None = None  # by option: how many of each of those

    def expand(self, batch: Ints) -> Ints:
        """The user's options for each row: in increasing order, padded with -1 at the end."""
        if self.meanings is None or self.copies is None:
            return batch
        chosen, lengths = batch[batch >= 0], self._sizes[batch].sum(axis=1)
        meant = self.meanings[chosen]
        options = np.repeat(meant.ravel(), ((meant >= 0) * self.copies[chosen, None]).ravel())
        rows = np.full((len(batch), lengths.max(initial=0)), -1, np.int32)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = options
        rows.view(np.uint32).sort(axis=1)
        return rows

    def options(self, chosen: ArrayLike) -> tuple[int, ...]:
        """The user's options for one solution."""
        return tuple(sorted(self.expand(np.array(chosen, np.int32)[None])[0].tolist()))

    def by_length(self, batch: Ints) -> list[Ints]:
        """A batch without padding, in pieces that expand to such batches."""
        if self.meanings is None:
            return [batch]
        lengths = self._sizes[batch].sum(axis=1)
        order = np.argsort(lengths, kind="stable")
        return np.split(batch[order], np.flatnonzero(np.diff(lengths[order])) + 1)

    def stand_ins(self, options: ArrayLike) -> list[int]:
        """The way down: the options that say as much of the user's `options` as can be said."""
        given = np.array(options, np.int64)
        if self.meanings is None or self.copies is None:
            return sorted({*given.tolist()})
        left, found = np.bincount(given, minlength=self.meanings.max(initial=0) + 1), []
        wanted = np.flatnonzero(np.isin(self.meanings, given).any(axis=1))
        for option in sorted(wanted.tolist(), key=self._precedence.__getitem__):
            meant = self.meanings[option][self.meanings[option] >= 0]
            if left[meant].max() >= self.copies[option]:
                left[meant] -= self.copies[option]
                found.append(option)
        return sorted(found)

    @cached_property
    def _sizes(self) -> Longs:
        assert self.meanings is not None
        return np.append(np.count_nonzero(self.meanings >= 0, axis=1) * self.copies, 0)

    @cached_property
    def _precedence(self) -> Longs:
        """By option, the least first: those included, and then those with most copies."""
        precedence = -self._sizes
        precedence[list(self.problem.included)] = precedence.min() - 1
        return precedence


def lower(problem: Problem) -> Lowering:
    return _without_repeats(on_orbits(problem))


def on_orbits(problem: Problem) -> Lowering:
    """The first step, for a problem that is `fixed_by` some symmetries."""
    if problem._orbits is None:
        return Lowering(problem)
    from dancing.model.quotient import quotient

    smaller, meanings = quotient(problem, *problem._orbits)
    return Lowering(smaller, meanings, np.ones(len(meanings), np.int64))


def _without_repeats(lowering: Lowering) -> Lowering:
    """An option keeps its number for the copies that are included, or else for a single one."""
    problem, matrix = lowering.problem, lowering.problem._matrix
    if matrix.repeats is None:
        return lowering
    numbers = np.arange(matrix.option_count, dtype=np.int32)
    most = matrix.most_copies.copy()
    most[list(problem.excluded)] = 1
    given = np.bincount(np.array(problem.included, np.int64), minlength=len(numbers))
    digits = np.frexp(most - given)[1]
    extras = digits - (given == 0)
    firsts = np.cumsum(extras) - extras
    further = np.repeat(numbers, extras)
    places = np.arange(len(further)) - firsts[further]
    sources = np.append(numbers, further)
    copies = np.append(np.maximum(given, 1), 2 ** (places + (given == 0)[further]))

    capped = (most < matrix.room_for_copies) & (most - given + 1 < 2**digits)
    caps = np.where(capped, matrix.primary_count + np.cumsum(capped) - 1, -1)  # by option: its item
    names = [f"copies of option {problem._describe(k)}" for k in np.flatnonzero(capped).tolist()]
    lowered = Problem(
        (*problem.primary, *map(_Cap, names)),
        problem.secondary,
        _multiplied(matrix, sources, copies, caps[sources], most[capped]),
        problem._color_names,
        _unit=problem._unit,
        included=tuple(np.flatnonzero(given).tolist()),
        excluded=problem.excluded,
        _first=problem._first,
        _all_symmetries=problem._all_symmetries,
        _unlisted=problem._unlisted,
    )
    if group := problem._group():
        items = np.where(group.items < matrix.primary_count, group.items, group.items + len(names))
        primary, secondary = np.hsplit(items, [matrix.primary_count])
        items = np.hstack([primary, caps[group.options[:, capped]], secondary], dtype=np.int32)
        images = len(numbers) + firsts[group.options[:, further]] + places
        options = np.hstack([group.options, images], dtype=np.int32)
        lowered = replace(lowered, _symmetries=Group(items, options))
    meanings = numbers[:, None] if lowering.meanings is None else lowering.meanings
    return Lowering(lowered, meanings[sources], copies)


class _Cap(str):
    """The name of an item that limits an option's copies. It equals no name of the user's."""

    __eq__, __hash__ = object.__eq__, object.__hash__


def _multiplied(matrix: Matrix, sources: Ints, copies: Longs, caps: Longs, most: Longs) -> Matrix:
    """So many copies of each source as one option, with its item in `caps` unless that is -1."""
    starts, entries = matrix.entries_of(sources)
    items, primary = matrix.items[entries], matrix.items[entries] < matrix.primary_count
    owners = np.repeat(np.arange(len(sources)), np.diff(starts))
    weights = np.where(primary, matrix.weights[entries] * copies[owners], 1)
    capped = np.flatnonzero(caps >= 0)
    return Matrix.of_entries(
        matrix.item_count + len(most),
        len(sources),
        np.append(owners, capped),
        np.append(np.where(primary, items, items + len(most)), caps[capped]),
        bounds=np.column_stack([np.pad(matrix.lower, (0, len(most))), [*matrix.upper, *most]]),
        colors=np.pad(matrix.colors[entries], (0, len(capped))),
        costs=None if matrix.costs is None else matrix.costs[sources] * copies,
        weights=np.append(weights, copies[capped]),
    )
