"""`dancing logic`."""

import re
from functools import partial
from typing import Annotated

from dancing import InputError
from dancing.cli.answer import answer, answer_with
from dancing.cli.command import command, own
from dancing.cli.conflict import clash_reason
from dancing.cli.options import Options
from dancing.cli.outcome import Reason
from dancing.cli.setter_options import SetterOptions, sides
from dancing.puzzles.kit import shown
from dancing.puzzles.logic import Logic, read_each

_ALGORITHMS = ("dlx", "per_col_dlx", "per_cell_dlx", "brute")  # Grizzly's names


@command(
    ("dancing logic houses.gr", "every solution, or the clues that clash"),
    ("dancing logic --count < houses.gr", "only how many there are"),
    ("dancing logic --generate 1 --pdf grid.pdf", "make one, and draw it"),
    without=["best", "distinct"],
)
def logic(
    options: SetterOptions,
    size: Annotated[
        str | None,
        own("-n", "--size", metavar="SIZE", help="For --generate: 5, or 4x6 (lines x columns)."),
    ] = None,
    algorithm: Annotated[
        str,
        own("--alg", metavar="NAME", help="brute, or dlx (= per_col_dlx, per_cell_dlx)."),
    ] = "dlx",
) -> None:
    """Solve a logic grid puzzle, such as the zebra puzzle.

    FILE has lines of symbols, a line `%%`, and then a clue on each line. A solution orders every
    line but the first, and is printed with a line for each column of symbols that go together.

    ```
    = a b ...      all are in one column
    ! a b ...      no two share a column
    < a b, > a b   a is left of b; right of b
    A a b          their columns are neighbours
    1 a b          a is just left of b
    i a b c ...    a's column holds exactly one of the others
    ^ a b c ...    at most one column holds two or more of them
    p a b c d      one of a and b is with c, and the other with d
    X a b c d ...  taken in pairs, at most one pair shares a column
    ```
    """
    if algorithm not in _ALGORITHMS:
        raise InputError(f"--alg needs one of {', '.join(_ALGORITHMS)}, not {shown(algorithm)}")
    options.need_generate(size=size)
    if options.generate or options.unsolved:
        _set(options, size)
        return
    puzzle, *more = read_each(options.source())
    if more:
        from dancing.cli.several import answer_each

        if algorithm == "brute":
            raise InputError("--alg=brute does not go with a file of many puzzles")
        answer_each(options, [puzzle, *more], _reason)
        return
    reason = _reason(options, puzzle)
    if algorithm == "brute":
        answer_with(options, puzzle._attempts(), method="brute", reason=reason)
    else:
        shape = partial(_is_table, puzzle)
        answer(options, puzzle.problem, puzzle.decode, posed=True, reason=reason, shape=shape)


def _reason(options: Options, puzzle: Logic) -> Reason:
    return clash_reason(options, puzzle.clashing_clues, "clue", lambda c: f"line {c.line}: {c}")


def _is_table(puzzle: Logic, lines: list[str]) -> bool:
    """Whether these lines have the shape of one of the puzzle's solutions."""
    widths = [len(re.findall(r'"(?:[^"]|"")*+"|\S+', line)) for line in lines]
    return widths == [len(puzzle.lines)] * len(puzzle.lines[0])


def _set(options: SetterOptions, size: str | None) -> None:
    from dancing.cli.setting import Kind, set_puzzles
    from dancing.puzzles.logic.setting import difficulty_of, generate

    kind = Kind("Logic grid", difficulty_of)
    if options.generate:
        set_puzzles(options, kind, generate(options.generate, sides(size or "5"), **options.wishes))
    else:
        set_puzzles(options, kind, read_each(options.source()))
