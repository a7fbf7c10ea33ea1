"""The search in a solver's words: its steps, and why a puzzle has no solution."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import dancing
from dancing.puzzles.kit import digit_sets
from dancing.puzzles.sudoku.geometry import Geometry, House

_LARGEST_SMALL = 9  # up to this size, the search soon finds that a house is crowded


class Reasoning(NamedTuple):
    geometry: Geometry
    cells: bytes
    symbols: Sequence[str]

    def hopeless(self) -> str | None:
        """A reason for there being no solution, which a search would be slow to find."""
        return self._crowding() if self.geometry.n > _LARGEST_SMALL else None

    def explain(self) -> str | None:
        if fault := self._fault():
            return fault
        for event in dancing.trace(self.geometry.posed(self.cells)):
            if event.kind == "stuck":
                lead = f"after {event.depth} forced step{'s' * (event.depth > 1)}, "
                return (lead if event.depth else "") + self._dead_end(event.item)
            if event.branches != 1:
                break
        return self._crowding()

    def narrate(self, limit: int | None) -> Iterator[str]:
        if fault := self._fault() or self.hopeless():
            yield f"dead end: {fault}"
            return
        guesses = found = 0
        for event in dancing.trace(self.geometry.posed(self.cells)):
            indent, guessing = "  " * guesses, event.branches > 1
            if event.kind == "undo":
                guesses -= guessing
            elif event.kind == "stuck":
                yield f"{indent}dead end: {self._dead_end(event.item)}"
            elif event.option is not None:
                guess = f"guess {event.branch} of {event.branches}: " if guessing else ""
                why = self._ways(event.item, event.branches)
                yield f"{indent}{guess}{self._move(event.option)}, {why}"
                guesses += guessing
            else:
                found += 1
                yield f"{indent}solution {found}"
                if found == limit:
                    return

    def _fault(self) -> str | None:
        if clash := self.geometry.clash(self.cells):
            first, second = map(self.geometry.name, clash)
            return f"{first} and {second} both hold {self.symbols[self.cells[clash[0]] - 1]}"
        for _, name, cells, total in self.geometry.cages:
            if not digit_sets(len(cells), total, self.geometry.n):
                return f"{name} is out of reach for {len(cells)} cell{'s' * (len(cells) > 1)}"
        return None

    def _crowding(self) -> str | None:
        """Digits that have too few places in a house. A search meets that under every guess."""
        n, houses = self.geometry.n, self.geometry.houses
        held = {house.key: {self.cells[cell] for cell in house.cells} for house in houses}
        seen = [
            set().union(*(held.get(house.key, ()) for house in holders))
            for holders in self.geometry.holders
        ]
        for house in (house for house in houses if len(house.cells) == n):
            blanks = [cell for cell in house.cells if not self.cells[cell]]
            lacking = (digit for digit in range(1, n + 1) if digit not in held[house.key])
            places = {d: [cell for cell in blanks if d not in seen[cell]] for d in lacking}
            if crowd := sorted(_crowd(places)):
                digits = ", ".join(self.symbols[digit - 1] for digit in crowd)
                room = f"{len(crowd) - 1} place{'s' * (len(crowd) != 2)}"
                return f"{house.name} has {room} for {digits}"
        return None

    def _move(self, option: int) -> str:
        cell, digit = divmod(option, self.geometry.n)
        if cell < len(self.cells):
            return f"{self.geometry.name(cell)} = {self.symbols[digit]}"
        key, digits = self.geometry.problem.option(option).label.split("=")
        return f"{self._house(key).name} holds {digits}"

    def _ways(self, item: str, n: int) -> str:
        key, _, digit = item.partition("#")
        if digit:
            noun, link = ("way", "to use or omit") if key[0] == "k" else ("place", "for")
            ways = f"the only {noun}" if n == 1 else f"one of {n} {noun}s"
            return f"{ways} {link} {self._digit_in_house(item)}"
        noun = "set" if key[0] == "k" else "digit"
        return f"the only {noun} that fits there" if n == 1 else f"one of {n} {noun}s that fit"

    def _dead_end(self, item: str) -> str:
        if "#" in item:
            way = "way to use or omit" if item[0] == "k" else "place for"
            return f"there is no {way} {self._digit_in_house(item)}"
        if item[0] == "k":
            return f"no set of digits fits in {self._house(item).name}"
        return f"no digit fits in {item}"

    def _digit_in_house(self, item: str) -> str:
        key, digit = item.split("#")
        return f"{self.symbols[int(digit) - 1]} in {self._house(key).name}"

    def _house(self, key: str) -> House:
        return next(each for each in self.geometry.houses + self.geometry.cages if each.key == key)


def _crowd(places: dict[int, list[int]]) -> set[int]:
    """Digits with one place too few between them, or none if each can be matched with a place."""
    holder: dict[int, int] = {}

    def seat(digit: int, asked: set[int]) -> bool:
        asked.add(digit)
        for cell in places[digit]:
            if cell not in holder or (holder[cell] not in asked and seat(holder[cell], asked)):
                holder[cell] = digit
                return True
        return False

    for digit in places:
        if not seat(digit, asked := set[int]()):
            return asked
    return set()
