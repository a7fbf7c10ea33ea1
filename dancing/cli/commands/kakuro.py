"""`dancing kakuro`."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from dancing import InputError
from dancing.cli import piped, streams
from dancing.cli.answer import answer
from dancing.cli.command import command
from dancing.cli.commands.kakuro_create import create_board
from dancing.cli.conflict import clash_reason
from dancing.cli.forms import BoardForm
from dancing.cli.listings import every
from dancing.cli.options import OF_COSTS, own
from dancing.cli.outcome import Reason
from dancing.cli.report import counted, matrix_size
from dancing.cli.setter_options import SetterOptions, sides
from dancing.puzzles.kakuro import Kakuro, Stage, example, generate, read_each
from dancing.puzzles.kit import cell_name


@command(
    ("dancing kakuro board.txt", "solve a board"),
    ("dancing kakuro --create board.csv", "type a board in"),
    ("dancing kakuro --generate 4 --pdf new.pdf", "make a page of boards"),
    without=[*OF_COSTS, "by_option", "distinct"],
)
def kakuro(
    options: SetterOptions,
    size: str | None = own("-n --size SIZE", "For --generate: 10, or 10x12."),
    verbose: bool = own("-v --verbose", "Show what each stage of propagation removes."),
    no_propagation: bool = own(
        "--no-propagation", "Leave the whole board to the search, -p or --export."
    ),
    create: str | None = own("--create FILE", "Type a board in, and save it as CSV."),
) -> None:
    r"""Solve a kakuro: digits that differ within each run, and add up to its clue.

    A FILE is a grid with clues such as 17\4 (down, then across), "-" for black and "." for
    white; or KakuroSolverCSP's CSV or pasted form; or a .kak file. With no FILE and no pipe, a
    built-in example is solved.
    """
    options.need_generate(size=size)
    setting = options.setting
    if (verbose or no_propagation) and (setting or create is not None):
        flag = "-v" if verbose else "--no-propagation"
        raise InputError(f"{flag} does not go with {'setting puzzles' if setting else '--create'}")
    if create is not None:
        options.allow_only("--create")
        create_board(create)
        return
    if setting:
        from dancing.cli.setting import set_puzzles

        set_puzzles(options, "Kakuro", partial(generate, size=sides("-n", size or "10")), read_each)
        return
    if options.file is None and piped.look(wait=True) is not piped.Input.READY:
        streams.note("This is the built-in example: give a FILE, or pipe one in")
        puzzles = [example(propagate=not no_propagation)]
    else:
        puzzles = list(read_each(options.source(), propagate=not no_propagation))
    if len(puzzles) > 1:
        from dancing.cli.lists import answer_each

        if verbose:
            raise InputError("-v explains one board, but the file has more")
        answer_each(options, puzzles, _reason)
        return
    (puzzle,) = puzzles
    if verbose:
        streams.note("\n".join(_account(puzzle)))
    form = BoardForm(puzzle.problem, puzzle.decode, _is_full)
    answer(options, form, posed=True, reason=_reason(puzzle, options.timeout))


def _reason(puzzle: Kakuro, timeout: float | None) -> Reason:
    return clash_reason(timeout, puzzle.clashing_clues, "clue", explain=puzzle.explain)


def _is_full(lines: list[str]) -> bool:
    cells = " ".join(lines).split()
    return every(r"-|[1-9]|[0-9]*\\[0-9]*", cells) and any("\\" in cell for cell in cells)


def _account(puzzle: Kakuro) -> Iterator[str]:
    stages = puzzle.stages()
    yield f"Start: {counted(len(stages[0].candidates), 'white cell')}; {_left(stages[0])}"
    for before, after in pairwise(stages):
        losses = {
            cell: lost
            for cell, kept in after.candidates.items()
            if (lost := tuple(digit for digit in before.candidates[cell] if digit not in kept))
        }
        removed = counted(sum(map(len, losses.values())), "candidate")
        yield f"{after.name.capitalize()}: removed {removed}; {_left(after)}"
        for cell, lost in losses.items():
            kept = after.candidates[cell]
            yield f"  {cell_name(cell)} loses {_digits(lost)}, keeps {_digits(kept)}"
    if reason := puzzle.explain():
        yield f"Contradiction: {reason}"
    elif puzzle.problem.option_count == 1:
        yield "Exact cover: nothing is left to search"
    else:
        yield f"Exact cover: {matrix_size(puzzle.problem)}"


def _left(stage: Stage) -> str:
    sizes = [len(digits) for digits in stage.candidates.values() if len(digits) > 1]
    return f"{counted(len(sizes), 'cell')} open, with {counted(sum(sizes), 'candidate')}"


def _digits(digits: tuple[int, ...]) -> str:
    return "".join(map(str, digits))
