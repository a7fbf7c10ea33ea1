"""`dancing sudoku`."""

import time
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any

from dancing import Incomplete, InputError, Stats
from dancing.cli import streams
from dancing.cli.answer import answer
from dancing.cli.command import command, own
from dancing.cli.commands.sudoku_feed import Feed
from dancing.cli.commands.sudoku_list import Report, answer_list, why_none
from dancing.cli.conflict import clash_reason
from dancing.cli.options import Options
from dancing.cli.setter_options import SetterOptions
from dancing.puzzles.kit import stream_text
from dancing.puzzles.sudoku import Sudoku, read_each


@command(
    ("dancing sudoku puzzle.txt", "every solution of one puzzle"),
    ("dancing sudoku -v < puzzle.txt", "with the reasoning"),
    ("dancing sudoku list.txt -j auto", "a line for each puzzle, on every core"),
    ("dancing sudoku list.txt --grade", "how hard each is for a person"),
    ("dancing sudoku --generate 6 --svg sheet.svg", "make a page of puzzles"),
    ("dancing sudoku -n 4 -j 3 -z", "count the 288 grids of size 4"),
    without=["best", "distinct"],
)
def sudoku(
    options: SetterOptions,
    size: Annotated[
        int | None,
        own("-n", "--size", metavar="N", help="4, 6, 8, 9, 12, 16 or 25; alone, the empty grid."),
    ] = None,
    diagonal: Annotated[
        bool, own("--diagonal", help="Both long diagonals hold each digit too.")
    ] = False,
    variant: Annotated[
        str | None, own("--variant", metavar="NAME", help="jigsaw, killer or samurai.")
    ] = None,
    grade: Annotated[
        bool, own("--grade", help="Rate each puzzle by the hardest technique that a person needs.")
    ] = False,
    symmetric: Annotated[
        bool, own("--symmetric", help="Generate givens that a half turn takes to givens.")
    ] = False,
    verbose: Annotated[
        bool, own("-v", "--verbose", help="Explain each step, guess and dead end.")
    ] = False,
) -> None:
    """Solve a sudoku, or a file of many.

    A puzzle is a grid in any decoration, or one line of cells, with `.` or `0` for a blank. For one
    puzzle, every solution is printed. For many, each gets a line: its solution, the first of its
    solutions and `(not unique)`, or `no solution` and the reason.

    A jigsaw is a grid and then a grid of region labels. A killer is a grid of sums and then a grid
    of cage labels. A samurai is 21 by 21. `--variant` settles a doubt about which a file holds.
    """
    options.need_generate(symmetric=symmetric)
    if options.generate or options.unsolved:
        if grade or verbose:
            raise InputError(f"{'--grade' if grade else '-v'} does not go with setting puzzles")
        _set(options, size, variant, diagonal, symmetric)
        return
    if size is not None and options.file is None and not grade and variant is None:
        _answer_one(options, Sudoku(size, diagonal=diagonal), verbose, posed=False)
        return
    feed = Feed(options.source(), size, variant, diagonal)
    first, more = feed.opening()
    if grade and (more or isinstance(first, Sudoku)):
        from dancing.cli.commands.sudoku_grades import GradeReport

        answer_list(options, feed.bursts([first, *more]), GradeReport(options, verbose))
    elif more and not verbose:
        answer_list(options, feed.bursts([first, *more]), Report(options))
    elif isinstance(first, InputError):
        raise first
    elif more:
        raise InputError("-v explains one puzzle, but the file has more")
    else:
        _answer_one(options, first, verbose, posed=True)


def _set(
    options: SetterOptions, size: int | None, variant: str | None, diagonal: bool, symmetric: bool
) -> None:
    from dancing.cli.setting import Kind, set_puzzles
    from dancing.puzzles.sudoku.setting import difficulty_of, generate

    def text(puzzle: Sudoku) -> str:
        return str(puzzle) if variant else puzzle._board(puzzle._cells).one_line()

    kind = Kind("Sudoku", difficulty_of, text)
    if options.generate:
        shape: dict[str, Any] = {"variant": variant, "diagonal": diagonal, "symmetric": symmetric}
        n = 9 if size is None else size
        set_puzzles(options, kind, generate(options.generate, n, **shape, **options.wishes))
        return
    options.need_generate(size=size)
    file, entries = stream_text(options.source()), []
    for entry in read_each(options.source(), variant=variant, diagonal=diagonal):
        if isinstance(entry, InputError):
            raise entry
        if entry._geometry.barred:  # without them it would be another puzzle
            raise file.error(entry.line, "a sheet cannot show pencil marks")
        entries.append(entry)
    set_puzzles(options, kind, entries)


def _answer_one(options: Options, puzzle: Sudoku, verbose: bool, posed: bool) -> None:
    if verbose:
        options.refuse("-v", "export", "estimate", "sample")
        options = _narrated(options, puzzle)
    clash = clash_reason(options, puzzle.clashing_givens, "given", explain=puzzle.explain)
    answer(
        options,
        puzzle.problem,
        puzzle.decode,
        posed=posed,
        reason=lambda: clash() or why_none(puzzle),
    )


def _narrated(options: Options, puzzle: Sudoku) -> Options:
    """Print the reasoning, and return the options with what is left of their time."""
    say = streams.note if options.json else lambda line: streams.write(f"{line}\n")
    deadline = options.timeout and time.monotonic() + options.timeout
    for line in chain(puzzle.narrate(limit=options.limit), [""]):
        say(line)
        if deadline and time.monotonic() >= deadline:
            raise Incomplete("the reasoning is partial: stopped early at --timeout", Stats())
    return replace(options, timeout=deadline and max(deadline - time.monotonic(), 1e-9))
