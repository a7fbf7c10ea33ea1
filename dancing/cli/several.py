"""A file of several kakuros or logic grids: each gets its first solution, and a verdict."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import typer

import dancing
from dancing import Stats
from dancing.cli import questions, streams
from dancing.cli.forms import Screen, json_line
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome, Reason
from dancing.cli.printer import Printer
from dancing.cli.report import Status, conclude, counted
from dancing.runtime import clock

_OPTIONS = "file count limit timeout solutions statistics json jobs depth kernel exhaustive"
_OPTIONS += " svg pdf paper"


def answer_each(
    options: Options, puzzles: Sequence[Any], reason: Callable[[Options, Any], Reason]
) -> None:
    """Solve and report each puzzle in turn. `reason` says why one has no solution."""
    options.allow_only("a file of many puzzles", *_OPTIONS.split())
    sheet, screen = Printer(replace(options, solutions=False), by_default=False), Screen()
    outcome, began = Outcome(), clock.now()
    answered: list[Stats] = []
    with outcome.noting_stops():
        for puzzle in puzzles:
            left = options.timeout and max(began + options.timeout - clock.now(), 1e-9)
            timed = replace(options, timeout=left, svg=None, pdf=None, paper=None)
            why_none = reason(timed, puzzle)
            first, stats = _solve(timed, puzzle.problem, options.drawing or not options.count)
            board = None if first is None else puzzle.decode(first)
            why = None if stats.solutions or options.count else why_none()
            if options.json:
                text = _record(puzzle.line, stats, first, board, why)
            elif options.count:
                text = (
                    f"{stats.solutions}{' (partial: stopped at --limit)' * (not stats.complete)}\n"
                )
            else:
                text = "\n" * bool(answered) + _paragraph(stats, board and screen.text(board), why)
            with streams.undisturbed():
                streams.write(text)
                answered.append(stats)
                if board is not None:
                    sheet.take_board(board, screen)
    sheet.save_sheet(interrupted=outcome.status == Status.INTERRUPTED)
    if outcome.status:
        streams.note(f"{counted(len(answered), 'puzzle')} so far (partial: {outcome.stop})")
    complete = not outcome.status and all(stats.complete for stats in answered)
    conclude(options, _totals(answered, complete), puzzles=len(answered))
    if outcome.status:
        raise typer.Exit(outcome.status)


def _solve(
    options: Options, problem: dancing.Problem, showing: bool
) -> tuple[dancing.Solution | None, Stats]:
    """The first solution, if it is to be shown; and the count, which stops at 2 without --count."""
    first, outcome = None, Outcome()
    limit = options.limit if options.count else min(options.limit or 2, 2)
    with questions.keywords_for(options, outcome) as keywords:
        keywords |= {"limit": limit, "exhaustive": options.exhaustive}
        if showing:
            with dancing.solutions(problem, **keywords) as found:
                first = next(found, None)
                for _ in found:
                    pass
        else:
            dancing.count(problem, **keywords)
    return first, outcome.stats


def _paragraph(stats: Stats, board: str | None, why: str | None) -> str:
    if board is None:
        return f"no solution: {why}\n" if why else "no solution\n"
    if stats.solutions > 1:
        return f"{board}\n# not unique\n"
    return f"{board}\n" if stats.complete else f"{board}\n# perhaps not unique\n"


def _record(
    line: int, stats: Stats, first: dancing.Solution | None, board: Any, why: str | None
) -> str:
    fields = {"line": line, "solutions": stats.solutions, "complete": stats.complete}
    if first is not None:
        return json_line(board, **fields, options=first.options)
    return json.dumps({**fields, "reason": why} if why else fields) + "\n"


def _totals(answered: list[Stats], complete: bool) -> Stats:
    names = "solutions", "nodes", "seconds", "subsearches", "messages"
    sums: dict[str, Any] = {name: sum(getattr(stats, name) for stats in answered) for name in names}
    return replace(answered[-1] if answered else Stats(), complete=complete, **sums)
