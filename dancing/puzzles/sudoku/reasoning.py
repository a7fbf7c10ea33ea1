"""The search in a solver's words: its steps, and why a puzzle has no solution."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import dancing

if TYPE_CHECKING:
    from dancing.puzzles.sudoku.puzzle import Sudoku

_HOUSES = {"r": "row", "c": "column", "b": "box"}


def explain(puzzle: Sudoku) -> str | None:
    if clash := _clash(puzzle):
        return clash
    for event in dancing.trace(puzzle.problem):
        if event.kind == "stuck":
            lead = f"after {event.depth} forced step{'s' * (event.depth > 1)}, "
            return (lead if event.depth else "") + _dead_end(puzzle, event.item)
        if event.branches != 1:
            break
    return None


def narrate(puzzle: Sudoku, limit: int | None) -> Iterator[str]:
    if clash := _clash(puzzle):
        yield f"dead end: {clash}"
        return
    guesses = found = 0
    for event in dancing.trace(puzzle.problem):
        indent, guessing = "  " * guesses, event.branches > 1
        if event.kind == "undo":
            guesses -= guessing
        elif event.kind == "stuck":
            yield f"{indent}dead end: {_dead_end(puzzle, event.item)}"
        elif event.option is not None:
            guess = f"guess {event.branch} of {event.branches}: " if guessing else ""
            why = _ways(puzzle, event.item, event.branches)
            yield f"{indent}{guess}{_move(puzzle, event.option)}, {why}"
            guesses += guessing
        else:
            found += 1
            yield f"{indent}solution {found}"
            if found == limit:
                return


def _clash(puzzle: Sudoku) -> str | None:
    if (clash := puzzle._clash()) is None:
        return None
    first, second = map(puzzle._geometry.name, clash)
    return f"{first} and {second} both hold {puzzle.symbols[puzzle._cells[clash.first] - 1]}"


def _move(puzzle: Sudoku, option: int) -> str:
    cell, digit = divmod(option, puzzle.n)
    return f"{puzzle._geometry.name(cell)} = {puzzle.symbols[digit]}"


def _ways(puzzle: Sudoku, item: str, ways: int) -> str:
    if "#" not in item:
        return "the only digit that fits there" if ways == 1 else f"one of {ways} digits that fit"
    places = "the only place" if ways == 1 else f"one of {ways} places"
    return f"{places} for {_digit_in_house(puzzle, item)}"


def _dead_end(puzzle: Sudoku, item: str) -> str:
    if "#" not in item:
        return f"no digit fits in {item}"
    return f"there is no place for {_digit_in_house(puzzle, item)}"


def _digit_in_house(puzzle: Sudoku, item: str) -> str:
    number, digit = item[1:].split("#")
    return f"{puzzle.symbols[int(digit) - 1]} in {_HOUSES[item[0]]} {number}"
