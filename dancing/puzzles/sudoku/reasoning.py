"""The search in a solver's words: its steps, and why a puzzle has no solution."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import dancing
from dancing.puzzles.sudoku.geometry import Geometry

_HOUSES = {"r": "row", "c": "column", "b": "box"}


class Reasoning(NamedTuple):
    geometry: Geometry
    cells: bytes
    symbols: Sequence[str]

    def explain(self) -> str | None:
        if clash := self._clash():
            return clash
        for event in dancing.trace(self.geometry.posed(self.cells)):
            if event.kind == "stuck":
                lead = f"after {event.depth} forced step{'s' * (event.depth > 1)}, "
                return (lead if event.depth else "") + self._dead_end(event.item)
            if event.branches != 1:
                break
        return None

    def narrate(self, limit: int | None) -> Iterator[str]:
        if clash := self._clash():
            yield f"dead end: {clash}"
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

    def _clash(self) -> str | None:
        if (clash := self.geometry.clash(self.cells)) is None:
            return None
        first, second = map(self.geometry.name, clash)
        return f"{first} and {second} both hold {self.symbols[self.cells[clash[0]] - 1]}"

    def _move(self, option: int) -> str:
        cell, digit = divmod(option, self.geometry.n)
        return f"{self.geometry.name(cell)} = {self.symbols[digit]}"

    def _ways(self, item: str, n: int) -> str:
        if "#" not in item:
            return "the only digit that fits there" if n == 1 else f"one of {n} digits that fit"
        places = "the only place" if n == 1 else f"one of {n} places"
        return f"{places} for {self._digit_in_house(item)}"

    def _dead_end(self, item: str) -> str:
        if "#" not in item:
            return f"no digit fits in {item}"
        return f"there is no place for {self._digit_in_house(item)}"

    def _digit_in_house(self, item: str) -> str:
        number, digit = item[1:].split("#")
        return f"{self.symbols[int(digit) - 1]} in {_HOUSES[item[0]]} {number}"
