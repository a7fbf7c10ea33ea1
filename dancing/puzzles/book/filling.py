"""Filling the sections of a recipe with puzzles that differ, and have one solution each."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import dancing
from dancing import InputError
from dancing.puzzles.book.recipe import MOST_PUZZLES, Recipe, Section, at
from dancing.puzzles.kit import require_within
from dancing.puzzles.kit.pdf import printable
from dancing.puzzles.kit.setting import Workers
from dancing.puzzles.sudoku import Sudoku


class Entry(NamedTuple):
    puzzle: Any
    difficulty: str
    answer: Any


def fill(recipe: Recipe, workers: Workers, tell: Callable[[int, int], object]) -> list[list[Entry]]:
    """The entries of each section. `tell` hears how many are ready, and of how many.

    What is quick to refuse comes first: the wishes, then the files, and only then the generating.
    """
    places: dict[str, str] = {}  # by a puzzle's text
    for section in recipe.sections:
        if section.file is None:
            with at(section.place):
                section.kind.generate(**section.keywords)  # which checks at once, and is lazy
    read = [list(_read(each, each.file, places)) if each.file else [] for each in recipe.sections]
    total = len(places) + sum(section.keywords.get("count", 0) for section in recipe.sections)
    filled: list[list[Entry]] = [[] for _ in recipe.sections]
    tell(0, total)
    for k in sorted(range(len(filled)), key=lambda k: not read[k]):
        section = recipe.sections[k]
        for puzzle in read[k] or _generated(section, workers, places):
            with at(places[str(puzzle)]):
                filled[k].append(_entry(section, puzzle))
            tell(sum(map(len, filled)), total)
    return filled


def _read(section: Section, file: Path, places: dict[str, str]) -> Iterator[Any]:
    with at(section.place):
        for number, puzzle in enumerate(section.kind.read_each(file, **section.keywords), 1):
            if isinstance(puzzle, InputError):
                raise puzzle
            require_within(number, MOST_PUZZLES, f"puzzles in {file}")
            with at(place := f"{file}, line {puzzle.line}"):
                if isinstance(puzzle, Sudoku) and puzzle.pencilled:
                    raise InputError("a book cannot show pencil marks")
                if (text := str(puzzle)) in places:
                    raise InputError(f"this puzzle is in the book already, from {places[text]}")
                for word in text.split():
                    printable(word)
            places[text] = place
            yield puzzle


def _generated(section: Section, workers: Workers, places: dict[str, str]) -> Iterator[Any]:
    """A larger count only adds to a seed's puzzles, so it makes up for any that the book has."""
    keywords = dict(section.keywords)
    full = len(places) + keywords["count"]
    with at(section.place):
        while len(places) < full:
            for puzzle in section.kind.generate(**keywords, workers=workers):
                if str(puzzle) not in places and len(places) < full:
                    places[str(puzzle)] = section.place
                    yield puzzle
            keywords["count"] += full - len(places)


def _entry(section: Section, puzzle: Any) -> Entry:
    ((count, solution),) = dancing.solve_each(puzzle.problem, [[]])
    if count != 1:
        found = "is not unique: it has several solutions" if count else "has no solution"
        raise InputError(f"this puzzle {found}")
    difficulty = section.keywords.get("difficulty") or puzzle.difficulty()
    return Entry(puzzle, difficulty, puzzle.decode(solution))
