"""`dancing sudoku --grade`: a line for each puzzle, after its steps if they are asked for."""

from typing import Any

from dancing import Incomplete, InputError, Stats
from dancing.cli import streams
from dancing.cli.commands.sudoku_list import Report
from dancing.cli.options import Options
from dancing.puzzles.kit import Named, stream_text
from dancing.puzzles.sudoku import Answer, Grade, Sudoku
from dancing.puzzles.sudoku.grading import Solving


class GradeReport(Report):
    def __init__(self, options: Options, verbose: bool) -> None:
        options.allow_only("--grade", "file", "timeout", "json", "statistics", "jobs", "kernel")
        super().__init__(options)
        self._file: Named = stream_text(options.source())
        self._verbose, self._in_bulk = verbose, False
        self._grade: Grade | None = None  # of the latest answer

    def add(self, answer: Answer | InputError) -> None:
        self._grade = None
        if isinstance(answer, Answer) and answer.solutions == 1:
            try:
                self._grade = self._graded(answer.puzzle)
            except InputError as error:
                answer = self._file.error(answer.puzzle.line, str(error))
        super().add(answer)
        self.flush()

    def _graded(self, puzzle: Sudoku) -> Grade:
        solving = Solving(puzzle._geometry, puzzle._cells, puzzle.symbols)
        say = streams.note if self._options.json else lambda line: streams.write(f"{line}\n")
        for step in solving.steps(to_the_end=self._verbose):
            if self._verbose:
                say(solving.tell(step))
            if self.time_left() == 0:
                raise Incomplete("stopped early at --timeout", Stats())
        return solving.grade()

    def _text(self, answer: Answer) -> str:
        return str(self._grade or "not unique") if answer.first else super()._text(answer)

    def _record(self, answer: Answer) -> dict[str, Any]:
        rating, word, technique = self._grade or (None, None, None)
        return super()._record(answer) | {"rating": rating, "grade": word, "technique": technique}
