"""Putting to the engine the question that the options ask."""

import json
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace

from dancing import Problem
from dancing.cli import progress, streams
from dancing.cli.cluster import connected
from dancing.cli.forms import Form
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome
from dancing.cli.printer import Printer
from dancing.cli.report import matrix_size, rounded, time_unit
from dancing.search.estimation import estimate_search
from dancing.search.goals import count_goal, listing_goal
from dancing.search.run import Search
from dancing.search.settings import Settings


def selects(options: Options, problem: Problem) -> bool:
    """Whether the question is for certain solutions, which are then printed without -s."""
    return False


def search(options: Options, form: Form, printer: Printer) -> Outcome:
    """Search, passing solutions to the printer."""
    outcome = Outcome()
    with outcome.noting_stops(), _settings(options) as settings:
        settings = replace(settings, style=printer.style(form))
        _enumerate(options, form, printer, settings, outcome)
    return outcome


def _enumerate(
    options: Options, form: Form, printer: Printer, settings: Settings, outcome: Outcome
) -> None:
    problem, distinct, exhaustive = form.problem, options.distinct, options.exhaustive
    if printer.listing:
        options.refuse("listing solutions, which merges nothing", "memory")
        goal = listing_goal(problem, distinct=distinct, exhaustive=exhaustive)
    else:
        memory = options.memory_bytes
        goal = count_goal(problem, distinct=distinct, exhaustive=exhaustive, memory=memory)
    search = Search(problem, goal, settings)
    try:
        with search:
            for block in search:
                text = printer.spell(form, block)
                with streams.undisturbed():
                    printer.emit(text)
                    search.take(len(block))
    finally:
        outcome.stats = search.stats


def estimate(options: Options, problem: Problem) -> None:
    """Print a prediction of the search."""
    with _settings(options) as settings:
        guess = estimate_search(problem, settings, options.seed)
    if options.json:
        # JSON has no infinity. "complete" tells a script that "solutions" is no count.
        fields = {k: None if v == math.inf else v for k, v in asdict(guess).items()}
        streams.write(json.dumps(fields | {"complete": False, "estimate": True}) + "\n")
    else:
        size, unit = time_unit(guess.seconds)
        for value, error, name in (
            (guess.nodes, guess.nodes_error, "nodes"),
            (guess.solutions, guess.solutions_error, "solutions"),
            (guess.seconds / size, guess.seconds_error / size, unit),
        ):
            streams.write(f"about {rounded(value)} {name} (+/- {rounded(error)})\n")
    if options.statistics:
        streams.table(matrix=matrix_size(problem), kernel=guess.kernel, probes=guess.probes)


@contextmanager
def _settings(options: Options) -> Iterator[Settings]:
    with ExitStack() as stack:
        yield Settings(
            workers=options.workers,
            depth=Settings.depth if options.depth is None else options.depth,
            kernel=options.kernel,
            limit=options.limit,
            timeout=options.timeout,
            checkpoint=options.checkpoint,
            output=options.output,
            executor=stack.enter_context(connected(options.scheduler)),
            progress=stack.enter_context(progress.display()),
        )
