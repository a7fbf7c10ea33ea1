"""Printing new puzzles, and drawing puzzles on sheets with their solutions apart."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import typer

import dancing
from dancing.cli import streams
from dancing.cli.counter import counter
from dancing.cli.outcome import Outcome
from dancing.cli.printer import save_picture
from dancing.cli.report import Status, counted
from dancing.cli.setter_options import SetterOptions
from dancing.runtime import clock

_MOST_DRAWN = 1200
_FAULTS = {0: "no solution", 2: "not unique"}  # by count of solutions


class Kind(NamedTuple):
    """What a kind of puzzle is called, how its difficulty is told, and how a file holds it."""

    name: str
    difficulty: Callable[[Any], str]
    text: Callable[[Any], str] = str


class _Judged(NamedTuple):
    """A puzzle, its difficulty or else its fault, and its first solution."""

    puzzle: Any
    verdict: str
    solution: Any


def set_puzzles(options: SetterOptions, kind: Kind, puzzles: Iterable[Any]) -> None:
    """Print the puzzles if they are new, and draw the sheets that are asked for."""
    deadline = options.timeout and clock.now() + options.timeout
    drawn: list[_Judged] = []
    outcome, done, whole = Outcome(), 0, False
    try:
        with outcome.noting_stops(), counter() as show:
            show(0, options.generate or 0)
            for puzzle in puzzles:
                text, draw = kind.text(puzzle), options.drawing and done < _MOST_DRAWN
                if draw or options.json:
                    judged = _judged(kind, puzzle, deadline and max(deadline - clock.now(), 0))
                with streams.undisturbed():
                    done += 1
                    if draw:
                        drawn.append(judged)
                    if options.json:
                        fields = {"puzzle": text, "grade": judged.verdict}
                        streams.write(json.dumps(fields | {"grid": judged.solution.grid}) + "\n")
                    elif options.generate:
                        streams.write(f"\n{text}\n" if done > 1 and "\n" in text else f"{text}\n")
                    elif draw and judged.verdict in _FAULTS.values():
                        streams.note(f"{kind.name} {done}: {judged.verdict}")
                show(done, options.generate or 0)
        whole = outcome.status != Status.INTERRUPTED
    finally:
        _save_sheets(options, kind.name, drawn, whole)
    if options.drawing and done > _MOST_DRAWN:
        streams.note(f"dancing: a sheet has room for only the first {_MOST_DRAWN}")
    if options.json:
        streams.write(json.dumps({"puzzles": done, "complete": not outcome.status}) + "\n")
    if outcome.status:
        streams.note(f"{counted(done, 'puzzle')} so far (partial: {outcome.stop})")
        raise typer.Exit(outcome.status)


def _judged(kind: Kind, puzzle: Any, timeout: float | None) -> _Judged:
    ((count, first),) = dancing.solve_each(puzzle.problem, [[]], timeout=timeout)
    solution = None if first is None else puzzle.decode(first)
    return _Judged(puzzle, _FAULTS.get(count) or kind.difficulty(puzzle), solution)


def _save_sheets(options: SetterOptions, name: str, drawn: list[_Judged], whole: bool) -> None:
    puzzles, answers = [], []
    for k, (puzzle, verdict, solution) in enumerate(drawn, 1):
        puzzles.append((f"{name} {k} · {verdict}", puzzle.picture()))
        if solution is not None:
            caption = "one solution of several" if verdict == _FAULTS[2] else "solution"
            answers.append((f"{name} {k} · {caption}", solution.picture()))
    sheets = {options.svg: puzzles, options.pdf: puzzles, options.answers: answers}
    for file, boards in sheets.items():
        if file is not None and boards:
            from dancing.puzzles.kit.sheets import pages

            as_pdf = file == options.pdf or file.lower().endswith(".pdf")
            document = pages(boards, options.paper, solved=boards is answers, as_pdf=as_pdf)
            save_picture(file, document, whole=whole)
