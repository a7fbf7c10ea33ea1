"""Putting to the engine the question that the options ask.

Each question imports its own part of the engine, so that a short run pays for no other.
"""

import json
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict, replace

from dancing import Incomplete, Problem, Stats
from dancing.cli import progress, streams
from dancing.cli.forms import Form
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome
from dancing.cli.printer import Printer
from dancing.cli.report import Status, counted, matrix_size, rounded, time_unit
from dancing.search.counting.canonical import listing_goal
from dancing.search.run import Search
from dancing.search.settings import Settings

# Text of this many options fits the cache, and is made twice as fast as a whole batch's.
_PIECE_ENTRIES = 20_000


def selects(options: Options, problem: Problem) -> bool:
    """Whether the question is for certain solutions, which are then printed without -s."""
    return bool(options.sample) or (problem._matrix.costs is not None and not options.count)


def search(options: Options, form: Form, printer: Printer) -> Outcome:
    """Search, passing solutions to the printer."""
    if options.sample:
        question = _sample
    else:
        question = _cheapest if selects(options, form.problem) else _every
    outcome = Outcome()
    with outcome.noting_stops(), streams.watching_reader() if printer.printing else nullcontext():
        question(options, form, printer, outcome)
    return outcome


def _every(options: Options, form: Form, printer: Printer, outcome: Outcome) -> None:
    """Count the solutions, or list them."""
    problem, distinct, exhaustive = form.problem, options.distinct, options.exhaustive
    if printer.listing:
        options.refuse("listing solutions, which merges nothing", "memory")
        goal = listing_goal(problem, distinct=distinct, exhaustive=exhaustive)
    else:
        from dancing.search.counting.count import count_goal

        memory = options.memory_bytes
        goal = count_goal(problem, distinct=distinct, exhaustive=exhaustive, memory=memory)
    with _settings(options) as settings:
        settings = replace(settings, output=options.output, style=printer.style(form))
        search, listed = Search(problem, goal, settings), 0
        try:
            with search:
                for batch in search:
                    rows = 1 + _PIECE_ENTRIES // max(batch.shape[1], 1)
                    for first in range(0, len(batch), rows):
                        text = printer.spell(form, block := batch[first : first + rows])
                        with streams.undisturbed():
                            printer.emit(text)
                            search.take(first + len(block))
                            listed += len(block)
        finally:
            outcome.stats = search.stats
            if options.checkpoint and printer.printing and outcome.stats.solutions > listed:
                earlier = counted(outcome.stats.solutions - listed, "solution")
                streams.note(f"Not printed again: {earlier} from earlier runs")


def _cheapest(options: Options, form: Form, printer: Printer, outcome: Outcome) -> None:
    """Find the cheapest solutions; if stopped early, the best so far and a bound."""
    from dancing.search.cheapest import Cheapest

    mode = "a search for the cheapest (--count ignores costs)"
    options.refuse(mode, "limit", "memory")

    def so_far(_: Stats) -> str:
        return f"best cost {best[0].cost}" if (best := goal.best) else "no solution yet"

    with _settings(options, so_far) as settings:
        goal = Cheapest(form.problem, options.best or 1, settings)
        search, bound = Search(form.problem, goal, settings), None
        try:
            search.finish()
        except Incomplete as error:
            outcome.status, bound = Status.TIMED_OUT, error.bound
        except KeyboardInterrupt:
            outcome.status = Status.INTERRUPTED
            if search.stats.nodes:
                bound = goal.incomplete(outcome.stop, search.stats, search.tasks()).bound

    best = goal.best
    cost = best[0].cost if best else None
    outcome.stats = replace(search.stats, solutions=len(best), complete=not outcome.status)
    outcome.more["cost"] = cost
    if outcome.status:
        outcome.more["bound"] = bound
        form.cost_remark = " (unproved)"
        found = f"best cost so far {cost}" if best else "no solution so far"
        floor = "" if bound is None else f"; lower bound {bound}"
        outcome.headline = f"{found} (unproved: {outcome.stop}{floor})"
    elif best:
        others = f" ({counted(len(best), 'solution')}, up to {best[-1].cost})" * (len(best) > 1)
        outcome.headline = f"cheapest cost {cost}{others}"
    printer.take_all(form, best)


def _sample(options: Options, form: Form, printer: Printer, outcome: Outcome) -> None:
    """Draw solutions at random."""
    from dancing.search.counting.sampling import Sampling

    outcome.more["drawn"] = 0
    with _settings(options) as settings:
        size, memory = options.sample or 0, options.memory_bytes
        sampling = Sampling(form.problem, size, options.seed, memory, settings)
        with outcome.noting_stops():
            drawn = sampling.draw()
    outcome.stats = sampling.stats
    if outcome.status:
        outcome.headline = f"nothing drawn (partial: {outcome.stop})"
    elif drawn:
        outcome.more["drawn"] = len(drawn)
        outcome.headline = f"{len(drawn)} drawn from {counted(outcome.stats.solutions, 'solution')}"
        printer.take_all(form, drawn)


def estimate(options: Options, problem: Problem) -> None:
    """Print a prediction of the search."""
    from dancing.search.estimation import estimate_search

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
            if value == math.inf:
                streams.write(f"too many {name} to estimate\n")
            else:
                streams.write(f"about {rounded(value)} {name} (+/- {rounded(error)})\n")
    if problem._matrix.costs is not None:
        streams.note("This is for visiting every solution, not for finding the cheapest")
    if options.statistics:
        streams.table(matrix=matrix_size(problem), kernel=guess.kernel, probes=guess.probes)


@contextmanager
def _settings(options: Options, so_far: progress.SoFar = progress.found) -> Iterator[Settings]:
    """The settings of a search, with its cluster and its progress display open."""
    with ExitStack() as stack:
        executor = None
        if options.scheduler is not None:
            from dancing.cli.cluster import dask_executor

            executor = stack.enter_context(dask_executor(options.scheduler, options.timeout))
        yield Settings(
            workers=options.workers,
            depth=Settings.depth if options.depth is None else options.depth,
            kernel=options.kernel,
            limit=options.limit,
            timeout=options.timeout,
            checkpoint=options.checkpoint,
            executor=executor,
            progress=stack.enter_context(progress.display(so_far)),
        )
