"""`dancing sudoku` on a file of many puzzles: a line of output for each."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import typer

import dancing
from dancing import InputError, Problem, Stats
from dancing.cli import streams
from dancing.cli.forms import Screen
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome
from dancing.cli.printer import Printer
from dancing.cli.report import Status, conclude, counted
from dancing.puzzles.sudoku import Answer, Sudoku
from dancing.puzzles.sudoku.batch import Array, Arrays, Solved, answers
from dancing.puzzles.sudoku.runs import Run
from dancing.puzzles.sudoku.series import Entry
from dancing.runtime import clock
from dancing.search.progress import Observer

_OPTIONS = "file count limit timeout solutions statistics json jobs depth kernel exhaustive"
_OPTIONS += " svg pdf paper"
_SUMMED = ("nodes", "subsearches", "messages")
_VERDICTS = ("unsolvable", "unique", "not unique")


def why_none(puzzle: Sudoku) -> str:
    return puzzle.explain() or "every guess leads to a dead end"


def answer_list(
    options: Options, bursts: Iterator[Iterator[Entry | Run]], report: "Report"
) -> None:
    """Solve and report each entry. The exit status is that of bad input if any was malformed."""
    outcome = Outcome()

    def solver(problem: Problem, batches: Iterator[Array]) -> Arrays:
        observer, workers, kernel = Observer(), options.workers, options.kernel
        try:
            yield from dancing.solve_batches(
                problem,
                batches,
                limit=report.limit,
                workers=workers,
                kernel=kernel,
                timeout=report.time_left(),
                progress=observer,
            )
        finally:
            report.add_totals(observer.stats())

    with outcome.noting_stops():
        for burst in bursts:
            try:
                with closing(answers(report.flushing(burst), solver)) as found:
                    for answer in found:
                        if isinstance(answer, Solved):
                            report.add_run(answer)
                        else:
                            report.add(answer)
            finally:
                report.flush()
    if outcome.status:
        streams.note(f"{counted(report.tally.total(), 'puzzle')} so far (partial: {outcome.stop})")
    report.conclude(outcome.status)
    if status := outcome.status or (report.tally["malformed"] and Status.BAD_INPUT):
        raise typer.Exit(status)


class Report:
    """The lines of output, and the totals."""

    def __init__(self, options: Options) -> None:
        options.allow_only("a file of many puzzles", *_OPTIONS.split())
        self._options = options
        self._deadline = options.timeout and clock.now() + options.timeout
        self.limit = options.limit if options.count else min(options.limit or 2, 2)
        self.tally: Counter[str] = Counter()
        self._solutions = 0
        self._capped = False
        self._in_bulk = not (options.json or options.drawing)
        self._lines: list[str] = []
        self._sheet, self._screen = Printer(replace(options, solutions=False), False), Screen()
        self._totals = Stats()
        self._started = clock.clock()

    def time_left(self) -> float | None:
        return self._deadline and max(self._deadline - clock.now(), 0)

    def flushing(self, entries: Iterator[Entry | Run]) -> Iterator[Entry | Run]:
        """The entries. Lines are written in blocks, but none is held while we wait for input."""
        for entry in entries:
            yield entry
            if self._lines:
                self.flush()

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        streams.write("".join(lines))

    def add(self, answer: Answer | InputError) -> None:
        if isinstance(answer, InputError):
            self._add_fault(answer)
            return
        self._tally(answer.solutions)
        if self._options.drawing and answer.first:
            self._sheet.take_board(answer.first, self._screen)
        line = json.dumps(self._record(answer)) if self._options.json else self._text(answer)
        self._lines.append(f"{line}\n")

    def add_run(self, solved: Solved) -> None:
        if not self._in_bulk:
            for answer in solved.answers():
                self.add(answer)
            return
        size = solved.puzzles.size
        self._tally(1, size)
        counting = self._options.count
        self._lines.append(f"{self._count(1)}\n" * size if counting else solved.solutions.text())

    def add_totals(self, stats: Stats) -> None:
        sums = {name: getattr(stats, name) + getattr(self._totals, name) for name in _SUMMED}
        self._totals = replace(stats, **sums)

    def conclude(self, status: Status) -> None:
        seconds = clock.clock() - self._started
        puzzles, malformed = self.tally.total(), self.tally["malformed"]
        self._sheet.save_sheet(interrupted=status == Status.INTERRUPTED)
        if self.tally["solved"] and not self._options.count:
            streams.note("With --limit 1, no solution is known to be unique")
        complete = not (status or self._capped or malformed)
        stats = replace(self._totals, solutions=self._solutions, complete=complete, seconds=seconds)
        conclude(self._options, stats, puzzles=puzzles, malformed=malformed)
        if self._options.statistics:
            verdicts = {name: self.tally[name] for name in _VERDICTS if self.tally[name]}
            streams.table(**verdicts, pace=f"{puzzles / seconds:.0f} puzzles a second")

    def _tally(self, count: int, puzzles: int = 1) -> None:
        self.tally["solved" if count == self.limit == 1 else _VERDICTS[min(count, 2)]] += puzzles
        self._solutions += count * puzzles
        self._capped |= count == self.limit

    def _count(self, count: int) -> str:
        return f"{count} (partial: stopped at --limit)" if count == self.limit else str(count)

    def _add_fault(self, error: InputError) -> None:
        self.tally["malformed"] += 1
        line = json.dumps({"error": str(error)}) if self._options.json else f"error: {error}"
        self._lines.append(f"{line}\n")
        if not sys.stdout.isatty():
            streams.note(f"dancing: {error}")

    def _text(self, answer: Answer) -> str:
        puzzle, count, first = answer
        if self._options.count:
            return self._count(count)
        if first is None:
            return f"no solution: {why_none(puzzle)}"
        return first.one_line() if count == 1 else f"{first.one_line()} (not unique)"

    def _record(self, answer: Answer) -> dict[str, Any]:
        puzzle, count, first = answer
        record = {"line": puzzle.line, "solutions": count, "complete": count != self.limit}
        if self._options.count:
            return record
        if first is None:
            return record | {"reason": why_none(puzzle)}
        return record | {"options": puzzle._geometry.options(first._cells), "grid": first.grid}
