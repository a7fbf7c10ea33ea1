"""A search whose whole state is small enough to copy, so that nothing is ever undone.

Each option has a byte that says whether it is live, and a fixed list of its *rivals*: the options
that it clashes with. Each primary item has a *tally* of 32 bits:

    | the sum of its live options' numbers: 16 | 0 | covered: 1 | how many there are: 14 |

One subtraction takes an option out of a tally, and when one option is left, the sum names it.

Forced moves cost no choice. Otherwise the search takes the item with the most *blame* for each
option to spare, and forks on one of them. An item is blamed whenever it runs out of options,
which draws the search to the part of the problem that is failing.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.cases import Answers, Cases
from dancing.kernels.jit import entry, helper
from dancing.kernels.links.dice import chance, next_seed
from dancing.model.matrix import Ints, Longs

Shorts = NDArray[np.uint16]
Words = NDArray[np.uint32]

COVERED, COUNT = 1 << 14, (1 << 16) - 1  # masks of a tally; COUNT takes in COVERED
RIVAL_GROUP, ITEM_GROUP = 8, 4  # lists are padded to multiples of these, for fewer jumps
LAST_ITEM = (1 << 12) - 1  # an item's number rides in the low bits of its score

STEPS, FORKS, HEAD, TAIL, FOUND = range(5)  # of `totals`; FORKS is -1 once the search is over
NODES, SOLUTIONS = range(2)  # of `estimate`


class Tallies(NamedTuple):
    # The padding is an extra option that is never live, and an extra item that never runs out.
    items: Shorts  # by option: a row of its primary items
    rivals: Shorts
    rival_starts: Words  # by option
    holders: Shorts  # the options of each item in turn
    holder_starts: Words  # by item
    state: Words  # the tallies, and then the memory of `live`
    live: NDArray[np.uint8]
    root: Words  # the state before any step
    saved: Words  # by fork: the state before it
    steps: Ints  # with `forks`, the task that remains
    forks: Ints
    queue: Shorts  # from HEAD up to TAIL: items that fell to one option
    dying: Shorts  # scratch
    blame: NDArray[np.float32]  # by primary item
    totals: Longs
    estimate: NDArray[np.float64]


@entry
def follow(t: Tallies, path: Ints, from_root: bool) -> None:
    """Take the steps of a path. An option's exclusion must come before its inclusion."""
    if from_root:
        _copy(t.root, t.state)
        for total in range(len(t.totals)):
            t.totals[total] = 0
    for step in path:
        if t.live[max(step, ~step)]:
            t.steps[t.totals[STEPS]] = step
            t.totals[STEPS] += 1
            t.totals[TAIL], alive = _take(t, np.int64(step), t.totals[TAIL])
        else:
            alive = step < 0
            for k in range(0 if alive else t.totals[STEPS]):
                alive |= t.steps[k] == step
        if not alive:
            t.totals[FORKS] = -1
            return


@entry
def advance(t: Tallies, budget: int, batch: Ints, most: int, seed: int) -> int:
    """Search on until `most` are found, listing as many as fit. Returns the nodes visited.

    With a seed other than 0, take one random side of each fork, and estimate the rest.
    """
    nodes = found = 0
    width, penalty = 1.0, np.float32(1)
    length, depth, head, tail = t.totals[STEPS], t.totals[FORKS], t.totals[HEAD], t.totals[TAIL]
    while depth >= 0 and nodes < budget and found < most:
        tally = COVERED
        while head < tail and tally & COVERED:
            tally = t.state[t.queue[np.uint64(head)]]
            head += 1
        step, alive = np.int64(tally >> 16), True
        if tally & COVERED:
            item = most_urgent(t)
            count = t.state[item] & COUNT if item >= 0 else 0
            alive = count > 0
            if item < 0:
                if found < len(batch):
                    _report(t, length, batch[found])
                found += 1
            elif alive:
                step = _first_live(t, item)
            if count > 1 and seed:
                seed = next_seed(seed)
                taken = chance(seed) * count < 1
                step, width = (
                    (step, width * count) if taken else (~step, width * count / (count - 1))
                )
                # A probe's failure stands for many of the search's, but in full it is too noisy.
                penalty = np.float32(min(np.sqrt(width), 1e18))
            elif count > 1:
                _copy(t.state, t.saved[depth])
                t.forks[depth] = length
                depth += 1
        while True:  # take the step; failing that, the other side of the deepest fork
            if alive:
                t.steps[np.uint64(length)] = step
                length += 1
                nodes += step >= 0
                if seed and step >= 0:
                    t.estimate[NODES] += width
                fresh = tail
                tail, alive = _take(t, step, tail)
                if alive:
                    break
                for k in range(fresh, tail):
                    emptied = t.queue[np.uint64(k)]
                    t.blame[emptied] += penalty * np.float32(t.state[emptied] & COUNT == 0)
            depth -= 1
            if depth < 0:
                break
            _copy(t.saved[depth], t.state)
            length, head, tail, alive = t.forks[depth], 0, 0, True
            step = ~np.int64(t.steps[length])
    t.totals[STEPS], t.totals[FORKS], t.totals[HEAD], t.totals[TAIL] = length, depth, head, tail
    t.totals[FOUND], t.estimate[SOLUTIONS] = found, width if found else 0
    return nodes


