"""How a search ended, and saying so."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import typer

from dancing import Error, Hopeless, Incomplete, Observer, Problem, Stats
from dancing.cli import streams
from dancing.cli.options import Options
from dancing.cli.report import Status, conclude, counted

Reason = Callable[[], str | None]  # why there is no solution, asked only when there is none

_STOPS = {
    Status.DONE: "stopped early at --limit",
    Status.TIMED_OUT: "stopped early at --timeout",
    Status.INTERRUPTED: "stopped early by an interrupt",
}


@dataclass
class Outcome:
    """Filled in as a search goes, so that there is something to say however it ends.

    Attributes:
        headline: The line that sums it up, where that is not the number of solutions.
        more: Further fields for the summary and the statistics.
        json_only: Those for the summary alone.
    """

    stats: Stats = field(default_factory=Stats)
    status: Status = Status.DONE
    headline: str | None = None
    more: dict[str, Any] = field(default_factory=dict)
    json_only: dict[str, Any] = field(default_factory=dict)
    observer: Observer = field(default_factory=Observer)

    @property
    def stop(self) -> str:
        """Why the search is not complete, in words."""
        return _STOPS[self.status]

    @contextmanager
    def noting_stops(self) -> Iterator[None]:
        """Take a time-out or an interrupt within the block as the status."""
        try:
            yield
        except Hopeless as error:
            raise Error(str(error)) from None
        except Incomplete as error:
            self.status, self.stats = Status.TIMED_OUT, error.stats
        except KeyboardInterrupt:
            self.status = Status.INTERRUPTED
        if self.status:  # it may have come after the search, while its answer was being printed
            self.stats = replace(self.stats, complete=False)

    def announce(
        self, options: Options, problem: Problem | None, printed: bool, posed: bool, reason: Reason
    ) -> None:
        """Say all there is to say, and exit unless the status is 0."""
        stats = self.stats
        none = stats.complete and not stats.solutions
        line = self.headline or self._tally(options, posed and printed)
        if not (printed or options.json):
            streams.write(f"{line}\n")
        elif not none and not (options.json and stats.complete):
            streams.note(line)
        if none:
            why = reason()
            streams.note(f"No solution: {why}" if why else "No solution")
        if options.checkpoint and not stats.complete:
            streams.note(f"The same command resumes from {options.checkpoint}")
        conclude(options, stats, problem, self.json_only, **self.more)
        self.leave()

    def note_stop(self, puzzles: int) -> None:
        """Say so, if a series of puzzles has ended early."""
        if self.status:
            streams.note(f"{counted(puzzles, 'puzzle')} so far (partial: {self.stop})")

    def leave(self) -> None:
        """Exit, unless the status is 0."""
        if self.status:
            raise typer.Exit(self.status)

    def _tally(self, options: Options, judging: bool) -> str:
        found = self.stats.solutions
        line = counted(found, "distinct solution" if options.distinct else "solution")
        remarks = ["not unique"] if judging and found > 1 else []
        if not self.stats.complete:
            line += " so far"
            remarks.append(f"partial: {self.stop}")
        elif judging and found == 1 and not options.distinct:
            remarks.append("unique")
        return f"{line} ({'; '.join(remarks)})" if remarks else line
