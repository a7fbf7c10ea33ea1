"""Doing what the common options ask with a problem."""

import os
import sys
from typing import Any

import dancing
from dancing import Problem
from dancing.cli import questions, streams
from dancing.cli.forms import Form, Screen
from dancing.cli.options import Options
from dancing.cli.outcome import Reason
from dancing.cli.printer import Printer
from dancing.cli.report import matrix_size
from dancing.cli.sheet import Sheet
from dancing.runtime.files import head


def answer(
    options: Options,
    form: Form,
    *,
    posed: bool = False,
    reason: Reason = lambda: None,
    more: dict[str, Any] | None = None,
) -> None:
    """Show, export, estimate or search a problem, and report.

    Args:
        form: The problem, and how its solutions are printed.
        posed: Whether this is a puzzle to solve. Its solutions are then printed without -s, and
            said to be unique or not.
        reason: Why there is no solution, in the puzzle's own terms.
        more: Further fields for the summary.
    """
    problem = form.problem
    options.require_costs(problem)
    if options.matrix:
        _print_matrix(options, problem)
    if options.export:
        _export(options, problem, options.export)
        return
    if options.estimate:
        questions.estimate(options, problem)
        return

    def why_none() -> str | None:
        return reason() or dancing.explain(problem)

    if options.by_cost or options.by_option:
        from dancing.cli import breakdown

        outcome = breakdown.answer(options, form, sheet := Sheet(options))
        sheet.save(outcome.status)
        outcome.announce(options, problem, not options.json, False, why_none)
        return

    selecting = questions.selects(options, problem)
    printer = Printer(options, form, posed or selecting)
    output = printer.output
    if output and selecting:  # it is opened only after the search
        output.require_replaceable()
    old = output.path.stat() if output and not options.checkpoint and head(output.path) else None
    outcome = questions.search(options, printer)
    streams.look_out(answering=True)
    outcome.more |= more or {}
    if output and old and os.path.samestat(old, output.path.stat()):
        streams.note(f"dancing: {output} is left as it was")
    printer.sheet.save(outcome.status)
    outcome.announce(options, problem, printer.printing, posed, why_none)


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
    if problem.has_multiples:
        streams.note(
            "dancing: the export has weights or repeats, which Knuth's programs cannot read"
        )
    if options.statistics:
        streams.table(matrix=matrix_size(problem))
