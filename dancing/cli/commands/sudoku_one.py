"""`dancing sudoku` on one puzzle."""

import sys
from dataclasses import replace
from itertools import chain
from typing import Any

import dancing
from dancing import Incomplete, Problem, Stats
from dancing.cli import questions, streams
from dancing.cli.answer import answer
from dancing.cli.commands.sudoku_list import why_none
from dancing.cli.conflict import clash_reason
from dancing.cli.forms import BoardForm, Screen
from dancing.cli.listings import every
from dancing.cli.options import NO_TIME, Options
from dancing.cli.outcome import Outcome, Reason
from dancing.cli.report import counted, differences
from dancing.puzzles.kit import Picture, cell_name
from dancing.puzzles.sudoku import Board, Sudoku

_MOST_NAMED = 12  # cells
_MARKED = "#ffd75f"
_SAMURAI_ROW = r"[^\W0_]{9}.{3}[^\W0_]{9}|-{6}[^\W0_]{9}-{6}"
# With any of these, the user has said which solutions are wanted, or where.
_ASKING = (
    "solutions count limit sample json drawing output checkpoint matrix export estimate memory"
)


def answer_one(options: Options, puzzle: Sudoku, verbose: bool, posed: bool) -> None:
    asked = any(getattr(options, name) for name in _ASKING.split())
    briefly = posed and sys.stdout.isatty() and not asked
    if verbose:
        options.refuse("-v", "export", "estimate", "sample")
        options = _narrated(options, puzzle, limit=2 if briefly else options.limit)
    problem = puzzle.problem
    shown = options.matrix or options.export or options.estimate or options.statistics
    if not shown and puzzle.explain(quick=True):  # an empty first cell says so at once
        problem = replace(problem, included=()).restrict(exclude=range(puzzle.n))
    clash = clash_reason(options.timeout, puzzle.clashing_givens, "given", explain=puzzle.explain)

    def reason() -> str:
        return clash() or why_none(puzzle)

    if briefly:
        _show_two(options, puzzle, problem, reason)
    else:
        answer(options, BoardForm(problem, puzzle.decode, _is_full), posed=posed, reason=reason)


def _is_full(lines: list[str]) -> bool:
    rows = [sorted(line.split() if " " in line else line) for line in lines]
    symbols = sorted({symbol for symbol in rows[0] if symbol.isalnum()})
    return rows == [symbols] * len(symbols) or every(_SAMURAI_ROW, lines)


def _show_two(options: Options, puzzle: Sudoku, problem: Problem, reason: Reason) -> None:
    """Up to two solutions, and where they differ. A third tells whether there are more."""
    outcome, boards = Outcome(), []
    with outcome.noting_stops(), questions.keywords_for(options, outcome) as keywords:
        for solution in dancing.solutions(problem, limit=3, **keywords):
            boards.append(puzzle.decode(solution))
    cells = differences(*(board.grid for board in boards[:2]))
    for k, board in enumerate(boards[:2]):
        streams.write("\n" * k + Screen().text(board, _marked(board, cells)) + "\n")
    if cells:
        names = " ".join(map(cell_name, cells[:_MOST_NAMED]))
        more = f" and {len(cells) - _MOST_NAMED} more" * (len(cells) > _MOST_NAMED)
        streams.note(f"These two differ in {counted(len(cells), 'cell')}: {names}{more}")
    if boards[2:]:
        outcome.headline = "More than 2 solutions (not unique): -s prints all, --count counts them"
    outcome.announce(options, problem, True, True, reason)


def _marked(board: Board, cells: list[tuple[int, int]]) -> Picture:
    picture = board.picture()
    rows: list[list[Any]] = [list(row) for row in picture.layers[0]]
    for r, c in cells:
        rows[r][c] = rows[r][c]._replace(fill=_MARKED)
    return picture._replace(layers=[rows])


def _narrated(options: Options, puzzle: Sudoku, limit: int | None) -> Options:
    """Print the reasoning, and return the options with what is left of their time."""
    say, time_left = streams.narrator(options.json), options.countdown()
    for line in chain(puzzle.narrate(limit=limit), [""]):
        say(line)
        if time_left() == NO_TIME:
            raise Incomplete("the reasoning is partial: stopped early at --timeout", Stats())
    return replace(options, timeout=time_left())
