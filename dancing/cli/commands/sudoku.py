"""`dancing sudoku`."""

from functools import partial
from math import prod
from typing import Any

from dancing import InputError
from dancing.cli.command import command
from dancing.cli.commands.sudoku_feed import Feed
from dancing.cli.commands.sudoku_list import Grading, Solving
from dancing.cli.commands.sudoku_one import answer_one
from dancing.cli.options import OF_COSTS, Options, own
from dancing.cli.piped import with_position
from dancing.cli.setter_options import SetterOptions, sides
from dancing.puzzles.kit import stream_text
from dancing.puzzles.sudoku import Sudoku, generate, read_each


@command(
    ("dancing sudoku puzzle.txt", "solve one puzzle"),
    ("dancing sudoku list.txt --grade", "how hard each is for a person"),
    ("dancing sudoku --generate 6 --pdf sheet.pdf", "make a page of puzzles"),
    without=[*OF_COSTS, "by_option", "distinct"],
)
def sudoku(
    options: SetterOptions,
    size: int | None = own("-n --size N", "4, 6, 8, 9, 12, 16 or 25; alone, the empty grid."),
    box: str | None = own("--box RxC", "The rows and columns of a box, such as 3x2."),
    diagonal: bool = own("--diagonal", "Both long diagonals hold each digit too."),
    variant: str | None = own("--variant NAME", "jigsaw, killer or samurai."),
    grade: bool = own("--grade", "Rate each puzzle by the hardest technique that a person needs."),
    symmetric: bool = own("--symmetric", "Generate givens that a half turn takes to givens."),
    verbose: bool = own("-v --verbose", "Explain each step, guess and dead end."),
) -> None:
    """Solve a sudoku, or a file of many.

    A puzzle is a grid in any decoration, or one line of cells, with `.` or `0` for a blank. For one
    puzzle, every solution is printed; in a terminal, two at most without -s. For many, each gets a
    line: its solution, one of several and `(not unique)`, or `no solution` and the reason.

    A jigsaw is a grid and then a grid of region labels. A killer is a grid of sums and then a grid
    of cage labels. A samurai is 21 by 21. `--variant` settles a doubt about which a file holds.
    """
    options.need_generate(symmetric=symmetric)
    shape = None if box is None else sides("--box", box)
    rules: dict[str, Any] = {"variant": variant, "diagonal": diagonal, "box": shape}
    if options.setting:
        if grade or verbose:
            raise InputError(f"{'--grade' if grade else '-v'} does not go with setting puzzles")
        _set(options, size, rules, symmetric)
    elif size is None or grade or variant:
        _solve(options, size, rules, grade, verbose)
    else:
        empty = Sudoku(size, box=shape, diagonal=diagonal)

        def run(options: Options) -> None:
            if options.file is None:
                answer_one(options, empty, verbose, posed=False)
            else:
                _solve(options, size, rules, grade, verbose)

        with_position(options, run)


def _solve(
    options: Options, size: int | None, rules: dict[str, Any], grade: bool, verbose: bool
) -> None:
    feed = Feed(options.source(), size, rules)
    first, more = feed.opening()
    if grade and (more or isinstance(first, Sudoku)):
        Grading(options, verbose).answer(feed.bursts([first, *more]))
    elif more and not verbose:
        Solving(options).answer(feed.bursts([first, *more]))
    elif isinstance(first, InputError):
        raise first
    elif more:
        raise InputError("-v explains one puzzle, but the file has more")
    else:
        answer_one(options, first, verbose, posed=True)


def _set(options: SetterOptions, size: int | None, rules: dict[str, Any], symmetric: bool) -> None:
    from dancing.cli.setting import set_puzzles

    def read(source: str) -> list[Sudoku]:
        puzzles = []
        for entry in read_each(source, **rules):
            if isinstance(entry, InputError):
                raise entry
            if entry.pencilled:  # without them it would be another puzzle
                raise stream_text(source).error(entry.line, "a sheet cannot show pencil marks")
            puzzles.append(entry)
        return puzzles

    options.need_generate(size=size)
    n = prod(rules["box"] or (3, 3)) if size is None else size
    make = partial(generate, n=n, symmetric=symmetric, **rules)
    set_puzzles(options, "Sudoku", make, read, str if rules["variant"] else Sudoku.one_line)
