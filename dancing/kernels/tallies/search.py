"""A search whose whole state is small enough to copy, so that nothing is ever undone.

Each option has a byte that says whether it is live, and a fixed list of its *rivals*: the options
that it clashes with. Each primary item has a *tally* of 32 bits:

    | the sum of its live options' numbers: 16 | 0 | covered: 1 | how many there are: 14 |

One subtraction takes an option out of a tally, and when one option is left, the sum names it.

Forced moves cost no choice. Otherwise the search takes the item with the most *failure weight* for
each option to spare, and forks on one of them. An item gains weight when it runs out of options,
which draws the search to the part of the problem that is failing.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.kernels.cases import OPEN, Answers, Cases
from dancing.kernels.integers import chance, next_seed, signed
from dancing.model.matrix import Ints, Longs
from dancing.runtime.arrays import Ints2D
from dancing.runtime.jit import entry, helper

Shorts = NDArray[np.uint16]
Words = NDArray[np.uint32]

COVERED, COUNT = 1 << 14, (1 << 16) - 1  # masks of a tally; COUNT takes in COVERED
RIVAL_GROUP, ITEM_GROUP = 8, 4  # lists are padded to multiples of these, for fewer jumps
LAST_ITEM = (1 << 12) - 1  # an item's number rides in the low bits of its score

STEPS, FORKS, HEAD, TAIL, FOUND = range(5)  # of `totals`; FORKS is -1 once the search is over
WIDTH, NODES = range(2)  # of `estimate`


class Tallies(NamedTuple):
    # The padding is an extra option that is never live, and an extra item that never runs out.
    items: Annotated[Shorts, 2]  # by option: a row of its primary items
    rivals: Shorts
    rival_starts: Words  # by option
    holders: Shorts  # the options of each item in turn
    holder_starts: Words  # by item
    state: Words  # the tallies, and then the memory of `live`
    live: NDArray[np.uint8]
    root: Words  # the state before any step
    saved: Annotated[Words, 2]  # by fork: the state before it
    steps: Ints  # with `forks`, the task that remains
    forks: Ints
    queue: Shorts  # from HEAD up to TAIL: items that fell to one option
    dying: Shorts  # scratch
    weights: NDArray[np.float32]  # by primary item
    preferred: int  # so many items come first, but for dead ends and forced moves
    totals: Longs
    estimate: NDArray[np.float64]


@entry
def follow(t: Tallies, path: Ints, onward: int) -> None:
    """Follow a path from the root, or `onward`. No exclusion may come after its inclusion."""
    if not onward:
        _copy(t.root, t.state)
        for total in range(len(t.totals)):
            t.totals[total] = 0
        t.estimate[WIDTH], t.estimate[NODES] = 1, 0
    for step in path:
        if t.live[max(step, ~step)]:
            alive = _take(t, signed(step))
        else:
            alive = step < 0
            for k in range(0 if alive else t.totals[STEPS]):
                alive |= t.steps[k] == step
        if not alive:
            t.totals[FORKS] = -1
            return


@entry
def advance(t: Tallies, budget: int, batch: Ints2D, most: int, seed: int) -> int:
    """Search on until `most` are found, listing as many as fit. Returns the nodes visited.

    With a seed other than 0, take one random side of each fork, and estimate the rest.
    """
    nodes = t.totals[FOUND] = 0
    while t.totals[FORKS] >= 0 and nodes < budget and t.totals[FOUND] < most:
        step, count = _next_option(t)
        if count < 0:
            _report(t, batch)
        elif count > 1 and seed:
            seed = next_seed(seed)
            step = _pick_side(t, step, count, chance(seed))
        elif count > 1:
            _fork(t)
        stuck = count <= 0
        while True:
            if stuck:
                t.totals[FORKS] -= 1
                if t.totals[FORKS] < 0:
                    break
                step = _other_side(t)
            nodes += step >= 0
            if seed and step >= 0:
                t.estimate[NODES] += t.estimate[WIDTH]
            stuck = not _take(t, step)
            if not stuck:
                break
    return nodes


@entry
def answer(t: Tallies, path: Ints, cases: Cases, limit: int, budget: int, answers: Answers) -> None:
    """Fill in as many OPEN answers as `budget` allows. Their options come in any order."""
    for case in range(len(answers.counts)):
        if answers.counts[case] != OPEN:
            continue
        follow(t, path, signed(0))
        for k in range(cases.starts[case], cases.starts[case + 1]):
            if cases.options[k] >= 0 and t.totals[FORKS] >= 0:
                follow(t, cases.options[k : k + 1], signed(1))
        for item in range(len(t.weights)):
            t.weights[item] = 1
        answers.nodes[case] = advance(t, budget, answers.firsts[case : case + 1], limit, signed(0))
        budget -= answers.nodes[case]
        if t.totals[FORKS] >= 0 and t.totals[FOUND] < limit:
            return
        answers.counts[case] = t.totals[FOUND]


@entry
def most_urgent(t: Tallies) -> int:
    """The item to branch on, or -1 if all are covered."""
    item = _most_urgent_before(t, len(t.weights))
    if t.preferred and item >= t.preferred and t.state[item] & COUNT > 1:
        preferred = _most_urgent_before(t, t.preferred)
        return item if preferred < 0 else preferred
    return item


@helper
def _most_urgent_before(t: Tallies, end: int) -> int:
    best = np.int32(-1)
    for item in range(end):
        count = np.int32(t.state[item] & COUNT)
        score = t.weights[item] / max(np.float32(count) - np.float32(1), np.float32(1e-9))
        # Positive floats sort as their bits do, and integers are what LLVM will vectorise.
        key = np.int32((np.float32(score).view(np.int32) | LAST_ITEM) - item)
        best = max(best, key if count < COVERED else np.int32(-1))
    return -1 if best < 0 else int(~best & LAST_ITEM)


@helper
def _take(t: Tallies, step: int) -> bool:
    """Include or exclude a live option. Returns whether no item ran out."""
    t.steps[np.uint64(t.totals[STEPS])] = step
    t.totals[STEPS] += 1
    one, end = np.uint64(1), np.uint64(t.totals[TAIL])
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
    if least == 0:
        _weigh_failure(t, t.totals[TAIL], signed(end))
    t.totals[TAIL] = end
    return bool(least)


@helper
def _next_option(t: Tallies) -> tuple[int, int]:
    """An option of the most urgent item, and how many that has; -1 of them at a solution."""
    while t.totals[HEAD] < t.totals[TAIL]:
        tally = t.state[t.queue[np.uint64(t.totals[HEAD])]]
        t.totals[HEAD] += 1
        if not tally & COVERED:
            return signed(tally >> 16), 1
    item = most_urgent(t)
    if item < 0:
        return 0, -1
    for k in range(t.holder_starts[item], t.holder_starts[item + 1]):
        if t.live[t.holders[k]]:
            return signed(t.holders[k]), signed(t.state[item] & COUNT)
    return 0, 0


@helper
def _fork(t: Tallies) -> None:
    _copy(t.state, t.saved[t.totals[FORKS]])
    t.forks[t.totals[FORKS]] = t.totals[STEPS]
    t.totals[FORKS] += 1


@helper
def _other_side(t: Tallies) -> int:
    """Go back to the fork that was just popped, and return the step not taken there."""
    _copy(t.saved[t.totals[FORKS]], t.state)
    t.totals[STEPS] = t.forks[t.totals[FORKS]]
    t.totals[HEAD] = t.totals[TAIL] = 0
    return ~signed(t.steps[t.totals[STEPS]])


@helper
def _pick_side(t: Tallies, option: int, count: int, luck: float) -> int:
    """A probe's step at a fork on one of `count` options."""
    taken = luck * count < 1
    t.estimate[WIDTH] *= count if taken else count / (count - 1)
    return option if taken else ~option


@helper
def _weigh_failure(t: Tallies, begin: int, end: int) -> None:
    # A probe's failure stands for WIDTH of the search's, but at full weight it is too noisy.
    penalty = np.float32(min(np.sqrt(t.estimate[WIDTH]), 1e18))
    for k in range(begin, end):
        item = t.queue[np.uint64(k)]
        t.weights[item] += penalty * np.float32(t.state[item] & COUNT == 0)


@helper
def _report(t: Tallies, batch: Ints) -> None:
    row, filled = t.totals[FOUND], 0
    t.totals[FOUND] += 1
    if row < len(batch):
        for k in range(t.totals[STEPS]):
            if t.steps[k] >= 0:
                batch[row, filled] = t.steps[k]
                filled += 1
        for k in range(filled, batch.shape[1]):
            batch[row, k] = -1


@helper
def _copy(source: Words, target: Words) -> None:
    for k in range(len(source)):
        target[k] = source[k]
