"""`dancing sudoku` on a file of many puzzles, or with --grade: a line of output for each."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from dancing import InputError
from dancing.cli import streams
from dancing.cli.commands.sudoku_feed import Entry
from dancing.cli.lists import Report
from dancing.cli.options import Options
from dancing.puzzles.kit import stream_text
from dancing.puzzles.sudoku import Answer, Grade, Run, Sudoku, solve_each


def why_none(puzzle: Sudoku) -> str:
    return puzzle.explain() or "every guess leads to a dead end"


class Solving(Report):
    _in_bulk = True  # whether the text of a run will do for its puzzles

    def answer(self, bursts: Iterator[Iterator[Entry]]) -> None:
        options = self.options
        keywords: dict[str, Any] = {"workers": options.workers, "kernel": options.kernel}
        keywords |= {"limit": self.limit, "totals": self.add_totals}
        with self.whole():
            for burst in bursts:
                found = solve_each(self._taken(burst), timeout=self.time_left(), **keywords)
                with closing(found):
                    try:
                        self._add_each(found)
                    finally:
                        self.flush()

    def _taken(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        """Lines are written in blocks, but none is held while we wait for input."""
        singly = self.options.json or self.options.drawing or not self._in_bulk
        for entry in entries:
            yield from entry.puzzles() if singly and isinstance(entry, Run) else [entry]
            self.flush()

    def _add_each(self, answers: Iterator[Answer | InputError | Run]) -> None:
        for answer in answers:
            if isinstance(answer, InputError):
                self.add_fault(answer)
            elif isinstance(answer, Run):
                text = self.counted(1) * answer.size if self.options.count else answer.text()
                self.add_text(text, 1, answer.size)
            else:
                self._add_answer(answer)

    def _add_answer(self, answer: Answer, **more: Any) -> None:
        puzzle, count, first = answer
        more |= {"options": first.options} if first and self.options.json else {}
        self.add(puzzle.line, count, first, lambda: why_none(puzzle), **more)

    def _text(self, count: int, board: Any, why: str | None) -> str:
        if board is None:
            return f"no solution: {why}\n"
        return f"{board.one_line()}{' (not unique)' * (count > 1)}\n"


class Grading(Solving):
    """If `verbose`, a puzzle's steps come before its grade."""

    _in_bulk = False

    def __init__(self, options: Options, verbose: bool) -> None:
        options.allow_only("--grade", "file", "timeout", "json", "statistics", "jobs", "kernel")
        super().__init__(options)
        self._tell = streams.narrator(options.json) if verbose else None
        self._grade: Grade | None = None  # of the latest answer

    def _add_answer(self, answer: Answer, **more: Any) -> None:
        self.flush()  # any fault comes before the steps
        unique, tell = answer.solutions == 1, self._tell
        try:
            self._grade = answer.grade(timeout=self.time_left(), tell=tell) if unique else None
        except InputError as error:
            self.add_fault(stream_text(self.options.source()).error(answer.puzzle.line, str(error)))
        else:
            rating, word, technique = self._grade or (None, None, None)
            super()._add_answer(answer, rating=rating, grade=word, technique=technique)
        self.flush()

    def _text(self, count: int, board: Any, why: str | None) -> str:
        return f"{self._grade or 'not unique'}\n" if board else super()._text(count, board, why)
