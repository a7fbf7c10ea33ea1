"""Techniques that follow implications, and are rated by how many.

A *fact* is `c`, that candidate c is right, or `~c`, that it is wrong. One that is right makes its
rivals wrong. One that is wrong makes right the last candidate of an item: in a static chain, only
of an item that had two to begin with.
"""

from collections.abc import Iterator
from functools import cache

from dancing.puzzles.sudoku.grading.candidates import Candidates, Step, members, only, union

# By fact, in the order of their discovery: those that it rests on and itself, as a set of places.
Grounds = dict[int, int]

_LENGTHS = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384)  # each one passed adds 0.1


def simple_chains(grid: Candidates) -> Iterator[Step]:
    """If one end of a chain is wrong, the other is right. It is a cycle if the ends are rivals."""
    steps = (step for kind in ("X", "Y", "") for step in _simple_chains(grid, kind))
    return _easiest(grid, steps)


def nishios(grid: Candidates) -> Iterator[Step]:
    """A fact leads to a contradiction among the places of its digit."""
    steps = (
        step
        for digit in grid.tables.digits
        for candidate in members(grid.live & digit)
        for fact in (candidate, ~candidate)
        for step in _contradiction(grid, _follow(grid, fact, True, digit), 7.5, "Nishio")
    )
    return _easiest(grid, steps)


def forcing_chains(grid: Candidates, dynamic: bool) -> Iterator[Step]:
    """All candidates of an item lead to one fact; or, if `dynamic`, one to a contradiction."""
    return _easiest(grid, _forcing_chains(grid, dynamic))


def _easiest(grid: Candidates, steps: Iterator[Step]) -> Iterator[Step]:
    """The easiest of the steps, or the first that is no harder than an earlier one."""
    seen = []
    for step in steps:
        seen.append(step)
        if step.rating <= grid.hardest:
            break
    yield from sorted(seen, key=lambda step: step.rating)


def _rating(base: float, facts: int) -> float:
    return round(base + sum(facts - 2 > length for length in _LENGTHS) / 10, 1)


def _simple_chains(grid: Candidates, kind: str) -> Iterator[Step]:
    """Of kind X, they keep to one digit; of kind Y, to cells with two. Y counts only as a cycle."""
    tables, live = grid.tables, grid.live
    rivals, mates = {}, {}  # by candidate; its mates are the others of its items that have two
    for candidate in members(live):
        cell, *houses = items = tables.items[candidate]
        twos = (item & live for item in {"X": houses, "Y": [cell], "": items}[kind])
        mates[candidate] = union(two for two in twos if two.bit_count() == 2) & ~(1 << candidate)
        rivals[candidate] = tables.rivals[candidate] & live & ~(cell if kind else 0)
    linked = union(mates.values())
    for start in members(linked):
        layers = [wrong := 1 << start]  # sets of candidates that are wrong and right in turn
        right = 0
        while ends := union(mates[each] for each in members(layers[-1])) & ~right:
            layers.append(ends)
            useful = [end for end in members(ends) if rivals[end] & rivals[start]]
            cycles = [end for end in useful if rivals[start] >> end & 1]
            if found := cycles or (useful if kind != "Y" else []):
                chain = [found[0]]
                for depth in reversed(range(len(layers) - 1)):
                    links = rivals if depth % 2 else mates
                    chain.insert(0, only(links[chain[0]] & layers[depth]))
                yield _chain_step(grid, chain, kind, bool(cycles))
                break
            layers.append(union(rivals[each] for each in members(ends)) & linked & ~wrong)
            right, wrong = right | ends, wrong | layers[-1]


def _chain_step(grid: Candidates, chain: list[int], kind: str, cycle: bool) -> Step:
    base = 7.0 if not kind else 6.5 if cycle else 6.6
    rating = _rating(base, len(chain) + (0 if cycle else 2))
    technique = f"{kind}-{'cycle' if cycle else 'chain'}" if kind else "forcing chain"
    reason = _told(grid, [each if k % 2 else ~each for k, each in enumerate(chain)])
    removed = grid.against_all(1 << chain[0] | 1 << chain[-1])
    return Step(rating, technique, f"{reason}; one end is right", removed)


def _forcing_chains(grid: Candidates, dynamic: bool) -> Iterator[Step]:
    follow = cache(lambda fact: _follow(grid, fact, dynamic, grid.live))
    base, prefix = (8.5, "dynamic ") if dynamic else (8.0, "")
    for candidate in members(grid.live):
        for fact in (candidate, ~candidate) if dynamic else ():
            yield from _contradiction(grid, follow(fact), base, "dynamic contradiction chain")
        for place, item in enumerate(grid.tables.items[candidate]):
            if only(item & grid.live) != candidate:  # so that each item comes once
                continue
            branches = [follow(each) for each in members(item & grid.live)]
            if common := set(branches[0]).intersection(*branches):
                size, fact = min(
                    (sum(grounds[fact].bit_count() for grounds in branches), fact)
                    for fact in common
                )
                reason = "; ".join(_told(grid, _behind(each, each[fact])) for each in branches)
                technique = f"{prefix}{'house' if place else 'cell'} forcing chains"
                yield _concluding(fact, _rating(base, size), technique, reason)


def _contradiction(
    grid: Candidates, grounds: Grounds, base: float, technique: str
) -> Iterator[Step]:
    if ~(last := next(reversed(grounds))) in grounds:
        facts = _behind(grounds, grounds[last] | grounds[~last])
        size = grounds[last].bit_count() + grounds[~last].bit_count()
        reason = f"{_told(grid, facts)}, which cannot be"
        yield _concluding(~facts[0], _rating(base, size), technique, reason)


def _follow(grid: Candidates, start: int, dynamic: bool, scope: int) -> Grounds:
    """What follows among the candidates in `scope`. If `dynamic`, a contradiction ends it."""
    tables, live = grid.tables, grid.live & scope
    grounds, queue = {start: 1}, [start]
    unrefuted = standing = live  # those not known to be wrong; those not yet followed as wrong
    for fact in queue:
        if fact >= 0:
            found = [(~rival, grounds[fact]) for rival in members(tables.rivals[fact] & unrefuted)]
            unrefuted &= ~tables.rivals[fact]
        else:
            standing = (standing if dynamic else live) & ~(1 << ~fact)
            found = [
                (only(last), union(grounds[~each] for each in members(item & live ^ last)))
                for item in tables.items[~fact]
                if (last := item & standing).bit_count() == 1 and item & live == item & grid.live
            ]
        for new, causes in found:
            if new not in grounds:
                grounds[new] = causes | 1 << len(queue)
                queue.append(new)
                if dynamic and ~new in grounds:
                    return grounds
    return grounds


def _behind(grounds: Grounds, places: int) -> list[int]:
    facts = list(grounds)
    return [facts[place] for place in members(places)]


def _told(grid: Candidates, facts: list[int]) -> str:
    first, *rest = (grid.name(fact) if fact >= 0 else grid.name(~fact, "is not") for fact in facts)
    return f"if {first} then {', '.join(rest) or first}"


def _concluding(fact: int, rating: float, technique: str, reason: str) -> Step:
    if fact >= 0:
        return Step(rating, technique, reason, placed=fact)
    return Step(rating, technique, reason, removed=1 << ~fact)
