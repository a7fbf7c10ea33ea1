"""Dividing a problem into independent parts, once its forced moves are made."""

import hashlib
from typing import NamedTuple

import numpy as np

from dancing.kernels.remainder import remainder_of
from dancing.kernels.residue import residue_of
from dancing.kernels.task import root_path
from dancing.model.matrix import Ints, Matrix
from dancing.model.numbering import components
from dancing.model.problem import Problem

_FORCING_WORK = 10_000_000  # entries looked at in all rounds: a move left unmade does no harm
_ROUND_WORK = 20_000  # what a round costs besides its entries
_TINY = 8  # options: such parts stay together, since merging is quicker than taking each in turn


class Part(NamedTuple):
    problem: Problem
    options: Ints  # by option: its number in the whole


class Division(NamedTuple):
    """The solutions of the whole are the `forced` options with any solution of each part."""

    forced: list[int]
    parts: list[Part]  # the smallest first

    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr(self.forced).encode())
        for part in self.parts:
            digest.update(part.options.astype("<i4").tobytes() + b"\xff" * 4)
        return digest.hexdigest()


def divide(problem: Problem) -> Division | None:
    """None unless there are several parts. What is plainly hopeless is left to the search."""
    matrix = problem._matrix
    path = _with_forced_moves(matrix, root_path(problem))
    if path is None or (residue := residue_of(matrix, path)) is None:
        return None
    count = len(residue.options)  # the vertices are those, and then the items
    labels = components(count + matrix.item_count, residue.owners, count + residue.items)[:count]
    labels[np.bincount(labels)[labels] <= _TINY] = -1
    by_label = np.argsort(labels, kind="stable")
    groups = np.split(residue.options[by_label], np.flatnonzero(np.diff(labels[by_label])) + 1)
    if len(groups) < 2:
        return None
    *_, lower, upper = remainder_of(matrix, path)
    bounds = np.column_stack([lower, upper])

    def part(options: Ints) -> Part:
        starts, entries = matrix.entries_of(options)
        kept = upper[matrix.items[entries]] > 0
        starts, entries = np.append(0, np.cumsum(kept))[starts], entries[kept]
        items, numbers = np.unique(matrix.items[entries], return_inverse=True)
        primary = bounds[items[items < matrix.primary_count]]
        colors, weights = matrix.colors[entries], matrix.weights[entries]
        own = Matrix.of(len(items), starts, numbers, bounds=primary, colors=colors, weights=weights)
        names = tuple(items.tolist())
        first = tuple(np.flatnonzero(np.isin(items, problem._first)).tolist())
        fields = names[: len(primary)], names[len(primary) :], own, problem._color_names
        return Part(Problem(*fields, _first=first), options)

    return Division(path[path >= 0].tolist(), [part(group) for group in sorted(groups, key=len)])


def _with_forced_moves(matrix: Matrix, path: Ints) -> Ints | None:
    """Include the options of each item that needs all that it has. None if they clash."""
    for _ in range(_FORCING_WORK // (len(matrix.items) + _ROUND_WORK)):
        _, entries, _, lower, _ = remainder_of(matrix, path)
        tight = matrix.loads(entries) == lower
        forced = np.flatnonzero(np.bincount(matrix.owners[entries[tight[matrix.items[entries]]]]))
        if not len(forced):
            break
        path = np.concatenate([path, forced])
        if _clashes(matrix, path[path >= 0]):
            return None
    return path


def _clashes(matrix: Matrix, options: Ints) -> bool:
    entries = np.flatnonzero(np.isin(matrix.owners, options))
    items, colors = matrix.items[entries], matrix.colors[entries]
    paints = np.sort(items[colors > 0].astype(np.int64) << 32 | colors[colors > 0])
    painted = paints[np.diff(paints, prepend=-1) != 0] >> 32  # np.unique takes 10 ms to load
    uses = matrix.loads(entries[colors == 0]) + np.bincount(painted, minlength=matrix.item_count)
    count = matrix.primary_count
    return bool((uses[:count] > matrix.upper).any() or (uses[count:] > 1).any())
