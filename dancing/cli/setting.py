"""Printing new puzzles, and drawing puzzles on sheets with their solutions apart."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import dancing
from dancing.cli import progress, questions, sheet, streams
from dancing.cli.outcome import Outcome
from dancing.cli.report import Status
from dancing.cli.setter_options import SetterOptions
from dancing.puzzles.kit import draw

_MOST_DRAWN = 1200
_FAULTS = {0: "no solution", 2: "not unique"}  # by count of solutions
_WISHES = "difficulty", "seed", "workers", "timeout"


class _Judged(NamedTuple):
    """A puzzle, its difficulty or else its fault, and its first solution."""

    puzzle: Any
    verdict: str
    solution: Any


def set_puzzles(
    options: SetterOptions,
    name: str,
    generate: Callable[..., Iterable[Any]],
    read: Callable[[str], Iterable[Any]],
    spell: Callable[[Any], str] = str,
) -> None:
    """Make and print puzzles, or else read them; and draw the sheets that are asked for."""
    time_left, wanted = options.countdown(), options.generate or 0
    wishes = {wish: getattr(options, wish) for wish in _WISHES}
    drawn: list[_Judged] = []
    outcome, done, whole = Outcome(), 0, False
    try:
        with outcome.noting_stops(), questions.cluster(options) as pool, progress.counter() as show:
            show(0, wanted)
            wishes["executor"] = pool
            for puzzle in generate(wanted, **wishes) if wanted else read(options.source()):
                text, drawing = spell(puzzle), options.drawing and done < _MOST_DRAWN
                if drawing or options.json:
                    judged = _judged(puzzle, time_left())
                with streams.undisturbed():
                    done += 1
                    if drawing:
                        drawn.append(judged)
                    if options.json:
                        fields = {"puzzle": text, "grade": judged.verdict}
                        streams.write(json.dumps(fields | {"grid": judged.solution.grid}) + "\n")
                    elif wanted:
                        streams.write(f"\n{text}\n" if done > 1 and "\n" in text else f"{text}\n")
                    elif drawing and judged.verdict in _FAULTS.values():
                        streams.note(f"{name} {done}: {judged.verdict}")
                show(done, wanted)
        whole = outcome.status != Status.INTERRUPTED
    finally:
        _save_sheets(options, name, drawn, whole)
    if options.drawing and done > _MOST_DRAWN:
        streams.note(f"dancing: a sheet has room for only the first {_MOST_DRAWN}")
    if options.json:
        streams.write(json.dumps({"puzzles": done, "complete": not outcome.status}) + "\n")
    outcome.note_stop(done)
    outcome.leave()


def _judged(puzzle: Any, timeout: float | None) -> _Judged:
    ((count, first),) = dancing.solve_each(puzzle.problem, [[]], timeout=timeout)
    solution = None if first is None else puzzle.decode(first)
    return _Judged(puzzle, _FAULTS.get(count) or puzzle.difficulty(), solution)


def _save_sheets(options: SetterOptions, name: str, drawn: list[_Judged], whole: bool) -> None:
    puzzles, answers = {}, {}  # by caption
    for k, (puzzle, verdict, solution) in enumerate(drawn, 1):
        puzzles[f"{name} {k} · {verdict}"] = puzzle.picture()
        if solution is not None:
            caption = "one solution of several" if verdict == _FAULTS[2] else "solution"
            answers[f"{name} {k} · {caption}"] = solution.picture()
    for file, boards in (options.svg, puzzles), (options.pdf, puzzles), (options.answers, answers):
        if file is not None and boards and sheet.may_replace(file, whole=whole):
            pdf, solved = file == options.pdf or file.lower().endswith(".pdf"), boards is answers
            paper, captions = options.paper, [*boards]
            pages = draw(boards.values(), pdf=pdf, paper=paper, captions=captions, solved=solved)
            sheet.save(file, pages)
