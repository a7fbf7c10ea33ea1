"""`dancing logic`."""

import time
from functools import partial
from itertools import islice

from dancing import InputError, Stats
from dancing.cli import streams
from dancing.cli.answer import answer
from dancing.cli.command import command
from dancing.cli.conflict import clash_reason
from dancing.cli.forms import BoardForm, Screen, json_line
from dancing.cli.options import OF_COSTS, Options, own
from dancing.cli.outcome import Outcome, Reason
from dancing.cli.setter_options import SetterOptions, sides
from dancing.cli.sheet import Sheet
from dancing.puzzles.kit import shown
from dancing.puzzles.logic import Logic, generate, read_each

_ALGORITHMS = ("dlx", "per_col_dlx", "per_cell_dlx", "brute")  # Grizzly's names
_WITH_BRUTE = "file count limit timeout solutions statistics json svg pdf paper"


@command(
    ("dancing logic houses.gr", "every solution, or the clues that clash"),
    ("dancing logic --count < houses.gr", "only how many there are"),
    ("dancing logic --generate 1 --pdf grid.pdf", "make one, and draw it"),
    without=[*OF_COSTS, "by_option", "distinct"],
)
def logic(
    options: SetterOptions,
    size: str | None = own("-n --size SIZE", "For --generate: 5, or 4x6 (lines x columns)."),
    algorithm: str = own("--alg NAME", "brute, or dlx (= per_col_dlx, per_cell_dlx).", "dlx"),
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
    if options.setting:
        from dancing.cli.setting import set_puzzles

        set_puzzles(
            options, "Logic grid", partial(generate, size=sides("-n", size or "5")), read_each
        )
        return
    puzzle, *more = read_each(options.source())
    if more:
        from dancing.cli.lists import answer_each

        if algorithm == "brute":
            raise InputError("--alg=brute does not go with a file of many puzzles")
        answer_each(options, [puzzle, *more], _reason)
    elif algorithm == "brute":
        _by_brute_force(options, puzzle)
    else:
        form = BoardForm(puzzle.problem, puzzle.decode, partial(_is_table, puzzle))
        answer(options, form, posed=True, reason=_reason(puzzle, options.timeout))


def _by_brute_force(options: Options, puzzle: Logic) -> None:
    options.allow_only("the brute solver", *_WITH_BRUTE.split())
    outcome, sheet, screen = Outcome(), Sheet(options), Screen()
    printing, reason = options.solutions or not options.count, _reason(puzzle, options.timeout)
    found, began = 0, time.perf_counter()
    with outcome.noting_stops():
        for table in islice(puzzle.brute_force(timeout=options.timeout), options.limit):
            with streams.undisturbed():
                sheet.add([table])
                if printing:
                    text = "\n" * bool(found) + f"{screen.text(table)}\n"
                    streams.write(json_line(table) if options.json else text)
                found += 1
    complete, seconds = not outcome.status and found != options.limit, time.perf_counter() - began
    outcome.stats = Stats(solutions=found, complete=complete, seconds=seconds, kernel="brute")
    sheet.save(outcome.status)
    outcome.announce(options, None, printing, True, reason)


def _reason(puzzle: Logic, timeout: float | None) -> Reason:
    return clash_reason(timeout, puzzle.clashing_clues, "clue", lambda c: f"line {c.line}: {c}")


def _is_table(puzzle: Logic, lines: list[str]) -> bool:
    """Whether these lines hold the puzzle's symbols, and nothing else."""
    symbols = streams.escaped(str(Logic(puzzle.lines))).removesuffix("%%")
    return sorted(" ".join(lines).split()) == sorted(symbols.split())
