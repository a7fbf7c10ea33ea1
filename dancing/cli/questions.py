"""Calling the verb that the options ask for."""

import json
import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict
from typing import Any

import dancing
from dancing import Observer, Problem, Progress
from dancing.cli import progress, streams
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome
from dancing.cli.printer import Printer
from dancing.cli.report import Status, counted, matrix_size, rounded, time_unit
from dancing.cli.spelling import spell_cost

# Text of this many options fits the cache, and is made twice as fast as a whole batch's.
_PIECE_ENTRIES = 20_000
_LONG_SECONDS = 60  # an estimate of more might put a user off trying


def selects(options: Options, problem: Problem) -> bool:
    """Whether the question is for certain solutions, which are then printed without -s."""
    return bool(options.sample) or (problem.costs is not None and not options.count)


def search(options: Options, printer: Printer) -> Outcome:
    """Search, passing solutions to the printer."""
    if selects(options, printer.form.problem):
        question = _sample if options.sample else _cheapest
    else:
        question = _list if printer.listing else _count
    outcome = Outcome()
    with outcome.noting_stops(), streams.watching_reader() if printer.printing else nullcontext():
        question(options, printer, outcome)
    return outcome


def _count(options: Options, printer: Printer, outcome: Outcome) -> None:
    with keywords_for(options, outcome) as keywords:
        keywords |= _selection(options)
        dancing.count(printer.form.problem, memory=options.memory_bytes, **keywords)


def _list(options: Options, printer: Printer, outcome: Outcome) -> None:
    options.refuse("listing solutions, which merges nothing", "memory")
    problem, selection, listed = printer.form.problem, _selection(options), 0
    try:
        with (
            keywords_for(options, outcome) as keywords,
            dancing.solutions(problem, output=printer.output, **selection, **keywords) as found,
        ):
            while len(batch := found.peek()):
                rows = 1 + _PIECE_ENTRIES // max(batch.shape[1], 1)
                for first in range(0, len(batch), rows):
                    text = printer.spell(piece := batch[first : first + rows])
                    with streams.undisturbed():
                        printer.emit(text)
                        found.skip(len(piece))
                        listed += len(piece)
    finally:
        if options.checkpoint and printer.printing and outcome.stats.solutions > listed:
            earlier = counted(outcome.stats.solutions - listed, "solution")
            streams.note(f"Not printed again: {earlier} from earlier runs")


def _cheapest(options: Options, printer: Printer, outcome: Outcome) -> None:
    """Find the cheapest solutions; if stopped early, the best so far and a bound."""
    options.refuse("a search for the cheapest (--count ignores costs)", "limit", "memory")

    def so_far(report: Progress) -> str:
        found = "no solution yet" if report.cost is None else f"best cost {spell_cost(report.cost)}"
        return found if report.bound is None else f"{found}, bound {spell_cost(report.bound)}"

    problem, gap, stop = printer.form.problem, options.gap or 0, None
    with keywords_for(options, outcome, so_far) as keywords:
        try:
            best = dancing.cheapest(problem, options.best or 1, gap=gap, **keywords)
            stop = outcome.observer.incomplete("") if gap and best else None
        except dancing.Incomplete as error:
            outcome.status, stop = Status.TIMED_OUT, error
        except KeyboardInterrupt:
            outcome.status, stop = Status.INTERRUPTED, outcome.observer.incomplete("")
    best = list(stop.best) if stop else best
    outcome.more["cost"] = best[0].cost if best else None
    costs, floor = [spell_cost(solution.cost) for solution in best], ""
    others = f" ({counted(len(best), 'solution')}, up to {costs[-1]})" if len(best) > 1 else ""
    if stop:
        outcome.more["bound"] = stop.bound
    if stop and stop.bound is not None:
        floor = f"; {'upper' if problem.maximize else 'lower'} bound {spell_cost(stop.bound)}"
    least = "greatest" if problem.maximize else "cheapest"
    if outcome.status:
        printer.form.cost_remark = " (unproved)"
        found = f"best cost so far {costs[0]}" if best else "no solution so far"
        outcome.headline = f"{found} (unproved: {outcome.stop}{floor})"
    elif stop:
        printer.form.cost_remark = f" (within {gap * 100:g}%)"
        outcome.headline = f"cost {costs[0]}{others}, within {gap * 100:g}% of the {least}{floor}"
    elif best:
        outcome.headline = f"{least} cost {costs[0]}{others}"
    if best or not outcome.status:
        printer.take_all(best)


def _sample(options: Options, printer: Printer, outcome: Outcome) -> None:
    outcome.more["drawn"] = 0
    with outcome.noting_stops(), keywords_for(options, outcome) as keywords:
        keywords |= {"seed": options.seed, "memory": options.memory_bytes}
        drawn = dancing.sample(printer.form.problem, options.sample or 0, **keywords)
    if outcome.status:
        outcome.headline = f"nothing drawn (partial: {outcome.stop})"
    elif drawn:
        outcome.more["drawn"] = len(drawn)
        outcome.headline = f"{len(drawn)} drawn from {counted(outcome.stats.solutions, 'solution')}"
        printer.take_all(drawn)


def estimate(options: Options, problem: Problem) -> None:
    """Print a prediction of the search."""
    workers, kernel, timeout = options.workers, options.kernel, options.timeout
    guess = dancing.estimate(
        problem, seed=options.seed, workers=workers, kernel=kernel, timeout=timeout
    )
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
    if problem.costs is not None:
        streams.note("This is for visiting every solution, not for finding the cheapest")
    elif guess.seconds > _LONG_SECONDS:
        streams.note("This is for visiting every solution; a count, or finding one, may be quick")
    if options.statistics:
        streams.table(matrix=matrix_size(problem), kernel=guess.kernel, probes=guess.probes)


def _selection(options: Options) -> dict[str, Any]:
    """The keywords that say which solutions a count or a listing takes."""
    return {name: getattr(options, name) for name in ("limit", "distinct", "exhaustive", "seed")}


@contextmanager
def keywords_for(
    options: Options, outcome: Outcome, so_far: progress.SoFar = progress.found
) -> Iterator[dict[str, Any]]:
    """Those that the verbs share, with cluster and display open. The totals go to `outcome`."""
    names = "workers", "depth", "kernel", "timeout", "checkpoint"
    keywords = {name: value for name in names if (value := getattr(options, name)) is not None}
    with cluster(options) as executor, progress.display(so_far) as show:
        observer = outcome.observer = Observer(show)
        try:
            yield keywords | {"executor": executor, "progress": observer}
        finally:
            outcome.stats = observer.stats()


def cluster(options: Options) -> AbstractContextManager[Any]:
    """The executor that --scheduler names, or None."""
    if options.scheduler is None:
        return nullcontext()
    from dancing.cli.cluster import dask_executor

    return dask_executor(options.scheduler, options.timeout)
