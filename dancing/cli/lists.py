"""A file of many puzzles: each gets its first solution and a verdict, or else its count."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import dancing
from dancing import InputError, Stats
from dancing.cli import questions, streams
from dancing.cli.forms import Screen
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome, Reason
from dancing.cli.report import Status, conclude
from dancing.cli.sheet import Sheet
from dancing.runtime import clock

_OPTIONS = "file count limit timeout solutions statistics json jobs depth kernel exhaustive"
_OPTIONS += " svg pdf paper"
_SUMMED = "nodes", "subsearches", "messages"
_VERDICTS = "unsolvable", "unique", "not unique"


class Report:
    """The output for each puzzle, which is held until `flush`, and the totals."""

    def __init__(self, options: Options) -> None:
        options.allow_only("a file of many puzzles", *_OPTIONS.split())
        self.options, self.time_left = options, options.countdown()
        self.limit = options.limit if options.count else min(options.limit or 2, 2)
        self._texts: list[str] = []
        self._tally: Counter[str] = Counter()
        self._solutions, self._capped, self._totals = 0, False, Stats()
        self._sheet, self._screen = Sheet(options), Screen()

    @contextmanager
    def whole(self) -> Iterator[None]:
        """The block that adds them all. The exit status is 2 if any was malformed."""
        outcome, began = Outcome(), clock.clock()
        with outcome.noting_stops():
            yield
        puzzles, malformed = self._tally.total(), self._tally["malformed"]
        complete, seconds = not (outcome.status or self._capped or malformed), clock.clock() - began
        outcome.note_stop(puzzles)
        self._sheet.save(outcome.status)
        if self._tally["solved"] and not self.options.count:
            streams.note("With --limit 1, no solution is known to be unique")
        stats = replace(self._totals, solutions=self._solutions, complete=complete, seconds=seconds)
        conclude(self.options, stats, puzzles=puzzles, malformed=malformed)
        if self.options.statistics:
            verdicts = {name: self._tally[name] for name in _VERDICTS if self._tally[name]}
            streams.table(**verdicts, pace=f"{puzzles / seconds:.0f} puzzles a second")
        outcome.status = outcome.status or (Status.BAD_INPUT if malformed else Status.DONE)
        outcome.leave()

    def add(self, line: int | None, count: int, board: Any, reason: Reason, **more: Any) -> None:
        """The answer to the puzzle at a line of the file. `more` joins its record."""
        why = None if count or self.options.count else reason()
        if board is not None:
            self._sheet.add([board])
        if self.options.json:
            record = {"line": line, "solutions": count, "complete": count != self.limit}
            found = {"reason": why} if board is None else {"grid": board.grid}
            text = json.dumps(record if self.options.count else record | more | found) + "\n"
        else:
            text = self.counted(count) if self.options.count else self._text(count, board, why)
        self.add_text(text, count)

    def add_text(self, text: str, count: int, puzzles: int = 1) -> None:
        """The output for so many puzzles, which have one count."""
        self._texts.append(text)
        self._tally["solved" if count == self.limit == 1 else _VERDICTS[min(count, 2)]] += puzzles
        self._solutions += count * puzzles
        self._capped |= count == self.limit

    def add_fault(self, error: InputError) -> None:
        self._tally["malformed"] += 1
        line = json.dumps({"error": str(error)}) if self.options.json else f"error: {error}"
        self._texts.append(f"{line}\n")
        if not sys.stdout.isatty():
            streams.note(f"dancing: {error}")

    def add_totals(self, stats: Stats) -> None:
        sums = {name: getattr(stats, name) + getattr(self._totals, name) for name in _SUMMED}
        self._totals = replace(stats, **sums)

    def flush(self) -> None:
        if self._texts:
            texts, self._texts = self._texts, []
            streams.write("".join(texts))

    def counted(self, count: int) -> str:
        return f"{count}{' (partial: stopped at --limit)' * (count == self.limit)}\n"

    def _text(self, count: int, board: Any, why: str | None) -> str:
        gap = "\n" * bool(self._tally.total())
        if board is None:
            return f"{gap}no solution: {why}\n" if why else f"{gap}no solution\n"
        doubt = "# not unique\n" if count > 1 else "# perhaps not unique\n" * (count == self.limit)
        return f"{gap}{self._screen.text(board)}\n{doubt}"


def answer_each(
    options: Options, puzzles: Sequence[Any], reason: Callable[[Any, float | None], Reason]
) -> None:
    """Solve puzzles one by one. `reason` says why one has no solution, within so many seconds."""
    report = Report(options)
    with report.whole():
        for puzzle in puzzles:
            first, outcome = None, Outcome()
            with questions.keywords_for(options, outcome) as keywords:
                keywords |= {"limit": report.limit, "exhaustive": options.exhaustive}
                keywords["timeout"] = report.time_left()
                if options.count and not options.drawing:
                    dancing.count(puzzle.problem, **keywords)
                else:
                    for solution in dancing.solutions(puzzle.problem, **keywords):
                        first = first or solution
            report.add_totals(outcome.stats)
            board, more = (
                (puzzle.decode(first), {"options": first.options}) if first else (None, {})
            )
            why = reason(puzzle, report.time_left())
            report.add(puzzle.line, outcome.stats.solutions, board, why, **more)
            report.flush()
