"""Pruning by symmetry: tasks that each stand for all their images.

Take an item that must be covered, and go through the orbits of its options in turn. A solution
belongs to the first orbit that it meets, in some set of options. Symmetries map that set to others
with just as many solutions, so only one of them is searched, weighted by their number.
"""

from collections import Counter, deque
from typing import NamedTuple

import numpy as np

from dancing.kernels.remainder import remainder_of
from dancing.kernels.task import Task, as_path
from dancing.model.group import Group
from dancing.model.matrix import Flags, Ints, Longs, Matrix
from dancing.runtime import clock

_MOST_TASKS = 1000
_MOST_SETS = 400  # of compatible options in one orbit
_MOST_SPLITS = 64
_LONGEST_SPLITTING = 0.3  # seconds


class Branch(NamedTuple):
    task: Task
    taken: tuple[int, ...]  # the options that it adds to its parent


class Split(NamedTuple):
    """Of each class of solutions, the branches hold the least, when `leaders` rank first."""

    branches: list[Branch]
    group: Group  # the symmetries that were used
    leaders: list[int]  # the options of the orbits, in the order in which they were taken


def weighted_tasks(matrix: Matrix, group: Group, path: Ints) -> list[Task]:
    """Tasks whose weighted counts add up to that of `path`, which the group must preserve."""
    tasks: list[Task] = []
    waiting = deque([(Task(path), group)])
    splits, deadline = min(len(group), _MOST_SPLITS), clock.now() + _LONGEST_SPLITTING
    while waiting:
        task, group = waiting.popleft()
        splits -= 1
        affordable = splits >= 0 and len(tasks) + len(waiting) < _MOST_TASKS
        parts = split(matrix, group, task) if affordable and clock.now() < deadline else None
        if parts is None:
            tasks.append(task)
            continue
        for branch, taken in parts.branches:
            # Branches that take several options at once are too small to repay another split.
            if len(taken) == 1 and len(stabilizer := parts.group.preserving(taken)) > 1:
                waiting.append((branch, stabilizer))
            else:
                tasks.append(branch)
    return tasks


def split(matrix: Matrix, group: Group, task: Task) -> Split | None:
    """Divide a task that the group preserves, unless that gains nothing or takes too many.

    The `leaders` at the root decide which solution of a class is listed. Checkpoints of releases
    1.0 and 1.1 do not store them, so another rule here needs this one as a migration.
    """
    live, _, _, lower, upper = remainder_of(matrix, task.path)
    item = _pivot(matrix, group, live, lower)
    if item is None:
        return None
    options = matrix.owners[matrix.items == item]
    options = options[live[options]]
    if parts := _split_on(matrix, group, task, options, upper):
        return parts
    stabilizer = group.subgroup(group.items[:, item] == item)
    return _split_on(matrix, stabilizer, task, options, upper) if len(stabilizer) > 1 else None


def _pivot(matrix: Matrix, group: Group, live: Flags, lower: Longs) -> int | None:
    """The item in need with the fewest options in its orbit, of those that have one that moves."""

    def by_item(by_option: Flags | Longs) -> Longs:
        sums = np.bincount(matrix.items, by_option[matrix.owners], minlength=matrix.item_count)
        return sums.astype(np.int64)

    moving = (group.options != group.options[0]).any(axis=0)
    items = np.flatnonzero((lower > 0) & (by_item(live & moving) > 0))
    if not len(items):
        return None
    sizes = by_item(live)
    fixers = np.count_nonzero(group.items[:, items] == items, axis=0)
    totals = sizes[items] * (len(group) // fixers)
    items = items[totals == totals.min()]
    # Ties go to the item whose options rule out the most others.
    rivals = np.bincount(matrix.owners, sizes[matrix.items], minlength=matrix.option_count)
    return int(items[np.argmax(by_item(rivals.astype(np.int64) * live)[items])])


def _split_on(matrix: Matrix, group: Group, task: Task, options: Ints, room: Longs) -> Split | None:
    branches: list[Branch] = []
    leaders: list[int] = []
    for leader in sorted(set(group.options[:, options].min(axis=0).tolist())):
        orbit = sorted(set(group.options[:, leader].tolist()))
        sets = _compatible_sets(matrix, orbit, room)
        if sets is None or len(branches) > _MOST_TASKS:
            return None
        leaders += orbit
        seen: set[frozenset[int]] = set()
        for taken in sets:
            if frozenset(taken) not in seen:
                images = set(map(frozenset, group.options[:, taken].tolist()))
                seen |= images
                steps = as_path([*taken, *(~option for option in leaders if option not in taken)])
                path = np.concatenate([task.path, steps])
                branches.append(Branch(Task(path, (), task.weight * len(images)), taken))
    return Split(branches, group, leaders)


def _compatible_sets(matrix: Matrix, orbit: list[int], room: Longs) -> list[tuple[int, ...]] | None:
    """The nonempty sets of these options that overfill no item, those of each size in order."""
    loads = {option: _loads(matrix, option) for option in orbit}
    sets: list[tuple[int, ...]] = [()]
    for taken in sets:
        # Colours are left to the kernel, to which a path with a clash is an empty subtree.
        uses = sum((loads[option] for option in taken), Counter[int]())
        for option in orbit[orbit.index(taken[-1]) + 1 :] if taken else orbit:
            if all(uses[item] + load <= room[item] for item, load in loads[option].items()):
                sets.append((*taken, option))
        if len(sets) > _MOST_SETS:
            return None
    return sets[1:]


def _loads(matrix: Matrix, option: int) -> Counter[int]:
    pairs = zip(matrix.entries(option), matrix.weights_of(option), strict=True)
    return Counter({item: weight for (item, color), weight in pairs if not color})