@entry
def answer(t: Tallies, path: Ints, cases: Cases, limit: int, budget: int, answers: Answers) -> int:
    """Fill in the answers to as many cases as `budget` allows, and return how many."""
    solved, afresh, onward, no_seed = 0, np.bool_(True), np.bool_(False), np.int64(0)
    for case in range(len(answers.counts)):
        follow(t, path, afresh)
        follow(t, cases.options[cases.starts[case] : cases.starts[case + 1]], onward)
        for item in range(len(t.blame)):
            t.blame[item] = 1
        budget -= advance(t, budget, answers.firsts[solved : solved + 1], limit, no_seed)
        if t.totals[FORKS] >= 0 and t.totals[FOUND] < limit:
            return case
        answers.counts[case] = t.totals[FOUND]
        solved += t.totals[FOUND] > 0
    return len(answers.counts)


@entry
def most_urgent(t: Tallies) -> int:
    """The item to branch on, or -1 if all are covered."""
    best = np.int32(-1)
    for item in range(len(t.blame)):
        count = np.int32(t.state[item] & COUNT)
        score = t.blame[item] / max(np.float32(count) - np.float32(1), np.float32(1e-9))
        # Positive floats sort as their bits do, and integers are what LLVM will vectorise.
        key = np.int32((np.float32(score).view(np.int32) | LAST_ITEM) - item)
        best = max(best, key if count < COVERED else np.int32(-1))
    return -1 if best < 0 else int(~best & LAST_ITEM)


@helper
def _take(t: Tallies, step: int, tail: int) -> tuple[int, bool]:
    """Take a step with a live option. Returns the queue's tail, and whether no item ran out."""
    one, end = np.uint64(1), np.uint64(tail)
    option, count = np.uint64(max(step, ~step)), np.uint64(step < 0)
    t.dying[0] = option
    if step >= 0:
        t.live[option] = 0
        for group in range(t.items.shape[1] // ITEM_GROUP):
            for k in range(ITEM_GROUP):
                t.state[t.items[option, group * ITEM_GROUP + k]] |= COVERED
        at, stop = np.uint64(t.rival_starts[option]), t.rival_starts[option + one]
        while at < stop:
            for k in range(RIVAL_GROUP):
                t.dying[count] = rival = t.rivals[at + np.uint64(k)]
                count += t.live[rival]
            at += np.uint64(RIVAL_GROUP)
    least = np.uint16(1)
    for j in range(count):
        option = np.uint64(t.dying[j])
        t.live[option] = 0
        share = np.uint32(option << np.uint64(16) | one)
        for group in range(t.items.shape[1] // ITEM_GROUP):
            for k in range(ITEM_GROUP):
                t.queue[end] = item = t.items[option, group * ITEM_GROUP + k]
                t.state[item] = tally = np.uint32(t.state[item] - share)
                end += np.uint64(np.uint16(tally) <= 1)
                least = min(least, np.uint16(tally))
    return np.int64(end), least > 0


@helper
def _first_live(t: Tallies, item: int) -> int:
    for k in range(t.holder_starts[item], t.holder_starts[item + 1]):
        if t.live[t.holders[k]]:
            return int(t.holders[k])
    return -1


@helper
def _report(t: Tallies, length: int, row: Ints) -> None:
    filled = 0
    for k in range(length):
        if t.steps[k] >= 0:
            row[filled] = t.steps[k]
            filled += 1
    for k in range(filled, len(row)):
        row[k] = -1


@helper
def _copy(source: Words, target: Words) -> None:
    for k in range(len(source)):
        target[k] = source[k]
