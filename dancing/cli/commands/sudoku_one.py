"""`dancing sudoku` on one puzzle."""

import sys
import time
from dataclasses import replace
from itertools import chain

import dancing
from dancing import Incomplete, Problem, Stats
from dancing.cli import questions, streams
from dancing.cli.answer import answer
from dancing.cli.commands.sudoku_list import why_none
from dancing.cli.conflict import clash_reason
from dancing.cli.forms import show
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome, Reason
from dancing.cli.report import counted
from dancing.puzzles.sudoku import Sudoku

_MOST_NAMED = 12  # cells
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
    if not shown and puzzle._reasoning.hopeless():  # an empty first cell says so at once
        problem = puzzle._geometry.problem.restrict(exclude=range(puzzle.n))
    clash = clash_reason(options, puzzle.clashing_givens, "given", explain=puzzle.explain)

    def reason() -> str:
        return clash() or why_none(puzzle)

    if briefly:
        _show_two(options, puzzle, problem, reason)
    else:
        answer(options, problem, puzzle.decode, posed=posed, reason=reason)


def _show_two(options: Options, puzzle: Sudoku, problem: Problem, reason: Reason) -> None:
    """Up to two solutions, and where they differ. A third tells whether there are more."""
    outcome, boards = Outcome(), []
    with outcome.noting_stops(), questions.keywords_for(options, outcome) as keywords:
        for solution in dancing.solutions(problem, limit=3, **keywords):
            boards.append(puzzle.decode(solution))
    shown = [board._cells for board in boards[:2]]
    cells = [cell for cell, digits in enumerate(zip(*shown, strict=True)) if len({*digits}) > 1]
    for k, board in enumerate(boards[:2]):
        streams.write("\n" * k)
        show(board._marking(cells))
    if cells:
        names = " ".join(map(puzzle._geometry.name, cells[:_MOST_NAMED]))
        more = f" and {len(cells) - _MOST_NAMED} more" * (len(cells) > _MOST_NAMED)
        streams.note(f"These two differ in {counted(len(cells), 'cell')}: {names}{more}")
    if boards[2:]:
        outcome.headline = "More than 2 solutions (not unique): -s prints all, --count counts them"
    outcome.announce(options, problem, True, True, reason)


def _narrated(options: Options, puzzle: Sudoku, limit: int | None) -> Options:
    """Print the reasoning, and return the options with what is left of their time."""
    say = streams.note if options.json else lambda line: streams.write(f"{line}\n")
    deadline = options.timeout and time.monotonic() + options.timeout
    for line in chain(puzzle.narrate(limit=limit), [""]):
        say(line)
        if deadline and time.monotonic() >= deadline:
            raise Incomplete("the reasoning is partial: stopped early at --timeout", Stats())
    return replace(options, timeout=deadline and max(deadline - time.monotonic(), 1e-9))
