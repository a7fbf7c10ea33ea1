"""Printing new puzzles, and drawing puzzles on sheets with their solutions apart."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import typer

import dancing
from dancing.cli import streams
from dancing.cli.outcome import Outcome
from dancing.cli.printer import save_picture
from dancing.cli.report import counted
from dancing.cli.setter_options import SetterOptions
from dancing.puzzles.kit import Picture
from dancing.puzzles.kit.sheets import pages
from dancing.runtime import clock

_PUZZLE_SCALE, _ANSWER_SCALE = 0.9, 0.55  # the least; at 1, a cell is 8.5 mm wide
_MOST_DRAWN = 1200


class Kind(NamedTuple):
    """What a kind of puzzle is called, how its difficulty is told, and how a file holds it."""

    name: str
    difficulty: Callable[[Any], str]
    text: Callable[[Any], str] = str


def set_puzzles(options: SetterOptions, kind: Kind, puzzles: Iterable[Any]) -> None:
    """Print the puzzles if they are new, and draw the sheets that are asked for."""
    sheets, outcome, done = _Sheets(options, kind), Outcome(), 0
    try:
        with outcome.noting_stops():
            for puzzle in puzzles:
                sheets.add(puzzle)
                with streams.undisturbed():
                    if options.generate:
                        streams.write(_printed(options, kind, puzzle, first=not done))
                    done += 1
    finally:
        sheets.save()
    if options.json:
        streams.write(json.dumps({"puzzles": done, "complete": not outcome.status}) + "\n")
    if outcome.status:
        streams.note(f"{counted(done, 'puzzle')} so far (partial: {outcome.stop})")
        raise typer.Exit(outcome.status)


def _printed(options: SetterOptions, kind: Kind, puzzle: Any, first: bool) -> str:
    text = kind.text(puzzle)
    if options.json:
        grid = puzzle.decode(dancing.solve(puzzle.problem)).grid
        return json.dumps({"puzzle": text, "grade": kind.difficulty(puzzle), "grid": grid}) + "\n"
    return f"{text}\n" if first or "\n" not in text else f"\n{text}\n"


class _Sheets:
    def __init__(self, options: SetterOptions, kind: Kind) -> None:
        self._options, self._kind = options, kind
        self._deadline = options.timeout and clock.now() + options.timeout
        self._puzzles: list[tuple[str, Picture]] = []
        self._answers: list[tuple[str, Picture]] = []
        self._left_out = False

    def add(self, puzzle: Any) -> None:
        if self._options.svg is None and self._options.answers is None:
            return
        self._left_out = len(self._puzzles) == _MOST_DRAWN
        if self._left_out:
            return
        left = self._deadline and max(self._deadline - clock.now(), 0)
        ((count, first),) = dancing.solve_each(puzzle.problem, [[]], timeout=left)
        title = f"{self._kind.name} {len(self._puzzles) + 1}"
        verdict = (
            self._kind.difficulty(puzzle)
            if count == 1
            else "not unique"
            if count
            else "no solution"
        )
        if count != 1:
            streams.note(f"{title}: {verdict}")
        self._puzzles.append((f"{title} · {verdict}", puzzle.picture()))
        if first is not None:
            caption = f"{title} · {'solution' if count == 1 else 'one solution of several'}"
            self._answers.append((caption, puzzle.decode(first).picture()))

    def save(self) -> None:
        for file, titled, scale in (
            (self._options.svg, self._puzzles, _PUZZLE_SCALE),
            (self._options.answers, self._answers, _ANSWER_SCALE),
        ):
            if file is not None and titled:
                save_picture(file, pages(titled, scale))
                if self._left_out:
                    streams.note(f"dancing: {file} has room for only the first {_MOST_DRAWN}")
