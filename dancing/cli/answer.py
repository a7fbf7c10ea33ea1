"""Doing what the common options ask with a problem."""

import os
import sys
import time
from collections.abc import Iterable
from typing import Any

import dancing
from dancing import Problem, Stats
from dancing.cli import questions, streams
from dancing.cli.forms import BoardForm, Decode, Form, Screen
from dancing.cli.listings import Shape
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome, Reason
from dancing.cli.printer import Printer, note_kept
from dancing.cli.report import Status, matrix_size
from dancing.runtime.files import head

_OWN_SOLVER_OPTIONS = "file count limit timeout solutions statistics json svg pdf paper"


def answer(
    options: Options,
    problem: Problem,
    decode: Decode | Form | None = None,
    *,
    posed: bool = False,
    reason: Reason = lambda: None,
    more: dict[str, Any] | None = None,
    shape: Shape | None = None,
) -> None:
    """Show, export, estimate or search a problem, and report.

    Args:
        decode: Turns a solution into a board. A `Form` does that for whole batches, and faster.
        posed: Whether this is a puzzle to solve. Its solutions are then printed without -s, and
            said to be unique or not.
        reason: Why there is no solution, in the puzzle's own terms.
        more: Further fields for the summary.
        shape: Knows this puzzle's solutions in an old --output, if they could be something else.
    """
    if options.best and problem._matrix.costs is None:
        raise dancing.InputError("--best needs a problem with costs")
    if options.matrix:
        _print_matrix(options, problem)
    if options.export:
        _export(options, problem, options.export)
        return
    if options.estimate:
        questions.estimate(options, problem)
        return
    form = BoardForm(problem, decode) if callable(decode) else decode or Form(problem)
    selecting = questions.selects(options, problem)
    printer = Printer(options, posed or selecting, shape)
    output = printer.destination(form)
    if output and selecting:  # it is opened only after the search
        output.require_replaceable()
    old = output.path.stat() if output and not options.checkpoint and head(output.path) else None
    outcome = questions.search(options, form, printer)
    streams.look_out(answering=True)
    outcome.more |= more or {}
    if output and old and os.path.samestat(old, output.path.stat()):
        note_kept(str(output))
    printer.save_sheet(interrupted=outcome.status == Status.INTERRUPTED)
    outcome.announce(
        options, problem, printer.printing, posed, lambda: reason() or dancing.explain(problem)
    )


def answer_with(
    options: Options, boards: Iterable[Any], *, method: str, reason: Reason = lambda: None
) -> None:
    """Report the solutions of a posed puzzle that were found without the exact cover engine.

    A slow solver gives None now and then among its `boards`, so that --timeout is noticed. If they
    are an empty list, there is nothing to search, and any way of searching gives that answer.
    """
    if boards != []:
        options.allow_only(f"the {method} solver", *_OWN_SOLVER_OPTIONS.split())
    elif options.export:
        raise dancing.InputError(f"there is nothing to export: {reason() or 'no solution exists'}")
    printer, screen, outcome = Printer(options, by_default=True), Screen(), Outcome()
    found, complete, began = 0, False, time.perf_counter()
    with outcome.noting_stops():
        for board in boards:
            if board is not None:
                with streams.undisturbed():
                    printer.take_board(board, screen)
                    found += 1
            if found == options.limit:
                break
            if options.timeout and time.perf_counter() - began > options.timeout:
                raise dancing.Incomplete("timed out", outcome.stats)
        else:
            complete = True
    seconds = time.perf_counter() - began
    outcome.stats = Stats(solutions=found, complete=complete, seconds=seconds, kernel=method)
    printer.save_sheet(interrupted=outcome.status == Status.INTERRUPTED)
    outcome.announce(options, None, printer.printing, True, reason)


def _print_matrix(options: Options, problem: Problem) -> None:
    from dancing.cli import matrix

    if options.json or options.export == "-":  # standard output is for another program
        for page in matrix.pages(problem, None):
            streams.note(page.removesuffix("\n"))
    else:
        for page in matrix.pages(problem, Screen().terminal):
            streams.write(page)


def _export(options: Options, problem: Problem, target: str) -> None:
    streams.look_out(answering=True)
    if target == "-":
        with streams.writing():
            dancing.write(problem, getattr(sys.stdout, "buffer", sys.stdout))
    else:
        try:
            dancing.write(problem, target)
        except dancing.InputError as error:  # the name was checked, so the disk is at fault
            raise dancing.Error(str(error)) from None
    if options.statistics:
        streams.table(matrix=matrix_size(problem))
